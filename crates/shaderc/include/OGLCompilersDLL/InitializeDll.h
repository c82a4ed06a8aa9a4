// What programs on an older glslang call around its use. There is nothing to set up.
#ifndef SPIRANT_GLSLANG_INITIALIZE_DLL_H
#define SPIRANT_GLSLANG_INITIALIZE_DLL_H

#include "../glslang/spirant/functions.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {

inline bool InitProcess() { return true; }
inline bool InitThread() { return true; }
inline bool DetachThread() { return true; }
inline bool DetachProcess() { return true; }

}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

#endif
