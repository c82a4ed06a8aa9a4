// Compiles one shader through glslang's C++ interface, and prints the CPU time in nanoseconds of
// the process's first compilation and of its fastest. The benchmark builds it on both libraries.
//
// Arguments: RUNS FILE STAGE VULKAN SPIRV PREAMBLE FOLDER..., with the numbers of ShaderLang.h.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <time.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace {

using Path = std::filesystem::path;

long long Now() {
  timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

std::string Read(const Path& path) {
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// Reads each file once, and counts the time that this takes.
struct Includer : glslang::TShader::Includer {
  IncludeResult* includeLocal(const char* name, const char* from, size_t) override {
    File& file = files[{from, name}];
    if (file.path.empty()) {
      const long long start = Now();
      Path path = Path(from).parent_path() / name;
      for (const Path& folder : folders) {
        if (!exists(path)) path = folder / name;
      }
      file = {path.string(), Read(path)};
      reading_time += Now() - start;
    }
    return new IncludeResult(file.path, file.text.data(), file.text.size(), nullptr);
  }
  IncludeResult* includeSystem(const char* name, const char* from, size_t depth) override {
    return includeLocal(name, from, depth);
  }
  void releaseInclude(IncludeResult* result) override { delete result; }

  struct File {
    std::string path;
    std::string text;
  };
  std::vector<Path> folders;
  std::map<std::pair<std::string, std::string>, File> files;
  long long reading_time = 0;
};

bool Compile(char** arguments, const char* text, Includer& includer) {
  const auto stage = EShLanguage(std::atoi(arguments[3]));
  const auto messages = EShMessages(EShMsgSpvRules | EShMsgVulkanRules);
  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(&text, nullptr, &arguments[2], 1);
  shader.setEnvClient(glslang::EShClientVulkan,
                      glslang::EShTargetClientVersion(std::atoi(arguments[4])));
  shader.setEnvTarget(glslang::EShTargetSpv,
                      glslang::EShTargetLanguageVersion(std::atoi(arguments[5])));
  shader.setPreamble(arguments[6]);
  if (!shader.parse(GetDefaultResources(), 110, false, messages, includer)) return false;

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) return false;
  std::vector<unsigned> words;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words);
  return !words.empty();
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 7) return 2;
  const int warm_runs = std::atoi(arguments[1]);
  const std::string text = Read(arguments[2]);
  Includer includer;
  includer.folders.assign(arguments + 7, arguments + count);

  long long start = Now();
  glslang::InitializeProcess();
  if (!Compile(arguments, text.c_str(), includer)) return 1;
  const long long first = Now() - start - includer.reading_time;

  long long fastest = first;
  for (int run = 0; run < warm_runs; ++run) {
    start = Now();
    Compile(arguments, text.c_str(), includer);
    fastest = std::min(fastest, Now() - start);
  }
  std::printf("%lld %lld\n", first, fastest);
}
