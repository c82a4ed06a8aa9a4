// vulkan1.1
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
layout(binding = 0) buffer Data { vec2 level; uint count; uint64_t mask; };
void main() {
    level = subgroupInclusiveAdd(level) + subgroupClusteredMax(level, 4) + subgroupShuffleXor(level, 1);
    count = subgroupBallotBitCount(subgroupBallot(subgroupElect())) + gl_SubgroupInvocationID;
    mask = ballotARB(count > 1) & gl_SubGroupLtMaskARB;
}
