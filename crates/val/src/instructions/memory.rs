//! Loads, stores and copies (SPIR-V 3.3.8), and their memory operands (SPIR-V 3.2.25).

use spirant_spirv::StorageClass as Class;

use super::composite::match_logically;
use super::small_numbers;
use crate::prelude::*;

rules! { Op:
    Load => custom(load),
    Store => custom(store),
    CopyMemory => action(&[POINTER; 2]).and(copy),
    CopyMemorySized => action(&[POINTER, POINTER, INT]).and(copy),

    // SPV_INTEL_predicated_io.
    PredicatedLoadINTEL
        => gives(NUMBERS, &[pointer(&[], &RESULT), BOOL, RESULT])
        .and(|_, site| predicated(site, Direction::Read)),
    PredicatedStoreINTEL
        => action(&[pointer(&[], &ANY.like(1, TYPE)), NUMBERS, BOOL])
        .and(|_, site| predicated(site, Direction::Write)),
}

/// The memory operands that take a list of alias scopes.
const ALIAS_LISTS: u32 = MemoryAccess::AliasScopeINTELMask.0 | MemoryAccess::NoAliasINTELMask.0;
/// The memory operands that take one word each.
const WITH_PARAMETER: u32 = MemoryAccess::Aligned.0
    | MemoryAccess::MakePointerAvailable.0
    | MemoryAccess::MakePointerVisible.0
    | ALIAS_LISTS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
    Both,
}

/// Checks the memory operands at a position for an access through these pointers. Gives the
/// position after them.
#[inline(always)]
pub fn access(
    site: &Site<'_>,
    position: usize,
    direction: Direction,
    pointers: &[&Type],
    data: &Type,
) -> Check<usize> {
    if !site.has(position) && !any_is_physical(pointers) {
        return Ok(position + 1);
    }
    memory_operands(site, position, direction, pointers, data)
}

#[inline]
fn any_is_physical(pointers: &[&Type]) -> bool {
    pointers.iter().any(|pointer| pointer.class == Class::PhysicalStorageBuffer)
}

