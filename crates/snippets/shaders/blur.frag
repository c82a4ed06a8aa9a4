#version 450
// The shader that the examples of `include_glsl!` name.

layout(binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(0);
    for (int i = 0; i < SAMPLES; i++) {
        colour += texelFetch(image, ivec2(gl_FragCoord.xy) + ivec2(i, 0), 0) / SAMPLES;
    }
}
