//! Finds the declared functions of a stage by their names and the types of their parameters.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_syntax::Symbol;

use crate::gather::Gather;
use crate::ir::*;
use crate::table::{self, Table};

/// A name, and the [`outline`] of each parameter. Its overloads differ only in their scalars.
type Family = (Symbol, SmallVec<[Type; 4]>);

#[derive(Default)]
pub struct FunctionIndex {
    by_signature: Table,
    /// The last overload of each name, which leads to the others.
    latest: Table,
    /// Only the names whose calls need conversions have their overloads in here.
    families: FxHashMap<Family, SmallVec<[FuncId; 2]>>,
    /// The last overload of each name that is in its family.
    filed: Table,
}

fn name_key(name: Symbol) -> table::Key {
    (name.0, 0)
}

#[inline]
fn signature_key(name: Symbol, types: &[Type]) -> table::Key {
    (name.0, table::digest(types.iter().map(|ty| ty.word())))
}

fn parameter_types(program: &Program, id: FuncId) -> impl ExactSizeIterator<Item = Type> {
    let Range { start, end } = program[id].parameters;
    program.variables[start as usize..end as usize].iter().map(|parameter| parameter.ty)
}

/// A type without what a conversion can change, so that all types which convert to it give the
/// same.
fn outline(types: &Types, ty: Type) -> Type {
    match types.base(ty).as_image() {
        Some(image) => Type::image(ScalarType::F32, Image { format: 0, ..image }),
        None if ty.is_numeric() => ty.with_scalar(ScalarType::Bool),
        None if types.is_vector(ty) => Type::VOID,
        None => ty,
    }
}

fn family_of(program: &Program, name: Symbol, types: impl Iterator<Item = Type>) -> Family {
    (name, types.map(|ty| outline(&program.types, ty)).gather())
}

/// The family of the overloads that have a parameter with an error, which takes any argument.
fn broken_family(name: Symbol) -> Family {
    (name, SmallVec::from_elem(Type::ERROR, 1))
}

impl FunctionIndex {
    pub fn reserve(&mut self, functions: usize) {
        self.by_signature.reserve(functions);
        self.latest.reserve(functions);
    }

    /// Adds a function, and gives the overload before it. A signature with an error matches no
    /// other.
    pub fn add(&mut self, name: Symbol, types: &[Type], id: FuncId) -> Option<FuncId> {
        if !types.contains(&Type::ERROR) {
            self.by_signature.add(signature_key(name, types), id.0);
        }
        self.latest.set(name_key(name), id.0).map(FuncId)
    }

    #[inline]
    pub fn latest(&self, name: Symbol) -> Option<FuncId> {
        self.latest.get(name_key(name)).map(FuncId)
    }

    /// The overloads of a name, from the last to the first.
    pub fn overloads<'p>(
        &self,
        program: &'p Program,
        name: Symbol,
    ) -> impl Iterator<Item = FuncId> + use<'p> {
        std::iter::successors(self.latest(name), |&id| program[id].overload)
    }

    /// The overload whose parameters have just these types.
    pub fn exact(&self, program: &Program, name: Symbol, types: &[Type]) -> Option<FuncId> {
        let has_types = |id| {
            let own = parameter_types(program, FuncId(id));
            own.len() == types.len() && own.zip(types).all(|(own, &ty)| own == ty)
        };
        self.by_signature.find(signature_key(name, types), has_types).map(FuncId)
    }

    /// The overloads that arguments of these types may convert to, so that a call need not try the
    /// others.
    pub fn candidates(
        &mut self,
        program: &Program,
        name: Symbol,
        types: &[Type],
    ) -> SmallVec<[FuncId; 8]> {
        let Some(latest) = self.latest(name) else { return SmallVec::new() };
        let filed = self.filed.set(name_key(name), latest.0).map(FuncId);
        let new: SmallVec<[FuncId; 8]> =
            self.overloads(program, name).take_while(|&id| Some(id) != filed).gather();
        for &id in new.iter().rev() {
            let family = if parameter_types(program, id).any(Type::is_error) {
                broken_family(name)
            } else {
                family_of(program, name, parameter_types(program, id))
            };
            self.families.entry(family).or_default().push(id);
        }

        let families = [family_of(program, name, types.iter().copied()), broken_family(name)];
        families.iter().filter_map(|family| self.families.get(family)).flatten().copied().gather()
    }
}
