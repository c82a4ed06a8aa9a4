// vulkan1.0
#version 450
precision mediump float;
layout(location = 0) in highp vec2 uv;
layout(location = 1) in float fade;
layout(binding = 0) uniform lowp sampler2D source;
layout(location = 0) out vec4 colour;
void main() { colour = texture(source, uv * fade) * (fade + 1.0); }
