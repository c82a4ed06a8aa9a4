=== frag check 460
struct Light { vec3 color; };
uniform sampler2D tex;
uniform float gain;
in vec4 tint;
buffer Data { readonly int fixed_; writeonly int sink; int rest[]; };
float open[];
void pair(int a, float b);
void pair(float a, int b);
void result(out int value);
void main() {
    vec3 v; int i; Light light; mat2 m; float list[3]; const int one = 1;
    v = colour; //~
    v = colour + 1.0;
    v = light.colr; //~
    v.w; //~
    v.xg; //~
    m.x; //~
    i[0]; //~
    v[1.0]; //~
    list[3]; //~
    open[i]; //~
    open.length(); //~
    i.length(); //~
    list.size(); //~
    -light; //~
    v + m; //~
    i = 1.5; //~
    i += 1.5; //~
    i > 0 ? v : m; //~
    tex == tex; //~
    one = 2; //~
    gain = 1.0; //~
    tint.x = 1.0; //~
    v.xx = vec2(1); //~
    (i + 1)++; //~
    fixed_ = 1; //~
    i = sink; //~
    i = 4294967296; //~
    1.0fe2m1; //~
    v = Light; //~
    sin; //~
    i(1); //~
    normalise(v); //~
    sin(1, 2); //~
    pair(1); //~
    pair(1, 1); //~
    result(2); //~
    vec3(); //~
    vec3(1, 2); //~
    vec2(1, 2, 3); //~
    vec3(light); //~
    mat2(mat2(1)[0].x, m); //~
    Light(v, v); //~
    float[2](1.0, v); //~
    subgroupAdd(i); //~
    float16_t small; //~
    gl_VertexID; //~
    gl_FragColor; //~
    "text"; //~
    gl_ClipDistance[8]; //~
}
=== frag check 310es
precision mediump float;
buffer Data { int value; } data[2];
layout(location = 0) out vec4 colors[2];
uniform highp sampler2DArrayShadow shadows;
void main() {
    int i = 0;
    float f = i; //~
    data[i].value; //~
    colors[i] = vec4(0); //~
    textureOffset(shadows, vec4(0), ivec2(0)); //~
    switch (i) {
        case 1u: break; //~
    }
}
=== comp vulkan1.2 460 NV_explicit_typecast EXT_nonuniform_qualifier EXT_buffer_reference2
struct Pair { int a, b; };
layout(constant_id = 0) const int count = 2;
layout(buffer_reference) buffer Open { int items[]; };
layout(binding = 0) uniform texture2D tex;
layout(binding = 1) uniform sampler smp;
layout(binding = 2, r32f) readonly uniform image2D picture;
void sampled(sampler2D combined) {}
void written(image2D target) {}
void main() {
    Open open;
    (Pair) 1; //~
    nonuniformEXT(1, 2); //~
    open + 1; //~
    int[count](1, 2); //~
    sampler2D(smp, tex); //~
    sampled(sampler2D(tex, smp)); //~
    written(picture); //~
    gl_WorkGroupSize; //~
}
=== vert check 460
void main() {
    if (1) {} //~
    break; //~
    continue; //~
    discard; //~
    case 1:; //~
    switch (1.0) { default: break; } //~
    switch (1) { int early; default: break; } //~
    switch (1) { case 1: case 1: break; } //~
    switch (1) { case 1.0: break; } //~
    switch (1) { default: } //~
    return 1; //~
}
int bare() { return; } //~
int silent() {} //~
