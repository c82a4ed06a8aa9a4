// Runs its own `pipeline.cpp`, and then that of a plugin, as a program does that loads a driver.

#include <dlfcn.h>

#include <cstdio>

extern "C" int compile_and_optimize();

int main(int, char** arguments) {
  std::printf("host %d\n", compile_and_optimize());
  void* plugin = dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL);
  if (!plugin) {
    std::fputs(dlerror(), stderr);
    return 1;
  }
  auto in_plugin = reinterpret_cast<int (*)()>(dlsym(plugin, "compile_and_optimize"));
  std::printf("plugin %d\n", in_plugin());
}
