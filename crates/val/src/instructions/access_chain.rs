//! Instructions that make, compare and measure pointers (SPIR-V 3.3.8, Memory Instructions, and
//! SPV_KHR_untyped_pointers).

use spirant_spirv::StorageClass as Class;

use crate::model::chains::{chooses_pointer, has_element};
use crate::prelude::*;

const TYPED: Want = declared(Op::TypePointer);
const UNTYPED: Want = declared(Op::TypeUntypedPointerKHR);
const BUFFER: Want =
    pointer(&[Class::StorageBuffer, Class::PhysicalStorageBuffer, Class::Uniform], &ANY);
const LENGTH: Want = U32.or_bits(64);

rules! { Op:
    AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => custom(chain),
    UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR
    | UntypedInBoundsPtrAccessChainKHR => gives(UNTYPED, &[ANY, POINTER]).and(untyped_chain),
    RawAccessChainNV => gives(BUFFER, &[POINTER, INT, I32, I32]).and(raw_chain),
    ArrayLength
        => gives(LENGTH, &[TYPED]).and(|cx, site| length(cx, site, cx.element(site.ty(0)), 0)),
    UntypedArrayLengthKHR
        => gives(LENGTH, &[ANY, UNTYPED]).and(|cx, site| length(cx, site, site.named_type(0), 1)),
    PtrEqual | PtrNotEqual => gives(BOOL, &[POINTER; 2]).and(compare),
    PtrDiff => gives(INT, &[POINTER, ANY.like(0, TYPE)]).and(compare),
    BufferPointerEXT
        => gives(pointer(&[Class::Uniform, Class::StorageBuffer], &ANY), &[UNTYPED])
        .and(buffer_pointer),
}

/// Fails unless logical pointers into this storage may be chosen at run time (SPIR-V 2.16.1, the
/// rules for variable pointers).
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

/// Checks which instructions may give a logical pointer (SPIR-V 2.16.1).
#[inline]
pub fn pointer_result(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let op = site.op;
    let class = site.result.class;
    let is_logical = cx.is_logical() && class != Class::PhysicalStorageBuffer;
    if is!(op, Op: Variable | AccessChain) || !is_logical || cx.relaxes_pointers() {
        return Ok(());
    }

    if chooses_pointer(op) || op == Op::Function {
        cx.defer(variable_pointer(cx, class).at(site.instruction));
    }
    let is_refused = is!(op, Op: CompositeExtract | Bitcast | InBoundsPtrAccessChain
        | UntypedInBoundsPtrAccessChainKHR | SpecConstantOp);
    ensure!(!is_refused, "{op} must not give a logical pointer");
    Ok(())
}

/// SPIR-V 3.3.8, OpAccessChain.
fn chain(cx: &Context<'_>, site: &Site<'_>) -> Check {
    // The row has no wants, so that this most frequent of instructions passes with one test.
    if site.result.op != Op::TypePointer || site.ty(0).op != Op::TypePointer {
        site.expect_result(TYPED)?;
        site.expect(0, TYPED)?;
    }

    let reached = follow(cx, site, 0, cx.element(site.ty(0)))?;
    ensure!(
        reached.id == site.result.element,
        "the indexes reach the type {}, but the result points to {}",
        reached.id,
        site.result.element
    );
    Ok(())
}

fn untyped_chain(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let ty = site.named_type(0);
    let base = site.id(1);
    ensure!(ty.exists() && !ty.is_pointer(), "the base type must be a type other than a pointer");

    let is_block_array = |ty: &Type| ty.is_array() && ty.holds.any(Holds::BLOCK);
    let held = if cx.is_variable(base) { cx.data_type(base) } else { cx.element(site.ty(1)) };
    let must_match = is_block_array(held) || is_block_array(ty);
    ensure!(
        !must_match || ty.id == held.id,
        "if the base or the base type is an array of blocks, both must be that array"
    );
    follow(cx, site, 1, ty)?;
    Ok(())
}

/// Gives the type that the indexes reach from `ty`. `base` is the position of the base.
#[inline]
fn follow<'t>(
    cx: &'t Context<'_>,
    site: &Site<'_>,
    base: usize,
    mut ty: &'t Type,
) -> Check<&'t Type> {
    ensure!(
        site.result.class == site.ty(base).class,
        "an access chain must keep the storage class of its base"
    );
    let mut first = base + 1;
    if has_element(site.op) {
        element(cx, site, base, ty)?;
        first += 1;
    }

    // SPIR-V 2.17, Universal Limits.
    let limit = cx.options.limits.access_chain_indexes;
    ensure!(
        site.ids(first).len() <= limit as usize,
        "the access chain has more indexes than the limit of {limit}"
    );

    for index in site.ids(first) {
        let index_type = cx.type_of(index);
        ensure!(index_type.is_int_scalar(), "the index {index} must be an integer scalar");
        ty = if ty.op == Op::TypeStruct {
            member(cx, ty, index)?
        } else {
            part(cx, site, ty, index)?
        };
    }
    Ok(ty)
}

