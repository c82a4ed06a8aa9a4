#version 450
#include "lighting.glsl"

layout(binding = 0) uniform Scene { Light sun; };
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 result;

void main() {
    float amount = lambert(sun, normalize(normal));
#ifdef TOON
    amount = floor(amount * 4.0) / 4.0;
#endif
    result = vec4(sun.color * amount, 1.0);
}
