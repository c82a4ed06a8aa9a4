// vulkan1.2
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_nonuniform_qualifier : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Node { Node next; f16vec3 weight; };
layout(push_constant) uniform Root { Node root; };
layout(binding = 0, r32ui) uniform uimage2D counts[];

void count(uimage2D target, vec3 weight) { imageStore(target, ivec2(0), uvec4(weight, 0)); }

void main() {
    count(counts[nonuniformEXT(gl_LocalInvocationIndex)], vec3((root + 1).next.weight));
}
