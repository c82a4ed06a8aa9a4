=== frag check 430
subroutine vec4 Shade(vec3 normal);
subroutine void Step();
subroutine void Defined() { } //~
subroutine(Shade) vec4 declared(vec3 normal); //~
subroutine(Shade) vec4 other(vec2 normal) { return vec4(0); } //~
subroutine(Shade) vec4 written(out vec3 normal) { return vec4(0); } //~
subroutine(vec4) void untyped() { } //~
subroutine(1) void numbered() { } //~
layout(index = 1) subroutine(Step) void first() { }
layout(index = 1) subroutine(Step) void second() { } //~
layout(index = 1024) subroutine(Step) void last() { } //~
layout(location = 1) subroutine(Step) void located() { } //~
layout(index = 2) void plain() { } //~
subroutine(Step) void twice() { } //~
void twice(int i) { }
subroutine uniform Shade shade, shades[2];
subroutine Shade loose; //~
subroutine uniform Shade set = 1; //~
subroutine uniform Shade open[]; //~
layout(location = 0) subroutine uniform Step steps[2];
layout(location = 1) subroutine uniform Step late; //~
uniform Shade ordinary; //~
uniform Block { subroutine float member; }; //~
void take(subroutine float x); //~
void main() {
    shade(1.0); //~
    shades(vec3(0)); //~
    shades[2](vec3(0)); //~
    shade[0](vec3(0)); //~
    Shade(vec3(0)); //~
    bool(shade); //~
}
=== vert link 400
subroutine void Step();
subroutine uniform Step next;
subroutine(Step) void again() { next(); } //~
void main() { again(); }
=== vert check 110 ARB_explicit_attrib_location
layout(location = 0) attribute vec4 position; //~
void fill(out float values[2]); //~
void twin();
struct twin { int i; }; //~
struct Pair { int i; };
void Pair(); //~
unsigned int count; //~
=== vert check 120 EXT_gpu_shader4
varying out vec4 color; //~
const int late = (1, 2); //~
=== vert check 140
vec4 position() { return gl_Vertex; } //~
highp bool flag; //~
=== comp check 430 ARB_compute_variable_group_size
layout(local_size_variable) in;
layout(local_size_x = 2) in; //~
=== comp check 430 ARB_compute_variable_group_size
layout(local_size_x = 2) in;
layout(local_size_variable) in; //~
=== frag check 330 ARB_bindless_texture
in sampler2D interpolated; //~
out sampler2D result; //~
=== frag check 130
out vec4 color;
void main() { color = vec4(0); gl_FragColor = color; } //~
=== vert check 330 ARB_bindless_texture ARB_shader_image_load_store
layout(bindless_sampler) uniform;
layout(bound_image) uniform;
layout(bound_sampler) uniform; //~
struct Wrong { layout(r32i) image2D image; }; //~
struct Unformatted { image2D image; }; //~
=== geom check 440
layout(triangles) in;
in gl_PerVertex { vec4 gl_Position; } gl_in[][2]; //~
layout(xfb_offset = 2) out Captured { vec4 value; }; //~
=== frag check 120 ARB_explicit_attrib_location
out layout(location = 0) vec4 color; //~
=== vert check 130
int row_major; //~
=== vert check 100
void take(float[2] values);
void main() { take(float[2](0.0, 1.0)); } //~
=== vert check 110
#version 110
#extension GL_ARB_texture_rectangle : disable
uniform sampler2DRect rectangle; //~
