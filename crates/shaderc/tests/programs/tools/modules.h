// The modules that the programs in this folder share, in C and in C++.
#pragma once

#include <assert.h>
#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// The start of a compute shader. Decorations may follow, and then TYPES.
#define COMPUTE                                                                              \
  "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" " \
  "OpExecutionMode %main LocalSize 1 1 1 "
#define TYPES                                                                       \
  " %void = OpTypeVoid %action = OpTypeFunction %void %float = OpTypeFloat 32 "     \
  "%uint = OpTypeInt 32 0 %vec3 = OpTypeVector %float 3 %one = OpConstant %uint 1 " \
  "%half = OpConstant %float 0.5 "
#define MAIN(body) \
  " %main = OpFunction %void None %action %entry = OpLabel " body " OpReturn OpFunctionEnd"

// It adds an integer to a float, in its 14th instruction.
#define INVALID_SHADER COMPUTE TYPES MAIN("%sum = OpFAdd %float %half %one")

// It has a call, a loop, a local variable, and one of each sort of thing that nothing uses.
#define FRAGMENT_SHADER                                                                         \
  "OpCapability Shader %glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450 " \
  "OpEntryPoint Fragment %main \"main\" %shade %idle_input %colour %idle_output "               \
  "OpExecutionMode %main OriginUpperLeft OpName %shade \"shade\" OpName %colour \"colour\" "    \
  "OpName %main \"main\" OpName %Light \"Light\" "                                              \
  "OpDecorate %shade Location 0 OpDecorate %idle_input Location 1 "                             \
  "OpDecorate %colour Location 2 OpDecorate %idle_output Location 3 "                           \
  "OpDecorate %light DescriptorSet 0 OpDecorate %light Binding 4 "                              \
  "OpDecorate %idle_sampler DescriptorSet 0 OpDecorate %idle_sampler Binding 5 "                \
  "OpDecorate %gain SpecId 6 OpDecorate %idle_constant SpecId 7 "                               \
  "OpDecorate %Light Block OpMemberDecorate %Light 0 Offset 16 " TYPES                          \
  "%bool = OpTypeBool %zero = OpConstant %uint 0 %four = OpConstant %uint 4 "                   \
  "%gain = OpSpecConstant %float 2 %idle_constant = OpSpecConstant %uint 9 "                    \
  "%In = OpTypePointer Input %float %Out = OpTypePointer Output %float "                        \
  "%shade = OpVariable %In Input %idle_input = OpVariable %In Input "                           \
  "%colour = OpVariable %Out Output %idle_output = OpVariable %Out Output "                     \
  "%Light = OpTypeStruct %float %Buffer = OpTypePointer Uniform %Light "                        \
  "%Member = OpTypePointer Uniform %float %light = OpVariable %Buffer Uniform "                 \
  "%sampler = OpTypeSampler %Sampler = OpTypePointer UniformConstant %sampler "                 \
  "%idle_sampler = OpVariable %Sampler UniformConstant "                                        \
  "%Local = OpTypePointer Function %float %unary = OpTypeFunction %float %float "               \
  "%wave = OpFunction %float None %unary %angle = OpFunctionParameter %float "                  \
  "%start = OpLabel %sine = OpExtInst %float %glsl Sin %angle OpReturnValue %sine "             \
  "OpFunctionEnd " MAIN(                                                                        \
      "%total = OpVariable %Local Function %first = OpLoad %float %shade "                      \
      "OpStore %total %first OpBranch %loop "                                                   \
      "%loop = OpLabel %trip = OpPhi %uint %zero %entry %next %body "                           \
      "%goes_on = OpULessThan %bool %trip %four OpLoopMerge %done %body Unroll "                \
      "OpBranchConditional %goes_on %body %done "                                               \
      "%body = OpLabel %old = OpLoad %float %total %new = OpFunctionCall %float %wave %old "    \
      "OpStore %total %new %next = OpIAdd %uint %trip %one OpBranch %loop "                     \
      "%done = OpLabel %last = OpLoad %float %total "                                           \
      "%place = OpAccessChain %Member %light %zero %power = OpLoad %float %place "              \
      "%lit = OpFMul %float %last %power %gained = OpFMul %float %lit %gain "                   \
      "OpStore %colour %gained")

static inline spv_binary assemble_for(spv_target_env env, const char* text) {
  spv_context context = spvContextCreate(env);
  spv_binary binary = NULL;
  spv_diagnostic diagnostic = NULL;
  if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) != SPV_SUCCESS) {
    spvDiagnosticPrint(diagnostic);
  }
  assert(binary);
  spvContextDestroy(context);
  // The number of the generator is all that differs from the reference.
  binary->code[2] = 0;
  return binary;
}
