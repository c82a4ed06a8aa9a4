// A pass on its way from a `Create...Pass` function to an optimizer.
#ifndef SPIRANT_TOOLS_PASS_TOKEN_HPP_
#define SPIRANT_TOOLS_PASS_TOKEN_HPP_

#include <functional>
#include <string>
#include <utility>

#include "functions.h"

namespace spvtools {
inline namespace spirant_v1 {

// Programs know it as Optimizer::PassToken, and only move it.
class PassToken {
 public:
  // Adds the pass to an optimizer of the C interface. It is called when a run starts.
  using Adder = std::function<spv_result_t(spv_optimizer_t*, spv_diagnostic*)>;

  PassToken(std::string name, Adder adder) : name_(std::move(name)), adder_(std::move(adder)) {}
  PassToken(PassToken&&) = default;
  PassToken& operator=(PassToken&&) = default;

  static PassToken OfFlag(const std::string& flag, bool preserve_interface = false) {
    const std::string name = flag.compare(0, 2, "--") == 0 ? flag.substr(2) : flag;
    return PassToken(name.substr(0, name.find('=')),
                     [=](spv_optimizer_t* optimizer, spv_diagnostic* diagnostic) {
                       return spirant_optimizer_add_flag(optimizer, flag.c_str(),
                                                         preserve_interface, diagnostic);
                     });
  }

  const char* Name() const { return name_.c_str(); }

  spv_result_t AddTo(spv_optimizer_t* optimizer, spv_diagnostic* diagnostic) const {
    if (adder_) return adder_(optimizer, diagnostic);
    spv_position_t nowhere = {0, 0, 0};
    *diagnostic = spvDiagnosticCreate(&nowhere, "a pass token was registered twice");
    return SPV_ERROR_INVALID_VALUE;
  }

 private:
  std::string name_;
  Adder adder_;
};

}  // namespace spirant_v1
}  // namespace spvtools

#endif
