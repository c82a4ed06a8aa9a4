// Classes that own the objects of options.h, which says what each setter does. As in SPIRV-Tools,
// a copy shares its object with the original and frees it too, so make none.
#ifndef SPIRANT_TOOLS_OPTIONS_HPP_
#define SPIRANT_TOOLS_OPTIONS_HPP_

#include "../libspirv.h"

namespace spvtools {
inline namespace spirant_v1 {

class ValidatorOptions {
 public:
  ValidatorOptions() : options_(spvValidatorOptionsCreate()) {}
  ~ValidatorOptions() { spvValidatorOptionsDestroy(options_); }
  operator spv_validator_options() const { return options_; }

  void SetUniversalLimit(spv_validator_limit limit, uint32_t value) {
    spvValidatorOptionsSetUniversalLimit(options_, limit, value);
  }
  void SetRelaxStructStore(bool value) { spvValidatorOptionsSetRelaxStoreStruct(options_, value); }
  void SetRelaxLogicalPointer(bool value) {
    spvValidatorOptionsSetRelaxLogicalPointer(options_, value);
  }
  void SetBeforeHlslLegalization(bool value) {
    spvValidatorOptionsSetBeforeHlslLegalization(options_, value);
  }
  void SetRelaxBlockLayout(bool value) { spvValidatorOptionsSetRelaxBlockLayout(options_, value); }
  void SetUniformBufferStandardLayout(bool value) {
    spvValidatorOptionsSetUniformBufferStandardLayout(options_, value);
  }
  void SetScalarBlockLayout(bool value) {
    spvValidatorOptionsSetScalarBlockLayout(options_, value);
  }
  void SetWorkgroupScalarBlockLayout(bool value) {
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options_, value);
  }
  void SetSkipBlockLayout(bool value) { spvValidatorOptionsSetSkipBlockLayout(options_, value); }
  void SetAllowLocalSizeId(bool value) { spvValidatorOptionsSetAllowLocalSizeId(options_, value); }
  void SetAllowOffsetTextureOperand(bool value) {
    spvValidatorOptionsSetAllowOffsetTextureOperand(options_, value);
  }
  void SetAllowVulkan32BitBitwise(bool value) {
    spvValidatorOptionsSetAllowVulkan32BitBitwise(options_, value);
  }
  void SetFriendlyNames(bool value) { spvValidatorOptionsSetFriendlyNames(options_, value); }
  void SetBufferDescriptorLayout(uint32_t size, uint32_t alignment) {
    spvValidatorOptionsSetBufferDescriptorLayout(options_, size, alignment);
  }
  void SetImageDescriptorLayout(uint32_t size, uint32_t alignment) {
    spvValidatorOptionsSetImageDescriptorLayout(options_, size, alignment);
  }
  void SetSamplerDescriptorLayout(uint32_t size, uint32_t alignment) {
    spvValidatorOptionsSetSamplerDescriptorLayout(options_, size, alignment);
  }
  void SetTensorDescriptorLayout(uint32_t size, uint32_t alignment) {
    spvValidatorOptionsSetTensorDescriptorLayout(options_, size, alignment);
  }

 private:
  spv_validator_options options_;
};

class OptimizerOptions {
 public:
  OptimizerOptions() : options_(spvOptimizerOptionsCreate()) {}
  ~OptimizerOptions() { spvOptimizerOptionsDestroy(options_); }
  operator spv_optimizer_options() const { return options_; }

  void set_run_validator(bool value) { spvOptimizerOptionsSetRunValidator(options_, value); }
  void set_validator_options(const ValidatorOptions& validator) {
    spvOptimizerOptionsSetValidatorOptions(options_, validator);
  }
  void set_max_id_bound(uint32_t value) { spvOptimizerOptionsSetMaxIdBound(options_, value); }
  void set_preserve_bindings(bool value) {
    spvOptimizerOptionsSetPreserveBindings(options_, value);
  }
  void set_preserve_spec_constants(bool value) {
    spvOptimizerOptionsSetPreserveSpecConstants(options_, value);
  }

 private:
  spv_optimizer_options options_;
};

class ReducerOptions {
 public:
  ReducerOptions() : options_(spvReducerOptionsCreate()) {}
  ~ReducerOptions() { spvReducerOptionsDestroy(options_); }
  operator spv_reducer_options() const { return options_; }

  void set_step_limit(uint32_t steps) { spvReducerOptionsSetStepLimit(options_, steps); }
  void set_fail_on_validation_error(bool value) {
    spvReducerOptionsSetFailOnValidationError(options_, value);
  }
  void set_target_function(uint32_t id) { spvReducerOptionsSetTargetFunction(options_, id); }

 private:
  spv_reducer_options options_;
};

class FuzzerOptions {
 public:
  FuzzerOptions() : options_(spvFuzzerOptionsCreate()) {}
  ~FuzzerOptions() { spvFuzzerOptionsDestroy(options_); }
  operator spv_fuzzer_options() const { return options_; }

  void enable_replay_validation() { spvFuzzerOptionsEnableReplayValidation(options_); }
  void set_random_seed(uint32_t seed) { spvFuzzerOptionsSetRandomSeed(options_, seed); }
  void set_replay_range(int32_t range) { spvFuzzerOptionsSetReplayRange(options_, range); }
  void set_shrinker_step_limit(uint32_t steps) {
    spvFuzzerOptionsSetShrinkerStepLimit(options_, steps);
  }
  void enable_fuzzer_pass_validation() { spvFuzzerOptionsEnableFuzzerPassValidation(options_); }
  void enable_all_passes() { spvFuzzerOptionsEnableAllPasses(options_); }

 private:
  spv_fuzzer_options options_;
};

}  // namespace spirant_v1
}  // namespace spvtools

#endif
