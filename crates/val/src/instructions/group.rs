//! Operations across the invocations of a group.

use crate::prelude::*;
use crate::rule::scope;

const SCOPE: Want = EXECUTION_SCOPE;
const VALUE: Want = INTS.also(Traits::BOOL).also(Traits::IEEE);
const BALLOT: Want = UINT.vector_of(4);

rules! { Op:
    // SPIR-V 3.3.21, Group and Subgroup Instructions.
    GroupAll | GroupAny => gives(BOOL, &[ANY, BOOL]),
    GroupBroadcast => gives(VALUE, &[ANY, RESULT]),
    GroupFAdd | GroupFMin | GroupFMax => gives(FLOATS, &[ANY, ANY, RESULT]),
    GroupIAdd | GroupUMin | GroupSMin | GroupUMax | GroupSMax => gives(INTS, &[ANY, ANY, RESULT]),

    // SPIR-V 3.3.24, Non-Uniform Instructions.
    GroupNonUniformElect | GroupNonUniformAll | GroupNonUniformAny
        => action(&[SCOPE, BOOL]).and(|_, site| site.expect_result(BOOL)),
    GroupNonUniformAllEqual => gives(BOOL, &[SCOPE, VALUE]),
    GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap
        => gives(VALUE, &[SCOPE, RESULT, UINT]).and(fixed_lane),
    GroupNonUniformBroadcastFirst | GroupNonUniformShuffle | GroupNonUniformShuffleXor
    | GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => gives(VALUE, &[SCOPE, RESULT, UINT]),
    GroupNonUniformRotateKHR => gives(VALUE, &[SCOPE, RESULT, UINT, UINT.constant()]).and(rotate),
    GroupNonUniformBallot => gives(BALLOT, &[SCOPE, BOOL]),
    GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract
        => gives(BOOL, &[SCOPE, BALLOT, UINT]),
    GroupNonUniformBallotBitCount => gives(UINT, &[SCOPE, ANY, BALLOT]).and(bit_count),
    GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => gives(UINT, &[SCOPE, BALLOT]),
    GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformSMin | GroupNonUniformSMax
    | GroupNonUniformBitwiseAnd | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor
        => gives(INTS, &[SCOPE, ANY, RESULT]).and(reduction),
    GroupNonUniformUMin | GroupNonUniformUMax => gives(UINTS, &[SCOPE, ANY, RESULT]).and(reduction),
    GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax
        => gives(FLOATS, &[SCOPE, ANY, RESULT]).and(reduction),
    GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor
        => gives(BOOLS, &[SCOPE, ANY, RESULT]).and(reduction),

    // SPV_KHR_shader_clock.
    ReadClockKHR => gives(either(&UINT.bits(64), &U32.vector_of(2)), &[I32]).and(clock),
}

/// The invocation of a broadcast may vary from SPIR-V 1.5 on. The direction of a swap never may.
fn fixed_lane(cx: &Context<'_>, site: &Site<'_>) -> Check {
    if cx.version < Version::V1_5 || site.op == Op::GroupNonUniformQuadSwap {
        site.expect(2, UINT.constant())?;
    }
    Ok(())
}

fn rotate(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        site.value(3).is_none_or(u64::is_power_of_two),
        "the size of a cluster must be a power of two"
    );
    Ok(())
}

fn bit_count(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let is_plain =
        is!(GroupOperation(site.word(1)), GroupOperation: Reduce | InclusiveScan | ExclusiveScan);
    vulkan!(
        cx,
        "OpGroupNonUniformBallotBitCount-04685",
        is_plain,
        "a ballot's bits are counted by Reduce, InclusiveScan or ExclusiveScan"
    );
    Ok(())
}

/// The last operand of a reduction is the size of a cluster, or the ballot of a partition.
fn reduction(_: &Context<'_>, site: &Site<'_>) -> Check {
    let operation = GroupOperation(site.word(1));
    let is_partitioned = is!(operation, GroupOperation: PartitionedReduceEXT
        | PartitionedInclusiveScanEXT | PartitionedExclusiveScanEXT);
    ensure!(
        site.has(3) || !(is_partitioned || operation == GroupOperation::ClusteredReduce),
        "{operation} needs a further operand"
    );
    site.expect(3, if is_partitioned { INT.vector_of(4) } else { UINT.constant() })
}

fn clock(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let Some(scope) = scope::any(cx, site.id(0))? else { return Ok(()) };
    vulkan!(
        cx,
        "OpReadClockKHR-04652",
        is!(scope, Scope: Subgroup | Device),
        "the scope of a clock must be Subgroup or Device"
    );
    let is_allowed =
        !cx.options.target_env.is_opencl() || is!(scope, Scope: Subgroup | Workgroup | Device);
    ensure!(is_allowed, "the scope of a clock must be Subgroup, Workgroup or Device");
    Ok(())
}
