//! Expressions without side effects, and places to store to.

use super::types::{BOOL, Class, FLOAT, Scalar, Type, UINT};
use super::{Generator, Home, INPUT_WORDS, Variable};
use crate::shrink::replaceable;

impl Generator {
    /// A constant expression.
    pub(super) fn constant(&mut self, ty: &Type) -> String {
        let Type::Vector(scalar, 1) = *ty else {
            return format!(
                "{ty}({})",
                ty.parts().iter().map(|part| self.constant(part)).collect::<Vec<_>>().join(", ")
            );
        };
        match scalar.class {
            Class::Bool => self.random.pick(&["true", "false"]).into(),
            Class::Float => format!("{ty}({}.0)", self.random.below(16)),
            _ => format!(
                "{ty}({})",
                self.random.pick(&[
                    "0",
                    "1",
                    "1",
                    "2",
                    "3",
                    "7",
                    "-1",
                    "-5",
                    "127",
                    "200",
                    "40000",
                    "0x7fffffff",
                    "0x80000001u"
                ])
            ),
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
                if if count == 1 {
                    self.random.one_in(2)
                } else {
                    count < lanes || self.random.one_in(3)
                } =>
            {
                let mut letters: Vec<char> = self
                    .random
                    .pick(&["xyzw", "rgba", "stpq"])
                    .chars()
                    .take(lanes as usize)
                    .collect();
                std::iter::once('.')
                    .chain((0..count).map(|_| letters.remove(self.random.below(letters.len()))))
                    .collect()
            }
            _ if ty == wanted => String::new(),
            (Type::Struct(..), _) => {
                let member = self.random.pick(
                    &(0..parts.len()).filter(|&it| parts[it].holds(wanted)).collect::<Vec<_>>(),
                );
                format!(".m{member}{}", self.path(&parts[member], wanted, depth, has_effect))
            }
            _ => format!(
                "[{}]{}",
                self.index(parts.len(), depth, has_effect),
                self.path(&parts[0], wanted, depth, has_effect)
            ),
        }
    }

    /// A variable that `accepts` takes, and a part of it that has this type.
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

    fn conversion(&mut self, to: Scalar, lanes: u32, depth: u32) -> String {
        let ty = Type::Vector(to, lanes);
        let from = self.scalar();
        // A constructor drops the lanes that it has no room for, and repeats a scalar.
        let source = Type::Vector(from, self.random.pick(&[lanes, lanes, 4, 1]));
        let value = self.expression(&source, depth);
        match (from.class, to.class) {
            (Class::Signed | Class::Unsigned, Class::Float) => {
                format!("{ty}({value} & {source}(15))")
            }
            _ => format!("{ty}({value})"),
        }
    }

