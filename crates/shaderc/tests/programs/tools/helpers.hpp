// What the C++ programs in this folder share.
#pragma once

#include <set>
#include <spirv-tools/optimizer.hpp>
#include <sstream>

#include "modules.h"

using Words = std::vector<uint32_t>;

inline Words Assemble(const std::string& text, spv_target_env env = SPV_ENV_VULKAN_1_0) {
  spv_binary binary = assemble_for(env, text.c_str());
  const Words words(binary->code, binary->code + binary->wordCount);
  spvBinaryDestroy(binary);
  return words;
}

inline std::string Text(const Words& words) {
  std::string text;
  const bool is_read = spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(words, &text);
  assert(is_read);
  return text;
}

inline bool Contains(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

inline bool Has(const Words& words, const char* part) { return Contains(Text(words), part); }

inline bool IsValid(const Words& words) {
  return spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Validate(words);
}

// The locations, sets, bindings and SpecIds of a module, in an order that ids do not affect.
inline std::string Interface(const Words& words) {
  std::multiset<std::string> decorations;
  std::istringstream lines(Text(words));
  for (std::string line; std::getline(lines, line);) {
    for (const char* name : {"Location ", "DescriptorSet ", "Binding ", "SpecId "}) {
      if (Contains(line, name)) decorations.insert(line.substr(line.find(name)));
    }
  }
  std::string list;
  for (const std::string& decoration : decorations) list += decoration + "; ";
  return list;
}

// A consumer that adds each message to a log.
inline spvtools::MessageConsumer Into(std::string& log) {
  return [&log](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    log += std::string(message) + "\n";
  };
}
