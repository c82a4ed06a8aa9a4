// Each `Create...Pass` function, and what the optimizer reports between passes.
#include "helpers.hpp"

using namespace spvtools;

#ifdef ON_REFERENCE
// Its installed headers only declare this.
struct spvtools::opt::DescriptorSetAndBinding {
  uint32_t descriptor_set;
  uint32_t binding;
};
#endif

#define ROW(name) {#name, Create##name##Pass}

static const struct {
  const char* name;
  Optimizer::PassToken (*create)();
} PLAIN_PASSES[] = {
    ROW(StripDebugInfo), ROW(StripReflectInfo), ROW(StripNonSemanticInfo), ROW(FlattenDecoration),
    ROW(FreezeSpecConstantValue), ROW(FoldSpecConstantOpAndComposite), ROW(UnifyConstant),
    ROW(CompactIds), ROW(CanonicalizeIds), ROW(RemoveDuplicates), ROW(TrimCapabilities),
    ROW(InlineExhaustive), ROW(InlineOpaque), ROW(RemoveDontInline), ROW(MergeReturn),
    ROW(WrapOpKill), ROW(PrivateToLocal), ROW(LocalAccessChainConvert),
    ROW(LocalSingleBlockLoadStoreElim), ROW(LocalSingleStoreElim), ROW(LocalMultiStoreElim),
    ROW(SSARewrite), ROW(CopyPropagateArrays), ROW(CCP), ROW(Simplification),
    ROW(InsertExtractElim), ROW(CombineAccessChains), ROW(RedundancyElimination),
    ROW(LocalRedundancyElimination), ROW(StrengthReduction), ROW(CodeSinking), ROW(DeadBranchElim),
    ROW(CFGCleanup), ROW(BlockMerge), ROW(IfConversion), ROW(LoopInvariantCodeMotion),
    ROW(LoopUnswitch), ROW(VectorDCE), ROW(DeadInsertElim), ROW(EliminateDeadFunctions),
    ROW(DeadVariableElimination), ROW(EliminateDeadConstant), ROW(RemoveUnusedInterfaceVariables),
    ROW(FixStorageClass), ROW(InterpolateFixup), ROW(FixFuncCallArguments),
    ROW(OpExtInstWithForwardReferenceFixup), ROW(SplitCombinedImageSampler),
    ROW(ResolveBindingConflicts), ROW(DescriptorScalarReplacement),
    ROW(DescriptorArrayScalarReplacement), ROW(DescriptorCompositeScalarReplacement),
    ROW(LegalizeMultidimArray), ROW(ReplaceDescArrayAccessUsingVarIndex), ROW(RelaxFloatOps),
    ROW(ConvertRelaxedToHalf), ROW(GraphicsRobustAccess), ROW(UpgradeMemoryModel),
    ROW(SpreadVolatileSemantics), ROW(ConvertToUntyped), ROW(AmdExtToKhr),
    ROW(ReplaceInvalidOpcode), ROW(EliminateDeadMembers), ROW(EliminateDeadInputComponentsSafe),
    ROW(Null), ROW(PropagateLineInfo), ROW(RedundantLineInfoElim), ROW(AggressiveDCE),
    ROW(EliminateDeadInputComponents), ROW(EliminateDeadOutputComponents),
    ROW(InterfaceVariableScalarReplacement),
};

static Words After(Optimizer::PassToken pass, const Words& words) {
  std::string log;
  Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer(Into(log));
  optimizer.RegisterPass(std::move(pass));
  Words result;
  if (!optimizer.Run(words.data(), words.size(), &result)) fprintf(stderr, "%s", log.c_str());
  assert(IsValid(result));
  return result;
}

static void PassesWithArguments(const Words& words) {
  assert(After(CreateNullPass(), words) == words);
  assert(Has(After(CreateSwitchDescriptorSetPass(0, 3), words), "DescriptorSet 3"));
  assert(Has(After(CreateStructPackingPass("Light", "std430"), words), "Offset 0"));
  assert(!Has(After(CreateLoopUnrollPass(true), words), "OpLoopMerge"));
  assert(Has(After(CreateLoopUnrollPass(false, 2), words), "OpLoopMerge"));

  const std::unordered_map<uint32_t, std::string> values = {{6, "0.25"}, {7, "0x10"}};
  const Words special = After(CreateSetSpecConstantDefaultValuePass(values), words);
  assert(Has(special, "OpSpecConstant %float 0.25") && Has(special, "OpSpecConstant %uint 16"));

  const Words maximal = After(CreateModifyMaximalReconvergencePass(true), words);
  assert(Has(maximal, "MaximallyReconvergesKHR"));
  assert(!Has(After(CreateModifyMaximalReconvergencePass(false), maximal), "Maximally"));

  for (bool preserves_interface : {false, true}) {
    for (bool removes_outputs : {false, true}) {
      const Words lean =
          After(CreateAggressiveDCEPass(preserves_interface, removes_outputs), words);
      assert(Has(lean, "Location 1") == preserves_interface);
      assert(Has(lean, "Location 3") == (preserves_interface || !removes_outputs));
    }
  }
}

