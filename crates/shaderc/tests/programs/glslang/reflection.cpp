// `buildReflection` under each option, and its queries.
#include "support.hpp"

using namespace glslang;

const char* const kVertex =
    "#version 450\nlayout(location = 7) uniform vec4 tint;\n"
    "layout(location = 2) in vec3 position;\nlayout(location = 3) in float idle;\n"
    "layout(location = 0) out Next { vec2 uv; };\n"
    "void main() { uv = position.xy; gl_Position = tint; }";
const char* const kFragment =
    "#version 450\nstruct Cell { float weight; vec2 at; };\n"
    "struct Light { vec3 place; float spread[2]; };\n"
    "layout(std140, binding = 1) uniform Scene { mat4 view; Light lights[3]; int unused; } scene;\n"
    "layout(std430, binding = 2) buffer Grid { uint size; Cell cells[4]; float rest[]; };\n"
    "layout(binding = 3) uniform sampler2D maps[2];\nlayout(location = 7) uniform vec4 tint;\n"
    "layout(location = 0) in Next { vec2 uv; };\nlayout(location = 1) out vec4 color;\n"
    "void main() { color = texture(maps[1], uv) * tint * cells[2].weight * rest[size];\n"
    "  color += scene.view * scene.lights[1].place.xyzz; }";

struct Reflected : TProgram {
  explicit Reflected(int options)
      : vertex(EShLangVertex, kVertex), fragment(EShLangFragment, kFragment) {
    assert(vertex.check(EShMsgSpvRules) && fragment.check(EShMsgSpvRules));
    addShader(&vertex);
    addShader(&fragment);
    assert(link(EShMsgSpvRules) && buildReflection(options) && !buildReflection(options));
  }

  Shader vertex;
  Shader fragment;
};

static void the_queries_agree() {
  Reflected program(EShReflectionDefault);
  for (int index = 0; index < program.getNumLiveUniformVariables(); ++index) {
    const char* name = program.getUniformName(index);
    assert(program.getUniformIndex(name) == index && program.getUniformTType(index));
    printf("%s: %x %d %d %d %d %u %u\n", name, program.getUniformType(index),
           program.getUniformBufferOffset(index), program.getUniformArraySize(index),
           program.getUniformBlockIndex(index), program.getUniformBinding(index),
           program.getUniformStages(index), program.getUniform(index).layoutLocation());
  }
  for (int index = 0; index < program.getNumLiveUniformBlocks(); ++index) {
    const char* name = program.getUniformBlockName(index);
    assert(program.getReflectionIndex(name) == index && program.getUniformBlockTType(index));
    printf("%s: %d %d %d %d\n", name, program.getUniformBlockSize(index),
           program.getUniformBlockBinding(index), program.getUniformBlockCounterIndex(index),
           program.getUniformBlock(index).numMembers);
  }

  assert(program.getNumLiveAttributes() == 1 && program.getAttributeTType(0));
  printf("%s: %x %u\n", program.getAttributeName(0), program.getAttributeType(0),
         program.getPipeInput(0).layoutLocation());
  assert(program.getNumPipeOutputs() == 1 && program.getPipeIOIndex("color", false) == 0);
  assert(program.getPipeIOIndex("color", true) == -1 && program.getUniformIndex("none") == -1);
  program.getPipeOutput(0).dump();

  for (const TObjectReflection& bad : {program.getUniform(-1), program.getBufferBlock(99)}) {
    assert(bad.name.empty() && bad.offset == -1 && bad.getBinding() == -1 && !bad.getType());
  }
}

static void buffers_have_top_level_arrays() {
  Reflected program(EShReflectionSeparateBuffers | EShReflectionAllBlockVariables |
                    EShReflectionStrictArraySuffix);
  for (int index = 0; index < program.getNumBufferVariables(); ++index) {
    const TObjectReflection& member = program.getBufferVariable(index);
    printf("%s: %d %d %d\n", member.name.c_str(), member.arrayStride, member.topLevelArraySize,
           member.topLevelArrayStride);
  }
}

static void a_compute_shader_has_a_size_and_counters() {
  Shader shader(EShLangCompute, "#version 450\nlayout(local_size_x = 8, local_size_z = 2) in;\n"
                                "layout(binding = 0) uniform atomic_uint hits;\n"
                                "void main() { atomicCounterIncrement(hits); }");
  assert(shader.check(EShMsgDefault));
  TProgram program;
  program.addShader(&shader);
  assert(program.link(EShMsgDefault) && program.buildReflection(EShReflectionSeparateBuffers));
  assert(program.getLocalSize(0) == 8 && program.getLocalSize(1) == 1);
  assert(program.getTileShadingRateQCOM(0) == 0);
  assert(program.getNumAtomicCounters() == 1 && program.getAtomicCounter(0).name == "hits");
  program.dumpReflection();
}

int main() {
  InitializeProcess();
  for (int options : {EShReflectionDefault, EShReflectionStrictArraySuffix,
                      EShReflectionBasicArraySuffix, EShReflectionSeparateBuffers,
                      EShReflectionAllBlockVariables}) {
    printf("options %d\n", options);
    Reflected(options).dumpReflection();
  }
  assert(Reflected(EShReflectionAllIOVariables).getPipeIOIndex("idle", true) >= 0);
  the_queries_agree();
  buffers_have_top_level_arrays();
  a_compute_shader_has_a_size_and_counters();
  FinalizeProcess();
}
