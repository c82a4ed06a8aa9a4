// Eight threads compile, each sets the process up by itself, and all get the same modules.
#include <thread>

#include "support.hpp"

static std::vector<unsigned> compile(int round) {
  glslang::InitializeProcess();
  Shader shader(EShLangFragment, FRAGMENT);
  assert(shader.check() && !Shader(EShLangVertex, "#version 450\nint a = missing;").check());
  glslang::SpvOptions options;
  options.generateDebugInfo = round % 2 == 1;
  options.disableOptimizer = round % 4 < 2;
  options.optimizeSize = true;
  return build(shader, options).words;
}

int main() {
  enum { kThreads = 8, kRounds = 8 };
  std::vector<unsigned> modules[kThreads][kRounds];
  std::vector<std::thread> threads;
  for (auto& own : modules) {
    threads.emplace_back([&own] {
      for (int round = 0; round < kRounds; ++round) own[round] = compile(round);
    });
  }
  for (std::thread& thread : threads) thread.join();

  for (int round = 0; round < kRounds; ++round) {
    const std::vector<unsigned> expected = compile(round);
    for (auto& own : modules) assert(own[round] == expected);
  }
}
