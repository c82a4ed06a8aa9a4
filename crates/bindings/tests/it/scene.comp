#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require

layout(local_size_x_id = 3, local_size_x = 64, local_size_y = 2) in;
layout(constant_id = 7) const int tapCount = 2;

struct Light { vec2 place; float weights[2]; };
layout(buffer_reference) buffer Node { Node next; int64_t key; };

layout(binding = 0) uniform Camera {
    mat3 normal;
    layout(row_major) mat4x2 toScreen;
    Light sun;
    bool isLit;
} camera;

layout(set = 1, binding = 2) buffer Lights { uint count; Light lights[]; };
layout(set = 1, binding = 3, scalar) buffer Small { uint8_t flags; f16vec3 tint; double taps[40]; };
layout(set = 1, binding = 4) uniform sampler2D maps[3];
layout(push_constant) uniform Push { layout(offset = 16) Node root; uint depth; };

void main() {}
