# Vendors the repository at SPIRANT in place of three submodules, and treats the targets as engines
# treat the originals'.
cmake_minimum_required(VERSION 3.19)
project(engine CXX)
add_compile_options(-Wall -Wextra -Werror)

set(GLSLANG_ENABLE_INSTALL ON)
add_subdirectory("${SPIRANT}" glslang)
add_subdirectory("${SPIRANT}" SPIRV-Tools EXCLUDE_FROM_ALL)
add_subdirectory("${SPIRANT}" SPIRV-Headers EXCLUDE_FROM_ALL)

set_target_properties(glslang SPIRV OSDependent SPIRV-Tools-opt glslang-standalone
  PROPERTIES FOLDER External)
target_compile_options(glslang PRIVATE -fno-rtti)
target_compile_definitions(SPIRV-Tools-static PRIVATE ENGINE=1)

add_library(engine ../sources/pipeline.cpp)
target_link_libraries(engine PRIVATE glslang::SPIRV glslang-default-resource-limits SPIRV-Tools-opt)
add_executable(pipeline ../sources/main.cpp)
target_link_libraries(pipeline engine)

add_executable(in_tree ../sources/in_tree.cpp)
target_include_directories(in_tree PRIVATE "${SPIRANT}/glslang/Include")
target_link_libraries(in_tree SPIRV)

add_executable(headers ../sources/headers.cpp)
target_link_libraries(headers SPIRV-Headers::SPIRV-Headers)

add_custom_command(OUTPUT empty.spv
  COMMAND glslang-standalone -V "${PROJECT_SOURCE_DIR}/../sources/empty.comp" -o empty.spv
  COMMAND spirv-val empty.spv
  DEPENDS glslang-standalone)
add_custom_target(shaders ALL DEPENDS empty.spv)

install(TARGETS engine SPIRV-Tools-opt SPIRV-Tools-static EXPORT engine)
install(EXPORT engine DESTINATION lib/cmake/engine FILE engine-config.cmake)
