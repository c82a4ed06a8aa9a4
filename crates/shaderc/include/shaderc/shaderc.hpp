// The C++ classes of spirant's libshaderc. Each method calls the function of shaderc.h that has its name.
#ifndef SHADERC_SHADERC_HPP_
#define SHADERC_SHADERC_HPP_

#include <memory>
#include <string>
#include <vector>

#include "shaderc.h"

namespace shaderc {

namespace detail {

struct Release {
  void operator()(shaderc_compilation_result_t result) const { shaderc_result_release(result); }
  void operator()(shaderc_compile_options_t options) const { shaderc_compile_options_release(options); }
  void operator()(shaderc_compiler_t compiler) const { shaderc_compiler_release(compiler); }
};

template <typename T>
using Owned = std::unique_ptr<T, Release>;

}  // namespace detail

// The messages of a compilation, and its output as a range of words or characters.
template <typename Element>
class CompilationResult {
 public:
  using element_type = Element;
  using const_iterator = const Element*;

  CompilationResult() = default;
  explicit CompilationResult(shaderc_compilation_result_t result) : result_(result) {}

  shaderc_compilation_status GetCompilationStatus() const { return shaderc_result_get_compilation_status(get()); }
  std::string GetErrorMessage() const { return shaderc_result_get_error_message(get()); }
  size_t GetNumErrors() const { return shaderc_result_get_num_errors(get()); }
  size_t GetNumWarnings() const { return shaderc_result_get_num_warnings(get()); }

  const_iterator begin() const { return reinterpret_cast<const_iterator>(shaderc_result_get_bytes(get())); }
  const_iterator end() const { return begin() + shaderc_result_get_length(get()) / sizeof(Element); }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }

 private:
  shaderc_compilation_result_t get() const { return result_.get(); }

  detail::Owned<shaderc_compilation_result> result_;
};

using SpvCompilationResult = CompilationResult<uint32_t>;
using AssemblyCompilationResult = CompilationResult<char>;
using PreprocessedSourceCompilationResult = CompilationResult<char>;

class CompileOptions {
 public:
  class IncluderInterface {
   public:
    virtual ~IncluderInterface() = default;
    // Finds a file. Neither method may throw.
    virtual shaderc_include_result* GetInclude(
        const char* requested_source, shaderc_include_type type, const char* requesting_source, size_t depth) = 0;
    virtual void ReleaseInclude(shaderc_include_result* result) = 0;
  };

  CompileOptions() : options_(shaderc_compile_options_initialize()) {}
  // The copy shares the includer.
  CompileOptions(const CompileOptions& other)
      : options_(shaderc_compile_options_clone(other.get())), includer_(other.includer_) {}
  CompileOptions(CompileOptions&&) = default;

  void SetIncluder(std::unique_ptr<IncluderInterface>&& includer) {
    includer_ = std::move(includer);
    shaderc_compile_options_set_include_callbacks(get(), includer_ ? &Resolve : nullptr, &Finish, includer_.get());
  }

  void AddMacroDefinition(const char* name, size_t name_length, const char* value, size_t value_length) {
    shaderc_compile_options_add_macro_definition(get(), name, name_length, value, value_length);
  }
  void AddMacroDefinition(const std::string& name, const std::string& value = std::string()) {
    AddMacroDefinition(name.data(), name.size(), value.data(), value.size());
  }

