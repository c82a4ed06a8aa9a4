// The C interface of libshaderc, as spirant provides it.
#ifndef SHADERC_SHADERC_H_
#define SHADERC_SHADERC_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shaderc/env.h"
#include "shaderc/status.h"
#include "shaderc/visibility.h"

#ifdef __cplusplus
extern "C" {
#endif

// HLSL is refused.
typedef enum shaderc_source_language {
  shaderc_source_language_glsl = 0,
  shaderc_source_language_hlsl = 1,
} shaderc_source_language;

// The stage. With a `default` kind or `infer_from_source`, `#pragma shader_stage` decides.
typedef enum shaderc_shader_kind {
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
} shaderc_shader_kind;

// The word after the number in `#version`.
typedef enum shaderc_profile {
  shaderc_profile_none = 0,
  shaderc_profile_core = 1,
  shaderc_profile_compatibility = 2,
  shaderc_profile_es = 3,
} shaderc_profile;

// As `-O0`, `-Os` and `-O`.
typedef enum shaderc_optimization_level {
  shaderc_optimization_level_zero = 0,
  shaderc_optimization_level_size = 1,
  shaderc_optimization_level_performance = 2,
} shaderc_optimization_level;

// The kinds of resource that have a binding base of their own.
typedef enum shaderc_uniform_kind {
  shaderc_uniform_kind_image = 0,
  shaderc_uniform_kind_sampler = 1,
  shaderc_uniform_kind_texture = 2,
  shaderc_uniform_kind_buffer = 3,
  shaderc_uniform_kind_storage_buffer = 4,
  shaderc_uniform_kind_unordered_access_view = 5,
} shaderc_uniform_kind;

// `#include "name"` is relative, and `#include <name>` is standard.
typedef enum shaderc_include_type {
  shaderc_include_type_relative = 0,
  shaderc_include_type_standard = 1,
} shaderc_include_type;

// A resource limit.
typedef enum shaderc_limit {
  shaderc_limit_max_lights,
  shaderc_limit_max_clip_planes,
  shaderc_limit_max_texture_units,
  shaderc_limit_max_texture_coords,
  shaderc_limit_max_vertex_attribs,
  shaderc_limit_max_vertex_uniform_components,
  shaderc_limit_max_varying_floats,
  shaderc_limit_max_vertex_texture_image_units,
  shaderc_limit_max_combined_texture_image_units,
  shaderc_limit_max_texture_image_units,
  shaderc_limit_max_fragment_uniform_components,
  shaderc_limit_max_draw_buffers,
  shaderc_limit_max_vertex_uniform_vectors,
  shaderc_limit_max_varying_vectors,
  shaderc_limit_max_fragment_uniform_vectors,
  shaderc_limit_max_vertex_output_vectors,
  shaderc_limit_max_fragment_input_vectors,
  shaderc_limit_min_program_texel_offset,
  shaderc_limit_max_program_texel_offset,
  shaderc_limit_max_clip_distances,
  shaderc_limit_max_compute_work_group_count_x,
  shaderc_limit_max_compute_work_group_count_y,
  shaderc_limit_max_compute_work_group_count_z,
  shaderc_limit_max_compute_work_group_size_x,
  shaderc_limit_max_compute_work_group_size_y,
  shaderc_limit_max_compute_work_group_size_z,
  shaderc_limit_max_compute_uniform_components,
  shaderc_limit_max_compute_texture_image_units,
  shaderc_limit_max_compute_image_uniforms,
  shaderc_limit_max_compute_atomic_counters,
  shaderc_limit_max_compute_atomic_counter_buffers,
  shaderc_limit_max_varying_components,
  shaderc_limit_max_vertex_output_components,
  shaderc_limit_max_geometry_input_components,
  shaderc_limit_max_geometry_output_components,
  shaderc_limit_max_fragment_input_components,
  shaderc_limit_max_image_units,
  shaderc_limit_max_combined_image_units_and_fragment_outputs,
  shaderc_limit_max_combined_shader_output_resources,
  shaderc_limit_max_image_samples,
  shaderc_limit_max_vertex_image_uniforms,
  shaderc_limit_max_tess_control_image_uniforms,
  shaderc_limit_max_tess_evaluation_image_uniforms,
  shaderc_limit_max_geometry_image_uniforms,
  shaderc_limit_max_fragment_image_uniforms,
  shaderc_limit_max_combined_image_uniforms,
  shaderc_limit_max_geometry_texture_image_units,
  shaderc_limit_max_geometry_output_vertices,
  shaderc_limit_max_geometry_total_output_components,
  shaderc_limit_max_geometry_uniform_components,
  shaderc_limit_max_geometry_varying_components,
  shaderc_limit_max_tess_control_input_components,
  shaderc_limit_max_tess_control_output_components,
  shaderc_limit_max_tess_control_texture_image_units,
  shaderc_limit_max_tess_control_uniform_components,
  shaderc_limit_max_tess_control_total_output_components,
  shaderc_limit_max_tess_evaluation_input_components,
  shaderc_limit_max_tess_evaluation_output_components,
  shaderc_limit_max_tess_evaluation_texture_image_units,
  shaderc_limit_max_tess_evaluation_uniform_components,
  shaderc_limit_max_tess_patch_components,
  shaderc_limit_max_patch_vertices,
  shaderc_limit_max_tess_gen_level,
  shaderc_limit_max_viewports,
  shaderc_limit_max_vertex_atomic_counters,
  shaderc_limit_max_tess_control_atomic_counters,
  shaderc_limit_max_tess_evaluation_atomic_counters,
  shaderc_limit_max_geometry_atomic_counters,
  shaderc_limit_max_fragment_atomic_counters,
  shaderc_limit_max_combined_atomic_counters,
  shaderc_limit_max_atomic_counter_bindings,
  shaderc_limit_max_vertex_atomic_counter_buffers,
  shaderc_limit_max_tess_control_atomic_counter_buffers,
  shaderc_limit_max_tess_evaluation_atomic_counter_buffers,
  shaderc_limit_max_geometry_atomic_counter_buffers,
  shaderc_limit_max_fragment_atomic_counter_buffers,
  shaderc_limit_max_combined_atomic_counter_buffers,
  shaderc_limit_max_atomic_counter_buffer_size,
  shaderc_limit_max_transform_feedback_buffers,
  shaderc_limit_max_transform_feedback_interleaved_components,
  shaderc_limit_max_cull_distances,
  shaderc_limit_max_combined_clip_and_cull_distances,
  shaderc_limit_max_samples,
  shaderc_limit_max_mesh_output_vertices_nv,
  shaderc_limit_max_mesh_output_primitives_nv,
  shaderc_limit_max_mesh_work_group_size_x_nv,
  shaderc_limit_max_mesh_work_group_size_y_nv,
  shaderc_limit_max_mesh_work_group_size_z_nv,
  shaderc_limit_max_task_work_group_size_x_nv,
  shaderc_limit_max_task_work_group_size_y_nv,
  shaderc_limit_max_task_work_group_size_z_nv,
  shaderc_limit_max_mesh_view_count_nv,
  shaderc_limit_max_mesh_output_vertices_ext,
  shaderc_limit_max_mesh_output_primitives_ext,
  shaderc_limit_max_mesh_work_group_size_x_ext,
  shaderc_limit_max_mesh_work_group_size_y_ext,
  shaderc_limit_max_mesh_work_group_size_z_ext,
  shaderc_limit_max_task_work_group_size_x_ext,
  shaderc_limit_max_task_work_group_size_y_ext,
  shaderc_limit_max_task_work_group_size_z_ext,
  shaderc_limit_max_mesh_view_count_ext,
  shaderc_limit_max_dual_source_draw_buffers_ext,
} shaderc_limit;

// An included file. With an empty name the file was not found, and the content says why.
typedef struct shaderc_include_result {
  const char* source_name;
  size_t source_name_length;
  const char* content;
  size_t content_length;
  void* user_data;
} shaderc_include_result;

// Finds an included file. It is called on the thread that compiles, and `kind` is a `shaderc_include_type`.
// A relative include that it does not find is asked for again as a standard one.
typedef shaderc_include_result* (*shaderc_include_resolve_fn)(
    void* user_data,
    const char* requested_source,
    int kind,
    const char* requesting_source,
    size_t include_depth);

// Is given each result of the resolver once the library has copied it.
typedef void (*shaderc_include_result_release_fn)(void* user_data, shaderc_include_result* include_result);

// A compiler. It holds nothing, and any number of threads may use one at once.
typedef struct shaderc_compiler* shaderc_compiler_t;

// Options. Any number of compilations may read them at once. A value that cannot be honoured makes each of those
// fail with `compilation_error`.
typedef struct shaderc_compile_options* shaderc_compile_options_t;

// The output and the messages of one compilation. They live until it is released.
typedef struct shaderc_compilation_result* shaderc_compilation_result_t;

// Makes a compiler, at no cost.
SHADERC_EXPORT shaderc_compiler_t shaderc_compiler_initialize(void);

// Frees a compiler.
SHADERC_EXPORT void shaderc_compiler_release(shaderc_compiler_t compiler);

// Compiles GLSL to a module, whose entry point is always `main`. The options may be null. The result never is.
SHADERC_EXPORT shaderc_compilation_result_t shaderc_compile_into_spv(
    shaderc_compiler_t compiler,
    const char* source,
    size_t size,
    shaderc_shader_kind kind,
    const char* file_name,
    const char* entry_point,
    shaderc_compile_options_t options);

// The same, with the module as assembly text.
SHADERC_EXPORT shaderc_compilation_result_t shaderc_compile_into_spv_assembly(
    shaderc_compiler_t compiler,
    const char* source,
    size_t size,
    shaderc_shader_kind kind,
    const char* file_name,
    const char* entry_point,
    shaderc_compile_options_t options);

// Gives the source after preprocessing.
SHADERC_EXPORT shaderc_compilation_result_t shaderc_compile_into_preprocessed_text(
    shaderc_compiler_t compiler,
    const char* source,
    size_t size,
    shaderc_shader_kind kind,
    const char* file_name,
    const char* entry_point,
    shaderc_compile_options_t options);

// Assembles text to a module, with the version of SPIR-V that the options give.
SHADERC_EXPORT shaderc_compilation_result_t shaderc_assemble_into_spv(
    shaderc_compiler_t compiler,
    const char* source,
    size_t size,
    shaderc_compile_options_t options);

// Gives the latest version of SPIR-V, as a module's header has it, and its revision.
SHADERC_EXPORT void shaderc_get_spv_version(unsigned int* version, unsigned int* revision);

// Reads a version such as `450`, `450core` or `310es`, and tells whether it is one.
SHADERC_EXPORT bool shaderc_parse_version_profile(const char* text, int* version, shaderc_profile* profile);

// Makes options for Vulkan 1.0 without optimization.
SHADERC_EXPORT shaderc_compile_options_t shaderc_compile_options_initialize(void);

// Copies options. The copy of null is the default.
SHADERC_EXPORT shaderc_compile_options_t shaderc_compile_options_clone(shaderc_compile_options_t options);

// Frees options.
SHADERC_EXPORT void shaderc_compile_options_release(shaderc_compile_options_t options);

// Defines a macro, in place of any earlier one of that name. The value may be null.
SHADERC_EXPORT void shaderc_compile_options_add_macro_definition(
    shaderc_compile_options_t options,
    const char* name,
    size_t name_length,
    const char* value,
    size_t value_length);

// Only GLSL is compiled.
SHADERC_EXPORT void shaderc_compile_options_set_source_language(
    shaderc_compile_options_t options,
    shaderc_source_language language);

// Puts the source and its lines in the module, as `-g` does.
SHADERC_EXPORT void shaderc_compile_options_set_generate_debug_info(shaderc_compile_options_t options);

// Describes functions, variables and types for a debugger, as `-gV` does, or with the source as `-gVS` does. Only
// spirant has this, and SHADERC_HAS_NONSEMANTIC_DEBUG_INFO says so.
#define SHADERC_HAS_NONSEMANTIC_DEBUG_INFO 1
SHADERC_EXPORT void spirant_compile_options_set_nonsemantic_debug_info(shaderc_compile_options_t options,
                                                                       bool with_source);

// Picks what the optimizer aims for.
SHADERC_EXPORT void shaderc_compile_options_set_optimization_level(
    shaderc_compile_options_t options,
    shaderc_optimization_level level);

// Overrides `#version`.
SHADERC_EXPORT void shaderc_compile_options_set_forced_version_profile(
    shaderc_compile_options_t options,
    int version,
    shaderc_profile profile);

// Lets `#include` find files. Without a resolver it finds none.
SHADERC_EXPORT void shaderc_compile_options_set_include_callbacks(
    shaderc_compile_options_t options,
    shaderc_include_resolve_fn resolver,
    shaderc_include_result_release_fn releaser,
    void* user_data);

// Drops warnings, even if they are to be errors.
SHADERC_EXPORT void shaderc_compile_options_set_suppress_warnings(shaderc_compile_options_t options);

// Makes warnings errors.
SHADERC_EXPORT void shaderc_compile_options_set_warnings_as_errors(shaderc_compile_options_t options);

// Picks the API, and a `shaderc_env_version` of it.
SHADERC_EXPORT void shaderc_compile_options_set_target_env(
    shaderc_compile_options_t options,
    shaderc_target_env target,
    uint32_t version);

// Picks the version of SPIR-V, in place of the latest that the environment must take.
SHADERC_EXPORT void shaderc_compile_options_set_target_spirv(
    shaderc_compile_options_t options,
    shaderc_spirv_version version);

// Changes a resource limit.
SHADERC_EXPORT void shaderc_compile_options_set_limit(
    shaderc_compile_options_t options,
    shaderc_limit limit,
    int value);

// Gives a binding to each resource without one.
SHADERC_EXPORT void shaderc_compile_options_set_auto_bind_uniforms(shaderc_compile_options_t options, bool enable);

// Gives a location to each input, output and plain uniform without one.
SHADERC_EXPORT void shaderc_compile_options_set_auto_map_locations(shaderc_compile_options_t options, bool enable);

// Keeps unused resources when optimizing.
SHADERC_EXPORT void shaderc_compile_options_set_preserve_bindings(shaderc_compile_options_t options, bool enable);

// Removes samplers, and makes each texture a combined image and sampler.
SHADERC_EXPORT void shaderc_compile_options_set_auto_combined_image_sampler(
    shaderc_compile_options_t options,
    bool enable);

// Adds a base to the bindings of one kind of resource.
SHADERC_EXPORT void shaderc_compile_options_set_binding_base(
    shaderc_compile_options_t options,
    shaderc_uniform_kind kind,
    uint32_t base);

// The same for one stage.
SHADERC_EXPORT void shaderc_compile_options_set_binding_base_for_stage(
    shaderc_compile_options_t options,
    shaderc_shader_kind stage,
    shaderc_uniform_kind kind,
    uint32_t base);

// Packs the members of blocks by the rules of HLSL.
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_offsets(shaderc_compile_options_t options, bool enable);

// Allows plain uniforms and atomic counters for Vulkan, as glslang's `-R` does.
SHADERC_EXPORT void shaderc_compile_options_set_vulkan_rules_relaxed(shaderc_compile_options_t options, bool enable);

// Negates `gl_Position.y`.
SHADERC_EXPORT void shaderc_compile_options_set_invert_y(shaderc_compile_options_t options, bool enable);

// Makes `min`, `max` and `clamp` prefer the operand that is not NaN.
SHADERC_EXPORT void shaderc_compile_options_set_nan_clamp(shaderc_compile_options_t options, bool enable);

// Has no effect, since the optimizer never runs out of ids before the limit of SPIR-V.
SHADERC_EXPORT void shaderc_compile_options_set_max_id_bound(shaderc_compile_options_t options, uint32_t bound);

// Has no effect on GLSL.
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_io_mapping(shaderc_compile_options_t options, bool enable);

// Has no effect on GLSL.
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_functionality1(shaderc_compile_options_t options, bool enable);

// Has no effect on GLSL.
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_16bit_types(shaderc_compile_options_t options, bool enable);

// Has no effect on GLSL.
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_register_set_and_binding(
    shaderc_compile_options_t options,
    const char* name,
    const char* set,
    const char* binding);

// Has no effect on GLSL.
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
    shaderc_compile_options_t options,
    shaderc_shader_kind stage,
    const char* name,
    const char* set,
    const char* binding);

// Frees a result.
SHADERC_EXPORT void shaderc_result_release(shaderc_compilation_result_t result);

// The size of the output in bytes.
SHADERC_EXPORT size_t shaderc_result_get_length(shaderc_compilation_result_t result);

// The output, or null after an error. A module is aligned for `uint32_t`, and text ends with a zero.
SHADERC_EXPORT const char* shaderc_result_get_bytes(shaderc_compilation_result_t result);

// The number of warnings among the messages.
SHADERC_EXPORT size_t shaderc_result_get_num_warnings(shaderc_compilation_result_t result);

// The number of errors among the messages.
SHADERC_EXPORT size_t shaderc_result_get_num_errors(shaderc_compilation_result_t result);

// Whether there is an output, or else why not.
SHADERC_EXPORT shaderc_compilation_status shaderc_result_get_compilation_status(shaderc_compilation_result_t result);

// The errors and warnings, each a line `file:line: error: 'token' : text`. It is never null.
SHADERC_EXPORT const char* shaderc_result_get_error_message(shaderc_compilation_result_t result);

#ifdef __cplusplus
}
#endif

#endif
