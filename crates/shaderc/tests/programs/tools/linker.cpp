// The linker, with each of its options.
#include <spirv-tools/linker.hpp>

#include "helpers.hpp"

// Both declare `scale`, which takes a pointer to the type that follows.
#define SCALE(linkage, pointee)                                               \
  "OpDecorate %scale LinkageAttributes \"scale\" " linkage TYPES              \
  "%P = OpTypePointer Function " pointee " %takes = OpTypeFunction %void %P " \
  "%scale = OpFunction %void None %takes %pointer = OpFunctionParameter %P "
#define KERNEL \
  "OpCapability Linkage OpCapability Kernel OpCapability Addresses OpMemoryModel Physical32 OpenCL "
#define EXPORTER(pointee) KERNEL SCALE("Export", pointee) "%start = OpLabel OpReturn OpFunctionEnd"
#define IMPORTER                                                                         \
  KERNEL "OpEntryPoint Kernel %main \"main\" " SCALE("Import", "%float") "OpFunctionEnd" \
  MAIN("%value = OpVariable %P Function %call = OpFunctionCall %void %scale %value")

// The text of the linked module, or "failed".
static std::string Linked(const std::vector<Words>& modules,
                          const spvtools::LinkerOptions& options = spvtools::LinkerOptions()) {
  std::string log;
  spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  context.SetMessageConsumer(Into(log));
  Words result;
  const bool is_linked = spvtools::Link(context, modules, &result, options) == SPV_SUCCESS;
  assert(is_linked == log.empty());
  if (!is_linked) return "failed";

  assert(IsValid(result));
  printf("version %x, import %d, export %d\n", result[1], Has(result, "Import"),
         Has(result, "Export"));
  return Text(result);
}

int main() {
  const Words importer = Assemble(IMPORTER);
  const Words exporter = Assemble(EXPORTER("%float"));
  assert(!Contains(Linked({importer, exporter}), "LinkageAttributes"));
  assert(Linked({}) == "failed" && Linked({Words{1, 2, 3, 4, 5}}) == "failed");
  assert(Linked({importer, importer, exporter}) == "failed");

  spvtools::LinkerOptions library;
  library.SetCreateLibrary(true);
  library.SetVerifyIds(true);
  assert(library.GetCreateLibrary() && library.GetVerifyIds());
  assert(Contains(Linked({importer, exporter}, library), "Export"));

  spvtools::LinkerOptions partial;
  partial.SetAllowPartialLinkage(true);
  assert(Linked({importer}) == "failed" && Contains(Linked({importer}, partial), "Import"));

  const Words later = Assemble(EXPORTER("%float"), SPV_ENV_UNIVERSAL_1_2);
  spvtools::LinkerOptions highest;
  highest.SetUseHighestVersion(true);
  assert(Linked({importer, later}) == "failed" && Linked({importer, later}, highest) != "failed");

  const Words other = Assemble(EXPORTER("%uint"));
  spvtools::LinkerOptions casting;
  casting.SetAllowPtrTypeMismatch(true);
  assert(Linked({importer, other}) == "failed");
  assert(Contains(Linked({importer, other}, casting), "OpBitcast"));

  const uint32_t* starts[] = {importer.data(), exporter.data()};
  const size_t word_counts[] = {importer.size(), exporter.size()};
  const spvtools::Context context(SPV_ENV_UNIVERSAL_1_0);
  Words result;
  assert(spvtools::Link(context, starts, word_counts, 2, &result) == SPV_SUCCESS);
  assert(spvtools::Link(context, starts, word_counts, 1, &result) == SPV_ERROR_INVALID_BINARY);
  return 0;
}
