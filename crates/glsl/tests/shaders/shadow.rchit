// vulkan1.2
#version 460
#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT vec3 radiance;
layout(location = 1) rayPayloadEXT bool blocked;
layout(shaderRecordEXT) buffer Record { vec3 toLight; };
hitAttributeEXT vec2 weights;

void main() {
    vec3 origin = gl_WorldRayOriginEXT + gl_WorldRayDirectionEXT * gl_HitTEXT;
    traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 0xFF, 0, 0, 1, origin, 0.01, toLight, gl_RayTmaxEXT, 1);
    radiance = blocked ? gl_ObjectToWorld3x4EXT[0].xyz : vec3(weights, 0);
}
