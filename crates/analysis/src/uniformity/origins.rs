//! What differs between invocations by itself, and what never does.

use rustc_hash::FxHashSet;
use spirant_spirv::{
    BuiltIn, Decoration, Dim, GroupOperation, Id, Instruction, Module, Op, OpTraits, StorageClass,
};

use super::Group;
use crate::{Constant, Decorations, Type};

/// How the result of an operation depends on the invocation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Uniform,
    /// It is uniform if all the operands are.
    LikeOperands,
    Divergent,
}

pub struct Origins<'m> {
    module: &'m Module<'m>,
    decorations: Decorations<'m>,
    group: Group,
    /// Whether what [may even out](may_even_out) differences is taken to do so.
    pub is_lenient: bool,
    /// The imports whose instructions are known to compute a result from their operands alone.
    standard_sets: FxHashSet<Id>,
}

/// The largest group in which a built-in input is the same (Vulkan, "Built-In Variables").
fn uniform_in(built_in: BuiltIn) -> Option<Group> {
    use BuiltIn as B;
    match built_in {
        B::NumWorkgroups
        | B::WorkgroupSize
        | B::WorkgroupId
        | B::NumSubgroups
        | B::SubgroupSize
        | B::SubgroupMaxSize
        | B::WorkDim
        | B::GlobalSize
        | B::GlobalOffset
        | B::EnqueuedWorkgroupSize
        | B::PatchVertices
        | B::BaseVertex
        | B::BaseInstance
        | B::DrawIndex
        | B::DeviceIndex
        | B::ViewIndex
        | B::LaunchSizeKHR => Some(Group::Invocations),
        B::SubgroupId => Some(Group::Subgroup),
        B::FrontFacing
        | B::PrimitiveId
        | B::Layer
        | B::ViewportIndex
        | B::SampleId
        | B::SamplePosition
        | B::ShadingRateKHR
        | B::FragSizeEXT => Some(Group::Quad),
        _ => None,
    }
}

impl<'m> Origins<'m> {
    pub fn new(module: &'m Module<'m>, decorations: Decorations<'m>, group: Group) -> Origins<'m> {
        let is_standard = |import: &Instruction<'_>| {
            import.op() == Op::ExtInstImport
                && matches!(&*import.string(2), "GLSL.std.450" | "OpenCL.std")
        };
        let start = module.instructions().take_while(|other| other.op() != Op::MemoryModel);
        let standard_sets = start.filter(is_standard).map(|import| import.id(1)).collect();
        Origins { module, decorations, group, is_lenient: false, standard_sets }
    }

    /// Whether an input variable, or the member that `index` selects, is the same in the group.
    pub fn is_uniform_input(&self, variable: Id, index: Option<Id>) -> bool {
        let module = self.module;
        let block = module.type_of(variable).and_then(|ty| Type::named(module, ty).pointee());
        let member = index.and_then(|index| Constant::declared_by(module.def(index)?)?.bits());
        let find = |kind| {
            let of_member = || self.decorations.find(block?, Some(member? as u32), kind);
            self.decorations.find(variable, None, kind).or_else(of_member)
        };

        // Compilers also mark built-ins as flat that differ within a primitive.
        let uniform_in = match find(Decoration::BuiltIn) {
            Some(built_in) => uniform_in(BuiltIn(built_in.value())),
            None => [Decoration::Flat, Decoration::PerPrimitiveEXT, Decoration::PerVertexKHR]
                .into_iter()
                .find_map(find)
                .map(|_| Group::Quad),
        };
        uniform_in.is_some_and(|largest| self.group <= largest)
    }

    /// Whether all invocations of the group see the same memory in a storage class.
    pub fn is_shared(class: StorageClass) -> bool {
        use StorageClass as S;
        matches!(
            class,
            S::UniformConstant
                | S::Uniform
                | S::PushConstant
                | S::StorageBuffer
                | S::PhysicalStorageBuffer
                | S::Workgroup
                | S::CrossWorkgroup
                | S::TaskPayloadWorkgroupEXT
                | S::Image
        )
    }

