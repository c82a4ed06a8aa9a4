#version 450
#define LIGHTS 3
struct Light { vec3 place; float power; vec3 tint; };
layout(binding = 0) uniform Scene { mat4 view; Light lights[LIGHTS]; int mode; float fog; };
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D detail;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 colour;

float square(float x) { return x * x; }
float cube(float x) { return x * x * x; }

void shade(Light light, inout vec3 sum) {
    float facing = max(dot(normalize(light.place), normal), 0.0);
    if (facing > 0.125) {
        sum += light.tint * pow(facing, light.power);
    }
}

void main() {
    vec4 base = texture(albedo, uv);
    if (base.a < 0.5) discard;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHTS; i++) {
        if (lights[i].power == 0.0) continue;
        shade(lights[i], sum);
    }
    float near = square(uv.x);
    float far = cube(uv.y);
    switch (mode) {
    case 1: sum *= texture(detail, uv * 4.0).rgb; break;
    case 2: sum = sqrt(sum) / fog; break;
    default: sum += near;
    }
    colour = view * vec4(mix(sum, base.rgb, far), 1.0);
}
