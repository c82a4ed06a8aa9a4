# How the library is linked, whether it is installed or vendored.

# Sets `result` to STATIC or SHARED, for that word of a row in `targets.cmake`.
function(spirant_library_type result linkage)
  if(linkage STREQUAL "SHARED" OR (linkage STREQUAL "DEFAULT" AND BUILD_SHARED_LIBS))
    set(${result} SHARED PARENT_SCOPE)
  else()
    set(${result} STATIC PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to what must be linked with the static library, whose file is named `archive`.
function(spirant_static_link_items result archive)
  if(WIN32)
    set(items kernel32 ntdll userenv ws2_32 dbghelp)
  elseif(APPLE)
    set(items "")
  else()
    # The symbols stay inside the program or library that links them. A driver or a layer may load
    # the original libSPIRV-Tools.so, which would otherwise call our functions in place of its own.
    set(items "-Wl,--exclude-libs,${archive}" m ${CMAKE_DL_LIBS} -pthread)
  endif()
  set(${result} "${items}" PARENT_SCOPE)
endfunction()

# Sets `result` to the name by which a target is imported. SPIRV-Tools has no namespace.
function(spirant_imported_name result project target)
  if(project STREQUAL "SPIRV-Tools")
    set(${result} ${target} PARENT_SCOPE)
  else()
    set(${result} ${project}::${target} PARENT_SCOPE)
  endif()
endfunction()
