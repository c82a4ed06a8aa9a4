//! What qualifiers become on variables, structures and members.

use smallvec::SmallVec;
use spirant_spirv::{BuiltIn, Capability, Decoration, Encode, Id, Literal, Op, Version};
use spirant_syntax::Stage;

use super::Generator;
use super::builder::Target;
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

impl Generator<'_> {
    pub(super) fn decorate_precision(&mut self, target: Target, qualifiers: &Qualifiers) {
        if qualifiers.precision.is_relaxed() {
            self.module.decorate(target, Decoration::RelaxedPrecision, None);
        }
    }

    /// What variables and the members of blocks are decorated with alike.
    pub(super) fn decorate_qualifiers(
        &mut self,
        target: Target,
        qualifiers: &Qualifiers,
        left_out: Flags,
    ) {
        let flags = qualifiers.flags.without(left_out);
        if flags != Flags::NONE {
            for &(flag, decoration) in &BY_FLAG {
                if flags.has(flag) {
                    self.module.decorate(target, decoration, None);
                }
            }
        }
        if qualifiers.flags.has(Flags::PER_PRIMITIVE) {
            self.module.needs.capability(self.mesh_capability());
        } else if qualifiers.flags.has(Flags::PER_VERTEX) {
            self.prefer_barycentric_extension();
        }

        for item in qualifiers.layout.items() {
            let row = BY_KEY.iter().find(|&&(key, ..)| key == item.key);
            if let Some(&(_, decoration, takes_value)) = row {
                self.module.decorate(target, decoration, takes_value.then_some(item.value));
            }
        }
    }

    /// The decorations that a declaration spells out with `spirv_decorate` and its like.
    pub(super) fn decorate_intrinsics(&mut self, target: Target, qualifiers: &Qualifiers) {
        for intrinsic in self.program.intrinsics_of(qualifiers) {
            let op = match (intrinsic.kind, target.member) {
                (Some(Intrinsic::Decorate), None) => Op::Decorate,
                (Some(Intrinsic::Decorate), Some(_)) => Op::MemberDecorate,
                (Some(Intrinsic::DecorateId), None) => Op::DecorateId,
                (Some(Intrinsic::DecorateId), Some(_)) => Op::MemberDecorateIdEXT,
                (Some(Intrinsic::DecorateString), None) => Op::DecorateString,
                (Some(Intrinsic::DecorateString), Some(_)) => Op::MemberDecorateString,
                _ => continue,
            };
            let operands = self.intrinsic_operands(intrinsic);
            self.module
                .decorations
                .begin(op)
                .id(target.id)
                .put(target.member.map(Literal))
                .literal(intrinsic.number)
                .put(&operands[..]);
        }
    }

    pub(super) fn decorate_memory(&mut self, target: Target, mut flags: Flags) {
        // SPV_KHR_vulkan_memory_model bans these decorations. Each access says it instead.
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
        for (flag, decoration) in rows {
            if flags.has(flag) {
                self.module.decorate(target, decoration, None);
            }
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
        self.module.names.name(id, definition.name.map_or("", |name| self.text(name)));
        self.mark_members(id, &definition.members);
        if let Some(block) = &definition.block {
            // Before the `StorageBuffer` class, a decoration told a buffer from a uniform block.
            let is_buffer_block = block.storage == Storage::Buffer && !self.has_storage_buffers();
            if let Some(bank) = block.layout.get(Key::Bank) {
                self.module.decorate(Target::whole(id), Decoration::BankNV, Some(bank));
            }
            let kind = if is_buffer_block { Decoration::BufferBlock } else { Decoration::Block };
            self.module.decorate(Target::whole(id), kind, None);
        }

        let mut offsets = arrangement
            .map(|arrangement| self.program.measures.members(types, source, arrangement));
        for (member, index) in definition.members.iter().zip(0..) {
            let target = Target::member(id, index);
            let qualifiers = &member.qualifiers;
            self.module.names.member_name(id, Literal(index), self.text(member.name));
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
                self.module.decorate(target, Decoration::Offset, Some(offset as u32));
            }
            self.decorate_matrix(target, member, arrangement);
        }
    }

    /// SPIR-V §2.16.2: a matrix in a block needs its order and its stride, on the member.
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
            let order =
                if arrangement.row_major { Decoration::RowMajor } else { Decoration::ColMajor };
            let stride = self.program.measures.extent(types, base, arrangement).stride;
            self.module.decorate(target, order, None);
            self.module.decorate(target, Decoration::MatrixStride, Some(stride as u32));
        }
    }

    pub(super) fn decorate_built_in(&mut self, target: Target, row: &VariableRow, is_used: bool) {
        let Some(built_in) = row.built_in else {
            // Linking lets only `gl_FragColor` and its like through, which are plain outputs.
            return self.module.decorate(target, Decoration::Location, Some(0));
        };
        self.module.decorate(target, Decoration::BuiltIn, Some(built_in.0));
        self.require(row.needs.get());

        let is_early = matches!(
            self.program.stage,
            Stage::Vertex | Stage::TessControl | Stage::TessEvaluation
        );
        let capability = match (built_in, self.program.stage) {
            // These are in `gl_PerVertex` even on a device that lacks them.
            (BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance, _) if !is_used => {
                return;
            }
            (BuiltIn::PointSize, Stage::Geometry) => Capability::GeometryPointSize,
            (BuiltIn::PointSize, Stage::TessControl | Stage::TessEvaluation) => {
                Capability::TessellationPointSize
            }
            (BuiltIn::Layer | BuiltIn::ViewportIndex, _)
                if is_early && self.module.version < Version::V1_5 =>
            {
                Capability::ShaderViewportIndexLayerEXT
            }
            (BuiltIn::Layer, _) if is_early => Capability::ShaderLayer,
            (BuiltIn::ViewportIndex, _) if is_early => Capability::ShaderViewportIndex,
            (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR, _) => {
                self.prefer_barycentric_extension();
                Capability::FragmentBarycentricKHR
            }
            _ => return self.module.needs.enumerant(built_in),
        };
        self.module.needs.capability(capability);
    }

    /// Two extensions define the same capability, and a device may have only one of them.
    fn prefer_barycentric_extension(&mut self) {
        let is_standard = self.program.extensions.has(Extension::EXT_fragment_shader_barycentric);
        self.module.needs.extension(if is_standard {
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
                Need::Capability(capability) => self.module.needs.capability(capability),
                Need::Extension(name) => self.module.needs.extension(name.get()),
            }
        }
    }

    /// Declares what an intrinsic names, and gives the words of its operands.
    pub(super) fn intrinsic_operands(
        &mut self,
        intrinsic: &IntrinsicUse,
    ) -> SmallVec<[Literal; 8]> {
        for &capability in &intrinsic.capabilities {
            self.module.needs.capability(capability);
        }
        for &name in &intrinsic.extensions {
            self.module.name_extension(self.text(name));
        }

        let mut words = SmallVec::<[u32; 8]>::new();
        for operand in &intrinsic.operands {
            match *operand {
                IntrinsicOperand::Literal(bits, ty) => {
                    words.push(bits as u32);
                    if ty.scalar().bits() > 32 {
                        words.push((bits >> 32) as u32);
                    }
                }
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

    /// Says whether the buffer references in a variable of this type may alias others
    /// (SPIR-V §2.18.2).
    pub(super) fn decorate_held_references(&mut self, id: Id, ty: Type, flags: Flags) {
        if self.program.types.base(ty).is_reference() {
            let is_restricted = flags.has(Flags::RESTRICT);
            let decoration = if is_restricted {
                Decoration::RestrictPointer
            } else {
                Decoration::AliasedPointer
            };
            self.module.decorations.decorate(id, decoration);
        }
    }
}