  void SetGenerateDebugInfo() { shaderc_compile_options_set_generate_debug_info(get()); }
  void SetNonSemanticDebugInfo(bool with_source) {
    spirant_compile_options_set_nonsemantic_debug_info(get(), with_source);
  }
  void SetSuppressWarnings() { shaderc_compile_options_set_suppress_warnings(get()); }
  void SetWarningsAsErrors() { shaderc_compile_options_set_warnings_as_errors(get()); }
  void SetOptimizationLevel(shaderc_optimization_level level) {
    shaderc_compile_options_set_optimization_level(get(), level);
  }
  void SetForcedVersionProfile(int version, shaderc_profile profile) {
    shaderc_compile_options_set_forced_version_profile(get(), version, profile);
  }
  void SetSourceLanguage(shaderc_source_language language) {
    shaderc_compile_options_set_source_language(get(), language);
  }
  void SetTargetEnvironment(shaderc_target_env target, uint32_t version) {
    shaderc_compile_options_set_target_env(get(), target, version);
  }
  void SetTargetSpirv(shaderc_spirv_version version) { shaderc_compile_options_set_target_spirv(get(), version); }
  void SetLimit(shaderc_limit limit, int value) { shaderc_compile_options_set_limit(get(), limit, value); }
  void SetAutoBindUniforms(bool enable) { shaderc_compile_options_set_auto_bind_uniforms(get(), enable); }
  void SetAutoSampledTextures(bool enable) { shaderc_compile_options_set_auto_combined_image_sampler(get(), enable); }
  void SetAutoMapLocations(bool enable) { shaderc_compile_options_set_auto_map_locations(get(), enable); }
  void SetPreserveBindings(bool enable) { shaderc_compile_options_set_preserve_bindings(get(), enable); }
  void SetBindingBase(shaderc_uniform_kind kind, uint32_t base) {
    shaderc_compile_options_set_binding_base(get(), kind, base);
  }
  void SetBindingBaseForStage(shaderc_shader_kind stage, shaderc_uniform_kind kind, uint32_t base) {
    shaderc_compile_options_set_binding_base_for_stage(get(), stage, kind, base);
  }
  void SetMaxIdBound(uint32_t bound) { shaderc_compile_options_set_max_id_bound(get(), bound); }
  void SetVulkanRulesRelaxed(bool enable) { shaderc_compile_options_set_vulkan_rules_relaxed(get(), enable); }
  void SetInvertY(bool enable) { shaderc_compile_options_set_invert_y(get(), enable); }
  void SetNanClamp(bool enable) { shaderc_compile_options_set_nan_clamp(get(), enable); }
  void SetHlslOffsets(bool enable) { shaderc_compile_options_set_hlsl_offsets(get(), enable); }
  void SetHlslIoMapping(bool enable) { shaderc_compile_options_set_hlsl_io_mapping(get(), enable); }
  void SetHlslFunctionality1(bool enable) { shaderc_compile_options_set_hlsl_functionality1(get(), enable); }
  void SetHlsl16BitTypes(bool enable) { shaderc_compile_options_set_hlsl_16bit_types(get(), enable); }
  void SetHlslRegisterSetAndBinding(const std::string& name, const std::string& set, const std::string& binding) {
    shaderc_compile_options_set_hlsl_register_set_and_binding(get(), name.c_str(), set.c_str(), binding.c_str());
  }
  void SetHlslRegisterSetAndBindingForStage(
      shaderc_shader_kind stage, const std::string& name, const std::string& set, const std::string& binding) {
    shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
        get(), stage, name.c_str(), set.c_str(), binding.c_str());
  }

 private:
  friend class Compiler;

  static shaderc_include_result* Resolve(void* includer, const char* name, int type, const char* from, size_t depth) {
    return static_cast<IncluderInterface*>(includer)->GetInclude(name, shaderc_include_type(type), from, depth);
  }
  static void Finish(void* includer, shaderc_include_result* result) {
    static_cast<IncluderInterface*>(includer)->ReleaseInclude(result);
  }

  shaderc_compile_options_t get() const { return options_.get(); }

  detail::Owned<shaderc_compile_options> options_;
  std::shared_ptr<IncluderInterface> includer_;
};

class Compiler {
  using Kind = shaderc_shader_kind;

 public:
  Compiler() : compiler_(shaderc_compiler_initialize()) {}

  // False once the compiler has been moved from.
  bool IsValid() const { return compiler_ != nullptr; }

