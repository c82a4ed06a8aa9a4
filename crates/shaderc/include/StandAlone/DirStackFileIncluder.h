// An includer that reads files, as the `glslang` command does.
#ifndef SPIRANT_GLSLANG_DIR_STACK_FILE_INCLUDER_H
#define SPIRANT_GLSLANG_DIR_STACK_FILE_INCLUDER_H

#include <algorithm>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "../glslang/Public/ShaderLang.h"

SPIRANT_OWN_SYMBOLS {

// `#include "name"` looks beside each file that led to it, the innermost first, and then in the
// added folders, the last first. `#include <name>` finds nothing.
class DirStackFileIncluder : public glslang::TShader::Includer {
 public:
  virtual void pushExternalLocalDirectory(const std::string& folder) { added_.push_back(folder); }
  virtual std::set<std::string> getIncludedFiles() { return included_; }

  IncludeResult* includeLocal(const char* name, const char* from, size_t depth) override {
    const std::string outer = from;
    const size_t slash = outer.find_last_of("/\\");
    open_.resize(depth - 1);
    open_.push_back(slash == std::string::npos ? "." : outer.substr(0, slash));

    std::vector<std::string> folders(open_.rbegin(), open_.rend());
    folders.insert(folders.end(), added_.rbegin(), added_.rend());
    for (const std::string& folder : folders) {
      std::string path = folder + "/" + name;
      std::replace(path.begin(), path.end(), '\\', '/');
      std::ifstream file(path, std::ios::binary);
      // `peek` fails on a folder, where reading it whole would throw.
      if (!file || (file.peek(), file.bad())) continue;

      std::string* text = new std::string(std::istreambuf_iterator<char>(file), {});
      included_.insert(path);
      return new IncludeResult(path, text->data(), text->size(), text);
    }
    return nullptr;
  }

  void releaseInclude(IncludeResult* result) override {
    if (result) delete static_cast<std::string*>(result->userData);
    delete result;
  }

 private:
  std::vector<std::string> added_;
  // The folder of each file that is being read.
  std::vector<std::string> open_;
  std::set<std::string> included_;
};

}  // SPIRANT_OWN_SYMBOLS

#endif
