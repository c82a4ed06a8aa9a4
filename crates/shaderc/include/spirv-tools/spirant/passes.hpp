// The passes that take arguments, or that have no flag of `spirant opt`.
#ifndef SPIRANT_TOOLS_PASSES_HPP_
#define SPIRANT_TOOLS_PASSES_HPP_

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "pass_token.hpp"

namespace spvtools {

namespace opt {
inline namespace spirant_v1 {
struct DescriptorSetAndBinding {
  uint32_t descriptor_set;
  uint32_t binding;
};
}  // namespace spirant_v1
}  // namespace opt

inline namespace spirant_v1 {
namespace spirant_support {

inline PassToken EmptyPass(const char* name) {
  return PassToken(name, [](spv_optimizer_t*, spv_diagnostic*) { return SPV_SUCCESS; });
}

inline PassToken ConversionPass(const char* name, spirant_conversion conversion) {
  return PassToken(name, [=](spv_optimizer_t* optimizer, spv_diagnostic* diagnostic) {
    return spirant_optimizer_add_conversion(optimizer, conversion, diagnostic);
  });
}

inline spirant_spec_default SpecDefault(uint32_t spec_id, const std::string& text) {
  return {spec_id, text.c_str(), nullptr, 0};
}

inline spirant_spec_default SpecDefault(uint32_t spec_id, const std::vector<uint32_t>& words) {
  return {spec_id, nullptr, words.data(), words.size()};
}

template <typename Value>
PassToken SpecDefaultsPass(const std::unordered_map<uint32_t, Value>& values) {
  auto add = [values](spv_optimizer_t* optimizer, spv_diagnostic* diagnostic) -> spv_result_t {
    std::vector<spirant_spec_default> defaults;
    for (const auto& entry : values) defaults.push_back(SpecDefault(entry.first, entry.second));
    return spirant_optimizer_add_spec_defaults(optimizer, defaults.data(), defaults.size(),
                                               diagnostic);
  };
  return PassToken("set-spec-const-default-value", std::move(add));
}

// Fills the caller's sets with what a stage reads.
struct LiveInputAnalysis {
  std::unordered_set<uint32_t>* locations;
  std::unordered_set<uint32_t>* built_ins;

  static void Add(void* user_data, bool is_built_in, uint32_t number) noexcept {
    const LiveInputAnalysis& sets = *static_cast<LiveInputAnalysis*>(user_data);
    (is_built_in ? sets.built_ins : sets.locations)->insert(number);
  }

  spv_result_t operator()(spv_optimizer_t* optimizer, spv_diagnostic* diagnostic) {
    spirant_live_input_fn callback = nullptr;
    if (locations && built_ins) callback = Add;
    return spirant_optimizer_add_live_input_analysis(optimizer, callback, this, diagnostic);
  }
};

}  // namespace spirant_support

// These three do nothing, as in SPIRV-Tools.
inline PassToken CreateNullPass() { return spirant_support::EmptyPass("null"); }
inline PassToken CreatePropagateLineInfoPass() { return spirant_support::EmptyPass("empty-pass"); }
inline PassToken CreateRedundantLineInfoElimPass() { return CreatePropagateLineInfoPass(); }

// Sets defaults by SpecId. A value is a literal as in assembly text, or else its words. One that
// does not fit the constant's type is an error.
inline PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string>& values) {
  return spirant_support::SpecDefaultsPass(values);
}
inline PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>>& values) {
  return spirant_support::SpecDefaultsPass(values);
}

// Removes all that has no effect. Unused outputs stay unless `remove_outputs` is set, and with
// `preserve_interface` so does all that an entry point lists.
inline PassToken CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs) {
  const char* flag = "--eliminate-dead-code-aggressive";
  if (preserve_interface || !remove_outputs) return PassToken::OfFlag(flag, preserve_interface);

  auto add = [flag](spv_optimizer_t* optimizer, spv_diagnostic*) -> spv_result_t {
    const char* flags[] = {flag, "--remove-unused-interface-variables", flag};
    const bool added = spvOptimizerRegisterPassesFromFlags(optimizer, flags, 3);
    return added ? SPV_SUCCESS : SPV_ERROR_INTERNAL;
  };
  return PassToken("eliminate-dead-code-aggressive", add);
}
inline PassToken CreateAggressiveDCEPass(bool preserve_interface) {
  return CreateAggressiveDCEPass(preserve_interface, false);
}
inline PassToken CreateAggressiveDCEPass() { return CreateAggressiveDCEPass(false, false); }

