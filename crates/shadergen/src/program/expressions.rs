//! Expressions without side effects, and places to store to.

use super::types::{BOOL, Class, FLOAT, Type, UINT};
use super::{Generator, Home, INPUT_WORDS, Variable};
use crate::shrink::replaceable;

/// The edges of each width are among these.
const INTEGERS: &str = "0 1 1 2 3 7 -1 -5 127 200 40000 0x7fffffff 0x80000001u";

impl Generator {
    /// A constant expression.
    pub(super) fn constant(&mut self, ty: &Type) -> String {
        let Type::Vector(scalar, 1) = *ty else {
            let parts: Vec<String> = ty.parts().iter().map(|part| self.constant(part)).collect();
            return format!("{ty}({})", parts.join(", "));
        };
        match scalar.class {
            Class::Bool => self.random.pick(&["true", "false"]).into(),
            Class::Float => format!("{ty}({}.0)", self.random.below(16)),
            _ => format!("{ty}({})", self.random.choose(INTEGERS.split(' ')).unwrap_or("0")),
        }
    }

    /// An index below `length`. With `has_effect`, finding it has a side effect.
    pub(super) fn index(&mut self, length: usize, depth: u32, has_effect: &mut bool) -> String {
        if std::mem::take(has_effect) {
            format!("next() % {length}u")
        } else if depth > 0 && self.random.one_in(3) {
            format!("{} % {length}u", self.expression(&Type::Vector(UINT, 1), depth - 1))
        } else {
            self.random.below(length).to_string()
        }
    }

    /// What selects a `wanted` from a value of type `ty`, which holds one. No lane occurs twice.
    pub(super) fn path(
        &mut self,
        ty: &Type,
        wanted: &Type,
        depth: u32,
        has_effect: &mut bool,
    ) -> String {
        let parts = ty.parts();
        match (ty, wanted) {
            (&Type::Vector(_, lanes @ 2..), &Type::Vector(_, count))
                if self.wants_swizzle(lanes, count) =>
            {
                self.swizzle(lanes, count)
            }
            _ if ty == wanted => String::new(),
            (Type::Struct(..), _) => {
                let holders = (0..parts.len()).filter(|&member| parts[member].holds(wanted));
                let member = self.random.choose(holders).expect("a member that holds the type");
                format!(".m{member}{}", self.path(&parts[member], wanted, depth, has_effect))
            }
            _ => format!(
                "[{}]{}",
                self.index(parts.len(), depth, has_effect),
                self.path(&parts[0], wanted, depth, has_effect)
            ),
        }
    }

    /// One lane can also be indexed, and all lanes need no selection.
    fn wants_swizzle(&mut self, lanes: u32, count: u32) -> bool {
        if count == 1 { self.random.one_in(2) } else { count < lanes || self.random.one_in(3) }
    }

    fn swizzle(&mut self, lanes: u32, count: u32) -> String {
        let set = self.random.pick(&["xyzw", "rgba", "stpq"]);
        let mut letters: Vec<char> = set.chars().take(lanes as usize).collect();
        let mut text = String::from(".");
        for _ in 0..count {
            text.push(letters.remove(self.random.below(letters.len())));
        }
        text
    }

    /// The name of a variable that `accepts` takes, and a part of it that has this type.
    pub(super) fn place(
        &mut self,
        ty: &Type,
        depth: u32,
        mut has_effect: bool,
        accepts: impl Fn(&Variable) -> bool,
    ) -> Option<(String, String)> {
        let candidates: Vec<Variable> = self
            .variables
            .iter()
            .filter(|variable| variable.ty.holds(ty) && accepts(variable))
            .cloned()
            .collect();
        let variable = (!candidates.is_empty()).then(|| self.random.pick(&candidates))?;
        let path = self.path(&variable.ty, ty, depth, &mut has_effect);
        let node =
            if variable.home == Home::Node { self.reference(depth) + "." } else { String::new() };
        Some((variable.name.clone(), node + &variable.name + &path))
    }

    /// Each arm is one way to build a value. An arm that does not suit the type gives a leaf.
    pub(super) fn expression(&mut self, ty: &Type, depth: u32) -> String {
        let text = match (ty, self.random.below(if depth == 0 { 1 } else { 10 })) {
            (_, 0 | 1) => self.leaf(ty, depth),
            (&Type::Vector(scalar, _), 9) if self.features.has_images => {
                let mask = if scalar.class == Class::Float { " & 15u" } else { "" };
                format!("{ty}({}{mask})", self.image_read(depth - 1))
            }
            (_, 2) => {
                let [condition, yes, no] =
                    [&Type::Vector(BOOL, 1), ty, ty].map(|ty| self.expression(ty, depth - 1));
                format!("({condition} ? {yes} : {no})")
            }
            (&Type::Vector(scalar, lanes), 3) => self.conversion(scalar, lanes, depth - 1),
            (&Type::Vector(_, 1), 4) => {
                // A part of a value that is not in a variable.
                let whole = Some(self.any_type())
                    .filter(|whole| whole.holds(ty))
                    .unwrap_or_else(|| ty.clone());
                self.expression(&whole, depth - 1) + &self.path(&whole, ty, depth - 1, &mut false)
            }
            (&Type::Vector(scalar, lanes), 5..) => self.operation(scalar, lanes, depth - 1),
            (&Type::Matrix(columns, rows), 3 | 4) => {
                format!("transpose({})", self.expression(&Type::Matrix(rows, columns), depth - 1))
            }
            (&Type::Matrix(..), 5) => {
                let other = if self.random.one_in(2) {
                    Type::Vector(FLOAT, 1)
                } else {
                    Type::Matrix(self.side(), self.side())
                };
                format!("{ty}({})", self.expression(&other, depth - 1))
            }
            (Type::Vector(..), _) | (_, 6) => {
                let parts: Vec<String> =
                    ty.parts().iter().map(|part| self.expression(part, depth / 2)).collect();
                format!("{ty}({})", parts.join(", "))
            }
            _ => self.leaf(ty, depth),
        };

        replaceable(&text, &ty.simplest())
    }

    fn leaf(&mut self, ty: &Type, depth: u32) -> String {
        let input = format!("inputs[{}]", self.random.below(INPUT_WORDS));
        match (ty, self.random.below(6)) {
            (&Type::Vector(scalar, _), 0 | 1) if scalar.class == Class::Float => {
                format!("{ty}({input} & 15u)")
            }
            (&Type::Vector(scalar, _), 0 | 1) if scalar.class == Class::Bool => {
                format!("{ty}({input} & 1u)")
            }
            (&Type::Vector(..), 0 | 1) => format!("{ty}({input})"),
            (_, 2) => self.constant(ty),
            _ => self
                .place(ty, depth, false, |_| true)
                .map_or_else(|| self.constant(ty), |(_, place)| place),
        }
    }
}
