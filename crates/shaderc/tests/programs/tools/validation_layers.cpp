// The calls of the Vulkan validation layers: they validate a module for a device's features, apply
// a pipeline's specialization constants, and validate again.
#include "helpers.hpp"

// The length of its shared array is `count - 2`. One decoration comes through a group.
static const char SHADER[] =
    "OpCapability Int64 OpCapability Int16 " COMPUTE
    "OpName %List \"List\" OpDecorate %count SpecId 0 OpDecorate %is_on SpecId 1 "
    "OpDecorate %big SpecId 2 OpDecorate %small SpecId 3 OpDecorate %size BuiltIn WorkgroupSize "
    "OpDecorate %group RelaxedPrecision %group = OpDecorationGroup OpGroupDecorate %group %list"
    TYPES
    "%bool = OpTypeBool %long = OpTypeInt 64 0 %short = OpTypeInt 16 1 %two = OpConstant %uint 2 "
    "%uvec3 = OpTypeVector %uint 3 %count = OpSpecConstant %uint 8 "
    "%is_on = OpSpecConstantFalse %bool %big = OpSpecConstant %long 0 "
    "%small = OpSpecConstant %short 0 %length = OpSpecConstantOp %uint ISub %count %two "
    "%width = OpSpecConstantOp %uint Select %is_on %count %one "
    "%size = OpSpecConstantComposite %uvec3 %width %one %one "
    "%List = OpTypeArray %float %length %P = OpTypePointer Workgroup %List "
    "%list = OpVariable %P Workgroup" MAIN("");

static const spv_target_env TARGET = SPV_ENV_VULKAN_1_1_SPIRV_1_4;

static void EnableFeatures(spvtools::ValidatorOptions& options) {
  options.SetRelaxBlockLayout(true);
  options.SetUniformBufferStandardLayout(true);
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  options.SetAllowLocalSizeId(true);
  options.SetAllowOffsetTextureOperand(true);
  options.SetAllowVulkan32BitBitwise(true);
  options.SetBufferDescriptorLayout(16, 16);
  options.SetImageDescriptorLayout(64, 32);
  options.SetSamplerDescriptorLayout(32, 32);
  options.SetTensorDescriptorLayout(32, 32);
  options.SetFriendlyNames(false);
}

// What the layers report: nothing, the VUID that the message starts with, or one of their own.
static std::string Verdict(const Words& words, const spvtools::ValidatorOptions& options) {
  spv_context context = spvContextCreate(TARGET);
  spv_const_binary_t binary{words.data(), words.size()};
  spv_diagnostic diagnostic = nullptr;
  const spv_result_t status = spvValidateWithOptions(context, options, &binary, &diagnostic);

  std::string verdict = "valid";
  if (status != SPV_SUCCESS) {
    const std::string message = diagnostic->error;
    const bool has_vuid = message.compare(0, 5, "[VUID") == 0;
    verdict = has_vuid ? message.substr(1, message.find("] ") - 1) : "no VUID";
  }
  printf("%d %s\n", status, verdict.c_str());
  spvDiagnosticDestroy(diagnostic);
  spvContextDestroy(context);
  return verdict;
}

using Values = std::unordered_map<uint32_t, Words>;

static Words Specialize(const Words& words, const Values& values,
                        const spvtools::ValidatorOptions& options, bool skips_validation) {
  std::string log;
  spvtools::Optimizer optimizer(TARGET);
  optimizer.SetMessageConsumer(Into(log));
  optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(values));
  optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
  optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
  Words result;
  assert(optimizer.Run(words.data(), words.size(), &result, options, skips_validation));
  assert(log.empty() && !Has(result, "Spec"));
  return result;
}

int main() {
  spvtools::ValidatorOptions options;
  EnableFeatures(options);

  const Words words = Assemble(SHADER);
  assert(Verdict(words, options) == "valid");
  assert(Verdict(Assemble(INVALID_SHADER), options) == "no VUID");
  const Words lower_left = Assemble(
      "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %main \"main\" "
      "OpExecutionMode %main OriginLowerLeft" TYPES MAIN(""));
  assert(Verdict(lower_left, options) == "VUID-StandaloneSpirv-OriginLowerLeft-04653");

  spvtools::Optimizer flattener(TARGET);
  flattener.RegisterPass(spvtools::CreateFlattenDecorationPass());
  Words flat;
  assert(flattener.Run(words.data(), words.size(), &flat, spvtools::ValidatorOptions(), true));
  assert(!Has(flat, "OpGroupDecorate") && Has(flat, "RelaxedPrecision"));
  printf("%s\n", Interface(flat).c_str());

  const Values values = {{0, {34}}, {1, {1}}, {2, {5, 1}}, {3, {0xFFFE}}, {99, {1}}};
  const Words special = Specialize(flat, values, options, true);
  assert(Verdict(special, options) == "valid");
  for (const char* part : {"%List = OpTypeArray %float %uint_32", "%v3uint %uint_34",
                           "OpConstant %ulong 4294967301", "OpConstant %short -2"}) {
    assert(Has(special, part));
  }
  assert(Has(Specialize(flat, {}, options, true), "%List = OpTypeArray %float %uint_6"));

  // Values that make the array empty are for the validator to report, and not the optimizer.
  for (bool skips_validation : {true, false}) {
    assert(Verdict(Specialize(flat, {{0, {2}}}, options, skips_validation), options) != "valid");
  }
  return 0;
}
