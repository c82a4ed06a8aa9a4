//! Operands that are scopes (SPIR-V 3.2.26) and memory semantics (SPIR-V 3.2.24).

use spirant_spirv::{MemorySemantics as Semantics, *};

use super::site::Site;
use crate::fault::{Check, Fault};
use crate::model::{Context, Stages};

const ORDERS: u32 = Semantics::Acquire.0
    | Semantics::Release.0
    | Semantics::AcquireRelease.0
    | Semantics::SequentiallyConsistent.0;
const ACQUIRES: u32 = Semantics::Acquire.0 | Semantics::AcquireRelease.0;
const RELEASES: u32 = Semantics::Release.0 | Semantics::AcquireRelease.0;
const VULKAN_STORAGE: u32 = Semantics::UniformMemory.0
    | Semantics::WorkgroupMemory.0
    | Semantics::ImageMemory.0
    | Semantics::OutputMemory.0;

/// The value of a scope or of memory semantics, if it is fixed.
fn fixed(cx: &Context<'_>, id: Id) -> Check<Option<u32>> {
    let value = cx.value(id);
    if value.is_none() && cx.is_shader {
        // SPIR-V 2.16.2 wants an `OpConstant`. SPV_NV_cooperative_matrix also allows a
        // specialization constant.
        let may_specialize = cx.has(Capability::CooperativeMatrixNV);
        ensure!(
            may_specialize && cx.is_constant(id),
            "in a shader, the scope or semantics {id} must be an OpConstant"
        );
    }
    Ok(value.map(|value| value as u32))
}

/// The value of a scope of any kind, if it is fixed.
pub fn any(cx: &Context<'_>, id: Id) -> Check<Option<Scope>> {
    let scope = fixed(cx, id)?.map(Scope);
    ensure!(scope.is_none_or(|scope| scope.name().is_some()), "{id} is not the value of a scope");
    Ok(scope)
}

/// Checks the invocations that an instruction works across.
pub fn execution(cx: &Context<'_>, site: &Site<'_>, id: Id) -> Check {
    let Some(scope) = any(cx, id)? else { return Ok(()) };
    let is_local = is!(scope, Scope: Workgroup | Subgroup);

    // SPIR-V 3.3.24 and SPV_KHR_subgroup_rotate.
    if site.spec.class() == "Non-Uniform" || site.op == Op::GroupNonUniformRotateKHR {
        vulkan!(
            cx,
            "None-04642",
            scope == Scope::Subgroup,
            "the scope of a group operation must be Subgroup"
        );
        let is_allowed =
            scope == Scope::Subgroup || (is_local && site.op == Op::GroupNonUniformRotateKHR);
        ensure!(is_allowed, "{} does not work on the scope {scope}", site.op);
    }

    if cx.is_vulkan {
        let is_split = is!(site.op, Op: ControlBarrierArriveEXT | ControlBarrierWaitEXT);
        let vuid = if is_split { "OpControlBarrierArriveEXT-13553" } else { "None-04636" };
        numbered!(vuid, is_local, "an execution scope must be Workgroup or Subgroup");

        if scope == Scope::Workgroup {
            let vuid =
                if site.op == Op::ControlBarrier { "OpControlBarrier-04682" } else { "None-04637" };
            site.only_in(
                Stages::WORKGROUP | Stages::TESS_CONTROL,
                vuid,
                "the execution scope Workgroup",
            );
        }
    }
    Ok(())
}

/// Checks the invocations that an access to memory is ordered for.
pub fn memory(cx: &Context<'_>, site: &Site<'_>, id: Id) -> Check {
    let Some(scope) = any(cx, id)? else { return Ok(()) };
    let has_model = cx.has(Capability::VulkanMemoryModel);

    match scope {
        Scope::QueueFamily => cx.need(Capability::VulkanMemoryModel, "the scope QueueFamily")?,
        // SPIR-V 2.16.1, Memory model.
        Scope::Device if has_model => cx.need(
            Capability::VulkanMemoryModelDeviceScope,
            "the scope Device in the Vulkan memory model",
        )?,

        // The rest are rules of Vulkan.
        _ if !cx.is_vulkan => {}
        Scope::CrossDevice => {
            return Err(Fault::new(
                "None-04638",
                format_args!("Vulkan has no memory scope CrossDevice"),
            ));
        }
        Scope::Subgroup => {
            let is_old = cx.options.target_env.client == Client::Vulkan(1, 0);
            let has_subgroups = !is_old
                || cx.has_any(&[Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR]);
            numbered!(
                "SubgroupVoteKHR-07951",
                has_subgroups,
                "in Vulkan 1.0, the memory scope Subgroup needs SubgroupBallotKHR or \
                 SubgroupVoteKHR"
            );
        }
        Scope::ShaderCallKHR => {
            site.only_in(Stages::RAY, "None-04640", "the memory scope ShaderCallKHR")
        }
        Scope::Workgroup => {
            site.only_in(
                Stages::WORKGROUP | Stages::TESS_CONTROL,
                "None-07321",
                "the memory scope Workgroup",
            );
            if cx.memory_model == MemoryModel::GLSL450 {
                site.only_in(
                    Stages::WORKGROUP,
                    "ExecutionModel-07320",
                    "in the GLSL450 memory model, the memory scope Workgroup",
                );
            }
        }
        _ => {}
    }
    Ok(())
}

