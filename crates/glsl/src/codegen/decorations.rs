//! What qualifiers become on variables, structures and members.

use smallvec::SmallVec;
use spirant_spirv::{BuiltIn, Capability, Decoration, Encode, Id, Literal, Op, Version};
use spirant_syntax::Stage;

use super::Generator;
use crate::builtins::{Extension, Intrinsic, Need, VariableRow};
use crate::gather::Gather;
use crate::ir::*;

const BY_FLAG: [(Flags, Decoration); 11] = [
    (Flags::FLAT, Decoration::Flat),
    (Flags::NO_PERSPECTIVE, Decoration::NoPerspective),
    (Flags::EXPLICIT_INTERPOLATION, Decoration::ExplicitInterpAMD),
    (Flags::CENTROID, Decoration::Centroid),
    (Flags::SAMPLE, Decoration::Sample),
    (Flags::PATCH, Decoration::Patch),
    (Flags::INVARIANT, Decoration::Invariant),
    (Flags::PER_VERTEX, Decoration::PerVertexKHR),
    (Flags::PER_PRIMITIVE, Decoration::PerPrimitiveEXT),
    (Flags::PER_VIEW, Decoration::PerViewNV),
    (Flags::PER_TASK, Decoration::PerTaskNV),
];

/// Keys that become a decoration, and whether that takes their value.
const BY_KEY: [(Key, Decoration, bool); 11] = [
    (Key::Location, Decoration::Location, true),
    (Key::Component, Decoration::Component, true),
    (Key::Index, Decoration::Index, true),
    (Key::InputAttachmentIndex, Decoration::InputAttachmentIndex, true),
    (Key::XfbOffset, Decoration::Offset, true),
    (Key::Bank, Decoration::BankNV, true),
    (Key::MemberOffset, Decoration::MemberOffsetNV, true),
    (Key::SecondaryViewOffset, Decoration::SecondaryViewportRelativeNV, true),
    (Key::Passthrough, Decoration::PassthroughNV, false),
    (Key::ViewportRelative, Decoration::ViewportRelativeNV, false),
    (Key::OverrideCoverage, Decoration::OverrideCoverageNV, false),
];

/// An id, or one of its members.
#[derive(Clone, Copy)]
pub struct Target(pub Id, pub Option<u32>);

