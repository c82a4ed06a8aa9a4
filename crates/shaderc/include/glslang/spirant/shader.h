// `TShader`: one shader, its settings, and the result of checking it.
#ifndef SPIRANT_GLSLANG_SHADER_H
#define SPIRANT_GLSLANG_SHADER_H

#include <string>
#include <vector>

#include "includer.h"
#include "intermediate.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {

struct TInputLanguage {
  EShSource languageFamily;
  EShLanguage stage;
  EShClient dialect;
  int dialectVersion;
  bool vulkanRulesRelaxed;
};

struct TClient {
  EShClient client;
  EShTargetClientVersion version;
};

struct TTarget {
  EShTargetLanguage language;
  EShTargetLanguageVersion version;
  bool hlslFunctionality1;
};

struct TEnvironment {
  TInputLanguage input;
  TClient client;
  TTarget target;
};

class TShader {
 public:
  using Includer = spirant_detail::Includer;
  using ForbidIncluder = spirant_detail::ForbidIncluder;

  explicit TShader(EShLanguage stage) : intermediate_(stage) {}
  // Containers need this. A copy shares the settings and the result with the original.
  TShader(const TShader&) = default;
  TShader& operator=(const TShader&) = delete;
  virtual ~TShader() {}

  // The source, as `glShaderSource` takes it. Only the pointers are kept, until `parse` reads them.
  void setStrings(const char* const* texts, int count) {
    setStringsWithLengths(texts, nullptr, count);
  }
  void setStringsWithLengths(const char* const* texts, const int* lengths, int count) {
    request_.strings = texts;
    request_.lengths = lengths;
    request_.count = count < 0 ? 0 : static_cast<size_t>(count);
  }
  void setStringsWithLengthsAndNames(const char* const* texts, const int* lengths,
                                     const char* const* names, int count) {
    setStringsWithLengths(texts, lengths, count);
    request_.names = names;
  }
  void getStrings(const char* const*& texts, int& count) {
    texts = request_.strings;
    count = static_cast<int>(request_.count);
  }
  // Text that is read after `#version`. It is kept in the same way.
  void setPreamble(const char* text) { request_.preamble = text; }

  // The language, and the client whose macro is defined as `version`.
  void setEnvInput(EShSource language, EShLanguage, EShClient client, int version) {
    request_.dialect.language = language;
    request_.dialect.input_client = client;
    request_.dialect.input_version = version;
  }
  void setEnvClient(EShClient client, EShTargetClientVersion version) {
    request_.dialect.client = client;
    request_.dialect.client_version = version;
  }
  void setEnvTarget(EShTargetLanguage language, EShTargetLanguageVersion version) {
    request_.dialect.target_language = language;
    request_.dialect.target_version = version;
  }
  void setEnvInputVulkanRulesRelaxed() {
    intermediate_.version_.vulkanRelaxed = true;
    set(spirant_glslang_relaxed_rules, true);
  }
  bool getEnvInputVulkanRulesRelaxed() const { return intermediate_.version_.vulkanRelaxed; }
  void setOverrideVersion(int version) {
    set(spirant_glslang_overriding_version, static_cast<unsigned>(version));
  }

  // The function that is the entry point, and its name in the module. The second needs the first.
  void setSourceEntryPoint(const char* name) { set(spirant_glslang_source_entry_point, 0, name); }
  void setEntryPoint(const char* name) { set(spirant_glslang_entry_point, 0, name); }
  // Makes the module a library, which needs no entry point.
  void setCompileOnly() {
    is_library_ = true;
    set(spirant_glslang_library, true);
  }
  bool getCompileOnly() const { return is_library_; }

  void setInvertY(bool on) { set(spirant_glslang_invert_y, on); }
  void setNanMinMaxClamp(bool on) { set(spirant_glslang_nan_clamp, on); }
  void setDiscardIsTerminate(bool on) { set(spirant_glslang_discard_terminates, on); }
  void setTextureSamplerTransformMode(EShTextureSamplerTransformMode mode) {
    set(spirant_glslang_combine_samplers, mode == EShTexSampTransUpgradeTextureRemoveSampler);
  }

  // Shifts and sets take effect with `TProgram::mapIO`.
  void setShiftBinding(TResourceType type, unsigned base) {
    spirant_glslang_shader_shift(handle(), type, base, nullptr);
  }
  void setShiftBindingForSet(TResourceType type, unsigned base, unsigned descriptor_set) {
    spirant_glslang_shader_shift(handle(), type, base, &descriptor_set);
  }
  void setShiftSamplerBinding(unsigned base) { setShiftBinding(EResSampler, base); }
  void setShiftTextureBinding(unsigned base) { setShiftBinding(EResTexture, base); }
  void setShiftImageBinding(unsigned base) { setShiftBinding(EResImage, base); }
  void setShiftUboBinding(unsigned base) { setShiftBinding(EResUbo, base); }
  void setShiftCbufferBinding(unsigned base) { setShiftBinding(EResUbo, base); }
  void setShiftUavBinding(unsigned base) { setShiftBinding(EResUav, base); }
  void setShiftSsboBinding(unsigned base) { setShiftBinding(EResSsbo, base); }
  void setResourceSetBinding(const std::vector<std::string>& words) {
    std::vector<const char*> pointers;
    for (const std::string& word : words) pointers.push_back(word.c_str());
    spirant_glslang_shader_set_resource_sets(handle(), pointers.data(), pointers.size());
  }

