// vulkan1.0
#version 450
layout(triangles, invocations = 2) in;
layout(points, max_vertices = 2) out;
layout(location = 0, xfb_buffer = 1, xfb_offset = 4, xfb_stride = 32) out vec3 captured;
layout(location = 1, stream = 1) invariant out float other;
void main() {
    captured = gl_in[gl_InvocationID].gl_Position.xyz;
    gl_Layer = gl_PrimitiveIDIn;
    EmitStreamVertex(0);
    other = 1.0;
    EndStreamPrimitive(1);
}
