// The whole C interface. Built against the reference, it also runs on our library.
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stddef.h>

#include "support.h"

static const int kRules = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT;

static glslang_input_t input_for(glslang_stage_t stage, const char* code) {
  return (glslang_input_t){
      .language = GLSLANG_SOURCE_GLSL,
      .stage = stage,
      .client = GLSLANG_CLIENT_VULKAN,
      .client_version = GLSLANG_TARGET_VULKAN_1_1,
      .target_language = GLSLANG_TARGET_SPV,
      .target_language_version = GLSLANG_TARGET_SPV_1_3,
      .code = code,
      .default_version = 450,
      .default_profile = GLSLANG_NO_PROFILE,
      .messages = GLSLANG_MSG_DEFAULT_BIT,
      .resource = glslang_default_resource(),
  };
}

static glslang_program_t* parse_and_link(glslang_shader_t* shader, const glslang_input_t* input) {
  assert(glslang_shader_parse(shader, input));
  assert(!*glslang_shader_get_info_log(shader) && !*glslang_shader_get_info_debug_log(shader));
  glslang_program_t* program = glslang_program_create();
  glslang_program_add_shader(program, shader);
  assert(glslang_program_link(program, kRules));
  assert(!*glslang_program_get_info_log(program) && !*glslang_program_get_info_debug_log(program));
  return program;
}

// Prints the module that was generated last, and deletes both.
static void finish(const char* title, glslang_program_t* program, glslang_shader_t* shader) {
  assert(!glslang_program_SPIRV_get_messages(program));
  const size_t count = glslang_program_SPIRV_get_size(program);
  unsigned* copy = malloc(count * sizeof *copy);
  glslang_program_SPIRV_get(program, copy);
  assert(memcmp(copy, glslang_program_SPIRV_get_ptr(program), count * sizeof *copy) == 0);
  print_interface(title, copy, count);
  free(copy);
  glslang_program_delete(program);
  glslang_shader_delete(shader);
}

static void setters_place_resources(bool together) {
  const glslang_input_t input = input_for(
      GLSLANG_STAGE_FRAGMENT,
      "in vec2 uv;\nout vec4 color;\nuniform TYPE tint;\nuniform sampler2D image;\n"
      "layout(set = 1, binding = 1) buffer Data { vec4 data; };\n"
      "void main() { color = texture(image, uv) * tint + data; }");
  glslang_shader_t* shader = glslang_shader_create(&input);
  glslang_shader_set_preamble(shader, "#define TYPE vec4\n");
  glslang_shader_set_glsl_version(shader, 460);
  assert(glslang_shader_preprocess(shader, &input));
  glslang_shader_set_source_entry_point(shader, "main");
  glslang_shader_set_entry_point(shader, "shade");
  glslang_shader_set_invert_y(shader, true);
  glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS |
                                         GLSLANG_SHADER_AUTO_MAP_LOCATIONS |
                                         GLSLANG_SHADER_VULKAN_RULES_RELAXED);
  glslang_shader_set_default_uniform_block_name(shader, "Globals");
  glslang_shader_set_default_uniform_block_set_and_binding(shader, 2, 4);
  glslang_shader_shift_binding(shader, GLSLANG_RESOURCE_TYPE_COMBINED_SAMPLER, 10);
  glslang_shader_shift_binding_for_set(shader, GLSLANG_RESOURCE_TYPE_SSBO, 20, 1);
  const char* const set[] = {"3"};
  glslang_shader_set_resource_set_binding(shader, set, 1);

  glslang_program_t* program = parse_and_link(shader, &input);
  assert(strstr(glslang_shader_get_preprocessed_code(shader), "uniform vec4 tint"));
  glslang_mapper_t* mapper = glslang_glsl_mapper_create();
  glslang_resolver_t* resolver = glslang_glsl_resolver_create(program, input.stage);
  assert(together ? glslang_program_map_io_with_resolver_and_mapper(program, resolver, mapper)
                  : glslang_program_map_io(program));
  glslang_glsl_resolver_delete(resolver);
  glslang_glsl_mapper_delete(mapper);
  glslang_program_SPIRV_generate(program, input.stage);
  finish("placed", program, shader);
}