#[inline]
fn member<'t>(cx: &'t Context<'_>, structure: &Type, index: Id) -> Check<&'t Type> {
    let Some(member) = cx.value(index) else {
        return broken!("the index {index} into a structure must be an OpConstant");
    };
    let Type { id, count, .. } = *structure;
    ensure!(member < u64::from(count), "the index {index} is beyond the {count} members of {id}");
    Ok(cx.member(structure, member as usize))
}

/// Steps into a composite whose parts all have one type.
#[inline]
fn part<'t>(cx: &'t Context<'_>, site: &Site<'_>, ty: &Type, index: Id) -> Check<&'t Type> {
    let has_parts = !matches!(ty.shape, Shape::Scalar | Shape::Other)
        || ty.is_array()
        || ty.op == Op::TypeNodePayloadArrayAMDX;
    ensure!(has_parts, "there are indexes left at {}, which is no composite", ty.id);

    // SPIR-V 2.16.1: only a physical pointer can go backwards.
    ensure!(
        !cx.is_negative(index)
            || !cx.is_logical()
            || site.result.class == Class::PhysicalStorageBuffer,
        "the index {index} must not be negative"
    );
    Ok(cx.element(ty))
}

/// Checks the operand Element, which follows the base (SPIR-V 3.3.8, OpPtrAccessChain).
fn element(cx: &Context<'_>, site: &Site<'_>, base: usize, pointee: &Type) -> Check {
    let pointer = site.ty(base);
    let class = pointer.class;
    site.expect(base + 1, INT)?;
    ensure!(
        !cx.is_block(pointee) || site.value(base + 1).is_none_or(|value| value == 0),
        "the element of a pointer to a block must be 0"
    );

    // Where memory has an explicit layout, the step to the next element must be stated.
    let is_laid_out = is!(class, Class: Uniform | StorageBuffer | PhysicalStorageBuffer
        | PushConstant)
        || (class == Class::Workgroup && cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR));
    let has_stride = cx.decorations.has(pointer.id, Decoration::ArrayStride)
        || cx.decorations.has(pointer.id, Decoration::ArrayStrideIdEXT);
    ensure!(
        !cx.is_shader || !is_laid_out || has_stride,
        "the base's type {} needs an ArrayStride",
        pointer.id
    );

    // Vulkan allows pointer arithmetic only where it has physical or variable pointers.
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
        site.op
    );
    Ok(())
}

/// SPV_NV_raw_access_chains.
fn raw_chain(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let is_aggregate = is!(cx.element(site.result).op, Op: TypeArray | TypeMatrix | TypeStruct);
    ensure!(
        !is_aggregate,
        "a raw access chain must not point to an array, a matrix or a structure"
    );
    ensure!(
        cx.op(site.id(1)) == Op::Constant,
        "the stride of a raw access chain must be an OpConstant"
    );

    let operands = RawAccessChainOperands(site.word(4));
    if operands.contains(RawAccessChainOperands::RobustnessPerElementNV) {
        ensure!(site.value(1) != Some(0), "robustness per element needs a stride other than 0");
        ensure!(
            !operands.contains(RawAccessChainOperands::RobustnessPerComponentNV),
            "robustness is per element or per component, and not both"
        );
    }

    ensure!(
        operands.is_empty() || site.result.class != Class::PhysicalStorageBuffer,
        "a physical pointer has no robustness"
    );
    Ok(())
}

/// SPIR-V 3.3.8, OpArrayLength. `pointer` is the position of the pointer to the structure.
fn length(cx: &Context<'_>, site: &Site<'_>, structure: &Type, pointer: usize) -> Check {
    let ends_open =
        cx.members(structure).next_back().is_some_and(|last| last.op == Op::TypeRuntimeArray);
    ensure!(ends_open, "{} needs a structure that ends in a runtime array", site.op);
    ensure!(site.word(pointer + 1) == structure.count - 1, "{} must name the last member", site.op);

    let is_uniform = site.ty(pointer).class == Class::Uniform
        && cx.decorations.has(structure.id, Decoration::Block);
    vulkan!(
        cx,
        "OpArrayLength-11805",
        !is_uniform,
        "an array in a uniform block has no length to ask for"
    );
    Ok(())
}

/// SPIR-V 3.3.8, OpPtrEqual and OpPtrDiff.
fn compare(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let a = site.ty(0);
    let b = site.ty(1);
    let is_untyped = a.op == Op::TypeUntypedPointerKHR || b.op == Op::TypeUntypedPointerKHR;
    ensure!(
        a.id == b.id || (is_untyped && a.class == b.class),
        "the pointers of {} must have the same type",
        site.op
    );

    // SPIR-V 2.16.1, Physical storage buffer.
    ensure!(
        a.class != Class::PhysicalStorageBuffer,
        "{} must not take PhysicalStorageBuffer pointers",
        site.op
    );
    if cx.is_logical() { variable_pointer(cx, a.class) } else { Ok(()) }
}

/// SPV_EXT_descriptor_heap.
fn buffer_pointer(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let is_in_heap =
        cx.decorations.built_in(cx.root_pointer(site.id(0))) == Some(BuiltIn::ResourceHeapEXT);
    ensure!(
        is_in_heap,
        "the buffer of OpBufferPointerEXT must lie in the variable with the built-in \
         ResourceHeapEXT"
    );
    Ok(())
}
