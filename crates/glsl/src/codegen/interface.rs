//! What ties a global variable to the application and to other stages: bindings, buffers, streams
//! and the like.

use super::declared::Binding;
use rustc_hash::FxHashSet;
use spirant_spirv::{BuiltIn, Decoration, Id, Version};
use spirant_syntax::Client;

use super::Generator;
use super::builder::Target;
use crate::builtins::Extension;
use crate::ir::*;
use crate::link;

impl Generator<'_> {
    /// Vulkan, VUID-StandaloneSpirv-IncomingRayPayloadKHR-04700 and its like: an interface lists
    /// only one of each kind of incoming ray data. A shader may declare more, if it does not use
    /// them.
    pub(super) fn unlist_unused_ray_data(&mut self) {
        for storage in [Storage::PayloadIn, Storage::CallableDataIn, Storage::HitAttribute] {
            let all = self.program.globals_in(storage);
            if all.clone().count() < 2 {
                continue;
            }
            let unused = |(source, _)| match self.binding(source) {
                Binding::Pointer { id, is_live: false, .. } => Some(id),
                _ => None,
            };
            let unused: FxHashSet<Id> = all.filter_map(unused).collect();
            self.module.interface.retain(|id| !unused.contains(id));
        }
    }

    /// Vulkan, VUID-StandaloneSpirv-Flat-04744: an integer input of a fragment shader is `Flat`,
    /// even where GLSL needs no qualifier because it is a built-in or is interpolated explicitly.
    pub(super) fn lacks_flat(&self, variable: &Variable) -> bool {
        let Variable { ty, ref qualifiers, .. } = *variable;
        self.program.stage == spirant_syntax::Stage::Fragment
            && qualifiers.storage == Storage::In
            && !qualifiers.flags.has(Flags::FLAT)
            && ty.is_numeric()
            && self.program.types.holds(ty, Contents::INTEGER | Contents::DOUBLE)
    }

    /// Only the instructions of `GL_NV_ray_tracing` find ray data by its location.
    pub(super) fn locates_ray_data(&self, storage: Storage) -> bool {
        matches!(storage, Storage::TileImage | Storage::Intrinsic | Storage::None)
            || !(self.program.extensions.has(Extension::EXT_ray_tracing)
                || self.program.extensions.has(Extension::NV_shader_invocation_reorder))
    }

    pub(super) fn decorate_volatile_built_in(&mut self, target: Target, variable: &Variable) {
        if self.is_volatile_built_in(variable) && !self.program.pragmas.vulkan_memory_model {
            self.module.decorate(target, Decoration::Volatile, None);
        }
    }

    pub(super) fn is_volatile_built_in(&self, variable: &Variable) -> bool {
        // From SPIR-V 1.6 on, `discard` can make an invocation a helper between two loads.
        let is_helper = variable.spirv_built_in() == Some(BuiltIn::HelperInvocation);
        variable.qualifiers.flags.has(Flags::VOLATILE)
            || is_helper && self.module.version >= Version::V1_6
    }

    pub(super) fn decorate_placement(&mut self, target: Target, variable: &Variable) {
        let layout = &variable.qualifiers.layout;
        if let Some(buffer) = layout.get(Key::XfbBuffer) {
            self.module.decorate(target, Decoration::XfbBuffer, Some(buffer));
            if let Some(stride) = self.program.feedback_stride(buffer) {
                self.module.decorate(target, Decoration::XfbStride, Some(stride));
            }
        }

        // As in glslang, streams are named only if the shader has more than one.
        let has_streams = |id: &VarId| {
            self.program[*id].qualifiers.layout.get(Key::Stream).is_some_and(|stream| stream > 0)
        };
        if variable.qualifiers.storage == Storage::Out
            && self.program.stage == spirant_syntax::Stage::Geometry
            && self.program.globals.iter().any(has_streams)
        {
            self.module.decorate(
                target,
                Decoration::Stream,
                Some(layout.get(Key::Stream).unwrap_or(0)),
            );
        }

        if let Some(offset) = layout.get(Key::Offset) {
            self.module.decorate(target, Decoration::Offset, Some(offset));
        }
        if let Some(decoration) = layout.get(Key::HitObjectRecord) {
            self.module.decorate(target, Decoration(decoration), None);
        }
    }

    /// Runs last, because only the resources that reachable code uses get a binding automatically.
    pub(super) fn decorate_bindings(&mut self) {
        let is_live =
            |id: VarId| matches!(self.binding(id), Binding::Pointer { is_live: true, .. });
        let mapped = if self.options.auto_bindings {
            link::map_bindings(self.program, &[], self.options, is_live)
        } else {
            Default::default()
        };

        for &source in &self.program.globals {
            let Binding::Pointer { id, .. } = self.binding(source) else { continue };
            let variable = &self.program[source];
            if !link::takes_binding(self.program, variable) {
                continue;
            }

            let layout = &variable.qualifiers.layout;
            let binding = mapped.get(&source).copied().or(layout.get(Key::Binding));
            self.module.decorate(
                Target::whole(id),
                Decoration::Binding,
                Some(binding.unwrap_or(0)),
            );
            // OpenGL's counters belong to no set.
            if self.options.client == Client::Vulkan
                || !self.program.types.holds(variable.ty, Contents::COUNTER)
            {
                let set = layout.get(Key::Set).unwrap_or(0);
                self.module.decorate(Target::whole(id), Decoration::DescriptorSet, Some(set));
            }
        }
    }
}
