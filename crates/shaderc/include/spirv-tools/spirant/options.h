// The objects of options of libspirv.h, which includes this file.
#ifndef SPIRANT_TOOLS_OPTIONS_H_
#define SPIRANT_TOOLS_OPTIONS_H_

// ---- The validator's ----

typedef struct spv_validator_options_t spv_validator_options_t;
typedef spv_validator_options_t* spv_validator_options;
typedef const spv_validator_options_t* spv_const_validator_options;

SPIRV_TOOLS_EXPORT spv_validator_options spvValidatorOptionsCreate(void);
SPIRV_TOOLS_EXPORT void spvValidatorOptionsDestroy(spv_validator_options options);

SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetUniversalLimit(
    spv_validator_options options, spv_validator_limit limit, uint32_t value);
// Allows a store between two structure types that have the same layout.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetRelaxStoreStruct(
    spv_validator_options options, bool value);
// Lets variables hold, and functions return, logical pointers.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetRelaxLogicalPointer(
    spv_validator_options options, bool value);
// Allows what HLSL compilers write before they legalize. It also sets the option above.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetBeforeHlslLegalization(
    spv_validator_options options, bool value);
// VK_KHR_relaxed_block_layout, which Vulkan 1.1 and later always have.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetRelaxBlockLayout(
    spv_validator_options options, bool value);
// Allows std430 in uniform buffers.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetUniformBufferStandardLayout(
    spv_validator_options options, bool value);
// Allow the scalar layout in buffers, and in Workgroup storage.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetScalarBlockLayout(
    spv_validator_options options, bool value);
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetWorkgroupScalarBlockLayout(
    spv_validator_options options, bool value);
// Leaves offsets and strides unchecked.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetSkipBlockLayout(
    spv_validator_options options, bool value);
// Allows LocalSizeId before Vulkan 1.3.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetAllowLocalSizeId(
    spv_validator_options options, bool value);
// Allows the image operand Offset outside gathers.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetAllowOffsetTextureOperand(
    spv_validator_options options, bool value);
// Allows bit operations on integers of any width in Vulkan.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetAllowVulkan32BitBitwise(
    spv_validator_options options, bool value);
// Whether messages call ids by their names, which is the default, or by their numbers.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetFriendlyNames(
    spv_validator_options options, bool value);
// The room that a descriptor takes in a heap, in bytes.
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetBufferDescriptorLayout(
    spv_validator_options options, uint32_t size, uint32_t alignment);
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetImageDescriptorLayout(
    spv_validator_options options, uint32_t size, uint32_t alignment);
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetSamplerDescriptorLayout(
    spv_validator_options options, uint32_t size, uint32_t alignment);
SPIRV_TOOLS_EXPORT void spvValidatorOptionsSetTensorDescriptorLayout(
    spv_validator_options options, uint32_t size, uint32_t alignment);

// ---- The optimizer's ----

// The highest id bound that every device takes.
static const uint32_t kDefaultMaxIdBound = 0x3FFFFF;

typedef struct spv_optimizer_options_t spv_optimizer_options_t;
typedef spv_optimizer_options_t* spv_optimizer_options;
typedef const spv_optimizer_options_t* spv_const_optimizer_options;

SPIRV_TOOLS_EXPORT spv_optimizer_options spvOptimizerOptionsCreate(void);
SPIRV_TOOLS_EXPORT void spvOptimizerOptionsDestroy(spv_optimizer_options options);

// The default is to validate.
SPIRV_TOOLS_EXPORT void spvOptimizerOptionsSetRunValidator(
    spv_optimizer_options options, bool value);
// Copies them.
SPIRV_TOOLS_EXPORT void spvOptimizerOptionsSetValidatorOptions(
    spv_optimizer_options options, spv_validator_options validator);
// A result with a higher bound is an error.
SPIRV_TOOLS_EXPORT void spvOptimizerOptionsSetMaxIdBound(
    spv_optimizer_options options, uint32_t value);
// Keep the resources, and the specialization constants, that nothing uses.
SPIRV_TOOLS_EXPORT void spvOptimizerOptionsSetPreserveBindings(
    spv_optimizer_options options, bool value);
SPIRV_TOOLS_EXPORT void spvOptimizerOptionsSetPreserveSpecConstants(
    spv_optimizer_options options, bool value);

// ---- The reducer's and the fuzzer's ----

// No function of the public interface takes or reads these, so they have no effect.

typedef struct spv_reducer_options_t spv_reducer_options_t;
typedef spv_reducer_options_t* spv_reducer_options;
typedef const spv_reducer_options_t* spv_const_reducer_options;

SPIRV_TOOLS_EXPORT spv_reducer_options spvReducerOptionsCreate(void);
SPIRV_TOOLS_EXPORT void spvReducerOptionsDestroy(spv_reducer_options options);

SPIRV_TOOLS_EXPORT void spvReducerOptionsSetStepLimit(spv_reducer_options options, uint32_t steps);
SPIRV_TOOLS_EXPORT void spvReducerOptionsSetFailOnValidationError(
    spv_reducer_options options, bool value);
SPIRV_TOOLS_EXPORT void spvReducerOptionsSetTargetFunction(
    spv_reducer_options options, uint32_t id);

typedef struct spv_fuzzer_options_t spv_fuzzer_options_t;
typedef spv_fuzzer_options_t* spv_fuzzer_options;
typedef const spv_fuzzer_options_t* spv_const_fuzzer_options;

SPIRV_TOOLS_EXPORT spv_fuzzer_options spvFuzzerOptionsCreate(void);
SPIRV_TOOLS_EXPORT void spvFuzzerOptionsDestroy(spv_fuzzer_options options);

SPIRV_TOOLS_EXPORT void spvFuzzerOptionsEnableReplayValidation(spv_fuzzer_options options);
SPIRV_TOOLS_EXPORT void spvFuzzerOptionsSetRandomSeed(spv_fuzzer_options options, uint32_t seed);
SPIRV_TOOLS_EXPORT void spvFuzzerOptionsSetReplayRange(spv_fuzzer_options options, int32_t range);
SPIRV_TOOLS_EXPORT void spvFuzzerOptionsSetShrinkerStepLimit(
    spv_fuzzer_options options, uint32_t steps);
SPIRV_TOOLS_EXPORT void spvFuzzerOptionsEnableFuzzerPassValidation(spv_fuzzer_options options);
SPIRV_TOOLS_EXPORT void spvFuzzerOptionsEnableAllPasses(spv_fuzzer_options options);

#endif
