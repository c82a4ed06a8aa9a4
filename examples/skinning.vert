// Moves a vertex by up to four joints, and hands its tangent frame to pbr.frag.
#version 450

layout(set = 0, binding = 0) uniform Camera {
    mat4 view_projection;
    mat4 shadow_projection;
    vec4 position;
} camera;
layout(set = 2, binding = 0) readonly buffer Joints { mat4 joints[]; };
layout(push_constant) uniform Object { mat4 model; } object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in uvec4 joint_indices;
layout(location = 5) in vec4 joint_weights;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 texture_uv;

void main() {
    mat4 model = object.model;
#ifdef SKINNED
    model *= joint_weights.x * joints[joint_indices.x] + joint_weights.y * joints[joint_indices.y]
        + joint_weights.z * joints[joint_indices.z] + joint_weights.w * joints[joint_indices.w];
#endif
    vec4 world = model * vec4(position, 1.0);
    world_position = world.xyz;
    world_normal = normalize(mat3(model) * normal);
    world_tangent = vec4(normalize(mat3(model) * tangent.xyz), tangent.w);
    texture_uv = uv;
    gl_Position = camera.view_projection * world;
}