impl Generator<'_> {
    #[inline]
    pub(super) fn decorate(&mut self, target: Target, decoration: Decoration, value: Option<u32>) {
        if decoration > Decoration::Offset
            || decoration == Decoration::Sample
            || decoration == Decoration::Stream
        {
            self.needs.enumerant(decoration);
        }
        let op = if target.1.is_some() { Op::MemberDecorate } else { Op::Decorate };
        self.out
            .decorations
            .begin(op)
            .id(target.0)
            .put(target.1.map(Literal))
            .enumerant(decoration)
            .put(value.map(Literal));
    }

    pub(super) fn decorate_precision(&mut self, target: Target, qualifiers: &Qualifiers) {
        if qualifiers.precision.is_relaxed() {
            self.decorate(target, Decoration::RelaxedPrecision, None);
        }
    }

    /// What variables and the members of blocks are decorated with alike.
    pub(super) fn decorate_qualifiers(
        &mut self,
        target: Target,
        qualifiers: &Qualifiers,
        left_out: Flags,
    ) {
        if qualifiers.flags != Flags::NONE {
            for row in BY_FLAG.iter().filter(|row| qualifiers.flags.without(left_out).has(row.0)) {
                self.decorate(target, row.1, None);
            }
        }
        if qualifiers.flags.has(Flags::PER_PRIMITIVE) {
            self.needs.capability(self.mesh_capability());
        } else if qualifiers.flags.has(Flags::PER_VERTEX) {
            self.prefer_barycentric_extension();
        }

        for item in &qualifiers.layout.0 {
            if let Some(&(_, decoration, takes_value)) = BY_KEY.iter().find(|row| row.0 == item.key)
            {
                self.decorate(target, decoration, takes_value.then_some(item.value));
            }
        }
    }

    /// The decorations that a declaration spells out with `spirv_decorate` and its like.
    pub(super) fn decorate_intrinsics(&mut self, target: Target, qualifiers: &Qualifiers) {
        for intrinsic in self.program.intrinsics_of(qualifiers) {
            let op = match (intrinsic.kind, target.1) {
                (Some(Intrinsic::Decorate), None) => Op::Decorate,
                (Some(Intrinsic::Decorate), Some(_)) => Op::MemberDecorate,
                (Some(Intrinsic::DecorateId), None) => Op::DecorateId,
                (Some(Intrinsic::DecorateId), Some(_)) => Op::MemberDecorateIdEXT,
                (Some(Intrinsic::DecorateString), None) => Op::DecorateString,
                (Some(Intrinsic::DecorateString), Some(_)) => Op::MemberDecorateString,
                _ => continue,
            };
            let operands = self.intrinsic_operands(intrinsic);
            self.out
                .decorations
                .begin(op)
                .id(target.0)
                .put(target.1.map(Literal))
                .literal(intrinsic.number)
                .put(&operands[..]);
        }
    }

    pub(super) fn decorate_memory(&mut self, target: Target, mut flags: Flags) {
        if self.program.pragmas.vulkan_memory_model {
            flags = flags.without(Flags::SYNCHRONIZED);
        }
        let rows = [
            // The older memory model has one kind of coherence, which is the widest.
            (Flags::SYNCHRONIZED, Decoration::Coherent),
            (Flags::VOLATILE, Decoration::Volatile),
            (Flags::RESTRICT, Decoration::Restrict),
            (Flags::READ_ONLY, Decoration::NonWritable),
            (Flags::WRITE_ONLY, Decoration::NonReadable),
        ];
        for row in rows.iter().filter(|row| flags.has(row.0)) {
            self.decorate(target, row.1, None);
        }
    }

    pub(super) fn decorate_struct(
        &mut self,
        id: Id,
        source: StructId,
        arrangement: Option<Arrangement>,
    ) {
        let types = &self.program.types;
        let definition = &self.program.types[source];
        self.out.names.name(id, definition.name.map_or("", |name| self.text(name)));
        self.mark_members(id, &definition.members);
        if let Some(block) = &definition.block {
            let is_buffer_block = block.storage == Storage::Buffer && !self.has_storage_buffers();
            if let Some(bank) = block.layout.get(Key::Bank) {
                self.decorate(Target(id, None), Decoration::BankNV, Some(bank));
            }
            self.decorate(
                Target(id, None),
                if is_buffer_block { Decoration::BufferBlock } else { Decoration::Block },
                None,
            );
        }

        let mut offsets = arrangement
            .map(|arrangement| self.program.measures.members(types, source, arrangement));
        for (member, index) in definition.members.iter().zip(0..) {
            let target = Target(id, Some(index));
            let qualifiers = &member.qualifiers;
            self.out.names.member_name(id, Literal(index), self.text(member.name));
            if let Some(row) = member.built_in {
                self.decorate_built_in(target, &row, member.is_used);
            } else {
                self.decorate_precision(target, qualifiers);
            }
            if let Some(block) = &definition.block {
                self.decorate_qualifiers(target, qualifiers, block.flags.only(Flags::PER_VERTEX));
            }
            self.decorate_intrinsics(target, qualifiers);
            if qualifiers.storage == Storage::Buffer {
                let is_coherent = arrangement.is_some_and(|arrangement| arrangement.is_coherent);
                let added = if is_coherent { Flags::COHERENT } else { Flags::NONE };
                self.decorate_memory(target, qualifiers.flags.with(added));
            }
            if let Some((offset, _)) = offsets.as_mut().and_then(Iterator::next) {
                self.decorate(target, Decoration::Offset, Some(offset as u32));
            }
            self.decorate_matrix(target, member, arrangement);
        }
    }

    pub(super) fn decorate_matrix(
        &mut self,
        target: Target,
        member: &Member,
        outer: Option<Arrangement>,
    ) {
        let types = &self.program.types;
        let base = self.program.types.base(member.ty);
        if let Some(arrangement) =
            outer.filter(|_| base.is_matrix()).map(|outer| outer.of_member(member))
        {
            self.decorate(
                target,
                if arrangement.row_major { Decoration::RowMajor } else { Decoration::ColMajor },
                None,
            );
            self.decorate(
                target,
                Decoration::MatrixStride,
                Some(self.program.measures.extent(types, base, arrangement).stride as u32),
            );
        }
    }

    pub(super) fn decorate_built_in(&mut self, target: Target, row: &VariableRow, is_used: bool) {
        let Some(built_in) = row.built_in else {
            if (row.storage, self.program.stage) == (Storage::Out, Stage::Fragment) {
                return self.decorate(target, Decoration::Location, Some(0));
            }
            return self.fail(
                spirant_syntax::Span::NONE,
                format!("`{}` does not exist in SPIR-V", row.name.get()),
            );
        };
        self.decorate(target, Decoration::BuiltIn, Some(built_in.0));
        self.require(row.needs.get());

        let is_early = matches!(
            self.program.stage,
            Stage::Vertex | Stage::TessControl | Stage::TessEvaluation
        );
        let capability = match (built_in, self.program.stage) {
            (BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance, _) if !is_used => {
                return;
            }
            (BuiltIn::PointSize, Stage::Geometry) => Capability::GeometryPointSize,
            (BuiltIn::PointSize, Stage::TessControl | Stage::TessEvaluation) => {
                Capability::TessellationPointSize
            }
            (BuiltIn::Layer | BuiltIn::ViewportIndex, _)
                if is_early && self.version < Version::V1_5 =>
            {
                Capability::ShaderViewportIndexLayerEXT
            }
            (BuiltIn::Layer, _) if is_early => Capability::ShaderLayer,
            (BuiltIn::ViewportIndex, _) if is_early => Capability::ShaderViewportIndex,
            (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR, _) => {
                self.prefer_barycentric_extension();
                Capability::FragmentBarycentricKHR
            }
            _ => return self.needs.enumerant(built_in),
        };
        self.needs.capability(capability);
    }

    fn prefer_barycentric_extension(&mut self) {
        let is_standard = self.program.extensions.has(Extension::EXT_fragment_shader_barycentric);
        self.needs.extension(if is_standard {
            "SPV_KHR_fragment_shader_barycentric"
        } else {
            "SPV_NV_fragment_shader_barycentric"
        });
    }

    #[inline]
    pub(super) fn require(&mut self, needs: &[Need]) {
        for need in needs {
            match *need {
                // Under the relaxed rules a counter is a member of a buffer.
                Need::Capability(Capability::AtomicStorageOps) if self.is_vulkan() => {}
                Need::Capability(capability) => self.needs.capability(capability),
                Need::Extension(name) => self.needs.extension(name.get()),
            }
        }
    }

    /// Declares what an intrinsic names, and gives the words of its operands.
    pub(super) fn intrinsic_operands(
        &mut self,
        intrinsic: &IntrinsicUse,
    ) -> SmallVec<[Literal; 8]> {
        for &capability in &intrinsic.capabilities {
            self.needs.capability(capability);
        }
        for name in intrinsic.extensions.iter().map(|&name| self.session.names.text(name)) {
            if !self.named_extensions.contains(&name) {
                self.named_extensions.push(name);
            }
        }

        let mut words = SmallVec::<[u32; 8]>::new();
        for operand in &intrinsic.operands {
            match *operand {
                IntrinsicOperand::Literal(bits, ty) => words.extend(
                    [bits as u32, (bits >> 32) as u32]
                        .into_iter()
                        .take(ty.scalar().bits().div_ceil(32) as usize),
                ),
                IntrinsicOperand::String(text) => self.text(text).encode(&mut words),
                IntrinsicOperand::Type(ty) => words.push(self.ty(ty).0),
                IntrinsicOperand::Value(value) => words.push(match self.program[value].kind {
                    ExprKind::Variable(variable) => self.variable_place(variable).base.0,
                    _ => self.constant_operand(value).0,
                }),
            }
        }
        words.iter().map(|&word| Literal(word)).gather()
    }

    /// Says whether the buffer references in a variable of this type may alias others.
    pub(super) fn decorate_held_references(&mut self, id: Id, ty: Type, flags: Flags) {
        if self.program.types.base(ty).is_reference() {
            let is_restricted = flags.has(Flags::RESTRICT);
            let decoration = if is_restricted {
                Decoration::RestrictPointer
            } else {
                Decoration::AliasedPointer
            };
            self.out.decorations.decorate(id, decoration);
        }
    }
}
