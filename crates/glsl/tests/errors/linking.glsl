=== vert link 460
void helper() {} //~
=== vert link 460
void missing();
void main() { missing(); } //~
=== vert link 460
void ping();
void pong() { ping(); } //~
void ping() { pong(); }
void main() {}
=== geom link 460
layout(points) in; layout(points) out;
void main() {} //~
=== frag link 460 EXT_post_depth_coverage
layout(post_depth_coverage) in;
void main() {} //~
=== rchit vulkan1.2 460 EXT_ray_tracing
layout(location = 0) rayPayloadInEXT float first;
layout(location = 1) rayPayloadInEXT float second; //~
layout(shaderRecordEXT) buffer One { int a; };
layout(shaderRecordEXT) buffer Two { int b; }; //~
void main() { first = second; }
=== comp vulkan1.2 460 EXT_shared_memory_block
shared Block { int a; };
shared int plain; //~
void main() {}
=== frag link 130
out vec4 own;
void main() { own = gl_FragColor = vec4(0); } //~
=== frag link 300es
out lowp vec4 first; //~
layout(location = 1) out lowp vec4 second;
void main() {}
=== vert link 130
void main() { gl_ClipVertex = vec4(0); gl_ClipDistance[0] = 0.0; } //~
=== vert link 460
void main() { gl_ClipDistance[4] = gl_CullDistance[4] = 0.0; }
=== vert link 460
layout(xfb_offset = 0) out vec4 first;
layout(xfb_offset = 4) out float second; //~
layout(xfb_buffer = 1, xfb_stride = 4, xfb_offset = 0) out vec4 wide;
void main() {} //~
=== vert link 460
uniform float gain; uniform float start = 1.0; layout(binding = 0) uniform sampler2D tex; flat out int id; uniform int kind;
uniform Named { int a; } named;
void main() {}
+++ vert
uniform int gain; //~
uniform float start = 2.0; //~
layout(binding = 1) uniform sampler2D tex; //~
out int id; //~
in int kind; //~
uniform Named { int a; }; //~
void main() {} //~
=== vert link 460
void main() {}
+++ vert
#version 300 es //~
=== vert link 410
uniform float gain;
out vec3 normal; layout(location = 1) out float depth; flat out float shade;
void main() {}
+++ frag
uniform int gain; //~
in vec4 normal; //~
layout(location = 2) in float depth; //~
in float shade; //~
in float absent; //~
void main() { absent; }
=== vert link 300es
uniform highp float gain;
void main() { gain; }
+++ frag
uniform lowp float gain; //~
void main() { gain; }
=== comp vulkan1.0 450 EXT_spirv_intrinsics
spirv_instruction(id = 129) int add(int a, int b);
void main() {
    add(1, 2); //~
}
=== comp vulkan1.0 450
layout(constant_id = 0) const int rows = 2;
layout(binding = 0) uniform sampler2D images[rows][3]; //~
void main() {}
=== comp vulkan1.0 450
#pragma use_vulkan_memory_model
void main() {} //~
=== frag vulkan1.0 140 ARB_explicit_attrib_location
layout(location = 0) out vec4 unwritten;
void main() { gl_FragColor = vec4(1); } //~
=== comp vulkan1.1 450 KHR_memory_scope_semantics
shared int counter;
void main() {
    atomicStore(counter, 1, 9, 0, 0); //~
}
=== comp vulkan1.0 450
layout(binding = 0) buffer Data { int values[]; } data;
restrict void plain() {} //~
void main() {
    int first = (0, data).values[0]; //~
}
=== vert vulkan1.2 460 NV_push_constant_bank
layout(push_constant, bank = 3) uniform Banked { int a; };
void main() {}
+++ vert
layout(push_constant, bank = 4) uniform Banked { int a; }; //~
=== vert link 460
layout(location = 0) out int first;
layout(location = 1) out int moved;
out int placed;
void main() {}
+++ vert
layout(location = 1, component = 2) out int moved; //~
layout(location = 0) out int placed; //~
=== comp vulkan1.2 460 EXT_descriptor_heap
layout(descriptor_heap, descriptor_stride = 32) uniform texture2D maps[];
void main() {}
+++ comp
layout(descriptor_heap, descriptor_stride = 64) uniform texture2D maps[]; //~
=== mesh vulkan1.2 460 NV_mesh_shader
layout(max_vertices = 3, max_primitives = 1, triangles) out;
out gl_MeshPerVertexNV { perviewNV float gl_ClipDistancePerViewNV[][4]; } gl_MeshVerticesNV[];
void main() {}
+++ mesh
out gl_MeshPerVertexNV { perviewNV float gl_ClipDistancePerViewNV[][2]; } gl_MeshVerticesNV[]; //~
=== comp vulkan1.2 460 EXT_structured_descriptor_heap
layout(push_constant) uniform Offsets { uint near, far; } offsets;
layout(heap_offset = 16) resourceheap Fixed { texture2D map; } fixed_;
layout(heap_offset = offsets.near) resourceheap Pushed { texture2D map; } pushed;
layout(heap_offset = offsets.near) resourceheap Alike { texture2D map; } alike;
resourceheap Sized { layout(descriptor_size = 32) texture2D map; } sized;
void main() {}
+++ comp
layout(push_constant) uniform Offsets { uint near, far; } offsets;
layout(heap_offset = 32) resourceheap Fixed { texture2D map; } fixed_; //~
layout(heap_offset = offsets.far) resourceheap Pushed { texture2D map; } pushed; //~
layout(heap_offset = offsets.near) resourceheap Alike { texture2D map; } alike;
resourceheap Sized { layout(descriptor_size = 64) texture2D map; } sized; //~
=== vert vulkan1.2 460 NV_stereo_view_rendering NV_viewport_array2
layout(secondary_view_offset = 1) out highp int gl_Layer;
void main() {}
+++ vert
layout(secondary_view_offset = 2) out highp int gl_Layer; //~
=== comp vulkan1.2 460
layout(local_size_x_id = 7) in;
layout(constant_id = 0) const int N = 2;
const int ALIKE = N > 1 ? N * 2 : ivec2(N, 1).x;
const uint WIDTH = gl_WorkGroupSize.x + 1;
const int SUM = N + 2;
const int FIXED = 2;
void main() {}
+++ comp
layout(local_size_x_id = 7) in;
layout(constant_id = 0) const int N = 2;
const int ALIKE = N > 1 ? N * 2 : ivec2(N, 1).x;
const uint WIDTH = gl_WorkGroupSize.x + 1;
const int SUM = N * 2; //~
const int FIXED = N; //~
=== comp vulkan1.2 460 EXT_structured_descriptor_heap
layout(push_constant) uniform Offsets { uint near, far[2]; } offsets;
layout(heap_offset = offsets.near + 16) resourceheap Sum { texture2D map; } sum;
layout(heap_offset = offsets.far[0]) resourceheap Element { texture2D map; } element;
layout(heap_offset = min(offsets.near, 8) * 2) resourceheap Alike { texture2D map; } alike;
void main() {}
+++ comp
layout(push_constant) uniform Offsets { uint near, far[2]; } offsets;
layout(heap_offset = offsets.near + 32) resourceheap Sum { texture2D map; } sum; //~
layout(heap_offset = offsets.far[1]) resourceheap Element { texture2D map; } element; //~
layout(heap_offset = min(offsets.near, 8) * 2) resourceheap Alike { texture2D map; } alike;
=== comp vulkan1.2 460 EXT_ray_query EXT_opacity_micromap_ray_query_mode
layout(constant_id = 1) gl_EnableOpacityMicromapEXT;
void main() {}
+++ comp
layout(constant_id = 1) gl_EnableOpacityMicromapEXT;
+++ comp
layout(constant_id = 2) gl_EnableOpacityMicromapEXT; //~
=== comp vulkan1.2 460
layout(constant_id = 0) const int N = 2;
int count = 0;
int next() { return ++count; }
int once = next(), twice = next(), known = 1, alike = N * 2, sum = N + 2;
void main() {}
+++ comp
layout(constant_id = 0) const int N = 2;
int count = 0;
int next();
int once, alike = N * 2;
int twice = next(); //~
int known = next(); //~
int sum = N * 2; //~
