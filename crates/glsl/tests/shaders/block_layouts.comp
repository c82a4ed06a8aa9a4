// vulkan1.2
#version 450
#extension GL_EXT_scalar_block_layout : require
struct Pair { vec3 axis; float scale[2]; };
layout(binding = 0, std140) uniform Padded { float first; Pair pair; layout(row_major) mat2x3 rows; } padded;
layout(binding = 1, set = 2, std430) buffer Tight { float first; Pair pair; mat2x3 columns; } tight;
layout(binding = 2, scalar) restrict readonly buffer Packed { float first; Pair pair; } packed_;
layout(push_constant) uniform Push { layout(offset = 8) int placed; layout(align = 32) int aligned; };
void main() { tight.pair = aligned > 0 ? padded.pair : packed_.pair; }