    fn operation(&mut self, scalar: Scalar, lanes: u32, depth: u32) -> String {
        let ty = Type::Vector(scalar, lanes);
        let other = self.scalar();
        let side = self.side();
        let inner = self.side();
        let compared = Type::Vector(other, lanes);
        let mask = Type::Vector(BOOL, lanes);

        // Each `$` stands for an operand of the next type in the list, and `T` for the type of the
        // result.
        let mut choices: Vec<(&str, Vec<Type>)> =
            vec![("mix($, $, $)", vec![ty.clone(), ty.clone(), mask.clone()])];
        let mut add = |templates: &[&'static str], operands: &[&Type]| {
            choices.extend(
                templates
                    .iter()
                    .map(|&template| (template, operands.iter().copied().cloned().collect())),
            );
        };

        let single = Type::Vector(scalar, 1);
        match (scalar.class, lanes) {
            (Class::Bool, 1) => {
                add(&["($ && $)", "($ || $)", "($ ^^ $)", "(!$)"], &[&ty, &ty]);
                add(&["any($)", "all($)"], &[&Type::Vector(BOOL, side)]);
                let any = self.any_type();
                add(&["($ == $)", "($ != $)"], &[&any, &any]);
                if other.class != Class::Bool {
                    add(&["($ < $)", "($ <= $)", "($ > $)", "($ >= $)"], &[&compared, &compared]);
                }
            }
            (Class::Bool, _) if other.class == Class::Bool => {
                add(&["not($)", "equal($, $)"], &[&ty, &ty])
            }
            (Class::Bool, _) => add(
                &["lessThan($, $)", "greaterThanEqual($, $)", "notEqual($, $)"],
                &[&compared, &compared],
            ),
            (Class::Float, _) => {
                add(
                    &[
                        "min($ + $, T(15))",
                        "abs($ - $)",
                        "min($ * $, T(15))",
                        "max($, $)",
                        "floor($ / T(2))",
                        "step($, $)",
                    ],
                    &[&ty, &ty],
                );
                add(&["min($ * $, T(15))", "min($, $)"], &[&ty, &single]);

                let vector = Type::Vector(scalar, side);
                if lanes == 1 {
                    add(&["min(dot($, $), T(15))"], &[&vector, &vector]);
                } else if scalar == FLOAT {
                    // A device may give a remainder of zero either sign.
                    let wide = Type::Matrix(side, lanes);
                    let tall = Type::Matrix(lanes, side);
                    add(&["abs(mod($ * $, 16.0))"], &[&wide, &vector]);
                    add(&["abs(mod($ * $, 16.0))"], &[&vector, &tall]);

                    // Lavapipe cannot multiply two matrices that are both the result of a
                    // transposition.
                    add(
                        &["abs(mod((matrixCompMult($, $) * $)[1], 16.0))"],
                        &[&wide, &wide, &Type::Matrix(inner, side)],
                    );
                    add(
                        &["abs(mod(($ + $)[0], 16.0))", "abs(mod(matrixCompMult($, $)[1], 16.0))"],
                        &[&wide, &wide],
                    );
                    add(&["abs(mod(outerProduct($, $)[1], 16.0))"], &[&ty, &vector]);
                }
            }
            _ => {
                add(
                    &[
                        "($ + $)", "($ - $)", "($ * $)", "($ & $)", "($ | $)", "($ ^ $)", "(~$)",
                        "(-$)",
                    ],
                    &[&ty, &ty],
                );
                add(
                    &[
                        "min($, $)",
                        "max($, $)",
                        "clamp($, T(2), T(100))",
                        "($ << ($ & T(7)))",
                        "($ >> ($ & T(7)))",
                    ],
                    &[&ty, &ty],
                );
                add(
                    &["($ / ($ & T(7) | T(1)))", "(($ & T(127)) % ($ & T(7) | T(1)))"],
                    &[&ty, &ty],
                );
                add(&["($ + $)", "($ * $)", "($ ^ $)"], &[&ty, &single]);
                if scalar == UINT {
                    add(
                        &[
                            "bitfieldReverse($)",
                            "T(bitCount($))",
                            "bitfieldExtract($, 3, 9)",
                            "bitfieldInsert($, $, 5, 4)",
                        ],
                        &[&ty, &ty],
                    );
                }
            }
        }

        let (template, operands) = self.random.pick(&choices);
        let template = template.replace("T(", &format!("{ty}("));
        // Algebraic rules need a constant such as 0 or 1 on one side.
        let template = match scalar.class {
            Class::Signed | Class::Unsigned if self.random.one_in(3) => {
                let constant = format!("{ty}({})", self.random.pick(&["0", "0", "1", "-1"]));
                let op = self.random.pick(&["+", "-", "*", "&", "|", "^"]);
                if self.random.one_in(2) {
                    format!("({constant} {op} {template})")
                } else {
                    format!("({template} {op} {constant})")
                }
            }
            _ => template,
        };
        let mut pieces = template.split('$');
        let start = pieces.next().unwrap_or_default().to_string();
        pieces
            .zip(operands)
            .fold(start, |text, (piece, operand)| text + &self.expression(&operand, depth) + piece)
    }
}
