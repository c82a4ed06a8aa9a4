// How a compilation ended.
#ifndef SHADERC_STATUS_H_
#define SHADERC_STATUS_H_

#ifdef __cplusplus
extern "C" {
#endif

// `invalid_stage` means that nothing gave the stage.
typedef enum shaderc_compilation_status {
  shaderc_compilation_status_success = 0,
  shaderc_compilation_status_invalid_stage = 1,
  shaderc_compilation_status_compilation_error = 2,
  shaderc_compilation_status_internal_error = 3,
  shaderc_compilation_status_null_result_object = 4,
  shaderc_compilation_status_invalid_assembly = 5,
  shaderc_compilation_status_validation_error = 6,
  shaderc_compilation_status_transformation_error = 7,
  shaderc_compilation_status_configuration_error = 8,
} shaderc_compilation_status;

#ifdef __cplusplus
}
#endif

#endif
