// Gathers the messages of generating a module.
#ifndef GLSLANG_SPIRV_LOGGER_H
#define GLSLANG_SPIRV_LOGGER_H

#include <string>
#include <vector>

#include "../spirant/functions.h"

namespace spv {
SPIRANT_OWN_SYMBOLS {
class SpvBuildLogger {
 public:
  SpvBuildLogger() {}
  SpvBuildLogger(const SpvBuildLogger&) = delete;

  // These two keep each text once.
  void tbdFunctionality(const std::string& text) {
    addOnce(planned_, "TBD functionality: " + text);
  }
  void missingFunctionality(const std::string& text) {
    addOnce(missing_, "Missing functionality: " + text);
  }
  void warning(const std::string& text) { warnings_ += "warning: " + text + "\n"; }
  void error(const std::string& text) { errors_ += "error: " + text + "\n"; }

  std::string getAllMessages() const { return planned_ + missing_ + warnings_ + errors_; }

 private:
  static void addOnce(std::string& lines, const std::string& line) {
    if (lines.find(line + "\n") == std::string::npos) lines += line + "\n";
  }

  std::string planned_;
  std::string missing_;
  std::string warnings_;
  std::string errors_;
};

}  // SPIRANT_OWN_SYMBOLS
}  // namespace spv

#endif
