//! Loads, stores and copies, and their memory operands.

use spirant_spirv::StorageClass as Class;

use super::composite::match_logically;
use crate::prelude::*;

rules! { Op:
    Load => custom(load),
    Store => custom(store),
    CopyMemory => action(&[POINTER; 2]).and(copy),
    CopyMemorySized => action(&[POINTER, POINTER, INT]).and(copy),
    PredicatedLoadINTEL
        => gives(NUMBERS, &[pointer(&[], &RESULT), BOOL, RESULT]).and(|_, it| predicated(it, Direction::Read)),
    PredicatedStoreINTEL
        => action(&[pointer(&[], &ANY.like(1, TYPE)), NUMBERS, BOOL]).and(|_, it| predicated(it, Direction::Write)),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
    Both,
}

/// Checks the memory operands at a position for an access through these pointers. Gives the
/// position after them.
#[inline]
pub fn access(
    it: &Site<'_>,
    position: usize,
    direction: Direction,
    pointers: &[&Type],
    data: &Type,
) -> Check<usize> {
    let is_physical = pointers.iter().any(|pointer| pointer.class == Class::PhysicalStorageBuffer);
    let mask = MemoryAccess(it.word(position));
    let mut next = position + 1;
    if mask.contains(MemoryAccess::Aligned) {
        let alignment = it.word(next);
        next += 1;
        ensure!(alignment.is_power_of_two(), "an alignment must be a power of two");
        numbered!(
            "PhysicalStorageBuffer64-06314",
            !is_physical || alignment >= data.widest,
            "the alignment must be at least the {} bytes of the widest scalar",
            data.widest
        );
    } else {
        numbered!(
            "PhysicalStorageBuffer64-04708",
            !is_physical,
            "an access to PhysicalStorageBuffer storage needs the operand Aligned"
        );
    }

    if mask.is_empty() {
        return Ok(next);
    }
    let is_shared = mask.contains(MemoryAccess::NonPrivatePointer);
    for (bit, refused) in [
        (MemoryAccess::MakePointerAvailable, Direction::Read),
        (MemoryAccess::MakePointerVisible, Direction::Write),
    ] {
        if mask.contains(bit) {
            ensure!(direction != refused, "{bit} is not for this direction of access");
            ensure!(is_shared, "{bit} needs NonPrivatePointer");
            it.expect(next, MEMORY_SCOPE)?;
            next += 1;
        }
    }

    for class in pointers.iter().map(|pointer| pointer.class).filter(|_| is_shared) {
        let can_share = is!(class, Class: Uniform | Workgroup | CrossWorkgroup | Generic | Image | StorageBuffer
            | PhysicalStorageBuffer | TaskPayloadWorkgroupEXT);
        ensure!(can_share, "NonPrivatePointer is not for {class} storage");
    }
    Ok(next
        + (mask.0 & (MemoryAccess::AliasScopeINTELMask | MemoryAccess::NoAliasINTELMask).0)
            .count_ones() as usize)
}

/// Checks that the first operand is a pointer through which memory can be reached, and gives its
/// type.
#[inline]
fn dereferenced<'a>(cx: &Context<'_>, it: &Site<'a>) -> Check<&'a Type> {
    let pointer = it.ty(0);
    let source = cx.op(it.id(0));
    if !pointer.is_pointer() {
        it.expect(0, POINTER)?;
    }
    let is_unusable =
        is!(source, Op: Undef | CompositeExtract) && cx.addressing == AddressingModel::Logical;
    ensure!(!is_unusable, "{} does not point to an object", it.id(0));
    Ok(pointer)
}

fn load(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let pointer = dereferenced(cx, it)?;
    let result = it.result;
    ensure!(
        pointer.element == result.id || pointer.op != Op::TypePointer,
        "the result must have the type {} that is pointed to",
        pointer.element
    );
    ensure!(
        !result.holds.any(Holds::RUNTIME_ARRAY) || cx.options.before_hlsl_legalization,
        "a runtime array cannot be loaded"
    );
    access(it, 1, Direction::Read, &[pointer], result)?;
    whole_numbers(cx, result)?;
    if pointer.class == Class::Output && cx.is_vulkan {
        it.only_in(Stages::ALL.without(Stages::MESH_EXT), "MeshEXT-07107", "reading an output");
    }

    if pointer.op == Op::TypeUntypedPointerKHR
        && cx.is_vulkan
        && cx.has(Capability::DescriptorHeapEXT)
    {
        descriptor(cx, it)?;
    }
    Ok(())
}

fn descriptor(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let (vuid, heap) = match it.result.op {
        Op::TypeSampler => ("Result-11336", BuiltIn::SamplerHeapEXT),
        Op::TypeImage => ("Result-11337", BuiltIn::ResourceHeapEXT),
        Op::TypeAccelerationStructureKHR => ("Result-11339", BuiltIn::ResourceHeapEXT),
        _ => return Ok(()),
    };
    let root = cx.root_pointer(it.id(0));
    let is_sourced = !cx.is_variable(root)
        || cx.is_decorated(root, Decoration::Binding)
        || cx.built_in(root) == Some(heap);
    numbered!(
        vuid,
        is_sourced,
        "this descriptor must come from a variable with a binding, or from {heap}"
    );
    Ok(())
}

/// Small numbers that may only be stored cannot be moved as part of an aggregate.
#[inline]
fn whole_numbers(cx: &Context<'_>, ty: &Type) -> Check {
    let is_aggregate =
        ty.holds.any(cx.features.storage_only) && ty.shape == Shape::Other && !ty.is_pointer();
    ensure!(
        !is_aggregate,
        "without their arithmetic capability, 8- and 16-bit numbers move only as scalars, \
         vectors and matrices"
    );
    Ok(())
}

