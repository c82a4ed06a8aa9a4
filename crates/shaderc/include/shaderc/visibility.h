// How the functions of spirant's libshaderc are linked. Define SHADERC_SHAREDLIB to use the DLL on Windows.
#ifndef SHADERC_VISIBILITY_H_
#define SHADERC_VISIBILITY_H_

#if defined(_WIN32) && defined(SHADERC_SHAREDLIB)
#define SHADERC_EXPORT __declspec(dllimport)
#else
#define SHADERC_EXPORT
#endif

#endif
