// The queries of `TProgram` that `buildReflection` makes possible. They follow OpenGL's.
#ifndef SPIRANT_GLSLANG_REFLECTION_H
#define SPIRANT_GLSLANG_REFLECTION_H

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "../Include/Types.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {
// An active variable, member or block. A number that it lacks is -1.
class TObjectReflection {
 public:
  explicit TObjectReflection(const spirant_glslang_resource& resource)
      : name(resource.name),
        offset(resource.offset),
        glDefineType(resource.gl_type),
        size(resource.size),
        index(resource.block),
        numMembers(resource.members),
        arrayStride(resource.stride),
        topLevelArraySize(resource.top_size),
        topLevelArrayStride(resource.top_stride),
        stages(static_cast<EShLanguageMask>(resource.stages)),
        binding_(resource.binding),
        line_(resource.line),
        type_(std::make_shared<TType>(resource)) {}

  // What an index that is out of range gives.
  static TObjectReflection badReflection() { return TObjectReflection(); }

  const TType* getType() const { return type_.get(); }
  int getBinding() const { return binding_; }
  unsigned layoutLocation() const {
    return type_ ? type_->getQualifier().layoutLocation : unsigned{TQualifier::layoutLocationEnd};
  }
  void dump() const { std::printf("%s\n", line_.c_str()); }

  std::string name;
  int offset = -1;
  int glDefineType = -1;
  // The bytes of a block, or the elements of an array up to the last that is used.
  int size = -1;
  // That of its block.
  int index = -1;
  int counterIndex = -1;
  int numMembers = -1;
  int arrayStride = 0;
  int topLevelArraySize = -1;
  int topLevelArrayStride = 0;
  EShLanguageMask stages = EShLanguageMask();

 private:
  TObjectReflection() {}

  int binding_ = -1;
  std::string line_;
  std::shared_ptr<const TType> type_;
};

namespace spirant_detail {

// All lists are empty until it has been filled.
class Reflection {
 public:
  int getNumUniformVariables() const { return count(kUniforms); }
  int getNumUniformBlocks() const { return count(kUniformBlocks); }
  int getNumBufferVariables() const { return count(kBufferVariables); }
  int getNumBufferBlocks() const { return count(kBufferBlocks); }
  int getNumPipeInputs() const { return count(kInputs); }
  int getNumPipeOutputs() const { return count(kOutputs); }
  int getNumAtomicCounters() const { return count(kCounters); }

  const TObjectReflection& getUniform(int index) const { return at(kUniforms, index); }
  const TObjectReflection& getUniformBlock(int index) const { return at(kUniformBlocks, index); }
  const TObjectReflection& getBufferVariable(int index) const {
    return at(kBufferVariables, index);
  }
  const TObjectReflection& getBufferBlock(int index) const { return at(kBufferBlocks, index); }
  const TObjectReflection& getPipeInput(int index) const { return at(kInputs, index); }
  const TObjectReflection& getPipeOutput(int index) const { return at(kOutputs, index); }
  const TObjectReflection& getAtomicCounter(int index) const { return at(kCounters, index); }

  // The index of a variable or block in its own list, or -1.
  int getReflectionIndex(const char* name) const {
    for (List list : {kUniforms, kUniformBlocks, kBufferVariables, kBufferBlocks}) {
      const int index = find(list, name);
      if (index >= 0) return index;
    }
    return -1;
  }
  int getReflectionPipeIOIndex(const char* name, const bool is_input) const {
    return find(is_input ? kInputs : kOutputs, name);
  }

  unsigned getLocalSize(int axis) const { return along(view_.local_size, axis); }
  unsigned getTileShadingRateQCOM(int axis) const { return along(view_.tile_shading_rate, axis); }
  void dumpReflection() { std::fputs(view_.listing ? view_.listing : "", stdout); }

  // The older names of the same queries.
  int getNumLiveUniformVariables() const { return getNumUniformVariables(); }
  int getNumLiveUniformBlocks() const { return getNumUniformBlocks(); }
  int getNumLiveAttributes() const { return getNumPipeInputs(); }
  int getUniformIndex(const char* name) const { return getReflectionIndex(name); }
  int getPipeIOIndex(const char* name, const bool is_input) const {
    return getReflectionPipeIOIndex(name, is_input);
  }

  const char* getUniformName(int index) const { return getUniform(index).name.c_str(); }
  int getUniformBinding(int index) const { return getUniform(index).getBinding(); }
  EShLanguageMask getUniformStages(int index) const { return getUniform(index).stages; }
  int getUniformBlockIndex(int index) const { return getUniform(index).index; }
  int getUniformType(int index) const { return getUniform(index).glDefineType; }
  int getUniformBufferOffset(int index) const { return getUniform(index).offset; }
  int getUniformArraySize(int index) const { return getUniform(index).size; }
  const TType* getUniformTType(int index) const { return getUniform(index).getType(); }

  const char* getUniformBlockName(int index) const { return getUniformBlock(index).name.c_str(); }
  int getUniformBlockSize(int index) const { return getUniformBlock(index).size; }
  int getUniformBlockBinding(int index) const { return getUniformBlock(index).getBinding(); }
  int getUniformBlockCounterIndex(int index) const { return getUniformBlock(index).counterIndex; }
  const TType* getUniformBlockTType(int index) const { return getUniformBlock(index).getType(); }

  const char* getAttributeName(int index) const { return getPipeInput(index).name.c_str(); }
  int getAttributeType(int index) const { return getPipeInput(index).glDefineType; }
  const TType* getAttributeTType(int index) const { return getPipeInput(index).getType(); }

 protected:
  bool isFilled() const { return view_.listing != nullptr; }

  // The view's text must outlive this.
  void fill(const spirant_glslang_reflection& view) {
    const int kAtomicCounter = 0x92DB;  // GL_UNSIGNED_INT_ATOMIC_COUNTER
    view_ = view;
    for (size_t index = 0; index < view.count; ++index) {
      const spirant_glslang_resource& resource = view.resources[index];
      lists_[resource.list].emplace_back(resource);
      if (resource.gl_type == kAtomicCounter) lists_[kCounters].emplace_back(resource);
    }
  }

 private:
  // The library numbers all but the last.
  enum List {
    kUniforms,
    kUniformBlocks,
    kBufferVariables,
    kBufferBlocks,
    kInputs,
    kOutputs,
    kCounters,
  };

  int count(List list) const { return static_cast<int>(lists_[list].size()); }

  const TObjectReflection& at(List list, int index) const {
    return index >= 0 && index < count(list) ? lists_[list][static_cast<size_t>(index)] : none_;
  }

  int find(List list, const char* name) const {
    for (int index = 0; name && index < count(list); ++index) {
      if (at(list, index).name == name) return index;
    }
    return -1;
  }

  static unsigned along(const unsigned (&sizes)[3], int axis) {
    return axis >= 0 && axis < 3 ? sizes[axis] : 0;
  }

  spirant_glslang_reflection view_ = {};
  std::vector<TObjectReflection> lists_[kCounters + 1];
  TObjectReflection none_ = TObjectReflection::badReflection();
};

}  // namespace spirant_detail
}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif
