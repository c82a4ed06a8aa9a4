// `TShader::Includer`, and how the library calls one.
#ifndef SPIRANT_GLSLANG_INCLUDER_H
#define SPIRANT_GLSLANG_INCLUDER_H

#include <exception>
#include <string>

#include "functions.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {
namespace spirant_detail {

// Finds included files. `#include "name"` asks `includeLocal` and then `includeSystem`, and
// `#include <name>` only the latter.
class Includer {
 public:
  // With an empty name the file was not found, and the data may say why.
  struct IncludeResult {
    IncludeResult(const std::string& name, const char* const data, const size_t length, void* user)
        : headerName(name), headerData(data), headerLength(length), userData(user) {}

    const std::string headerName;
    const char* const headerData;
    const size_t headerLength;
    void* userData;
  };

  // Each takes the name in the directive, that of the file that holds it, and the depth from 1.
  virtual IncludeResult* includeSystem(const char*, const char*, size_t) { return nullptr; }
  virtual IncludeResult* includeLocal(const char*, const char*, size_t) { return nullptr; }

  // Is given each result that is not null, once its file has been read.
  virtual void releaseInclude(IncludeResult*) = 0;
  virtual ~Includer() {}
};

class ForbidIncluder : public Includer {
 public:
  void releaseInclude(IncludeResult*) override {}
};

// Gives an includer to the library as C callbacks.
class IncluderBridge {
 public:
  IncluderBridge(Includer& includer, spirant_glslang_request* request) : includer_(includer) {
    request->callbacks = {Find<&Includer::includeSystem>, Find<&Includer::includeLocal>, Release};
    request->context = this;
  }

  // An exception must not unwind through the library, so the first one waits until this call.
  void Rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  struct Result : glsl_include_result_t {
    Includer::IncludeResult* original;
  };

  template <Includer::IncludeResult* (Includer::*find)(const char*, const char*, size_t)>
  static glsl_include_result_t* Find(void* context, const char* name, const char* from,
                                     size_t depth) {
    IncluderBridge& bridge = *static_cast<IncluderBridge*>(context);
    Result* result = nullptr;
    if (bridge.exception_) return result;

    bridge.Catch([&] {
      Includer::IncludeResult* found = (bridge.includer_.*find)(name, from, depth);
      if (!found) return;
      result = new Result;
      result->header_name = found->headerName.c_str();
      result->header_data = found->headerData;
      result->header_length = found->headerLength;
      result->original = found;
    });
    return result;
  }

  static int Release(void* context, glsl_include_result_t* released) {
    IncluderBridge& bridge = *static_cast<IncluderBridge*>(context);
    Result* result = static_cast<Result*>(released);
    bridge.Catch([&] { bridge.includer_.releaseInclude(result->original); });
    delete result;
    return 0;
  }

  template <typename Call>
  void Catch(Call call) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
      call();
    } catch (...) {
      if (!exception_) exception_ = std::current_exception();
    }
#else
    call();
#endif
  }

  Includer& includer_;
  std::exception_ptr exception_;
};

}  // namespace spirant_detail
}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif
