# Imports the targets of `spirant_projects` from the SDK that holds this file. Each package of the
# SDK sets that variable, and includes this file.

cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.31)

get_filename_component(spirant_sdk "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/linking.cmake")

# Sets `name` for a row, or leaves the row's function if its target is not wanted or exists.
macro(spirant_begin_row)
  spirant_imported_name(name ${project} ${target})
  if(NOT project IN_LIST spirant_projects OR TARGET ${name})
    return()
  endif()
endmacro()

function(spirant_import_static name)
  set(archive "${CMAKE_STATIC_LIBRARY_PREFIX}shaderc_combined${CMAKE_STATIC_LIBRARY_SUFFIX}")
  spirant_static_link_items(items "${archive}")
  add_library(${name} STATIC IMPORTED)
  set_target_properties(${name} PROPERTIES
    IMPORTED_LOCATION "${spirant_sdk}/lib/${archive}"
    INTERFACE_LINK_LIBRARIES "${items}")
endfunction()

function(spirant_import_shared name exports)
  if(exports STREQUAL "tools")
    set(stem SPIRV-Tools-shared)
  else()
    set(stem shaderc_shared)
  endif()

  add_library(${name} SHARED IMPORTED)
  if(WIN32)
    set(import "${CMAKE_IMPORT_LIBRARY_PREFIX}${stem}${CMAKE_IMPORT_LIBRARY_SUFFIX}")
    set_target_properties(${name} PROPERTIES
      IMPORTED_LOCATION "${spirant_sdk}/bin/shaderc_shared.dll"
      IMPORTED_IMPLIB "${spirant_sdk}/lib/${import}")
  else()
    set(link "${spirant_sdk}/lib/lib${stem}${CMAKE_SHARED_LIBRARY_SUFFIX}")
    get_filename_component(file "${link}" REALPATH)
    get_filename_component(soname "${file}" NAME)
    if(APPLE)
      set(soname "@rpath/${soname}")
    endif()
    set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${file}" IMPORTED_SONAME ${soname})
  endif()
endfunction()

function(spirant_library project target linkage exports)
  spirant_begin_row()
  spirant_library_type(type ${linkage})
  if(type STREQUAL "SHARED")
    spirant_import_shared(${name} ${exports})
  else()
    spirant_import_static(${name})
  endif()
  set_target_properties(${name} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${spirant_sdk}/include")
endfunction()

# A part is the same file as its library, since builds ask for its location.
function(spirant_part project target library)
  spirant_begin_row()
  spirant_imported_name(library ${project} ${library})
  get_target_property(type ${library} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    spirant_import_shared(${name} compiler)
  else()
    spirant_import_static(${name})
  endif()
  set_target_properties(${name} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${spirant_sdk}/include")
endfunction()

function(spirant_program project target file)
  spirant_begin_row()
  add_executable(${name} IMPORTED)
  set_target_properties(${name} PROPERTIES
    IMPORTED_LOCATION "${spirant_sdk}/bin/${file}${CMAKE_EXECUTABLE_SUFFIX}")
endfunction()

function(spirant_headers project target)
  spirant_begin_row()
  add_library(${name} INTERFACE IMPORTED)
  set_target_properties(${name} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${spirant_sdk}/include")
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")

# The original's packages also set these.
if("SPIRV-Tools" IN_LIST spirant_projects)
  foreach(spirant_package SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link)
    set(${spirant_package}_LIBRARIES ${spirant_package})
    set(${spirant_package}_INCLUDE_DIRS "${spirant_sdk}/include")
  endforeach()
endif()

cmake_policy(POP)
