// The C++ interface of glslang 16.6.0, on spirant. It is compatible in source, from C++11.
//
// Give a `TShader` its source and `parse` it, add it to a `TProgram` and `link` that, and give
// each stage to `GlslangToSpv`. Any number of threads may do so at once, on objects of their own.
#ifndef _COMPILER_INTERFACE_INCLUDED_
#define _COMPILER_INTERFACE_INCLUDED_

#include <cstring>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "../Include/ResourceLimits.h"
#include "../MachineIndependent/Versions.h"
#include "../spirant/program.h"

namespace glslang {
SPIRANT_OWN_SYMBOLS {

// There is nothing to set up, so these may be repeated or left out.
inline bool InitializeProcess() { return true; }
inline void FinalizeProcess() {}

struct Version {
  int major;
  int minor;
  int patch;
  const char* flavor;
};

// Those of the glslang whose interface this is.
inline Version GetVersion() { return Version{16, 6, 0, ""}; }
inline const char* GetEsslVersionString() { return "OpenGL ES GLSL 3.20 glslang Khronos. 16.6.0"; }
inline const char* GetGlslVersionString() { return "4.60 glslang Khronos. 16.6.0"; }

// spirant has no number in the registry of generators.
inline int GetKhronosToolId() { return 0; }

inline const char* StageName(EShLanguage stage) {
  static const char* const names[EShLangCount] = {"vertex",
                                                  "tessellation control",
                                                  "tessellation evaluation",
                                                  "geometry",
                                                  "fragment",
                                                  "compute",
                                                  "ray-generation",
                                                  "intersection",
                                                  "any-hit",
                                                  "closest-hit",
                                                  "miss",
                                                  "callable",
                                                  "task",
                                                  "mesh"};
  return static_cast<unsigned>(stage) < EShLangCount ? names[stage] : "unknown stage";
}

}  // SPIRANT_OWN_SYMBOLS
}  // namespace glslang

// The older interface, which only checks a shader.
SPIRANT_OWN_SYMBOLS {

typedef void* ShHandle;

inline int ShInitialize() { return 1; }
inline int ShFinalize() { return 1; }

inline ShHandle ShConstructCompiler(const EShLanguage stage, int) {
  return new glslang::TShader(stage);
}
inline void ShDestruct(ShHandle compiler) { delete static_cast<glslang::TShader*>(compiler); }

inline int ShCompile(const ShHandle compiler, const char* const texts[], const int count,
                     const int* lengths, const EShOptimizationLevel, const TBuiltInResource* limits,
                     int, int version = 110, bool = false, EShMessages messages = EShMsgDefault,
                     const char* file_name = nullptr) {
  glslang::TShader* shader = static_cast<glslang::TShader*>(compiler);
  if (!shader) return 0;
  const std::vector<const char*> names(count < 0 ? 0 : static_cast<size_t>(count), file_name);
  shader->setStringsWithLengthsAndNames(texts, lengths, names.data(), count);
  return shader->parse(limits, version, false, messages);
}

inline const char* ShGetInfoLog(const ShHandle compiler) {
  return compiler ? static_cast<glslang::TShader*>(compiler)->getInfoLog() : nullptr;
}

}  // SPIRANT_OWN_SYMBOLS

#endif
