//! Variables and members in scope, and the paths to their parts.

use super::Writer;
use super::types::{Form, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// A read in a constant expression.
    Constant,
    /// What an atomic function needs.
    Memory,
}

#[derive(Clone)]
pub struct Place {
    pub ty: Type,
    pub is_global: bool,
    /// What names it. Its holes are filled anew at each use.
    template: String,
    accesses: Vec<Access>,
}

impl Place {
    /// `note` is a letter for each access, a space and the template.
    pub fn declared(note: &str, declaration: &str, ty: &Type) -> Self {
        let (letters, template) = note.split_once(' ').expect("accesses and a template");
        let mut accesses = Vec::new();
        for letter in letters.chars() {
            match letter {
                'r' if declaration.contains("writeonly") => {}
                'w' if declaration.contains("readonly") => {}
                'r' => accesses.push(Access::Read),
                'w' => accesses.push(Access::Write),
                'c' => accesses.push(Access::Constant),
                'm' => accesses.push(Access::Memory),
                _ => panic!("there is no access `{letter}`"),
            }
        }
        Self { ty: ty.clone(), is_global: false, template: template.into(), accesses }
    }
}

impl Writer {
    /// The type of some place or of a part of one. The latest places are the likeliest.
    pub(super) fn used_type(&mut self) -> Option<Type> {
        let skipped = self.random.below(self.places.len());
        let mut ty = self.random.choose(&self.places[skipped..])?.ty.clone();
        while self.random.one_in(3) || ty.is("unsized")? && !self.random.one_in(4) {
            ty = match ty {
                Type::Numeric(scalar, Form::Vector(3..)) if self.random.one_in(2) => {
                    Type::Numeric(scalar, Form::Vector(2))
                }
                _ => self.random.choose(ty.parts()).unwrap_or(ty),
            };
        }
        Some(ty)
    }

    /// Some place of the type, or a part of a larger one.
    pub(super) fn place(&mut self, wanted: &Type, access: Access) -> Option<String> {
        // Now and then the access is one that the place does not allow, which the compiler must
        // refuse.
        let is_careless = self.random.one_in(512);
        let allows = |place: &Place| {
            // What a reference points to is memory, wherever the reference is.
            let is_behind = access != Access::Constant && is_behind_reference(&place.ty, wanted);
            is_careless || place.accesses.contains(if is_behind { &Access::Read } else { &access })
        };
        let candidates =
            self.places.iter().filter(|place| place.ty.leads_to(wanted) && allows(place));
        let place = self.random.choose(candidates)?.clone();
        Some(self.expand(&place.template, &place.ty)? + &self.path(&place.ty, wanted)?)
    }

    /// What selects a `wanted` from a value of a type that leads to one.
    pub(super) fn path(&mut self, ty: &Type, wanted: &Type) -> Option<String> {
        match (ty, wanted) {
            (Type::Numeric(_, Form::Vector(lanes)), Type::Numeric(_, Form::Vector(count))) => {
                Some(if count < lanes || self.random.one_in(4) {
                    self.swizzle(*lanes, *count)
                } else {
                    String::new()
                })
            }
            (Type::Numeric(_, Form::Vector(lanes)), _) if self.random.one_in(2) => {
                Some(self.swizzle(*lanes, 1))
            }
            _ if ty == wanted => self.table("same_type", ty),
            (Type::Struct(record) | Type::Reference(record), _) => {
                let members =
                    record.members.iter().enumerate().filter(|(_, member)| member.leads_to(wanted));
                let (index, member) = self.random.choose(members)?;
                let whole = self.table("same_type", ty)?;
                Some(format!("{whole}.m{index}{}", self.path(member, wanted)?))
            }
            _ => Some(self.table("subscript", ty)? + &self.path(&ty.element()?.0, wanted)?),
        }
    }

    fn swizzle(&mut self, lanes: usize, count: usize) -> String {
        let mut letters: Vec<char> = "xyzw".chars().take(lanes).collect();
        let chosen: String =
            (0..count).map(|_| letters.remove(self.random.below(letters.len()))).collect();
        format!(".{chosen}")
    }
}

fn is_behind_reference(ty: &Type, wanted: &Type) -> bool {
    match ty {
        _ if ty == wanted => false,
        Type::Reference(_) => true,
        Type::Array(element, _) => is_behind_reference(element, wanted),
        Type::Struct(record) => {
            record.members.iter().any(|member| is_behind_reference(member, wanted))
        }
        _ => false,
    }
}
