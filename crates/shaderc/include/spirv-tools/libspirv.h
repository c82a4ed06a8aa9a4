// The C interface of SPIRV-Tools 2026.4, on spirant. It is compatible in source and in binary.
//
// Any threads may call at once, as long as none changes an object that another uses. A call that
// fails stores a new diagnostic in its last parameter, unless that is null. A callback must not
// throw a C++ exception.
#ifndef INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_
#define INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_

#ifndef __cplusplus
#include <stdbool.h>
#endif
#include <stddef.h>
#include <stdint.h>

// Define SPIRV_TOOLS_SHAREDLIB to use the DLL on Windows.
#if defined(_WIN32) && defined(SPIRV_TOOLS_SHAREDLIB)
#define SPIRV_TOOLS_EXPORT __declspec(dllimport)
#else
#define SPIRV_TOOLS_EXPORT
#endif
#define SPIRV_TOOLS_LOCAL

#define SPV_BIT(shift) (1 << (shift))
#define SPV_FORCE_16_BIT_ENUM(name) SPV_FORCE_16BIT_##name = 0x7fff
#define SPV_FORCE_32_BIT_ENUM(name) SPV_FORCE_32BIT_##name = 0x7fffffff

#ifdef __cplusplus
extern "C" {
#endif

#include "spirant/enumerations.h"
#include "spirant/operand_types.h"
#include "spirant/options.h"

// ---- The library and its targets ----

// These strings live as long as the process.
SPIRV_TOOLS_EXPORT const char* spvSoftwareVersionString(void);
SPIRV_TOOLS_EXPORT const char* spvSoftwareVersionDetailsString(void);
SPIRV_TOOLS_EXPORT const char* spvTargetEnvDescription(spv_target_env env);
// The name without `Op`, or "unknown".
SPIRV_TOOLS_EXPORT const char* spvOpcodeString(const uint32_t opcode);

// Reads a name such as "vulkan1.3". If that fails, `env` becomes SPV_ENV_UNIVERSAL_1_0.
SPIRV_TOOLS_EXPORT bool spvParseTargetEnv(const char* name, spv_target_env* env);
// Finds the oldest target that has both versions, which are encoded as Vulkan and SPIR-V do it.
SPIRV_TOOLS_EXPORT bool spvParseVulkanEnv(uint32_t vulkan, uint32_t spirv, spv_target_env* env);

typedef struct spv_context_t spv_context_t;
typedef spv_context_t* spv_context;
typedef const spv_context_t* spv_const_context;

// Gives null for an unknown target.
SPIRV_TOOLS_EXPORT spv_context spvContextCreate(spv_target_env env);
SPIRV_TOOLS_EXPORT void spvContextDestroy(spv_context context);

// ---- Diagnostics ----

// In text, all three count from 0. In a module, `index` counts instructions from 1, and 0 is none.
typedef struct spv_position_t {
  size_t line;
  size_t column;
  size_t index;
} spv_position_t;
typedef spv_position_t* spv_position;

typedef struct spv_diagnostic_t {
  spv_position_t position;
  char* error;
  bool isTextSource;
} spv_diagnostic_t;
typedef spv_diagnostic_t* spv_diagnostic;

// Copies the position and the message.
SPIRV_TOOLS_EXPORT spv_diagnostic spvDiagnosticCreate(const spv_position position,
                                                      const char* message);
SPIRV_TOOLS_EXPORT void spvDiagnosticDestroy(spv_diagnostic diagnostic);
// Prints on standard error.
SPIRV_TOOLS_EXPORT spv_result_t spvDiagnosticPrint(const spv_diagnostic diagnostic);

// ---- Assembling and disassembling ----

// A module that the library has made.
typedef struct spv_binary_t {
  uint32_t* code;
  size_t wordCount;
} spv_binary_t;
typedef spv_binary_t* spv_binary;

// Text that the library has made. It ends with a zero that `length` does not count.
typedef struct spv_text_t {
  const char* str;
  size_t length;
} spv_text_t;
typedef spv_text_t* spv_text;

SPIRV_TOOLS_EXPORT void spvBinaryDestroy(spv_binary binary);
SPIRV_TOOLS_EXPORT void spvTextDestroy(spv_text text);

// The module gets the latest version that the context's target takes.
SPIRV_TOOLS_EXPORT spv_result_t spvTextToBinary(const spv_const_context context, const char* text,
                                                const size_t length, spv_binary* binary,
                                                spv_diagnostic* diagnostic);
// `options` has bits of spv_text_to_binary_options_t.
SPIRV_TOOLS_EXPORT spv_result_t spvTextToBinaryWithOptions(
    const spv_const_context context, const char* text, const size_t length, const uint32_t options,
    spv_binary* binary, spv_diagnostic* diagnostic);
// `options` has bits of spv_binary_to_text_options_t.
SPIRV_TOOLS_EXPORT spv_result_t spvBinaryToText(
    const spv_const_context context, const uint32_t* words, const size_t word_count,
    const uint32_t options, spv_text* text, spv_diagnostic* diagnostic);

// ---- Validating ----

// A module of the caller's.
typedef struct spv_const_binary_t {
  const uint32_t* code;
  const size_t wordCount;
} spv_const_binary_t;
typedef spv_const_binary_t* spv_const_binary;

// These apply the rules of the module's version and of the context's target. The message starts
// with `[VUID-...]` if Vulkan has a number for the broken rule.
SPIRV_TOOLS_EXPORT spv_result_t spvValidate(
    const spv_const_context context, const spv_const_binary binary, spv_diagnostic* diagnostic);
SPIRV_TOOLS_EXPORT spv_result_t spvValidateWithOptions(
    const spv_const_context context, const spv_const_validator_options options,
    const spv_const_binary binary, spv_diagnostic* diagnostic);
SPIRV_TOOLS_EXPORT spv_result_t spvValidateBinary(const spv_const_context context,
                                                  const uint32_t* words, const size_t word_count,
                                                  spv_diagnostic* diagnostic);

// ---- Parsing ----

typedef struct spv_parsed_header_t {
  uint32_t magic;
  uint32_t version;
  uint32_t generator;
  uint32_t bound;
  uint32_t reserved;
} spv_parsed_header_t;

typedef struct spv_parsed_operand_t {
  // Where its words are among those of the instruction.
  uint16_t offset;
  uint16_t num_words;
  spv_operand_type_t type;
  // These three are 0 unless it is a literal number.
  spv_number_kind_t number_kind;
  uint32_t number_bit_width;
  spv_fp_encoding_t fp_encoding;
} spv_parsed_operand_t;

typedef struct spv_parsed_instruction_t {
  // In the machine's byte order.
  const uint32_t* words;
  uint16_t num_words;
  uint16_t opcode;
  // These three are 0 if it has none.
  spv_ext_inst_type_t ext_inst_type;
  uint32_t type_id;
  uint32_t result_id;
  const spv_parsed_operand_t* operands;
  uint16_t num_operands;
} spv_parsed_instruction_t;

typedef spv_result_t (*spv_parsed_header_fn_t)(void* user_data, spv_endianness_t endianness,
                                               uint32_t magic, uint32_t version, uint32_t generator,
                                               uint32_t bound, uint32_t reserved);
// The instruction and what it points to live until the callback returns.
typedef spv_result_t (*spv_parsed_instruction_fn_t)(void* user_data,
                                                    const spv_parsed_instruction_t* instruction);

// Shows the header, and then each instruction. Either callback may be null. If one gives anything
// but SPV_SUCCESS, parsing ends with that status and without a diagnostic.
SPIRV_TOOLS_EXPORT spv_result_t spvBinaryParse(
    const spv_const_context context, void* user_data, const uint32_t* words,
    const size_t word_count, spv_parsed_header_fn_t on_header,
    spv_parsed_instruction_fn_t on_instruction, spv_diagnostic* diagnostic);

// Whether a parsed operand can have this type, and whether it is then a mask.
SPIRV_TOOLS_EXPORT bool spvOperandIsConcrete(spv_operand_type_t type);
SPIRV_TOOLS_EXPORT bool spvOperandIsConcreteMask(spv_operand_type_t type);

// ---- Optimizing ----

typedef struct spv_optimizer_t spv_optimizer_t;

// It takes the level, the source (which is null), the position and the message.
typedef void (*spv_message_consumer)(spv_message_level_t, const char*, const spv_position_t*,
                                     const char*);

SPIRV_TOOLS_EXPORT spv_optimizer_t* spvOptimizerCreate(spv_target_env env);
SPIRV_TOOLS_EXPORT void spvOptimizerDestroy(spv_optimizer_t* optimizer);
SPIRV_TOOLS_EXPORT void spvOptimizerSetMessageConsumer(spv_optimizer_t* optimizer,
                                                       spv_message_consumer consumer);

// The same as the flags `--legalize-hlsl`, `-O` and `-Os`.
SPIRV_TOOLS_EXPORT void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t* optimizer);
SPIRV_TOOLS_EXPORT void spvOptimizerRegisterPerformancePasses(spv_optimizer_t* optimizer);
SPIRV_TOOLS_EXPORT void spvOptimizerRegisterSizePasses(spv_optimizer_t* optimizer);

// A flag is `-O`, `-Os`, `--pass` or `--pass=value`. The consumer hears of one that is wrong.
SPIRV_TOOLS_EXPORT bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t* optimizer,
                                                         const char* flag);
SPIRV_TOOLS_EXPORT bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t* optimizer,
                                                            const char** flags, const size_t count);
// These passes keep the unused variables that entry points list.
SPIRV_TOOLS_EXPORT bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(
    spv_optimizer_t* optimizer, const char** flags, const size_t count);

// Validates a module, and runs the passes on it in their order. That uses them up, so register
// them again for the next module. Null options are the defaults.
SPIRV_TOOLS_EXPORT spv_result_t spvOptimizerRun(spv_optimizer_t* optimizer, const uint32_t* words,
                                                const size_t word_count, spv_binary* result,
                                                const spv_optimizer_options options);

#ifdef __cplusplus
}
#endif

#endif
