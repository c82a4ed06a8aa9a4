#version 460
// The operations that are written out for WGSL.

layout(binding = 0) readonly buffer Inputs { uvec4 inputs[64]; };
layout(binding = 1) buffer Outputs { uvec4 results[]; };
layout(binding = 2) buffer Counter { uint counter; };

uint count = 0;
void put(uvec4 value) { results[count++] = value; }
void put(vec4 value) { put(floatBitsToUint(value + 0.0)); }

void main() {
    for (int i = 0; i < 16; i++) {
        uvec4 a = inputs[i], b = inputs[i + 16], high, low;
        ivec4 upper, lower;
        put(uaddCarry(a, b, high)); put(high);
        put(usubBorrow(a, b, high)); put(high);
        umulExtended(a, b, high, low); put(high); put(low);
        imulExtended(ivec4(a), ivec4(b), upper, lower); put(uvec4(upper)); put(uvec4(lower));
        put(uvec4(findMSB(a))); put(uvec4(findMSB(ivec4(a)))); put(uvec4(findLSB(a) + bitCount(b)));
        put(uvec4(ivec4(a >> 1) % ivec4(b >> 9 | 1u))); put(-a);

        vec4 x = vec4(ivec4(a) >> 12) / 8.0 + vec4(a & 15u), whole;
        put(uvec4(ivec4(modf(x, whole) * 8.0))); put(uvec4(ivec4(whole)));
        put(frexp(x, upper)); put(uvec4(upper));
        put(outerProduct(vec4(a & 15u), vec2(b & 15u))[1]);
        put(vec4(reflect(x.x, 1.0), faceforward(2.0, x.y, -1.0), refract(1.0, -1.0, 1.0), 0));

        vec4 odd = uintBitsToFloat(a | 0x7f800000u);
        put(uvec4(isnan(odd)) + 2u * uvec4(isinf(odd)) + 4u * uvec4(isnan(x)));
        put(vec4(a.x > 1u ? 1.0 / 0.0 : -1.0 / 0.0));
    }
}
