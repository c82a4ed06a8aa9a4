// The validator and the optimizer as glslang runs them. They need ENABLE_OPT to be 1, and a
// program that calls them links the libraries of SPIRV-Tools too.
#ifndef GLSLANG_SPV_TOOLS_H
#define GLSLANG_SPV_TOOLS_H

#include "GlslangToSpv.h"

#if defined(ENABLE_OPT) && ENABLE_OPT

#include <ostream>
#include <unordered_set>

#include "../../spirv-tools/optimizer.hpp"
#include "disassemble.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {

inline spv_target_env MapToSpirvToolsEnv(const SpvVersion& version, spv::SpvBuildLogger*) {
  switch (version.vulkan) {
    case 0:
      return version.openGl ? SPV_ENV_OPENGL_4_5 : SPV_ENV_UNIVERSAL_1_0;
    case EShTargetVulkan_1_0:
      return SPV_ENV_VULKAN_1_0;
    case EShTargetVulkan_1_1:
      return version.spv == EShTargetSpv_1_4 ? SPV_ENV_VULKAN_1_1_SPIRV_1_4 : SPV_ENV_VULKAN_1_1;
    case EShTargetVulkan_1_2:
      return SPV_ENV_VULKAN_1_2;
    case EShTargetVulkan_1_3:
      return SPV_ENV_VULKAN_1_3;
    default:
      return SPV_ENV_VULKAN_1_4;
  }
}

inline spv_target_env MapToSpirvToolsEnv(const TIntermediate& intermediate,
                                         spv::SpvBuildLogger* logger) {
  return MapToSpirvToolsEnv(intermediate.getSpv(), logger);
}

namespace spirant_detail {

inline spvtools::MessageConsumer ErrorsTo(spv::SpvBuildLogger* logger) {
  return [logger](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
    if (logger && level <= SPV_MSG_ERROR) logger->error(text);
  };
}

// Lets `prepare` register passes, and runs them. After an error the words are as they were.
template <typename Prepare>
bool Optimize(spv_target_env env, std::vector<unsigned int>& words, spv::SpvBuildLogger* logger,
              Prepare prepare) {
  spvtools::Optimizer optimizer(env);
  optimizer.SetMessageConsumer(ErrorsTo(logger));
  prepare(optimizer);
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  return optimizer.Run(words.data(), words.size(), &words, options);
}

}  // namespace spirant_detail

inline void SpirvToolsDisassemble(std::ostream& out, const std::vector<unsigned int>& words,
                                  spv_target_env = SPV_ENV_UNIVERSAL_1_3) {
  spv::Disassemble(out, words);
}

inline void SpirvToolsValidate(const TIntermediate& intermediate, std::vector<unsigned int>& words,
                               spv::SpvBuildLogger* logger, bool is_before_legalization) {
  spvtools::SpirvTools tools(MapToSpirvToolsEnv(intermediate, logger));
  tools.SetMessageConsumer(spirant_detail::ErrorsTo(logger));
  spvtools::ValidatorOptions options;
  options.SetBeforeHlslLegalization(is_before_legalization);
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  tools.Validate(words.data(), words.size(), options);
}

inline void SpirvToolsTransform(const TIntermediate& intermediate, std::vector<unsigned int>& words,
                                spv::SpvBuildLogger* logger, const SpvOptions* options,
                                bool /* is_before_legalization */) {
  const SpvOptions given = options ? *options : SpvOptions();
  spirant_detail::Optimize(MapToSpirvToolsEnv(intermediate, logger), words, logger,
                           [&](spvtools::Optimizer& optimizer) {
                             if (given.stripDebugInfo)
                               optimizer.RegisterPassFromFlag("--strip-debug");
                             optimizer.RegisterPassFromFlag(given.optimizeSize ? "-Os" : "-O");
                           });
}

inline void SpirvToolsStripDebugInfo(const TIntermediate& intermediate,
                                     std::vector<unsigned int>& words,
                                     spv::SpvBuildLogger* logger) {
  spirant_detail::Optimize(MapToSpirvToolsEnv(intermediate, logger), words, logger,
                           [](spvtools::Optimizer& optimizer) {
                             optimizer.RegisterPass(spvtools::CreateStripDebugInfoPass());
                           });
}

inline void SpirvToolsEliminateDeadInputComponents(spv_target_env env,
                                                   std::vector<unsigned int>& words,
                                                   spv::SpvBuildLogger* logger) {
  spirant_detail::Optimize(env, words, logger, [](spvtools::Optimizer& optimizer) {
    optimizer.RegisterPass(spvtools::CreateEliminateDeadInputComponentsPass());
    optimizer.RegisterPass(spvtools::CreateAggressiveDCEPass());
  });
}

// Adds the inputs that a stage reads to the two sets.
inline bool SpirvToolsAnalyzeDeadOutputStores(spv_target_env env, std::vector<unsigned int>& words,
                                              std::unordered_set<uint32_t>* locations,
                                              std::unordered_set<uint32_t>* built_ins,
                                              spv::SpvBuildLogger* logger) {
  return spirant_detail::Optimize(env, words, logger, [&](spvtools::Optimizer& optimizer) {
    optimizer.RegisterPass(spvtools::CreateAnalyzeLiveInputPass(locations, built_ins));
  });
}

// Removes what the stage before it writes to any other output.
inline void SpirvToolsEliminateDeadOutputStores(spv_target_env env,
                                                std::vector<unsigned int>& words,
                                                std::unordered_set<uint32_t>* locations,
                                                std::unordered_set<uint32_t>* built_ins,
                                                spv::SpvBuildLogger* logger) {
  spirant_detail::Optimize(env, words, logger, [&](spvtools::Optimizer& optimizer) {
    optimizer.RegisterPass(spvtools::CreateEliminateDeadOutputStoresPass(locations, built_ins));
    optimizer.RegisterPass(spvtools::CreateAggressiveDCEPass(false, true));
  });
}

}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif  // ENABLE_OPT
#endif