// Splits the local structures and arrays of at most this many parts. 0 is no limit.
inline PassToken CreateScalarReplacementPass(uint32_t most_parts = 0) {
  return PassToken::OfFlag("--scalar-replacement=" + std::to_string(most_parts));
}

// Unrolls the loops that ask for it: fully, or else to `factor` copies of their body.
inline PassToken CreateLoopUnrollPass(bool fully, int factor = 0) {
  if (fully) return PassToken::OfFlag("--loop-unroll");
  return PassToken::OfFlag("--loop-unroll-partial=" + std::to_string(factor));
}

// Loads single parts of a structure or an array of which less than this share is used.
inline PassToken CreateReduceLoadSizePass(double share = 0.9) {
  // A whole number is printed the same in every locale. All shares above 1 mean the same.
  const double bounded = share > 0 ? (share < 2 ? share : 2) : 0;
  const long millionths = static_cast<long>(bounded * 1e6);
  return PassToken::OfFlag("--reduce-load-size=" + std::to_string(millionths) + "e-6");
}

// Makes combined image samplers of the images at these sets and bindings.
inline PassToken CreateConvertToSampledImagePass(
    const std::vector<opt::DescriptorSetAndBinding>& places) {
  if (places.empty()) return spirant_support::EmptyPass("convert-to-sampled-image");
  std::string flag = "--convert-to-sampled-image=";
  for (const opt::DescriptorSetAndBinding& place : places) {
    flag += std::to_string(place.descriptor_set) + ":" + std::to_string(place.binding) + " ";
  }
  return PassToken::OfFlag(flag);
}

// Gives the members of a structure the lowest offsets that a rule, such as "std430", allows.
inline PassToken CreateStructPackingPass(const char* structure, const char* rule) {
  if (!structure || !rule) return PassToken::OfFlag("--struct-packing");
  return PassToken::OfFlag(std::string("--struct-packing=") + structure + ":" + rule);
}

// Moves the resources of one descriptor set to another.
inline PassToken CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to) {
  const std::string sets = std::to_string(from) + ":" + std::to_string(to);
  return PassToken::OfFlag("--switch-descriptorset=" + sets);
}

// Gives every entry point maximal reconvergence, or takes it from all.
inline PassToken CreateModifyMaximalReconvergencePass(bool add) {
  const std::string change = add ? "add" : "remove";
  return PassToken::OfFlag("--modify-maximal-reconvergence=" + change);
}

// These two cut the unused end off the arrays and structures among inputs, or outputs. The caller
// must keep both sides of an interface alike.
inline PassToken CreateEliminateDeadInputComponentsPass() {
  return spirant_support::ConversionPass("eliminate-dead-input-components",
                                         spirant_conversion_dead_input_components);
}
inline PassToken CreateEliminateDeadOutputComponentsPass() {
  return spirant_support::ConversionPass("eliminate-dead-output-components",
                                         spirant_conversion_dead_output_components);
}

// Gives each scalar or vector in an array or a matrix among the inputs and outputs a variable.
inline PassToken CreateInterfaceVariableScalarReplacementPass() {
  return spirant_support::ConversionPass("interface-variable-scalar-replacement",
                                         spirant_conversion_split_interface);
}

// Adds the locations and built-ins that a stage reads to the sets, which must outlive the run.
inline PassToken CreateAnalyzeLiveInputPass(std::unordered_set<uint32_t>* locations,
                                            std::unordered_set<uint32_t>* built_ins) {
  return PassToken("analyze-live-input", spirant_support::LiveInputAnalysis{locations, built_ins});
}

// Removes the stores to outputs that are not in the sets. Those are read when the run starts.
inline PassToken CreateEliminateDeadOutputStoresPass(std::unordered_set<uint32_t>* locations,
                                                     std::unordered_set<uint32_t>* built_ins) {
  auto add = [=](spv_optimizer_t* optimizer, spv_diagnostic* diagnostic) -> spv_result_t {
    if (!locations || !built_ins) {
      return spirant_optimizer_add_dead_output_stores(optimizer, nullptr, diagnostic);
    }
    const std::vector<uint32_t> location_list(locations->begin(), locations->end());
    const std::vector<uint32_t> built_in_list(built_ins->begin(), built_ins->end());
    const spirant_live_inputs live = {location_list.data(), location_list.size(),
                                      built_in_list.data(), built_in_list.size()};
    return spirant_optimizer_add_dead_output_stores(optimizer, &live, diagnostic);
  };
  return PassToken("eliminate-dead-output-stores", add);
}

}  // namespace spirant_v1
}  // namespace spvtools

#endif
