// The ways in which well-known programs call the C++ interface. Each function names some of them.
#include <memory>

#include "support.hpp"

using namespace glslang;

// Flycast, the tests of Vulkan-ValidationLayers, PPSSPP for Vulkan, and libplacebo.
static void by_message_flags_or_by_client() {
  TProgram program;
  Shader shader(EShLangFragment, FRAGMENT);
  assert(shader.check() && *shader.getInfoLog() == 0 && *shader.getInfoDebugLog() == 0);
  program.addShader(&shader);
  assert(program.link(kVulkan));
  Module module;
  GlslangToSpv(*program.getIntermediate(EShLangFragment), module.words);
  module.print("flags alone");

  // Without the flags, `VULKAN` is not defined, and the default version need not be one.
  Shader other(EShLangFragment, "#version 450\n#ifndef VULKAN\n" FRAGMENT_BODY "#endif");
  other.setEnvClient(EShClientVulkan, EShTargetVulkan_1_3);
  other.setEnvTarget(EshTargetSpv, EShTargetSpv_1_6);
  assert(other.parse(GetDefaultResources(), 0, true, EShMsgDefault));
  SpvOptions options;
  options.disableOptimizer = false;
  options.stripDebugInfo = options.optimizeSize = options.validate = true;
  module = build(other, options, EShMsgDefault);
  module.print("client alone");
  assert(module.count(OP_NAME) == 0 && module.count(OP_FUNCTION) == 1);
}

// RPCS3, for both of its back ends.
static void with_limits_of_its_own(EShClient client, EShTargetClientVersion version,
                                   EShTargetLanguageVersion spirv, EShMessages messages) {
  TBuiltInResource limits = *GetDefaultResources();
  limits.maxDrawBuffers = 2;
  limits.maxVaryingVectors = 8;

  TProgram program;
  Shader shader(EShLangFragment, FRAGMENT_BODY);
  shader.setEnvInput(EShSourceGlsl, EShLangFragment, client, 100);
  shader.setEnvClient(client, version);
  shader.setEnvTarget(EshTargetSpv, spirv);
  assert(shader.parse(&limits, 430, EProfile::ECoreProfile, false, true, messages));
  program.addShader(&shader);
  assert(program.link(messages));

  SpvOptions options;
  options.optimizeSize = true;
  Module module;
  GlslangToSpv(*program.getIntermediate(EShLangFragment), module.words, &options);
  module.print("limits of its own");
  assert(module.count(OP_FUNCTION) == 2);
}

// Cemu and RetroArch preprocess first. Cemu gives the source for a debugger after linking.
static void on_the_preprocessed_text() {
  const std::string source = "#version 450\n#define UNUSED 1 // a remark\n" FRAGMENT_BODY;
  Shader shader(EShLangFragment, source.c_str());
  shader.setEnvInput(EShSourceGlsl, EShLangFragment, EShClientVulkan, 100);
  shader.setEnvClient(EShClientVulkan, EShTargetClientVersion::EShTargetVulkan_1_1);
  shader.setEnvTarget(EShTargetSpv, EShTargetLanguageVersion::EShTargetSpv_1_3);

  std::string text;
  TShader::ForbidIncluder includer;
  assert(shader.preprocess(GetDefaultResources(), 450, ENoProfile, false, false, kVulkan, &text,
                           includer));
  assert(text.find("UNUSED") == std::string::npos);
  shader.text = text.c_str();
  assert(shader.check());

  TProgram program;
  program.addShader(&shader);
  assert(program.link(kVulkan) && program.mapIO());
  shader.addSourceText(source.c_str(), source.size());
  shader.setSourceFile("shader_17.glsl");

  SpvOptions options;
  options.generateDebugInfo = true;
  options.emitNonSemanticShaderDebugInfo = options.emitNonSemanticShaderDebugSource = true;
  const Module module = generate(program.getIntermediate(EShLangFragment), options);
  module.print("preprocessed");
  assert(module.holds("a remark") && module.holds("shader_17.glsl"));
  assert(module.holds("NonSemantic.Shader.DebugInfo"));
}

