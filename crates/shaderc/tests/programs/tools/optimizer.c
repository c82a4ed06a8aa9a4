// The optimizer through its C interface, and the objects of options that nothing reads.
#include "modules.h"

static int messages;
static size_t last_position;

static void consume(spv_message_level_t level, const char* source, const spv_position_t* position,
                    const char* message) {
  assert(level == SPV_MSG_ERROR && (!source || !source[0]) && message[0]);
  last_position = position->index;
  messages++;
}

// Runs an optimizer, and tells whether the text of the result has a part.
static bool result_has(spv_optimizer_t* optimizer, spv_optimizer_options options,
                       const char* part) {
  spv_binary input = assemble_for(SPV_ENV_VULKAN_1_0, FRAGMENT_SHADER);
  spv_binary output = NULL;
  assert(!spvOptimizerRun(optimizer, input->code, input->wordCount, &output, options));

  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_0);
  spv_text text = NULL;
  assert(!spvValidateBinary(context, output->code, output->wordCount, NULL));
  assert(!spvBinaryToText(context, output->code, output->wordCount, 0, &text, NULL));
  const bool has_part = strstr(text->str, part) != NULL;

  spvTextDestroy(text);
  spvContextDestroy(context);
  spvBinaryDestroy(output);
  spvBinaryDestroy(input);
  return has_part;
}

static void recipes_and_flags(spv_optimizer_t* optimizer, spv_optimizer_options options) {
  void (*recipes[])(spv_optimizer_t*) = {spvOptimizerRegisterPerformancePasses,
                                         spvOptimizerRegisterSizePasses,
                                         spvOptimizerRegisterLegalizationPasses};
  for (size_t row = 0; row < COUNT(recipes); row++) {
    recipes[row](optimizer);
    assert(!result_has(optimizer, options, "OpFunctionCall"));
    // That run has used up the passes.
    assert(result_has(optimizer, options, "OpFunctionCall"));
  }

  const char* flags[] = {"--strip-debug", "--eliminate-dead-code-aggressive"};
  assert(spvOptimizerRegisterPassFromFlag(optimizer, flags[0]));
  assert(!result_has(optimizer, options, "OpName"));
  assert(spvOptimizerRegisterPassesFromFlags(optimizer, flags, COUNT(flags)));
  assert(!result_has(optimizer, options, "Location 1"));
  assert(spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(optimizer, flags, 2));
  assert(result_has(optimizer, options, "Location 1"));

  assert(messages == 0);
  const char* wrong[] = {"--no-such-pass", "strip-debug", "--scalar-replacement=x", "-O3"};
  for (size_t row = 0; row < COUNT(wrong); row++) {
    assert(!spvOptimizerRegisterPassFromFlag(optimizer, wrong[row]));
  }
  assert(messages == 4);
}

static void preserving(spv_optimizer_t* optimizer, spv_optimizer_options options) {
  for (int keeps = 0; keeps <= 1; keeps++) {
    spvOptimizerOptionsSetPreserveBindings(options, keeps);
    spvOptimizerOptionsSetPreserveSpecConstants(options, !keeps);
    spvOptimizerRegisterPerformancePasses(optimizer);
    assert(result_has(optimizer, options, "Binding 5") == keeps);
    spvOptimizerRegisterPerformancePasses(optimizer);
    assert(result_has(optimizer, options, "SpecId 7") == !keeps);
  }
}

static spv_result_t run(spv_optimizer_t* optimizer, spv_optimizer_options options,
                        const char* text) {
  spv_binary input = assemble_for(SPV_ENV_VULKAN_1_0, text);
  spv_binary output = NULL;
  const spv_result_t status =
      spvOptimizerRun(optimizer, input->code, input->wordCount, &output, options);
  assert((status == SPV_SUCCESS) == (output != NULL));
  spvBinaryDestroy(output);
  spvBinaryDestroy(input);
  printf("%d\n", status);
  return status;
}

static void failures(spv_optimizer_t* optimizer, spv_optimizer_options options) {
  // A module that is refused leaves the passes for the next.
  spvOptimizerRegisterPassFromFlag(optimizer, "--strip-debug");
  assert(run(optimizer, options, INVALID_SHADER) == SPV_ERROR_INTERNAL && last_position == 14);
  assert(!result_has(optimizer, options, "OpName"));

  spv_validator_options validator = spvValidatorOptionsCreate();
  spvValidatorOptionsSetUniversalLimit(validator, spv_validator_limit_max_global_variables, 1);
  spvOptimizerOptionsSetValidatorOptions(options, validator);
  spvValidatorOptionsDestroy(validator);
  assert(run(optimizer, options, FRAGMENT_SHADER) == SPV_ERROR_INTERNAL);

  spvOptimizerOptionsSetRunValidator(options, false);
  assert(run(optimizer, options, INVALID_SHADER) == SPV_SUCCESS);

  spvOptimizerOptionsSetMaxIdBound(options, 10);
  spvOptimizerRegisterPassFromFlag(optimizer, "--inline-entry-points-exhaustive");
  assert(run(optimizer, options, FRAGMENT_SHADER) == SPV_ERROR_INTERNAL);
}

static void reducer_and_fuzzer(void) {
  spv_reducer_options reducer = spvReducerOptionsCreate();
  spvReducerOptionsSetStepLimit(reducer, 5);
  spvReducerOptionsSetFailOnValidationError(reducer, true);
  spvReducerOptionsSetTargetFunction(reducer, 1);

  spv_fuzzer_options fuzzer = spvFuzzerOptionsCreate();
  spvFuzzerOptionsEnableReplayValidation(fuzzer);
  spvFuzzerOptionsSetRandomSeed(fuzzer, 1);
  spvFuzzerOptionsSetReplayRange(fuzzer, -1);
  spvFuzzerOptionsSetShrinkerStepLimit(fuzzer, 5);
  spvFuzzerOptionsEnableFuzzerPassValidation(fuzzer);
  spvFuzzerOptionsEnableAllPasses(fuzzer);

  assert(reducer && fuzzer && (void*)reducer != (void*)fuzzer);
  spvReducerOptionsDestroy(reducer);
  spvFuzzerOptionsDestroy(fuzzer);
}

int main(void) {
  spv_optimizer_t* optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_0);
  spv_optimizer_options options = spvOptimizerOptionsCreate();
  spvOptimizerSetMessageConsumer(optimizer, consume);
  recipes_and_flags(optimizer, options);
  preserving(optimizer, options);
  failures(optimizer, options);
  spvOptimizerOptionsDestroy(options);
  spvOptimizerDestroy(optimizer);
  reducer_and_fuzzer();
  return 0;
}
