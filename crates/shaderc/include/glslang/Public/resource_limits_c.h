// The default limits of a device, for the C interface.
#ifndef _STAND_ALONE_RESOURCE_LIMITS_C_INCLUDED_
#define _STAND_ALONE_RESOURCE_LIMITS_C_INCLUDED_

#include "../Include/glslang_c_interface.h"

#ifdef _WIN32
#include <stdlib.h>
#include <string.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

GLSLANG_EXPORT const glslang_resource_t* glslang_default_resource(void);
// One structure for the whole process that the caller may fill. It starts as zeros.
GLSLANG_EXPORT glslang_resource_t* glslang_resource(void);

// The defaults as the text of a `.conf` file. Give it to `free`.
GLSLANG_EXPORT const char* glslang_default_resource_string(void);
// Changes the limits that such a text names, and prints its faults to standard error.
GLSLANG_EXPORT void glslang_decode_resource_limits(glslang_resource_t* limits, char* text);

// A program on Windows may have another C runtime than the DLL, whose `free` would refuse the
// DLL's memory. So the program makes the copy.
#ifdef _WIN32
GLSLANG_EXPORT const char* spirant_glslang_default_limits_text(void);
static inline const char* spirant_glslang_copy_default_limits_text(void) {
  const char* text = spirant_glslang_default_limits_text();
  const size_t size = strlen(text) + 1;
  void* copy = malloc(size);
  return copy ? (const char*)memcpy(copy, text, size) : NULL;
}
#define glslang_default_resource_string spirant_glslang_copy_default_limits_text
#endif

#ifdef __cplusplus
}
#endif

#endif
