// The path of this header from the folder above a checkout of glslang.
#include "../../Public/ShaderLang.h"
