// Source strings, includers, versions and logs.
#include <glslang/build_info.h>

#include "support.hpp"

using namespace glslang;

static_assert(GLSLANG_VERSION_GREATER_THAN(16, 5, 9) && GLSLANG_VERSION_LESS_THAN(17, 0, 0), "");
#if !GLSLANG_VERSION_GREATER_OR_EQUAL_TO(16, 6, 0) || GLSLANG_VERSION_LESS_OR_EQUAL_TO(15, 9, 9)
#error "the version is wrong"
#endif

static void each_string_counts_its_own_lines() {
  const char* const texts[] = {"#version 450\n\n\n", "flo", "at a;\n\nint b = missing;\n"};
  const char* const names[] = {"head", "middle", "tail"};
  for (const char* const* given : {static_cast<const char* const*>(nullptr), names}) {
    TShader shader(EShLangVertex);
    shader.setStringsWithLengthsAndNames(texts, nullptr, given, 3);
    assert(!shader.parse(GetDefaultResources(), 100, false, kVulkan));
    print_first_place(shader.getInfoLog());
    assert(strstr(shader.getInfoLog(), " compilation errors.  No code generated.\n\n"));

    const char* const* kept;
    int count;
    shader.getStrings(kept, count);
    assert(kept == texts && count == 3);
  }

  const char* const numbered[] = {"#version 450\n#line 50\n",
                                  "#if __LINE__ == 50 && __FILE__ == 1\nint a = missing;\n#endif"};
  TShader shader(EShLangVertex);
  shader.setStrings(numbered, 2);
  assert(!shader.parse(GetDefaultResources(), 100, false, kVulkan + EShMsgDisplayErrorColumn));
  print_first_place(shader.getInfoLog());
}

// Prints each call. Local names start with `l`, and system names with `s`.
struct Tracer : TShader::Includer {
  IncludeResult* includeLocal(const char* name, const char* from, size_t depth) override {
    printf("local %s from '%s' at %zu\n", name, from, depth);
    if (name[0] == 'e') return new IncludeResult("", "it is locked", 12, nullptr);
    return name[0] == 'l' ? new IncludeResult("/" + std::string(name), "\n", 1, nullptr) : nullptr;
  }
  IncludeResult* includeSystem(const char* name, const char* from, size_t depth) override {
    printf("system %s from '%s' at %zu\n", name, from, depth);
    return name[0] == 's' ? new IncludeResult(name, "#include \"l2\"\n", 14, nullptr) : nullptr;
  }
  void releaseInclude(IncludeResult* result) override {
    if (result) printf("release '%s'\n", result->headerName.c_str());
    delete result;
  }
};

static void includers_are_called_in_order() {
  Tracer tracer;
  Shader shader(EShLangVertex, "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                               "#include \"s1\"\n#include \"l1\"\n#include <s2>\nvoid main() {}");
  assert(shader.parse(GetDefaultResources(), 100, false, kVulkan, tracer));
  // Debug information needs a second check, which asks for nothing again.
  SpvOptions options;
  options.generateDebugInfo = true;
  assert(build(shader, options).count(OP_LINE) > 0);

  const char* const texts[] = {"#version 450\n", "\n#include \"e\"\n"};
  const char* const names[] = {"head", "body"};
  TShader locked(EShLangVertex);
  locked.setStringsWithLengthsAndNames(texts, nullptr, names, 2);
  locked.setPreamble("#extension GL_GOOGLE_include_directive : enable\n");
  assert(!locked.parse(GetDefaultResources(), 100, false, kVulkan, tracer));
  print_first_place(locked.getInfoLog());

  Shader plain(EShLangVertex, "#version 450\n#include \"l1\"\nvoid main() {}");
  assert(!plain.check());
}

static unsigned source_version(Shader& shader) {
  const Module module = build(shader);
  EACH_INSTRUCTION(at, module.words.data(), module.words.size()) {
    if ((at[0] & 0xFFFF) == OP_SOURCE) return at[2];
  }
  return 0;
}

static void versions_are_defaulted_forced_and_overridden() {
  Shader bare(EShLangVertex, "void main() {}");
  assert(bare.parse(GetDefaultResources(), 430, false, kVulkan) && source_version(bare) == 430);

  Shader forced(EShLangVertex, "#version 450\nvoid main() {}");
  assert(forced.parse(GetDefaultResources(), 460, ECoreProfile, true, false, kVulkan));
  assert(source_version(forced) == 460);

  Shader overridden(EShLangVertex, "#version 330\nvoid main() {}");
  overridden.setOverrideVersion(440);
  assert(overridden.check() && source_version(overridden) == 440);
}

static void flags_change_what_is_reported() {
  const char* warns = "#version 450\n#extension GL_none : enable\nvoid main() {}";
  Shader loud(EShLangVertex, warns);
  assert(loud.check());
  print_first_place(loud.getInfoLog());
  Shader quiet(EShLangVertex, warns);
  assert(quiet.check(kVulkan + EShMsgSuppressWarnings) && *quiet.getInfoLog() == 0);

  const char* lacks = "#version 450\nlayout(binding = 0) buffer B { int n; };\n"
                      "void main() { n = gl_DeviceIndex; }";
  assert(!Shader(EShLangCompute, lacks).check());
  Shader relaxed(EShLangCompute, lacks);
  assert(relaxed.check(kVulkan + EShMsgRelaxedErrors));
  build(relaxed).print("relaxed errors");
}

static void limits_are_read_and_obeyed() {
  printf("%s", GetDefaultTBuiltInResourceString().c_str());
  assert(GetResources()->maxLights == 0);
  *GetResources() = *GetDefaultResources();
  char text[] = "MaxComputeWorkGroupSizeX 8\nMinProgramTexelOffset -3 whileLoops 0";
  DecodeResourceLimits(GetResources(), text);
  assert(GetResources()->minProgramTexelOffset == -3 && !GetResources()->limits.whileLoops);
  assert(GetResources()->maxDualSourceDrawBuffersEXT == 1 && GetResources()->limits.doWhileLoops);

  const char* wide = "#version 450\nlayout(local_size_x = 9) in;\nvoid main() {}";
  assert(Shader(EShLangCompute, wide).check());
  assert(!Shader(EShLangCompute, wide).parse(GetResources(), 100, false, kVulkan));
}

static void the_older_interface_checks() {
  assert(ShInitialize());
  for (const char* text : {"void main() {}", "void main() {\nmissing; }"}) {
    const ShHandle compiler = ShConstructCompiler(EShLangVertex, 0);
    const int status = ShCompile(compiler, &text, 1, nullptr, EShOptNone, GetDefaultResources(), 0);
    printf("ShCompile: %d\n", status);
    if (!status) print_first_place(ShGetInfoLog(compiler));
    ShDestruct(compiler);
  }
  assert(ShFinalize());
}

int main() {
  InitializeProcess();
  each_string_counts_its_own_lines();
  includers_are_called_in_order();
  versions_are_defaulted_forced_and_overridden();
  flags_change_what_is_reported();
  limits_are_read_and_obeyed();
  the_older_interface_checks();

  const Version version = GetVersion();
  assert(version.major == GLSLANG_VERSION_MAJOR && version.minor == GLSLANG_VERSION_MINOR);
  std::string spirv;
  GetSpirvVersion(spirv);
  printf("%s\n%s\n%s\n", spirv.c_str(), GetGlslVersionString(), GetEsslVersionString());
  for (int stage = 0; stage < EShLangCount; ++stage) puts(StageName(EShLanguage(stage)));
  puts(ProfileName(EEsProfile));

  spv::SpvBuildLogger logger;
  logger.error("d");
  logger.warning("c");
  for (int round = 0; round < 2; ++round) logger.missingFunctionality("b");
  logger.tbdFunctionality("a");
  printf("%s", logger.getAllMessages().c_str());
  FinalizeProcess();
}
