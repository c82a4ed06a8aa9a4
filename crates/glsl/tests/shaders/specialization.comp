// vulkan1.1
#version 450
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int COUNT = 4;
layout(constant_id = 2) const bool IS_WIDE = false;
layout(constant_id = 3) const float GAIN = 1.5;
const uint SIZE = IS_WIDE ? uint(COUNT) * 2u : gl_WorkGroupSize.x;
const vec2 GAINS = vec2(GAIN, 1.0);
shared float cache[SIZE];
void main() { cache[COUNT - 1] = GAINS[gl_LocalInvocationID.y] * GAIN; }
