//! Type declarations, apart from those of images, tensors and cooperative types (SPIR-V 3.3.6, and
//! 2.16.1, Data rules).

use crate::prelude::*;

rules! { Op:
    TypeInt => custom(integer),
    TypeFloat => custom(float),
    TypeVector | TypeVectorIdEXT => custom(vector),
    TypeMatrix => custom(matrix_type),
    TypeArray | TypeRuntimeArray => custom(array_type),
    TypeStruct => custom(structure),
    TypePointer | TypeUntypedPointerKHR => custom(pointer_type),
    TypeForwardPointer => custom(forward_pointer),
    TypeFunction => custom(function),
    TypeBufferEXT => custom(buffer),
}

fn integer(cx: &Context<'_>, site: &Site<'_>) -> Check {
    use Capability as C;
    let Declaration::Number(NumberType { width, .. }) = cx.declaration(site.declared()) else {
        return Ok(());
    };

    // A small width needs its own capability, or one for storing it.
    let what = "an integer of this width";
    match width {
        0 => return broken!("an integer must have at least one bit"),
        32 => {}
        _ if cx.has(C::ArbitraryPrecisionIntegersALTERA) => {}
        4 => cx.need(C::Int4TypeINTEL, what)?,
        8 if cx.has_any(&[
            C::StorageBuffer8BitAccess,
            C::StoragePushConstant8,
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
        ]) => {}
        8 => cx.need(C::Int8, what)?,
        16 if cx.features.stores_16_bits()
            || cx.features.has_extension("SPV_AMD_gpu_shader_int16") => {}
        16 => cx.need(C::Int16, what)?,
        64 => cx.need(C::Int64, what)?,
        _ => return broken!("there is no integer of {width} bits"),
    }

    let signedness = site.word(1);
    ensure!(signedness <= 1, "the signedness of an integer must be 0 or 1");
    // SPIR-V 2.16.3.
    ensure!(
        signedness == 0 || !cx.has(C::Kernel),
        "with the capability Kernel, the signedness of an integer must be 0"
    );
    Ok(())
}

fn float(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let width = site.declared().width;
    if let Some(encoding) = cx.declaration(site.declared()).float_encoding() {
        let wanted = match encoding {
            FPEncoding::BFloat16KHR => 16,
            FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT => 6,
            FPEncoding::Float4E2M1EXT => 4,
            _ if encoding.name().is_some() => 8,
            // An encoding of a later grammar may have any width.
            _ => width,
        };
        ensure!(width == wanted, "the encoding {encoding} has {wanted} bits");
        return Ok(());
    }

    let allows_halves = || {
        cx.has(Capability::Float16Buffer)
            || cx.features.stores_16_bits()
            || cx.features.has_extension("SPV_AMD_gpu_shader_half_float")
            || cx.features.has_extension("SPV_AMD_gpu_shader_half_float_fetch")
    };
    match width {
        32 => Ok(()),
        16 if allows_halves() => Ok(()),
        16 => cx.need(Capability::Float16, "a 16-bit floating-point type"),
        64 => cx.need(Capability::Float64, "a 64-bit floating-point type"),
        _ => broken!("there is no floating-point type of {width} bits without an encoding"),
    }
}

fn vector(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let component = site.named_type(0);
    let count = site.declared().count;
    if !(component.is_pointer() && cx.has(Capability::MaskedGatherScatterINTEL)) {
        // A cooperative vector holds only numbers. A long vector may also hold Booleans.
        let takes_booleans = site.op == Op::TypeVector || cx.has(Capability::LongVectorEXT);
        site.expect_type(component, if takes_booleans { SCALAR } else { NUMBER }, "the component")?;
    }

    if site.op == Op::TypeVectorIdEXT {
        ensure!(site.value(1) != Some(0), "a vector must have at least one component");
        return site.expect(1, I32.constant());
    }

    let is_allowed = match count {
        0 => false,
        2..=4 => true,
        _ => {
            cx.has(Capability::LongVectorEXT)
                || (matches!(count, 8 | 16) && cx.has(Capability::Vector16))
        }
    };
    numbered!(
        "None-12295",
        is_allowed,
        "the module's capabilities allow no vector of {count} components"
    );
    Ok(())
}

fn matrix_type(_: &Context<'_>, site: &Site<'_>) -> Check {
    site.expect_type(site.named_type(0), ANY_FLOAT.vector(), "the column")?;
    ensure!((2..=4).contains(&site.declared().count), "a matrix must have 2, 3 or 4 columns");
    Ok(())
}

fn array_type(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let element = site.named_type(0);
    ensure!(element.is_object(), "the element {} must be a type other than void", site.id(0));
    if cx.is_shader && cx.is_block(element) {
        // Each block is a resource of its own, so they do not lie side by side in memory.
        let has_stride = [Decoration::ArrayStride, Decoration::ArrayStrideIdEXT]
            .iter()
            .any(|&kind| cx.decorations.has(site.result_id(), kind));
        ensure!(!has_stride, "an array of blocks must not have a stride");
    }

    vulkan!(
        cx,
        "OpTypeRuntimeArray-04680",
        element.op != Op::TypeRuntimeArray,
        "an element must not be a runtime array"
    );

    site.expect(1, INT.constant())?;
    // The default of a specialization constant is no length until a pipeline keeps it.
    let is_empty =
        cx.value(site.id(1)).is_some_and(|length| length == 0 || cx.is_negative(site.id(1)));
    ensure!(!is_empty, "the length of an array must be at least 1");
    Ok(())
}

