// Null and misordered calls, options that cannot be honoured, and callbacks that throw. Many of
// these crash the reference.
#include <spirv-tools/linker.hpp>

#include "helpers.hpp"

using namespace spvtools;

// Checks that a call has failed with a message, and frees that.
static void ExpectFailure(spv_result_t status, spv_diagnostic* diagnostic, const char* part) {
  assert(status != SPV_SUCCESS && Contains((*diagnostic)->error, part));
  spvDiagnosticDestroy(*diagnostic);
}

static void NullsInC(const Words& words) {
  const Context owner(SPV_ENV_VULKAN_1_0);
  const spv_context context = owner.CContext();
  const uint32_t* code = words.data();
  const size_t count = words.size();
  spv_const_binary_t view = {code, count};
  spv_binary binary = nullptr;
  spv_text text = nullptr;
  spv_diagnostic report = nullptr;

  ExpectFailure(spvTextToBinary(nullptr, "OpNop", 5, &binary, &report), &report, "context");
  ExpectFailure(spvTextToBinary(context, nullptr, 5, &binary, &report), &report, "text is null");
  ExpectFailure(spvTextToBinary(context, "OpNop", 5, nullptr, &report), &report, "null");
  ExpectFailure(spvTextToBinaryWithOptions(context, "", 0, 4, &binary, &report), &report, "0x4");
  ExpectFailure(spvBinaryToText(nullptr, code, count, 0, &text, &report), &report, "context");
  ExpectFailure(spvBinaryToText(context, nullptr, count, 0, &text, &report), &report, "header");
  ExpectFailure(spvBinaryToText(context, code, count, 0, nullptr, &report), &report, "null");
  ExpectFailure(spvBinaryToText(context, code, count, 0x800, &text, &report), &report, "0x800");
  ExpectFailure(spvValidate(nullptr, &view, &report), &report, "context");
  ExpectFailure(spvValidate(context, nullptr, &report), &report, "null");
  ExpectFailure(spvValidateWithOptions(context, nullptr, &view, &report), &report, "options");
  ExpectFailure(spvValidateBinary(context, nullptr, count, &report), &report, "header");
  ExpectFailure(spvBinaryParse(nullptr, nullptr, code, count, nullptr, nullptr, &report), &report,
                "context");
  assert(!binary && !text);

  ValidatorOptions options;
  options.SetUniversalLimit(static_cast<spv_validator_limit>(15), 1);
  ExpectFailure(spvValidateWithOptions(context, options, &view, &report), &report, "limit");

  assert(!spvContextCreate(SPV_ENV_MAX) && !spvTargetEnvDescription(SPV_ENV_MAX)[0]);
  assert(spvParseTargetEnv("vulkan1.0", nullptr) && spvParseVulkanEnv(0, 0, nullptr));
  assert(!spvDiagnosticCreate(nullptr, nullptr));
  assert(spvDiagnosticPrint(nullptr) == SPV_ERROR_INVALID_DIAGNOSTIC);

  spvValidatorOptionsSetUniversalLimit(nullptr, spv_validator_limit_max_id_bound, 1);
  spvValidatorOptionsSetScalarBlockLayout(nullptr, true);
  spvValidatorOptionsSetFriendlyNames(nullptr, true);
  spvValidatorOptionsSetImageDescriptorLayout(nullptr, 1, 1);
  spvOptimizerOptionsSetRunValidator(nullptr, true);
  spvOptimizerOptionsSetValidatorOptions(OptimizerOptions(), nullptr);
  spvReducerOptionsSetStepLimit(nullptr, 1);
  spvContextDestroy(nullptr);
  spvValidatorOptionsDestroy(nullptr);
  spvOptimizerOptionsDestroy(nullptr);
  spvReducerOptionsDestroy(nullptr);
  spvFuzzerOptionsDestroy(nullptr);
}

static void NullsInTheOptimizerOfC(const Words& words) {
  spv_binary binary = nullptr;
  spvOptimizerSetMessageConsumer(nullptr, nullptr);
  spvOptimizerRegisterPerformancePasses(nullptr);
  assert(!spvOptimizerRegisterPassFromFlag(nullptr, "-O"));
  assert(spvOptimizerRun(nullptr, words.data(), words.size(), &binary, nullptr) < 0);
  spvOptimizerDestroy(nullptr);

  spv_optimizer_t* optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_0);
  assert(!spvOptimizerRegisterPassFromFlag(optimizer, nullptr));
  assert(!spvOptimizerRegisterPassesFromFlags(optimizer, nullptr, 2));
  assert(spvOptimizerRun(optimizer, nullptr, 9, &binary, nullptr) < 0);
  assert(spvOptimizerRun(optimizer, words.data(), words.size(), nullptr, nullptr) < 0 && !binary);
  assert(spvOptimizerRun(optimizer, words.data(), words.size(), &binary, nullptr) == SPV_SUCCESS);
  spvOptimizerDestroy(optimizer);
  assert(binary->wordCount == words.size());
  spvBinaryDestroy(binary);
}