// Azahar, shadPS4 and Dolphin: a length, a preamble, and a later SPIR-V than the client has.
static void on_the_heap(EShMessages messages, bool is_debugged) {
  const std::string source = "#if LEVEL == 2\n" FRAGMENT_BODY "#endif\nbeyond the length";
  const char* text = source.data();
  const int length = static_cast<int>(source.rfind("beyond"));

  std::unique_ptr<TShader> shader(new TShader(EShLangFragment));
  shader->setEnvTarget(EShTargetSpv, EShTargetSpv_1_3);
  // The reference's validator, unlike ours, minds a SPIR-V that is later than the client's.
  if (is_debugged) shader->setEnvClient(EShClientVulkan, EShTargetVulkan_1_1);
  shader->setStringsWithLengths(&text, &length, 1);
  shader->setPreamble("#define LEVEL 2\n");
  shader->addProcesses({"define-macro LEVEL=2"});

  TShader::ForbidIncluder includer;
  std::string unused;
  const TBuiltInResource* limits = GetDefaultResources();
  assert(shader->preprocess(limits, 450, ECoreProfile, false, true, messages, &unused, includer));
  assert(shader->parse(limits, 450, ECoreProfile, false, true, messages, includer));
  std::unique_ptr<TProgram> program(new TProgram);
  program->addShader(shader.get());
  assert(program->link(messages));

  TIntermediate* intermediate = program->getIntermediate(EShLangFragment);
  SpvOptions options;
  options.generateDebugInfo = options.validate = options.disableOptimizer = is_debugged;
  options.stripDebugInfo = !is_debugged;
#ifdef ON_REFERENCE
  // Its installed headers leave `TIntermediate` undefined.
  TShader* described = shader.get();
#else
  TIntermediate* described = intermediate;
#endif
  described->setSourceFile("ps");
  described->addSourceText(text, static_cast<size_t>(length));

  const Module module = generate(intermediate, options);
  module.print("on the heap");
  assert(module.holds("define-macro LEVEL=2") == is_debugged);
  assert(module.holds("#if LEVEL") == is_debugged && (module.count(OP_LINE) > 0) == is_debugged);
}

// Godot, whose cache has the generator's version in its key.
static void with_debug_information_from_the_start() {
  Shader shader(EShLangFragment, FRAGMENT);
  shader.setEnvInput(EShSourceGlsl, EShLangFragment, EShClientVulkan, 100);
  shader.setEnvClient(EShClientVulkan, EShTargetVulkan_1_2);
  shader.setEnvTarget(EShTargetSpv, EShTargetSpv_1_5);
  assert(shader.check(kVulkan + EShMsgDebugInfo));

  SpvOptions options;
  options.generateDebugInfo = true;
  options.emitNonSemanticShaderDebugInfo = options.emitNonSemanticShaderDebugSource = true;
  const Module module = build(shader, options, kVulkan + EShMsgDebugInfo);
  module.print("for a debugger");
  assert(module.holds("return texel * tint"));
  assert(static_cast<int>(module.words[2] & 0xFFFF) == GetSpirvGeneratorVersion());
}

// PPSSPP gives shaders of OpenGL ES to SPIRV-Cross, through a module for no API.
static void without_a_target() {
  Shader shader(
      EShLangFragment,
      "precision mediump float;\nuniform sampler2D sampler0;\nuniform vec2 u_step;\n"
      "varying vec2 v_uv;\nvoid main() { gl_FragColor = texture2D(sampler0, v_uv + u_step); }");
  assert(
      shader.parse(GetDefaultResources(), 100, ECompatibilityProfile, false, false, EShMsgDefault));
  SpvOptions options;
  options.disableOptimizer = false;
  const Module module = build(shader, options, EShMsgDefault);
  printf("no target: %d %d %d\n", module.get("v_uv", LOCATION), module.get("u_step", LOCATION),
         module.get("sampler0", BINDING));
  assert(module.holds("gl_FragColor") && module.count(OP_VARIABLE) == 4);
}

