# The targets that run Cargo. Each runs only when a target that needs it is built.
#
# The repository may be added several times, in place of several submodules. The first copy then
# builds for all, and the paths of its results are in the cache.

if(TARGET spirant-library)
  return()
endif()

find_program(SPIRANT_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT SPIRANT_CARGO)
  message(FATAL_ERROR "spirant needs Cargo. Install Rust, or set SPIRANT_CARGO to its path.")
endif()
if(CMAKE_CROSSCOMPILING AND NOT SPIRANT_CARGO_TARGET)
  message(FATAL_ERROR
    "In a cross build, set SPIRANT_CARGO_TARGET to a Rust target, such as aarch64-linux-android.")
endif()

# With `--locked`, Cargo writes nothing beside the sources.
set(cargo_flags --locked --manifest-path "${PROJECT_SOURCE_DIR}/Cargo.toml"
  --target-dir "${SPIRANT_CARGO_TARGET_DIR}")
if(SPIRANT_CARGO_PROFILE STREQUAL "dev")
  set(profile_folder debug)
else()
  set(profile_folder ${SPIRANT_CARGO_PROFILE})
endif()

# The static library.
set(library_flags --profile ${SPIRANT_CARGO_PROFILE} --crate-type staticlib --features spirv-tools)
set(library_folder "${SPIRANT_CARGO_TARGET_DIR}/${profile_folder}")
if(SPIRANT_CARGO_TARGET)
  list(APPEND library_flags --target ${SPIRANT_CARGO_TARGET})
  set(library_folder "${SPIRANT_CARGO_TARGET_DIR}/${SPIRANT_CARGO_TARGET}/${profile_folder}")
endif()
set(archive "${CMAKE_STATIC_LIBRARY_PREFIX}shaderc_shared${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(spirant_archive "${library_folder}/${archive}" CACHE INTERNAL "")
add_custom_target(spirant-library
  COMMAND "${SPIRANT_CARGO}" rustc ${cargo_flags} -p spirant-shaderc ${library_flags}
  BYPRODUCTS "${spirant_archive}"
  USES_TERMINAL VERBATIM)

# The executable, which runs during the build and so is for the host.
if(CMAKE_HOST_WIN32)
  set(spirant_host_suffix .exe CACHE INTERNAL "")
endif()
set(spirant_executable "${SPIRANT_CARGO_TARGET_DIR}/${profile_folder}/spirant${spirant_host_suffix}"
  CACHE INTERNAL "")
add_custom_target(spirant-executable
  COMMAND "${SPIRANT_CARGO}" build ${cargo_flags} -p spirant-cli --profile ${SPIRANT_CARGO_PROFILE}
  BYPRODUCTS "${spirant_executable}"
  USES_TERMINAL VERBATIM)

# The SPIR-V headers, below `include` in this folder.
set(spirant_headers_prefix "${PROJECT_BINARY_DIR}/SPIRV-Headers" CACHE INTERNAL "")
set(spirv_header "${spirant_headers_prefix}/include/spirv/unified1/spirv.h")
file(MAKE_DIRECTORY "${spirant_headers_prefix}/include")
file(GLOB header_inputs
  "${PROJECT_SOURCE_DIR}/grammar/*.json" "${PROJECT_SOURCE_DIR}/crates/headers/src/*.rs")
add_custom_command(OUTPUT "${spirv_header}"
  COMMAND "${SPIRANT_CARGO}" run ${cargo_flags} -p xtask spirv-headers "${spirant_headers_prefix}"
  DEPENDS ${header_inputs}
  USES_TERMINAL VERBATIM)
add_custom_target(spirant-headers DEPENDS "${spirv_header}")
