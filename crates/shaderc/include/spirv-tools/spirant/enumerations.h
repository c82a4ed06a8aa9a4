// The enumerations of libspirv.h, which includes this file.
#ifndef SPIRANT_TOOLS_ENUMERATIONS_H_
#define SPIRANT_TOOLS_ENUMERATIONS_H_

// How a call ended. An error is below zero.
typedef enum spv_result_t {
  SPV_SUCCESS = 0,
  SPV_UNSUPPORTED = 1,
  SPV_END_OF_STREAM = 2,
  SPV_WARNING = 3,
  SPV_FAILED_MATCH = 4,
  SPV_REQUESTED_TERMINATION = 5,
  SPV_ERROR_INTERNAL = -1,
  SPV_ERROR_OUT_OF_MEMORY = -2,
  SPV_ERROR_INVALID_POINTER = -3,
  SPV_ERROR_INVALID_BINARY = -4,
  SPV_ERROR_INVALID_TEXT = -5,
  SPV_ERROR_INVALID_TABLE = -6,
  SPV_ERROR_INVALID_VALUE = -7,
  SPV_ERROR_INVALID_DIAGNOSTIC = -8,
  SPV_ERROR_INVALID_LOOKUP = -9,
  SPV_ERROR_INVALID_ID = -10,
  SPV_ERROR_INVALID_CFG = -11,
  SPV_ERROR_INVALID_LAYOUT = -12,
  SPV_ERROR_INVALID_CAPABILITY = -13,
  SPV_ERROR_INVALID_DATA = -14,
  SPV_ERROR_MISSING_EXTENSION = -15,
  SPV_ERROR_WRONG_VERSION = -16,
  SPV_ERROR_FNVAR = -17,
  SPV_FORCE_32_BIT_ENUM(spv_result_t)
} spv_result_t;

// How grave a message is. Each of spirant's is an error.
typedef enum spv_message_level_t {
  SPV_MSG_FATAL = 0,
  SPV_MSG_INTERNAL_ERROR = 1,
  SPV_MSG_ERROR = 2,
  SPV_MSG_WARNING = 3,
  SPV_MSG_INFO = 4,
  SPV_MSG_DEBUG = 5
} spv_message_level_t;

// The bits of the assembler's options. With the second, `%12` is the id 12.
typedef enum spv_text_to_binary_options_t {
  SPV_TEXT_TO_BINARY_OPTION_NONE = SPV_BIT(0),
  SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS = SPV_BIT(1),
  SPV_FORCE_32_BIT_ENUM(spv_text_to_binary_options_t)
} spv_text_to_binary_options_t;

// The bits of the disassembler's options. PRINT sends the text to standard output.
typedef enum spv_binary_to_text_options_t {
  SPV_BINARY_TO_TEXT_OPTION_NONE = SPV_BIT(0),
  SPV_BINARY_TO_TEXT_OPTION_PRINT = SPV_BIT(1),
  SPV_BINARY_TO_TEXT_OPTION_COLOR = SPV_BIT(2),
  SPV_BINARY_TO_TEXT_OPTION_INDENT = SPV_BIT(3),
  SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET = SPV_BIT(4),
  SPV_BINARY_TO_TEXT_OPTION_NO_HEADER = SPV_BIT(5),
  SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES = SPV_BIT(6),
  SPV_BINARY_TO_TEXT_OPTION_COMMENT = SPV_BIT(7),
  SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT = SPV_BIT(8),
  SPV_BINARY_TO_TEXT_OPTION_REORDER_BLOCKS = SPV_BIT(9),
  SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES = SPV_BIT(10),
  SPV_FORCE_32_BIT_ENUM(spv_binary_to_text_options_t)
} spv_binary_to_text_options_t;

// An API with the latest SPIR-V that it takes. WEBGPU_0 is withdrawn, and is refused.
typedef enum {
  SPV_ENV_UNIVERSAL_1_0 = 0,
  SPV_ENV_VULKAN_1_0 = 1,
  SPV_ENV_UNIVERSAL_1_1 = 2,
  SPV_ENV_OPENCL_2_1 = 3,
  SPV_ENV_OPENCL_2_2 = 4,
  SPV_ENV_OPENGL_4_0 = 5,
  SPV_ENV_OPENGL_4_1 = 6,
  SPV_ENV_OPENGL_4_2 = 7,
  SPV_ENV_OPENGL_4_3 = 8,
  SPV_ENV_OPENGL_4_5 = 9,
  SPV_ENV_UNIVERSAL_1_2 = 10,
  SPV_ENV_OPENCL_1_2 = 11,
  SPV_ENV_OPENCL_EMBEDDED_1_2 = 12,
  SPV_ENV_OPENCL_2_0 = 13,
  SPV_ENV_OPENCL_EMBEDDED_2_0 = 14,
  SPV_ENV_OPENCL_EMBEDDED_2_1 = 15,
  SPV_ENV_OPENCL_EMBEDDED_2_2 = 16,
  SPV_ENV_UNIVERSAL_1_3 = 17,
  SPV_ENV_VULKAN_1_1 = 18,
  SPV_ENV_WEBGPU_0 = 19,
  SPV_ENV_UNIVERSAL_1_4 = 20,
  SPV_ENV_VULKAN_1_1_SPIRV_1_4 = 21,
  SPV_ENV_UNIVERSAL_1_5 = 22,
  SPV_ENV_VULKAN_1_2 = 23,
  SPV_ENV_UNIVERSAL_1_6 = 24,
  SPV_ENV_VULKAN_1_3 = 25,
  SPV_ENV_VULKAN_1_4 = 26,
  SPV_ENV_MAX = 27
} spv_target_env;

// The sizes that the validator puts a limit on.
typedef enum {
  spv_validator_limit_max_struct_members = 0,
  spv_validator_limit_max_struct_depth = 1,
  spv_validator_limit_max_local_variables = 2,
  spv_validator_limit_max_global_variables = 3,
  spv_validator_limit_max_switch_branches = 4,
  spv_validator_limit_max_function_args = 5,
  spv_validator_limit_max_control_flow_nesting_depth = 6,
  spv_validator_limit_max_access_chain_indexes = 7,
  spv_validator_limit_max_id_bound = 8
} spv_validator_limit;

#endif
