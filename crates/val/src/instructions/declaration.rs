//! Type declarations, apart from those of images, tensors and cooperative types.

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

fn integer(cx: &Context<'_>, it: &Site<'_>) -> Check {
    use Capability as C;
    let width = it.word(0);
    let signedness = it.word(1);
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

    ensure!(signedness <= 1, "the signedness of an integer must be 0 or 1");
    ensure!(
        signedness == 0 || !cx.has(C::Kernel),
        "with the capability Kernel, the signedness of an integer must be 0"
    );
    Ok(())
}

fn float(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let width = it.word(0);
    if it.has(1) {
        let encoding = FPEncoding(it.word(1));
        let wanted = match encoding {
            FPEncoding::BFloat16KHR => 16,
            FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT => 6,
            FPEncoding::Float4E2M1EXT => 4,
            _ if encoding.name().is_some() => 8,
            _ => width,
        };
        ensure!(width == wanted, "the encoding {encoding} has {wanted} bits");
        return Ok(());
    }

    let by_extension = || {
        ["SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"]
            .iter()
            .any(|name| cx.features.has_extension(name))
    };
    match width {
        32 => Ok(()),
        16 if cx.has(Capability::Float16Buffer)
            || cx.features.stores_16_bits()
            || by_extension() =>
        {
            Ok(())
        }
        16 => cx.need(Capability::Float16, "a 16-bit floating-point type"),
        64 => cx.need(Capability::Float64, "a 64-bit floating-point type"),
        _ => broken!("there is no floating-point type of {width} bits without an encoding"),
    }
}

fn vector(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let component = it.named_type(0);
    let count = it.declared().count;
    if !(component.is_pointer() && cx.has(Capability::MaskedGatherScatterINTEL)) {
        let is_long = cx.has(Capability::LongVectorEXT);
        it.expect_type(
            component,
            if it.op == Op::TypeVector || is_long { SCALAR } else { NUMBER },
            "the component",
        )?;
    }

    if it.op == Op::TypeVectorIdEXT {
        ensure!(it.value(1) != Some(0), "a vector must have at least one component");
        return it.expect(1, I32.constant());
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

fn matrix_type(_: &Context<'_>, it: &Site<'_>) -> Check {
    it.expect_type(it.named_type(0), ANY_FLOAT.vector(), "the column")?;
    ensure!((2..=4).contains(&it.word(1)), "a matrix must have 2, 3 or 4 columns");
    Ok(())
}

fn array_type(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let element = it.named_type(0);
    ensure!(element.is_object(), "the element {} must be a type other than void", it.id(0));
    if cx.is_shader && cx.is_block(element) {
        let has_stride = [Decoration::ArrayStride, Decoration::ArrayStrideIdEXT]
            .iter()
            .any(|&kind| cx.is_decorated(it.result_id(), kind));
        ensure!(!has_stride, "an array of blocks must not have a stride");
    }

    vulkan!(
        cx,
        "OpTypeRuntimeArray-04680",
        element.op != Op::TypeRuntimeArray,
        "an element must not be a runtime array"
    );
    it.expect(1, INT.constant())?;
    // The default of a specialization constant is no length until a pipeline keeps it.
    let is_empty = cx.value(it.id(1)).is_some_and(|length| length == 0 || cx.is_negative(it.id(1)));
    ensure!(!is_empty, "the length of an array must be at least 1");
    Ok(())
}

fn structure(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let ty = it.declared();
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
        ensure!(member.is_object(), "the member {} must be a type other than void", it.id(index));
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
                index + 1 == it.len(),
                "only the last member of a structure may be a runtime array"
            );

            vulkan!(
                cx,
                vuid,
                cx.is_block(ty),
                "a structure with a runtime array must be a Block or a BufferBlock"
            );
        }

        ensure!(
            !cx.is_block(ty) || !member.holds.any(Holds::BLOCK),
            "a block must not hold another block"
        );
    }

    if cx.is_decorated_anywhere(ty.id, Decoration::BuiltIn) {
        let is_built_in =
            |index| cx.decoration_at(ty.id, Some(index), Decoration::BuiltIn).is_some();
        ensure!(
            (0..ty.count).all(is_built_in),
            "if one member of a structure is a built-in, all must be"
        );
    }

    if !cx.options.before_hlsl_legalization {
        let has_heap = cx.has(Capability::DescriptorHeapEXT);
        let handles = if has_heap { Holds::COMBINED } else { Holds::HANDLE };
        let refused = Holds::OPAQUE
            | Holds::DESCRIPTOR.when(!has_heap)
            | handles.when(!cx.has(Capability::BindlessTextureNV));
        let vuid = if has_heap { "DescriptorHeapEXT-11482" } else { "None-04667" };
        vulkan!(cx, vuid, !ty.holds.any(refused), "a structure must not hold this opaque type");
    }
    Ok(())
}

fn pointer_type(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let class = StorageClass(it.word(0));
    if it.op == Op::TypePointer {
        ensure!(it.named_type(1).exists(), "{} must be a type", it.id(1));
    } else if cx.is_vulkan {
        if class == StorageClass::Workgroup {
            cx.need(Capability::WorkgroupMemoryExplicitLayoutKHR, "an untyped Workgroup pointer")?;
        }
        let is_laid_out = is!(class, StorageClass: Workgroup | StorageBuffer | PhysicalStorageBuffer | Uniform | PushConstant);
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

fn forward_pointer(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let pointer = it.named_type(0);
    ensure!(
        pointer.class.0 == it.word(1),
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

fn function(cx: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(it.named_type(0).exists(), "the return type {} must be a type", it.id(0));
    for id in it.ids(1) {
        ensure!(cx.ty(id).is_object(), "the parameter {id} must be a type other than void");
    }
    let limit = cx.options.limits.function_args;
    ensure!(
        it.len() - 1 <= limit as usize,
        "the function type has more parameters than the limit of {limit}"
    );
    Ok(())
}

fn buffer(_: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(
        is!(StorageClass(it.word(0)), StorageClass: StorageBuffer | Uniform),
        "a buffer must be in StorageBuffer or Uniform storage"
    );
    Ok(())
}
