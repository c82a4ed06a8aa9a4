// Compiles and optimizes a shader through the C++ interfaces. The function gives the module's
// generator, or -1 after a failure.

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <spirv-tools/optimizer.hpp>

extern "C" int compile_and_optimize() {
  const char* source = "#version 450\nvoid main() { int unused = 1; }";
  glslang::InitializeProcess();
  glslang::TShader shader(EShLangCompute);
  shader.setStrings(&source, 1);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  if (!shader.parse(GetDefaultResources(), 100, false, EShMsgDefault)) return -1;

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgDefault)) return -1;
  std::vector<unsigned> words;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words);

  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  std::vector<unsigned> optimized;
  optimizer.RegisterPerformancePasses();
  if (!optimizer.Run(words.data(), words.size(), &optimized)) return -1;
  return optimized.size() < words.size() ? static_cast<int>(optimized[2] >> 16) : -1;
}
