//! Global and local variables.

use spirant_fold::ScalarType;
use spirant_spirv::{BuiltIn, Decoration, Id, StorageClass, Version};

use super::Generator;
use super::decorations::Target;
use super::places::Place;
use crate::builtins::{At, VariableRow};
use crate::ir::*;

/// What a variable of the source is in the module.
#[derive(Clone, Copy)]
pub enum Binding {
    Unset,
    /// With the type that it has here, and whether reachable code uses it.
    Pointer {
        id: Id,
        storage: StorageClass,
        ty: Type,
        is_live: bool,
    },
    /// A parameter that is never written.
    Value(Id),
    /// An opaque parameter that one of the function's routes leads to.
    Routed(usize),
}

impl Binding {
    pub fn is_global(&self) -> bool {
        matches!(self, Self::Pointer { storage, .. } if *storage != StorageClass::Function)
    }
}

/// The type that a variable has in the module. A shader sees a few built-ins in another form than
/// SPIR-V has them in.
pub fn module_type(variable: &Variable) -> Type {
    let ty = variable.ty;
    match variable.built_in.and_then(|row| row.built_in) {
        Some(BuiltIn::SubgroupSize) => Type::UINT,
        Some(BuiltIn::ViewIndex) => Type::INT,
        Some(_) if ty.is_scalar() && ty.scalar().bits() == 64 => Type::vector(ScalarType::U32, 4),
        Some(_) if ty.is_matrix() => Type::numeric(ty.scalar(), 4, 3),
        _ => ty,
    }
}

