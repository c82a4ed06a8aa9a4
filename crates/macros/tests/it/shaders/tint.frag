#version 450
#ifdef WARN
#extension GL_EXT_unknown : enable
#endif
#include "tint.glsl"
layout(location = 0) out vec4 colour;
void main() { colour = tint(gl_FragCoord); }
