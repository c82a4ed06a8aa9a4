// vulkan1.2
#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Data { float distance_; };
void finish(rayQueryEXT query) { while (rayQueryProceedEXT(query)) rayQueryConfirmIntersectionEXT(query); }
void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xFF, vec3(0), 0.0, vec3(0, 0, 1), 9.0);
    finish(query);
    distance_ = rayQueryGetIntersectionTEXT(query, true);
}
