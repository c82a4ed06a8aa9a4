// Multiplies two matrices, a tile at a time. -DTYPE chooses how the elements are stored.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

#ifndef TYPE
#define TYPE float
#endif

const uint GROUP = 16;
// Each invocation makes a square of this many results on a side.
const uint BLOCK = 4;
const uint TILE = GROUP * BLOCK;

layout(local_size_x = GROUP, local_size_y = GROUP) in;
layout(constant_id = 0) const bool ACCUMULATE = false;
layout(push_constant) uniform Shape { uint rows, columns, depth; } shape;
layout(binding = 0) readonly buffer Left { TYPE left[]; };
layout(binding = 1) readonly buffer Right { TYPE right[]; };
layout(binding = 2) buffer Product { TYPE product[]; };

shared float left_tile[TILE][GROUP + 1];
shared float right_tile[GROUP][TILE + 1];

#define ELEMENT(matrix, row, column, rows, columns) \
    ((row) < (rows) && (column) < (columns) ? float(matrix[(row) * (columns) + (column)]) : 0.0)

void load_tiles(uvec2 origin, uint start) {
    uvec2 here = gl_LocalInvocationID.xy;
    [[unroll]] for (uint i = 0; i < TILE; i += GROUP) {
        left_tile[here.y + i][here.x] = ELEMENT(left, origin.y + here.y + i, start + here.x, shape.rows, shape.depth);
        right_tile[here.y][here.x + i] =
            ELEMENT(right, start + here.y, origin.x + here.x + i, shape.depth, shape.columns);
    }
}

void store(uvec2 place, float value) {
    if (all(lessThan(place, uvec2(shape.columns, shape.rows)))) {
        uint index = place.y * shape.columns + place.x;
        product[index] = TYPE(ACCUMULATE ? value + float(product[index]) : value);
    }
}

void main() {
    uvec2 origin = gl_WorkGroupID.xy * TILE;
    uvec2 corner = gl_LocalInvocationID.xy * BLOCK;
    float sums[BLOCK][BLOCK];
    [[unroll]] for (uint i = 0; i < BLOCK * BLOCK; ++i) {
        sums[i / BLOCK][i % BLOCK] = 0.0;
    }
    for (uint start = 0; start < shape.depth; start += GROUP) {
        load_tiles(origin, start);
        barrier();
        for (uint k = 0; k < GROUP; ++k) {
            [[unroll]] for (uint y = 0; y < BLOCK; ++y) {
                [[unroll]] for (uint x = 0; x < BLOCK; ++x) {
                    sums[y][x] = fma(left_tile[corner.y + y][k], right_tile[k][corner.x + x], sums[y][x]);
                }
            }
        }
        barrier();
    }
    [[unroll]] for (uint y = 0; y < BLOCK; ++y) {
        [[unroll]] for (uint x = 0; x < BLOCK; ++x) {
            store(origin + corner + uvec2(x, y), sums[y][x]);
        }
    }
}
