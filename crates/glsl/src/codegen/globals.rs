//! Declaring and decorating global variables.

use super::Generator;
use super::builder::Target;
use super::declared::{Binding, module_type};
use crate::builtins::{At, VariableRow};
use crate::ir::*;
use crate::sort::sort_by_number;
use spirant_spirv::{Decoration, Id, StorageClass};

impl Generator<'_> {
    /// Declares what the application and other stages see, whether it is used or not.
    pub(super) fn declare_interface(&mut self) {
        // A cooperative matrix of workgroup scope must come after the size of the workgroup.
        if let Some(size) = self.program.workgroup_size
            && self.program[size].constness == Constness::Specialized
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
                _ if variable.is_in_heap() => {}
                _ if matches!(self.binding(id), Binding::Unset) => self.global(id),
                _ => {}
            }
        }
    }

    /// Drivers lay out shared variables in the order of the module. That is the order of first use,
    /// as with glslang, so a shader that strays past the end of one finds the same neighbour.
    pub(super) fn declare_shared(&mut self) {
        let id_of = |&source: &VarId| match self.binding(source) {
            Binding::Pointer { id, storage: StorageClass::Workgroup, .. } => {
                Some((self.program[source].first_use.0, id))
            }
            _ => None,
        };
        let mut variables: Vec<(u32, Id)> = self.program.globals.iter().filter_map(id_of).collect();
        sort_by_number(&mut variables, |&(first_use, id)| {
            u64::from(first_use) << 32 | u64::from(id.0)
        });
        for (_, id) in variables {
            self.module.declare_shared(id);
        }
    }

    #[inline(never)]
    pub(super) fn global(&mut self, source: VarId) {
        let variable = &self.program[source];
        let qualifiers = &variable.qualifiers;
        let mut ty = module_type(variable);
        if let Some(image) = ty.as_image().filter(|_| variable.holds_depths) {
            ty = Type::image(ty.scalar(), Image { shape: image.shape.with_shadow(true), ..image });
        }

        if let Some(other) = self.same_built_in(variable) {
            self.declared.bindings[source.0 as usize] = other;
            return;
        }

        let storage = self.storage_class(qualifiers, ty);
        let arrangement = self.arrangement(variable);
        let pointee = if self.is_flattened(variable) {
            self.flat_type(variable, arrangement)
        } else {
            self.laid_out(ty, arrangement)
        };
        // An initial value that is no constant is `{}`.
        let initializer = variable.value.map(|value| {
            if self.program[value].is_constant() {
                self.constant(value)
            } else {
                self.module.null(pointee)
            }
        });
        let id = self.module.add_global(storage, pointee, initializer);
        self.declared.bindings[source.0 as usize] =
            Binding::Pointer { id, storage, ty, is_live: false };
        self.module.names.name(id, variable.name.map_or("", |name| self.text(name)));
        self.require_storage(storage, variable);
        if let Some(block) = self.program.block_of(variable)
            && qualifiers.layout.has(Key::BufferReference)
        {
            self.ty(Type::reference(block));
        }
        self.decorate_global(id, variable, storage);
    }

    /// Some built-ins have two names, which must share one variable.
    fn same_built_in(&self, variable: &Variable) -> Option<Binding> {
        let own = variable.built_in.filter(|row| row.built_in.is_some())?;
        let is_same =
            |row: At<VariableRow>| (own.built_in, own.storage) == (row.built_in, row.storage);
        let others = self
            .program
            .globals
            .iter()
            .filter(|&&other| self.program[other].built_in.is_some_and(is_same));
        others.map(|&other| self.binding(other)).find(Binding::is_global)
    }

    fn decorate_global(&mut self, id: Id, variable: &Variable, storage: StorageClass) {
        let Variable { ty, ref qualifiers, .. } = *variable;
        let target = Target::whole(id);
        match variable.built_in {
            Some(row) => self.decorate_built_in(target, &row, true),
            None => self.decorate_held_references(id, ty, qualifiers.flags),
        }
        self.decorate_precision(target, qualifiers);
        if qualifiers.storage.is_varying()
            || qualifiers.storage.is_resource()
            || self.locates_ray_data(qualifiers.storage)
        {
            // On a block, these go on its members.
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
            self.module.decorate(target, Decoration::Flat, None);
        }
        if variable.built_in.is_some() {
            self.decorate_volatile_built_in(target, variable);
        } else if storage == StorageClass::PushConstant {
            self.decorate_memory(target, qualifiers.flags.only(Flags::SYNCHRONIZED));
        } else if storage == StorageClass::ShaderRecordBufferKHR
            || self.is_nested_resource(variable)
        {
            // SPIR-V §3.2.19: `NonWritable` and `NonReadable` are for a buffer, an image or one
            // array of them.
            self.decorate_memory(
                target,
                qualifiers.flags.without(Flags::READ_ONLY.with(Flags::WRITE_ONLY)),
            );
        } else if qualifiers.storage.is_resource() {
            self.decorate_memory(target, qualifiers.flags);
        }

        if !qualifiers.layout.is_empty() || qualifiers.storage == Storage::Out {
            self.decorate_placement(target, variable);
        }
        // SPV_KHR_workgroup_memory_explicit_layout: shared blocks lie over one another.
        if storage == StorageClass::Workgroup && self.program.block_of(variable).is_some() {
            self.module.decorate(target, Decoration::Aliased, None);
        }
    }

    /// An array of arrays of images that stays one, as it does for OpenGL.
    pub(super) fn is_nested_resource(&self, variable: &Variable) -> bool {
        let types = &self.program.types;
        let is_nested = variable.ty.is_array() && types.element(variable.ty).is_array();
        is_nested && types.has_texels(types.base(variable.ty)) && !self.is_flattened(variable)
    }
}
