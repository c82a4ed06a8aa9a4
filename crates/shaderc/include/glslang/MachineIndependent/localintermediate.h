// Where a checkout of glslang defines `TIntermediate`.
#include "../Public/ShaderLang.h"
