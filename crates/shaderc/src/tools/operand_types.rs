//! The numbers that `libspirv.h` gives to the grammar's operand kinds and extended sets.

use std::ffi::c_uint;
use std::sync::LazyLock;

use spirant::grammar::{Grammar, InstructionSet, KindId};

/// Operand kinds by their name in the grammar, each with its `spv_operand_type_t`.
type Kinds = &'static [(&'static str, c_uint)];

#[rustfmt::skip]
const CORE_KINDS: Kinds = &[
    ("IdRef", 1), ("IdResultType", 2), ("IdResult", 3), ("IdMemorySemantics", 4), ("IdScope", 5),
    ("PairIdRefIdRef", 1),

    ("LiteralInteger", 6), ("LiteralExtInstInteger", 7),
    ("LiteralSpecConstantOpInteger", 8), ("LiteralContextDependentNumber", 9),
    ("LiteralFloat", 10), ("LiteralString", 11),

    ("SourceLanguage", 12), ("ExecutionModel", 13), ("AddressingModel", 14), ("MemoryModel", 15),
    ("ExecutionMode", 16), ("StorageClass", 17), ("Dim", 18), ("SamplerAddressingMode", 19),
    ("SamplerFilterMode", 20), ("ImageFormat", 21), ("ImageChannelOrder", 22),
    ("ImageChannelDataType", 23), ("FPRoundingMode", 24), ("LinkageType", 25),
    ("AccessQualifier", 26), ("FunctionParameterAttribute", 27), ("Decoration", 28),
    ("BuiltIn", 29), ("GroupOperation", 30), ("KernelEnqueueFlags", 31),
    ("KernelProfilingInfo", 32), ("Capability", 33), ("FPEncoding", 34),

    ("ImageOperands", 35), ("FPFastMathMode", 36), ("SelectionControl", 37), ("LoopControl", 38),
    ("FunctionControl", 39), ("MemoryAccess", 40), ("FragmentShadingRate", 41),

    ("FPDenormMode", 67), ("FPOperationMode", 68), ("QuantizationModes", 69), ("OverflowModes", 70),
    ("RayFlags", 71), ("RayQueryIntersection", 72), ("RayQueryCommittedIntersectionType", 73),
    ("RayQueryCandidateIntersectionType", 74), ("PackedVectorFormat", 75),
    ("CooperativeMatrixOperands", 77), ("CooperativeMatrixLayout", 79),
    ("CooperativeMatrixUse", 80), ("InitializationModeQualifier", 81), ("HostAccessQualifier", 82),
    ("LoadCacheControl", 83), ("StoreCacheControl", 84), ("NamedMaximumNumberOfRegisters", 85),
    ("RawAccessChainOperands", 86), ("TensorClampMode", 88), ("CooperativeMatrixReduce", 89),
    ("TensorAddressingOperands", 90), ("MatrixMultiplyAccumulateOperands", 91),
    ("CooperativeVectorMatrixLayout", 93), ("ComponentType", 94), ("TensorOperands", 103),
    ("GatherModes", 107),
];

#[rustfmt::skip]
const DEBUG_INFO_KINDS: Kinds = &[
    ("DebugInfoFlags", 56), ("DebugBaseTypeAttributeEncoding", 57), ("DebugCompositeType", 58),
    ("DebugTypeQualifier", 59), ("DebugOperation", 60),
];

#[rustfmt::skip]
const OPENCL_DEBUG_INFO_KINDS: Kinds = &[
    ("DebugInfoFlags", 61), ("DebugBaseTypeAttributeEncoding", 62), ("DebugCompositeType", 63),
    ("DebugTypeQualifier", 64), ("DebugOperation", 65), ("DebugImportedEntity", 66),
];

