#version 450

// Set this to 0 to add through shared memory alone.
#define USE_SUBGROUPS 1

#if USE_SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

shared uint total;

void main() {
    if (gl_LocalInvocationIndex == 0) {
        total = 0;
    }
    barrier();

    uint value = values[gl_GlobalInvocationID.x];
#if USE_SUBGROUPS
    uint partial = subgroupAdd(value);
    if (gl_SubgroupInvocationID == 0) {
        atomicAdd(total, partial);
    }
#else
    atomicAdd(total, value);
#endif
    barrier();

    if (gl_LocalInvocationIndex == 0) {
        sums[gl_WorkGroupID.x] = total;
    }
}
