//! Instructions that make, compare and measure pointers.

use spirant_spirv::StorageClass as Class;

use crate::prelude::*;

const TYPED: Want = declared(Op::TypePointer);
const UNTYPED: Want = declared(Op::TypeUntypedPointerKHR);
const BUFFER: Want =
    pointer(&[Class::StorageBuffer, Class::PhysicalStorageBuffer, Class::Uniform], &ANY);
const LENGTH: Want = U32.or_bits(64);

rules! { Op:
    AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => custom(chain),
    UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR
        => gives(UNTYPED, &[ANY, POINTER]).and(untyped_chain),
    RawAccessChainNV
        => gives(BUFFER, &[POINTER, INT, I32, I32])
        .and(raw_chain),
    ArrayLength => gives(LENGTH, &[TYPED]).and(|cx, it| length(cx, it, cx.element(it.ty(0)), 0)),
    UntypedArrayLengthKHR => gives(LENGTH, &[ANY, UNTYPED]).and(|cx, it| length(cx, it, it.named_type(0), 1)),
    PtrEqual | PtrNotEqual => gives(BOOL, &[POINTER; 2]).and(compare),
    PtrDiff => gives(INT, &[POINTER, ANY.like(0, TYPE)]).and(compare),
    BufferPointerEXT => gives(pointer(&[Class::Uniform, Class::StorageBuffer], &ANY), &[UNTYPED]).and(buffer_pointer),
}

pub fn is_access_chain(op: Op) -> bool {
    has_element(op)
        || is!(op, Op: AccessChain | InBoundsAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR)
}

pub fn has_element(op: Op) -> bool {
    is!(op, Op: PtrAccessChain | InBoundsPtrAccessChain | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR)
}

/// The position of an access chain's base among its operands.
pub fn base_position(op: Op) -> usize {
    usize::from(
        !is!(op, Op: AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain),
    )
}

/// Fails unless logical pointers into this storage may be chosen at run time.
pub fn variable_pointer(cx: &Context<'_>, class: Class) -> Check {
    match class {
        Class::StorageBuffer => {
            cx.need(Capability::VariablePointersStorageBuffer, "a variable StorageBuffer pointer")
        }
        Class::Workgroup => cx.need(Capability::VariablePointers, "a variable Workgroup pointer"),
        _ => broken!(
            "in logical addressing, a pointer into {class} storage must not be chosen at run time"
        ),
    }
}

/// Whether an instruction's pointer result is one that is chosen at run time.
pub fn chooses_pointer(op: Op) -> bool {
    is!(op, Op: Select | Phi | FunctionCall | PtrAccessChain | UntypedPtrAccessChainKHR | Load | ConstantNull)
}

/// Checks which instructions may give a logical pointer.
#[inline]
pub fn pointer_result(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let op = it.op;
    let class = it.result.class;
    if is!(op, Op: Variable | AccessChain)
        || !cx.is_logical()
        || class == Class::PhysicalStorageBuffer
        || cx.relaxes_pointers()
    {
        return Ok(());
    }

    if chooses_pointer(op) || op == Op::Function {
        cx.defer(variable_pointer(cx, class).at(it.instruction));
    }
    let is_refused = is!(op, Op: CompositeExtract | Bitcast | InBoundsPtrAccessChain
        | UntypedInBoundsPtrAccessChainKHR | SpecConstantOp);
    ensure!(!is_refused, "{op} must not give a logical pointer");
    Ok(())
}

fn chain(cx: &Context<'_>, it: &Site<'_>) -> Check {
    if it.result.op != Op::TypePointer || it.ty(0).op != Op::TypePointer {
        it.expect_result(TYPED)?;
        it.expect(0, TYPED)?;
    }
    let reached = follow(cx, it, 0, cx.element(it.ty(0)))?;
    ensure!(
        reached.id == it.result.element,
        "the indexes reach the type {}, but the result points to {}",
        reached.id,
        it.result.element
    );
    Ok(())
}

fn untyped_chain(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let ty = it.named_type(0);
    let base = it.id(1);
    ensure!(ty.exists() && !ty.is_pointer(), "the base type must be a type other than a pointer");
    let is_block_array = |ty: &Type| ty.is_array() && ty.holds.any(Holds::BLOCK);
    let held = if cx.is_variable(base) { cx.data_type(base) } else { cx.element(it.ty(1)) };
    let must_match = is_block_array(held) || is_block_array(ty);
    ensure!(
        !must_match || ty.id == held.id,
        "if the base or the base type is an array of blocks, both must be that array"
    );
    follow(cx, it, 1, ty).map(drop)
}

