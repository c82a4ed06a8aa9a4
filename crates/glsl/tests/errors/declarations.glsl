=== vert check 460
int twice;
float twice; //~
int gl_Mine; //~
int goto; //~
int vec2; //~
Vec3 misspelt; //~
twice notAType; //~
void nothing; //~
float sized[twice]; //~
float empty[0]; //~
float inner[2][]; //~
struct Outer { struct Inner { int a; } inner; }; //~
struct Qualified { flat int a; }; //~
struct Repeated { int a, a; }; //~
struct Open { int a[]; }; //~
struct Counted { atomic_uint counters[2]; bool isOn; }; //~
precision highp vec2; //~
precision flat float; //~
highp lowp float precise_; //~
in uniform float both; //~
flat flat out int again; //~
flat smooth out int either; //~
inout float through; //~
buffer float loose; //~
coherent float plain; //~
flat float unpassed; //~
invariant uniform float steady; //~
shared float common_; //~
const float unset; //~
const float late = twice; //~
uniform float moving = twice; //~
in float given = 1.0; //~
uniform sampler2D first, second = first; //~
sampler2D unbound; //~
float listed = { 1.0 }; //~
vec2 few = { 1.0 }; //~
float grown[]; void grow() { grown[4] = 1.0; }
float grown[2]; //~
float retyped[];
int retyped[2]; //~
uniform int qualified;
flat qualified; //~
invariant Outer; //~
out float used; void use() { used = 1.0; }
invariant used; //~
out float unused;
void local() {
    invariant unused; //~
    uniform float inside; //~
    layout(std140) uniform; //~
    uniform Inside { int a; }; //~
}
flat out; //~
const; //~
const int constant(); //~
sampler2D handle(); //~
void sink(out sampler2D tex); //~
void stored(uniform float a); //~
void placed(flat float a); //~
void defined() {}
void defined() {} //~
int defined(); //~
void moved(int a); void moved(out int a); //~
int main() { return 0; } //~
=== vert check 450
; //~
=== frag check 100
float unknown; //~
int a__b; //~
mediump bool truth; //~
void prototype(); void prototype(); //~
float sin(float x) { return x; } //~
void main() {
    void nested(); //~
    1 % 2; //~
}
=== comp check 310es
precision lowp atomic_uint; //~
float open[]; //~
layout(binding = 0) uniform highp image2D formless; //~
layout(binding = 0, rgba8) uniform highp image2D both; //~
buffer Grid { int a; } grid[2][2]; //~
void exact(highp float a); void exact(lowp float a); //~
=== vert vulkan1.0 460 EXT_null_initializer EXT_nonuniform_qualifier EXT_buffer_reference EXT_opacity_micromap_ray_query_mode
float none[] = {}; //~
nonuniformEXT layout(binding = 0) uniform sampler2D varied; //~
layout(buffer_reference) buffer Target { int a; };
Target target; void f() { const Target fixed_ = target; } //~
layout(constant_id = 0) const vec2 pair = vec2(1); //~
layout(constant_id = 1) const int first = 1, second = 2; //~
bool gl_EnableOpacityMicromapEXT = true; //~
=== frag check 460
#extension GL_NO_such_thing : require //~
#pragma use_variable_pointers //~
#extension GL_NV_mesh_shader : enable
#extension GL_EXT_mesh_shader : enable //~
=== frag check 300es
#pragma STDGL invariant(all) //~
#extension GL_NV_mesh_shader : enable //~
=== vert vulkan1.0 460
#extension GL_EXT_ray_tracing : enable //~
#extension GL_NV_mesh_shader : enable //~
=== comp check 420
void main() {} //~