    /// What holds for the result of an instruction. An opcode that is not known is divergent.
    pub fn outcome(&self, instruction: Instruction<'_>) -> Outcome {
        let uniform_up_to = |largest: Group, otherwise: Outcome| {
            if self.group <= largest { Outcome::Uniform } else { otherwise }
        };
        let op = instruction.op();
        match op {
            _ if self.is_lenient && may_even_out(op) => Outcome::Uniform,
            _ if op.has(OpTraits::PURE | OpTraits::BOUND_TO_BLOCK) => Outcome::LikeOperands,
            Op::ImageRead | Op::ImageSparseRead if self.is_attachment(instruction.id(3)) => {
                Outcome::Divergent
            }
            _ if op.has(OpTraits::READS_MEMORY | OpTraits::IMAGE_LOOKUP | OpTraits::DERIVATIVE) => {
                Outcome::LikeOperands
            }
            Op::ExtInst if self.standard_sets.contains(&instruction.id(3)) => Outcome::LikeOperands,
            Op::ImageQueryLod
            | Op::UntypedArrayLengthKHR
            | Op::ExpectKHR
            | Op::GroupNonUniformShuffle
            | Op::GroupNonUniformShuffleXor
            | Op::GroupNonUniformQuadSwap
            | Op::GroupNonUniformBallotBitExtract
            | Op::GroupNonUniformBallotFindLSB
            | Op::GroupNonUniformBallotFindMSB => Outcome::LikeOperands,

            Op::GroupNonUniformQuadBroadcast
            | Op::GroupNonUniformQuadAllKHR
            | Op::GroupNonUniformQuadAnyKHR => uniform_up_to(Group::Quad, Outcome::LikeOperands),
            Op::GroupNonUniformAll
            | Op::GroupNonUniformAny
            | Op::GroupNonUniformAllEqual
            | Op::GroupNonUniformBroadcast
            | Op::GroupNonUniformBroadcastFirst
            | Op::SubgroupAllKHR
            | Op::SubgroupAnyKHR
            | Op::SubgroupAllEqualKHR
            | Op::SubgroupFirstInvocationKHR
            | Op::SubgroupReadInvocationKHR => {
                uniform_up_to(Group::Subgroup, Outcome::LikeOperands)
            }
            Op::GroupNonUniformBallot | Op::SubgroupBallotKHR => {
                uniform_up_to(Group::Subgroup, Outcome::Divergent)
            }
            Op::GroupNonUniformBallotBitCount if is_reduction(instruction) => Outcome::LikeOperands,
            _ if is_group_arithmetic(op) && is_reduction(instruction) => {
                uniform_up_to(Group::Subgroup, Outcome::Divergent)
            }
            _ => Outcome::Divergent,
        }
    }

    /// Each fragment reads its own texel of an attachment.
    fn is_attachment(&self, image: Id) -> bool {
        let ty = self.module.type_of(image).and_then(|ty| Type::named(self.module, ty).image());
        ty.is_some_and(|ty| matches!(ty.dim, Dim::SubpassData | Dim::TileImageDataEXT))
    }
}

/// Whether authors use an operation to get one value for many invocations, as in `id / 32`. A
/// comparison of floats is about data, which a reduction has often made the same for all.
fn may_even_out(op: Op) -> bool {
    let divides =
        matches!(op, Op::UDiv | Op::SDiv | Op::ShiftRightLogical | Op::ShiftRightArithmetic);
    let compares_floats = (Op::FOrdEqual..=Op::FUnordGreaterThanEqual).contains(&op);
    divides || compares_floats || op.has(OpTraits::CONVERGENT) && op != Op::GroupNonUniformElect
}

fn is_group_arithmetic(op: Op) -> bool {
    op.has(OpTraits::CONVERGENT)
        && (Op::GroupNonUniformIAdd..=Op::GroupNonUniformLogicalXor).contains(&op)
}

fn is_reduction(instruction: Instruction<'_>) -> bool {
    GroupOperation(instruction.word(4)) == GroupOperation::Reduce
}