impl Generator<'_> {
    pub(super) fn binding(&self, variable: VarId) -> Binding {
        self.bindings[variable.0 as usize]
    }

    /// Declares what the application and other stages see, whether it is used or not.
    pub(super) fn declare_interface(&mut self) {
        // A cooperative matrix of workgroup scope must come after the size of the workgroup.
        if let Some(size) = self
            .program
            .workgroup_size
            .filter(|&size| self.program[size].constness == Constness::Specialized)
        {
            self.value(size);
        }

        for &id in &self.program.globals {
            let variable = &self.program[id];
            match variable.qualifiers.storage {
                Storage::Const => self.name_constant(variable),
                // Another file may use what only this one initializes.
                Storage::None if self.options.library && variable.value.is_some() => {
                    self.global(id)
                }
                Storage::None | Storage::Shared => {}
                _ if self.is_dropped(variable.ty) => {}
                // Another file may use a built-in to which only this one gives a size or a
                // qualifier.
                _ if variable.is_predeclared()
                    && !variable.is_redeclared
                    && !self.options.library => {}
                _ if self.is_in_heap(variable) => {}
                _ if matches!(self.bindings[id.0 as usize], Binding::Unset) => self.global(id),
                _ => {}
            }
        }
    }

    /// Writes specialization constants in the order of their declarations, so that none has to wait
    /// for a long chain.
    pub(super) fn name_constant(&mut self, variable: &Variable) {
        if let Some(value) = variable.value
            && self.program[value].constness == Constness::Specialized
            && !self.is_built_in_function(value)
        {
            let is_new = !self.expressions.contains_key(&value);
            let id = self.specialized(value);
            if let Some(name) = variable.name.filter(|_| is_new) {
                self.out.names.name(id, self.text(name));
            }
        }
    }

    fn arrangement(&self, variable: &Variable) -> Option<Arrangement> {
        self.block_arrangement(self.program.block_of(variable)?)
    }

    #[inline]
    pub(super) fn variable_place(&mut self, id: VarId) -> Place {
        let variable = &self.program[id];
        loop {
            match self.bindings[id.0 as usize] {
                Binding::Pointer { id: base, storage, ty, .. } => {
                    self.bindings[id.0 as usize] =
                        Binding::Pointer { id: base, storage, ty, is_live: true };
                    let place = Place {
                        flags: variable.qualifiers.flags,
                        precision: variable.qualifiers.precision,
                        ..Place::new(base, storage, ty)
                    };
                    return if variable.scope == Scope::Global {
                        self.global_place(variable, place)
                    } else {
                        place
                    };
                }
                Binding::Value(value) => return self.spill(value, variable.ty),
                Binding::Routed(route) => return self.routed_place(variable, route),
                Binding::Unset if self.is_in_heap(variable) => return self.heap_place(variable),
                Binding::Unset
                    if variable.scope == Scope::Global || self.is_stateful(variable.ty) =>
                {
                    self.global(id)
                }
                Binding::Unset => _ = self.local(id),
            }
        }
    }

    fn global_place(&self, variable: &Variable, mut place: Place) -> Place {
        place.arrangement = self.arrangement(variable);
        if variable.qualifiers.storage.is_resource() || variable.built_in.is_some() {
            place.decorated = place.flags;
        }
        place.flat_index = self.is_flattened(variable).then(Default::default);
        if variable.qualifiers.storage == Storage::Shared && !place.flags.has(Flags::ANY_COHERENT) {
            place.flags = place.flags.with(Flags::WORKGROUP_COHERENT);
        }
        place
    }

    /// Ray queries and hit objects are private variables, so that any function can be given a
    /// pointer to one.
    pub(super) fn is_stateful(&self, ty: Type) -> bool {
        self.program.types.contents(ty).has(Contents::STATEFUL)
    }

    pub(super) fn local(&mut self, id: VarId) -> Id {
        let variable = &self.program[id];
        let pointer = self.function_variable(variable.ty, variable.qualifiers.flags);
        if let Some(name) = variable.name {
            self.out.names.name(pointer, self.text(name));
        }
        self.decorate_precision(Target(pointer, None), &variable.qualifiers);
        if variable.scope == Scope::Local {
            self.decorate_intrinsics(Target(pointer, None), &variable.qualifiers);
        }

        self.bindings[id.0 as usize] = Binding::Pointer {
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
        let pointer = self.pointer(StorageClass::Function, pointee);
        let id = self.id();
        self.locals.variable(pointer, id, StorageClass::Function, None);
        self.note_arithmetic(ty);
        self.decorate_held_references(id, ty, flags);
        id
    }

    pub(super) fn add_global(
        &mut self,
        storage: StorageClass,
        pointee: Id,
        initializer: Option<Id>,
    ) -> Id {
        let pointer = self.pointer(storage, pointee);
        let id = self.id();
        if storage == StorageClass::Workgroup {
            self.shared.insert(id, (pointer, initializer));
        } else {
            self.out.globals.variable(pointer, id, storage, initializer);
        }
        if self.version >= Version::V1_4
            || matches!(storage, StorageClass::Input | StorageClass::Output)
        {
            self.interface.push(id);
        }
        id
    }

    /// Drivers lay out shared variables in the order of the module. That is the order of first use,
    /// as with glslang, so a shader that strays past the end of one finds the same neighbour.
    pub(super) fn declare_shared(&mut self) {
        let id_of = |&source: &VarId| match self.bindings[source.0 as usize] {
            Binding::Pointer { id, storage: StorageClass::Workgroup, .. } => {
                Some((self.program[source].first_use.0, id))
            }
            _ => None,
        };
        let mut variables: Vec<(u32, Id)> = self.program.globals.iter().filter_map(id_of).collect();
        variables.sort_unstable();
        for (_, id) in variables {
            if let Some((pointer, initializer)) = self.shared.remove(&id) {
                self.out.globals.variable(pointer, id, StorageClass::Workgroup, initializer);
            }
        }
    }

    #[inline(never)]
    fn global(&mut self, source: VarId) {
        let variable = &self.program[source];
        let qualifiers = &variable.qualifiers;
        let mut ty = module_type(variable);
        if self.block.is_none() {
            self.span = variable.span;
        }
        if let Some(image) = ty.as_image().filter(|_| variable.holds_depths) {
            ty = Type::image(ty.scalar(), Image { shape: image.shape.with_shadow(true), ..image });
        }

        let is_same_built_in = |other: &&VarId| {
            let same = |row: At<VariableRow>| {
                variable
                    .built_in
                    .is_some_and(|own| (own.built_in, own.storage) == (row.built_in, row.storage))
            };
            self.program[**other].built_in.is_some_and(|row| row.built_in.is_some() && same(row))
                && self.bindings[other.0 as usize].is_global()
        };

        if let Some(other) =
            variable.built_in.and_then(|_| self.program.globals.iter().find(is_same_built_in))
        {
            self.bindings[source.0 as usize] = self.bindings[other.0 as usize];
            return;
        }

        let storage = self.storage_class(qualifiers, ty);
        let arrangement = self.arrangement(variable);
        let pointee = if self.is_flattened(variable) {
            self.flat_type(variable, arrangement)
        } else {
            self.laid_out(ty, arrangement)
        };
        let initializer = variable.value.map(|value| {
            if self.program[value].is_constant() {
                self.constant(value)
            } else {
                self.null(pointee)
            }
        });
        let id = self.add_global(storage, pointee, initializer);
        self.bindings[source.0 as usize] = Binding::Pointer { id, storage, ty, is_live: false };
        self.out.names.name(id, variable.name.map_or("", |name| self.text(name)));
        self.require_storage(storage, variable);
        if let Some(block) =
            self.program.block_of(variable).filter(|_| qualifiers.layout.has(Key::BufferReference))
        {
            self.ty(Type::reference(block));
        }

        let target = Target(id, None);
        match variable.built_in {
            Some(row) => self.decorate_built_in(target, &row, true),
            None => self.decorate_held_references(id, ty, qualifiers.flags),
        }
        self.decorate_precision(target, qualifiers);
        if qualifiers.storage.is_varying()
            || qualifiers.storage.is_resource()
            || self.locates_ray_data(qualifiers.storage)
        {
            let on_members =
                Flags::PATCH.with(Flags::PER_PRIMITIVE).with(Flags::PER_VIEW).with(Flags::PER_TASK);
            self.decorate_qualifiers(
                target,
                qualifiers,
                self.program.block_of(variable).map_or(Flags::NONE, |_| on_members),
            );
        }

        self.decorate_intrinsics(target, qualifiers);
        if self.lacks_flat(variable) {
            self.decorate(target, Decoration::Flat, None);
        }
        if variable.built_in.is_some() {
            self.decorate_volatile_built_in(target, variable);
        } else if storage == StorageClass::PushConstant {
            self.decorate_memory(target, qualifiers.flags.only(Flags::SYNCHRONIZED));
        } else if storage == StorageClass::ShaderRecordBufferKHR
            || self.is_nested_resource(variable)
        {
            // SPIR-V §3.20: these two are for a buffer, an image or one array of them.
            self.decorate_memory(
                target,
                qualifiers.flags.without(Flags::READ_ONLY.with(Flags::WRITE_ONLY)),
            );
        } else if qualifiers.storage.is_resource() {
            self.decorate_memory(target, qualifiers.flags);
        }

        if !qualifiers.layout.0.is_empty() || qualifiers.storage == Storage::Out {
            self.decorate_placement(target, variable);
        }
        if storage == StorageClass::Workgroup && self.program.block_of(variable).is_some() {
            self.decorate(target, Decoration::Aliased, None);
        }
    }

    /// An array of arrays of images that stays one, as it does for OpenGL.
    fn is_nested_resource(&self, variable: &Variable) -> bool {
        let types = &self.program.types;
        let is_nested = variable.ty.is_array() && types.element(variable.ty).is_array();
        is_nested && types.has_texels(types.base(variable.ty)) && !self.is_flattened(variable)
    }
}
