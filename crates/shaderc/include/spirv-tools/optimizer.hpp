// The C++ interface of SPIRV-Tools' optimizer, on spirant. It is compatible in source, from C++11.
//
// The `Create...Pass` functions are in spirant/plain_passes.hpp and spirant/passes.hpp. A pass that
// spirant lacks has none.
#ifndef INCLUDE_SPIRV_TOOLS_OPTIMIZER_HPP_
#define INCLUDE_SPIRV_TOOLS_OPTIMIZER_HPP_

#include <memory>
#include <ostream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "libspirv.hpp"
#include "spirant/passes.hpp"
#include "spirant/plain_passes.hpp"

namespace spvtools {

class Optimizer {
 public:
  using PassToken = spirant_v1::PassToken;

  SPIRANT_TAG explicit Optimizer(spv_target_env env) : env_(env) {}
  SPIRANT_TAG ~Optimizer() {}
  Optimizer(const Optimizer&) = delete;
  Optimizer& operator=(const Optimizer&) = delete;

  // The target that modules are validated for.
  SPIRANT_TAG void SetTargetEnv(const spv_target_env env) { env_ = env; }

  SPIRANT_TAG void SetMessageConsumer(MessageConsumer function) { consumer_ = std::move(function); }
  SPIRANT_TAG const MessageConsumer& consumer() const { return consumer_; }

  // Passes run in the order in which they are registered.
  SPIRANT_TAG Optimizer& RegisterPass(PassToken&& pass) {
    passes_.push_back(std::move(pass));
    return *this;
  }

  // The same as the flags `-O`, `-Os` and `--legalize-hlsl`. With `preserve_interface`, here and
  // below, the passes keep the unused variables that entry points list.
  SPIRANT_TAG Optimizer& RegisterPerformancePasses() { return RegisterPerformancePasses(false); }
  SPIRANT_TAG Optimizer& RegisterPerformancePasses(bool preserve_interface) {
    return RegisterPass(PassToken::OfFlag("-O", preserve_interface));
  }
  SPIRANT_TAG Optimizer& RegisterSizePasses() { return RegisterSizePasses(false); }
  SPIRANT_TAG Optimizer& RegisterSizePasses(bool preserve_interface) {
    return RegisterPass(PassToken::OfFlag("-Os", preserve_interface));
  }
  SPIRANT_TAG Optimizer& RegisterLegalizationPasses() { return RegisterLegalizationPasses(false); }
  SPIRANT_TAG Optimizer& RegisterLegalizationPasses(bool preserve_interface) {
    return RegisterPass(PassToken::OfFlag("--legalize-hlsl", preserve_interface));
  }

  // Whether a flag is `-O`, `-Os`, `--name` or `--name=value`. The consumer hears if it is not.
  SPIRANT_TAG bool FlagHasValidForm(const std::string& flag) const {
    const bool is_long = flag.size() > 2 && flag.compare(0, 2, "--") == 0;
    return is_long || Accepts(PassToken::OfFlag(flag));
  }

  SPIRANT_TAG bool RegisterPassFromFlag(const std::string& flag) {
    return RegisterPassFromFlag(flag, false);
  }
  SPIRANT_TAG bool RegisterPassFromFlag(const std::string& flag, bool preserve_interface) {
    PassToken pass = PassToken::OfFlag(flag, preserve_interface);
    if (!Accepts(pass)) return false;
    RegisterPass(std::move(pass));
    return true;
  }

  // These stop at the first flag that is wrong.
  SPIRANT_TAG bool RegisterPassesFromFlags(const std::vector<std::string>& flags) {
    return RegisterPassesFromFlags(flags, false);
  }
  SPIRANT_TAG bool RegisterPassesFromFlags(const std::vector<std::string>& flags,
                                           bool preserve_interface) {
    for (const std::string& flag : flags) {
      if (!RegisterPassFromFlag(flag, preserve_interface)) return false;
    }
    return true;
  }