fn memory_operands(
    site: &Site<'_>,
    position: usize,
    direction: Direction,
    pointers: &[&Type],
    data: &Type,
) -> Check<usize> {
    let is_physical = any_is_physical(pointers);
    let mask = MemoryAccess(site.word(position));
    let mut next = position + 1;
    if mask.contains(MemoryAccess::Aligned) {
        let alignment = site.word(next);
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

    scopes(site, mask, next, direction)?;
    if mask.contains(MemoryAccess::NonPrivatePointer) {
        // SPIR-V 2.16.1, Memory model.
        for &&Type { class, .. } in pointers {
            let can_share = is!(class, Class: Uniform | Workgroup | CrossWorkgroup | Generic | Image
                | StorageBuffer | PhysicalStorageBuffer | TaskPayloadWorkgroupEXT);
            ensure!(can_share, "NonPrivatePointer is not for {class} storage");
        }
    }
    Ok(position + 1 + (mask.0 & WITH_PARAMETER).count_ones() as usize)
}

/// Checks the operands that make a write available or a read visible. Their scopes start at
/// `next`.
fn scopes(site: &Site<'_>, mask: MemoryAccess, mut next: usize, direction: Direction) -> Check {
    let bits = [
        (MemoryAccess::MakePointerAvailable, Direction::Read),
        (MemoryAccess::MakePointerVisible, Direction::Write),
    ];
    for (bit, refused) in bits {
        if mask.contains(bit) {
            ensure!(direction != refused, "{bit} is not for this direction of access");
            ensure!(
                mask.contains(MemoryAccess::NonPrivatePointer),
                "{bit} needs NonPrivatePointer"
            );
            site.expect(next, MEMORY_SCOPE)?;
            next += 1;
        }
    }
    Ok(())
}

/// Checks that the first operand is a pointer through which memory can be reached, and gives its
/// type.
#[inline(always)]
fn dereferenced<'a>(cx: &Context<'_>, site: &Site<'a>) -> Check<&'a Type> {
    let pointer = site.ty(0);
    let source = cx.op(site.id(0));
    if !pointer.is_pointer() {
        site.expect(0, POINTER)?;
    }
    let is_unusable =
        is!(source, Op: Undef | CompositeExtract) && cx.addressing == AddressingModel::Logical;
    ensure!(!is_unusable, "{} does not point to an object", site.id(0));
    Ok(pointer)
}

fn load(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let pointer = dereferenced(cx, site)?;
    let result = site.result;
    // An untyped pointer can be loaded as any type.
    ensure!(
        pointer.element == result.id || pointer.op != Op::TypePointer,
        "the result must have the type {} that is pointed to",
        pointer.element
    );
    ensure!(
        !result.holds.any(Holds::RUNTIME_ARRAY) || cx.options.before_hlsl_legalization,
        "a runtime array cannot be loaded"
    );
    access(site, 1, Direction::Read, &[pointer], result)?;
    small_numbers::movable(cx, result)?;

    if pointer.class == Class::Output && cx.is_vulkan {
        site.only_in(Stages::ALL.without(Stages::MESH_EXT), "MeshEXT-07107", "reading an output");
    }
    if pointer.op == Op::TypeUntypedPointerKHR
        && cx.is_vulkan
        && cx.has(Capability::DescriptorHeapEXT)
    {
        descriptor(cx, site)?;
    }
    Ok(())
}

/// Checks the load of a descriptor through an untyped pointer (SPV_EXT_descriptor_heap).
fn descriptor(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let (vuid, heap) = match site.result.op {
        Op::TypeSampler => ("Result-11336", BuiltIn::SamplerHeapEXT),
        Op::TypeImage => ("Result-11337", BuiltIn::ResourceHeapEXT),
        Op::TypeAccelerationStructureKHR => ("Result-11339", BuiltIn::ResourceHeapEXT),
        _ => return Ok(()),
    };

    let root = cx.root_pointer(site.id(0));
    let is_sourced = !cx.is_variable(root)
        || cx.decorations.has(root, Decoration::Binding)
        || cx.decorations.built_in(root) == Some(heap);
    numbered!(
        vuid,
        is_sourced,
        "this descriptor must come from a variable with a binding, or from {heap}"
    );
    Ok(())
}

fn store(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let pointer = dereferenced(cx, site)?;
    let object = site.ty(1);
    ensure!(object.is_object(), "{} is no object to store", site.id(1));
    if pointer.class != Class::Function {
        writable(cx, site, pointer.class)?;
    }
    if pointer.op == Op::TypePointer && pointer.element != object.id {
        let is_compatible =
            cx.options.relax_struct_store && have_same_layout(cx, cx.element(pointer), object)?;
        ensure!(
            is_compatible,
            "the object must have the type {} that is pointed to",
            pointer.element
        );
    }

    access(site, 2, Direction::Write, &[pointer], object)?;
    if object.holds.any(Holds::HANDLE | Holds::DESCRIPTOR) && !cx.options.before_hlsl_legalization {
        let is_handle = is!(cx.innermost(object).op, Op: TypeImage | TypeSampler | TypeSampledImage
            | TypeAccelerationStructureKHR);
        vulkan!(cx, "OpTypeImage-06924", !is_handle, "a handle to a resource must not be stored");
    }
    small_numbers::movable(cx, object)
}

/// Whether two structures match logically, and each member that has an offset in both has the same.
fn have_same_layout(cx: &Context<'_>, a: &Type, b: &Type) -> Check<bool> {
    let offset = |ty: &Type, member| cx.decorations.member_value(ty.id, member, Decoration::Offset);
    let offsets_agree = |a: &Type, b: &Type| {
        let may_agree =
            |member| offset(a, member).zip(offset(b, member)).is_none_or(|(a, b)| a == b);
        a.op == Op::TypeStruct && (0..a.count).all(may_agree)
    };
    match_logically(cx, a, b, &offsets_agree)
}

/// SPIR-V 3.2.6, Storage Class.
fn writable(cx: &Context<'_>, site: &Site<'_>, class: Class) -> Check {
    ensure!(
        !is!(class, Class: UniformConstant | Input | PushConstant | ShaderRecordBufferKHR),
        "{class} storage is read-only"
    );
    if class == Class::HitAttributeKHR {
        site.only_in(
            Stages::ALL.without(Stages::ANY_HIT | Stages::CLOSEST_HIT),
            "HitAttributeKHR-04703",
            "writing a hit attribute",
        );
    }

    if class == Class::Uniform {
        // Uniform storage also holds storage buffers, which have `BufferBlock`.
        let root = cx.root_pointer(site.id(0));
        let is_uniform_block = cx.is_variable(root)
            && cx.decorations.has(cx.unarrayed(cx.data_type(root)).id, Decoration::Block);
        vulkan!(cx, "Uniform-06925", !is_uniform_block, "a uniform block is read-only");
    }
    Ok(())
}

fn copy(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let target = site.ty(0);
    let source = site.ty(1);
    let mut data = &Type::NONE;
    if site.op == Op::CopyMemory {
        // One of the pointers may be untyped.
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
        copied_size(cx, site, [target.class, source.class])?;
    }

    let first = if site.op == Op::CopyMemory { 2 } else { 3 };
    let second = first + 1 + (site.word(first) & WITH_PARAMETER).count_ones() as usize;
    if site.has(second) {
        // The first set of memory operands is for the target, and the second for the source.
        ensure!(cx.version >= Version::V1_4, "two sets of memory operands need SPIR-V 1.4");
        access(site, first, Direction::Write, &[target], data)?;
        access(site, second, Direction::Read, &[source], data)?;
    } else {
        access(site, first, Direction::Both, &[target, source], data)?;
    }
    Ok(())
}

fn copied_size(cx: &Context<'_>, site: &Site<'_>, classes: [Class; 2]) -> Check {
    let Some(size) = site.value(2) else { return Ok(()) };
    ensure!(size != 0 && !cx.is_negative(site.id(2)), "the size of a copy must be positive");
    // The bytes of the smallest number that the module can keep in a storage class.
    let smallest = |class| {
        let has = |capability: Option<_>| capability.is_some_and(|capability| cx.has(capability));
        match small_numbers::storage_capabilities(class).map(has) {
            [true, _] => 1,
            [false, true] => 2,
            [false, false] => 4,
        }
    };
    let unit = smallest(classes[0]).max(smallest(classes[1]));
    numbered!(
        "RuntimeSpirv-Size-11165",
        !cx.is_shader || size % unit == 0,
        "with the module's storage capabilities, the size must be a multiple of {unit}"
    );
    Ok(())
}

fn predicated(site: &Site<'_>, direction: Direction) -> Check {
    ensure!(
        !MemoryAccess(site.word(3)).contains(MemoryAccess::Volatile),
        "a predicated access must not be Volatile"
    );
    access(site, 3, direction, &[site.ty(0)], &Type::NONE)?;
    Ok(())
}
