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
  # What Rust's standard library needs. `cargo xtask` reads these two lines for pkg-config's files.
  set(spirant_windows_libraries kernel32 ntdll userenv ws2_32 dbghelp)
  set(spirant_unix_libraries m dl pthread)

  if(WIN32)
    set(items ${spirant_windows_libraries})
  elseif(APPLE)
    set(items "")
  else()
    # Some systems, such as Android, have these two in the C library.
    list(TRANSFORM spirant_unix_libraries REPLACE "^dl$" "${CMAKE_DL_LIBS}")
    list(TRANSFORM spirant_unix_libraries REPLACE "^pthread$" -pthread)

    # The symbols stay inside the program or library that links them. A driver or a layer may load
    # the original libSPIRV-Tools.so, which would otherwise call our functions in place of its own.
    set(items "-Wl,--exclude-libs,${archive}" ${spirant_unix_libraries})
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
