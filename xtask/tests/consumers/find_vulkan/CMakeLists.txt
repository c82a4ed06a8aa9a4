# Uses the components of CMake's FindVulkan.
cmake_minimum_required(VERSION 3.25)
project(find_vulkan C)

# The SDK has neither Vulkan's headers nor its loader, and the components need neither.
set(Vulkan_INCLUDE_DIR "${PROJECT_BINARY_DIR}" CACHE PATH "")
set(Vulkan_LIBRARY unused CACHE FILEPATH "")
find_package(Vulkan REQUIRED COMPONENTS glslc glslangValidator glslang shaderc_combined SPIRV-Tools)

add_executable(glslang_c ../sources/glslang.c)
target_link_libraries(glslang_c Vulkan::glslang)
add_executable(shaderc_c ../sources/shaderc.c)
target_link_libraries(shaderc_c Vulkan::shaderc_combined)
add_executable(tools ../sources/tools.c)
target_link_libraries(tools Vulkan::SPIRV-Tools)

add_custom_target(shaders ALL
  COMMAND Vulkan::glslc "${PROJECT_SOURCE_DIR}/../sources/empty.comp" -o glslc.spv
  COMMAND Vulkan::glslangValidator -V "${PROJECT_SOURCE_DIR}/../sources/empty.comp" -o glslang.spv)
