// The calls of engines, emulators and shader tools. Each prints the interface that it ends with.

// Some declare these classes before they include the headers.
namespace spvtools {
class Optimizer;
class SpirvTools;
}  // namespace spvtools

#include "helpers.hpp"

static void Report(const char* user, const Words& words) {
  assert(IsValid(words));
  printf("%s: %s\n", user, Interface(words).c_str());
}

// It validates what it generates, and lists a module that fails.
static void Skia(const Words& valid) {
  std::string log;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_0);
  tools.SetMessageConsumer(Into(log));
  assert(tools.IsValid() && tools.Validate(valid.data(), valid.size()) && log.empty());

  const Words invalid = Assemble(INVALID_SHADER);
  assert(!tools.Validate(invalid.data(), invalid.size()) && Contains(log, "OpFAdd"));

  uint32_t options = spvtools::SpirvTools::kDefaultDisassembleOption;
  options |= SPV_BINARY_TO_TEXT_OPTION_COMMENT | SPV_BINARY_TO_TEXT_OPTION_INDENT |
             SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT;
  for (const Words& words : {valid, invalid}) {
    std::string text;
    assert(tools.Disassemble(words.data(), words.size(), &text, options));
    printf("%s", text.c_str());
  }
}

// It picks the passes that leave loops as WebGL needs them, and optimizes in place.
static void SokolTools(Words words) {
  using namespace spvtools;
  Optimizer optimizer(SPV_ENV_UNIVERSAL_1_2);
  optimizer.SetMessageConsumer(
      [](spv_message_level_t, const char*, const spv_position_t&, const char*) { assert(false); });
  optimizer.RegisterPass(CreateDeadBranchElimPass())
      .RegisterPass(CreateEliminateDeadFunctionsPass())
      .RegisterPass(CreateScalarReplacementPass())
      .RegisterPass(CreateLocalAccessChainConvertPass())
      .RegisterPass(CreateLocalSingleBlockLoadStoreElimPass())
      .RegisterPass(CreateLocalSingleStoreElimPass())
      .RegisterPass(CreateIfConversionPass())
      .RegisterPass(CreateSimplificationPass())
      .RegisterPass(CreateVectorDCEPass())
      .RegisterPass(CreateDeadInsertElimPass())
      .RegisterPass(CreateRedundancyEliminationPass())
      .RegisterPass(CreateAggressiveDCEPass(true))
      .RegisterPass(CreateCFGCleanupPass());
  OptimizerOptions options;
  options.set_run_validator(false);
  assert(optimizer.Run(words.data(), words.size(), &words, options));
  Report("sokol-tools", words);

  std::string text;
  SpirvTools(SPV_ENV_OPENGL_4_5).Disassemble(words, &text, SpirvTools::kDefaultDisassembleOption);
  assert(Contains(text, "OpLoopMerge") && Contains(text, "OpFunctionCall"));
}

// Its source has this list in a comment.
static void Rpcs3(Words words) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  optimizer.RegisterPass(spvtools::CreateUnifyConstantPass());
  optimizer.RegisterPass(spvtools::CreateMergeReturnPass());
  optimizer.RegisterPass(spvtools::CreateAggressiveDCEPass());
  assert(optimizer.Run(words.data(), words.size(), &words));
  Report("RPCS3", words);
}

// One optimizer serves all stages. Its target and passes are set for each.
static void VulkanSceneGraph(const Words& words) {
  std::string log;
  std::unique_ptr<spvtools::Optimizer> optimizer(new spvtools::Optimizer(SPV_ENV_VULKAN_1_0));
  optimizer->SetMessageConsumer(Into(log));
  Words later = Assemble(FRAGMENT_SHADER, SPV_ENV_VULKAN_1_1);
  Words result;
  assert(!optimizer->Run(later.data(), later.size(), &result) && !log.empty());

  for (const Words& stage : {words, later}) {
    optimizer->SetTargetEnv(SPV_ENV_VULKAN_1_1);
    optimizer->RegisterPerformancePasses(true);
    assert(optimizer->Run(stage.data(), stage.size(), &result));
    assert(optimizer->GetPassNames().empty() && !Has(result, "OpFunctionCall"));
    Report("VulkanSceneGraph", result);
  }
}

// Godot checks a pipeline against every resource that the source declares, so it would keep them.
static void KeepingResources(const Words& words) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  spvtools::OptimizerOptions options;
  options.set_preserve_bindings(true);
  options.set_preserve_spec_constants(true);
  Words result;
  assert(optimizer.RegisterSizePasses().Run(words.data(), words.size(), &result, options));
  assert(Has(result, "Binding 5") && Has(result, "SpecId 7"));
  Report("keeping resources", result);
}

// Forks of Azahar and shadPS4 check and optimize the modules that they emit.
static void Emulators(const Words& words) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  assert(tools.Validate(words));

  spvtools::Optimizer optimizer{SPV_ENV_VULKAN_1_3};
  optimizer.RegisterLegalizationPasses().RegisterPerformancePasses().RegisterSizePasses();
  Words result;
  assert(optimizer.Run(words.data(), words.size(), &result) && result.size() < words.size());
  Report("emulators", result);
}

// Vulkan SC's tools look for an entry point with the parser.
static void FindEntryPoint(const Words& words) {
  std::string name;
  uint32_t bound = 0;
  auto on_header = [&](const spv_endianness_t, const spv_parsed_header_t& header) {
    bound = header.bound;
    return SPV_SUCCESS;
  };
  auto on_instruction = [&](const spv_parsed_instruction_t& instruction) {
    if (strcmp(spvOpcodeString(instruction.opcode), "EntryPoint") == 0) {
      name = reinterpret_cast<const char*>(instruction.words + instruction.operands[2].offset);
    }
    return SPV_SUCCESS;
  };
  assert(spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Parse(words, on_header, on_instruction));
  assert(name == "main" && bound == words[3]);
}

// The consumer of a context also hears the C functions, and follows the context when it moves.
static void ContextWithConsumer() {
  spvtools::Context first(SPV_ENV_VULKAN_1_0);
  first.SetMessageConsumer([](spv_message_level_t level, const char* source,
                              const spv_position_t& position, const char*) {
    printf("level %d from %s at %zu\n", level, source, position.index);
  });
  const spvtools::Context second(std::move(first));
  const Words words = Assemble(INVALID_SHADER);
  assert(spvValidateBinary(second.CContext(), words.data(), words.size(), nullptr) < 0);
}

int main() {
  const Words words = Assemble(FRAGMENT_SHADER);
  Words again = {1};
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_0);
  assert(!tools.Assemble("OpNothing", &again) && again == Words{1});
  assert(tools.Assemble(FRAGMENT_SHADER, &again) && again.size() == words.size());

  Skia(words);
  SokolTools(words);
  Rpcs3(words);
  VulkanSceneGraph(words);
  KeepingResources(words);
  Emulators(words);
  FindEntryPoint(words);
  ContextWithConsumer();
  return 0;
}