  SpvCompilationResult CompileGlslToSpv(
      const char* source, size_t size, Kind kind, const char* name, const char* entry,
      const CompileOptions& options) const {
    return Run<uint32_t>(shaderc_compile_into_spv, source, size, kind, name, entry, &options);
  }
  SpvCompilationResult CompileGlslToSpv(
      const char* source, size_t size, Kind kind, const char* name, const CompileOptions& options) const {
    return Run<uint32_t>(shaderc_compile_into_spv, source, size, kind, name, "main", &options);
  }
  SpvCompilationResult CompileGlslToSpv(const char* source, size_t size, Kind kind, const char* name) const {
    return Run<uint32_t>(shaderc_compile_into_spv, source, size, kind, name, "main", nullptr);
  }
  SpvCompilationResult CompileGlslToSpv(
      const std::string& source, Kind kind, const char* name, const char* entry, const CompileOptions& options) const {
    return Run<uint32_t>(shaderc_compile_into_spv, source.data(), source.size(), kind, name, entry, &options);
  }
  SpvCompilationResult CompileGlslToSpv(
      const std::string& source, Kind kind, const char* name, const CompileOptions& options) const {
    return Run<uint32_t>(shaderc_compile_into_spv, source.data(), source.size(), kind, name, "main", &options);
  }
  SpvCompilationResult CompileGlslToSpv(const std::string& source, Kind kind, const char* name) const {
    return Run<uint32_t>(shaderc_compile_into_spv, source.data(), source.size(), kind, name, "main", nullptr);
  }

  AssemblyCompilationResult CompileGlslToSpvAssembly(
      const char* source, size_t size, Kind kind, const char* name, const char* entry,
      const CompileOptions& options) const {
    return Run<char>(shaderc_compile_into_spv_assembly, source, size, kind, name, entry, &options);
  }
  AssemblyCompilationResult CompileGlslToSpvAssembly(
      const char* source, size_t size, Kind kind, const char* name, const CompileOptions& options) const {
    return Run<char>(shaderc_compile_into_spv_assembly, source, size, kind, name, "main", &options);
  }
  AssemblyCompilationResult CompileGlslToSpvAssembly(
      const std::string& source, Kind kind, const char* name, const char* entry, const CompileOptions& options) const {
    return Run<char>(shaderc_compile_into_spv_assembly, source.data(), source.size(), kind, name, entry, &options);
  }
  AssemblyCompilationResult CompileGlslToSpvAssembly(
      const std::string& source, Kind kind, const char* name, const CompileOptions& options) const {
    return Run<char>(shaderc_compile_into_spv_assembly, source.data(), source.size(), kind, name, "main", &options);
  }

  PreprocessedSourceCompilationResult PreprocessGlsl(
      const char* source, size_t size, Kind kind, const char* name, const CompileOptions& options) const {
    return Run<char>(shaderc_compile_into_preprocessed_text, source, size, kind, name, "main", &options);
  }
  PreprocessedSourceCompilationResult PreprocessGlsl(
      const std::string& source, Kind kind, const char* name, const CompileOptions& options) const {
    return Run<char>(shaderc_compile_into_preprocessed_text, source.data(), source.size(), kind, name, "main", &options);
  }

  SpvCompilationResult AssembleToSpv(const char* source, size_t size, const CompileOptions& options = {}) const {
    return SpvCompilationResult(shaderc_assemble_into_spv(compiler_.get(), source, size, options.get()));
  }
  SpvCompilationResult AssembleToSpv(const std::string& source, const CompileOptions& options = {}) const {
    return AssembleToSpv(source.data(), source.size(), options);
  }

 private:
  template <typename Element>
  CompilationResult<Element> Run(decltype(&shaderc_compile_into_spv) compile, const char* source, size_t size, Kind kind,
                                 const char* name, const char* entry, const CompileOptions* options) const {
    shaderc_compile_options_t given = options ? options->get() : nullptr;
    return CompilationResult<Element>(compile(compiler_.get(), source, size, kind, name, entry, given));
  }

  detail::Owned<shaderc_compiler> compiler_;
};

}  // namespace shaderc

#endif
