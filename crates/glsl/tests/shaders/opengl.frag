// opengl4.5
#version 450
layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
layout(depth_greater) out float gl_FragDepth;
layout(location = 2) uniform float scale = 2.0;
layout(binding = 0, offset = 4) uniform atomic_uint counter;
layout(binding = 0) uniform sampler2DRect source;
void main() { gl_FragDepth = texture(source, gl_FragCoord.xy).x * scale + atomicCounterDecrement(counter); }
