// What the programs on glslang's interfaces share, in C and in C++.
#ifndef SUPPORT_H
#define SUPPORT_H

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The numbers of SPIR-V that the programs look for.
enum {
  OP_SOURCE = 3,
  OP_NAME = 5,
  OP_LINE = 8,
  OP_ENTRY_POINT = 15,
  OP_EXECUTION_MODE = 16,
  OP_TYPE_POINTER = 32,
  OP_FUNCTION = 54,
  OP_VARIABLE = 59,
  OP_DECORATE = 71,
  OP_F_NEGATE = 127,
  OP_TERMINATE_INVOCATION = 4416,
  PRIVATE = 6,
  LOCATION = 30,
  BINDING = 33,
  DESCRIPTOR_SET = 34,
};

#define EACH_INSTRUCTION(at, words, count) \
  for (const unsigned* at = (words) + 5; at < (words) + (count); at += at[0] >> 16)

static inline int count_op(const unsigned* words, size_t count, unsigned op) {
  int found = 0;
  EACH_INSTRUCTION(at, words, count) found += (at[0] & 0xFFFF) == op;
  return found;
}

static inline bool holds_text(const unsigned* words, size_t count, const char* text) {
  for (size_t at = 0; at + strlen(text) <= count * 4; ++at) {
    if (memcmp((const char*)words + at, text, strlen(text)) == 0) return true;
  }
  return false;
}

// The first instruction of a kind whose first operand is this id, or null.
static inline const unsigned* about(const unsigned* words, size_t count, unsigned op, unsigned id) {
  EACH_INSTRUCTION(at, words, count) {
    if ((at[0] & 0xFFFF) == op && at[1] == id) return at;
  }
  return NULL;
}

static inline int decoration(const unsigned* words, size_t count, unsigned id, unsigned kind) {
  EACH_INSTRUCTION(at, words, count) {
    if ((at[0] & 0xFFFF) == OP_DECORATE && at[1] == id && at[2] == kind) return (int)at[3];
  }
  return -1;
}

// That of the variable, or else of its block.
static inline const char* name_of(const unsigned* words, size_t count, const unsigned* variable) {
  const unsigned* name = about(words, count, OP_NAME, variable[2]);
  if (!name || name[2] == 0) {
    name = about(words, count, OP_NAME, about(words, count, OP_TYPE_POINTER, variable[1])[3]);
  }
  return name ? (const char*)(name + 2) : "";
}

// A decoration of the variable that has this name, or -1.
static inline int placed(const unsigned* words, size_t count, const char* name, unsigned kind) {
  EACH_INSTRUCTION(at, words, count) {
    if ((at[0] & 0xFFFF) == OP_VARIABLE && strcmp(name_of(words, count, at), name) == 0) {
      return decoration(words, count, at[2], kind);
    }
  }
  return -1;
}

static inline int compare_lines(const void* left, const void* right) {
  return strcmp((const char*)left, (const char*)right);
}

// Prints what a client sees of a module, whatever its ids and their order are.
static inline void print_interface(const char* title, const unsigned* words, size_t count) {
  assert(count > 5 && words[0] == 0x07230203);
  char lines[32][100];
  size_t used = 0;
  EACH_INSTRUCTION(at, words, count) {
    const unsigned op = at[0] & 0xFFFF;
    assert(used < 32);
    if (op == OP_FUNCTION) break;
    if (op == OP_ENTRY_POINT) {
      snprintf(lines[used++], 100, "entry %u %.40s", at[1], (const char*)(at + 3));
    } else if (op == OP_EXECUTION_MODE) {
      snprintf(lines[used++], 100, "mode %u", at[2]);
    } else if (op == OP_VARIABLE && at[3] != PRIVATE) {
      snprintf(lines[used++], 100, "%.30s: class %u, location %d, set %d, binding %d",
               name_of(words, count, at), at[3], decoration(words, count, at[2], LOCATION),
               decoration(words, count, at[2], DESCRIPTOR_SET),
               decoration(words, count, at[2], BINDING));
    }
  }

  qsort(lines, used, sizeof lines[0], compare_lines);
  printf("%s, version %x\n", title, words[1]);
  for (size_t line = 0; line < used; ++line) printf("  %s\n", lines[line]);
}

// Prints the first message of a log up to its line number, after which the wording differs.
static inline void print_first_place(const char* log) {
  const char* end = strstr(log, ": '");
  assert(end);
  printf("%.*s\n", (int)(end - log), log);
}

#define FRAGMENT_BODY                                                   \
  "layout(location = 0) in vec2 uv;\n"                                  \
  "layout(location = 1) out vec4 color;\n"                              \
  "layout(binding = 2) uniform sampler2D image;\n"                      \
  "layout(binding = 3, std140) uniform Tint { vec4 tint; };\n"          \
  "vec4 shade(vec4 texel) { return texel * tint; }\n"                   \
  "void main() { vec4 texel = texture(image, uv); color = shade(texel); }\n"
#define FRAGMENT "#version 450\n" FRAGMENT_BODY

#endif
