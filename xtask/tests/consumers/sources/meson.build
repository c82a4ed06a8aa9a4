# Uses each pkg-config file of an installed SDK.
project('consumer', 'c', 'cpp', default_options: ['warning_level=2', 'werror=true'])

executable('pipeline', 'main.cpp', 'pipeline.cpp',
  dependencies: [dependency('glslang', version: '>=16'), dependency('SPIRV-Tools-opt')])
executable('glslang_c', 'glslang.c', dependencies: dependency('spirv', static: true))
executable('headers', 'headers.cpp', dependencies: dependency('SPIRV-Headers'))

foreach module : ['shaderc', 'shaderc_static', 'shaderc_combined']
  executable(module, 'shaderc.c', dependencies: dependency(module, version: '>=2019.1'))
endforeach
foreach module : ['SPIRV-Tools', 'SPIRV-Tools-link', 'SPIRV-Tools-shared']
  executable(module, 'tools.c', dependencies: dependency(module, version: '>=2024.1'))
endforeach
