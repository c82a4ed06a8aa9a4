/* Compiles a shader through glslang's C interface, and prints the module's generator. */

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdio.h>

int main(void) {
  const glslang_input_t input = {
      .language = GLSLANG_SOURCE_GLSL,
      .stage = GLSLANG_STAGE_COMPUTE,
      .client = GLSLANG_CLIENT_VULKAN,
      .client_version = GLSLANG_TARGET_VULKAN_1_0,
      .target_language = GLSLANG_TARGET_SPV,
      .target_language_version = GLSLANG_TARGET_SPV_1_0,
      .code = "#version 450\nvoid main() {}",
      .default_version = 100,
      .default_profile = GLSLANG_NO_PROFILE,
      .resource = glslang_default_resource(),
  };
  glslang_initialize_process();
  glslang_shader_t* shader = glslang_shader_create(&input);
  if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input)) return 1;

  glslang_program_t* program = glslang_program_create();
  glslang_program_add_shader(program, shader);
  if (!glslang_program_link(program, GLSLANG_MSG_DEFAULT_BIT)) return 1;
  glslang_program_SPIRV_generate(program, input.stage);
  printf("generator %u\n", glslang_program_SPIRV_get_ptr(program)[2] >> 16);

  glslang_program_delete(program);
  glslang_shader_delete(shader);
  return 0;
}
