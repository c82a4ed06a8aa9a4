# Names the libraries itself. Given `static`, Meson looks only where the compiler does by default.
project('consumer', 'c', default_options: ['warning_level=2', 'werror=true'])

libraries = []
foreach name : ['glslang', 'SPIRV', 'glslang-default-resource-limits']
  libraries += meson.get_compiler('c').find_library(name, static: false)
endforeach
executable('glslang_c', '../sources/glslang.c', dependencies: libraries)
