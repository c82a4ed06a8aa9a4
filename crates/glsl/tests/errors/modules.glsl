=== frag vulkan1.2 460 KHR_memory_scope_semantics
layout(constant_id = 0) const int SCOPE = 1;
layout(binding = 0) buffer Data { uint count; };
void main() {
    atomicAdd(count, 1u, gl_ScopeWorkgroup, 0, 0); //~
    atomicAdd(count, 2u, gl_ScopeShaderCallEXT, 0, 0); //~
    atomicAdd(count, 3u, SCOPE, 0, 0); //~
    atomicAdd(count, 4u, 0, 0, 0); //~
    atomicAdd(count, 5u, gl_ScopeInvocation, gl_StorageSemanticsBuffer, gl_SemanticsAcquire); //~
    controlBarrier(gl_ScopeDevice, gl_ScopeDevice, 0, 0); //~
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, 0, 0); //~
}
=== comp vulkan1.0 460 KHR_memory_scope_semantics
shared uint count;
void main() {
    atomicAdd(count, 1u, gl_ScopeSubgroup, 0, 0); //~
}
=== frag vulkan1.3 460 KHR_cooperative_matrix
void main() {
    coopmat<float, gl_ScopeWorkgroup, 8, 8, gl_MatrixUseA> wide; //~
    coopmat<float, gl_ScopeDevice, 8, 8, gl_MatrixUseA> wider; //~
}
=== mesh vulkan1.3 460 EXT_mesh_shader
layout(max_vertices = 0) out; //~
layout(max_primitives = 0) out; //~
layout(triangles) out;
void main() {
    gl_PrimitiveLineIndicesEXT[0] = uvec2(0); //~
}
=== mesh vulkan1.3 460 EXT_mesh_shader
void main() {
    SetMeshOutputsEXT(4, 1); //~
}
layout(triangles, max_vertices = 3, max_primitives = 1) out;
=== rahit vulkan1.2 460 EXT_ray_tracing EXT_long_vector
layout(location = 0) rayPayloadEXT float outgoing; //~
layout(location = 0) in float input_; //~
layout(location = 0) out float output_; //~
layout(location = 1) rayPayloadInEXT vector<float, 5> long_; //~
layout(location = 2) coherent rayPayloadInEXT float own; //~
layout(shaderRecordEXT) buffer Record { float open[]; }; //~
=== rgen vulkan1.2 460 EXT_ray_tracing
layout(constant_id = 0) const int WHICH = 0;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadEXT float depth;
void main() {
    traceRayEXT(scene, 0, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, WHICH); //~
}
=== rgen vulkan1.2 460 EXT_ray_tracing
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadEXT float depth;
void main() {
    traceRayEXT(scene, 0xFFFF, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0); //~
}
=== vert vulkan1.2 460 EXT_long_vector
layout(constant_id = 0) const int N = 3;
struct Maps { sampler2D albedo; };
struct Wide { vector<float, 6> values; };
layout(binding = 0) uniform Maps maps; //~
layout(binding = 1) buffer Behind { layout(offset = 16) int last; layout(offset = 0) int open[]; }; //~
layout(binding = 2) buffer Open { vector<int, N> values; }; //~
layout(location = 0) out Wide wide; //~
layout(location = 9) out gl_PerVertex { vec4 gl_Position; }; //~
=== vert opengl4.5 460 EXT_long_vector
layout(constant_id = 0) const int N = 3;
layout(location = 0) uniform vector<int, N> values; //~
=== vert vulkan1.2 460
layout(location = 0) out vec4 layers[];
layout(location = 2) out vec4 tint; //~
layout(binding = 0) buffer Data { float grown[]; layout(offset = 8) float after; }; //~
void main() { layers[2] = vec4(grown[2]); }
=== vert vulkan1.2 460
layout(location = 0) out vec4 layers[];
layout(location = 2) out vec4 tint; //~
out vec4 layers[3];
void main() {}
=== vert vulkan1.2 460
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out Trail { vec2 at; } trails[2];
layout(location = 4, xfb_buffer = 1, xfb_offset = 4) out float age; //~
layout(location = 5, xfb_buffer = 3, xfb_offset = 0) out Far { vec2 at; } far[2]; //~
void main() {}
=== geom vulkan1.2 460
layout(points) in; layout(points, max_vertices = 1) out;
layout(location = 0, stream = 0, xfb_offset = 0) out float kept;
layout(location = 1, stream = 1, xfb_offset = 4) out float culled; //~
void main() {}
=== comp vulkan1.2 460 NV_compute_shader_derivatives
layout(derivative_group_linearNV) in;
void main() {} //~
=== tesc vulkan1.2 460 ARB_shader_viewport_layer_array
layout(vertices = 3) out;
void main() {
    gl_Layer = 1; //~
}
=== comp vulkan1.2 460 EXT_uniform_buffer_unsized_array EXT_debug_printf
layout(binding = 0) uniform Data { float open[]; };
void main() {
    int count = open.length(); //~
    debugPrintfEXT("%f", open); //~
}
=== comp vulkan1.3 460 EXT_structured_descriptor_heap KHR_memory_scope_semantics
resourceheap Both { sampler2D map; } both; //~
resourceheap Filters { sampler filter_; } filters; //~
samplerheap Maps { texture2D map; } maps; //~
resourceheap Data { int value; } data;
void main() {
    data.value = 1; //~
    atomicLoad(data.value, gl_ScopeDevice, 0, 0); //~
}
=== comp opengl4.5 460 EXT_descriptor_heap
struct Light { sampler2D map; float power; };
layout(descriptor_heap) uniform Light lights[]; //~
layout(descriptor_heap, location = 0) uniform float gains[]; //~
=== comp vulkan1.2 460 EXT_debug_printf
layout(binding = 0) uniform sampler2D map;
void main() {
    debugPrintfEXT("%d", map); //~
}
=== comp opengl4.5 460
struct Light { sampler2D map; float power; };
layout(location = 0) uniform Light light;
void dim(Light own) { own.power = 0; } //~
void main() { dim(light); }
=== comp vulkan1.2 460 EXT_buffer_reference EXT_null_initializer NV_cooperative_matrix2
layout(buffer_reference) buffer Cell { int value; };
shared Cell kept = {}; //~
void plain(Cell cell) {}
void copy(inout volatile int value) {} //~
void main() {
    coherent Cell seen;
    readonly Cell fixed_;
    writeonly Cell blind;
    plain(seen); //~
    fixed_.value = 1; //~
    int value = blind.value; //~
    tensorViewNV<2> view = {}; //~
    tensorViewNV<2, false, 1, 1> twice; //~
    tensorLayoutNV<2> shape = sliceTensorLayoutNV(createTensorLayoutNV(2), 0, 8); //~
}
=== comp vulkan1.3 460 NV_cooperative_vector NV_cooperative_matrix2 QCOM_cooperative_matrix_conversion EXT_shader_explicit_arithmetic_types
#define MATRIX(rows, use) coopmat<int, gl_ScopeSubgroup, rows, 8, gl_MatrixUse##use>
layout(constant_id = 0) const int OPERANDS = 0;
layout(binding = 0) buffer Data { float data[]; };
int add(const int a, const int b) { return a + b; }
void main() {
    coopvecNV<uint64_t, 8> wide;
    coopvecNV<float, 8> vector_;
    MATRIX(8, A) a; MATRIX(8, B) b; MATRIX(8, Accumulator) c; MATRIX(6, B) odd;
    int few[2]; float many[3];
    coopVecMatMulNV(wide, vector_, 1, data, 0, 1, 8, 8, 0, false, 32); //~
    coopVecMatMulNV(vector_, vector_, 1, data, 0, 1, 9, 8, 0, false, 32); //~
    wide = exp(wide); //~
    c = ~c; //~
    c = coopMatMulAdd(a, b, c, OPERANDS); //~
    c = coopMatMulAdd(a, b, c, 32); //~
    coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> narrow;
    coopMatLoad(narrow, data, 0, 2, gl_CooperativeMatrixLayoutRowBlockedInterleavedARM); //~
    coopMatReduceNV(c, a, gl_CooperativeMatrixReduceRowNV, add); //~
    coopMatTransposeNV(odd, c); //~
    coopMatLoad(odd, data, 0, 1, gl_CooperativeMatrixLayoutRowBlockedInterleavedARM); //~
    bitcastQCOM(few, many); //~
    coopmatToVectorQCOM(c, few); //~
    coopmat<int, gl_ScopeWorkgroup, 8, 8, gl_MatrixUseAccumulator> common_; int row[8];
    coopmatToVectorQCOM(common_, row); //~
    vectorToCoopmatQCOM(row, common_); //~
}
=== comp vulkan1.2 460 EXT_buffer_reference EXT_spirv_intrinsics
layout(buffer_reference) buffer Item { int id; };
layout(buffer_reference, buffer_reference_align = 4) buffer Aligned { int id; };
layout(binding = 0) buffer Short { uint a; };
layout(binding = 1) buffer Marked { uint c; };
layout(push_constant) uniform First { uint d; };
spirv_instruction(id = 127) float change(float value);
float grown[];
void main() { grown[4] = 1.0; }
+++ comp
layout(buffer_reference) buffer Item { vec4 bounds; int id; }; //~
layout(buffer_reference) buffer Aligned { int id; }; //~
layout(binding = 0) buffer Short { uint a; uint b; }; //~
layout(binding = 1) buffer Marked { coherent uint c; }; //~
layout(push_constant) uniform Second { uint e; }; //~
spirv_instruction(id = 207) float change(float value); //~
float grown[2]; //~
uint second() { return b; }
=== comp vulkan1.2-library 460
struct Maps { sampler2D albedo; };
void read(Maps maps) {} //~
=== vert opengl4.5 460 KHR_memory_scope_semantics
void main() { controlBarrier(gl_ScopeSubgroup, gl_ScopeDevice, 0, 0); } //~
=== vert vulkan1.0 460
out gl_PerVertex { vec4 gl_Position; };
void main() {}
+++ vert
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; }; //~
=== comp vulkan1.2 460 EXT_abort EXT_float_e2m3
void main() { abortEXT("%f", floate2m3_t(1.0)); } //~
=== comp vulkan1.2-relaxed 460 EXT_ray_query
struct Search { rayQueryEXT query; };
uniform Search search; //~
void main() {}
=== comp vulkan1.2 460 EXT_structured_descriptor_heap
layout(buffer_type) buffer Chain { Chain next; }; //~
layout(binding = 0) buffer Plain { Chain first; }; //~
=== frag vulkan1.2 460 EXT_shader_explicit_arithmetic_types NV_shader_atomic_fp16_vector KHR_cooperative_matrix EXT_float_e4m3
layout(location = 0) in Wide { mat4 rows[40000]; }; //~
layout(binding = 0, rg16f) uniform image2D pairs;
void main() {
    imageAtomicAdd(pairs, ivec2(0), f16vec4(1)); //~
    coopmat<floate4m3_t, 3, 16, 16, 0> matrix;
    saturatedConvertEXT(matrix, 448.0); //~
}
=== comp vulkan1.2 460 ARM_tensors
layout(constant_id = 0) const int SIZE = 3;
layout(binding = 0) uniform tensorARM<float, 2> plane;
shared float cells[SIZE];
shared float rows[SIZE > 1 ? SIZE : 1], columns[SIZE + 1];
void main() {}
+++ comp
layout(binding = 0) uniform tensorARM<float, 3> plane; //~
shared float cells[3]; //~
layout(constant_id = 0) const int SIZE = 3;
shared float rows[SIZE > 1 ? SIZE : 1];
shared float columns[7 - SIZE]; //~
=== mesh vulkan1.2 460 EXT_mesh_shader
perprimitiveEXT out gl_MeshPerVertexEXT { vec4 gl_Position; } gl_MeshVerticesEXT[]; //~
=== comp vulkan1.2-relaxed 460 EXT_long_vector
layout(constant_id = 0) const int SIZE = 3;
struct Mixed { vector<float, SIZE> weights; sampler2D map; };
uniform Mixed mixed; //~
=== frag vulkan1.2 460 EXT_nonuniform_qualifier NV_cooperative_matrix2
float add(const float a, const float b) { return a + b; }
void look(coherent sampler2D map) {} //~
void main() {
    nonuniformEXT(gl_ClipDistance); //~
    coopmat<float, 3, 8, 8, gl_MatrixUseA> a;
    coopmat<float, 3, 8, 8, gl_MatrixUseAccumulator> c;
    coopMatTransposeNV(a, c); //~
    coopMatReduceNV(c, c, gl_CooperativeMatrixReduceRowNV, (c = c, add)); //~
}
=== mesh vulkan1.2 460 NV_mesh_shader
out gl_MeshPerVertexNV { perviewNV bvec4 gl_PositionPerViewNV[]; } gl_MeshVerticesNV[]; //~
=== comp vulkan1.2 460 EXT_shared_memory_block
shared Tile { float value; } tiles[3]; //~
=== comp vulkan1.2 460 EXT_shader_16bit_storage
layout(binding = 0) buffer Data { int pick; };
void main() { switch (int16_t(pick)) { case 0: break; } } //~
=== frag vulkan1.2 460
layout(pixel_center_integer) in vec4 gl_FragCoord;
void main() {} //~
=== comp vulkan1.2 460 NV_compute_shader_derivatives
layout(binding = 0) uniform sampler2D source;
void uncalled() { texture(source, vec2(0), 1.0); }
void main() {
    texture(source, vec2(0), 1.0); //~
    texture(source, vec2(1), 2.0); //~
}
=== comp vulkan1.2 460 EXT_spirv_intrinsics
layout(binding = 0) uniform sampler2D grid[2][3];
spirv_instruction(id = 0) void touch(spirv_by_reference sampler2D row[3]);
void forward(sampler2D row[3]) { touch(row); } //~
void main() { touch(grid[1]); } //~
int late = (forward(grid[0]), 1);
=== comp vulkan1.2-library 460 EXT_shader_image_load_formatted
layout(binding = 0, rgba8) uniform image2D formatted;
layout(binding = 1) uniform image2D plain[2];
layout(binding = 2) uniform image2D grid[2][2];
void direct(image2D target); //~
void forwarded(image2D target); //~
void flattened(image2D target); //~
void fine(image2D target);
void inner(image2D target) { forwarded(target); }
void outer(image2D target) { inner(target); }
void main() { direct(formatted); outer(formatted); flattened(grid[0][1]); fine(plain[1]); }
=== tesc vulkan1.2 320es
layout(vertices = 3) out;
void main() { gl_BoundingBox[0] = vec4(0); } //~
=== frag webgpu 460
#extension GL_EXT_mesh_shader : require //~