fn structure(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let ty = site.declared();

    // SPIR-V 2.17, Universal Limits.
    let limits = &cx.options.limits;
    ensure!(
        ty.count <= limits.struct_members,
        "the structure has more members than the limit of {}",
        limits.struct_members
    );
    ensure!(
        ty.depth <= limits.struct_depth,
        "structures nest deeper than the limit of {}",
        limits.struct_depth
    );

    for (index, member) in cx.members(ty).enumerate() {
        ensure!(member.is_object(), "the member {} must be a type other than void", site.id(index));
        // SPIR-V 2.16.1, Decoration rules.
        ensure!(
            !member.holds.any(Holds::BUILT_INS) || member.op != Op::TypeStruct,
            "{} holds built-ins, so it must not be a member",
            member.id
        );
        if member.op == Op::TypeRuntimeArray {
            let vuid = "OpTypeRuntimeArray-04680";
            vulkan!(
                cx,
                vuid,
                index + 1 == site.len(),
                "only the last member of a structure may be a runtime array"
            );
            vulkan!(
                cx,
                vuid,
                cx.is_block(ty),
                "a structure with a runtime array must be a Block or a BufferBlock"
            );
        }

        // SPIR-V 2.16.2, Decorations.
        ensure!(
            !member.holds.any(Holds::BLOCK) || !cx.is_block(ty),
            "a block must not hold another block"
        );
    }

    if cx.decorations.has_anywhere(ty.id, Decoration::BuiltIn) {
        let is_built_in =
            |index| cx.decorations.member_value(ty.id, index, Decoration::BuiltIn).is_some();
        ensure!(
            (0..ty.count).all(is_built_in),
            "if one member of a structure is a built-in, all must be"
        );
    }

    if !cx.options.before_hlsl_legalization {
        opaque_members(cx, ty)?;
    }
    Ok(())
}

/// Vulkan keeps opaque types out of structures, apart from the descriptors in a heap and
/// bindless handles.
fn opaque_members(cx: &Context<'_>, ty: &Type) -> Check {
    let has_heap = cx.has(Capability::DescriptorHeapEXT);
    let handles = if has_heap { Holds::COMBINED } else { Holds::HANDLE };
    let refused = Holds::OPAQUE
        | Holds::DESCRIPTOR.when(!has_heap)
        | handles.when(!cx.has(Capability::BindlessTextureNV));
    let vuid = if has_heap { "DescriptorHeapEXT-11482" } else { "None-04667" };
    vulkan!(cx, vuid, !ty.holds.any(refused), "a structure must not hold this opaque type");
    Ok(())
}

fn pointer_type(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let class = site.declared().class;
    if site.op == Op::TypePointer {
        ensure!(site.named_type(1).exists(), "{} must be a type", site.id(1));
    } else if cx.is_vulkan {
        // An untyped pointer needs storage with an explicit layout.
        if class == StorageClass::Workgroup {
            cx.need(Capability::WorkgroupMemoryExplicitLayoutKHR, "an untyped Workgroup pointer")?;
        }
        let is_laid_out = is!(class, StorageClass: Workgroup | StorageBuffer | PhysicalStorageBuffer
            | Uniform | PushConstant);
        let is_in_heap = is!(class, StorageClass: UniformConstant | Image)
            && cx.has(Capability::DescriptorHeapEXT);
        numbered!(
            "OpTypeUntypedPointerKHR-11417",
            is_laid_out || is_in_heap,
            "{class} storage has no untyped pointers"
        );
    }

    let is_foreign =
        is!(class, StorageClass: CrossWorkgroup | Generic | AtomicCounter | CodeSectionINTEL);
    vulkan!(cx, "None-04643", !is_foreign, "Vulkan has no {class} storage");
    Ok(())
}

fn forward_pointer(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let pointer = site.named_type(0);
    ensure!(
        pointer.class.0 == site.word(1),
        "a forward pointer must have the storage class of its definition"
    );
    ensure!(
        pointer.op != Op::TypePointer || cx.element(pointer).op == Op::TypeStruct,
        "a forward pointer must point to a structure"
    );

    let is_physical = pointer.class == StorageClass::PhysicalStorageBuffer;
    vulkan!(
        cx,
        "OpTypeForwardPointer-04711",
        is_physical,
        "a forward pointer must be in PhysicalStorageBuffer storage"
    );
    Ok(())
}

fn function(cx: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(site.named_type(0).exists(), "the return type {} must be a type", site.id(0));
    for id in site.ids(1) {
        ensure!(cx.ty(id).is_object(), "the parameter {id} must be a type other than void");
    }

    // SPIR-V 2.17, Universal Limits.
    let limit = cx.options.limits.function_args;
    ensure!(
        site.len() - 1 <= limit as usize,
        "the function type has more parameters than the limit of {limit}"
    );
    Ok(())
}

/// SPV_EXT_descriptor_heap.
fn buffer(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        is!(StorageClass(site.word(0)), StorageClass: StorageBuffer | Uniform),
        "a buffer must be in StorageBuffer or Uniform storage"
    );
    Ok(())
}
