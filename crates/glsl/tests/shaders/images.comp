// vulkan1.2
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0, rgba8) readonly uniform image2D sources[];
layout(binding = 1) writeonly uniform image3D targets[2][3];
layout(binding = 2, r32ui) coherent uniform uimageBuffer counts;
void main() {
    uint index = imageAtomicAdd(counts, imageSize(counts) - 1, 1u);
    imageStore(targets[1][index], ivec3(0), imageLoad(sources[nonuniformEXT(index)], ivec2(1)));
}
