#version 460
#extension GL_EXT_scalar_block_layout : require
// A uniform block that is words as a whole, and runtime arrays of words with atomics.

layout(binding = 0, scalar) INPUT Inputs { uint first; uvec3 packed[3]; uvec2 odd; uint last; };
layout(binding = 1, std140) buffer Padded { uint head; int counts[]; };
layout(binding = 2, scalar) buffer Outputs { uint count; uvec3 results[]; };

void main() {
    results[0] = packed[first % 3u];
    results[1] = uvec3(odd, last);
    results[2] = uvec3(results.length(), counts.length(), atomicAdd(counts[first & 3u], -5));
    results[3].y = atomicAdd(counts[first & 3u], 2);
}
