=== vert check 460
layout(locaton = 0) in float misspelt; //~
layout(std140 = 1) uniform Valued { int a; }; //~
layout(location) in float valueless; //~
layout(location = 5000) in float far; //~
layout(align = 3, std140) uniform Aligned { int b; }; //~
layout(set = 1) uniform Set { int c; }; //~
layout(std140) uniform float packed_; //~
layout(binding = 0) in float bound; //~
layout(location = 0) uniform Located { int d; }; //~
layout(component = 1) out float component; //~
layout(location = 0, component = 0) out mat2 matrix; //~
layout(location = 2, component = 2) out vec3 spilling; //~
layout(xfb_offset = 2) out float crooked; //~
layout(xfb_offset = 8) out float unsized[]; //~
layout(offset = 0) uniform float offset; //~
layout(binding = 0) uniform float number; //~
layout(binding = 80) uniform sampler2D beyond; //~
layout(rgba8) uniform sampler2D formatted; //~
layout(rgba8i) uniform image2D mismatched; //~
uniform image2D formless; //~
uniform atomic_uint unbound; //~
layout(binding = 0, location = 9) uniform atomic_uint located; //~
layout(binding = 0) uniform atomic_uint many[]; //~
layout(binding = 0, offset = 0) uniform atomic_uint overlapping; //~
in bool truth; //~
flat in int flat_; //~
patch out float patch_; //~
in Inputs { float e; }; //~
const Constant { float f; }; //~
flat out Flat { int g; }; //~
coherent out Coherent { float i; } coherent_; //~
out Memory { coherent float j; }; //~
layout(std140) out Packed { float k; }; //~
uniform Twice { int l; };
uniform Twice { int m; }; //~
uniform Mixed { in int n; }; //~
uniform Opaque { sampler2D o; }; //~
uniform Shared { layout(offset = 4) int p; }; //~
layout(std140) uniform Crooked { layout(offset = 4) vec4 q; }; //~
layout(std140) uniform Inside { vec4 r; layout(offset = 4) int s; }; //~
layout(std430) buffer Huge { vec4 t[300000000]; }; //~
out Partly { layout(location = 10) float u; float v; }; //~
out Placed { layout(component = 1) float w; }; //~
out Repeated { layout(location = 12) float x; } repeated[2]; //~
layout(xfb_buffer = 1) out Captured { layout(xfb_buffer = 2) float y; }; //~
layout(xfb_buffer = 3, xfb_stride = 4) out; layout(xfb_buffer = 3, xfb_stride = 8) out; //~
layout(location = 20) out vec4 whole; layout(location = 20) out float again; //~
layout(location = 21) out float real; layout(location = 21, component = 1) out int whole_; //~
out vec4 gl_Position; //~
out float gl_ClipDistance[9]; //~
=== frag check 460
in int interpolated; //~
out mat2 matrix; //~
layout(location = 32) out vec4 beyond; //~
layout(depth_less) out float depth; //~
layout(origin_upper_left) in vec4 position; //~
void use() { gl_FragCoord; }
in vec4 gl_FragCoord; //~
layout(origin_upper_left) in vec4 gl_FragCoord; //~
layout(depth_less) out float gl_FragDepth;
out float gl_FragDepth; //~
layout(location = 3) in int gl_PrimitiveID; //~
out int gl_Layer; //~
out int gl_SampleMask[] = int[](1); //~
=== vert check 130
void use() { gl_FrontColor; }
flat out vec4 gl_FrontColor; //~
=== geom check 460
layout(points) in;
layout(lines) in; //~
layout(invocations = 0) in; //~
in float single; //~
in float pair[2]; //~
in gl_PerVertex { vec4 gl_Position; } renamed[]; //~
out gl_PerVertex { vec4 gl_Position; float gl_Other; }; //~
out gl_PerVertex { vec4 gl_Position; }; //~
void main() { gl_PointSize = 1.0; } //~
=== geom check 460
in float two[2], three[3]; //~
out gl_PerVertex { layout(location = 0) vec4 gl_Position; }; //~
=== tesc check 460
layout(vertices = 3) out;
patch flat out float both; //~
void main() { gl_out[0].gl_Position = vec4(0); } //~
=== comp check 460
in float passed; //~
=== mesh vulkan1.2 460 NV_mesh_shader
layout(location = 0) perviewNV out vec4 viewless[]; //~
=== vert vulkan1.0 460 EXT_buffer_reference EXT_float_e2m1 NV_push_constant_bank
layout(constant_id = 0) const int special = 1;
layout(location = special) in float located; //~
in float unplaced; //~
uniform float loose; //~
uniform sampler2D unbound; //~
layout(binding = 0) uniform atomic_uint counter; //~
layout(binding = 1, input_attachment_index = 0) uniform sampler2D attached; //~
layout(binding = 2, input_attachment_index = 0) uniform subpassInput early; //~
layout(push_constant, binding = 3) uniform Pushed { int a; }; //~
layout(binding = 4, bank = 1) uniform Banked { int b; }; //~
layout(binding = 5) buffer Tiny { floate2m1_t c; }; //~
=== comp vulkan1.2 460 EXT_buffer_reference
layout(buffer_reference, buffer_reference_align = 4) buffer Unused { double d; };
layout(buffer_reference, buffer_reference_align = 4) buffer Narrow { float f; double d; };
layout(buffer_reference, buffer_reference_align = 4) buffer Loose { double d; }; //~
layout(push_constant) uniform Arguments { Unused unused; Narrow narrow; Loose loose; };
void main() { narrow.f = float(loose.d + loose.d); }
=== comp vulkan1.0 460 EXT_shared_memory_block
shared Early { int a; }; //~
layout(push_constant) uniform First { int b; };
layout(push_constant) uniform Second { int c; }; //~
=== vert opengl4.5 460
uniform float unplaced; //~
=== frag vulkan1.0 460
layout(binding = 0) uniform subpassInput several[2]; //~
=== frag vulkan1.3 460 EXT_shader_tile_image
layout(binding = 0, input_attachment_index = 0) uniform subpassInput subpass; //~
layout(location = 1) tileImageEXT float number; //~
layout(location = 0) out vec4 color; layout(location = 0) tileImageEXT iattachmentEXT whole; //~
=== comp vulkan1.3 460 EXT_descriptor_heap EXT_structured_descriptor_heap
layout(descriptor_heap) uniform texture2D single; //~
layout(descriptor_heap) uniform sampler2D combined[]; //~
layout(descriptor_heap, binding = 0) uniform texture2D bound[]; //~
layout(descriptor_stride = 16) uniform texture2D strided[2]; //~
layout(heap_offset = 1.0) resourceheap Heap { uint a; } heap; //~
=== frag vulkan1.2 460 EXT_buffer_reference EXT_nonuniform_qualifier EXT_float_e2m1
layout(buffer_reference) buffer Open { int items[]; };
struct Holder { Open open; };
layout(location = 0) flat in Holder holder; //~
layout(location = 1) in Varied { nonuniformEXT float a; }; //~
layout(constant_id = 0) const int count = 2;
layout(binding = 0) uniform sampler2D tex;
int special[count];
void counted(atomic_uint counter); //~
void main() {
    Open open;
    open.items.length(); //~
    int copy[count] = special; //~
    (tex, tex); //~
    floate2m1_t(special[0]); //~
}
=== comp check 460 EXT_float_e2m1
shared floate2m1_t tiny; //~
layout(align = 16) uniform Unpacked { int a[2]; }; //~
buffer Sized { int b; } sized[1.0]; //~
=== mesh vulkan1.2 460 NV_mesh_shader
layout(location = 0) perviewNV out vec4 few[][2]; //~
