// `TProgram`: shaders that are linked together.
#ifndef SPIRANT_GLSLANG_PROGRAM_H
#define SPIRANT_GLSLANG_PROGRAM_H

#include <list>
#include <memory>

#include "reflection.h"
#include "shader.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {

// Either one makes `mapIO` give the stages bindings and locations that agree by name. The caller
// deletes them. A resolver of one's own would need glslang's syntax tree, so these are final.
class TIoMapResolver final {};
class TIoMapper final {};

inline TIoMapper* GetGlslIoMapper() { return new TIoMapper; }

class TProgram : public spirant_detail::Reflection {
 public:
  TProgram() : program_(spirant_detail::NewProgram(nullptr)) {}
  TProgram(const TProgram&) = delete;
  TProgram& operator=(const TProgram&) = delete;
  virtual ~TProgram() {}

  // The shader must live until `link` has returned.
  void addShader(TShader* shader) {
    if (shader && isStage(shader->getStage())) {
      shaders_[shader->getStage()].push_back(shader);
    } else {
      spirant_glslang_program_add(program_.get(), nullptr);
    }
  }
  std::list<TShader*>& getShaders(EShLanguage stage) { return shaders_[stage]; }

  bool link(EShMessages messages) {
    for (int stage = 0; stage < EShLangCount && !has_tried_to_link_; ++stage) {
      for (TShader* shader : shaders_[stage]) {
        TIntermediate& own = *shader->getIntermediate();
        spirant_glslang_program_add(program_.get(), own.shader_.get());
        if (!intermediates_[stage]) {
          intermediates_[stage].reset(new TIntermediate(own));
          intermediates_[stage]->program_ = program_;
        }
        // As in glslang, the only shader of a stage is that stage from now on.
        if (shaders_[stage].size() == 1) own.program_ = program_;
      }
    }
    has_tried_to_link_ = true;
    return spirant_glslang_program_link(program_.get(), messages);
  }

  // Applies the shaders' shifts of bindings, and their sets.
  bool mapIO(TIoMapResolver* resolver = nullptr, TIoMapper* mapper = nullptr) {
    return spirant_glslang_program_map(program_.get(), resolver || mapper);
  }
  TIoMapResolver* getGlslIoResolver(EShLanguage) { return new TIoMapResolver; }

  // `options` are bits of `EShReflectionOptions`. It works once, after `link`.
  bool buildReflection(int options = EShReflectionDefault) {
    if (isFilled()) return false;
    const spirant_glslang_reflection* view =
        spirant_glslang_program_reflect(program_.get(), static_cast<unsigned>(options));
    if (view) fill(*view);
    return view != nullptr;
  }

  // Null before `link`, and for a stage that has no shader.
  TIntermediate* getIntermediate(EShLanguage stage) const {
    return isStage(stage) ? intermediates_[stage].get() : nullptr;
  }

  const char* getInfoLog() { return spirant_glslang_program_log(program_.get()); }
  // It would hold glslang's syntax tree.
  const char* getInfoDebugLog() { return ""; }

 private:
  static bool isStage(EShLanguage stage) { return static_cast<unsigned>(stage) < EShLangCount; }

  spirant_detail::SharedProgram program_;
  std::list<TShader*> shaders_[EShLangCount];
  std::unique_ptr<TIntermediate> intermediates_[EShLangCount];
  bool has_tried_to_link_ = false;
};

}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif
