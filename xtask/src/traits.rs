//! The rules that give each opcode its traits. `OpTraits` in `spirant-spirv` says what they mean.

use spirant_grammar::{Grammar, InstructionSet, InstructionSpec, Version};

use crate::Result;

/// Some instructions of a set. Names have white space between them, and no `Op` before them.
enum Select {
    /// Those of a class of the grammar that are in some version of core SPIR-V. One that only an
    /// extension has must be named, so that a new extension gets no promise by accident.
    Core(&'static str),
    /// Every instruction of a class.
    Class(&'static str),
    /// Those whose name starts with this text.
    Prefix(&'static str),
    /// Those whose name has this text in it.
    Containing(&'static str),
    Named(&'static str),
    /// Takes these away from what has been selected so far.
    Except(&'static str),
}

use Select::*;

/// The lookups that take derivatives to choose a level of detail (SPIR-V 2.19).
const IMPLICIT_LOD: &str = "ImageSampleImplicitLod ImageSampleDrefImplicitLod \
    ImageSampleProjImplicitLod ImageSampleProjDrefImplicitLod ImageSparseSampleImplicitLod \
    ImageSparseSampleDrefImplicitLod ImageQueryLod";

/// Each trait, with the instructions that have it.
type Rules = &'static [(&'static str, &'static [Select])];

#[rustfmt::skip]
const CORE: Rules = &[
    ("PURE", &[
        Core("Composite"), Core("Conversion"), Core("Arithmetic"), Core("Bit"),
        Core("Relational_and_Logical"), Core("Image"),
        Except("SampledImage ImageRead ImageSparseRead ImageWrite"), Except(IMPLICIT_LOD),
        Named("Undef Phi AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain \
            ArrayLength ImageTexelPointer CompositeConstructReplicateEXT FmaKHR \
            CooperativeMatrixLengthKHR CooperativeMatrixLengthNV"),
    ]),
    ("CONVERGENT", &[
        Core("Derivative"), Core("Non-Uniform"), Named(IMPLICIT_LOD),
        Named("CooperativeMatrixMulAddKHR CooperativeMatrixMulAddNV"),
    ]),
    ("BOUND_TO_BLOCK", &[Named("SampledImage")]),
    ("READS_MEMORY", &[Named("Load ImageRead ImageSparseRead")]),
    ("TERMINATOR", &[
        Named("Branch BranchConditional Switch Kill Return ReturnValue Unreachable \
            TerminateInvocation IgnoreIntersectionKHR TerminateRayKHR EmitMeshTasksEXT AbortKHR"),
    ]),
    ("SYNCHRONIZES", &[Containing("Atomic"), Containing("Barrier")]),
    ("IMAGE_LOOKUP", &[
        Prefix("ImageSample"), Prefix("ImageSparseSample"),
        Except("ImageSampleWeightedQCOM ImageSampleFootprintNV"),
        Named("ImageFetch ImageGather ImageDrefGather ImageSparseFetch ImageSparseGather \
            ImageSparseDrefGather"),
    ]),
    ("DERIVATIVE", &[Core("Derivative")]),
    // Integer division by zero, and conversion of a float that is out of range, are undefined
    // behaviour. So neither is in the next two rules.
    ("LANE_WISE", &[
        Core("Relational_and_Logical"), Except("Any All"),
        Core("Bit"), Except("BitFieldInsert BitFieldSExtract BitFieldUExtract BitReverse BitCount"),
        Named("Phi ConvertSToF ConvertUToF UConvert SConvert FConvert SNegate FNegate IAdd FAdd \
            ISub FSub IMul FMul FDiv FMod VectorTimesScalar"),
    ]),
    ("CHEAP", &[
        Core("Relational_and_Logical"), Core("Bit"),
        Named("ConvertSToF ConvertUToF UConvert SConvert FConvert SNegate FNegate IAdd FAdd ISub \
            FSub IMul FMul FDiv VectorTimesScalar Dot"),
    ]),
    ("COMMUTATIVE", &[
        Named("IAdd FAdd IMul FMul Dot BitwiseAnd BitwiseOr BitwiseXor LogicalAnd LogicalOr \
            LogicalEqual LogicalNotEqual IEqual INotEqual FOrdEqual FUnordNotEqual"),
    ]),
    // The grammar puts the types of some extensions in no class.
    ("TYPE", &[Class("Type-Declaration"), Prefix("Type")]),
    ("CONSTANT", &[Class("Constant-Creation")]),
    ("ARITHMETIC", &[
        Core("Arithmetic"),
        Except("IAddCarry ISubBorrow UMulExtended SMulExtended SDot UDot SUDot SDotAccSat \
            UDotAccSat SUDotAccSat"),
    ]),
];

const ROUNDING_AND_SIGNS: &str = "Round RoundEven Trunc FAbs SAbs FSign SSign Floor Ceil Fract";
const LIMITS_AND_BLENDS: &str =
    "FMin UMin SMin FMax UMax SMax FClamp UClamp SClamp FMix IMix Step SmoothStep Fma";
const ANGLES_AND_POWERS: &str = "Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh \
    Acosh Atanh Atan2 Pow Exp Log Exp2 Log2 Sqrt InverseSqrt";

/// GLSL.std.450 has no classes. `Modf` and `Frexp` write through a pointer, and have no trait.
#[rustfmt::skip]
const GLSL: Rules = &[
    ("PURE", &[
        Named(ROUNDING_AND_SIGNS), Named(LIMITS_AND_BLENDS), Named(ANGLES_AND_POWERS),
        Prefix("Pack"), Prefix("Unpack"),
        Named("Determinant MatrixInverse ModfStruct FrexpStruct Ldexp Length Distance Cross \
            Normalize FaceForward Reflect Refract FindILsb FindSMsb FindUMsb NMin NMax NClamp"),
    ]),
    ("CONVERGENT", &[Prefix("InterpolateAt")]),
    ("LANE_WISE", &[Named(ROUNDING_AND_SIGNS), Named(LIMITS_AND_BLENDS), Named(ANGLES_AND_POWERS)]),
    ("CHEAP", &[Named(ROUNDING_AND_SIGNS), Named(LIMITS_AND_BLENDS)]),
];

/// The source of the table.
pub fn generate(grammar: &Grammar) -> Result<String> {
    let glsl = grammar.ext_set("GLSL.std.450").ok_or("no grammar of GLSL.std.450")?;
    Ok(format!(
        "use crate::traits::trait_rows;\n\
         trait_rows! {{ of_core(Op):\n{}}}\n\
         trait_rows! {{ of_glsl(GLSLstd450):\n{}}}\n",
        rows(grammar.core(), CORE)?,
        rows(glsl, GLSL)?,
    ))
}

/// A line for each instruction that has any trait.
fn rows(set: InstructionSet<'_>, rules: Rules) -> Result<String> {
    for select in rules.iter().flat_map(|(_, selects)| *selects) {
        check(set, select)?;
    }

    let mut lines = String::new();
    for instruction in set.instructions() {
        let applying = rules.iter().filter(|(_, selects)| is_selected(instruction, selects));
        let traits: Vec<&str> = applying.map(|&(name, _)| name).collect();
        if !traits.is_empty() {
            lines += &format!("    {}: {},\n", name_of(instruction), traits.join(" "));
        }
    }
    Ok(lines)
}

/// Refuses a name or a class that the grammar lacks, since that would select nothing.
fn check(set: InstructionSet<'_>, select: &Select) -> Result<()> {
    let unknown = match *select {
        Named(names) | Except(names) => names
            .split_whitespace()
            .find(|&name| set.instructions().all(|instruction| name_of(instruction) != name)),
        Core(text) | Class(text) | Prefix(text) | Containing(text) => {
            let is_known = set.instructions().any(|instruction| matches(instruction, select));
            (!is_known).then_some(text)
        }
    };
    match unknown {
        Some(text) => Err(format!("in the rules of traits, `{text}` selects nothing").into()),
        None => Ok(()),
    }
}

/// The last part of a rule that matches an instruction decides.
fn is_selected(instruction: InstructionSpec<'_>, selects: &[Select]) -> bool {
    let last = selects.iter().rfind(|select| matches(instruction, select));
    !matches!(last, None | Some(Except(_)))
}

fn matches(instruction: InstructionSpec<'_>, select: &Select) -> bool {
    let name = name_of(instruction);
    match *select {
        Core(class) => {
            instruction.class() == class && instruction.availability().version() != Version::NEVER
        }
        Class(class) => instruction.class() == class,
        Prefix(text) => name.starts_with(text),
        Containing(text) => name.contains(text),
        Named(names) | Except(names) => names.split_whitespace().any(|listed| listed == name),
    }
}

fn name_of(instruction: InstructionSpec<'_>) -> &str {
    instruction.name().strip_prefix("Op").unwrap_or(instruction.name())
}
