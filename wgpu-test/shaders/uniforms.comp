#version 460
// Reads each kind of member that WGSL lays out otherwise than std140 does.

struct Small { uint x; };
struct Mixed { uvec2 pair; uint list[2]; mat2 turn; };

layout(binding = 0, std140) INPUT Inputs {
    uint first;
    uint list[5];
    Small small;
    uint after;
    mat2 two;
    layout(row_major) mat4x3 rows[2];
    layout(offset = 400) uint far;
    Mixed mixed[2];
    uvec3 last;
};
layout(binding = 1) buffer Outputs { uint results[]; };

void main() {
    uint i = first & 1u;
    Mixed copy = mixed[i];
    uint found[] = {
        list[3], list[first % 5u], small.x, after, far, last[i], copy.pair.y, copy.list[1],
        floatBitsToUint(two[1][i]), floatBitsToUint(rows[i][3 - i][2]),
        floatBitsToUint(rows[1][2].y), floatBitsToUint(copy.turn[1].x), results.length(),
    };
    for (int k = 0; k < found.length(); k++) results[k] = found[k];
}
