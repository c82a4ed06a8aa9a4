// Targets, names, diagnostics, the assembler and the disassembler.
#include "modules.h"

static void targets(void) {
  printf("%s\n", spvSoftwareVersionString());
  assert(strstr(spvSoftwareVersionDetailsString(), spvSoftwareVersionString()));

  for (int env = 0; env < SPV_ENV_MAX; env++) {
    spv_context context = spvContextCreate((spv_target_env)env);
    assert((context == NULL) == (env == SPV_ENV_WEBGPU_0));
    if (!context) continue;
    spv_binary binary = assemble_for((spv_target_env)env, "OpNop");
    printf("%d: %s, %x\n", env, spvTargetEnvDescription((spv_target_env)env), binary->code[1]);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
  }

  spv_target_env env = SPV_ENV_MAX;
  assert(spvParseTargetEnv("vulkan1.1spv1.4", &env) && env == SPV_ENV_VULKAN_1_1_SPIRV_1_4);
  assert(spvParseTargetEnv("opencl2.0embedded", &env) && env == SPV_ENV_OPENCL_EMBEDDED_2_0);
  assert(!spvParseTargetEnv("webgpu", &env) && env == SPV_ENV_UNIVERSAL_1_0);
  assert(!spvParseTargetEnv(NULL, &env));

  assert(spvParseVulkanEnv(1u << 22, 0x10300, &env) && env == SPV_ENV_VULKAN_1_1);
  for (uint32_t vulkan = 0; vulkan <= 5; vulkan++) {
    for (uint32_t spirv = 0; spirv <= 7; spirv++) {
      const bool is_found = spvParseVulkanEnv(1u << 22 | vulkan << 12, 0x10000 | spirv << 8, &env);
      printf("%d ", is_found ? (int)env : -1);
    }
    printf("\n");
  }
}

static void opcode_names(void) {
  assert(strcmp(spvOpcodeString(128), "IAdd") == 0);
  assert(strcmp(spvOpcodeString(0x10000 + 128), "unknown") == 0);
  for (uint32_t opcode = 0; opcode < 0x10000; opcode++) {
    const char* name = spvOpcodeString(opcode);
    if (strcmp(name, "unknown") != 0) printf("%u %s\n", opcode, name);
  }
}

static void print_module(spv_context context, spv_binary binary, uint32_t options) {
  spv_text text = NULL;
  const spv_result_t status =
      spvBinaryToText(context, binary->code, binary->wordCount, options, &text, NULL);
  assert(status == SPV_SUCCESS);
  assert((text == NULL) == (options == SPV_BINARY_TO_TEXT_OPTION_PRINT));
  if (text) {
    assert(strlen(text->str) == text->length);
    printf("%s", text->str);
  }
  printf("-- that was with the options %u\n", options);
  spvTextDestroy(text);
}

static void each_option_of_the_disassembler(spv_context context) {
  spv_binary binary = assemble_for(SPV_ENV_VULKAN_1_1, FRAGMENT_SHADER);
  for (int bit = 0; bit <= 10; bit++) print_module(context, binary, 1u << bit);
  print_module(context, binary, 0x7FC);

  // Its first instruction gets an opcode that no grammar has.
  binary->code[5] = 0x2FFFF;
  print_module(context, binary, SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES);
  spv_text text = NULL;
  spv_diagnostic diagnostic = NULL;
  assert(spvBinaryToText(context, binary->code, binary->wordCount, 0, &text, &diagnostic) ==
         SPV_ERROR_INVALID_BINARY);
  assert(!text && !diagnostic->isTextSource && diagnostic->position.index == 1);
  spvDiagnosticDestroy(diagnostic);
  spvBinaryDestroy(binary);
}

static void numeric_ids(spv_context context) {
  // The length counts, and not the zero.
  const char text[] = "%7 = OpTypeBool and more";
  const uint32_t options[] = {0, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS};
  const uint32_t ids[] = {1, 7};
  for (size_t row = 0; row < COUNT(options); row++) {
    spv_binary binary = NULL;
    assert(!spvTextToBinaryWithOptions(context, text, 15, options[row], &binary, NULL));
    assert(binary->wordCount == 7 && binary->code[6] == ids[row]);
    spvBinaryDestroy(binary);
  }
}

static void diagnostics(spv_context context) {
  const char text[] = "OpCapability Shader\n  OpCapability Shading";
  spv_binary binary = NULL;
  spv_diagnostic diagnostic = NULL;
  assert(spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) ==
         SPV_ERROR_INVALID_TEXT);
  assert(!binary && diagnostic->isTextSource && strstr(diagnostic->error, "Shading"));
  spv_position_t position = diagnostic->position;
  assert(position.line == 1 && position.column == 15 && position.index == 35);
  assert(spvDiagnosticPrint(diagnostic) == SPV_SUCCESS);
  spvDiagnosticDestroy(diagnostic);

  char message[] = "mine";
  diagnostic = spvDiagnosticCreate(&position, message);
  message[0] = 'w';
  assert(strcmp(diagnostic->error, "mine") == 0 && diagnostic->position.column == 15);
  spvDiagnosticDestroy(diagnostic);
}

int main(void) {
  targets();
  opcode_names();
  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_1);
  each_option_of_the_disassembler(context);
  numeric_ids(context);
  diagnostics(context);
  spvContextDestroy(context);
  return 0;
}
