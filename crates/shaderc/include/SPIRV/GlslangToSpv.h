// The path of this header in a checkout of glslang.
#include "../glslang/SPIRV/GlslangToSpv.h"
