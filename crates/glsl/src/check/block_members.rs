//! The members of an interface block: their qualifiers, locations and offsets.

use spirant_syntax::{Span, Stage, Symbol, ast};

use super::Checker;
use crate::builtins::{Feature, Place};
use crate::ir::*;
use crate::link;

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
        self.members(id, members, storage, |this, member, written| {
            this.check_block_member(member, outer, written)
        });

        // GLSL §4.1.9 lets linking size any member. ESSL lets only the last of a buffer have no
        // size.
        let count = self.program.types[id].members.len();
        for index in 0..count {
            let Member { ty, span, .. } = self.program.types[id].members[index];
            let is_last = index + 1 == count;
            let is_unsized = self.program.types.is_unsized(ty);
            let is_built_in = is_unsized
                && self.text(self.program.types[id].members[index].name).starts_with("gl_");
            let may_be_unsized = !self.is_es()
                || is_built_in
                || is_last && storage.is_resource()
                || self.stage() == Stage::Mesh;
            self.require_sizes(ty, may_be_unsized, span);
            if self.is_es() && is_unsized && storage == Storage::Uniform && is_last {
                self.require(Feature::UnsizedUniformMember, span);
            }
        }

        if storage.is_varying() {
            self.place_members(id, block, span);
        }
        self.program.types[id].block = Some(block.clone());
        self.program.types.summarize(id);
        self.diagnostics.extend(link::offset_faults(
            &self.program,
            self.names,
            self.options,
            id,
            span,
        ));
    }

    /// GLSL §4.3.9. `written` is the span of the member's type.
    fn check_block_member(&mut self, member: &mut Member, block: &Qualifiers, written: Span) {
        let storage = block.storage;
        let span = member.span;
        let ty = member.ty;
        let qualifiers = &mut member.qualifiers;

        // A member may repeat the storage of its block.
        if ![Storage::None, storage].contains(&qualifiers.storage) {
            error!(
                self,
                Qualifier,
                written,
                "a member of a `{}` block cannot be `{}`",
                storage.word(),
                qualifiers.storage.word()
            );
        }

        qualifiers.storage = storage;
        self.check_flags(qualifiers, span);
        self.check_layout_place(&mut qualifiers.layout, storage, Place::Member, span);
        self.check_packing(&Qualifiers { flags: block.flags, ..qualifiers.clone() }, span);
        if qualifiers.flags.has(Flags::MEMORY) && storage.is_varying() {
            error!(
                self,
                Qualifier,
                span,
                "a member of an input or output block cannot have a memory qualifier"
            );
        }

        if qualifiers.flags.has(Flags::NONUNIFORM) && storage == Storage::In {
            error!(self, Qualifier, span, "a member of a block cannot be `nonuniformEXT`");
        }
        qualifiers.flags = qualifiers.flags.with(block.flags);

        // It may be the block itself, which would have no end.
        let contents = self.program.types.contents(ty);
        if contents.has(Contents::BUFFER) && !storage.is_heap() {
            member.ty = Type::ERROR;
            return error!(
                self,
                Storage,
                span,
                "only a descriptor heap can contain `{}`, which is or holds a `buffer_type`",
                self.spell(ty)
            );
        }
        self.check_member_type(member.name, qualifiers, ty, block, span);
        self.check_member_layout(qualifiers, ty, block, span);

        let ty = if qualifiers.flags.has(Flags::PER_VIEW) { self.with_views(ty, span) } else { ty };
        member.ty = self.with_format(ty, &qualifiers.layout);
    }

    fn check_member_type(
        &mut self,
        name: Symbol,
        qualifiers: &Qualifiers,
        ty: Type,
        block: &Qualifiers,
        span: Span,
    ) {
        let storage = block.storage;
        let contents = self.program.types.contents(ty);
        if contents.has(Contents::OPAQUE) && !self.is_bindless(ty) && !storage.is_heap() {
            error!(
                self,
                Storage,
                span,
                "a block cannot contain `{}`, which is or holds an opaque type",
                self.spell(ty)
            );
        } else if contents.has(Contents::COMBINED_SAMPLER | Contents::STATEFUL | Contents::COUNTER)
            && storage.is_heap()
        {
            error!(self, Storage, span, "a descriptor heap cannot hold `{}`", self.spell(ty));
        } else if storage == Storage::ResourceHeap && contents.has(Contents::SAMPLER)
            || storage == Storage::SamplerHeap
                && contents.has(Contents::RESOURCE | Contents::BUFFER)
        {
            error!(
                self,
                Storage,
                span,
                "samplers belong in a `samplerheap`, and all other descriptors in a `resourceheap`"
            );
        } else if contents.has(Contents::SPECIALIZED_VECTOR) && block.layout.has(Key::Packing) {
            error!(
                self,
                Storage,
                span,
                "a block cannot contain a vector whose size is a specialization constant"
            );
        } else if contents.has(Contents::COOPERATIVE) {
            error!(self, Storage, span, "a block cannot contain a cooperative matrix or vector");
        } else if contents.has(Contents::SUB_BYTE) {
            error!(self, Storage, span, "a block cannot contain a float of fewer than 8 bits");
        } else if storage.is_varying()
            && !contents.has(Contents::ERROR)
            && !self.text(name).starts_with("gl_")
        {
            self.check_varying(qualifiers, ty, span);
        }
    }

    fn check_member_layout(
        &mut self,
        qualifiers: &mut Qualifiers,
        ty: Type,
        block: &Qualifiers,
        span: Span,
    ) {
        // GLSL §4.4.2: a whole block goes to one stream and one buffer.
        for key in [Key::Stream, Key::XfbBuffer] {
            let outer = block.layout.get(key).or(self.defaults.output.get(key)).unwrap_or(0);
            if qualifiers.layout.get(key).is_some_and(|own| own != outer) {
                error!(
                    self,
                    Layout, span, "a member must have the `stream` and `xfb_buffer` of its block"
                );
            }
        }
        if qualifiers.layout.has_any(&[Key::XfbOffset, Key::XfbStride]) {
            qualifiers.layout.inherit(&block.layout, &[Key::XfbBuffer]);
        }
        if block.storage == Storage::Out {
            self.note_feedback(&mut qualifiers.layout, span);
        }

        // GLSL §4.4.5: the other layouts leave the offsets to the driver.
        let is_placed = qualifiers.layout.has_any(&[Key::Offset, Key::Align]);
        if is_placed && matches!(block.layout.packing(), Some(Packing::Shared | Packing::Packed)) {
            error!(
                self,
                Layout, span, "`offset` and `align` need the layout `std140`, `std430` or `scalar`"
            );
        } else if qualifiers.layout.has(Key::Offset) && !self.generates_code() {
            self.require(Feature::MemberOffset, span);
        }

        qualifiers.layout.inherit(&block.layout, &[Key::Align]);
        self.check_layout_type(qualifiers, ty, Place::Member, span);
    }

    /// GLSL §4.4.1 and §4.4.2: hands a block's location and capture offset on to its members, where
    /// those have their own.
    fn place_members(&mut self, id: StructId, block: &mut Qualifiers, span: Span) {
        let mut members = self.program.types[id].take_members();
        let located =
            members.iter().filter(|member| member.qualifiers.layout.has(Key::Location)).count();
        let mut location = block.layout.get(Key::Location);
        let mut offset = block.layout.get(Key::XfbOffset).map(u64::from);
        if location.is_none() && located != 0 && located != members.len() {
            error!(
                self,
                MissingLayout,
                span,
                "a block without a location needs one on all of its members, or on none"
            );
        } else if location.is_none()
            && located == 0
            && members.iter().any(|member| member.qualifiers.layout.has(Key::Component))
        {
            error!(
                self,
                MissingLayout,
                span,
                "`component` on a member needs a `location` on it or its block"
            );
        }

        // GLSL §4.4.2: the first member is captured at the block's offset.
        if let Some(first) =
            members.first().filter(|first| !first.qualifiers.layout.has(Key::XfbOffset))
        {
            self.check_feedback_offset(&block.layout, first.ty, span);
        }

        let types = &self.program.types;
        let measures = &self.program.measures;
        for Member { ty, qualifiers, .. } in &mut members {
            let ty = if qualifiers.flags.has(Flags::PER_VIEW) && ty.is_array() {
                types.element(*ty)
            } else {
                *ty
            };
            // A member without a location follows the one before it.
            if let Some(own) =
                qualifiers.layout.get(Key::Location).or(location).filter(|_| located != 0)
            {
                qualifiers.layout.set(Key::Location, own);
                location = Some(own.saturating_add(measures.locations(types, ty, false)));
            }

            if let Some(next) = offset {
                let extent = measures.extent(types, ty, FEEDBACK);
                let own = qualifiers
                    .layout
                    .get(Key::XfbOffset)
                    .map_or(round_up(next, extent.align), u64::from);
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
            let buffer =
                block.layout.get(Key::XfbBuffer).or(self.defaults.output.get(Key::XfbBuffer));
            block.layout.set(Key::XfbBuffer, buffer.unwrap_or(0));
        }
        for member in members {
            self.program.types[id].push(member);
        }
    }
}
