// Reflection as JSON. This is spirant's own, and libshaderc does not have it.
#ifndef SHADERC_SPIRANT_REFLECT_H_
#define SHADERC_SPIRANT_REFLECT_H_

#include "shaderc/shaderc.h"

#ifdef __cplusplus
extern "C" {
#endif

// A SPIR-V module, in either byte order.
typedef struct spirant_module {
  // What errors and reports call it. If it is null, that is "module 0" and so on.
  const char* name;
  // These need no alignment.
  const void* bytes;
  size_t size;
} spirant_module;

// Each function gives a result that is never null, and that shaderc_result_release frees. On success its bytes are
// JSON that ends with a zero. Otherwise its status is `validation_error`, and its error message says why.

// The interface of one module, as `spirant reflect --json` prints it.
SHADERC_EXPORT shaderc_compilation_result_t spirant_reflect_module(const spirant_module* module);

// The merged interface of the stages of a pipeline, as `spirant reflect --pipeline --json` prints it. Stages that
// disagree are an error.
SHADERC_EXPORT shaderc_compilation_result_t spirant_reflect_pipeline(const spirant_module* modules, size_t count);

#ifdef __cplusplus
}
#endif

#endif
