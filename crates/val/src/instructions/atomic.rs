//! Atomic operations (SPIR-V 3.3.18) and barriers (SPIR-V 3.3.20).

use spirant_spirv::StorageClass as Class;

use crate::prelude::*;

const TARGET: Want = pointer(&[], &RESULT);
const FLAG: Want = pointer(&[], &I32);
const VALUE: Want = INT.also(Traits::IEEE);
/// SPV_NV_shader_atomic_fp16_vector.
const HALVES: Want = FLOAT.bits(16).vector_of(2).or_count(4);
const NAMED_BARRIER: Want = declared(Op::TypeNamedBarrier);

rules! { Op:
    // The scope and the semantics are `ANY` here. The hook checks them, after the storage class.
    AtomicLoad => gives(VALUE, &[TARGET]).and(atomic),
    AtomicStore => action(&[pointer(&[], &ANY.like(3, TYPE)), ANY, ANY, VALUE]).and(atomic),
    AtomicExchange => gives(either(&VALUE, &HALVES), &[TARGET, ANY, ANY, RESULT]).and(atomic),
    AtomicCompareExchange | AtomicCompareExchangeWeak
        => gives(INT, &[TARGET, ANY, ANY, ANY, RESULT, RESULT]).and(atomic),
    AtomicIIncrement | AtomicIDecrement | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin
    | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr | AtomicXor
        => gives(INT, &[TARGET, ANY, ANY, RESULT]).and(atomic),
    AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT
        => gives(either(&FLOAT, &HALVES), &[TARGET, ANY, ANY, RESULT]).and(atomic),
    AtomicFlagTestAndSet => gives(BOOL, &[FLAG]).and(atomic),
    AtomicFlagClear => action(&[FLAG]).and(atomic),

    ControlBarrier => action(&[EXECUTION_SCOPE, MEMORY_SCOPE, SEMANTICS]).and(control_barrier),
    ControlBarrierArriveEXT | ControlBarrierWaitEXT
        => action(&[EXECUTION_SCOPE, MEMORY_SCOPE, SEMANTICS]).and(split_barrier),
    MemoryBarrier => action(&[MEMORY_SCOPE, SEMANTICS]),
    NamedBarrierInitialize => gives(NAMED_BARRIER, &[I32]),
    MemoryNamedBarrier => action(&[NAMED_BARRIER, MEMORY_SCOPE, SEMANTICS]),
}

fn atomic(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let is_flag = is!(site.op, Op: AtomicFlagTestAndSet | AtomicFlagClear);
    ensure!(!is_flag || site.ty(0).op == Op::TypePointer, "an atomic flag needs a typed pointer");

    let data = if site.op == Op::AtomicStore { site.ty(3) } else { site.result };
    if let Some(capability) = capability(site.op, data) {
        cx.need(capability, "an atomic operation on this type")?;
    }
    storage(cx, site.ty(0).class)?;

    site.expect(1, MEMORY_SCOPE)?;
    site.expect(2, SEMANTICS)?;
    if is!(site.op, Op: AtomicCompareExchange | AtomicCompareExchangeWeak) {
        site.expect(3, SEMANTICS)?;
    }
    Ok(())
}

/// The capability that an operation needs for its type of data, beyond what the grammar says.
fn capability(op: Op, data: &Type) -> Option<Capability> {
    use Capability as C;
    let by_width = match op {
        _ if data.shape == Shape::Vector => return Some(C::AtomicFloat16VectorNV),
        Op::AtomicFAddEXT => {
            [C::AtomicFloat16AddEXT, C::AtomicFloat32AddEXT, C::AtomicFloat64AddEXT]
        }
        Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
            [C::AtomicFloat16MinMaxEXT, C::AtomicFloat32MinMaxEXT, C::AtomicFloat64MinMaxEXT]
        }
        _ => return (data.is_int_scalar() && data.width == 64).then_some(C::Int64Atomics),
    };
    // The widths 16, 32 and 64 give the indexes 0, 1 and 2.
    by_width.get(data.width as usize / 32).copied()
}

/// SPIR-V 2.16.1 and 2.16.2, Atomic access rules, and the shorter lists of Vulkan and OpenCL.
fn storage(cx: &Context<'_>, class: Class) -> Check {
    let is_vulkan = is!(class, Class: Uniform | StorageBuffer | Workgroup | Image
        | PhysicalStorageBuffer | TaskPayloadWorkgroupEXT);
    let is_opencl = is!(class, Class: Function | Workgroup | CrossWorkgroup | Generic);
    ensure!(
        is_vulkan || is_opencl || class == Class::AtomicCounter,
        "{class} storage has no atomic operations"
    );
    vulkan!(cx, "None-04686", is_vulkan, "in Vulkan, {class} storage has no atomic operations");
    ensure!(
        !cx.is_shader || class != Class::Function,
        "in a shader, Function storage has no atomic operations"
    );

    let env = cx.options.target_env;
    let is_too_new = class == Class::Generic && env.client == Client::OpenCl(1, 2);
    ensure!(
        !env.is_opencl() || (is_opencl && !is_too_new),
        "in {env}, {class} storage has no atomic operations"
    );
    Ok(())
}

/// SPV_EXT_split_barrier.
fn split_barrier(cx: &Context<'_>, site: &Site<'_>) -> Check {
    if cx.is_vulkan {
        site.only_in(Stages::COMPUTE, "SplitBarrierEXT-13552", "a split barrier");
    }
    Ok(())
}

fn control_barrier(cx: &Context<'_>, site: &Site<'_>) -> Check {
    if cx.version < Version::V1_3 {
        let allowed = Stages::TESS_CONTROL
            | Stages::COMPUTE
            | Stages::KERNEL
            | Stages::TASK_NV
            | Stages::MESH_NV;
        site.only_in(allowed, "", "before SPIR-V 1.3, OpControlBarrier");
    }
    Ok(())
}