static void options_shape_the_module(void) {
  const glslang_input_t input = input_for(GLSLANG_STAGE_FRAGMENT, FRAGMENT);
  glslang_shader_t* shader = glslang_shader_create(&input);
  assert(glslang_shader_preprocess(shader, &input));
  glslang_program_t* program = parse_and_link(shader, &input);
  glslang_program_set_source_file(program, input.stage, "tinted.frag");
  glslang_program_add_source_text(program, input.stage, FRAGMENT, strlen(FRAGMENT));

  glslang_spv_options_t options = {.generate_debug_info = true, .validate = true};
  glslang_program_SPIRV_generate_with_options(program, input.stage, &options);
  const unsigned* words = glslang_program_SPIRV_get_ptr(program);
  size_t count = glslang_program_SPIRV_get_size(program);
  assert(holds_text(words, count, "tinted.frag") && holds_text(words, count, "return texel"));

  options = (glslang_spv_options_t){.emit_nonsemantic_shader_debug_info = true,
                                    .generate_debug_info = true,
                                    .compiler_signature = "my compiler",
                                    .command_line_arguments = "--my-flag"};
  glslang_program_SPIRV_generate_with_options(program, input.stage, &options);
  words = glslang_program_SPIRV_get_ptr(program);
  count = glslang_program_SPIRV_get_size(program);
  assert(holds_text(words, count, "my compiler") && holds_text(words, count, "--my-flag"));

  options = (glslang_spv_options_t){.strip_debug_info = true, .optimize_performance = true};
  glslang_program_SPIRV_generate_with_options(program, input.stage, &options);
  words = glslang_program_SPIRV_get_ptr(program);
  assert(count_op(words, glslang_program_SPIRV_get_size(program), OP_FUNCTION) == 1);
  finish("optimized", program, shader);
}

static glsl_include_result_t* find(void* open, const char* name, const char* from, size_t depth) {
  printf("include %s from '%s' at %zu\n", name, from, depth);
  ++*(int*)open;
  glsl_include_result_t* result = malloc(sizeof *result);
  *result = (glsl_include_result_t){"body", FRAGMENT_BODY, strlen(FRAGMENT_BODY)};
  return result;
}

static int release(void* open, glsl_include_result_t* result) {
  --*(int*)open;
  free(result);
  return 0;
}

static void includes_come_from_callbacks_or_files(bool has_callbacks) {
  FILE* file = fopen("body.glsl", "w");
  fputs(FRAGMENT_BODY, file);
  fclose(file);

  int open = 0;
  glslang_input_t input = input_for(
      GLSLANG_STAGE_FRAGMENT,
      "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"body.glsl\"\n");
  if (has_callbacks) input.callbacks = (glsl_include_callbacks_t){find, find, release};
  input.callbacks_ctx = &open;
  glslang_shader_t* shader = glslang_shader_create(&input);
  assert(glslang_shader_preprocess(shader, &input));
  glslang_program_t* program = parse_and_link(shader, &input);
  assert(open == 0);
  glslang_program_SPIRV_generate(program, input.stage);
  finish("included", program, shader);
}

static void each_step_reports_its_own_errors(void) {
  glslang_input_t input = input_for(GLSLANG_STAGE_VERTEX, "#version 450\n\n#error stop\n");
  glslang_shader_t* shader = glslang_shader_create(&input);
  assert(!glslang_shader_preprocess(shader, &input));
  print_first_place(glslang_shader_get_info_log(shader));
  glslang_shader_delete(shader);

  shader = glslang_shader_create(&input);
  glslang_shader_set_preprocessed_code(shader, "#version 450\nint a = missing;");
  assert(!glslang_shader_parse(shader, &input));
  print_first_place(glslang_shader_get_info_log(shader));
  glslang_shader_delete(shader);

  input.code = "#version 450\nvoid other() {}";
  shader = glslang_shader_create(&input);
  assert(glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input));
  glslang_program_t* program = glslang_program_create();
  glslang_program_add_shader(program, shader);
  assert(!glslang_program_link(program, kRules));
  assert(strncmp(glslang_program_get_info_log(program), "ERROR: ", 7) == 0);
  glslang_program_delete(program);
  glslang_shader_delete(shader);
}

static void limits_have_one_layout(void) {
  const int* defaults = &glslang_default_resource()->max_lights;
  for (size_t index = 0; index < offsetof(glslang_resource_t, limits) / sizeof(int); ++index) {
    printf("%d ", defaults[index]);
  }
  printf("\nsizes %zu %zu %zu\n", sizeof(glslang_resource_t), sizeof(glslang_input_t),
         sizeof(glslang_spv_options_t));

  char* text = (char*)glslang_default_resource_string();
  glslang_decode_resource_limits(glslang_resource(), text);
  free(text);
  assert(glslang_resource()->max_samples == 4 && glslang_resource()->limits.while_loops);
  assert(glslang_resource()->maxDualSourceDrawBuffersEXT == 1);
}

int main(void) {
  assert(glslang_initialize_process());
  glslang_version_t version;
  glslang_get_version(&version);
  printf("version %d.%d.%d%s\n", version.major, version.minor, version.patch, version.flavor);

  setters_place_resources(false);
  setters_place_resources(true);
  options_shape_the_module();
  includes_come_from_callbacks_or_files(true);
  includes_come_from_callbacks_or_files(false);
  each_step_reports_its_own_errors();
  limits_have_one_layout();
  glslang_finalize_process();
}
