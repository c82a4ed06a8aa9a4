// Includes glslang's headers by each path that builds use for a submodule.

#include <SPIRV/GlslangToSpv.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/Logger.h>

// The build has put the submodule's `glslang/Include` on the path.
#include "glslang_c_interface.h"

int main() { return glslang::InitializeProcess() && glslang_initialize_process() ? 0 : 1; }
