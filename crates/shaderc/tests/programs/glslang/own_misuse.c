// Null handles and calls out of order, without setting the process up.
#include <glslang/Public/resource_limits_c.h>

#include "support.h"

static void null_handles_do_nothing(void) {
  glslang_get_version(NULL);
  assert(!glslang_shader_create(NULL) && !glslang_shader_create(&(glslang_input_t){0}));
  glslang_shader_set_preamble(NULL, "");
  glslang_shader_set_entry_point(NULL, NULL);
  glslang_shader_set_options(NULL, -1);
  glslang_shader_shift_binding(NULL, GLSLANG_RESOURCE_TYPE_UBO, 1);
  glslang_shader_set_resource_set_binding(NULL, NULL, 3);
  glslang_shader_set_preprocessed_code(NULL, NULL);
  assert(!glslang_shader_preprocess(NULL, NULL) && !glslang_shader_parse(NULL, NULL));
  assert(!*glslang_shader_get_info_log(NULL) && !*glslang_shader_get_preprocessed_code(NULL));
  glslang_shader_delete(NULL);

  glslang_program_add_shader(NULL, NULL);
  assert(!glslang_program_link(NULL, 0) && !glslang_program_map_io(NULL));
  glslang_program_add_source_text(NULL, GLSLANG_STAGE_VERTEX, NULL, 9);
  glslang_program_SPIRV_generate_with_options(NULL, GLSLANG_STAGE_VERTEX, NULL);
  glslang_program_SPIRV_get(NULL, NULL);
  assert(!glslang_program_SPIRV_get_size(NULL) && !glslang_program_SPIRV_get_ptr(NULL));
  assert(!glslang_program_SPIRV_get_messages(NULL) && !*glslang_program_get_info_log(NULL));
  glslang_program_delete(NULL);
  glslang_decode_resource_limits(NULL, NULL);
  glslang_decode_resource_limits(glslang_resource(), NULL);
}

static const glslang_input_t kInput = {
    .stage = GLSLANG_STAGE_FRAGMENT,
    .code = FRAGMENT,
    .messages = GLSLANG_MSG_VULKAN_RULES_BIT,
};

static void is_refused(glslang_input_t input, const char* reason) {
  glslang_shader_t* shader = glslang_shader_create(&input);
  assert(!glslang_shader_parse(shader, &input));
  assert(strstr(glslang_shader_get_info_log(shader), reason));

  glslang_program_t* program = glslang_program_create();
  glslang_program_add_shader(program, shader);
  assert(!glslang_program_link(program, 0));
  assert(strstr(glslang_program_get_info_log(program), "has not been parsed"));
  glslang_program_delete(program);
  glslang_shader_delete(shader);
}

static void has_no_module(glslang_program_t* program, glslang_stage_t stage, const char* reason) {
  glslang_program_SPIRV_generate(program, stage);
  assert(glslang_program_SPIRV_get_size(program) == 0);
  assert(strstr(glslang_program_SPIRV_get_messages(program), reason));
}

int main(void) {
  null_handles_do_nothing();
  is_refused(kInput, "limits are null");
  glslang_input_t valid = kInput;
  valid.resource = glslang_default_resource();

  glslang_input_t input = valid;
  input.language = GLSLANG_SOURCE_HLSL;
  is_refused(input, "not HLSL");
  input = valid;
  input.stage = GLSLANG_STAGE_COUNT;
  is_refused(input, "stage is unknown");
  input = valid;
  input.target_language = GLSLANG_TARGET_SPV;
  is_refused(input, "no version of SPIR-V");
  input = valid;
  input.force_default_version_and_profile = 1;
  is_refused(input, "0 is not a version");

  // Parsing needs no preprocessing, and the program outlives its shader.
  glslang_shader_t* shader = glslang_shader_create(&valid);
  assert(glslang_shader_parse(shader, &valid));
  glslang_program_t* program = glslang_program_create();
  glslang_program_add_shader(program, shader);
  glslang_shader_delete(shader);

  assert(!glslang_program_map_io(program));
  has_no_module(program, valid.stage, "has not been linked");
  assert(glslang_program_link(program, 0) && !glslang_program_link(program, 0));
  glslang_program_SPIRV_generate_with_options(program, valid.stage, NULL);
  assert(glslang_program_SPIRV_get_size(program) > 5);
  has_no_module(program, GLSLANG_STAGE_VERTEX, "no vertex stage");
  has_no_module(program, GLSLANG_STAGE_COUNT, "stage is unknown");
  glslang_program_delete(program);

  program = glslang_program_create();
  glslang_program_add_shader(program, NULL);
  assert(!glslang_program_link(program, 0));
  glslang_program_delete(program);
}
