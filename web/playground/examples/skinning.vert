#version 450
#extension GL_EXT_control_flow_attributes : require

layout(set = 0, binding = 0) uniform Camera {
    mat4 viewProjection;
} camera;

layout(set = 1, binding = 0) readonly buffer Skeleton {
    mat4 bones[];
};

layout(push_constant) uniform Draw {
    uint firstBone;
} draw;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;

layout(location = 0) out vec3 worldNormal;

void main() {
    // With optimization, this loop is unrolled.
    mat4 skin = mat4(0.0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        skin += weights[i] * bones[draw.firstBone + joints[i]];
    }

    worldNormal = normalize(mat3(skin) * normal);
    gl_Position = camera.viewProjection * skin * vec4(position, 1.0);
}
