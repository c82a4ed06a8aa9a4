// The functions of the library that the C++ headers are written over. They are no interface for
// programs, and change with the headers.
#ifndef SPIRANT_GLSLANG_FUNCTIONS_H
#define SPIRANT_GLSLANG_FUNCTIONS_H

#include "../Include/ResourceLimits.h"
#include "../Include/visibility.h"
#include "c_types.h"

// The inline namespace keeps every symbol apart from those of a real glslang in the process. A
// program that declares `class TShader;` and the like itself defines SPIRANT_PLAIN_NAMESPACES.
#ifdef SPIRANT_PLAIN_NAMESPACES
#define SPIRANT_OWN_SYMBOLS extern "C++"
#else
#define SPIRANT_OWN_SYMBOLS inline namespace spirant_v1
#endif

extern "C" {

struct spirant_glslang_shader;
struct spirant_glslang_program;

enum spirant_glslang_setting {
  spirant_glslang_entry_point,
  spirant_glslang_source_entry_point,
  spirant_glslang_process,
  spirant_glslang_overriding_version,
  spirant_glslang_auto_bindings,
  spirant_glslang_auto_locations,
  spirant_glslang_bindings_per_kind,
  spirant_glslang_uniform_location,
  spirant_glslang_uniform_base,
  spirant_glslang_invert_y,
  spirant_glslang_nan_clamp,
  spirant_glslang_discard_terminates,
  spirant_glslang_combine_samplers,
  spirant_glslang_relaxed_rules,
  spirant_glslang_block_backing,
  spirant_glslang_uniform_block_name,
  spirant_glslang_uniform_block_set,
  spirant_glslang_uniform_block_binding,
  spirant_glslang_counter_block_prefix,
  spirant_glslang_counter_block_set,
  spirant_glslang_library,
  spirant_glslang_source_text,
  spirant_glslang_source_file,
};

struct spirant_glslang_dialect {
  unsigned language;
  unsigned input_client;
  int input_version;
  unsigned client;
  unsigned client_version;
  unsigned target_language;
  unsigned target_version;
  int default_version;
  unsigned default_profile;
  bool forces_default_version;
  unsigned messages;
};

struct spirant_glslang_request {
  const char* const* strings;
  const int* lengths;
  const char* const* names;
  size_t count;
  const char* preamble;
  const TBuiltInResource* limits;
  spirant_glslang_dialect dialect;
  glsl_include_callbacks_t callbacks;
  void* context;
};

// A number that is absent is -1.
struct spirant_glslang_resource {
  const char* name;
  const char* line;
  int list;
  int offset;
  int gl_type;
  int size;
  int block;
  int members;
  int stride;
  int top_stride;
  int top_size;
  unsigned stages;
  int binding;
  int set;
  int location;
  int resource_type;
  bool is_read_only;
  bool is_write_only;
  bool is_push_constant;
};

struct spirant_glslang_reflection {
  const spirant_glslang_resource* resources;
  size_t count;
  const char* listing;
  unsigned local_size[3];
  unsigned tile_shading_rate[3];
};

// A module, or else text.
struct spirant_glslang_output {
  const unsigned* words;
  size_t count;
  const char* text;
};

GLSLANG_EXPORT const TBuiltInResource* spirant_glslang_default_limits();
GLSLANG_EXPORT const char* spirant_glslang_default_limits_text();
GLSLANG_EXPORT void spirant_glslang_decode_limits(TBuiltInResource*, const char* text);

GLSLANG_EXPORT void spirant_glslang_describe(const spirant_glslang_dialect*, unsigned* spirv,
                                             int* vulkan, int* opengl);

GLSLANG_EXPORT spirant_glslang_shader* spirant_glslang_shader_create(unsigned stage);
GLSLANG_EXPORT void spirant_glslang_shader_delete(spirant_glslang_shader*);
GLSLANG_EXPORT void spirant_glslang_shader_set(spirant_glslang_shader*, spirant_glslang_setting,
                                               unsigned number, const char* text, size_t length);
GLSLANG_EXPORT void spirant_glslang_shader_shift(spirant_glslang_shader*, unsigned resource_type,
                                                 unsigned base, const unsigned* set);
GLSLANG_EXPORT void spirant_glslang_shader_set_resource_sets(spirant_glslang_shader*,
                                                             const char* const* words,
                                                             size_t count);
GLSLANG_EXPORT const char* spirant_glslang_shader_preprocess(spirant_glslang_shader*,
                                                             const spirant_glslang_request*);
GLSLANG_EXPORT bool spirant_glslang_shader_parse(spirant_glslang_shader*,
                                                 const spirant_glslang_request*);
GLSLANG_EXPORT const char* spirant_glslang_shader_log(spirant_glslang_shader*);

GLSLANG_EXPORT spirant_glslang_program* spirant_glslang_program_create(spirant_glslang_shader*);
GLSLANG_EXPORT void spirant_glslang_program_delete(spirant_glslang_program*);
GLSLANG_EXPORT void spirant_glslang_program_add(spirant_glslang_program*, spirant_glslang_shader*);
GLSLANG_EXPORT bool spirant_glslang_program_link(spirant_glslang_program*, unsigned messages);
GLSLANG_EXPORT bool spirant_glslang_program_map(spirant_glslang_program*, bool across_stages);
GLSLANG_EXPORT const spirant_glslang_reflection* spirant_glslang_program_reflect(
    spirant_glslang_program*, unsigned options);
GLSLANG_EXPORT const char* spirant_glslang_program_log(spirant_glslang_program*);

GLSLANG_EXPORT spirant_glslang_output* spirant_glslang_program_generate(
    spirant_glslang_program*, unsigned stage, const glslang_spv_options_t*);
GLSLANG_EXPORT spirant_glslang_output* spirant_glslang_disassemble(const unsigned* words,
                                                                   size_t count);
GLSLANG_EXPORT void spirant_glslang_output_delete(spirant_glslang_output*);

}  // extern "C"

#endif