  void setAutoMapBindings(bool on) { set(spirant_glslang_auto_bindings, on); }
  void setAutoMapLocations(bool on) { set(spirant_glslang_auto_locations, on); }
  void setBindingsPerResourceType() { set(spirant_glslang_bindings_per_kind, true); }
  void addUniformLocationOverride(const char* name, int location) {
    if (location >= 0) set(spirant_glslang_uniform_location, static_cast<unsigned>(location), name);
  }
  void setUniformLocationBase(int base) {
    set(spirant_glslang_uniform_base, static_cast<unsigned>(base));
  }

  // The blocks of Vulkan's relaxed rules. Those of counters are bound as the counters are.
  void setGlobalUniformBlockName(const char* name) {
    if (name) set(spirant_glslang_uniform_block_name, 0, name);
  }
  void setGlobalUniformSet(unsigned number) { set(spirant_glslang_uniform_block_set, number); }
  void setGlobalUniformBinding(unsigned number) {
    set(spirant_glslang_uniform_block_binding, number);
  }
  void setAtomicCounterBlockName(const char* prefix) {
    if (prefix) set(spirant_glslang_counter_block_prefix, 0, prefix);
  }
  void setAtomicCounterBlockSet(unsigned number) { set(spirant_glslang_counter_block_set, number); }
  void addBlockStorageOverride(const char* name, TBlockStorageClass backing) {
    set(spirant_glslang_block_backing, backing, name);
  }

  // What debug information says.
  void setSourceFile(const char* name) { intermediate_.setSourceFile(name); }
  void addSourceText(const char* text, size_t length) { intermediate_.addSourceText(text, length); }
  void addProcesses(const std::vector<std::string>& processes) {
    for (const std::string& process : processes) set(spirant_glslang_process, 0, process.c_str());
  }

  // These have no effect. They concern HLSL, or what spirant always does.
  void setUniqueId(unsigned long long) {}
  void setDebugInfo(bool) {}
  void setEnhancedMsgs() {}
  void setAtomicCounterBlockBinding(unsigned) {}
  void setDxPositionW(bool) {}
  void setNoStorageFormat(bool) {}
  void setHlslIoMapping(bool) {}
  void setFlattenUniformArrays(bool) {}
  void setEnvTargetHlslFunctionality1() {}
  bool getEnvTargetHlslFunctionality1() const { return false; }

  // The version and the profile are those of a source without `#version`, or of any if they are
  // forced. The flag for forward compatibility, which comes before the messages, has no effect.
  bool parse(const TBuiltInResource* limits, int version, EProfile profile, bool forces_version,
             bool, EShMessages messages, Includer& includer) {
    prepare(limits, version, profile, forces_version, messages);
    spirant_detail::IncluderBridge bridge(includer, &request_);
    const bool succeeded = spirant_glslang_shader_parse(handle(), &request_);
    intermediate_.program_.reset();
    spirant_glslang_describe(&request_.dialect, &intermediate_.version_.spv,
                             &intermediate_.version_.vulkan, &intermediate_.version_.openGl);
    intermediate_.version_.vulkanGlsl = intermediate_.version_.vulkan ? 100 : 0;
    bridge.Rethrow();
    return succeeded;
  }
  bool parse(const TBuiltInResource* limits, int version, EProfile profile, bool forces_version,
             bool, EShMessages messages) {
    ForbidIncluder includer;
    return parse(limits, version, profile, forces_version, false, messages, includer);
  }
  bool parse(const TBuiltInResource* limits, int version, bool, EShMessages messages,
             Includer& includer) {
    return parse(limits, version, ENoProfile, false, false, messages, includer);
  }
  bool parse(const TBuiltInResource* limits, int version, bool, EShMessages messages) {
    return parse(limits, version, ENoProfile, false, false, messages);
  }

  // The output compiles to the same module as the source. After an error it is left as it was.
  bool preprocess(const TBuiltInResource* limits, int version, EProfile profile,
                  bool forces_version, bool, EShMessages messages, std::string* output,
                  Includer& includer) {
    prepare(limits, version, profile, forces_version, messages);
    spirant_detail::IncluderBridge bridge(includer, &request_);
    const char* text = spirant_glslang_shader_preprocess(handle(), &request_);
    bridge.Rethrow();
    if (text && output) *output = text;
    return text != nullptr;
  }

  const char* getInfoLog() { return spirant_glslang_shader_log(handle()); }
  // It would hold glslang's syntax tree.
  const char* getInfoDebugLog() { return ""; }
  EShLanguage getStage() const { return intermediate_.getStage(); }
  TIntermediate* getIntermediate() const { return &intermediate_; }

 private:
  spirant_glslang_shader* handle() const { return intermediate_.shader_.get(); }

  void set(spirant_glslang_setting setting, unsigned number, const char* text = nullptr) {
    spirant_glslang_shader_set(handle(), setting, number, text, spirant_detail::Length(text));
  }

  void prepare(const TBuiltInResource* limits, int version, EProfile profile, bool forces_version,
               EShMessages messages) {
    request_.limits = limits;
    request_.dialect.default_version = version;
    request_.dialect.default_profile = profile;
    request_.dialect.forces_default_version = forces_version;
    request_.dialect.messages = messages;
  }

  mutable TIntermediate intermediate_;
  spirant_glslang_request request_ = {};
  bool is_library_ = false;
};

}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif
