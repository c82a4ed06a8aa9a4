//! Resources on one binding that no one descriptor can serve (Vulkan, "Descriptor Set Interface").

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use spirant_syntax::{Client, Code, Diagnostic};

use super::Linter;
use crate::ir::*;
use crate::{ResourceKind, link};

impl Linter<'_> {
    /// OpenGL numbers each kind of resource apart, so this is for Vulkan.
    pub(super) fn shared_bindings(&mut self) {
        if self.options.client != Client::Vulkan {
            return;
        }

        let program = self.program;
        let mut first_on_binding = FxHashMap::default();
        for variable in program.globals.iter().map(|&id| &program[id]) {
            let layout = &variable.qualifiers.layout;
            let is_bound = variable.is_used && link::takes_binding(program, variable);
            let Some(binding) = layout.get(Key::Binding).filter(|_| is_bound) else { continue };
            let Some(kind) = self.descriptor(variable) else { continue };
            let set = layout.get(Key::Set).unwrap_or(0);

            let (first, first_kind): (&Variable, &str) =
                match first_on_binding.entry((set, binding)) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => *entry.insert((variable, kind)),
                };
            if kind != first_kind {
                let message = format!(
                    "`{}` is {kind}, but set {set}, binding {binding} already has {first_kind}",
                    self.name_of(variable)
                );
                let label = format!("`{}` has that binding too", self.name_of(first));
                let finding = Diagnostic::warning(Code::SharedBinding, variable.span, message);
                self.found.push(finding.label(first.span, label));
            }
        }
    }

    /// The kind of descriptor that a resource needs.
    fn descriptor(&self, variable: &Variable) -> Option<&'static str> {
        let image = self.program.types.base(variable.ty).as_image();
        let is_buffer = image.is_some_and(|image| image.shape.dimensions() == Dimensions::Buffer);
        let is_attachment = image.is_some_and(|image| image.kind == ImageKind::Subpass);
        Some(match link::kind_of(self.program, variable)? {
            _ if is_attachment => "an input attachment",
            ResourceKind::Image if is_buffer => "a storage texel buffer",
            _ if is_buffer => "a uniform texel buffer",
            // One combined descriptor serves all three.
            ResourceKind::Sampler | ResourceKind::Texture | ResourceKind::CombinedSampler => {
                "a texture or a sampler"
            }
            ResourceKind::Image => "a storage image",
            ResourceKind::UniformBlock => "a uniform buffer",
            ResourceKind::StorageBlock => "a storage buffer",
            ResourceKind::AccelerationStructure => "an acceleration structure",
        })
    }
}
