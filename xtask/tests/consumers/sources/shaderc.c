/* Compiles a shader through libshaderc. */

#include <shaderc/shaderc.h>
#include <string.h>

int main(void) {
  const char* source = "#version 450\nvoid main() {}";
  shaderc_compiler_t compiler = shaderc_compiler_initialize();
  shaderc_compilation_result_t result = shaderc_compile_into_spv(
      compiler, source, strlen(source), shaderc_compute_shader, "a.comp", "main", NULL);
  int is_module = shaderc_result_get_length(result) > 20;

  shaderc_result_release(result);
  shaderc_compiler_release(compiler);
  return is_module ? 0 : 1;
}
