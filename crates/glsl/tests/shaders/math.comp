// vulkan1.0
#version 450
layout(binding = 0) buffer Data { vec3 point; float level; ivec3 exponent; uint bits; uint carry; };
void main() {
    point = clamp(mix(sin(point), normalize(cross(point, point.zxy)), level), 0.0, pow(level, 2.0));
    point = mix(frexp(point, exponent), modf(point, point), lessThan(point, vec3(length(vec2(3, 4)))));
    level = dot(point, point) + dot(level, level) + mod(level, 2.0) + unpackHalf2x16(bits).y;
    bits = uaddCarry(bitfieldExtract(bits, 4, 8), floatBitsToUint(level), carry) + findMSB(exponent.x);
}
