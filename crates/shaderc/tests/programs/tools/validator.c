// The validator: its statuses and positions, and the effect of each option.
#include "modules.h"

// The status of a validation, whose VUID is printed.
static spv_result_t validate(spv_target_env env, const char* text, spv_validator_options options) {
  spv_context context = spvContextCreate(env);
  spv_binary binary = assemble_for(env, text);
  spv_const_binary_t view = {binary->code, binary->wordCount};
  spv_diagnostic diagnostic = NULL;
  const spv_result_t status = options ? spvValidateWithOptions(context, options, &view, &diagnostic)
                                      : spvValidate(context, &view, &diagnostic);
  assert((status == SPV_SUCCESS) == (diagnostic == NULL));
  assert(options || spvValidateBinary(context, view.code, view.wordCount, NULL) == status);

  if (diagnostic && strncmp(diagnostic->error, "[VUID-", 6) == 0) {
    printf("%.*s]\n", (int)strcspn(diagnostic->error, "]"), diagnostic->error);
  }
  spvDiagnosticDestroy(diagnostic);
  spvBinaryDestroy(binary);
  spvContextDestroy(context);
  return status;
}

static void statuses(void) {
  const struct {
    spv_result_t status;
    const char* text;
  } cases[] = {
      {SPV_SUCCESS, FRAGMENT_SHADER},
      {SPV_ERROR_INVALID_BINARY, COMPUTE "!0x0001FFFF" TYPES MAIN("")},
      {SPV_ERROR_INVALID_DATA, INVALID_SHADER},
      {SPV_ERROR_INVALID_ID, COMPUTE TYPES MAIN("%x = OpLoad %float %half")},
      {SPV_ERROR_INVALID_ID, COMPUTE TYPES MAIN("%x = OpFNegate %float %nothing")},
      {SPV_ERROR_INVALID_LAYOUT, COMPUTE TYPES "OpName %main \"late\"" MAIN("")},
      {SPV_ERROR_INVALID_CFG,
       COMPUTE TYPES MAIN("OpBranch %a %a = OpLabel OpBranch %a %b = OpLabel")},
      {SPV_ERROR_INVALID_CAPABILITY, COMPUTE TYPES MAIN("OpEmitVertex")},
      {SPV_ERROR_MISSING_EXTENSION, "OpCapability ShaderClockKHR " COMPUTE TYPES MAIN("")},
      // The assembler of the reference would refuse this `OpModuleProcessed` by its name.
      {SPV_ERROR_WRONG_VERSION, COMPUTE "!0x0002014A !0x41" TYPES MAIN("")},
  };
  for (size_t row = 0; row < COUNT(cases); row++) {
    const spv_result_t status = validate(SPV_ENV_UNIVERSAL_1_0, cases[row].text, NULL);
    printf("case %zu: %d\n", row, status);
    assert(status == cases[row].status);
  }
}

static void positions_and_names(void) {
  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_0);
  spv_binary binary = assemble_for(SPV_ENV_VULKAN_1_0, INVALID_SHADER);
  spv_const_binary_t view = {binary->code, binary->wordCount};
  spv_validator_options options = spvValidatorOptionsCreate();

  spv_diagnostic diagnostic = NULL;
  assert(spvValidateWithOptions(context, options, &view, &diagnostic) < 0);
  assert(diagnostic->position.index == 14 && strstr(diagnostic->error, "= OpFAdd %float "));
  spvDiagnosticDestroy(diagnostic);

  spvValidatorOptionsSetFriendlyNames(options, false);
  diagnostic = NULL;
  assert(spvValidateWithOptions(context, options, &view, &diagnostic) < 0);
#ifndef ON_REFERENCE  // It has raw ids only in the first line.
  assert(strstr(diagnostic->error, "= OpFAdd %4 "));
#endif
  spvDiagnosticDestroy(diagnostic);

  binary->code[1] = 0x10300;
  assert(spvValidate(context, &view, NULL) == SPV_ERROR_WRONG_VERSION);
  spvValidatorOptionsDestroy(options);
  spvBinaryDestroy(binary);
  spvContextDestroy(context);
}

// A uniform block of a float and another member at an offset.
#define BLOCK(decorations, declarations, member, offset)                              \
  COMPUTE "OpDecorate %Block Block OpDecorate %block DescriptorSet 0 "                \
  "OpDecorate %block Binding 0 OpMemberDecorate %Block 0 Offset 0 "                   \
  "OpMemberDecorate %Block 1 Offset " offset " " decorations TYPES declarations       \
  " %Block = OpTypeStruct %float " member " %Pointer = OpTypePointer Uniform %Block " \
  "%block = OpVariable %Pointer Uniform" MAIN("")

