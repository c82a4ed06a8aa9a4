#version 450

layout(binding = 0) uniform Scene { mat2 turn; vec3 tint; } scene;
layout(binding = 1) uniform sampler2D pattern;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(texture(pattern, uv).rgb * scene.tint, 1.0);
}
