//! The types and decorations of the variables through which a shader meets other stages and its
//! client.

use spirant_spirv::{Decoration as D, StorageClass as Class};

use crate::prelude::*;

/// Checks an input or an output of a stage.
pub fn stage_variable(cx: &Context<'_>, stage: Stages, id: Id) -> Check {
    let data = cx.data_type(id);
    let is_input = cx.type_of(id).class == Class::Input;
    let has = |kind| cx.decorations.has(id, kind);
    let is_unblocked = data.op == Op::TypeStruct
        && data.holds.any(Holds::BUILT_INS)
        && !cx.decorations.has(data.id, D::Block);
    numbered!("Location-04919", !is_unblocked, "a structure of built-ins must be a Block");

    if cx.decorations.has_anywhere(data.id, D::Offset) && !cx.has(Capability::MeshShadingNV) {
        numbered!("Offset-12509", !is_input, "the members of an input must have no Offset");
        numbered!(
            "Offset-04716",
            cx.has(Capability::TransformFeedback),
            "the members of an output have an Offset only for transform feedback"
        );
    }

    if has(D::PerPrimitiveEXT) {
        // SPV_EXT_mesh_shader.
        ensure!(
            stage != Stages::FRAGMENT || is_input,
            "in a fragment shader, only an input may be PerPrimitiveEXT"
        );
        numbered!(
            "PrimitiveId-PrimitiveId-04336",
            stage != Stages::MESH_EXT || !is_input,
            "in a mesh shader, only an output may be PerPrimitiveEXT"
        );
    }

    if cx.is_vulkan { vulkan_stage_variable(cx, stage, id) } else { Ok(()) }
}

/// Vulkan, Shader Input and Output Interfaces.
fn vulkan_stage_variable(cx: &Context<'_>, stage: Stages, id: Id) -> Check {
    let data = cx.data_type(id);
    let is_input = cx.type_of(id).class == Class::Input;
    let has = |kind| cx.decorations.has(id, kind);
    let is_built_in = has(D::BuiltIn) || data.holds.any(Holds::BUILT_INS);
    ensure!(
        stage != Stages::MESH_EXT || is_input || is_built_in || data.is_array(),
        "an output of a mesh shader must be an array"
    );

    let is_interpolated =
        has(D::Flat) || has(D::NoPerspective) || has(D::Sample) || has(D::Centroid);
    numbered!(
        "Flat-06201",
        !(is_interpolated && stage == Stages::FRAGMENT && !is_input),
        "the output of a fragment shader is not interpolated"
    );
    numbered!(
        "Flat-06202",
        !(is_interpolated && stage == Stages::VERTEX && is_input),
        "the input of a vertex shader is not interpolated"
    );

    let must_be_flat =
        stage == Stages::FRAGMENT && is_input && (INTS.admits(data) || FLOAT.bits(64).admits(data));
    numbered!(
        "Flat-04744",
        !must_be_flat || has(D::Flat),
        "an integer or 64-bit input of a fragment shader must be Flat"
    );

    // SPV_KHR_fragment_shader_barycentric.
    if has(D::PerVertexKHR) {
        numbered!(
            "PerVertexKHR-06777",
            stage == Stages::FRAGMENT,
            "PerVertexKHR is only for a fragment shader"
        );
        numbered!("Input-06778", data.is_array(), "a PerVertexKHR input must be an array");
    }

    numbered!(
        "Input-09557",
        !data.holds.any(Holds::PHYSICAL_POINTER),
        "an input or an output must not hold a physical pointer"
    );
    numbered!(
        "OpTypeFloat-10370",
        !data.holds.any(Holds::BFLOAT),
        "an input or an output must not hold bfloat16"
    );
    numbered!(
        "OpTypeFloat-10823",
        !data.holds.any(Holds::TINY_FLOAT),
        "an input or an output must not hold floats of 8 bits or fewer"
    );
    Ok(())
}

/// Checks the decorations that bind a variable to what the client supplies (Vulkan, Shader Resource
/// Interface).
pub fn resource(cx: &Context<'_>, id: Id) -> Check {
    let class = cx.type_of(id).class;
    let data = cx.unarrayed(cx.data_type(id));
    if data.op == Op::TypeStruct {
        let is_plain = !is!(class, Class: PushConstant | StorageBuffer)
            || cx.decorations.has(data.id, D::Block);
        vulkan!(
            cx,
            "PushConstant-06675",
            is_plain,
            "a structure in {class} storage must be a Block"
        );
        vulkan!(
            cx,
            "Uniform-06676",
            class != Class::Uniform || cx.is_block(data),
            "a structure in Uniform storage must be a Block or a BufferBlock"
        );
    }

    let is_built_in = cx.decorations.built_in(id).is_some()
        || cx.decorations.has_anywhere(cx.data_type(id).id, D::BuiltIn);
    let is_placed = cx.decorations.has(id, D::Location) || cx.decorations.has(id, D::Component);
    vulkan!(
        cx,
        "Location-04915",
        !(is_built_in && is_placed),
        "a built-in must have no Location or Component"
    );

    let is_bound = cx.decorations.has(id, D::Binding);
    // A descriptor heap is a built-in, and has no binding.
    if is!(class, Class: Uniform | UniformConstant | StorageBuffer)
        && cx.decorations.built_in(id).is_none()
    {
        vulkan!(
            cx,
            "UniformConstant-06677",
            is_bound && cx.decorations.has(id, D::DescriptorSet),
            "a resource needs DescriptorSet and Binding"
        );
    }

    let is_untyped_shared = cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
        && class == Class::Workgroup
        && cx.decorations.built_in(id).is_none()
        && cx.op(id) == Op::UntypedVariableKHR;
    ensure!(
        !is_untyped_shared || cx.decorations.has(cx.data_type(id).id, D::Block),
        "with explicit layouts, an untyped Workgroup variable must be a Block"
    );
    Ok(())
}
