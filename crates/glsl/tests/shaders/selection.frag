// vulkan1.0
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(location = 0) flat in int mode;
layout(location = 0) out float level;
bool bump() { return ++level > 2.0; }
void main() {
    level = 0.0;
    [[flatten]] if (mode < 0) discard;
    else if (mode == 1 && bump()) level = 1.0;
    else level = mode > 5 || bump() ? 2.0 : level * 3.0;
    switch (mode) {
    case 2: case 3: level += 1.0;
    default: level += 2.0; break;
    case 4: return;
    }
}
