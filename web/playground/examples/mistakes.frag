#version 450

// This shader has three mistakes. Buttons below mend two of them.

layout(binding = 0) uniform sampler2D layers[4];

layout(location = 0) in vec2 uv;
layout(location = 1) flat in int layer;
layout(location = 0) out vec4 color;

void main() {
    vec4 texel = texture(layers[nonuniformEXT(layer)], uv);
    float fade = smoothstpe(0.0, 0.1, uv.x);
    color = texel.rgb * fade;
}
