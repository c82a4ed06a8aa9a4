// What the C++ headers share: owners of C objects, and the care that callbacks need.
#ifndef SPIRANT_TOOLS_SUPPORT_HPP_
#define SPIRANT_TOOLS_SUPPORT_HPP_

#include <exception>
#include <functional>
#include <vector>

#include "functions.h"

// Programs declare the classes SpirvTools and Optimizer themselves, so those cannot be in the
// inline namespace. This tag on each of their functions keeps the symbols apart instead.
#if defined(__GNUC__)
#define SPIRANT_TAG __attribute__((abi_tag("spirant_v1")))
#else
#define SPIRANT_TAG
#endif

namespace spvtools {
inline namespace spirant_v1 {

// It takes the level, the source, the position and the message. The strings live until it returns.
using MessageConsumer =
    std::function<void(spv_message_level_t, const char*, const spv_position_t&, const char*)>;

namespace spirant_support {

// Owns an object of the library. A C function can fill `pointer`.
template <typename Object, void (*destroy)(Object*)>
struct Owned {
  explicit Owned(Object* object = nullptr) : pointer(object) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { destroy(pointer); }

  Object* pointer;
};

// The address of a function in a DLL is no constant, so the template gets these.
inline void DestroyBinary(spv_binary binary) { spvBinaryDestroy(binary); }
inline void DestroyText(spv_text text) { spvTextDestroy(text); }
inline void DestroyDiagnostic(spv_diagnostic diagnostic) { spvDiagnosticDestroy(diagnostic); }
inline void DestroyOptimizer(spv_optimizer_t* optimizer) { spvOptimizerDestroy(optimizer); }

using OwnedBinary = Owned<spv_binary_t, DestroyBinary>;
using OwnedText = Owned<spv_text_t, DestroyText>;
using OwnedDiagnostic = Owned<spv_diagnostic_t, DestroyDiagnostic>;
using OwnedOptimizer = Owned<spv_optimizer_t, DestroyOptimizer>;

// A consumer is called here, after the library has returned, so it is free to throw.
inline void Tell(const MessageConsumer& consumer, const char* source,
                 const OwnedDiagnostic& diagnostic) {
  if (consumer && diagnostic.pointer) {
    consumer(SPV_MSG_ERROR, source, diagnostic.pointer->position, diagnostic.pointer->error);
  }
}

// Copies a module, if there is one.
inline void Copy(const OwnedBinary& binary, std::vector<uint32_t>* words) {
  if (binary.pointer) {
    words->assign(binary.pointer->code, binary.pointer->code + binary.pointer->wordCount);
  }
}

// An exception must not unwind through the library, so this holds it until that has returned.
class HeldException {
 public:
  // Gives the status of `call`, or an error if it throws.
  template <typename Call>
  spv_result_t Catch(Call call) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
      return call();
    } catch (...) {
      exception_ = std::current_exception();
      return SPV_ERROR_INTERNAL;
    }
#else
    return call();
#endif
  }

  void Rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  std::exception_ptr exception_;
};

}  // namespace spirant_support
}  // namespace spirant_v1
}  // namespace spvtools

#endif
