//! Variables: what each storage class may hold, and how.

use spirant_spirv::StorageClass as Class;

use crate::prelude::*;

rules! { Op:
    Variable => gives(declared(Op::TypePointer), &[]).and(declaration),
    UntypedVariableKHR => gives(declared(Op::TypeUntypedPointerKHR), &[]).and(declaration),
}

fn declaration(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let id = it.result_id();
    let class = Class(it.word(0));
    let data = cx.data_type(id);
    ensure!(class == it.result.class, "a variable must have the storage class of its pointer type");
    ensure!(
        (class == Class::Function) == (it.block != 0),
        "a variable is in Function storage if, and only if, it is in a function"
    );
    ensure!(
        !is!(class, Class: Generic | PhysicalStorageBuffer),
        "there are no variables in {class} storage"
    );
    if it.op == Op::UntypedVariableKHR {
        untyped(cx, it, class, data)?;
    }

    let position = if it.op == Op::Variable { 1 } else { 2 };
    if it.has(position) {
        initializer(cx, it.id(position), class, data)?;
    }
    if data.holds.any(Holds::BUFFER_POINTER | Holds::WORKGROUP_POINTER | Holds::OTHER_POINTER)
        && cx.is_logical()
        && !cx.relaxes_pointers()
    {
        ensure!(
            !data.holds.any(Holds::OTHER_POINTER),
            "a variable may hold logical pointers only into StorageBuffer or Workgroup storage"
        );
        let widest = if data.holds.any(Holds::WORKGROUP_POINTER) {
            Class::Workgroup
        } else {
            Class::StorageBuffer
        };
        super::access_chain::variable_pointer(cx, widest)?;
        ensure!(
            is!(class, Class: Function | Private),
            "a variable that holds a logical pointer must be in Function or Private storage"
        );
    }

    if data.holds.any(cx.features.storage_only) {
        small_numbers(cx, class, data)?;
    }
    if data.holds.any(Holds::RUNTIME_ARRAY) && cx.is_vulkan {
        runtime_array(cx, class, data)?;
    }
    if cx.is_vulkan
        && cx.is_decorated_anywhere(id, Decoration::Invariant)
            | cx.is_decorated_anywhere(data.id, Decoration::Invariant)
    {
        numbered!(
            "Invariant-04677",
            is!(class, Class: Input | Output),
            "only inputs and outputs may be Invariant"
        );
    }

    if is!(class, Class: Function | Private) || !data.exists() {
        return Ok(());
    }
    shared_contents(cx, id, class, data)?;
    tile(cx, id, class, cx.unarrayed(data))?;
    if cx.is_vulkan { resource(cx, id, class, data) } else { Ok(()) }
}

fn untyped(cx: &Context<'_>, it: &Site<'_>, class: Class, data: &Type) -> Check {
    if it.has(1) {
        ensure!(data.exists(), "the data type {} must be a type", it.id(1));
        return Ok(());
    }
    ensure!(
        !is!(class, Class: Function | Private | Workgroup),
        "an untyped variable in {class} storage needs a data type"
    );

    let is_heap = matches!(
        cx.built_in(it.result_id()),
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
    ensure!(
        !is!(class, Class: Input | PushConstant | TaskPayloadWorkgroupEXT),
        "a variable in {class} storage must have no initializer"
    );
    Ok(())
}

fn small_numbers(cx: &Context<'_>, mut class: Class, data: &Type) -> Check {
    use Capability as C;
    let mut pointee = data;
    if data.is_pointer() {
        class = data.class;
        pointee = cx.element(data);
    }

    let is_buffer_block = cx.is_decorated(cx.unarrayed(pointee).id, Decoration::BufferBlock);
    let needs = match class {
        Class::StorageBuffer | Class::PhysicalStorageBuffer => {
            [Some(C::StorageBuffer8BitAccess), Some(C::StorageBuffer16BitAccess)]
        }
        Class::Uniform if is_buffer_block => {
            [Some(C::StorageBuffer8BitAccess), Some(C::StorageBuffer16BitAccess)]
        }
        Class::Uniform => [
            Some(C::UniformAndStorageBuffer8BitAccess),
            Some(C::UniformAndStorageBuffer16BitAccess),
        ],
        Class::PushConstant => [Some(C::StoragePushConstant8), Some(C::StoragePushConstant16)],
        Class::Input | Class::Output => [None, Some(C::StorageInputOutput16)],
        Class::Workgroup => [
            Some(C::WorkgroupMemoryExplicitLayout8BitAccessKHR),
            Some(C::WorkgroupMemoryExplicitLayout16BitAccessKHR),
        ],
        _ => [None, None],
    };
    let held = Holds(data.holds.0 & cx.features.storage_only.0);

    for (capability, (bits, holds)) in
        needs.into_iter().zip([(8, Holds::INT8), (16, Holds::INT16 | Holds::FLOAT16)])
    {
        let is_allowed =
            !held.any(holds) || capability.is_some_and(|capability| cx.has(capability));
        let choices = capability
            .map(|capability| capability.to_string())
            .into_iter()
            .chain(["their arithmetic".into()]);
        ensure!(
            is_allowed,
            "{bits}-bit numbers in {class} storage need the capability for {}",
            one_of(choices)
        );
    }
    Ok(())
}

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
            Class::StorageBuffer => cx.is_decorated(data.id, Decoration::Block),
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

/// What may not be in storage that others see.
fn shared_contents(cx: &Context<'_>, id: Id, class: Class, data: &Type) -> Check {
    let is_interface = is!(class, Class: Input | Output);
    if data.holds.any(Holds::BOOL) {
        let is_built_in = cx.built_in(id).is_some() || data.holds.any(Holds::BUILT_INS);
        numbered!(
            "Input-07290",
            !is_interface || is_built_in,
            "a Boolean input or output must be a built-in"
        );
        let is_laid_out = is!(class, Class: Uniform | Generic | PushConstant | AtomicCounter | Image
            | StorageBuffer | ShaderRecordBufferKHR);
        ensure!(!is_laid_out, "{class} storage must not hold a Boolean");
    }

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

    let is_memory = is!(class, Class: Uniform | Workgroup | StorageBuffer | PushConstant | ShaderRecordBufferKHR);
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

fn resource(cx: &Context<'_>, id: Id, class: Class, data: &Type) -> Check {
    let single = cx.unarrayed(data);
    match class {
        Class::UniformConstant => {
            let is_handle = is!(single.op, Op: TypeImage | TypeSampler | TypeSampledImage
                | TypeAccelerationStructureKHR | TypeTensorARM);
            numbered!(
                "UniformConstant-04655",
                is_handle || cx.built_in(id).is_some(),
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

fn tile(cx: &Context<'_>, id: Id, class: Class, single: &Type) -> Check {
    match class {
        Class::TileImageEXT => {
            let mut single = single;
            while single.is_array() {
                cx.spend(1)?;
                single = cx.element(single);
            }
            let is_tile = single.op == Op::TypeImage
                && Dim(cx.argument(single.id, 1)) == Dim::TileImageDataEXT;
            numbered!("None-08724", is_tile, "TileImageEXT storage is only for tile images");
        }
        Class::TileAttachmentQCOM => {
            numbered!(
                "OpTypeImage-10693",
                single.op != Op::TypeImage || cx.argument(single.id, 1) == Dim::Dim2D.0,
                "a tile attachment must be 2D"
            );
            let is_bound = cx.is_decorated(id, Decoration::DescriptorSet)
                && cx.is_decorated(id, Decoration::Binding);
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
