// `TIntermediate`: a stage that a module can be generated for.
#ifndef SPIRANT_GLSLANG_INTERMEDIATE_H
#define SPIRANT_GLSLANG_INTERMEDIATE_H

#include <cstring>
#include <memory>

#include "../MachineIndependent/Versions.h"
#include "enumerations.h"
#include "functions.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {
namespace spirant_detail {

// Shaders, programs and intermediates share the library's objects, so they may be destroyed in
// any order.
using SharedShader = std::shared_ptr<spirant_glslang_shader>;
using SharedProgram = std::shared_ptr<spirant_glslang_program>;

inline SharedProgram NewProgram(spirant_glslang_shader* alone) {
  return SharedProgram(spirant_glslang_program_create(alone), spirant_glslang_program_delete);
}

struct DeleteOutput {
  void operator()(spirant_glslang_output* output) const { spirant_glslang_output_delete(output); }
};
using Output = std::unique_ptr<spirant_glslang_output, DeleteOutput>;

inline size_t Length(const char* text) { return text ? std::strlen(text) : 0; }

}  // namespace spirant_detail

// It holds no syntax tree.
class TIntermediate {
 public:
  EShLanguage getStage() const { return stage_; }
  const SpvVersion& getSpv() const { return version_; }

  // What debug information gives as the source.
  void setSourceFile(const char* name) {
    spirant_glslang_shader_set(shader_.get(), spirant_glslang_source_file, 0, name,
                               spirant_detail::Length(name));
  }
  void addSourceText(const char* text, size_t length) {
    spirant_glslang_shader_set(shader_.get(), spirant_glslang_source_text, 0, text, length);
  }

  // For `GlslangToSpv`. A shader that no program has linked is generated alone.
  spirant_detail::Output generate(const glslang_spv_options_t& options) const {
    const spirant_detail::SharedProgram program =
        program_ ? program_ : spirant_detail::NewProgram(shader_.get());
    return spirant_detail::Output(
        spirant_glslang_program_generate(program.get(), stage_, &options));
  }

 private:
  friend class TShader;
  friend class TProgram;

  explicit TIntermediate(EShLanguage stage)
      : stage_(stage),
        shader_(spirant_glslang_shader_create(stage), spirant_glslang_shader_delete) {}

  EShLanguage stage_;
  SpvVersion version_;
  spirant_detail::SharedShader shader_;
  spirant_detail::SharedProgram program_;
};

}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif
