// The C interface of glslang 16.6.0, on spirant.
//
// Make a shader, preprocess and parse it, add it to a program, link that, and generate a module
// for each stage. A function that returns `int` gives 1 for success, and otherwise 0 with the
// reason in the log. Each takes null handles.
#ifndef GLSLANG_C_IFACE_H_INCLUDED
#define GLSLANG_C_IFACE_H_INCLUDED

#include <stdbool.h>
#include <stdlib.h>

#include "../spirant/c_limits.h"
#include "../spirant/c_types.h"
#include "glslang_c_shader_types.h"
#include "visibility.h"

typedef struct glslang_shader_s glslang_shader_t;
typedef struct glslang_program_s glslang_program_t;
typedef struct glslang_mapper_s glslang_mapper_t;
typedef struct glslang_resolver_s glslang_resolver_t;

typedef struct glslang_version_s {
  int major;
  int minor;
  int patch;
  const char* flavor;
} glslang_version_t;

typedef struct glslang_input_s {
  glslang_source_t language;
  glslang_stage_t stage;
  glslang_client_t client;
  glslang_target_client_version_t client_version;
  glslang_target_language_t target_language;
  glslang_target_language_version_t target_language_version;
  const char* code;
  int default_version;
  glslang_profile_t default_profile;
  int force_default_version_and_profile;
  // Has no effect.
  int forward_compatible;
  glslang_messages_t messages;
  const glslang_resource_t* resource;
  // Without callbacks, `#include "name"` reads files.
  glsl_include_callbacks_t callbacks;
  void* callbacks_ctx;
} glslang_input_t;

#ifdef __cplusplus
extern "C" {
#endif

GLSLANG_EXPORT void glslang_get_version(glslang_version_t* version);

// These two may be repeated or left out.
GLSLANG_EXPORT int glslang_initialize_process(void);
GLSLANG_EXPORT void glslang_finalize_process(void);

// Gives null if the input or its code is null.
GLSLANG_EXPORT glslang_shader_t* glslang_shader_create(const glslang_input_t* input);
GLSLANG_EXPORT void glslang_shader_delete(glslang_shader_t* shader);

GLSLANG_EXPORT void glslang_shader_set_preamble(glslang_shader_t* shader, const char* text);
// The function that is the entry point, and its name in the module. The second needs the first.
GLSLANG_EXPORT void glslang_shader_set_source_entry_point(glslang_shader_t* shader,
                                                          const char* name);
GLSLANG_EXPORT void glslang_shader_set_entry_point(glslang_shader_t* shader, const char* name);
GLSLANG_EXPORT void glslang_shader_set_invert_y(glslang_shader_t* shader, bool on);
// Turns on the `glslang_shader_options_t` whose bits are set.
GLSLANG_EXPORT void glslang_shader_set_options(glslang_shader_t* shader, int options);
// Overrides `#version`.
GLSLANG_EXPORT void glslang_shader_set_glsl_version(glslang_shader_t* shader, int version);

// These three take effect when the program is mapped.
GLSLANG_EXPORT void glslang_shader_shift_binding(glslang_shader_t* shader,
                                                 glslang_resource_type_t type, unsigned int base);
GLSLANG_EXPORT void glslang_shader_shift_binding_for_set(glslang_shader_t* shader,
                                                         glslang_resource_type_t type,
                                                         unsigned int base, unsigned int set);
GLSLANG_EXPORT void glslang_shader_set_resource_set_binding(glslang_shader_t* shader,
                                                            const char* const* words,
                                                            unsigned int count);

// The block that gathers plain uniforms under Vulkan's relaxed rules.
GLSLANG_EXPORT void glslang_shader_set_default_uniform_block_set_and_binding(
    glslang_shader_t* shader, unsigned int set, unsigned int binding);
GLSLANG_EXPORT void glslang_shader_set_default_uniform_block_name(glslang_shader_t* shader,
                                                                  const char* name);

GLSLANG_EXPORT int glslang_shader_preprocess(glslang_shader_t* shader,
                                             const glslang_input_t* input);
GLSLANG_EXPORT const char* glslang_shader_get_preprocessed_code(glslang_shader_t* shader);
GLSLANG_EXPORT void glslang_shader_set_preprocessed_code(glslang_shader_t* shader,
                                                         const char* code);
// Parses the preprocessed code, or the input's own if there is none.
GLSLANG_EXPORT int glslang_shader_parse(glslang_shader_t* shader, const glslang_input_t* input);

// A log holds until the next call on its owner. The debug logs are always empty.
GLSLANG_EXPORT const char* glslang_shader_get_info_log(glslang_shader_t* shader);
GLSLANG_EXPORT const char* glslang_shader_get_info_debug_log(glslang_shader_t* shader);
GLSLANG_EXPORT const char* glslang_program_get_info_log(glslang_program_t* program);
GLSLANG_EXPORT const char* glslang_program_get_info_debug_log(glslang_program_t* program);

// A program and its shaders may be deleted in any order.
GLSLANG_EXPORT glslang_program_t* glslang_program_create(void);
GLSLANG_EXPORT void glslang_program_delete(glslang_program_t* program);
GLSLANG_EXPORT void glslang_program_add_shader(glslang_program_t* program,
                                               glslang_shader_t* shader);
// `messages` are bits of `glslang_messages_t`.
GLSLANG_EXPORT int glslang_program_link(glslang_program_t* program, int messages);

// What debug information gives as the source of a stage.
GLSLANG_EXPORT void glslang_program_add_source_text(glslang_program_t* program,
                                                    glslang_stage_t stage, const char* text,
                                                    size_t length);
GLSLANG_EXPORT void glslang_program_set_source_file(glslang_program_t* program,
                                                    glslang_stage_t stage, const char* name);

// Maps each stage by itself.
GLSLANG_EXPORT int glslang_program_map_io(glslang_program_t* program);
// Maps the stages so that their automatic bindings and locations agree by name.
GLSLANG_EXPORT int glslang_program_map_io_with_resolver_and_mapper(glslang_program_t* program,
                                                                   glslang_resolver_t* resolver,
                                                                   glslang_mapper_t* mapper);
GLSLANG_EXPORT glslang_mapper_t* glslang_glsl_mapper_create(void);
GLSLANG_EXPORT void glslang_glsl_mapper_delete(glslang_mapper_t* mapper);
GLSLANG_EXPORT glslang_resolver_t* glslang_glsl_resolver_create(glslang_program_t* program,
                                                                glslang_stage_t stage);
GLSLANG_EXPORT void glslang_glsl_resolver_delete(glslang_resolver_t* resolver);

// The program keeps the module until the next call. After an error it is empty.
GLSLANG_EXPORT void glslang_program_SPIRV_generate(glslang_program_t* program,
                                                   glslang_stage_t stage);
GLSLANG_EXPORT void glslang_program_SPIRV_generate_with_options(glslang_program_t* program,
                                                                glslang_stage_t stage,
                                                                glslang_spv_options_t* options);
// In words.
GLSLANG_EXPORT size_t glslang_program_SPIRV_get_size(glslang_program_t* program);
GLSLANG_EXPORT void glslang_program_SPIRV_get(glslang_program_t* program, unsigned int* words);
GLSLANG_EXPORT unsigned int* glslang_program_SPIRV_get_ptr(glslang_program_t* program);
// Why there is no module, or null.
GLSLANG_EXPORT const char* glslang_program_SPIRV_get_messages(glslang_program_t* program);

#ifdef __cplusplus
}
#endif

#endif
