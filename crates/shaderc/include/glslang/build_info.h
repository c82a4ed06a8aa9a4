// The version of glslang whose interface spirant has.
#ifndef GLSLANG_BUILD_INFO
#define GLSLANG_BUILD_INFO

#define GLSLANG_VERSION_MAJOR 16
#define GLSLANG_VERSION_MINOR 6
#define GLSLANG_VERSION_PATCH 0
#define GLSLANG_VERSION_FLAVOR ""

// Only spirant defines this one.
#define GLSLANG_IS_SPIRANT 1

// Negative, zero or positive, as this version is earlier than the given one, equal or later.
#define SPIRANT_GLSLANG_COMPARE(major, minor, patch)                      \
  (GLSLANG_VERSION_MAJOR != (major)   ? GLSLANG_VERSION_MAJOR - (major)   \
   : GLSLANG_VERSION_MINOR != (minor) ? GLSLANG_VERSION_MINOR - (minor)   \
                                      : GLSLANG_VERSION_PATCH - (patch))

#define GLSLANG_VERSION_GREATER_THAN(x, y, z) (SPIRANT_GLSLANG_COMPARE(x, y, z) > 0)
#define GLSLANG_VERSION_GREATER_OR_EQUAL_TO(x, y, z) (SPIRANT_GLSLANG_COMPARE(x, y, z) >= 0)
#define GLSLANG_VERSION_LESS_THAN(x, y, z) (SPIRANT_GLSLANG_COMPARE(x, y, z) < 0)
#define GLSLANG_VERSION_LESS_OR_EQUAL_TO(x, y, z) (SPIRANT_GLSLANG_COMPARE(x, y, z) <= 0)

#endif
