# Takes the repository at SPIRANT through FetchContent, in a build that knows no C++.
cmake_minimum_required(VERSION 3.19)
project(fetch C)
add_compile_options(-Wall -Wextra -Werror)

include(FetchContent)
FetchContent_Declare(shaderc SOURCE_DIR "${SPIRANT}")
FetchContent_MakeAvailable(shaderc)

add_executable(shaderc_c ../sources/shaderc.c)
target_link_libraries(shaderc_c shaderc)
add_executable(tools ../sources/tools.c)
target_link_libraries(tools SPIRV-Tools-shared)