// ncnn generates from the shader itself, and its `VULKAN` is 1.
static void without_a_program() {
  const char* const texts[] = {"#version 450\nignored", "#if VULKAN == 1\n",
                               "layout(binding = 1) buffer Out { uint n; };\n#endif\n",
                               "void main() { n = 7; }"};
  const int lengths[] = {13, -1, -1, -1};
  TShader shader(EShLangCompute);
  shader.setStringsWithLengths(texts, lengths, 4);
  shader.setEntryPoint("main");
  shader.setSourceEntryPoint("main");
  shader.setEnvInput(EShSourceGlsl, EShLangCompute, EShClientVulkan, 1);
  shader.setEnvClient(EShClientVulkan, EShTargetVulkan_1_1);
  shader.setEnvTarget(EshTargetSpv, EShTargetSpv_1_3);
  assert(shader.parse(GetDefaultResources(), 100, ENoProfile, false, false, EShMsgDefault));
  generate(shader.getIntermediate()).print("no program");
}

// sokol-tools reads the log's lines, and the bindings from reflection.
static void with_reflection() {
  const char* text =
      "#version 450\nin vec2 uv;\nout vec4 color;\n"
      "layout(binding = 0) uniform texture2D tex;\n"
      "layout(binding = 1) uniform sampler smp;\n"
      "layout(binding = 2) readonly buffer Lights { vec4 lights[]; };\n"
      "layout(binding = 3) uniform Params { int light; };\n"
      "void main() { color = texture(sampler2D(tex, smp), uv) * lights[light]; }";
  const int length = static_cast<int>(strlen(text));
  const char* name = "scene.glsl";
  TShader shader(EShLangFragment);
  shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
  shader.setEnvInput(EShSourceGlsl, EShLangFragment, EShClientVulkan, 100);
  shader.setEnvClient(EShClientVulkan, EShTargetVulkan_1_0);
  shader.setEnvTarget(EshTargetSpv, EShTargetSpv_1_4);
  shader.setAutoMapLocations(true);
  assert(shader.parse(GetDefaultResources(), 460, true, EShMsgDefault));

  TProgram program;
  program.addShader(&shader);
  assert(program.link(EShMsgDefault) && program.mapIO());
  assert(program.buildReflection(EShReflectionSeparateBuffers));
  assert(program.getNumUniformBlocks() == 1 && program.getNumBufferBlocks() == 1);
  for (const TObjectReflection& block : {program.getUniformBlock(0), program.getBufferBlock(0)}) {
    printf("%s at %d\n", block.name.c_str(), block.getBinding());
  }
  for (int index = 0; index < program.getNumUniformVariables(); ++index) {
    const TObjectReflection& uniform = program.getUniform(index);
    printf("%s at %d\n", uniform.name.c_str(), uniform.getBinding());
  }
  generate(program.getIntermediate(EShLangFragment)).print("reflected");
}

int main() {
  assert(InitializeProcess());
  by_message_flags_or_by_client();
  with_limits_of_its_own(EShClientVulkan, EShTargetVulkan_1_2, EShTargetSpv_1_5,
                         kVulkan + EShMsgEnhanced);
  with_limits_of_its_own(EShClientOpenGL, EShTargetOpenGL_450, EShTargetSpv_1_0,
                         EShMsgSpvRules + EShMsgEnhanced);
  on_the_preprocessed_text();
  on_the_heap(kVulkan, true);
  on_the_heap(EShMsgSpvRules, false);

  // RetroArch does this around each shader.
  FinalizeProcess();
  assert(InitializeProcess());
  with_debug_information_from_the_start();
  without_a_target();
  without_a_program();
  with_reflection();
  FinalizeProcess();
}
