//! Global and local variables.

use super::declared::Binding;
use super::place::Place;
use spirant_spirv::{Id, StorageClass};

use super::Generator;
use super::builder::Target;
use crate::ir::*;

impl Generator<'_> {
    #[inline]
    pub(super) fn binding(&self, variable: VarId) -> Binding {
        self.declared.bindings[variable.0 as usize]
    }

    /// Writes specialization constants in the order of their declarations, so that none has to wait
    /// for a long chain.
    pub(super) fn name_constant(&mut self, variable: &Variable) {
        if let Some(value) = variable.value
            && self.program[value].constness == Constness::Specialized
            && !self.is_built_in_function(value)
        {
            let is_new = self.declared.expression(value).is_none();
            let id = self.specialized(value);
            if let Some(name) = variable.name.filter(|_| is_new) {
                self.module.names.name(id, self.text(name));
            }
        }
    }

    pub(super) fn arrangement(&self, variable: &Variable) -> Option<Arrangement> {
        self.block_arrangement(self.program.block_of(variable)?)
    }

    /// The place of a variable, which is declared now if this is its first use.
    pub(super) fn variable_place(&mut self, id: VarId) -> Place {
        let Binding::Pointer { id: base, storage, ty, ref mut is_live } =
            self.declared.bindings[id.0 as usize]
        else {
            return self.new_place(id);
        };
        *is_live = true;

        let variable = &self.program[id];
        let Qualifiers { flags, precision, .. } = variable.qualifiers;
        let mut place = Place { flags, precision, ..Place::new(base, storage, ty) };
        if variable.scope == Scope::Global {
            self.qualify_global(variable, &mut place);
        }
        place
    }

    /// The place of a variable that has no pointer yet, or never gets one.
    #[inline(never)]
    fn new_place(&mut self, id: VarId) -> Place {
        let variable = &self.program[id];
        match self.binding(id) {
            Binding::Value(value) => return self.spill(value, variable.ty),
            Binding::Routed(route) => return self.routed_place(variable, route),
            _ if variable.is_in_heap() => return self.heap_place(variable),
            _ if variable.scope == Scope::Global || self.is_stateful(variable.ty) => {
                self.global(id)
            }
            _ => _ = self.local(id),
        }
        self.variable_place(id)
    }

    #[inline]
    fn qualify_global(&self, variable: &Variable, place: &mut Place) {
        place.arrangement = self.arrangement(variable);
        if variable.qualifiers.storage.is_resource() || variable.built_in.is_some() {
            place.decorated = place.flags;
        }
        place.flat_index = self.is_flattened(variable).then(Default::default);
        // GL_KHR_memory_scope_semantics: shared variables are `workgroupcoherent` by default.
        if variable.qualifiers.storage == Storage::Shared && !place.flags.has(Flags::ANY_COHERENT) {
            place.flags = place.flags.with(Flags::WORKGROUP_COHERENT);
        }
    }

    /// Ray queries and hit objects are private variables, so that any function can be given a
    /// pointer to one.
    pub(super) fn is_stateful(&self, ty: Type) -> bool {
        self.program.types.holds(ty, Contents::STATEFUL)
    }

    pub(super) fn local(&mut self, id: VarId) -> Id {
        let variable = &self.program[id];
        let pointer = self.function_variable(variable.ty, variable.qualifiers.flags);
        if let Some(name) = variable.name {
            self.module.names.name(pointer, self.text(name));
        }
        self.decorate_precision(Target::whole(pointer), &variable.qualifiers);
        if variable.scope == Scope::Local {
            self.decorate_intrinsics(Target::whole(pointer), &variable.qualifiers);
        }

        self.declared.bindings[id.0 as usize] = Binding::Pointer {
            id: pointer,
            storage: StorageClass::Function,
            ty: variable.ty,
            is_live: true,
        };
        pointer
    }

    pub(super) fn temporary(&mut self, ty: Type) -> Place {
        Place::new(self.function_variable(ty, Flags::NONE), StorageClass::Function, ty)
    }

    fn function_variable(&mut self, ty: Type, flags: Flags) -> Id {
        let pointee = self.ty(ty);
        let pointer = self.module.pointer(StorageClass::Function, pointee);
        let id = self.module.id();
        self.function.locals.variable(pointer, id, StorageClass::Function, None);
        self.note_arithmetic(ty);
        self.decorate_held_references(id, ty, flags);
        id
    }
}
