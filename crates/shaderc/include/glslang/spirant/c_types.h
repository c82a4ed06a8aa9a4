// The structures that glslang's C interface shares with the C++ headers.
#ifndef SPIRANT_GLSLANG_C_TYPES_H
#define SPIRANT_GLSLANG_C_TYPES_H

#include <stdbool.h>
#include <stddef.h>

// An included file. Without a name it was not found, and the data may say why.
typedef struct glsl_include_result_s {
  const char* header_name;
  const char* header_data;
  size_t header_length;
} glsl_include_result_t;

// `#include "name"` asks the local function and then the system one, and `#include <name>` only
// the latter. Either may return null.
typedef glsl_include_result_t* (*glsl_include_local_func)(void* ctx, const char* header_name,
                                                          const char* includer_name,
                                                          size_t include_depth);
typedef glsl_include_local_func glsl_include_system_func;

// Is given each result that is not null, once its file has been read.
typedef int (*glsl_free_include_result_func)(void* ctx, glsl_include_result_t* result);

typedef struct glsl_include_callbacks_s {
  glsl_include_system_func include_system;
  glsl_include_local_func include_local;
  glsl_free_include_result_func free_include_result;
} glsl_include_callbacks_t;

typedef struct glslang_spv_options_s {
  bool generate_debug_info;
  bool strip_debug_info;
  // The optimizer runs if this is false and one of the next two is true.
  bool disable_optimizer;
  bool optimize_size;
  bool optimize_performance;
  // Prints the module to standard output.
  bool disassemble;
  // Has no effect: each module is validated.
  bool validate;
  bool emit_nonsemantic_shader_debug_info;
  bool emit_nonsemantic_shader_debug_source;
  bool compile_only;
  // Has no effect.
  bool optimize_allow_expanded_id_bound;
  // For `DebugEntryPoint`. They may be null.
  const char* compiler_signature;
  const char* command_line_arguments;
  // Has no effect.
  const char* current_working_directory;
} glslang_spv_options_t;

#endif
