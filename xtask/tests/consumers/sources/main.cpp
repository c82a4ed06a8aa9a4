// Runs `pipeline.cpp`, which is linked in, and prints the generator of its module.

#include <cstdio>

extern "C" int compile_and_optimize();

int main() { std::printf("generator %d\n", compile_and_optimize()); }
