//! What two declarations cannot share: locations, counter offsets, constant ids and captured bytes.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::ExecutionMode;
use spirant_syntax::Span;

use super::Checker;
use crate::builtins::Extension;
use crate::ir::*;
use crate::link::{Locations, overlap};

#[derive(Default)]
pub struct Slots {
    locations: Locations,
    /// By binding: the next offset, and the bytes taken.
    counters: FxHashMap<u32, (u32, Vec<Range<u32>>)>,
    constant_ids: FxHashSet<u32>,
    push_constants: Option<Span>,
}

impl Checker<'_> {
    pub(super) fn claim_slots(&mut self, id: VarId) {
        let Variable { span, ref qualifiers, .. } = self.program[id];
        let layout = &qualifiers.layout;

        // GLSL §4.11.
        if let Some(constant_id) = layout.get(Key::ConstantId) {
            if !self.linkage.slots.constant_ids.insert(constant_id) {
                error!(self, Overlap, span, "`constant_id = {constant_id}` is already used");
            }
            return;
        }

        // GLSL §4.4.3.
        if layout.has(Key::PushConstant)
            && !self.dialect.extensions.has(Extension::NV_push_constant_bank)
        {
            if let Some(first) = self.linkage.slots.push_constants.replace(span) {
                error!(self, Overlap, span, "a stage can have only one push constant block");
                self.label(first, "the first is here");
            }
            return;
        }

        if let Some(location) =
            layout.get(Key::Location).filter(|_| qualifiers.storage.is_ray_data())
        {
            let key = (qualifiers.storage.outgoing() as u8, location);
            self.program.ray_data.entry(key).or_insert(id);
        }
        let locations = &mut self.linkage.slots.locations;
        if let Err(error) = locations.claim(&self.program, self.options, &self.program[id]) {
            self.diagnostics.push(*error);
        }
    }

    /// GLSL §4.4.7: a declaration without a name sets the offset of the next counter.
    pub(super) fn set_counter_offset(&mut self, layout: &Layout) {
        if let Some((binding, offset)) = layout.get(Key::Binding).zip(layout.get(Key::Offset)) {
            let (next, _) = self.linkage.slots.counters.entry(binding).or_default();
            *next = offset;
        }
    }

    /// GLSL §4.4.7: each counter takes four bytes after the one before it, and none overlap.
    #[cold]
    pub(super) fn place_counter(&mut self, variable: &mut Variable) {
        let layout = &mut variable.qualifiers.layout;
        let span = variable.span;
        if self.program.types.is_unsized(variable.ty) {
            return error!(self, ArraySize, span, "an array of atomic counters needs a size");
        }

        let (next, taken) =
            self.linkage.slots.counters.entry(layout.get(Key::Binding).unwrap_or(0)).or_default();
        let offset = layout.get(Key::Offset).unwrap_or(*next);
        *next = offset.saturating_add(self.program.types.elements(variable.ty).saturating_mul(4));

        // A later file may declare the same counter again.
        let is_taken =
            self.linkage.unit == 1 && taken.iter().any(|other| overlap(other, &(offset..*next)));
        match taken.last_mut().filter(|last| last.end == offset) {
            Some(last) => last.end = *next,
            None => taken.push(offset..*next),
        }
        layout.set(Key::Offset, offset);
        if is_taken || !offset.is_multiple_of(4) {
            error!(
                self,
                Overlap,
                span,
                "offset {offset} of this counter's binding is already used, or is no multiple of 4"
            );
        }
    }

    /// Gives an output the current transform feedback buffer, and records that buffer's stride.
    pub(super) fn note_feedback(&mut self, layout: &mut Layout, span: Span) {
        if !layout.has_any(&[Key::XfbBuffer, Key::XfbStride, Key::XfbOffset]) {
            return;
        }

        // GLSL §4.4.2: any of these qualifiers puts the shader in capturing mode.
        self.program.modes.set(Key::Mode, ExecutionMode::Xfb.0);
        let buffer =
            layout.get(Key::XfbBuffer).or(self.defaults.output.get(Key::XfbBuffer)).unwrap_or(0);
        layout.set(Key::XfbBuffer, buffer);

        let Some(stride) = layout.get(Key::XfbStride) else { return };
        match self.program.feedback_stride(buffer) {
            None => self.program.feedback_strides.push((buffer, stride)),
            Some(earlier) if earlier != stride => {
                error!(
                    self,
                    Overlap,
                    span,
                    "transform feedback buffer {buffer} already has the stride {earlier}"
                )
            }
            Some(_) => {}
        }
    }
}
