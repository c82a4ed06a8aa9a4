// vulkan1.2
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { int total; };
void main() {
    [[unroll]] for (int step = 0; step < 4; step++) {
        if (step == total) continue;
        total += step;
    }
    [[dependency_length(2)]] while (bool goes = total < 9) total++;
    do { if (total == 3) break; } while (--total > 0);
    for (;;) return;
}
