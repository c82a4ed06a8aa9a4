// What the programs on glslang's C++ interface share.
#ifndef SUPPORT_HPP
#define SUPPORT_HPP

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <string>
#include <vector>

#include "support.h"

const EShMessages kVulkan = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

inline EShMessages operator+(EShMessages left, EShMessages right) {
  return static_cast<EShMessages>(left | right);
}

struct Module {
  std::vector<unsigned> words;

  void print(const char* title) const { print_interface(title, words.data(), words.size()); }
  int count(unsigned op) const { return count_op(words.data(), words.size(), op); }
  bool holds(const char* text) const { return holds_text(words.data(), words.size(), text); }
  int get(const char* name, unsigned kind) const {
    return placed(words.data(), words.size(), name, kind);
  }
};

// A shader that keeps its own source.
struct Shader : glslang::TShader {
  Shader(EShLanguage kind, const char* source) : TShader(kind), text(source) {
    setStrings(&text, 1);
  }

  bool check(EShMessages messages = kVulkan) {
    return parse(GetDefaultResources(), 100, false, messages);
  }

  const char* text;
};

inline Module generate(const glslang::TIntermediate* stage,
                       glslang::SpvOptions options = glslang::SpvOptions()) {
  Module module;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*stage, module.words, &logger, &options);
  assert(logger.getAllMessages().empty());
  return module;
}

// Links, maps and generates a shader that has been parsed.
inline Module build(glslang::TShader& shader, glslang::SpvOptions options = glslang::SpvOptions(),
                    EShMessages messages = kVulkan) {
  glslang::TProgram program;
  program.addShader(&shader);
  assert(program.link(messages) && program.mapIO());
  assert(*program.getInfoLog() == 0 && *program.getInfoDebugLog() == 0);
  return generate(program.getIntermediate(shader.getStage()), options);
}

#endif
