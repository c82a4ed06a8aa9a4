//! The enumerations. They are plain integers here, since C may pass any value.

use std::ffi::c_uint;

/// HLSL is refused.
pub type shaderc_source_language = c_uint;
pub const shaderc_source_language_glsl: shaderc_source_language = 0;
pub const shaderc_source_language_hlsl: shaderc_source_language = 1;

/// The stage. With a `default` kind or `infer_from_source`, `#pragma shader_stage` decides.
pub type shaderc_shader_kind = c_uint;
pub const shaderc_vertex_shader: shaderc_shader_kind = 0;
pub const shaderc_fragment_shader: shaderc_shader_kind = 1;
pub const shaderc_compute_shader: shaderc_shader_kind = 2;
pub const shaderc_geometry_shader: shaderc_shader_kind = 3;
pub const shaderc_tess_control_shader: shaderc_shader_kind = 4;
pub const shaderc_tess_evaluation_shader: shaderc_shader_kind = 5;
pub const shaderc_glsl_vertex_shader: shaderc_shader_kind = 0;
pub const shaderc_glsl_fragment_shader: shaderc_shader_kind = 1;
pub const shaderc_glsl_compute_shader: shaderc_shader_kind = 2;
pub const shaderc_glsl_geometry_shader: shaderc_shader_kind = 3;
pub const shaderc_glsl_tess_control_shader: shaderc_shader_kind = 4;
pub const shaderc_glsl_tess_evaluation_shader: shaderc_shader_kind = 5;
pub const shaderc_glsl_infer_from_source: shaderc_shader_kind = 6;
pub const shaderc_glsl_default_vertex_shader: shaderc_shader_kind = 7;
pub const shaderc_glsl_default_fragment_shader: shaderc_shader_kind = 8;
pub const shaderc_glsl_default_compute_shader: shaderc_shader_kind = 9;
pub const shaderc_glsl_default_geometry_shader: shaderc_shader_kind = 10;
pub const shaderc_glsl_default_tess_control_shader: shaderc_shader_kind = 11;
pub const shaderc_glsl_default_tess_evaluation_shader: shaderc_shader_kind = 12;
pub const shaderc_spirv_assembly: shaderc_shader_kind = 13;
pub const shaderc_raygen_shader: shaderc_shader_kind = 14;
pub const shaderc_anyhit_shader: shaderc_shader_kind = 15;
pub const shaderc_closesthit_shader: shaderc_shader_kind = 16;
pub const shaderc_miss_shader: shaderc_shader_kind = 17;
pub const shaderc_intersection_shader: shaderc_shader_kind = 18;
pub const shaderc_callable_shader: shaderc_shader_kind = 19;
pub const shaderc_glsl_raygen_shader: shaderc_shader_kind = 14;
pub const shaderc_glsl_anyhit_shader: shaderc_shader_kind = 15;
pub const shaderc_glsl_closesthit_shader: shaderc_shader_kind = 16;
pub const shaderc_glsl_miss_shader: shaderc_shader_kind = 17;
pub const shaderc_glsl_intersection_shader: shaderc_shader_kind = 18;
pub const shaderc_glsl_callable_shader: shaderc_shader_kind = 19;
pub const shaderc_glsl_default_raygen_shader: shaderc_shader_kind = 20;
pub const shaderc_glsl_default_anyhit_shader: shaderc_shader_kind = 21;
pub const shaderc_glsl_default_closesthit_shader: shaderc_shader_kind = 22;
pub const shaderc_glsl_default_miss_shader: shaderc_shader_kind = 23;
pub const shaderc_glsl_default_intersection_shader: shaderc_shader_kind = 24;
pub const shaderc_glsl_default_callable_shader: shaderc_shader_kind = 25;
pub const shaderc_task_shader: shaderc_shader_kind = 26;
pub const shaderc_mesh_shader: shaderc_shader_kind = 27;
pub const shaderc_glsl_task_shader: shaderc_shader_kind = 26;
pub const shaderc_glsl_mesh_shader: shaderc_shader_kind = 27;
pub const shaderc_glsl_default_task_shader: shaderc_shader_kind = 28;
pub const shaderc_glsl_default_mesh_shader: shaderc_shader_kind = 29;

/// The word after the number in `#version`.
pub type shaderc_profile = c_uint;
pub const shaderc_profile_none: shaderc_profile = 0;
pub const shaderc_profile_core: shaderc_profile = 1;
pub const shaderc_profile_compatibility: shaderc_profile = 2;
pub const shaderc_profile_es: shaderc_profile = 3;

