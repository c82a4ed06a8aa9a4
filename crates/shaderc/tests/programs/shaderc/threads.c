// Compiles on eight threads that share one compiler and one set of options, with includes from callbacks.
#include <assert.h>
#include <pthread.h>
#include <shaderc/shaderc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 8, ROUNDS = 50 };

static shaderc_compiler_t compiler;
static shaderc_compile_options_t options;

// The file named "7" defines VALUE as 7.
static shaderc_include_result* resolve(void* open, const char* name, int type, const char* from, size_t depth) {
  assert(type == shaderc_include_type_relative && strcmp(from, "main") == 0 && depth == 1);
  atomic_fetch_add((atomic_int*)open, 1);
  shaderc_include_result* result = malloc(sizeof *result);
  char* text = malloc(64);
  size_t length = (size_t)snprintf(text, 64, "#define VALUE %s\n", name);
  *result = (shaderc_include_result){"value", 5, text, length, text};
  return result;
}

static void release(void* open, shaderc_include_result* result) {
  atomic_fetch_sub((atomic_int*)open, 1);
  free(result->user_data);
  free(result);
}

static void* work(void* first) {
  for (uint32_t value = *(uint32_t*)first; value < *(uint32_t*)first + ROUNDS; value++) {
    char source[200];
    size_t size = (size_t)snprintf(source, sizeof source,
        "#version 450\n#include \"%u\"\nlayout(location = 0) out int o;\nvoid main() { o = VALUE; }", value);
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(compiler, source, size, shaderc_fragment_shader, "main", "main", options);
    assert(shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success);
    const uint32_t* words = (const uint32_t*)shaderc_result_get_bytes(result);
    int found = 0;
    for (size_t i = 0; i < shaderc_result_get_length(result) / 4; i++) found += words[i] == value;
    assert(found == 1);
    shaderc_result_release(result);
  }
  return NULL;
}

int main(void) {
  atomic_int open = 0;
  compiler = shaderc_compiler_initialize();
  options = shaderc_compile_options_initialize();
  shaderc_compile_options_set_include_callbacks(options, resolve, release, &open);
  pthread_t threads[THREADS];
  uint32_t firsts[THREADS];
  for (int i = 0; i < THREADS; i++) {
    firsts[i] = 1000000 * (uint32_t)(i + 1);
    pthread_create(&threads[i], NULL, work, &firsts[i]);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  assert(open == 0);
  shaderc_compile_options_release(options);
  shaderc_compiler_release(compiler);
}
