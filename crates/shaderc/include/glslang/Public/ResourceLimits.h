// The default limits of a device, for the C++ interface.
#ifndef _STAND_ALONE_RESOURCE_LIMITS_INCLUDED_
#define _STAND_ALONE_RESOURCE_LIMITS_INCLUDED_

#include <string>

#include "../spirant/functions.h"

SPIRANT_OWN_SYMBOLS {

inline const TBuiltInResource* GetDefaultResources() { return spirant_glslang_default_limits(); }

// A structure that the caller may fill. It starts as zeros.
inline TBuiltInResource* GetResources() {
  static TBuiltInResource limits;
  return &limits;
}

// The defaults as the text of a `.conf` file.
inline std::string GetDefaultTBuiltInResourceString() {
  return spirant_glslang_default_limits_text();
}

// Changes the limits that such a text names, and prints its faults to standard error.
inline void DecodeResourceLimits(TBuiltInResource* limits, char* text) {
  spirant_glslang_decode_limits(limits, text);
}

}  // SPIRANT_OWN_SYMBOLS

#endif
