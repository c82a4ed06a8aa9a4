// vulkan1.2
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int extra = 2;
layout(binding = 0) buffer Data { uint total; float values[]; };
shared float tile[gl_WorkGroupSize.x + extra];
const float weights[] = { 0.25, 0.5, 0.25 };

float pick(int i) {
    switch (i) {
        case 0: case 1: i++;
        default: return weights[i % 3];
        case 7: break;
    }
    do { if (--i == 3) continue; } while (i > 0);
    return i > 1 ? values[i] : 0.0;
    total = 0;
}

void main() {
    precise float sum = 0.0;
    [[unroll]] for (int i = 0; i < 3; i++) sum += pick(i) * tile[i];
    barrier();
    values[atomicAdd(total, 1) % values.length()] = sum - 1.0;
}
