# Uses each package of an installed SDK.
cmake_minimum_required(VERSION 3.19)
project(packages C CXX)
add_compile_options(-Wall -Wextra -Werror)

find_package(glslang 17 CONFIG QUIET)
if(glslang_FOUND)
  message(FATAL_ERROR "A later version was accepted")
endif()
find_package(glslang 14...<16.6.0 CONFIG QUIET)
if(glslang_FOUND)
  message(FATAL_ERROR "A range without our version was accepted")
endif()

find_package(glslang 14 CONFIG REQUIRED)
find_package(glslang 16.6.0 EXACT CONFIG REQUIRED)
foreach(package shaderc SPIRV-Headers
    SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link SPIRV-Tools-tools)
  find_package(${package} CONFIG REQUIRED)
endforeach()

# Builds that can also vendor glslang make the plain names themselves.
add_library(SPIRV ALIAS glslang::SPIRV)

add_executable(pipeline ../sources/main.cpp ../sources/pipeline.cpp)
target_link_libraries(pipeline SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt)
add_executable(glslang_c ../sources/glslang.c)
target_link_libraries(glslang_c glslang::glslang)
add_executable(tools ../sources/tools.c)
target_link_libraries(tools SPIRV-Tools-shared)
add_executable(shaderc_c ../sources/shaderc.c)
target_link_libraries(shaderc_c shaderc::shaderc_shared)
add_executable(headers ../sources/headers.cpp)
target_link_libraries(headers SPIRV-Headers::SPIRV-Headers)

add_custom_target(shaders ALL
  COMMAND glslang::glslang-standalone -V "${PROJECT_SOURCE_DIR}/../sources/empty.comp" -o empty.spv
  COMMAND spirv-val empty.spv)
