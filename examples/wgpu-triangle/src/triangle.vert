#version 450

layout(binding = 0) uniform Scene { mat2 turn; vec3 tint; } scene;

layout(location = 0) in vec2 position;
layout(location = 0) out vec2 uv;

void main() {
    uv = position * 0.5 + 0.5;
    gl_Position = vec4(scene.turn * position, 0.0, 1.0);
}
