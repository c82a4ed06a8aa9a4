//! What two declarations cannot share: locations, counter offsets, constant ids and captured bytes.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_fold::ScalarType;
use spirant_spirv::ExecutionMode;
use spirant_syntax::{Span, Stage};

use super::Checker;
use crate::builtins::Limit;
use crate::ir::*;

struct Claim {
    storage: Storage,
    locations: Range<u32>,
    components: Range<u32>,
    index: u32,
    /// What the variables that share a location must agree on.
    kind: (ScalarType, Flags),
}

#[derive(Default)]
pub struct Slots {
    claims: Vec<Claim>,
    /// By binding: the next offset, and the bytes taken.
    counters: FxHashMap<u32, (u32, Vec<Range<u32>>)>,
    constant_ids: FxHashSet<u32>,
}

pub fn overlap<T: Ord + Copy>(a: &Range<T>, b: &Range<T>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

impl Checker<'_> {
    pub(super) fn claim_slots(&mut self, id: VarId) {
        let variable = &self.program[id];
        let (span, mut qualifiers) = (variable.span, None);
        if let Some(constant_id) = variable.qualifiers.layout.get(Key::ConstantId) {
            if !self.linkage.slots.constant_ids.insert(constant_id) {
                error!(self, span, "`constant_id = {constant_id}` is already used");
            }
            return;
        }
        let mut ty = variable.ty;
        for _ in
            0..u8::from(variable.is_per_vertex(self.stage())) + u8::from(variable.qualifiers.flags.has(Flags::PER_VIEW))
        {
            ty = self.program.types.as_array(ty).map_or(ty, |array| array.0);
        }
        let block = self.program.block_of(variable).filter(|_| variable.qualifiers.storage.is_varying());
        if block.is_some_and(|block| {
            self.program.types[block].members.iter().any(|it| it.qualifiers.flags.has(Flags::PER_VIEW))
        }) {
            return;
        }
        if variable.qualifiers.layout.has(Key::Location) {
            qualifiers = Some(variable.qualifiers.clone());
        }
        match (qualifiers, block) {
            (Some(qualifiers), _) => self.claim_locations(&qualifiers, ty, span),
            (None, Some(block)) => {
                for member in self.program.types[block].members.clone() {
                    self.claim_locations(&member.qualifiers, member.ty, member.span);
                }
            }
            (None, None) => {}
        }
    }

    fn claim_locations(&mut self, qualifiers: &Qualifiers, ty: Type, span: Span) {
        let Some(location) = qualifiers.layout.get(Key::Location).filter(|_| !ty.is_error()) else { return };
        let (types, base) = (&self.program.types, self.program.types.base(ty));
        let storage = qualifiers.storage.outgoing();
        let is_attribute = storage == Storage::In && self.stage() == Stage::Vertex;
        let count = match storage {
            Storage::In | Storage::Out => self.program.measures.locations(types, ty, is_attribute && !self.is_vulkan()),
            Storage::Uniform | Storage::TileImage => types.elements(ty),
            _ => 1,
        };
        let first = qualifiers.layout.get(Key::Component).unwrap_or(0);
        let is_vector = storage.is_varying() && base.is_numeric() && !base.is_matrix();
        let width = if is_vector { base.rows() * base.scalar().bits().div_ceil(32) } else { 4 };
        let claim = Claim {
            storage,
            locations: location..location.saturating_add(count),
            components: first..first + width,
            index: qualifiers.layout.get(Key::Index).unwrap_or(0),
            kind: (
                ScalarType::integer(base.scalar().bits(), true)
                    .filter(|_| base.scalar().is_integer())
                    .unwrap_or(base.scalar()),
                qualifiers.flags.only(Flags::INTERPOLATION.with(Flags::AUXILIARY)).without(Flags::SMOOTH),
            ),
        };
        if storage == Storage::Out
            && self.stage() == Stage::Fragment
            && i64::from(claim.locations.end) > self.limit(Limit::MaxDrawBuffers).into()
        {
            return error!(
                self,
                span,
                "a fragment output must lie below gl_MaxDrawBuffers, which is {}",
                self.limit(Limit::MaxDrawBuffers)
            );
        }
        // OpenGL lets vertex inputs alias.
        if is_attribute && !self.is_es() && !self.is_vulkan() {
            return;
        }
        // The three or four doubles of one vector leave the end of their second location free.
        let spill = (is_vector && width > 4 && ty == base && count == 2).then(|| Claim {
            locations: location + 1..location + 2,
            components: 0..width - 4,
            ..claim
        });
        let claim = if spill.is_some() { Claim { locations: location..location + 1, ..claim } } else { claim };
        for claim in [Some(claim), spill].into_iter().flatten() {
            let is_paired = |other: &&Claim| {
                matches!(
                    (other.storage, storage),
                    (Storage::Out, Storage::TileImage) | (Storage::TileImage, Storage::Out)
                )
            };
            if self
                .linkage
                .slots
                .claims
                .iter()
                .filter(is_paired)
                .any(|other| overlap(&other.locations, &claim.locations) && other.kind.0 != claim.kind.0)
            {
                return error!(self, span, "an attachment must have the kind of number of the output at its location");
            }
            let shares = |other: &&Claim| {
                other.storage == storage && other.index == claim.index && overlap(&other.locations, &claim.locations)
            };
            let mut sharing = self.linkage.slots.claims.iter().filter(shares);
            if let Some(other) = sharing.clone().find(|other| overlap(&other.components, &claim.components)) {
                return error!(self, span, "location {} is already used", other.locations.start.max(location));
            } else if sharing.any(|other| other.kind != claim.kind) {
                return error!(
                    self,
                    span,
                    "variables that share location {location} must have the same kind of number and interpolation"
                );
            }
            self.linkage.slots.claims.push(claim);
        }
    }

    pub(super) fn set_counter_offset(&mut self, layout: &Layout) {
        if let Some((binding, offset)) = layout.get(Key::Binding).zip(layout.get(Key::Offset)) {
            self.linkage.slots.counters.entry(binding).or_default().0 = offset;
        }
    }

    pub(super) fn place_counter(&mut self, variable: &mut Variable) {
        let (layout, span) = (&mut variable.qualifiers.layout, variable.span);
        if self.program.types.is_unsized(variable.ty) {
            return error!(self, span, "an array of atomic counters needs a size");
        }
        let (next, taken) = self.linkage.slots.counters.entry(layout.get(Key::Binding).unwrap_or(0)).or_default();
        let offset = layout.get(Key::Offset).unwrap_or(*next);
        *next = offset.saturating_add(self.program.types.elements(variable.ty).saturating_mul(4));
        let is_taken = self.linkage.unit == 1 && taken.iter().any(|other| overlap(other, &(offset..*next)));
        match taken.last_mut().filter(|last| last.end == offset) {
            Some(last) => last.end = *next,
            None => taken.push(offset..*next),
        }
        layout.set(Key::Offset, offset);
        if is_taken || offset % 4 != 0 {
            error!(self, span, "offset {offset} of this counter's binding is already used, or is no multiple of 4");
        }
    }

    /// Gives an output the current transform feedback buffer, and records that buffer's stride.
    pub(super) fn note_feedback(&mut self, layout: &mut Layout, span: Span) {
        let keys = [Key::XfbBuffer, Key::XfbStride, Key::XfbOffset];
        if !keys.iter().any(|&key| layout.has(key)) {
            return;
        }
        self.program.modes.set(Key::Mode, ExecutionMode::Xfb.0);
        let buffer = layout.get(Key::XfbBuffer).or(self.defaults[3].get(Key::XfbBuffer)).unwrap_or(0);
        layout.set(Key::XfbBuffer, buffer);
        let Some(stride) = layout.get(Key::XfbStride) else { return };
        match self.program.feedback_strides.iter().find(|it| it.0 == buffer) {
            None => self.program.feedback_strides.push((buffer, stride)),
            Some(&(_, earlier)) if earlier != stride => {
                error!(self, span, "transform feedback buffer {buffer} already has the stride {earlier}")
            }
            Some(_) => {}
        }
    }
}
