# Defines the targets of `targets.cmake` in a build that has added this repository.
#
# Builds give the originals' libraries private options, and install and export them, which CMake
# allows only for a library that it builds itself. So each is built from an empty source, and those
# that hold the code then get it from Cargo's archive.

include(GNUInstallDirs)
include("${CMAKE_CURRENT_LIST_DIR}/linking.cmake")

set(spirant_include "${PROJECT_SOURCE_DIR}/crates/shaderc/include")

# The source counts as changed whenever Cargo's archive has, so that every library is made again.
file(CONFIGURE OUTPUT "${spirant_empty_source}" CONTENT "typedef int spirant_empty;\n")
set_source_files_properties("${spirant_empty_source}" PROPERTIES
  OBJECT_DEPENDS "${spirant_archive}")

# A project is left out if the build has it already, from the original or from another copy of us.
set(spirant_projects "")
foreach(project IN LISTS SPIRANT_PROJECTS)
  spirant_imported_name(imported ${project} ${project})
  if(NOT TARGET ${project} AND NOT TARGET ${imported})
    list(APPEND spirant_projects ${project})
  endif()
endforeach()

# Leaves the function of a row whose project is left out.
macro(spirant_begin_row)
  if(NOT project IN_LIST spirant_projects)
    return()
  endif()
endmacro()

# Gives a library the name that it has in an installed package too.
function(spirant_add_alias project target)
  spirant_imported_name(imported ${project} ${target})
  if(NOT imported STREQUAL target)
    add_library(${imported} ALIAS ${target})
  endif()
endfunction()

function(spirant_add_empty_library project target type)
  add_library(${target} ${type} "${spirant_empty_source}")
  spirant_add_alias(${project} ${target})
  add_dependencies(${target} spirant-library)
  set_target_properties(${target} PROPERTIES DEBUG_POSTFIX "" POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} SYSTEM INTERFACE
    "$<BUILD_INTERFACE:${spirant_include}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

  # These are the original's switches, by which a build that exports its own targets can link ours.
  if(project STREQUAL "glslang" AND (GLSLANG_ENABLE_INSTALL OR ENABLE_GLSLANG_INSTALL))
    install(TARGETS ${target} EXPORT glslang-targets)
  endif()
endfunction()

# Replaces the file of a static library, once it is built, by Cargo's.
function(spirant_take_cargos_archive target)
  if(WIN32 OR APPLE)
    set(copy "${CMAKE_COMMAND}" -E copy)
  else()
    set(copy "${CMAKE_OBJCOPY}" --wildcard
      "--weaken-symbols=${PROJECT_SOURCE_DIR}/sdk/exports/weak.txt")
  endif()
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${copy} "${spirant_archive}" "$<TARGET_FILE:${target}>"
    VERBATIM)
endfunction()

function(spirant_library project target linkage exports)
  spirant_begin_row()
  spirant_library_type(type ${linkage})
  # The lists of exports are for the linkers of ELF systems.
  if(WIN32 OR APPLE)
    set(type STATIC)
  endif()
  spirant_add_empty_library(${project} ${target} ${type})

  spirant_static_link_items(items
    "${CMAKE_STATIC_LIBRARY_PREFIX}${target}${CMAKE_STATIC_LIBRARY_SUFFIX}")
  if(type STREQUAL "STATIC")
    target_link_libraries(${target} INTERFACE ${items})
    spirant_take_cargos_archive(${target})
  else()
    target_link_libraries(${target} PRIVATE
      -Wl,--whole-archive "${spirant_archive}" -Wl,--no-whole-archive ${items})
    target_link_options(${target} PRIVATE
      "LINKER:--version-script=${PROJECT_SOURCE_DIR}/sdk/exports/${exports}.map"
      "LINKER:--gc-sections")
  endif()
endfunction()

function(spirant_part project target library)
  spirant_begin_row()
  spirant_add_empty_library(${project} ${target} STATIC)
  target_link_libraries(${target} PUBLIC ${library})
endfunction()

# A program is a link to the executable, which acts as the tool whose name it is run by.
function(spirant_program project target file)
  spirant_begin_row()
  set(link "${PROJECT_BINARY_DIR}/bin/${file}${spirant_host_suffix}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  if(CMAKE_HOST_WIN32)
    set(make_link copy_if_different)
  else()
    set(make_link create_symlink)
  endif()
  add_custom_target(spirant-as-${file}
    COMMAND "${CMAKE_COMMAND}" -E ${make_link} "${spirant_executable}" "${link}"
    BYPRODUCTS "${link}"
    VERBATIM)
  add_dependencies(spirant-as-${file} spirant-executable)

  add_executable(${target} IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${link}")
  add_dependencies(${target} spirant-as-${file})
  spirant_imported_name(imported ${project} ${target})
  if(NOT imported STREQUAL target)
    add_executable(${imported} ALIAS ${target})
  endif()
endfunction()

function(spirant_headers project target)
  spirant_begin_row()
  add_library(${target} INTERFACE)
  spirant_add_alias(${project} ${target})
  add_dependencies(${target} spirant-headers)
  target_include_directories(${target} INTERFACE
    "$<BUILD_INTERFACE:${spirant_headers_prefix}/include>")
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")

if("glslang" IN_LIST spirant_projects AND (GLSLANG_ENABLE_INSTALL OR ENABLE_GLSLANG_INSTALL))
  install(EXPORT glslang-targets NAMESPACE glslang:: FILE glslang-config.cmake
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/glslang")
  install(DIRECTORY "${spirant_include}/" TYPE INCLUDE)
endif()
