// The validator, the optimizer and the disassembler through glslang's own headers.
#define ENABLE_OPT 1
#include <glslang/SPIRV/SpvTools.h>
#include <glslang/SPIRV/disassemble.h>

#include <sstream>

#include "support.hpp"

using namespace glslang;

int main() {
  InitializeProcess();
  Shader fragment(EShLangFragment, FRAGMENT);
  fragment.setEnvClient(EShClientVulkan, EShTargetVulkan_1_1);
  fragment.setEnvTarget(EShTargetSpv, EShTargetSpv_1_3);
  assert(fragment.check());
  Module module = build(fragment);
  const TIntermediate& stage = *fragment.getIntermediate();

  spv::SpvBuildLogger logger;
  assert(MapToSpirvToolsEnv(stage, &logger) == SPV_ENV_VULKAN_1_1);
  SpirvToolsValidate(stage, module.words, &logger, false);
  std::ostringstream text;
  SpirvToolsDisassemble(text, module.words);
  assert(text.str().find("OpEntryPoint Fragment %main") != std::string::npos);
  text.str("");
  spv::Disassemble(text, module.words);
  assert(text.str().find("EntryPoint Fragment") != std::string::npos);

  SpvOptions options;
  options.optimizeSize = true;
  SpirvToolsTransform(stage, module.words, &logger, &options, false);
  assert(module.count(OP_FUNCTION) == 1);
  module.print("optimized");

  // The fragment shader reads only location 0.
  std::unordered_set<uint32_t> locations;
  std::unordered_set<uint32_t> built_ins;
  const spv_target_env env = SPV_ENV_VULKAN_1_1;
  assert(SpirvToolsAnalyzeDeadOutputStores(env, module.words, &locations, &built_ins, &logger));
  assert(locations == std::unordered_set<uint32_t>{0});
  Shader vertex(EShLangVertex, "#version 450\nlayout(location = 0) out vec2 uv;\n"
                               "layout(location = 1) out float spare;\n"
                               "void main() { uv = vec2(0); spare = 1; }");
  assert(vertex.check());
  Module earlier = build(vertex);
  SpirvToolsEliminateDeadOutputStores(env, earlier.words, &locations, &built_ins, &logger);
  SpirvToolsEliminateDeadInputComponents(env, earlier.words, &logger);
  earlier.print("without the unread output");

  SpirvToolsStripDebugInfo(stage, module.words, &logger);
  assert(module.count(OP_NAME) == 0 && logger.getAllMessages().empty());

  module.words.pop_back();
  SpirvToolsValidate(stage, module.words, &logger, false);
  assert(logger.getAllMessages().find("error: ") == 0);
  FinalizeProcess();
}
