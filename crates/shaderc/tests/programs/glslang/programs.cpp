// Linking, mapping, and the settings that change a module.
#include <fstream>
#include <functional>
#include <memory>
#include <sstream>

#include "support.hpp"

using namespace glslang;

const char* const kUnplaced =
    "#version 450\nin vec2 uv;\nout vec4 color;\nuniform sampler2D free_image;\n"
    "layout(binding = 1) uniform texture2D tex;\nlayout(binding = 2) uniform sampler smp;\n"
    "layout(set = 1, binding = 3) uniform Tint { vec4 tint; };\nbuffer Data { vec4 data; };\n"
    "layout(binding = 4, rgba8) uniform image2D target;\n"
    "void main() { color = texture(free_image, uv) + texture(sampler2D(tex, smp), uv) + tint\n"
    "  + data + imageLoad(target, ivec2(0)); }";

static Module with(const char* source, EShLanguage stage, std::function<void(TShader&)> set,
                   EShMessages messages = kVulkan) {
  Shader shader(stage, source);
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);
  set(shader);
  assert(shader.check(messages));
  return build(shader, SpvOptions(), messages);
}

static void bindings_are_shifted_only_when_mapped() {
  const auto shift = [](TShader& shader) {
    shader.setShiftSamplerBinding(10);
    shader.setShiftTextureBinding(20);
    shader.setShiftImageBinding(30);
    shader.setShiftUboBinding(40);
    shader.setShiftSsboBinding(50);
    shader.setShiftBinding(EResCombinedSampler, 60);
    shader.setShiftBindingForSet(EResUbo, 70, 1);
  };
  with(kUnplaced, EShLangFragment, shift).print("shifted");
  with(kUnplaced, EShLangFragment, [](TShader& shader) {
    shader.setResourceSetBinding({"5"});
  }).print("in another set");
  with(kUnplaced, EShLangFragment, [](TShader& shader) {
    shader.setBindingsPerResourceType();
  }).print("by kind");

  Shader shader(EShLangFragment, FRAGMENT);
  assert(shader.check());
  TProgram program;
  program.addShader(&shader);
  assert(program.link(kVulkan));
  // A setter counts even after linking, and the stage is the shader's own.
  shift(shader);
  assert(generate(shader.getIntermediate()).get("Tint", BINDING) == 3);
  assert(program.mapIO());
  assert(generate(shader.getIntermediate()).get("Tint", BINDING) == 43);
}

static void settings_reach_the_module() {
  const char* vertex = "#version 450\nin vec4 p;\nvoid main() { gl_Position = p; }";
  const auto invert = [](TShader& shader) { shader.setInvertY(true); };
  assert(with(vertex, EShLangVertex, invert).count(OP_F_NEGATE) == 1);

  with(vertex, EShLangVertex, [](TShader& shader) {
    shader.setEntryPoint("ignored");
  }).print("a name alone");
  with(vertex, EShLangVertex, [](TShader& shader) {
    shader.setEntryPoint("place");
    shader.setSourceEntryPoint("main");
  }).print("renamed");

  const char* discards = "#version 450\nvoid main() { discard; }";
  const Module ends = with(discards, EShLangFragment, [](TShader& shader) {
    shader.setEnvClient(EShClientVulkan, EShTargetVulkan_1_3);
    shader.setEnvTarget(EShTargetSpv, EShTargetSpv_1_6);
    shader.setDiscardIsTerminate(true);
  });
  assert(ends.count(OP_TERMINATE_INVOCATION) == 1);

  with(kUnplaced, EShLangFragment, [](TShader& shader) {
    shader.setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler);
    shader.setNanMinMaxClamp(true);
  }).print("combined");

  const char* plain =
      "#version 450\nuniform vec4 a;\nuniform vec4 b;\n"
      "void main() { gl_Position = a + b; }";
  const auto place = [](TShader& shader) {
    shader.setUniformLocationBase(4);
    shader.addUniformLocationOverride("b", 9);
  };
  const Module placed = with(plain, EShLangVertex, place, EShMsgSpvRules);
  assert(placed.get("a", LOCATION) == 4 && placed.get("b", LOCATION) == 9);
}

const char* const kVertex =
    "#version 450\nuniform Camera { mat4 view; };\nuniform sampler2D height;\nin vec4 p;\n"
    "out vec2 uv;\nout vec3 normal;\nvoid main() { uv = p.xy; normal = p.xyz;\n"
    "  gl_Position = view * texture(height, uv); }";
const char* const kFragment =
    "#version 450\nuniform sampler2D albedo;\nuniform Camera { mat4 view; };\nin vec3 normal;\n"
    "in vec2 uv;\nout vec4 color;\nvoid main() { color = view * texture(albedo, uv + normal.xy); }";

static void stages_are_mapped_apart_or_together(bool together) {
  Shader vertex(EShLangVertex, kVertex);
  Shader fragment(EShLangFragment, kFragment);
  TProgram program;
  for (Shader* shader : {&fragment, &vertex}) {
    shader->setAutoMapBindings(true);
    shader->setAutoMapLocations(true);
    assert(shader->check());
    program.addShader(shader);
  }
  assert(program.link(kVulkan) && program.getShaders(EShLangVertex).front() == &vertex);
  assert(!program.getIntermediate(EShLangGeometry));

  std::unique_ptr<TIoMapResolver> resolver(program.getGlslIoResolver(EShLangVertex));
  std::unique_ptr<TIoMapper> mapper(GetGlslIoMapper());
  assert(together ? program.mapIO(resolver.get(), mapper.get()) : program.mapIO());
  const Module first = generate(program.getIntermediate(EShLangVertex));
  const Module second = generate(program.getIntermediate(EShLangFragment));
  first.print("vertex");
  second.print("fragment");
  assert((first.get("uv", LOCATION) == second.get("uv", LOCATION)) == together);
  assert((first.get("Camera", BINDING) == second.get("Camera", BINDING)) == together);
}

static void relaxed_rules_make_one_block_for_all_stages() {
  Shader vertex(EShLangVertex, "#version 450\nuniform vec4 a;\nvoid main() { gl_Position = a; }");
  Shader fragment(
      EShLangFragment,
      "#version 450\nuniform vec4 b;\nlayout(binding = 0) uniform atomic_uint hits;\n"
      "layout(binding = 1) uniform Small { float f; };\nlayout(location = 0) out vec4 c;\n"
      "void main() { c = b + f + atomicCounterIncrement(hits); }");
  TProgram program;
  for (Shader* shader : {&vertex, &fragment}) {
    shader->setEnvInput(EShSourceGlsl, shader->getStage(), EShClientVulkan, 100);
    shader->setEnvInputVulkanRulesRelaxed();
    shader->setGlobalUniformBlockName("Globals");
    shader->setGlobalUniformSet(2);
    shader->setGlobalUniformBinding(6);
    shader->setAtomicCounterBlockName("Counters");
    shader->setAtomicCounterBlockSet(3);
    shader->addBlockStorageOverride("Small", EbsPushConstant);
    assert(shader->getEnvInputVulkanRulesRelaxed() && shader->check());
    program.addShader(shader);
  }
  assert(program.link(kVulkan) && program.mapIO() && program.buildReflection());
  printf("a at %d, b at %d\n", program.getUniformBufferOffset(program.getUniformIndex("a")),
         program.getUniformBufferOffset(program.getUniformIndex("b")));
  generate(program.getIntermediate(EShLangFragment)).print("relaxed");
}

static bool links(EShLanguage first_stage, const char* first_text, const char* second_text) {
  Shader first(first_stage, first_text);
  Shader second(EShLangFragment, second_text);
  // Each shader has a preamble of its own.
  first.setPreamble("#define TYPE vec4\n");
  second.setPreamble("#define TYPE float\n");
  assert(first.check() && second.check());

  TProgram program;
  program.addShader(&first);
  program.addShader(&second);
  const bool succeeded = program.link(kVulkan);
  assert(succeeded == !strstr(program.getInfoLog(), "ERROR: "));
  if (succeeded) generate(program.getIntermediate(EShLangFragment)).print("linked");
  return succeeded;
}

static void files_and_stages_must_agree() {
  const char* calls =
      "#version 450\nlayout(location = 0) out TYPE c;\nfloat level();\n"
      "void main() { c = vec4(level()); }";
  assert(links(EShLangFragment, calls, "#version 450\nTYPE level() { return 1.0; }"));
  assert(!links(EShLangFragment, calls, "#version 450\nvoid other() {}"));
  assert(!links(EShLangFragment, FRAGMENT, FRAGMENT));

  const char* block = "#version 450\nlayout(binding = 0) uniform U { TYPE u; };\nvoid main() {}";
  assert(!links(EShLangVertex, block, block));
  // The names have other numbers in each shader's own table.
  assert(links(EShLangVertex, block,
               "#version 450\nint a, b, c;\nlayout(binding = 0) uniform U { vec4 u; };\n"
               "void main() {}"));
}

static void modules_are_appended_and_written() {
  Shader library(EShLangCompute, "#version 450\nfloat twice(float x) { return 2.0 * x; }");
  library.setCompileOnly();
  assert(library.getCompileOnly() && library.check());
  SpvOptions options;
  options.compileOnly = true;
  std::vector<unsigned> words = {7};
  GlslangToSpv(*library.getIntermediate(), words, &options);
  assert(words[0] == 7 && count_op(&words[1], words.size() - 1, OP_ENTRY_POINT) == 0);
  assert(count_op(&words[1], words.size() - 1, OP_FUNCTION) == 1);

  words = {1, 2, 3, 4, 5, 6, 7, 8, 0xABCDEF};
  assert(OutputSpvBin(words, "out.spv") && OutputSpvHex(words, "out.h", "code"));
  assert(std::ifstream("out.spv", std::ios::ate).tellg() == 36);
  std::stringstream text;
  text << std::ifstream("out.h").rdbuf();
  printf("%s", text.str().substr(text.str().find("const")).c_str());
}

// Lines alone must not give the source away.
static void the_source_is_left_out_unless_it_is_asked_for() {
  SpvOptions options;
  options.generateDebugInfo = true;
  for (EShMessages messages : {kVulkan, kVulkan + EShMsgDebugInfo}) {
    Shader shader(EShLangFragment, FRAGMENT);
    assert(shader.check(messages));
    assert(build(shader, options, messages).holds("return texel") == (messages != kVulkan));
  }
}

int main() {
  InitializeProcess();
  bindings_are_shifted_only_when_mapped();
  settings_reach_the_module();
  stages_are_mapped_apart_or_together(false);
  stages_are_mapped_apart_or_together(true);
  relaxed_rules_make_one_block_for_all_stages();
  files_and_stages_must_agree();
  modules_are_appended_and_written();
  the_source_is_left_out_unless_it_is_asked_for();
  FinalizeProcess();
}
