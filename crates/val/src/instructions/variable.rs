//! Variables: what each storage class may hold, and how (SPIR-V 3.3.8, OpVariable; Vulkan,
//! Standalone SPIR-V Validation).

use spirant_spirv::StorageClass as Class;

use super::{access_chain, small_numbers};
use crate::prelude::*;

rules! { Op:
    Variable => gives(declared(Op::TypePointer), &[]).and(declaration),
    UntypedVariableKHR => gives(declared(Op::TypeUntypedPointerKHR), &[]).and(declaration),
}

fn declaration(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let id = site.result_id();
    let class = Class(site.word(0));
    let data = cx.data_type(id);
    ensure!(
        class == site.result.class,
        "a variable must have the storage class of its pointer type"
    );
    ensure_about!(
        Layout,
        (class == Class::Function) == (site.block != 0),
        "a variable is in Function storage if, and only if, it is in a function"
    );
    // SPIR-V 3.3.8 rules out the first of these, and 2.16.1 the second.
    ensure!(
        !is!(class, Class: Generic | PhysicalStorageBuffer),
        "there are no variables in {class} storage"
    );
    if site.op == Op::UntypedVariableKHR {
        untyped(cx, site, class, data)?;
    }

    // An untyped variable has its data type before the initializer.
    let position = if site.op == Op::Variable { 1 } else { 2 };
    if site.has(position) {
        initializer(cx, site.id(position), class, data)?;
    }

    let logical_pointers = Holds::BUFFER_POINTER | Holds::WORKGROUP_POINTER | Holds::OTHER_POINTER;
    if data.holds.any(logical_pointers) && cx.is_logical() && !cx.relaxes_pointers() {
        held_pointers(cx, class, data)?;
    }
    if data.holds.any(cx.features.storage_only) {
        small_numbers::storable(cx, class, data)?;
    }
    if data.holds.any(Holds::RUNTIME_ARRAY) && cx.is_vulkan {
        runtime_array(cx, class, data)?;
    }

    let is_invariant = |id| cx.decorations.has_anywhere(id, Decoration::Invariant);
    vulkan!(
        cx,
        "Invariant-04677",
        is!(class, Class: Input | Output) || !(is_invariant(id) || is_invariant(data.id)),
        "only inputs and outputs may be Invariant"
    );

    // What follows is about storage that more than one invocation, or the client, can see.
    if is!(class, Class: Function | Private) || !data.exists() {
        return Ok(());
    }
    shared_contents(cx, id, class, data)?;
    tile(cx, id, class, cx.unarrayed(data))?;
    if cx.is_vulkan { resource(cx, id, class, data) } else { Ok(()) }
}

/// SPIR-V 2.16.1, the rules for logical pointer types.
fn held_pointers(cx: &Context<'_>, class: Class, data: &Type) -> Check {
    ensure!(
        !data.holds.any(Holds::OTHER_POINTER),
        "a variable may hold logical pointers only into StorageBuffer or Workgroup storage"
    );
    // The capability for Workgroup pointers includes that for StorageBuffer pointers.
    let has_workgroup_pointer = data.holds.any(Holds::WORKGROUP_POINTER);
    let target = if has_workgroup_pointer { Class::Workgroup } else { Class::StorageBuffer };
    access_chain::variable_pointer(cx, target)?;
    ensure!(
        is!(class, Class: Function | Private),
        "a variable that holds a logical pointer must be in Function or Private storage"
    );
    Ok(())
}

/// SPV_KHR_untyped_pointers: whether a variable needs a data type.
fn untyped(cx: &Context<'_>, site: &Site<'_>, class: Class, data: &Type) -> Check {
    if site.has(1) {
        ensure!(data.exists(), "the data type {} must be a type", site.id(1));
        return Ok(());
    }
    ensure!(
        !is!(class, Class: Function | Private | Workgroup),
        "an untyped variable in {class} storage needs a data type"
    );

    // In Vulkan, only a descriptor heap goes without a data type.
    let is_heap = matches!(
        cx.decorations.built_in(site.result_id()),
        Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT)
    );
    vulkan!(
        cx,
        "OpUntypedVariableKHR-11167",
        class == Class::UniformConstant,
        "an untyped variable in {class} storage needs a data type"
    );
    vulkan!(
        cx,
        "OpUntypedVariableKHR-11347",
        is_heap,
        "an untyped variable that is no descriptor heap needs a data type"
    );
    Ok(())
}

fn initializer(cx: &Context<'_>, value: Id, class: Class, data: &Type) -> Check {
    let is_global = cx.is_variable(value) && cx.defs[value].block == 0;
    ensure!(
        cx.is_constant(value) || is_global,
        "the initializer {value} must be a constant or a global variable"
    );
    ensure!(
        cx.type_of(value).id == data.id,
        "the initializer {value} must have the type {}",
        data.id
    );

    let is_writable = is!(class, Class: Output | Private | Function | Workgroup);
    vulkan!(
        cx,
        "OpVariable-04651",
        is_writable,
        "a variable in {class} storage must have no initializer"
    );

    let is_null = cx.op(value) == Op::ConstantNull;
    vulkan!(
        cx,
        "OpVariable-04734",
        is_null || class != Class::Workgroup,
        "a Workgroup variable's initializer must be OpConstantNull"
    );

    // In every environment, these get their contents from outside.
    ensure!(
        !is!(class, Class: Input | PushConstant | TaskPayloadWorkgroupEXT),
        "a variable in {class} storage must have no initializer"
    );
    Ok(())
}

