// vulkan1.2
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data {
    int8_t small; uint16_t medium; int64_t large; uint plain;
    float16_t half_; float single; double wide; bool flag;
};
void main() {
    large = small + int64_t(medium);
    medium = uint16_t(plain) + 1us;
    wide = single + half_;
    half_ = float16_t(large) * 0.5hf;
    plain = uint(wide) + uint(flag);
    flag = bool(single);
}
