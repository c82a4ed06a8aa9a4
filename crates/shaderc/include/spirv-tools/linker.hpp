// The C++ interface of SPIRV-Tools' linker, on spirant. It is compatible in source, from C++11.
#ifndef INCLUDE_SPIRV_TOOLS_LINKER_HPP_
#define INCLUDE_SPIRV_TOOLS_LINKER_HPP_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "libspirv.hpp"

namespace spvtools {
inline namespace spirant_v1 {

// Every switch starts as false.
class LinkerOptions {
 public:
  // Keeps the exports, so that the result can be linked again.
  bool GetCreateLibrary() const { return creates_library_; }
  void SetCreateLibrary(bool value) { creates_library_ = value; }

  // Keeps the imports that nothing exports.
  bool GetAllowPartialLinkage() const { return allows_partial_linkage_; }
  void SetAllowPartialLinkage(bool value) { allows_partial_linkage_ = value; }

  // Casts the pointer arguments that an export gives another type.
  bool GetAllowPtrTypeMismatch() const { return allows_pointer_mismatch_; }
  void SetAllowPtrTypeMismatch(bool value) { allows_pointer_mismatch_ = value; }

  // Takes modules of different SPIR-V versions.
  bool GetUseHighestVersion() const { return uses_highest_version_; }
  void SetUseHighestVersion(bool value) { uses_highest_version_ = value; }

  // Checks that each id is defined once, which is always done.
  bool GetVerifyIds() const { return verifies_ids_; }
  void SetVerifyIds(bool value) { verifies_ids_ = value; }

  // Function variants are not implemented. Link fails if any of these three is set.
  std::string GetFnVarTargetsCsv() const { return variant_targets_; }
  void SetFnVarTargetsCsv(std::string table) { variant_targets_ = std::move(table); }
  std::string GetFnVarArchitecturesCsv() const { return variant_architectures_; }
  void SetFnVarArchitecturesCsv(std::string table) { variant_architectures_ = std::move(table); }
  bool GetHasFnVarCapabilities() const { return has_variant_capabilities_; }
  void SetHasFnVarCapabilities(bool value) { has_variant_capabilities_ = value; }

  // The names that those tables call the modules by.
  std::vector<std::string> GetInFiles() const { return files_; }
  void SetInFiles(std::vector<std::string> files) { files_ = std::move(files); }

 private:
  bool creates_library_ = false;
  bool allows_partial_linkage_ = false;
  bool allows_pointer_mismatch_ = false;
  bool uses_highest_version_ = false;
  bool verifies_ids_ = false;
  bool has_variant_capabilities_ = false;
  std::string variant_targets_;
  std::string variant_architectures_;
  std::vector<std::string> files_;
};

// Merges modules, and resolves each import to the export of its name. It validates nothing. The
// context's consumer hears of a failure.
inline spv_result_t Link(const Context& context, const uint32_t* const* modules,
                         const size_t* word_counts, size_t module_count,
                         std::vector<uint32_t>* result,
                         const LinkerOptions& options = LinkerOptions()) {
  spirant_link_options switches;
  switches.create_library = options.GetCreateLibrary();
  switches.allow_partial_linkage = options.GetAllowPartialLinkage();
  switches.allow_pointer_mismatch = options.GetAllowPtrTypeMismatch();
  switches.use_highest_version = options.GetUseHighestVersion();
  switches.has_function_variants = options.GetHasFnVarCapabilities() ||
                                   !options.GetFnVarTargetsCsv().empty() ||
                                   !options.GetFnVarArchitecturesCsv().empty();

  spirant_support::OwnedBinary binary;
  spirant_support::OwnedDiagnostic diagnostic;
  const spv_result_t status =
      spirant_link(context.CContext(), modules, word_counts, module_count, switches,
                   result ? &binary.pointer : nullptr, &diagnostic.pointer);
  if (result) spirant_support::Copy(binary, result);
  context.Tell(diagnostic);
  return status;
}

inline spv_result_t Link(const Context& context, const std::vector<std::vector<uint32_t>>& modules,
                         std::vector<uint32_t>* result,
                         const LinkerOptions& options = LinkerOptions()) {
  std::vector<const uint32_t*> starts;
  std::vector<size_t> word_counts;
  for (const std::vector<uint32_t>& words : modules) {
    starts.push_back(words.data());
    word_counts.push_back(words.size());
  }
  return Link(context, starts.data(), word_counts.data(), modules.size(), result, options);
}

}  // namespace spirant_v1
}  // namespace spvtools

#endif