static void StructuresAndImages() {
  const Words words = Assemble(
      COMPUTE "OpName %Copy \"Copy\" OpDecorate %image DescriptorSet 1 OpDecorate %image Binding 2 "
      "OpDecorate %Pair Block OpMemberDecorate %Pair 0 Offset 0 OpMemberDecorate %Pair 1 Offset 4"
      TYPES
      "%Image = OpTypeImage %float 2D 0 0 0 1 Unknown %I = OpTypePointer UniformConstant %Image "
      "%image = OpVariable %I UniformConstant %Pair = OpTypeStruct %float %float "
      "%P = OpTypePointer Uniform %Pair %pair = OpVariable %P Uniform "
      "%Copy = OpTypeStruct %float %float %L = OpTypePointer Function %Copy "
      "%F = OpTypePointer Function %float" MAIN(
          "%local = OpVariable %L Function %loaded = OpLoad %Image %image "
          "%whole = OpLoad %Pair %pair %second = OpCompositeExtract %float %whole 1 "
          "%place = OpAccessChain %F %local %one OpStore %place %second"));

  assert(Has(After(CreateConvertToSampledImagePass({{1, 2}}), words), "OpTypeSampledImage"));
  assert(!Has(After(CreateConvertToSampledImagePass({}), words), "OpTypeSampledImage"));
  assert(!Has(After(CreateReduceLoadSizePass(), words), "OpCompositeExtract"));
  assert(Has(After(CreateReduceLoadSizePass(0.25), words), "OpCompositeExtract"));
  assert(!Has(After(CreateScalarReplacementPass(), words), "OpVariable %_ptr_Function_Copy"));
  assert(Has(After(CreateScalarReplacementPass(1), words), "OpVariable %_ptr_Function_Copy"));
}

// The fragment shader reads location 0 and not location 1, so the vertex shader loses one store.
static void BetweenStages(const Words& fragment) {
  const Words vertex = Assemble(
      "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" %a %b "
      "OpName %a \"a\" OpName %b \"b\" OpDecorate %a Location 0 OpDecorate %b Location 1" TYPES
      "%P = OpTypePointer Output %float %a = OpVariable %P Output %b = OpVariable %P Output" MAIN(
          "OpStore %a %half OpStore %b %half"));
  std::unordered_set<uint32_t> locations;
  std::unordered_set<uint32_t> built_ins;
  Optimizer::PassToken elimination = CreateEliminateDeadOutputStoresPass(&locations, &built_ins);

  assert(After(CreateAnalyzeLiveInputPass(&locations, &built_ins), fragment) == fragment);
  assert(locations == std::unordered_set<uint32_t>{0});
  assert((built_ins == std::unordered_set<uint32_t>{1, 3, 4}));
  const Words lean = After(std::move(elimination), vertex);
  assert(Has(lean, "OpStore %a") && !Has(lean, "OpStore %b"));
}

static void FlagsAndReports(const Words& words) {
  std::string log;
  Optimizer optimizer(SPV_ENV_VULKAN_1_1);
  optimizer.SetMessageConsumer(Into(log));
  assert(optimizer.consumer());
  assert(optimizer.FlagHasValidForm("-Os") && optimizer.FlagHasValidForm("--anything=1"));
  assert(log.empty() && !optimizer.FlagHasValidForm("ccp") && !log.empty());
  assert(!optimizer.RegisterPassesFromFlags({"--ccp", "--nothing", "--merge-blocks"}));
  assert(optimizer.RegisterPassFromFlag("--strip-debug"));
  for (const char* name : optimizer.GetPassNames()) printf("%s\n", name);

  std::ostringstream listings;
  std::ostringstream times;
  optimizer.SetPrintAll(&listings).SetTimeReport(&times).SetValidateAfterAll(true);
  Words result;
  assert(optimizer.Run(words.data(), words.size(), &result));
  assert(Contains(times.str(), "ccp") && Contains(listings.str(), "OpEntryPoint"));
  std::istringstream lines(listings.str());
  for (std::string line; std::getline(lines, line);) {
    if (line.compare(0, 4, "; IR") == 0) printf("%s\n", line.c_str());
  }
}

int main() {
  // The Vulkan memory model needs SPIR-V 1.3.
  const Words words = Assemble(FRAGMENT_SHADER, SPV_ENV_VULKAN_1_1);
  for (const auto& pass : PLAIN_PASSES) {
    printf("%s: %s\n", pass.name, Interface(After(pass.create(), words)).c_str());
  }
  PassesWithArguments(words);
  StructuresAndImages();
  BetweenStages(words);
  FlagsAndReports(words);
  return 0;
}