/// Gives the type that the indexes reach from that of the base.
#[inline]
fn follow<'t>(
    cx: &'t Context<'_>,
    it: &Site<'_>,
    base: usize,
    mut ty: &'t Type,
) -> Check<&'t Type> {
    ensure!(
        it.result.class == it.ty(base).class,
        "an access chain must keep the storage class of its base"
    );
    let mut first = base + 1;
    if has_element(it.op) {
        element(cx, it, base, ty)?;
        first += 1;
    }

    let limit = cx.options.limits.access_chain_indexes;
    ensure!(
        it.ids(first).len() <= limit as usize,
        "the access chain has more indexes than the limit of {limit}"
    );
    for index in it.ids(first) {
        let index_type = cx.type_of(index);
        ensure!(index_type.is_int_scalar(), "the index {index} must be an integer scalar");
        if ty.op == Op::TypeStruct {
            let Some(member) = cx.value(index) else {
                return broken!("the index {index} into a structure must be an OpConstant");
            };
            ensure!(
                member < u64::from(ty.count),
                "the index {index} is beyond the {} members of {}",
                ty.count,
                ty.id
            );
            ty = cx.member(ty, member as usize);
        } else {
            let has_parts = !matches!(ty.shape, Shape::Scalar | Shape::Other)
                || ty.is_array()
                || ty.op == Op::TypeNodePayloadArrayAMDX;
            ensure!(has_parts, "there are indexes left at {}, which is no composite", ty.id);
            let is_negative = cx.op(index) == Op::Constant && cx.is_negative(index);
            ensure!(
                !is_negative || !cx.is_logical() || it.result.class == Class::PhysicalStorageBuffer,
                "the index {index} must not be negative"
            );
            ty = cx.element(ty);
        }
    }
    Ok(ty)
}

fn element(cx: &Context<'_>, it: &Site<'_>, base: usize, pointee: &Type) -> Check {
    let pointer = it.ty(base);
    let class = it.ty(base).class;
    it.expect(base + 1, INT)?;
    ensure!(
        !cx.is_block(pointee) || it.value(base + 1).is_none_or(|value| value == 0),
        "the element of a pointer to a block must be 0"
    );

    let is_laid_out = is!(class, Class: Uniform | StorageBuffer | PhysicalStorageBuffer | PushConstant)
        || (class == Class::Workgroup && cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR));
    let has_stride = cx.is_decorated(pointer.id, Decoration::ArrayStride)
        || cx.is_decorated(pointer.id, Decoration::ArrayStrideIdEXT);
    ensure!(
        !cx.is_shader || !is_laid_out || has_stride,
        "the base's type {} needs an ArrayStride",
        pointer.id
    );

    let (vuid, is_allowed) = match class {
        _ if pointer.op == Op::TypeUntypedPointerKHR => return Ok(()),
        Class::Workgroup => ("Base-07651", cx.has(Capability::VariablePointers)),
        Class::StorageBuffer => ("Base-07652", cx.has(Capability::VariablePointersStorageBuffer)),
        _ => ("Base-07650", class == Class::PhysicalStorageBuffer),
    };
    vulkan!(
        cx,
        vuid,
        is_allowed,
        "{} needs a physical pointer, or variable pointers into {class} storage",
        it.op
    );
    Ok(())
}

fn raw_chain(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let is_aggregate = is!(cx.element(it.result).op, Op: TypeArray | TypeMatrix | TypeStruct);
    ensure!(
        !is_aggregate,
        "a raw access chain must not point to an array, a matrix or a structure"
    );
    ensure!(
        cx.op(it.id(1)) == Op::Constant,
        "the stride of a raw access chain must be an OpConstant"
    );

    let operands = RawAccessChainOperands(it.word(4));
    if operands.contains(RawAccessChainOperands::RobustnessPerElementNV) {
        ensure!(it.value(1) != Some(0), "robustness per element needs a stride other than 0");
        ensure!(
            !operands.contains(RawAccessChainOperands::RobustnessPerComponentNV),
            "robustness is per element or per component, and not both"
        );
    }

    ensure!(
        operands.is_empty() || it.result.class != Class::PhysicalStorageBuffer,
        "a physical pointer has no robustness"
    );
    Ok(())
}

fn length(cx: &Context<'_>, it: &Site<'_>, structure: &Type, pointer: usize) -> Check {
    let ends_open =
        cx.members(structure).next_back().is_some_and(|last| last.op == Op::TypeRuntimeArray);
    ensure!(ends_open, "{} needs a structure that ends in a runtime array", it.op);
    ensure!(it.word(pointer + 1) == structure.count - 1, "{} must name the last member", it.op);
    let is_uniform =
        it.ty(pointer).class == Class::Uniform && cx.is_decorated(structure.id, Decoration::Block);
    vulkan!(
        cx,
        "OpArrayLength-11805",
        !is_uniform,
        "an array in a uniform block has no length to ask for"
    );
    Ok(())
}

fn compare(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let a = it.ty(0);
    let b = it.ty(1);
    let is_untyped = a.op == Op::TypeUntypedPointerKHR || b.op == Op::TypeUntypedPointerKHR;
    ensure!(
        a.id == b.id || (is_untyped && a.class == b.class),
        "the pointers of {} must have the same type",
        it.op
    );
    ensure!(
        a.class != Class::PhysicalStorageBuffer,
        "{} must not take PhysicalStorageBuffer pointers",
        it.op
    );
    if cx.is_logical() { variable_pointer(cx, a.class) } else { Ok(()) }
}

fn buffer_pointer(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let is_in_heap = cx.built_in(cx.root_pointer(it.id(0))) == Some(BuiltIn::ResourceHeapEXT);
    ensure!(
        is_in_heap,
        "the buffer of OpBufferPointerEXT must lie in the variable with the built-in \
         ResourceHeapEXT"
    );
    Ok(())
}
