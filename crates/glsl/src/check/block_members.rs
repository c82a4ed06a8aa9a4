//! The members of an interface block: their qualifiers, locations and offsets.

use spirant_syntax::{Span, Stage, ast};

use super::Checker;
use crate::builtins::{Feature, Place};
use crate::ir::*;

impl Checker<'_> {
    pub(super) fn block_members(
        &mut self,
        id: StructId,
        members: ast::List<ast::Variables>,
        block: &mut Qualifiers,
        span: Span,
    ) {
        let storage = block.storage;
        if storage == Storage::Out {
            self.note_feedback(&mut block.layout, span);
        }
        let outer = &*block;
        self.members(id, members, storage, |this, member, written| this.check_block_member(member, outer, written));
        let count = self.program.types[id].members.len();
        for index in 0..count {
            let Member { ty, span, .. } = self.program.types[id].members[index];
            let is_last = index + 1 == count;
            let is_unsized = self.program.types.is_unsized(ty);
            let is_built_in = is_unsized && self.text(self.program.types[id].members[index].name).starts_with("gl_");
            self.require_sizes(
                ty,
                !self.is_es() || is_built_in || is_last && storage.is_resource() || self.stage() == Stage::Mesh,
                span,
            );
            if self.is_es() && is_unsized && storage == Storage::Uniform && is_last {
                self.require(Feature::UnsizedUniformMember, span);
            }
        }
        if storage.is_varying() {
            self.place_members(id, block, span);
        }
        self.program.types[id].block = Some(block.clone());
        self.program.types.summarize(id);
        if let Some(arrangement) = Arrangement::of_block(block) {
            self.check_offsets(id, arrangement, span);
        }
    }

    fn check_block_member(&mut self, member: &mut Member, block: &Qualifiers, written: Span) {
        let (storage, span, ty) = (block.storage, member.span, member.ty);
        let contents = self.program.types.contents(ty);
        let qualifiers = &mut member.qualifiers;
        if ![Storage::None, storage].contains(&qualifiers.storage) {
            error!(self, written, "a member of a `{}` block cannot be `{}`", storage.word(), qualifiers.storage.word());
        }
        qualifiers.storage = storage;
        self.check_flags(qualifiers, span);
        self.check_layout_place(&mut qualifiers.layout, storage, Place::Member, span);
        self.check_packing(&Qualifiers { flags: block.flags, ..qualifiers.clone() }, span);
        if qualifiers.flags.has(Flags::MEMORY) && storage.is_varying() {
            error!(self, span, "a member of an input or output block cannot have a memory qualifier");
        }
        if qualifiers.flags.has(Flags::NONUNIFORM) && storage == Storage::In {
            error!(self, span, "a member of a block cannot be `nonuniformEXT`");
        }
        qualifiers.flags = qualifiers.flags.with(block.flags);
        if contents.has(Contents::OPAQUE) && !self.is_bindless(ty) && !storage.is_heap() {
            error!(self, span, "a block cannot contain `{}`, which is or holds an opaque type", self.spell(ty));
        } else if contents.has(Contents::COOPERATIVE) {
            error!(self, span, "a block cannot contain a cooperative matrix or vector");
        } else if contents.has(Contents::SUB_BYTE) {
            error!(self, span, "a block cannot contain a float of fewer than 8 bits");
        } else if storage.is_varying() && !contents.has(Contents::ERROR) && !self.text(member.name).starts_with("gl_") {
            self.check_varying(qualifiers, ty, span);
        }
        for key in [Key::Stream, Key::XfbBuffer] {
            let outer = block.layout.get(key).or(self.defaults[3].get(key)).unwrap_or(0);
            if qualifiers.layout.get(key).is_some_and(|own| own != outer) {
                error!(self, span, "a member must have the `stream` and `xfb_buffer` of its block");
            }
        }
        if qualifiers.layout.has(Key::XfbOffset) || qualifiers.layout.has(Key::XfbStride) {
            qualifiers.layout.inherit(&block.layout, &[Key::XfbBuffer]);
        }
        if storage == Storage::Out {
            self.note_feedback(&mut qualifiers.layout, span);
        }
        let is_placed = qualifiers.layout.has(Key::Offset) || qualifiers.layout.has(Key::Align);
        if is_placed && matches!(block.layout.packing(), Some(Packing::Shared | Packing::Packed)) {
            error!(self, span, "`offset` and `align` need the layout `std140`, `std430` or `scalar`");
        } else if qualifiers.layout.has(Key::Offset) && !self.generates_code() {
            self.require(Feature::MemberOffset, span);
        }
        qualifiers.layout.inherit(&block.layout, &[Key::Align]);
        self.check_layout_type(qualifiers, ty, Place::Member, span);
        let ty = if qualifiers.flags.has(Flags::PER_VIEW) { self.with_views(ty, span) } else { ty };
        member.ty = self.with_format(ty, &qualifiers.layout);
    }

    /// Hands a block's location and capture offset on to its members, where those have their own.
    fn place_members(&mut self, id: StructId, block: &mut Qualifiers, span: Span) {
        let mut members = self.program.types[id].take_members();
        let located = members.iter().filter(|member| member.qualifiers.layout.has(Key::Location)).count();
        let (mut location, mut offset) =
            (block.layout.get(Key::Location), block.layout.get(Key::XfbOffset).map(u64::from));
        if location.is_none() && located != 0 && located != members.len() {
            error!(self, span, "a block without a location needs one on all of its members, or on none");
        } else if location.is_none()
            && located == 0
            && members.iter().any(|member| member.qualifiers.layout.has(Key::Component))
        {
            error!(self, span, "`component` on a member needs a `location` on it or its block");
        }
        let (types, measures) = (&self.program.types, &self.program.measures);
        for Member { ty, qualifiers, .. } in &mut members {
            let ty = if qualifiers.flags.has(Flags::PER_VIEW) && ty.is_array() { types.element(*ty) } else { *ty };
            if let Some(own) = qualifiers.layout.get(Key::Location).or(location).filter(|_| located != 0) {
                qualifiers.layout.set(Key::Location, own);
                location = Some(own.saturating_add(measures.locations(types, ty, false)));
            }
            if let Some(next) = offset {
                let extent = measures.extent(types, ty, FEEDBACK);
                let own = qualifiers.layout.get(Key::XfbOffset).map_or(round_up(next, extent.align), u64::from);
                qualifiers.layout.set(Key::XfbOffset, own.min(u32::MAX.into()) as u32);
                offset = Some(own.saturating_add(extent.size));
            }
        }
        if located != 0 {
            block.layout.remove(Key::Location);
        }
        if members.iter().any(|member| member.qualifiers.layout.has(Key::XfbOffset)) {
            self.check_layout_type(block, Type::structure(id), Place::Block, span);
            block.layout.remove(Key::XfbOffset);
            block.layout.set(
                Key::XfbBuffer,
                block.layout.get(Key::XfbBuffer).or(self.defaults[3].get(Key::XfbBuffer)).unwrap_or(0),
            );
        }
        members.into_iter().for_each(|member| self.program.types[id].push(member));
    }

    fn check_offsets(&mut self, id: StructId, arrangement: Arrangement, span: Span) {
        let (types, measures) = (&self.program.types, &self.program.measures);
        let block = &types[id];
        if block.summary.contents.has(Contents::ERROR | Contents::OPAQUE)
            || block.members.iter().any(|it| types.contents(it.ty).has(Contents::BUFFER))
        {
            return;
        }
        let mut placed: Vec<_> = measures.members(types, id, arrangement).zip(&block.members).collect();
        let mut faults = Vec::new();
        for &((_, extent), member) in &placed {
            let (ty, Some(offset)) = (member.ty, member.qualifiers.layout.get(Key::Offset).map(u64::from)) else {
                continue;
            };
            // Vulkan lets a vector lie anywhere that it does not straddle 16 bytes.
            let is_relaxed =
                self.is_vulkan() && ty.is_vector() && offset % extent.stride == 0 && offset % 16 + extent.size <= 16;
            if offset % extent.align != 0 && !is_relaxed {
                faults.push((
                    member.span,
                    format!("the offset of `{}` must be a multiple of {}", self.spell(ty), extent.align),
                ));
            }
        }
        // Only Vulkan lets members be out of order.
        if self.is_vulkan() {
            placed.sort_by_key(|&((offset, _), _)| offset);
        }
        for pair in placed.windows(2) {
            let (((offset, extent), before), ((next, _), member)) = (pair[0], pair[1]);
            if offset.saturating_add(extent.size) > next {
                faults.push((
                    member.span,
                    format!("`{}` lies before the end of `{}`", self.text(member.name), self.text(before.name)),
                ));
            }
        }
        let extent = measures.extent(types, Type::structure(id), arrangement);
        let scalars =
            spirant_fold::ScalarType::ALL.into_iter().filter(|&it| block.summary.contents.has(Contents::of(&[it])));
        let widest = scalars.map(|scalar| if scalar.is_bool() { 4 } else { scalar.bits() / 8 }).max().unwrap_or(1);

        if extent.size > u32::MAX.into() {
            faults.push((span, "the block is larger than the limit of 4 GiB".into()));
        } else if block
            .block
            .as_ref()
            .and_then(|it| it.layout.get(Key::ReferenceAlign))
            .is_some_and(|align| align < widest)
        {
            faults.push((
                span,
                format!("`buffer_reference_align` must be at least {widest}, the size of the block's largest scalar"),
            ));
        }
        faults.into_iter().for_each(|(span, message)| self.report(span, message));
    }
}
