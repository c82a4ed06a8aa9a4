// vulkan1.3
#version 460
#extension GL_EXT_debug_printf : require
#extension GL_EXT_abort : require
#extension GL_EXT_spirv_intrinsics : require
spirv_instruction(set = "GLSL.std.450", id = 4) float magnitude(float value);

void main() {
    debugPrintfEXT("at %v3u", gl_GlobalInvocationID);
    if (magnitude(float(gl_LocalInvocationIndex)) > 9.0) abortEXT("index %u", gl_LocalInvocationIndex);
}