#define POINTER_IN_A_VARIABLE                                                        \
  COMPUTE TYPES "%P = OpTypePointer Function %float %PP = OpTypePointer Function %P" \
  MAIN("%v = OpVariable %PP Function")

// Each module is valid only with its option.
static const struct {
  void (*set)(spv_validator_options, bool);
  spv_target_env env;
  const char* text;
} SWITCHES[] = {
    {spvValidatorOptionsSetRelaxBlockLayout, SPV_ENV_VULKAN_1_0, BLOCK("", "", "%vec3", "4")},
    {spvValidatorOptionsSetScalarBlockLayout, SPV_ENV_VULKAN_1_1, BLOCK("", "", "%vec3", "8")},
    {spvValidatorOptionsSetSkipBlockLayout, SPV_ENV_VULKAN_1_1, BLOCK("", "", "%vec3", "5")},
    {spvValidatorOptionsSetUniformBufferStandardLayout, SPV_ENV_VULKAN_1_1,
     BLOCK("OpDecorate %list ArrayStride 4", "%list = OpTypeArray %float %one", "%list", "4")},
    {spvValidatorOptionsSetRelaxLogicalPointer, SPV_ENV_VULKAN_1_0, POINTER_IN_A_VARIABLE},
    {spvValidatorOptionsSetBeforeHlslLegalization, SPV_ENV_VULKAN_1_0, POINTER_IN_A_VARIABLE},
    {spvValidatorOptionsSetRelaxStoreStruct, SPV_ENV_VULKAN_1_0,
     COMPUTE TYPES "%A = OpTypeStruct %float %B = OpTypeStruct %float %b = OpConstantNull %B "
                   "%P = OpTypePointer Function %A" MAIN(
                       "%a = OpVariable %P Function OpStore %a %b")},
    {spvValidatorOptionsSetAllowLocalSizeId, SPV_ENV_VULKAN_1_1,
     "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" "
     "OpExecutionModeId %main LocalSizeId %one %one %one" TYPES MAIN("")},
    {spvValidatorOptionsSetAllowVulkan32BitBitwise, SPV_ENV_VULKAN_1_1,
     "OpCapability Int64 " COMPUTE TYPES "%long = OpTypeInt 64 0 %big = OpConstant %long 1" MAIN(
         "%bits = OpBitCount %uint %big")},
    {spvValidatorOptionsSetAllowOffsetTextureOperand, SPV_ENV_VULKAN_1_1,
     "OpCapability Sampled1D OpCapability ImageGatherExtended " COMPUTE TYPES
     "%vec4 = OpTypeVector %float 4 %Image = OpTypeImage %float 1D 0 0 0 1 Unknown" MAIN(
         "%image = OpUndef %Image %texel = OpImageFetch %vec4 %image %one Offset %one")},
    {spvValidatorOptionsSetWorkgroupScalarBlockLayout, SPV_ENV_VULKAN_1_2,
     "OpCapability Shader OpCapability WorkgroupMemoryExplicitLayoutKHR "
     "OpExtension \"SPV_KHR_workgroup_memory_explicit_layout\" OpMemoryModel Logical GLSL450 "
     "OpEntryPoint GLCompute %main \"main\" %shared OpExecutionMode %main LocalSize 1 1 1 "
     "OpDecorate %Block Block OpMemberDecorate %Block 0 Offset 8" TYPES
     "%Block = OpTypeStruct %vec3 %P = OpTypePointer Workgroup %Block "
     "%shared = OpVariable %P Workgroup" MAIN("")},
};

static void switches(void) {
  for (size_t row = 0; row < COUNT(SWITCHES); row++) {
    printf("switch %zu\n", row);
    spv_validator_options options = spvValidatorOptionsCreate();
    SWITCHES[row].set(options, true);
    assert(validate(SWITCHES[row].env, SWITCHES[row].text, options) == SPV_SUCCESS);
    SWITCHES[row].set(options, false);
    assert(validate(SWITCHES[row].env, SWITCHES[row].text, options) < 0);
    spvValidatorOptionsDestroy(options);
  }
}

