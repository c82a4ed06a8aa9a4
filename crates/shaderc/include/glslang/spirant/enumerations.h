// The enumerations of glslang's C++ interface.
#ifndef SPIRANT_GLSLANG_ENUMERATIONS_H
#define SPIRANT_GLSLANG_ENUMERATIONS_H

enum EShLanguage {
  EShLangVertex,
  EShLangTessControl,
  EShLangTessEvaluation,
  EShLangGeometry,
  EShLangFragment,
  EShLangCompute,
  EShLangRayGen,
  EShLangRayGenNV = EShLangRayGen,
  EShLangIntersect,
  EShLangIntersectNV = EShLangIntersect,
  EShLangAnyHit,
  EShLangAnyHitNV = EShLangAnyHit,
  EShLangClosestHit,
  EShLangClosestHitNV = EShLangClosestHit,
  EShLangMiss,
  EShLangMissNV = EShLangMiss,
  EShLangCallable,
  EShLangCallableNV = EShLangCallable,
  EShLangTask,
  EShLangTaskNV = EShLangTask,
  EShLangMesh,
  EShLangMeshNV = EShLangMesh,
  EShLangCount,
};

enum EShLanguageMask : unsigned {
  EShLangVertexMask = 1 << EShLangVertex,
  EShLangTessControlMask = 1 << EShLangTessControl,
  EShLangTessEvaluationMask = 1 << EShLangTessEvaluation,
  EShLangGeometryMask = 1 << EShLangGeometry,
  EShLangFragmentMask = 1 << EShLangFragment,
  EShLangComputeMask = 1 << EShLangCompute,
  EShLangRayGenMask = 1 << EShLangRayGen,
  EShLangRayGenNVMask = EShLangRayGenMask,
  EShLangIntersectMask = 1 << EShLangIntersect,
  EShLangIntersectNVMask = EShLangIntersectMask,
  EShLangAnyHitMask = 1 << EShLangAnyHit,
  EShLangAnyHitNVMask = EShLangAnyHitMask,
  EShLangClosestHitMask = 1 << EShLangClosestHit,
  EShLangClosestHitNVMask = EShLangClosestHitMask,
  EShLangMissMask = 1 << EShLangMiss,
  EShLangMissNVMask = EShLangMissMask,
  EShLangCallableMask = 1 << EShLangCallable,
  EShLangCallableNVMask = EShLangCallableMask,
  EShLangTaskMask = 1 << EShLangTask,
  EShLangTaskNVMask = EShLangTaskMask,
  EShLangMeshMask = 1 << EShLangMesh,
  EShLangMeshNVMask = EShLangMeshMask,
  EShLanguageMaskCount,
};

enum EShExecutable {
  EShExVertexFragment,
  EShExFragment,
};

enum EShOptimizationLevel {
  EShOptNoGeneration,
  EShOptNone,
  EShOptSimple,
  EShOptFull,
  EshOptLevelCount,
};

enum EShTextureSamplerTransformMode {
  EShTexSampTransKeep,
  EShTexSampTransUpgradeTextureRemoveSampler,
  EShTexSampTransCount,
};

enum EShMessages : unsigned {
  EShMsgDefault = 0,
  EShMsgRelaxedErrors = 1 << 0,
  EShMsgSuppressWarnings = 1 << 1,
  EShMsgAST = 1 << 2,
  EShMsgSpvRules = 1 << 3,
  EShMsgVulkanRules = 1 << 4,
  EShMsgOnlyPreprocessor = 1 << 5,
  EShMsgReadHlsl = 1 << 6,
  EShMsgCascadingErrors = 1 << 7,
  EShMsgKeepUncalled = 1 << 8,
  EShMsgHlslOffsets = 1 << 9,
  EShMsgDebugInfo = 1 << 10,
  EShMsgHlslEnable16BitTypes = 1 << 11,
  EShMsgHlslLegalization = 1 << 12,
  EShMsgHlslDX9Compatible = 1 << 13,
  EShMsgBuiltinSymbolTable = 1 << 14,
  EShMsgEnhanced = 1 << 15,
  EShMsgAbsolutePath = 1 << 16,
  EShMsgDisplayErrorColumn = 1 << 17,
  EShMsgLinkTimeOptimization = 1 << 18,
  EShMsgValidateCrossStageIO = 1 << 19,
  EShMsgRelaxSetBindingLimits = 1 << 20,
  EShMsgCount,
};

enum EShReflectionOptions {
  EShReflectionDefault = 0,
  EShReflectionStrictArraySuffix = 1 << 0,
  EShReflectionBasicArraySuffix = 1 << 1,
  EShReflectionIntermediateIO = 1 << 2,
  EShReflectionSeparateBuffers = 1 << 3,
  EShReflectionAllBlockVariables = 1 << 4,
  EShReflectionUnwrapIOBlocks = 1 << 5,
  EShReflectionAllIOVariables = 1 << 6,
  EShReflectionSharedStd140SSBO = 1 << 7,
  EShReflectionSharedStd140UBO = 1 << 8,
  EShReflectionCount,
};

namespace glslang {

enum EShSource {
  EShSourceNone,
  EShSourceGlsl,
  EShSourceHlsl,
  EShSourceCount,
};

enum EShClient {
  EShClientNone,
  EShClientVulkan,
  EShClientOpenGL,
  EShClientCount,
};

enum EShTargetLanguage {
  EShTargetNone,
  EShTargetSpv,
  EshTargetSpv = EShTargetSpv,
  EShTargetCount,
};

enum EShTargetClientVersion {
  EShTargetVulkan_1_0 = 1 << 22,
  EShTargetVulkan_1_1 = (1 << 22) | (1 << 12),
  EShTargetVulkan_1_2 = (1 << 22) | (2 << 12),
  EShTargetVulkan_1_3 = (1 << 22) | (3 << 12),
  EShTargetVulkan_1_4 = (1 << 22) | (4 << 12),
  EShTargetOpenGL_450 = 450,
  EShTargetClientVersionCount = 6,
};

enum EShTargetLanguageVersion {
  EShTargetSpv_1_0 = 1 << 16,
  EShTargetSpv_1_1 = (1 << 16) | (1 << 8),
  EShTargetSpv_1_2 = (1 << 16) | (2 << 8),
  EShTargetSpv_1_3 = (1 << 16) | (3 << 8),
  EShTargetSpv_1_4 = (1 << 16) | (4 << 8),
  EShTargetSpv_1_5 = (1 << 16) | (5 << 8),
  EShTargetSpv_1_6 = (1 << 16) | (6 << 8),
  EShTargetLanguageVersionCount = 7,
};

enum TLayoutPacking {
  ElpNone,
  ElpShared,
  ElpStd140,
  ElpStd430,
  ElpPacked,
  ElpScalar,
  ElpCount,
};

enum TResourceType {
  EResSampler,
  EResTexture,
  EResImage,
  EResUbo,
  EResSsbo,
  EResUav,
  EResCombinedSampler,
  EResAs,
  EResTensor,
  EResCount,
};

enum TBlockStorageClass {
  EbsUniform = 0,
  EbsStorageBuffer,
  EbsPushConstant,
  EbsNone,
  EbsCount,
};

typedef EShTargetClientVersion EshTargetClientVersion;

}  // namespace glslang

#endif
