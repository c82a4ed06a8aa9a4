// The C functions that the C++ headers need besides those of SPIRV-Tools. They are not a stable
// interface: use the headers and the library of one release.
#ifndef SPIRANT_TOOLS_FUNCTIONS_H_
#define SPIRANT_TOOLS_FUNCTIONS_H_

#include "../libspirv.h"

#ifdef __cplusplus
extern "C" {
#endif

// The listener hears of each failure of a call that is given no place for a diagnostic.
typedef void (*spirant_listener)(void* user_data, const spv_position_t* position,
                                 const char* message);
SPIRV_TOOLS_EXPORT void spirant_context_set_listener(spv_context context, spirant_listener listener,
                                                     void* user_data);

SPIRV_TOOLS_EXPORT spv_result_t spirant_optimizer_add_flag(spv_optimizer_t* optimizer,
                                                           const char* flag,
                                                           bool preserve_interface,
                                                           spv_diagnostic* diagnostic);

// The passes without arguments that have no flag.
typedef enum {
  spirant_conversion_dead_input_components,
  spirant_conversion_dead_output_components,
  spirant_conversion_split_interface
} spirant_conversion;
SPIRV_TOOLS_EXPORT spv_result_t spirant_optimizer_add_conversion(
    spv_optimizer_t* optimizer, spirant_conversion conversion, spv_diagnostic* diagnostic);

// The new default of a specialization constant. The words count only if the text is null.
typedef struct {
  uint32_t spec_id;
  const char* text;
  const uint32_t* words;
  size_t word_count;
} spirant_spec_default;
SPIRV_TOOLS_EXPORT spv_result_t spirant_optimizer_add_spec_defaults(
    spv_optimizer_t* optimizer, const spirant_spec_default* defaults, size_t count,
    spv_diagnostic* diagnostic);

// During the run, the callback gets each location and each built-in that the module reads.
typedef void (*spirant_live_input_fn)(void* user_data, bool is_built_in, uint32_t number);
SPIRV_TOOLS_EXPORT spv_result_t spirant_optimizer_add_live_input_analysis(
    spv_optimizer_t* optimizer, spirant_live_input_fn callback, void* user_data,
    spv_diagnostic* diagnostic);

// What the next stage reads.
typedef struct {
  const uint32_t* locations;
  size_t location_count;
  const uint32_t* built_ins;
  size_t built_in_count;
} spirant_live_inputs;
SPIRV_TOOLS_EXPORT spv_result_t spirant_optimizer_add_dead_output_stores(
    spv_optimizer_t* optimizer, const spirant_live_inputs* live, spv_diagnostic* diagnostic);

// A place that is not null gets new text once passes have run, even if one has failed.
typedef struct {
  bool validate_each_pass;
  spv_text* listings;
  spv_text* times;
} spirant_optimizer_reports;
// Like spvOptimizerRun.
SPIRV_TOOLS_EXPORT spv_result_t spirant_optimizer_run(
    spv_optimizer_t* optimizer, const uint32_t* words, size_t word_count, spv_binary* result,
    spv_const_optimizer_options options, const spirant_optimizer_reports* reports,
    spv_diagnostic* diagnostic);
// Whether there are passes that no run has used up.
SPIRV_TOOLS_EXPORT bool spirant_optimizer_has_passes(const spv_optimizer_t* optimizer);

typedef struct {
  bool create_library;
  bool allow_partial_linkage;
  bool allow_pointer_mismatch;
  bool use_highest_version;
  // These are not implemented, so this is an error.
  bool has_function_variants;
} spirant_link_options;
SPIRV_TOOLS_EXPORT spv_result_t spirant_link(spv_const_context context,
                                             const uint32_t* const* modules,
                                             const size_t* word_counts, size_t module_count,
                                             spirant_link_options options, spv_binary* result,
                                             spv_diagnostic* diagnostic);

#ifdef __cplusplus
}
#endif

#endif
