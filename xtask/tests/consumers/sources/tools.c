/* Assembles and optimizes a module through the C interface of SPIRV-Tools, and says whose it is. */

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const char* text = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450";
  spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_0);
  spv_binary module = NULL;
  if (spvTextToBinary(context, text, strlen(text), &module, NULL) != SPV_SUCCESS) return 1;

  spv_optimizer_t* optimizer = spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_0);
  spv_optimizer_options options = spvOptimizerOptionsCreate();
  spv_binary optimized = NULL;
  spvOptimizerRegisterSizePasses(optimizer);
  if (spvOptimizerRun(optimizer, module->code, module->wordCount, &optimized, options)) return 1;

  puts(strstr(spvSoftwareVersionDetailsString(), "spirant") ? "spirant" : "original");
  return 0;
}
