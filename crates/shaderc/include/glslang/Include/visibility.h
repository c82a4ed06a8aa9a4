// How the functions are linked. Define GLSLANG_IS_SHARED_LIBRARY to use the DLL on Windows.
#ifndef GLSLANG_EXPORT
#if defined(_WIN32) && defined(GLSLANG_IS_SHARED_LIBRARY)
#define GLSLANG_EXPORT __declspec(dllimport)
#else
#define GLSLANG_EXPORT
#endif
#endif