  // The names live as long as the optimizer. `-O` and `-Os` are one pass each.
  SPIRANT_TAG std::vector<const char*> GetPassNames() const {
    std::vector<const char*> names;
    for (const PassToken& pass : passes_) {
      names.push_back(names_.insert(pass.Name()).first->c_str());
    }
    return names;
  }

  // Where a run writes the module before each pass and after the last, and the time of each pass.
  // The default is null, for nowhere.
  SPIRANT_TAG Optimizer& SetPrintAll(std::ostream* stream) {
    listings_ = stream;
    return *this;
  }
  SPIRANT_TAG Optimizer& SetTimeReport(std::ostream* stream) {
    times_ = stream;
    return *this;
  }

  SPIRANT_TAG Optimizer& SetValidateAfterAll(bool validate) {
    validates_each_pass_ = validate;
    return *this;
  }

  // Validates a module, and runs the passes on it. That uses them up, so register them again for
  // the next module. `words` may point into `result`, which a failure leaves as it is.
  SPIRANT_TAG bool Run(const uint32_t* words, size_t word_count,
                       std::vector<uint32_t>* result) const {
    return Run(words, word_count, result, OptimizerOptions());
  }

  SPIRANT_TAG bool Run(const uint32_t* words, const size_t word_count,
                       std::vector<uint32_t>* result, const ValidatorOptions& validator,
                       bool skip_validation) const {
    OptimizerOptions options;
    options.set_validator_options(validator);
    options.set_run_validator(!skip_validation);
    return Run(words, word_count, result, options);
  }

  SPIRANT_TAG bool Run(const uint32_t* words, const size_t word_count,
                       std::vector<uint32_t>* result, const spv_optimizer_options options) const {
    const spirant_support::OwnedOptimizer optimizer(spvOptimizerCreate(env_));
    for (const PassToken& pass : passes_) {
      if (!Add(pass, optimizer)) return false;
    }

    spirant_support::OwnedBinary binary;
    spirant_support::OwnedText listings;
    spirant_support::OwnedText times;
    spirant_support::OwnedDiagnostic diagnostic;
    const spirant_optimizer_reports reports = {validates_each_pass_,
                                               listings_ ? &listings.pointer : nullptr,
                                               times_ ? &times.pointer : nullptr};
    const spv_result_t status =
        spirant_optimizer_run(optimizer.pointer, words, word_count,
                              result ? &binary.pointer : nullptr, options, &reports,
                              &diagnostic.pointer);
    if (!passes_.empty() && !spirant_optimizer_has_passes(optimizer.pointer)) passes_.clear();

    if (result) spirant_support::Copy(binary, result);
    if (listings.pointer) *listings_ << listings.pointer->str;
    if (times.pointer) *times_ << times.pointer->str;
    spirant_support::Tell(consumer_, nullptr, diagnostic);
    return status == SPV_SUCCESS;
  }

 private:
  SPIRANT_TAG bool Add(const PassToken& pass,
                       const spirant_support::OwnedOptimizer& optimizer) const {
    spirant_support::OwnedDiagnostic diagnostic;
    const spv_result_t status = pass.AddTo(optimizer.pointer, &diagnostic.pointer);
    spirant_support::Tell(consumer_, nullptr, diagnostic);
    return status == SPV_SUCCESS;
  }

  // Tries a pass on an optimizer that never runs.
  SPIRANT_TAG bool Accepts(const PassToken& pass) const {
    return Add(pass, spirant_support::OwnedOptimizer(spvOptimizerCreate(env_)));
  }

  spv_target_env env_;
  MessageConsumer consumer_;
  mutable std::vector<PassToken> passes_;
  // The names that GetPassNames has handed out, which outlive their passes.
  mutable std::unordered_set<std::string> names_;
  std::ostream* listings_ = nullptr;
  std::ostream* times_ = nullptr;
  bool validates_each_pass_ = false;
};

}  // namespace spvtools

#endif
