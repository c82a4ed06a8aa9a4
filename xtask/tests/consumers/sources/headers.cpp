// Uses the SPIR-V headers.

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/NonSemanticDebugPrintf.h>
#include <spirv/unified1/spirv.h>

#include <spirv/unified1/spirv.hpp11>

static_assert(SpvOpIAdd == 128 && static_cast<int>(spv::Op::OpIAdd) == 128, "");
static_assert(GLSLstd450Sin == 13 && NonSemanticDebugPrintfDebugPrintf == 1, "");

int main() {}
