// Metallic-roughness shading with a shadowed sun, point and spot lights, and an environment map.
#version 450

#define MAX_LIGHTS 16
#define SATURATE(x) clamp((x), 0.0, 1.0)
#define SAMPLE(map) texture(sampler2D(map, linear_sampler), texture_uv)

const float PI = 3.14159265359;

struct Light {
    vec4 position_and_range;
    vec4 direction;
    vec4 color;
    // The cosines of the inner and the outer angle. Both are -1 for a point light.
    vec4 cone;
};

struct Surface {
    vec3 normal;
    vec3 view;
    vec3 diffuse;
    vec3 reflectance;
    float roughness;
};

layout(set = 0, binding = 0) uniform Camera {
    mat4 view_projection;
    mat4 shadow_projection;
    vec4 position;
} camera;
layout(set = 0, binding = 1) uniform Lighting {
    Light sun;
    Light lights[MAX_LIGHTS];
    int light_count;
    float environment_levels;
    float exposure;
} lighting;
layout(set = 0, binding = 2) uniform sampler linear_sampler;
layout(set = 0, binding = 3) uniform samplerShadow shadow_sampler;
layout(set = 0, binding = 4) uniform texture2D shadow_map;
layout(set = 0, binding = 5) uniform textureCube environment;

layout(set = 1, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emission;
    float metallic;
    float roughness;
    float alpha_cutoff;
} material;
layout(set = 1, binding = 1) uniform texture2D color_map;
layout(set = 1, binding = 2) uniform texture2D normal_map;
layout(set = 1, binding = 3) uniform texture2D occlusion_roughness_metallic_map;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 texture_uv;
layout(location = 0) out vec4 color;

vec3 surface_normal() {
    vec3 normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
#ifdef NORMAL_MAP
    vec3 tangent = normalize(world_tangent.xyz - normal * dot(normal, world_tangent.xyz));
    mat3 frame = mat3(tangent, cross(normal, tangent) * world_tangent.w, normal);
    normal = normalize(frame * (SAMPLE(normal_map).xyz * 2.0 - 1.0));
#endif
    return normal;
}

float distribution(float n_dot_h, float alpha) {
    float squared = alpha * alpha;
    float denominator = n_dot_h * n_dot_h * (squared - 1.0) + 1.0;
    return squared / (PI * denominator * denominator);
}

float visibility(float n_dot_v, float n_dot_l, float alpha) {
    return 0.5 / max(mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha), 1e-5);
}

vec3 fresnel(vec3 reflectance, float cosine) {
    return reflectance + (1.0 - reflectance) * pow(1.0 - cosine, 5.0);
}

vec3 reflected(Surface surface, vec3 to_light) {
    float n_dot_l = dot(surface.normal, to_light);
    if (n_dot_l <= 0.0) {
        return vec3(0.0);
    }
    vec3 halfway = normalize(surface.view + to_light);
    float alpha = surface.roughness * surface.roughness;
    float n_dot_v = abs(dot(surface.normal, surface.view));
    float lobe = distribution(SATURATE(dot(surface.normal, halfway)), alpha) * visibility(n_dot_v, n_dot_l, alpha);
    vec3 share = fresnel(surface.reflectance, SATURATE(dot(surface.view, halfway)));
    return ((1.0 - share) * surface.diffuse / PI + share * lobe) * n_dot_l;
}

float attenuation(Light light, vec3 offset) {
    float squared = dot(offset, offset);
    float range = light.position_and_range.w;
    float window = SATURATE(1.0 - pow(squared / (range * range), 2.0));
    float falloff = window * window / max(squared, 1e-4);
    if (light.cone.y > -1.0) {
        falloff *= smoothstep(light.cone.y, light.cone.x, dot(light.direction.xyz, -normalize(offset)));
    }
    return falloff;
}

float sun_visibility() {
    vec4 projected = camera.shadow_projection * vec4(world_position, 1.0);
    vec3 place = projected.xyz / projected.w;
    place.xy = place.xy * 0.5 + 0.5;
    vec2 texel = 1.0 / vec2(textureSize(sampler2DShadow(shadow_map, shadow_sampler), 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            sum += texture(sampler2DShadow(shadow_map, shadow_sampler), place + vec3(vec2(x, y) * texel, 0.0));
        }
    }
    return sum / 9.0;
}

vec3 ambient(Surface surface) {
    float levels = lighting.environment_levels;
    vec3 mirror = reflect(-surface.view, surface.normal);
    vec3 irradiance = textureLod(samplerCube(environment, linear_sampler), surface.normal, levels).rgb;
    vec3 radiance = textureLod(samplerCube(environment, linear_sampler), mirror, surface.roughness * levels).rgb;
    return surface.diffuse * irradiance
        + fresnel(surface.reflectance, SATURATE(dot(surface.normal, surface.view))) * radiance;
}

void main() {
    vec4 base = material.base_color * SAMPLE(color_map);
    if (base.a < material.alpha_cutoff) {
        discard;
    }
    vec3 properties = SAMPLE(occlusion_roughness_metallic_map).rgb;
    float metallic = material.metallic * properties.b;

    Surface surface;
    surface.normal = surface_normal();
    surface.view = normalize(camera.position.xyz - world_position);
    surface.diffuse = base.rgb * (1.0 - metallic);
    surface.reflectance = mix(vec3(0.04), base.rgb, metallic);
    surface.roughness = clamp(material.roughness * properties.g, 0.045, 1.0);

    vec3 sum = material.emission + ambient(surface) * properties.r;
    sum += reflected(surface, -lighting.sun.direction.xyz) * lighting.sun.color.rgb * sun_visibility();
    for (int i = 0; i < min(lighting.light_count, MAX_LIGHTS); ++i) {
        Light light = lighting.lights[i];
        vec3 offset = light.position_and_range.xyz - world_position;
        sum += reflected(surface, normalize(offset)) * light.color.rgb * attenuation(light, offset);
    }
    sum *= lighting.exposure;
    color = vec4(sum / (1.0 + sum), base.a);
}