// Each size in this module differs from the others, so a limit that sets the wrong one shows.
static void limits(void) {
  const char* text = COMPUTE TYPES
      "%A = OpTypeStruct %uint %B = OpTypeStruct %A "
      "%C = OpTypeStruct %B %uint %uint %uint %uint %uint %uint "
      "%wide = OpTypeFunction %void %uint %uint %uint %uint %uint %uint "
      "%G = OpTypePointer Private %C %P = OpTypePointer Private %A %L = OpTypePointer Function %A "
      "%g1 = OpVariable %G Private %g2 = OpVariable %G Private %g3 = OpVariable %G Private "
      "%g4 = OpVariable %G Private %zero = OpConstant %uint 0" MAIN(
          "%a = OpVariable %L Function %b = OpVariable %L Function %c = OpVariable %L Function "
          "%d = OpVariable %L Function %e = OpVariable %L Function "
          "%part = OpAccessChain %P %g1 %zero %zero OpSelectionMerge %end None "
          "OpSwitch %one %end 1 %case 2 %case 3 %case 4 %case 5 %case 6 %case 7 %case 8 %case "
          "%case = OpLabel OpBranch %end %end = OpLabel");
  const struct {
    spv_validator_limit limit;
    uint32_t size;
  } sizes[] = {
      {spv_validator_limit_max_control_flow_nesting_depth, 1},
      {spv_validator_limit_max_access_chain_indexes, 2},
      {spv_validator_limit_max_struct_depth, 3},
      {spv_validator_limit_max_global_variables, 4},
      {spv_validator_limit_max_local_variables, 5},
      {spv_validator_limit_max_function_args, 6},
      {spv_validator_limit_max_struct_members, 7},
      {spv_validator_limit_max_switch_branches, 8},
      {spv_validator_limit_max_id_bound, 30},
  };
  for (size_t row = 0; row < COUNT(sizes); row++) {
    printf("limit %zu\n", row);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetUniversalLimit(options, sizes[row].limit, sizes[row].size);
    assert(validate(SPV_ENV_VULKAN_1_0, text, options) == SPV_SUCCESS);
    spvValidatorOptionsSetUniversalLimit(options, sizes[row].limit, sizes[row].size - 1);
    assert(validate(SPV_ENV_VULKAN_1_0, text, options) < 0);
    spvValidatorOptionsDestroy(options);
  }
}

// An array of descriptors in a heap, whose stride is 32.
#define HEAP(type)                                                                        \
  "OpCapability Shader OpCapability UntypedPointersKHR "                                  \
  "OpCapability DescriptorHeapEXT OpExtension \"SPV_KHR_untyped_pointers\" "              \
  "OpExtension \"SPV_EXT_descriptor_heap\" OpMemoryModel Logical GLSL450 "                \
  "OpEntryPoint GLCompute %main \"main\" %heap OpExecutionMode %main LocalSize 1 1 1 "    \
  "OpDecorate %heap BuiltIn ResourceHeapEXT OpDecorateId %list ArrayStrideIdEXT %stride"  \
  TYPES "%stride = OpConstant %uint 32 %descriptor = " type                               \
  " %list = OpTypeRuntimeArray %descriptor %P = OpTypeUntypedPointerKHR UniformConstant " \
  "%heap = OpUntypedVariableKHR %P UniformConstant"                                       \
  MAIN("%part = OpUntypedAccessChainKHR %P %list %heap %one")

static void descriptor_layouts(void) {
  const struct {
    void (*set)(spv_validator_options, uint32_t, uint32_t);
    const char* text;
  } cases[] = {
      {spvValidatorOptionsSetBufferDescriptorLayout, HEAP("OpTypeBufferEXT Uniform")},
      {spvValidatorOptionsSetImageDescriptorLayout,
       HEAP("OpTypeImage %float 2D 0 0 0 1 Unknown")},
      {spvValidatorOptionsSetSamplerDescriptorLayout, HEAP("OpTypeSampler")},
  };
  for (size_t row = 0; row < COUNT(cases); row++) {
    printf("descriptor %zu\n", row);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetTensorDescriptorLayout(options, 64, 64);
    cases[row].set(options, 32, 16);
    assert(validate(SPV_ENV_VULKAN_1_3, cases[row].text, options) == SPV_SUCCESS);
    cases[row].set(options, 64, 64);
    assert(validate(SPV_ENV_VULKAN_1_3, cases[row].text, options) < 0);
    spvValidatorOptionsDestroy(options);
  }
}

int main(void) {
  statuses();
  positions_and_names();
  switches();
  limits();
  descriptor_layouts();
  return 0;
}
