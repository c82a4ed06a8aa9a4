// vulkan1.0
#version 450
layout(binding = 0) buffer Data { vec2 pair; int whole; };
layout(binding = 1) uniform sampler2D maps[2];
float start = pair.x;
void split(const in float value, out int floored, inout float rest) { floored = int(value); rest += value; }
float pick(float value) { return value; }
float pick(sampler2D map) { return textureLod(map, pair, 0.0).x; }
void main() {
    split(start, whole, pair.y);
    pair.x = pick(whole) + pick(maps[1]);
}
