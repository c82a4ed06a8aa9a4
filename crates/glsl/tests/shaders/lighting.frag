// vulkan1.0
#version 450
struct Light { vec3 direction; bool enabled; float gains[2]; };
layout(set = 1, binding = 0) uniform Scene { layout(row_major) mat3x2 warp; Light lights[2]; };
layout(binding = 1) uniform texture2D depth;
layout(binding = 2) uniform samplerShadow comparison;
layout(binding = 3) uniform sampler2D albedo;
layout(push_constant) uniform Material { vec4 tint; } material;
layout(location = 0) in vec3 normal;
layout(location = 1) flat in int index;
layout(location = 0) out mediump vec4 color;

void shade(Light light, inout vec3 sum) {
    if (light.enabled && dot(normal, light.direction) > 0.0) sum += light.gains[index];
}

void main() {
    vec3 sum = vec3(0);
    for (int i = 0; i < lights.length(); ++i) shade(lights[i], sum);
    if (sum == vec3(0)) discard;
    color.zx = textureProj(albedo, vec4(warp * sum, 0, 2)).xy * material.tint.a;
    color.a = texture(sampler2DShadow(depth, comparison), sum);
}
