// opengl4.5
#version 450
layout(quads, fractional_odd_spacing) in;
layout(location = 0) uniform float height = 2.0;
layout(location = 0) patch in vec4 plane;
layout(location = 1) in Corner { vec2 uv; } corners[];
layout(location = 0, xfb_offset = 0) out vec2 uv;

void main() {
    uv = mix(corners[0].uv, corners[1].uv, gl_TessCoord.x);
    gl_Position = gl_in[0].gl_Position + plane * height;
    gl_ClipDistance[1] = uv.y;
}