fn store(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let pointer = dereferenced(cx, it)?;
    let object = it.ty(1);
    ensure!(object.is_object(), "{} is no object to store", it.id(1));
    if pointer.class != Class::Function {
        writable(cx, it, pointer.class)?;
    }
    if pointer.op == Op::TypePointer && pointer.element != object.id {
        let offsets_agree = |a: &Type, b: &Type| {
            let offset =
                |ty: &Type, member| cx.decoration_at(ty.id, Some(member), Decoration::Offset);
            a.op == Op::TypeStruct
                && (0..a.count).all(|member| {
                    offset(a, member).zip(offset(b, member)).is_none_or(|(a, b)| a == b)
                })
        };

        let is_compatible = cx.options.relax_struct_store
            && match_logically(cx, cx.element(pointer), object, &offsets_agree)?;
        ensure!(
            is_compatible,
            "the object must have the type {} that is pointed to",
            pointer.element
        );
    }

    access(it, 2, Direction::Write, &[pointer], object)?;
    if object.holds.any(Holds::HANDLE | Holds::DESCRIPTOR) && !cx.options.before_hlsl_legalization {
        let is_handle = is!(cx.innermost(object).op, Op: TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR);
        vulkan!(cx, "OpTypeImage-06924", !is_handle, "a handle to a resource must not be stored");
    }
    whole_numbers(cx, object)
}

fn writable(cx: &Context<'_>, it: &Site<'_>, class: Class) -> Check {
    ensure!(
        !is!(class, Class: UniformConstant | Input | PushConstant | ShaderRecordBufferKHR),
        "{class} storage is read-only"
    );
    if class == Class::HitAttributeKHR {
        it.only_in(
            Stages::ALL.without(Stages::ANY_HIT | Stages::CLOSEST_HIT),
            "HitAttributeKHR-04703",
            "writing a hit attribute",
        );
    }

    if class == Class::Uniform {
        let root = cx.root_pointer(it.id(0));
        let is_uniform_block = cx.is_variable(root)
            && cx.is_decorated(cx.unarrayed(cx.data_type(root)).id, Decoration::Block);
        vulkan!(cx, "Uniform-06925", !is_uniform_block, "a uniform block is read-only");
    }
    Ok(())
}

fn copy(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let target = it.ty(0);
    let source = it.ty(1);
    let mut data = &Type::NONE;
    if it.op == Op::CopyMemory {
        data = cx.element(if target.op == Op::TypePointer { target } else { source });
        ensure!(data.is_object(), "OpCopyMemory needs a typed pointer, to a type other than void");
        ensure!(
            target.op != source.op || target.element == source.element,
            "the pointers of OpCopyMemory must point to the same type"
        );
        ensure!(
            !data.holds.any(cx.features.storage_only) || data.is_pointer(),
            "copying 8- or 16-bit numbers needs their arithmetic capability"
        );
    } else {
        copied_size(cx, it, [target.class, source.class])?;
    }

    let first = if it.op == Op::CopyMemory { 2 } else { 3 };
    let parameters = MemoryAccess::Aligned
        | MemoryAccess::MakePointerAvailable
        | MemoryAccess::MakePointerVisible
        | MemoryAccess::AliasScopeINTELMask
        | MemoryAccess::NoAliasINTELMask;
    if !it.has(first + 1 + (it.word(first) & parameters.0).count_ones() as usize) {
        return access(it, first, Direction::Both, &[target, source], data).map(drop);
    }
    ensure!(cx.version >= Version::V1_4, "two sets of memory operands need SPIR-V 1.4");
    let second = access(it, first, Direction::Write, &[target], data)?;
    access(it, second, Direction::Read, &[source], data).map(drop)
}

fn copied_size(cx: &Context<'_>, it: &Site<'_>, classes: [Class; 2]) -> Check {
    use Capability as C;
    let Some(size) = it.value(2) else { return Ok(()) };
    ensure!(size != 0 && !cx.is_negative(it.id(2)), "the size of a copy must be positive");
    let unit = |class| {
        let (bytes, halves) = match class {
            Class::StorageBuffer | Class::PhysicalStorageBuffer => {
                (C::StorageBuffer8BitAccess, C::StorageBuffer16BitAccess)
            }
            Class::Uniform => {
                (C::UniformAndStorageBuffer8BitAccess, C::UniformAndStorageBuffer16BitAccess)
            }
            Class::PushConstant => (C::StoragePushConstant8, C::StoragePushConstant16),
            Class::Workgroup => (
                C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
                C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
            ),
            Class::Input | Class::Output => {
                return if cx.has(C::StorageInputOutput16) { 2 } else { 4 };
            }
            _ => return 4,
        };
        if cx.has(bytes) {
            1
        } else if cx.has(halves) {
            2
        } else {
            4
        }
    };

    let unit = unit(classes[0]).max(unit(classes[1]));
    numbered!(
        "RuntimeSpirv-Size-11165",
        !cx.is_shader || size % unit == 0,
        "with the module's storage capabilities, the size must be a multiple of {unit}"
    );
    Ok(())
}

fn predicated(it: &Site<'_>, direction: Direction) -> Check {
    ensure!(
        !MemoryAccess(it.word(3)).contains(MemoryAccess::Volatile),
        "a predicated access must not be Volatile"
    );
    access(it, 3, direction, &[it.ty(0)], &Type::NONE).map(drop)
}