/// Checks the semantics at a position. The memory scope comes before them.
pub fn semantics(cx: &Context<'_>, site: &Site<'_>, position: usize) -> Check {
    let Some(bits) = fixed(cx, site.id(position))? else { return Ok(()) };
    capabilities(cx, Semantics(bits))?;
    order(cx, site, bits)?;

    // A compare-exchange has two semantics after its scope. The second is for unequal values.
    let is_unequal =
        position == 3 && is!(site.op, Op: AtomicCompareExchange | AtomicCompareExchangeWeak);
    if is_unequal {
        unequal(cx, bits, site.value(2).map(|equal| equal as u32))?;
    }

    let scope = site.value(position - 1 - usize::from(is_unequal));
    let is_invocation = scope == Some(Scope::Invocation.0.into());
    vulkan!(
        cx,
        "None-04641",
        bits & ORDERS == 0 || !is_invocation,
        "semantics for the scope Invocation must be relaxed"
    );
    Ok(())
}

/// The bits are in a constant, so the check of enumerants does not see them.
fn capabilities(cx: &Context<'_>, semantics: Semantics) -> Check {
    if semantics.contains(Semantics::UniformMemory) {
        cx.need(Capability::Shader, "UniformMemory")?;
    }
    let of_vulkan_model = Semantics::OutputMemory
        | Semantics::MakeAvailable
        | Semantics::MakeVisible
        | Semantics::Volatile;
    if semantics.intersects(of_vulkan_model) {
        cx.need(
            Capability::VulkanMemoryModel,
            "OutputMemory, MakeAvailable, MakeVisible or Volatile",
        )?;
    }
    Ok(())
}

/// Checks the memory order against the instruction and the other bits.
fn order(cx: &Context<'_>, site: &Site<'_>, bits: u32) -> Check {
    let op = site.op;
    let semantics = Semantics(bits);
    let order = bits & ORDERS;
    numbered!(
        "MemorySemantics-10865",
        order.count_ones() <= 1,
        "memory semantics must have no more than one order"
    );
    let is_sequential = semantics.contains(Semantics::SequentiallyConsistent);
    let forbids_sequential = cx.is_vulkan || cx.memory_model == MemoryModel::Vulkan;
    numbered!(
        "MemorySemantics-10866",
        !is_sequential || !forbids_sequential,
        "Vulkan has no SequentiallyConsistent order"
    );

    // A write cannot acquire, and a read cannot release.
    let (vuid, refused) = match op {
        Op::AtomicStore | Op::AtomicFlagClear => ("MemorySemantics-10867", ACQUIRES),
        Op::AtomicLoad => ("MemorySemantics-10868", RELEASES),
        Op::ControlBarrierArriveEXT => ("MemorySemantics-13556", ORDERS & !Semantics::Release.0),
        Op::ControlBarrierWaitEXT => ("MemorySemantics-13557", ORDERS & !Semantics::Acquire.0),
        _ => ("", 0),
    };
    numbered!(vuid, order & refused == 0, "{op} must not have the order {}", Semantics(order));
    vulkan!(
        cx,
        "MemorySemantics-10869",
        order != 0 || op != Op::MemoryBarrier,
        "OpMemoryBarrier must not be relaxed"
    );

    let has_storage = bits & VULKAN_STORAGE != 0;
    vulkan!(
        cx,
        "MemorySemantics-10870",
        order == 0 || has_storage,
        "an order needs UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory"
    );
    vulkan!(
        cx,
        "MemorySemantics-10871",
        order != 0 || !has_storage,
        "semantics with a storage class must not be relaxed"
    );

    numbered!(
        "MemorySemantics-10872",
        !semantics.contains(Semantics::MakeAvailable) || order & RELEASES != 0,
        "MakeAvailable needs Release or AcquireRelease"
    );
    numbered!(
        "MemorySemantics-10873",
        !semantics.contains(Semantics::MakeVisible) || order & ACQUIRES != 0,
        "MakeVisible needs Acquire or AcquireRelease"
    );
    numbered!(
        "MemorySemantics-13551",
        !semantics.contains(Semantics::Volatile) || site.spec.class() == "Atomic",
        "only an atomic operation may be Volatile"
    );
    Ok(())
}

/// Checks the semantics for a comparison that fails against those for one that succeeds.
fn unequal(cx: &Context<'_>, unequal: u32, equal: Option<u32>) -> Check {
    numbered!(
        "UnequalMemorySemantics-10875",
        unequal & RELEASES == 0,
        "the unequal semantics must not release"
    );

    let Some(equal) = equal else { return Ok(()) };
    let sequential = Semantics::SequentiallyConsistent.0;
    // These are the bits that the failing case has beyond the succeeding one.
    let added = unequal & !equal;
    let is_stronger = added & sequential != 0 || (unequal & ACQUIRES != 0 && equal & ORDERS == 0);
    numbered!(
        "UnequalMemorySemantics-10876",
        !is_stronger,
        "the unequal semantics must be no stronger than the equal"
    );
    vulkan!(
        cx,
        "UnequalMemorySemantics-10877",
        added & VULKAN_STORAGE == 0,
        "the unequal semantics must add no storage class to the equal"
    );
    vulkan!(
        cx,
        "UnequalMemorySemantics-10878",
        added & Semantics::MakeVisible.0 == 0,
        "the unequal semantics must not add MakeVisible to the equal"
    );
    numbered!(
        "UnequalMemorySemantics-10879",
        (equal ^ unequal) & Semantics::Volatile.0 == 0,
        "both semantics must be Volatile, or neither"
    );
    Ok(())
}
