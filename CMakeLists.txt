# Stands in for the submodules glslang, SPIRV-Tools, SPIRV-Headers and shaderc: it runs Cargo, and
# defines their targets. `docs/sdk.md` lists those, and the settings.

cmake_minimum_required(VERSION 3.19...3.31)
project(spirant LANGUAGES NONE)

set(SPIRANT_PROJECTS "glslang;SPIRV-Tools;SPIRV-Headers;shaderc"
  CACHE STRING "The projects whose targets spirant defines")
set(SPIRANT_CARGO_PROFILE release CACHE STRING "Cargo's profile")
set(SPIRANT_CARGO_TARGET "" CACHE STRING "Rust's name of the system, in a cross build")
set(SPIRANT_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")

# Each library needs a source file. It is in a language that the build above us has enabled, since
# CMake must know that language wherever the library is linked.
if(CMAKE_CXX_COMPILER_LOADED)
  set(spirant_empty_source "${PROJECT_BINARY_DIR}/empty.cpp")
else()
  enable_language(C)
  set(spirant_empty_source "${PROJECT_BINARY_DIR}/empty.c")
endif()

# The targets do not need these links, but a build that spells out a path into the submodule does.
if(NOT IS_DIRECTORY "${PROJECT_SOURCE_DIR}/glslang")
  message(STATUS "spirant: `glslang` and `SPIRV` are not links in this clone. If a header is not "
    "found, search ${PROJECT_SOURCE_DIR}/crates/shaderc/include in place of ${PROJECT_SOURCE_DIR}.")
endif()

include(sdk/cmake/cargo.cmake)
include(sdk/cmake/vendored.cmake)