/// Each set with its `spv_ext_inst_type_t`, and the kinds of its own that its instructions take.
const SETS: &[(&str, c_uint, Kinds)] = &[
    ("GLSL.std.450", 1, &[]),
    ("OpenCL.std", 2, &[]),
    ("SPV_AMD_shader_explicit_vertex_parameter", 3, &[]),
    ("SPV_AMD_shader_trinary_minmax", 4, &[]),
    ("SPV_AMD_gcn_shader", 5, &[]),
    ("SPV_AMD_shader_ballot", 6, &[]),
    ("DebugInfo", 7, DEBUG_INFO_KINDS),
    ("OpenCL.DebugInfo.100", 8, OPENCL_DEBUG_INFO_KINDS),
    ("NonSemantic.ClspvReflection", 9, &[]),
    ("NonSemantic.Graph.DebugInfo", 10, &[]),
    ("NonSemantic.Shader.DebugInfo", 11, &[]),
    ("NonSemantic.Shader.DebugInfo.100", 11, &[]),
    ("NonSemantic.VkspReflection", 12, &[]),
    ("TOSA.001000.1", 13, &[]),
    ("Arm.MotionEngine.100", 14, &[]),
    ("Arm.ExperimentalMLOperations", 15, &[]),
    ("NonSemantic.DebugPrintf", 16, &[]),
];

/// The `spv_ext_inst_type_t` of any other non-semantic set.
pub const UNKNOWN_NON_SEMANTIC_SET: c_uint = 17;

/// The `spv_ext_inst_type_t` of a set, if it has one of its own.
pub fn set_type(set: InstructionSet<'_>) -> Option<c_uint> {
    let name = set.name();
    SETS.iter().find(|(own, ..)| *own == name).map(|&(_, number, _)| number)
}

/// The `spv_operand_type_t` of a kind of the built-in grammar, or 0 if it has none.
pub fn operand_type(kind: KindId) -> c_uint {
    static BY_KIND: LazyLock<Vec<c_uint>> = LazyLock::new(types_by_kind);
    BY_KIND.get(usize::from(kind.0)).copied().unwrap_or(0)
}

fn types_by_kind() -> Vec<c_uint> {
    let grammar = Grammar::builtin();
    let with_kinds = SETS.iter().filter(|(.., kinds)| !kinds.is_empty());
    let extended = with_kinds.filter_map(|&(name, _, kinds)| Some((grammar.ext_set(name)?, kinds)));

    let mut types = Vec::new();
    for (set, kinds) in extended.chain([(grammar.core(), CORE_KINDS)]) {
        for &(name, number) in kinds {
            let Some(kind) = set.kind_named(name) else { continue };
            let index = usize::from(kind.id().0);
            types.resize(types.len().max(index + 1), 0);
            types[index] = number;
        }
    }
    types
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOperandIsConcrete(operand_type: c_uint) -> bool {
    let is_optional = matches!(operand_type, 42..=55 | 76 | 78 | 87 | 92 | 104..=106);
    (1..=107).contains(&operand_type) && !is_optional
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOperandIsConcreteMask(operand_type: c_uint) -> bool {
    matches!(operand_type, 35..=41 | 56 | 61 | 77 | 86 | 89..=91 | 103)
}

#[cfg(test)]
mod tests {
    use spirant::grammar::OperandClass;

    use super::*;

    /// A later grammar may bring a kind that needs a row.
    #[test]
    fn each_kind_that_an_instruction_can_have_has_a_concrete_type() {
        let grammar = Grammar::builtin();
        for set in grammar.ext_sets().chain([grammar.core()]) {
            let enumerants = set.kinds().flat_map(|kind| kind.enumerants());
            let parameters = enumerants.flat_map(|enumerant| enumerant.parameters());
            for operand in set.instructions().flat_map(|spec| spec.operands()).chain(parameters) {
                // The halves of these are operands of other kinds.
                let is_split = matches!(
                    operand.class,
                    OperandClass::PairNumberId | OperandClass::PairIdInteger
                );
                let name = grammar.kind(operand.kind).name();
                assert!(is_split || spvOperandIsConcrete(operand_type(operand.kind)), "{name}");
            }
        }
    }
}
