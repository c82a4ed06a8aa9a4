// The passes that take no argument. Each is a flag of `spirant opt`, whose help says what it does.
#ifndef SPIRANT_TOOLS_PLAIN_PASSES_HPP_
#define SPIRANT_TOOLS_PLAIN_PASSES_HPP_

#include "pass_token.hpp"

namespace spvtools {
inline namespace spirant_v1 {

#define SPIRANT_PASS(function, flag) \
  inline PassToken function() { return PassToken::OfFlag(flag); }

// The whole module
SPIRANT_PASS(CreateStripDebugInfoPass, "--strip-debug")
SPIRANT_PASS(CreateStripReflectInfoPass, "--strip-nonsemantic")
SPIRANT_PASS(CreateStripNonSemanticInfoPass, "--strip-nonsemantic")
SPIRANT_PASS(CreateFlattenDecorationPass, "--flatten-decorations")
SPIRANT_PASS(CreateFreezeSpecConstantValuePass, "--freeze-spec-const")
SPIRANT_PASS(CreateFoldSpecConstantOpAndCompositePass, "--fold-spec-const-op-composite")
SPIRANT_PASS(CreateUnifyConstantPass, "--unify-const")
SPIRANT_PASS(CreateCompactIdsPass, "--compact-ids")
SPIRANT_PASS(CreateCanonicalizeIdsPass, "--canonicalize-ids")
SPIRANT_PASS(CreateRemoveDuplicatesPass, "--remove-duplicates")
SPIRANT_PASS(CreateTrimCapabilitiesPass, "--trim-capabilities")

// Calls
SPIRANT_PASS(CreateInlineExhaustivePass, "--inline-entry-points-exhaustive")
SPIRANT_PASS(CreateInlineOpaquePass, "--inline-entry-points-opaque")
SPIRANT_PASS(CreateRemoveDontInlinePass, "--remove-dont-inline")
SPIRANT_PASS(CreateMergeReturnPass, "--merge-return")
SPIRANT_PASS(CreateWrapOpKillPass, "--wrap-opkill")

// Variables
SPIRANT_PASS(CreatePrivateToLocalPass, "--private-to-local")
SPIRANT_PASS(CreateLocalAccessChainConvertPass, "--convert-local-access-chains")
SPIRANT_PASS(CreateLocalSingleBlockLoadStoreElimPass, "--eliminate-local-single-block")
SPIRANT_PASS(CreateLocalSingleStoreElimPass, "--eliminate-local-single-store")
SPIRANT_PASS(CreateLocalMultiStoreElimPass, "--ssa-rewrite")
SPIRANT_PASS(CreateSSARewritePass, "--ssa-rewrite")
SPIRANT_PASS(CreateCopyPropagateArraysPass, "--copy-propagate-arrays")

// Values
SPIRANT_PASS(CreateCCPPass, "--ccp")
SPIRANT_PASS(CreateSimplificationPass, "--simplify-instructions")
SPIRANT_PASS(CreateInsertExtractElimPass, "--simplify-instructions")
SPIRANT_PASS(CreateCombineAccessChainsPass, "--combine-access-chains")
SPIRANT_PASS(CreateRedundancyEliminationPass, "--redundancy-elimination")
SPIRANT_PASS(CreateLocalRedundancyEliminationPass, "--local-redundancy-elimination")
SPIRANT_PASS(CreateStrengthReductionPass, "--strength-reduction")
SPIRANT_PASS(CreateCodeSinkingPass, "--code-sink")

// Control flow
SPIRANT_PASS(CreateDeadBranchElimPass, "--eliminate-dead-branches")
SPIRANT_PASS(CreateCFGCleanupPass, "--cfg-cleanup")
SPIRANT_PASS(CreateBlockMergePass, "--merge-blocks")
SPIRANT_PASS(CreateIfConversionPass, "--if-conversion")
SPIRANT_PASS(CreateLoopInvariantCodeMotionPass, "--loop-invariant-code-motion")
SPIRANT_PASS(CreateLoopUnswitchPass, "--loop-unswitch")

// Dead code
SPIRANT_PASS(CreateVectorDCEPass, "--vector-dce")
SPIRANT_PASS(CreateDeadInsertElimPass, "--eliminate-dead-inserts")
SPIRANT_PASS(CreateEliminateDeadFunctionsPass, "--eliminate-dead-functions")
SPIRANT_PASS(CreateDeadVariableEliminationPass, "--eliminate-dead-variables")
SPIRANT_PASS(CreateEliminateDeadConstantPass, "--eliminate-dead-const")
SPIRANT_PASS(CreateRemoveUnusedInterfaceVariablesPass, "--remove-unused-interface-variables")

// The output of HLSL compilers
SPIRANT_PASS(CreateFixStorageClassPass, "--fix-storage-class")
SPIRANT_PASS(CreateInterpolateFixupPass, "--interpolate-fixup")
SPIRANT_PASS(CreateFixFuncCallArgumentsPass, "--fix-func-call-param")
SPIRANT_PASS(CreateOpExtInstWithForwardReferenceFixupPass, "--fix-opextinst-opcodes")

// Conversions
SPIRANT_PASS(CreateSplitCombinedImageSamplerPass, "--split-combined-image-sampler")
SPIRANT_PASS(CreateResolveBindingConflictsPass, "--resolve-binding-conflicts")
SPIRANT_PASS(CreateDescriptorScalarReplacementPass, "--descriptor-scalar-replacement")
SPIRANT_PASS(CreateDescriptorArrayScalarReplacementPass, "--descriptor-array-scalar-replacement")
SPIRANT_PASS(CreateDescriptorCompositeScalarReplacementPass,
             "--descriptor-composite-scalar-replacement")
SPIRANT_PASS(CreateLegalizeMultidimArrayPass, "--legalize-multidim-array")
SPIRANT_PASS(CreateReplaceDescArrayAccessUsingVarIndexPass,
             "--replace-desc-array-access-using-var-index")
SPIRANT_PASS(CreateRelaxFloatOpsPass, "--relax-float-ops")
SPIRANT_PASS(CreateConvertRelaxedToHalfPass, "--convert-relaxed-to-half")
SPIRANT_PASS(CreateGraphicsRobustAccessPass, "--graphics-robust-access")
SPIRANT_PASS(CreateUpgradeMemoryModelPass, "--upgrade-memory-model")
SPIRANT_PASS(CreateSpreadVolatileSemanticsPass, "--spread-volatile-semantics")
SPIRANT_PASS(CreateConvertToUntypedPass, "--convert-to-untyped")
SPIRANT_PASS(CreateAmdExtToKhrPass, "--amd-ext-to-khr")
SPIRANT_PASS(CreateReplaceInvalidOpcodePass, "--replace-invalid-opcode")
SPIRANT_PASS(CreateEliminateDeadMembersPass, "--eliminate-dead-members")
SPIRANT_PASS(CreateEliminateDeadInputComponentsSafePass, "--eliminate-dead-input-components")

#undef SPIRANT_PASS

}  // namespace spirant_v1
}  // namespace spvtools

#endif
