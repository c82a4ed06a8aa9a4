// A program that declares glslang's classes itself does without the inline namespace.
#define SPIRANT_PLAIN_NAMESPACES

namespace glslang {
class TIntermediate;
class TProgram;
class TShader;
}  // namespace glslang

#include "support.hpp"

int main() {
  Shader shader(EShLangFragment, FRAGMENT);
  assert(shader.check() && build(shader).get("image", BINDING) == 2);
}
