//! The enumerations. They are plain integers here, since C may pass any value.

use std::ffi::c_uint;

/// Declares each type and its constants. A test compares their list with the headers.
macro_rules! enumerations {
    ($($(#[$doc:meta])* $ty:ident { $($name:ident = $value:literal,)* })*) => {
        $(
            $(#[$doc])*
            pub type $ty = c_uint;
            $(pub const $name: $ty = $value;)*
        )*

        #[cfg(test)]
        pub(crate) const ENUMERATORS: &[(&str, c_uint)] = &[$($((stringify!($name), $value),)*)*];
    };
}

enumerations! {
    /// How a compilation ended. `invalid_stage` means that nothing gave the stage.
    shaderc_compilation_status {
        shaderc_compilation_status_success = 0,
        shaderc_compilation_status_invalid_stage = 1,
        shaderc_compilation_status_compilation_error = 2,
        shaderc_compilation_status_internal_error = 3,
        shaderc_compilation_status_null_result_object = 4,
        shaderc_compilation_status_invalid_assembly = 5,
        shaderc_compilation_status_validation_error = 6,
        shaderc_compilation_status_transformation_error = 7,
        shaderc_compilation_status_configuration_error = 8,
    }

    /// The API that will run the module. WebGPU is refused.
    shaderc_target_env {
        shaderc_target_env_vulkan = 0,
        shaderc_target_env_opengl = 1,
        shaderc_target_env_opengl_compat = 2,
        shaderc_target_env_webgpu = 3,
        shaderc_target_env_default = 0,
    }

    /// The version of that API. Zero picks the lowest.
    shaderc_env_version {
        shaderc_env_version_vulkan_1_0 = 0x400000,
        shaderc_env_version_vulkan_1_1 = 0x401000,
        shaderc_env_version_vulkan_1_2 = 0x402000,
        shaderc_env_version_vulkan_1_3 = 0x403000,
        shaderc_env_version_vulkan_1_4 = 0x404000,
        shaderc_env_version_opengl_4_5 = 450,
        shaderc_env_version_webgpu = 451,
    }

    /// A version of SPIR-V, as a module's header has it.
    shaderc_spirv_version {
        shaderc_spirv_version_1_0 = 0x10000,
        shaderc_spirv_version_1_1 = 0x10100,
        shaderc_spirv_version_1_2 = 0x10200,
        shaderc_spirv_version_1_3 = 0x10300,
        shaderc_spirv_version_1_4 = 0x10400,
        shaderc_spirv_version_1_5 = 0x10500,
        shaderc_spirv_version_1_6 = 0x10600,
    }

    /// HLSL is refused.
    shaderc_source_language {
        shaderc_source_language_glsl = 0,
        shaderc_source_language_hlsl = 1,
    }

    /// The stage. With a `default` kind or `infer_from_source`, `#pragma shader_stage` decides.
    shaderc_shader_kind {
        shaderc_vertex_shader = 0,
        shaderc_fragment_shader = 1,
        shaderc_compute_shader = 2,
        shaderc_geometry_shader = 3,
        shaderc_tess_control_shader = 4,
        shaderc_tess_evaluation_shader = 5,
        shaderc_glsl_vertex_shader = 0,
        shaderc_glsl_fragment_shader = 1,
        shaderc_glsl_compute_shader = 2,
        shaderc_glsl_geometry_shader = 3,
        shaderc_glsl_tess_control_shader = 4,
        shaderc_glsl_tess_evaluation_shader = 5,
        shaderc_glsl_infer_from_source = 6,
        shaderc_glsl_default_vertex_shader = 7,
        shaderc_glsl_default_fragment_shader = 8,
        shaderc_glsl_default_compute_shader = 9,
        shaderc_glsl_default_geometry_shader = 10,
        shaderc_glsl_default_tess_control_shader = 11,
        shaderc_glsl_default_tess_evaluation_shader = 12,
        shaderc_spirv_assembly = 13,
        shaderc_raygen_shader = 14,
        shaderc_anyhit_shader = 15,
        shaderc_closesthit_shader = 16,
        shaderc_miss_shader = 17,
        shaderc_intersection_shader = 18,
        shaderc_callable_shader = 19,
        shaderc_glsl_raygen_shader = 14,
        shaderc_glsl_anyhit_shader = 15,
        shaderc_glsl_closesthit_shader = 16,
        shaderc_glsl_miss_shader = 17,
        shaderc_glsl_intersection_shader = 18,
        shaderc_glsl_callable_shader = 19,
        shaderc_glsl_default_raygen_shader = 20,
        shaderc_glsl_default_anyhit_shader = 21,
        shaderc_glsl_default_closesthit_shader = 22,
        shaderc_glsl_default_miss_shader = 23,
        shaderc_glsl_default_intersection_shader = 24,
        shaderc_glsl_default_callable_shader = 25,
        shaderc_task_shader = 26,
        shaderc_mesh_shader = 27,
        shaderc_glsl_task_shader = 26,
        shaderc_glsl_mesh_shader = 27,
        shaderc_glsl_default_task_shader = 28,
        shaderc_glsl_default_mesh_shader = 29,
    }

    /// The word after the number in `#version`.
    shaderc_profile {
        shaderc_profile_none = 0,
        shaderc_profile_core = 1,
        shaderc_profile_compatibility = 2,
        shaderc_profile_es = 3,
    }

    /// As `-O0`, `-Os` and `-O`.
    shaderc_optimization_level {
        shaderc_optimization_level_zero = 0,
        shaderc_optimization_level_size = 1,
        shaderc_optimization_level_performance = 2,
    }

    /// The kinds of resource that have a binding base of their own.
    shaderc_uniform_kind {
        shaderc_uniform_kind_image = 0,
        shaderc_uniform_kind_sampler = 1,
        shaderc_uniform_kind_texture = 2,
        shaderc_uniform_kind_buffer = 3,
        shaderc_uniform_kind_storage_buffer = 4,
        shaderc_uniform_kind_unordered_access_view = 5,
    }

    /// `#include "name"` is relative, and `#include <name>` is standard.
    shaderc_include_type {
        shaderc_include_type_relative = 0,
        shaderc_include_type_standard = 1,
    }
}

/// A resource limit, as a position in the list of their names.
pub type shaderc_limit = c_uint;

/// The enumerators of `shaderc_limit` in order, without their common start.
pub(crate) const LIMITS: &str = "\
    max_lights max_clip_planes max_texture_units max_texture_coords max_vertex_attribs \
    max_vertex_uniform_components max_varying_floats max_vertex_texture_image_units \
    max_combined_texture_image_units max_texture_image_units max_fragment_uniform_components \
    max_draw_buffers max_vertex_uniform_vectors max_varying_vectors max_fragment_uniform_vectors \
    max_vertex_output_vectors max_fragment_input_vectors min_program_texel_offset \
    max_program_texel_offset max_clip_distances max_compute_work_group_count_x \
    max_compute_work_group_count_y max_compute_work_group_count_z max_compute_work_group_size_x \
    max_compute_work_group_size_y max_compute_work_group_size_z max_compute_uniform_components \
    max_compute_texture_image_units max_compute_image_uniforms max_compute_atomic_counters \
    max_compute_atomic_counter_buffers max_varying_components max_vertex_output_components \
    max_geometry_input_components max_geometry_output_components max_fragment_input_components \
    max_image_units max_combined_image_units_and_fragment_outputs \
    max_combined_shader_output_resources max_image_samples max_vertex_image_uniforms \
    max_tess_control_image_uniforms max_tess_evaluation_image_uniforms \
    max_geometry_image_uniforms max_fragment_image_uniforms max_combined_image_uniforms \
    max_geometry_texture_image_units max_geometry_output_vertices \
    max_geometry_total_output_components max_geometry_uniform_components \
    max_geometry_varying_components max_tess_control_input_components \
    max_tess_control_output_components max_tess_control_texture_image_units \
    max_tess_control_uniform_components max_tess_control_total_output_components \
    max_tess_evaluation_input_components max_tess_evaluation_output_components \
    max_tess_evaluation_texture_image_units max_tess_evaluation_uniform_components \
    max_tess_patch_components max_patch_vertices max_tess_gen_level max_viewports \
    max_vertex_atomic_counters max_tess_control_atomic_counters \
    max_tess_evaluation_atomic_counters max_geometry_atomic_counters max_fragment_atomic_counters \
    max_combined_atomic_counters max_atomic_counter_bindings max_vertex_atomic_counter_buffers \
    max_tess_control_atomic_counter_buffers max_tess_evaluation_atomic_counter_buffers \
    max_geometry_atomic_counter_buffers max_fragment_atomic_counter_buffers \
    max_combined_atomic_counter_buffers max_atomic_counter_buffer_size \
    max_transform_feedback_buffers max_transform_feedback_interleaved_components \
    max_cull_distances max_combined_clip_and_cull_distances max_samples \
    max_mesh_output_vertices_nv max_mesh_output_primitives_nv max_mesh_work_group_size_x_nv \
    max_mesh_work_group_size_y_nv max_mesh_work_group_size_z_nv max_task_work_group_size_x_nv \
    max_task_work_group_size_y_nv max_task_work_group_size_z_nv max_mesh_view_count_nv \
    max_mesh_output_vertices_ext max_mesh_output_primitives_ext max_mesh_work_group_size_x_ext \
    max_mesh_work_group_size_y_ext max_mesh_work_group_size_z_ext max_task_work_group_size_x_ext \
    max_task_work_group_size_y_ext max_task_work_group_size_z_ext max_mesh_view_count_ext \
    max_dual_source_draw_buffers_ext";
