// Generates the module of a stage.
#ifndef SPIRANT_GLSLANG_TO_SPV_H
#define SPIRANT_GLSLANG_TO_SPV_H

#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "../Public/ShaderLang.h"
#include "Logger.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {

// `glslang_spv_options_t` says what each does.
struct SpvOptions {
  bool generateDebugInfo = false;
  bool stripDebugInfo = false;
  bool disableOptimizer = true;
  bool optimizeSize = false;
  bool optimizePerformance = false;
  bool disassemble = false;
  bool validate = false;
  bool emitNonSemanticShaderDebugInfo = false;
  bool emitNonSemanticShaderDebugSource = false;
  bool compileOnly = false;
  bool optimizerAllowExpandedIDBound = false;
  const char* compilerSignature = nullptr;
  const char* commandLineArguments = nullptr;
  const char* currentWorkingDirectory = nullptr;
};

// Appends the module to `words`. If there is no valid one, it appends nothing, and the reason goes
// to the logger, or without one to standard error.
inline void GlslangToSpv(const TIntermediate& intermediate, std::vector<unsigned int>& words,
                         spv::SpvBuildLogger* logger, SpvOptions* options = nullptr) {
  const SpvOptions given = options ? *options : SpvOptions();
  const spirant_detail::Output output = intermediate.generate(
      {given.generateDebugInfo, given.stripDebugInfo, given.disableOptimizer, given.optimizeSize,
       given.optimizePerformance, given.disassemble, given.validate,
       given.emitNonSemanticShaderDebugInfo, given.emitNonSemanticShaderDebugSource,
       given.compileOnly, given.optimizerAllowExpandedIDBound, given.compilerSignature,
       given.commandLineArguments, given.currentWorkingDirectory});

  if (output->count != 0) {
    words.insert(words.end(), output->words, output->words + output->count);
  } else if (logger) {
    logger->error(output->text);
  } else {
    std::fputs(output->text, stderr);
  }
}

inline void GlslangToSpv(const TIntermediate& intermediate, std::vector<unsigned int>& words,
                         SpvOptions* options = nullptr) {
  GlslangToSpv(intermediate, words, nullptr, options);
}

// The latest version of SPIR-V.
inline void GetSpirvVersion(std::string& text) { text = "0x00010600, Revision 1"; }
// The lower half of the generator word in a module's header.
inline int GetSpirvGeneratorVersion() { return 0; }

namespace spirant_detail {

// With its default settings, Visual Studio refuses `fopen`.
inline bool WriteFile(const char* path, const void* bytes, size_t size) {
  if (!path) return false;
  std::ofstream file(path, std::ios::binary);
  file.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
  file.close();
  return !file.fail();
}

}  // namespace spirant_detail

inline bool OutputSpvBin(const std::vector<unsigned int>& words, const char* path) {
  return spirant_detail::WriteFile(path, words.data(), words.size() * sizeof(unsigned int));
}

// Writes the words as numbers of C, and with a name as the definition of an array.
inline bool OutputSpvHex(const std::vector<unsigned int>& words, const char* path,
                         const char* name) {
  std::string text = name ? "#pragma once\nconst uint32_t " + std::string(name) + "[] = {\n" : "";
  for (size_t index = 0; index < words.size(); ++index) {
    const bool is_last = index + 1 == words.size();
    char number[16];
    std::snprintf(number, sizeof number, "%s0x%08x%s", index % 8 == 0 ? "\t" : "", words[index],
                  is_last          ? "\n"
                  : index % 8 == 7 ? ",\n"
                                   : ",");
    text += number;
  }
  if (name) text += "};\n";
  return spirant_detail::WriteFile(path, text.data(), text.size());
}

}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif
