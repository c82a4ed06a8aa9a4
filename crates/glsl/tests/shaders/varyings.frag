// vulkan1.0
#version 450
layout(early_fragment_tests) in;
layout(location = 0, component = 2) centroid in vec2 uv;
layout(location = 1) flat in dvec3 wide;
layout(location = 3) in Surface { noperspective float depth; layout(location = 7) sample vec3 normal; } surface;
layout(location = 0, index = 1) out vec4 blend;
layout(input_attachment_index = 1, binding = 0) uniform subpassInput earlier;
void main() {
    blend = subpassLoad(earlier) + vec4(interpolateAtOffset(uv.yx, vec2(0.25)), wide.x, surface.depth);
    blend.xy += dFdxFine(gl_FragCoord.xy) + fwidth(gl_SamplePosition) * float(gl_FrontFacing);
}
