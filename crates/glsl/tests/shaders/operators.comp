// vulkan1.0
#version 450
layout(binding = 0) buffer Data { int signs; uint bits; vec3 point; ivec2 cell; };
void main() {
    signs = -signs / 3 % 5 >> 1;
    bits = (~bits / 3u % 5u >> 1 ^ 6u) & 15u | uint(signs < 2 ^^ !(bits >= 4u));
    precise float exact = point.x * point.y + point.z;
    point.zx = point.xy * exact - 1.0;
    cell = (cell++, cell * 2);
    signs = int(cell == ivec2(1) != (point != vec3(0))) + -7 % 3;
}
