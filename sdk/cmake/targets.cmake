# The targets of the original projects. `installed.cmake` and `vendored.cmake` each define the four
# kinds of row, and then read this file. A row starts with the project and the target.

# The libraries that hold the code. The third word is how each is linked, where DEFAULT follows
# BUILD_SHARED_LIBS. The fourth is the list in `sdk/exports` that a shared one exports.
spirant_library(glslang      glslang             DEFAULT  compiler)
spirant_library(shaderc      shaderc_combined    STATIC   compiler)
spirant_library(shaderc      shaderc_shared      SHARED   compiler)
spirant_library(SPIRV-Tools  SPIRV-Tools-static  STATIC   tools)
spirant_library(SPIRV-Tools  SPIRV-Tools-shared  SHARED   tools)

# The libraries that only lead to one of those.
spirant_part(glslang      SPIRV                            glslang)
spirant_part(glslang      glslang-default-resource-limits  glslang)
spirant_part(glslang      MachineIndependent               glslang)
spirant_part(glslang      GenericCodeGen                   glslang)
spirant_part(glslang      OSDependent                      glslang)
spirant_part(glslang      OGLCompiler                      glslang)
spirant_part(glslang      HLSL                             glslang)
spirant_part(glslang      SPVRemapper                      glslang)
spirant_part(shaderc      shaderc                          shaderc_combined)
spirant_part(shaderc      shaderc_util                     shaderc_combined)
spirant_part(SPIRV-Tools  SPIRV-Tools                      SPIRV-Tools-static)
spirant_part(SPIRV-Tools  SPIRV-Tools-opt                  SPIRV-Tools-static)
spirant_part(SPIRV-Tools  SPIRV-Tools-link                 SPIRV-Tools-static)

# The programs, each with the name of its file.
spirant_program(glslang      glslang-standalone  glslang)
spirant_program(glslang      glslangValidator    glslangValidator)
spirant_program(shaderc      glslc_exe           glslc)
spirant_program(SPIRV-Tools  spirv-as            spirv-as)
spirant_program(SPIRV-Tools  spirv-cfg           spirv-cfg)
spirant_program(SPIRV-Tools  spirv-diff          spirv-diff)
spirant_program(SPIRV-Tools  spirv-dis           spirv-dis)
spirant_program(SPIRV-Tools  spirv-link          spirv-link)
spirant_program(SPIRV-Tools  spirv-lint          spirv-lint)
spirant_program(SPIRV-Tools  spirv-objdump       spirv-objdump)
spirant_program(SPIRV-Tools  spirv-opt           spirv-opt)
spirant_program(SPIRV-Tools  spirv-reduce        spirv-reduce)
spirant_program(SPIRV-Tools  spirv-val           spirv-val)

spirant_headers(SPIRV-Headers  SPIRV-Headers)