/// Vulkan has runtime arrays of descriptors, and at the end of a buffer.
fn runtime_array(cx: &Context<'_>, class: Class, data: &Type) -> Check {
    let vuid = "OpTypeRuntimeArray-04680";
    if data.op == Op::TypeRuntimeArray {
        numbered!(
            vuid,
            cx.has(Capability::RuntimeDescriptorArray),
            "a runtime array of descriptors needs the capability RuntimeDescriptorArray"
        );
        numbered!(
            vuid,
            is!(class, Class: StorageBuffer | Uniform | UniformConstant),
            "{class} storage has no runtime arrays"
        );
    } else if cx.members(data).next_back().is_some_and(|member| member.op == Op::TypeRuntimeArray) {
        let is_buffer = match class {
            Class::StorageBuffer => cx.decorations.has(data.id, Decoration::Block),
            // Either kind of block will do here.
            Class::Uniform => cx.is_block(data),
            _ => false,
        };
        numbered!(
            vuid,
            is_buffer,
            "a structure with a runtime array must be the block of a buffer"
        );
    }
    Ok(())
}

/// Checks the contents of storage that is neither Function nor Private.
fn shared_contents(cx: &Context<'_>, id: Id, class: Class, data: &Type) -> Check {
    let is_interface = is!(class, Class: Input | Output);
    if data.holds.any(Holds::BOOL) {
        let is_built_in = cx.decorations.built_in(id).is_some() || data.holds.any(Holds::BUILT_INS);
        numbered!(
            "Input-07290",
            !is_interface || is_built_in,
            "a Boolean input or output must be a built-in"
        );
        // A Boolean has no size or bit pattern (SPIR-V 3.3.6, OpTypeBool).
        let is_laid_out = is!(class, Class: Uniform | Generic | PushConstant | AtomicCounter | Image
            | StorageBuffer | ShaderRecordBufferKHR);
        ensure!(!is_laid_out, "{class} storage must not hold a Boolean");
    }

    // Without SPV_EXT_long_vector, a vector whose size is an id is a cooperative vector.
    let is_cooperative_vector =
        data.holds.any(Holds::SIZED_BY_ID) && !cx.has(Capability::LongVectorEXT);
    ensure!(
        !data.holds.any(Holds::COOPERATIVE_MATRIX) && !is_cooperative_vector,
        "cooperative types must be in Function or Private storage"
    );
    ensure!(
        !data.holds.any(Holds::SUB_BYTE_FLOAT),
        "4- and 6-bit floating-point types must be in Function or Private storage"
    );

    let is_memory = is!(class, Class: Uniform | Workgroup | StorageBuffer | PushConstant
        | ShaderRecordBufferKHR);
    vulkan!(
        cx,
        "Type-12297",
        is_memory || !data.holds.any(Holds::LONG_VECTOR),
        "{class} storage has no vectors of more than 4 components"
    );

    let is_laid_out = is_memory && (class != Class::Workgroup || cx.is_block(data));
    vulkan!(
        cx,
        "Function-12294",
        !is_laid_out || !data.holds.any(Holds::SPEC_SIZED_VECTOR),
        "the size of a vector with an explicit layout must not be a specialization constant"
    );
    Ok(())
}

/// Vulkan, Shader Resource Interface.
fn resource(cx: &Context<'_>, id: Id, class: Class, data: &Type) -> Check {
    let single = cx.unarrayed(data);
    match class {
        Class::UniformConstant => {
            let is_handle = is!(single.op, Op: TypeImage | TypeSampler | TypeSampledImage
                | TypeAccelerationStructureKHR | TypeTensorARM);
            numbered!(
                "UniformConstant-04655",
                is_handle || cx.decorations.built_in(id).is_some(),
                "a UniformConstant variable must be a handle to a resource, or an array of them"
            );
        }
        Class::Uniform | Class::StorageBuffer => {
            numbered!(
                "Uniform-06807",
                single.op == Op::TypeStruct,
                "a buffer must be a structure, or an array of them"
            );
        }
        Class::PushConstant => {
            numbered!(
                "PushConstant-06808",
                data.op == Op::TypeStruct,
                "push constants must be a structure"
            );
        }
        _ => {}
    }
    Ok(())
}

/// SPV_EXT_shader_tile_image and SPV_QCOM_tile_shading. `single` is the data without its outermost
/// array.
fn tile(cx: &Context<'_>, id: Id, class: Class, single: &Type) -> Check {
    match class {
        Class::TileImageEXT => {
            let mut single = single;
            while single.is_array() {
                cx.spend(1)?;
                single = cx.element(single);
            }
            let is_tile = cx.image(single).is_some_and(|image| image.dim == Dim::TileImageDataEXT);
            numbered!("None-08724", is_tile, "TileImageEXT storage is only for tile images");
        }
        Class::TileAttachmentQCOM => {
            numbered!(
                "OpTypeImage-10693",
                cx.image(single).is_none_or(|image| image.dim == Dim::Dim2D),
                "a tile attachment must be 2D"
            );
            let is_bound = cx.decorations.has(id, Decoration::DescriptorSet)
                && cx.decorations.has(id, Decoration::Binding);
            numbered!(
                "TileAttachmentQCOM-10695",
                is_bound,
                "a tile attachment needs DescriptorSet and Binding"
            );
        }
        _ => {}
    }
    Ok(())
}
