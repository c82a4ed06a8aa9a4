// Compiles two stages and reflects them, alone and as a pipeline.
#include <assert.h>
#include <string.h>

#include "shaderc/spirant_reflect.h"

// The results own the modules.
static shaderc_compilation_result_t results[3];
static int result_count;

static spirant_module compile(const char* name, shaderc_shader_kind kind, const char* source) {
  shaderc_compilation_result_t result = shaderc_compile_into_spv(NULL, source, strlen(source), kind, name, "main", NULL);
  spirant_module module = {name, shaderc_result_get_bytes(result), shaderc_result_get_length(result)};
  results[result_count++] = result;
  return module;
}

static void gives(shaderc_compilation_result_t result, const char* part) {
  assert(shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success);
  assert(strstr(shaderc_result_get_bytes(result), part));
  shaderc_result_release(result);
}

static void fails(shaderc_compilation_result_t result, const char* part) {
  assert(shaderc_result_get_compilation_status(result) == shaderc_compilation_status_validation_error);
  assert(strstr(shaderc_result_get_error_message(result), part));
  shaderc_result_release(result);
}

int main(void) {
  const char* with_sampler = "#version 450\nlayout(binding = 3) uniform sampler2D noise; void main() {}";
  const char* with_block = "#version 450\nlayout(binding = 3) uniform Block { int i; }; void main() {}";
  spirant_module modules[] = {
      compile("a.vert", shaderc_vertex_shader, with_sampler),
      compile("a.frag", shaderc_fragment_shader, with_sampler),
  };
  gives(spirant_reflect_module(&modules[0]), "\"textures\"");
  gives(spirant_reflect_pipeline(modules, 2), "\"stage_flags\": 17");

  modules[1] = compile("b.frag", shaderc_fragment_shader, with_block);
  fails(spirant_reflect_pipeline(modules, 2), "and b.frag has the uniform buffer");
  modules[1].name = NULL;
  modules[1].size = 6;
  fails(spirant_reflect_pipeline(modules, 2), "module 1: ");
  fails(spirant_reflect_pipeline(NULL, 2), "no modules");
  fails(spirant_reflect_module(NULL), "null");
  while (result_count > 0) shaderc_result_release(results[--result_count]);
}