/// As `-O0`, `-Os` and `-O`.
pub type shaderc_optimization_level = c_uint;
pub const shaderc_optimization_level_zero: shaderc_optimization_level = 0;
pub const shaderc_optimization_level_size: shaderc_optimization_level = 1;
pub const shaderc_optimization_level_performance: shaderc_optimization_level = 2;

/// The kinds of resource that have a binding base of their own.
pub type shaderc_uniform_kind = c_uint;
pub const shaderc_uniform_kind_image: shaderc_uniform_kind = 0;
pub const shaderc_uniform_kind_sampler: shaderc_uniform_kind = 1;
pub const shaderc_uniform_kind_texture: shaderc_uniform_kind = 2;
pub const shaderc_uniform_kind_buffer: shaderc_uniform_kind = 3;
pub const shaderc_uniform_kind_storage_buffer: shaderc_uniform_kind = 4;
pub const shaderc_uniform_kind_unordered_access_view: shaderc_uniform_kind = 5;

/// `#include "name"` is relative, and `#include <name>` is standard.
pub type shaderc_include_type = c_uint;
pub const shaderc_include_type_relative: shaderc_include_type = 0;
pub const shaderc_include_type_standard: shaderc_include_type = 1;

/// A resource limit.
pub type shaderc_limit = c_uint;
/// The enumerators of `shaderc_limit` in order, without their common start.
pub(crate) const LIMITS: &str = "\
    max_lights max_clip_planes max_texture_units max_texture_coords max_vertex_attribs max_vertex_uniform_components \
    max_varying_floats max_vertex_texture_image_units max_combined_texture_image_units max_texture_image_units \
    max_fragment_uniform_components max_draw_buffers max_vertex_uniform_vectors max_varying_vectors \
    max_fragment_uniform_vectors max_vertex_output_vectors max_fragment_input_vectors min_program_texel_offset \
    max_program_texel_offset max_clip_distances max_compute_work_group_count_x max_compute_work_group_count_y \
    max_compute_work_group_count_z max_compute_work_group_size_x max_compute_work_group_size_y \
    max_compute_work_group_size_z max_compute_uniform_components max_compute_texture_image_units \
    max_compute_image_uniforms max_compute_atomic_counters max_compute_atomic_counter_buffers max_varying_components \
    max_vertex_output_components max_geometry_input_components max_geometry_output_components \
    max_fragment_input_components max_image_units max_combined_image_units_and_fragment_outputs \
    max_combined_shader_output_resources max_image_samples max_vertex_image_uniforms max_tess_control_image_uniforms \
    max_tess_evaluation_image_uniforms max_geometry_image_uniforms max_fragment_image_uniforms \
    max_combined_image_uniforms max_geometry_texture_image_units max_geometry_output_vertices \
    max_geometry_total_output_components max_geometry_uniform_components max_geometry_varying_components \
    max_tess_control_input_components max_tess_control_output_components max_tess_control_texture_image_units \
    max_tess_control_uniform_components max_tess_control_total_output_components \
    max_tess_evaluation_input_components max_tess_evaluation_output_components \
    max_tess_evaluation_texture_image_units max_tess_evaluation_uniform_components max_tess_patch_components \
    max_patch_vertices max_tess_gen_level max_viewports max_vertex_atomic_counters max_tess_control_atomic_counters \
    max_tess_evaluation_atomic_counters max_geometry_atomic_counters max_fragment_atomic_counters \
    max_combined_atomic_counters max_atomic_counter_bindings max_vertex_atomic_counter_buffers \
    max_tess_control_atomic_counter_buffers max_tess_evaluation_atomic_counter_buffers \
    max_geometry_atomic_counter_buffers max_fragment_atomic_counter_buffers max_combined_atomic_counter_buffers \
    max_atomic_counter_buffer_size max_transform_feedback_buffers max_transform_feedback_interleaved_components \
    max_cull_distances max_combined_clip_and_cull_distances max_samples max_mesh_output_vertices_nv \
    max_mesh_output_primitives_nv max_mesh_work_group_size_x_nv max_mesh_work_group_size_y_nv \
    max_mesh_work_group_size_z_nv max_task_work_group_size_x_nv max_task_work_group_size_y_nv \
    max_task_work_group_size_z_nv max_mesh_view_count_nv max_mesh_output_vertices_ext max_mesh_output_primitives_ext \
    max_mesh_work_group_size_x_ext max_mesh_work_group_size_y_ext max_mesh_work_group_size_z_ext \
    max_task_work_group_size_x_ext max_task_work_group_size_y_ext max_task_work_group_size_z_ext \
    max_mesh_view_count_ext max_dual_source_draw_buffers_ext";
