=== frag vulkan1.1 460 KHR_shader_subgroup_clustered KHR_memory_scope_semantics ARB_fragment_shader_interlock AMD_shader_explicit_vertex_parameter EXT_float_e4m3
layout(binding = 0) uniform sampler2D tex;
layout(binding = 1, rgba8ui) writeonly uniform uimage2D sink;
layout(binding = 2, r32f) readonly uniform image2D source;
layout(binding = 3, rgba8ui) uniform uimage2D wide;
layout(binding = 4, r32f) uniform image2D real;
layout(binding = 5) buffer Data { int value; };
layout(location = 0) __explicitInterpAMD in float corner;
void main() {
    int i; float f;
    textureOffset(tex, vec2(0), ivec2(8)); //~
    textureOffset(tex, vec2(0), ivec2(i)); //~
    textureGather(tex, vec2(0), i); //~
    textureGather(tex, vec2(0), 4); //~
    subgroupClusteredAdd(i, 3); //~
    atomicAdd(i, 1); //~
    interpolateAtCentroid(f); //~
    f = corner; //~
    imageLoad(sink, ivec2(0)); //~
    imageStore(source, ivec2(0), vec4(0)); //~
    imageAtomicAdd(wide, ivec2(0), 1u); //~
    imageAtomicOr(real, ivec2(0), 1.0); //~
    atomicLoad(value, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease); //~
    memoryBarrier(gl_ScopeDevice, 0, gl_SemanticsAcquire); //~
    memoryBarrier(gl_ScopeDevice, 1, gl_SemanticsAcquire); //~
    memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire | gl_SemanticsRelease); //~
    memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire | gl_SemanticsMakeAvailable); //~
    memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire | gl_SemanticsVolatile); //~
    atomicCompSwap(value, 0, 1, gl_ScopeDevice, 0, 0, gl_StorageSemanticsBuffer, gl_SemanticsAcquire); //~
    saturatedConvertEXT(f, 1.0); //~
    if (i > 0) beginInvocationInterlockARB(); //~
    beginInvocationInterlockARB(); //~
}
=== comp vulkan1.0 460 KHR_shader_subgroup_basic
void main() { subgroupElect(); } //~
=== comp check 460 KHR_compute_shader_derivatives
void main() { dFdx(1.0); } //~
layout(local_size_x = 3, derivative_group_quadsKHR) in; //~
=== comp check 460 KHR_compute_shader_derivatives
layout(derivative_group_quadsKHR, derivative_group_linearKHR) in; //~
layout(local_size_x = 3) in; //~
=== comp check 460 KHR_compute_shader_derivatives
void main() {} //~
=== rgen vulkan1.2 460 EXT_ray_tracing
void main() { executeCallableEXT(0, 7); } //~
=== comp vulkan1.3 460 NV_cooperative_matrix2 NV_cooperative_matrix ARM_tensors NV_cooperative_vector
#define MATRIX(rows, use) coopmat<float, gl_ScopeSubgroup, rows, 8, use>
layout(binding = 0) buffer Data { mat2 matrices[4]; float numbers[]; };
layout(binding = 1) readonly uniform tensorARM<int, 2> tensor;
float twice(float a, float b);
int twice(int a);
float changing(float a, float b);
int whole(const float a, const float b);
float single(const float a);
coopmat bare; //~
coopmat<vec2, 3, 8, 8, 0> ofVectors; //~
coopmat<float, 3, 8> short_; //~
fcoopmatNV<12, 3, 8, 8> odd; //~
shared MATRIX(8, 0) sharedMatrix; //~
layout(binding = 2) buffer Holder { MATRIX(8, 0) held; }; //~
void main() {
    MATRIX(8, 0) a; MATRIX(16, 1) b; MATRIX(8, 2) c; int value; coopvecNV<float, 2> f; coopvecNV<int, 2> n;
    MATRIX(8, 0)(1, 2); //~
    MATRIX(8, 0)(b); //~
    coopMatMulAdd(a, b, c); //~
    coopMatLoad(a, matrices, 0, 8, 0); //~
    coopMatReduceNV(c, c, 1, twice); //~
    coopMatReduceNV(c, c, 1, changing); //~
    coopMatReduceNV(c, c, 1, whole); //~
    coopMatReduceNV(c, c, 1, single); //~
    coopVecOuterProductAccumulateNV(f, n, numbers, 0, 0, 0, 0); //~
    tensorSizeARM(tensor, 2); //~
    tensorReadARM(tensor, uint[](0), value); //~
    tensorReadARM(tensor, uint[](0, 0), numbers[0]); //~
    tensorWriteARM(tensor, uint[](0, 0), value); //~
}
=== vert vulkan1.0 460 EXT_spirv_intrinsics EXT_function_control_attributes
int changing;
spirv_instruction(opcode = 1, id = 1) void named(); //~
spirv_instruction(set = "GLSL.std.450") void numberless(); //~
spirv_instruction(set = 1, id = 1) void unquoted(); //~
spirv_decorate(0, changing) int decorated; //~
spirv_instruction(id = 0) void defined() {} //~
spirv_instruction(id = 0) void literal(spirv_literal int value);
spirv_literal int global; //~
spirv_decorate(0, listed = [1]) int unnamed; //~
spirv_decorate(0, spirv_id = [1]) int listed; //~
__pixel_localEXT float local; //~
[[inline, noinline]] void undecided() {} //~
void main() {
    literal(changing); //~
}
=== mesh vulkan1.3 460 EXT_mesh_shader
layout(points, max_vertices = 1, max_primitives = 1) out;
void main() { SetMeshOutputsEXT(2, 1); } //~
=== mesh vulkan1.3 460 EXT_mesh_shader
layout(points, max_vertices = 1, max_primitives = 1) out;
void main() { gl_MeshVerticesEXT[0].gl_Position.y *= -1.0; } //~
=== frag vulkan1.0 460
layout(binding = 0) uniform sampler2DRect rectangle; //~
void main() {}
=== frag vulkan1.0 460
layout(location = 0) flat in double wide;
void main() { interpolateAtCentroid(wide); } //~
=== mesh check 460 EXT_mesh_shader
layout(location = 0) out vec4 tint[];
void pass(vec4 value) {}
void fill(out vec4 value) { value = vec4(1); }
void uncalled() {
    vec4 copy = tint[0]; //~
    tint[0].x += 1.0; //~
    tint[1].y++; //~
    pass(tint[2]); //~
    copy = abs(tint[3]); //~
    copy = vec4(gl_MeshVerticesEXT[0].gl_Position.xyz, 1); //~
    fill(tint[4]);
    tint[5] = copy;
}