static void NullsInCpp(const Words& words) {
  SpirvTools unknown(SPV_ENV_WEBGPU_0);
  assert(!unknown.IsValid() && !unknown.Validate(words));

  SpirvTools tools(SPV_ENV_VULKAN_1_0);
  tools.SetMessageConsumer(nullptr);
  assert(!tools.Assemble("OpNop", nullptr) && !tools.Disassemble(words, nullptr));
  assert(!tools.Validate(Words()) && tools.Parse(words, nullptr, nullptr));

  std::string log;
  Context context(SPV_ENV_VULKAN_1_0);
  context.SetMessageConsumer(Into(log));
  Words result;
  assert(Link(context, {words}, nullptr) < 0 && Link(context, nullptr, nullptr, 2, &result) < 0);
  LinkerOptions variants;
  variants.SetFnVarTargetsCsv("module,target,features");
  assert(Link(context, {words}, &result, variants) == SPV_UNSUPPORTED && Contains(log, "variants"));

  const Context heir(std::move(context));
  assert(Link(context, {words}, &result) == SPV_ERROR_INVALID_POINTER && result.empty());
}

// The message of a run that fails, and leaves its output alone.
static std::string Refusal(Optimizer::PassToken&& pass, const Words& words,
                           spv_target_env env = SPV_ENV_VULKAN_1_0) {
  std::string log;
  Optimizer optimizer(env);
  optimizer.SetMessageConsumer(Into(log));
  Words result = {1};
  assert(!optimizer.RegisterPass(std::move(pass)).Run(words.data(), words.size(), &result));
  assert(result == Words{1});
  return log;
}

static void PassesThatCannotRun(const Words& words) {
  const std::unordered_map<uint32_t, Words> too_wide = {{7, {1, 2}}};
  const std::unordered_map<uint32_t, std::string> no_number = {{7, "many"}};
  assert(Contains(Refusal(CreateSetSpecConstantDefaultValuePass(too_wide), words), "64 bits"));
  assert(Contains(Refusal(CreateSetSpecConstantDefaultValuePass(no_number), words), "`many`"));
  assert(Contains(Refusal(CreateLoopUnrollPass(false), words), "factor"));
  assert(Contains(Refusal(CreateStructPackingPass(nullptr, nullptr), words), "needs a value"));
  assert(Contains(Refusal(CreateStructPackingPass("Light", "std1"), words), "std1"));
  assert(Contains(Refusal(CreateAnalyzeLiveInputPass(nullptr, nullptr), words), "null"));
  assert(Contains(Refusal(CreateEliminateDeadOutputStoresPass(nullptr, nullptr), words), "null"));

  Optimizer::PassToken pass = CreateCCPPass();
  assert(Contains(Refusal(std::move(pass), words, SPV_ENV_WEBGPU_0), "not a target"));
  assert(Contains(Refusal(std::move(pass), words), "twice"));

  std::string log;
  Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  optimizer.SetMessageConsumer(Into(log));
  assert(!optimizer.RegisterPassFromFlag("--loop-peeling") && Contains(log, "not implemented"));
  assert(!optimizer.Run(words.data(), words.size(), nullptr));
}

#ifdef __cpp_exceptions
template <typename Call>
static bool Throws(Call call) {
  try {
    call();
  } catch (int) {
    return true;
  }
  return false;
}

static void CallbacksThatThrow(const Words& words) {
  auto consumer = [](spv_message_level_t, const char*, const spv_position_t&, const char*) {
    throw 1;
  };
  SpirvTools tools(SPV_ENV_VULKAN_1_0);
  tools.SetMessageConsumer(consumer);
  assert(Throws([&] { tools.Validate(Words()); }));

  int calls = 0;
  auto parser = [&](const spv_parsed_instruction_t&) -> spv_result_t { throw ++calls; };
  assert(Throws([&] { tools.Parse(words, nullptr, parser); }) && calls == 1);

  Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  optimizer.SetMessageConsumer(consumer);
  Words result;
  assert(Throws([&] { optimizer.Run(words.data(), 3, &result); }));

  Context context(SPV_ENV_VULKAN_1_0);
  context.SetMessageConsumer(consumer);
  assert(Throws([&] { Link(context, {}, &result); }));
  assert(spvValidateBinary(context.CContext(), words.data(), 3, nullptr) < 0);
}
#endif

int main() {
  const Words words = Assemble(FRAGMENT_SHADER);
  NullsInC(words);
  NullsInTheOptimizerOfC(words);
  NullsInCpp(words);
  PassesThatCannotRun(words);
#ifdef __cpp_exceptions
  CallbacksThatThrow(words);
#endif
  return 0;
}
