//! 8- and 16-bit numbers that a module may store, but not compute with (SPIR-V 2.16.1, Data rules;
//! SPV_KHR_8bit_storage and SPV_KHR_16bit_storage).

use spirant_spirv::{Capability as C, StorageClass as Class};

use crate::prelude::*;

/// The capabilities that let 8-bit numbers, and 16-bit numbers, lie in a storage class.
pub fn storage_capabilities(class: Class) -> [Option<Capability>; 2] {
    let both = match class {
        Class::StorageBuffer | Class::PhysicalStorageBuffer => {
            [C::StorageBuffer8BitAccess, C::StorageBuffer16BitAccess]
        }
        Class::Uniform => {
            [C::UniformAndStorageBuffer8BitAccess, C::UniformAndStorageBuffer16BitAccess]
        }
        Class::PushConstant => [C::StoragePushConstant8, C::StoragePushConstant16],
        Class::Workgroup => [
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
            C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ],
        Class::Input | Class::Output => return [None, Some(C::StorageInputOutput16)],
        _ => return [None, None],
    };
    both.map(Some)
}

/// Refuses a result that holds such numbers.
#[inline]
pub fn computable(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let is_limited = site.result.holds.any(cx.features.storage_only) && !site.result.is_pointer();
    ensure!(
        !is_limited,
        "{} on 8- or 16-bit numbers needs their capability: Int8, Int16 or Float16",
        site.op
    );
    Ok(())
}

/// Refuses to load or store an aggregate that holds such numbers.
#[inline]
pub fn movable(cx: &Context<'_>, ty: &Type) -> Check {
    let is_aggregate =
        ty.holds.any(cx.features.storage_only) && ty.shape == Shape::Other && !ty.is_pointer();
    ensure!(
        !is_aggregate,
        "without their arithmetic capability, 8- and 16-bit numbers move only as scalars, \
         vectors and matrices"
    );
    Ok(())
}

/// Checks a variable whose data holds such numbers.
pub fn storable(cx: &Context<'_>, class: Class, data: &Type) -> Check {
    // If the variable holds a pointer, the numbers lie where that points.
    let (class, stored) =
        if data.is_pointer() { (data.class, cx.element(data)) } else { (class, data) };

    // A `BufferBlock` is the older way to declare a storage buffer.
    let is_buffer = class == Class::Uniform
        && cx.decorations.has(cx.unarrayed(stored).id, Decoration::BufferBlock);
    let [for_8_bits, for_16_bits] =
        storage_capabilities(if is_buffer { Class::StorageBuffer } else { class });

    let held = data.holds & cx.features.storage_only;
    let widths = [(8, Holds::INT8, for_8_bits), (16, Holds::INT16 | Holds::FLOAT16, for_16_bits)];
    for (bits, numbers, capability) in widths {
        if held.any(numbers) && !capability.is_some_and(|capability| cx.has(capability)) {
            let storage =
                capability.map_or(String::new(), |capability| format!("{capability} or "));
            return broken!(
                "{bits}-bit numbers in {class} storage need the capability for {storage}their \
                 arithmetic"
            );
        }
    }
    Ok(())
}
