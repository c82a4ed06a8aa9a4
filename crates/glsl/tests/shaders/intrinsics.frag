// vulkan1.1
#version 450
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(9);
spirv_instruction(extensions = ["SPV_KHR_shader_clock"], capabilities = [5055], id = 5056) uvec2 clock(uint scope);
spirv_instruction(set = "GLSL.std.450", id = 35) float split(float value, spirv_by_reference float whole);
spirv_decorate(11, 15) in vec4 position;
layout(location = 0) out float level;
void main() {
    float whole;
    level = split(position.x, whole) + clock(3).x;
}
