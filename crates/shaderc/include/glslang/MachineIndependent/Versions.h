// The profiles of GLSL, and what a shader is compiled for.
#ifndef _VERSIONS_INCLUDED_
#define _VERSIONS_INCLUDED_

#include "../spirant/functions.h"

enum EProfile : unsigned {
  EBadProfile = 0,
  ENoProfile = 1 << 0,
  ECoreProfile = 1 << 1,
  ECompatibilityProfile = 1 << 2,
  EEsProfile = 1 << 3,
  EProfileCount,
};

namespace glslang {
SPIRANT_OWN_SYMBOLS {

inline const char* ProfileName(EProfile profile) {
  return profile == ENoProfile              ? "none"
         : profile == ECoreProfile          ? "core"
         : profile == ECompatibilityProfile ? "compatibility"
         : profile == EEsProfile            ? "es"
                                            : "unknown profile";
}

// Each number is zero where those rules do not apply.
struct SpvVersion {
  unsigned int spv = 0;
  int vulkanGlsl = 0;
  int vulkan = 0;
  int openGl = 0;
  bool vulkanRelaxed = false;
};

}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif
