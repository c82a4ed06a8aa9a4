// What the reference's installed headers lack, and what would crash it. The includes take the
// paths of a checkout of glslang.
#include <OGLCompilersDLL/InitializeDll.h>
#include <SPIRV/GlslangToSpv.h>
#include <SPIRV/Logger.h>
#include <SPIRV/SpvTools.h>
#include <SPIRV/disassemble.h>
#include <StandAlone/DirStackFileIncluder.h>
#include <glslang/Include/Types.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/glslang/Public/ResourceLimits.h>
#include <glslang/glslang/Public/ShaderLang.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <direct.h>
#define mkdir(path, mode) _mkdir(path)
#endif

#include <memory>
#include <thread>

#include "support.hpp"

using namespace glslang;

// These are the questions of sokol-tools.
static void reflection_has_types() {
  Shader shader(EShLangCompute,
                "#version 450\nlayout(set = 2, binding = 0) uniform texture2D tex;\n"
                "layout(binding = 1) uniform sampler smp;\n"
                "layout(binding = 2) writeonly uniform image2D target;\n"
                "layout(binding = 3) readonly buffer In { vec2 at; };\n"
                "layout(push_constant) uniform Push { ivec2 to; };\n"
                "void main() { imageStore(target, to, texture(sampler2D(tex, smp), at)); }");
  assert(shader.check());
  TProgram program;
  program.addShader(&shader);
  assert(program.link(kVulkan) && program.buildReflection(EShReflectionSeparateBuffers));
  const auto type = [&](const char* name) {
    return program.getUniformTType(program.getUniformIndex(name));
  };

  assert(type("tex")->isTexture() && type("tex")->getQualifier().layoutSet == 2);
  assert(type("smp")->getSampler().sampler && !type("smp")->getQualifier().hasSet());
  assert(type("target")->isImage() && type("target")->getQualifier().writeonly);
  assert(!type("to")->isTexture() && !type("to")->isImage() && !type("to")->getSampler().sampler);
  assert(program.getBufferBlock(0).getType()->getQualifier().readonly);
  assert(program.getUniformBlock(0).getType()->getQualifier().isPushConstant());
}

static void files_are_included() {
  mkdir("library", 0700);
  mkdir("body.glsl", 0700);
  std::ofstream("library/outer.glsl") << "#include \"inner.glsl\"\n";
  std::ofstream("library/inner.glsl") << "#include \"body.glsl\"\n";
  std::ofstream("library/body.glsl") << FRAGMENT_BODY;
  DirStackFileIncluder includer;
  includer.pushExternalLocalDirectory("library");

  Shader shader(EShLangFragment, "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                                 "#include \"outer.glsl\"\n#if 0\n#include \"none\"\n#endif");
  assert(shader.parse(GetDefaultResources(), 100, false, kVulkan, includer));
  assert(includer.getIncludedFiles().size() == 3 && build(shader).get("image", BINDING) == 2);

  // The folder of that name beside the shader is passed over.
  shader.text = "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                "#include \"body.glsl\"";
  assert(shader.parse(GetDefaultResources(), 100, false, kVulkan, includer));
}

static std::string failure_of(const TIntermediate& stage) {
  std::vector<unsigned> words;
  spv::SpvBuildLogger logger;
  GlslangToSpv(stage, words, &logger);
  assert(words.empty());
  return logger.getAllMessages();
}

static void misuse_gives_errors() {
  TShader empty(EShLangVertex);
  assert(failure_of(*empty.getIntermediate()).find("not been parsed") != std::string::npos);
  assert(!empty.parse(nullptr, 450, false, kVulkan));
  empty.setEntryPoint(nullptr);
  empty.setSourceFile(nullptr);
  assert(empty.parse(GetDefaultResources(), 450, false, kVulkan));
  assert(failure_of(*empty.getIntermediate()).find("no `main`") != std::string::npos);

  Shader hlsl(EShLangFragment, "float4 main() : SV_Target { return 0; }");
  assert(!hlsl.check(kVulkan + EShMsgReadHlsl) && strstr(hlsl.getInfoLog(), "not HLSL"));

  // No module has the fixed state of OpenGL.
  Shader fixed(EShLangVertex, "#version 120\nvoid main() { gl_Position = gl_Vertex; }");
  assert(fixed.check(EShMsgDefault));
  assert(failure_of(*fixed.getIntermediate()).find("gl_Vertex") != std::string::npos);

  TProgram program;
  assert(!program.mapIO() && !program.buildReflection() && program.getNumUniformVariables() == 0);
  assert(!program.getIntermediate(EShLangVertex) && !program.getIntermediate(EShLangCount));
  program.addShader(nullptr);
  assert(!program.link(kVulkan));
}

static void a_shader_serves_several_programs_and_sources() {
  std::unique_ptr<Shader> shader(new Shader(EShLangFragment, FRAGMENT));
  assert(shader->check());
  const Module first = build(*shader);
  assert(build(*shader).words == first.words);

  shader->text = "#version 450\nvoid main() {}";
  assert(shader->check() && generate(shader->getIntermediate()).count(OP_VARIABLE) == 0);

  shader->text = FRAGMENT;
  assert(shader->check());
  TProgram program;
  program.addShader(shader.get());
  assert(program.link(kVulkan));
  shader.reset();

  std::vector<std::thread> threads;
  for (int index = 0; index < 8; ++index) {
    threads.emplace_back([&] {
      assert(generate(program.getIntermediate(EShLangFragment)).words == first.words);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

#ifdef __cpp_exceptions
static void an_includer_may_throw() {
  struct Thrower : TShader::ForbidIncluder {
    IncludeResult* includeLocal(const char*, const char*, size_t) override { throw 7; }
  } thrower;
  Shader shader(EShLangVertex, "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                               "#include \"a\"");
  try {
    shader.parse(GetDefaultResources(), 100, false, kVulkan, thrower);
    assert(false);
  } catch (int thrown) {
    assert(thrown == 7);
  }
}
#endif

static void shaders_may_lie_in_a_vector() {
  std::vector<Shader> shaders;
  for (int count = 0; count < 3; ++count) {
    shaders.emplace_back(EShLangFragment, FRAGMENT);
    assert(shaders.back().check());
  }
  assert(build(shaders.front()).words == build(shaders.back()).words);
}

int main() {
  shaders_may_lie_in_a_vector();
  reflection_has_types();
  files_are_included();
  misuse_gives_errors();
  a_shader_serves_several_programs_and_sources();
#ifdef __cpp_exceptions
  an_includer_may_throw();
#endif
  assert(DetachProcess());
}
