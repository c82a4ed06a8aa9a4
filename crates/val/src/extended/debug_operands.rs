//! What each operand of a debug instruction must be. That follows from the name that the grammar
//! gives it, so one table serves `OpenCL.DebugInfo.100` and `NonSemantic.Shader.DebugInfo`.

use spirant_spirv::NonSemanticShaderDebugInfo as Debug;

use super::operands::{is_number, sibling};
use crate::model::Set;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub enum Sort {
    Anything,
    Text,
    /// A 32-bit unsigned `OpConstant`.
    Number,
    Constant,
    /// A 32-bit unsigned constant that may be specialized.
    Specializable,
    /// An integer constant, or a variable that holds the count.
    Count,
    Integer,
    /// The result of one of these core instructions.
    Core(&'static [Op]),
    /// A global variable, or a constant that stands for one.
    Object,
    /// The result of one of these debug instructions.
    Of(&'static [Debug]),
    /// Any debug type.
    Type,
    Scope,
    Void,
    Either(&'static Sort, &'static Sort),
}

const SCOPES: &[Debug] = &[
    Debug::DebugCompilationUnit,
    Debug::DebugFunction,
    Debug::DebugLexicalBlock,
    Debug::DebugTypeComposite,
];
const NONE: Sort = Sort::Of(&[Debug::DebugInfoNone]);
/// The encoding of a basic type that is unsigned.
const UNSIGNED: u64 = 6;

pub fn sort(opcode: Debug, operand: &str) -> Sort {
    use Sort::*;
    match (opcode, operand) {
        // First come the operands that differ from others of their name.
        (Debug::DebugTypeVector | Debug::DebugTypedef, "Base Type") | (_, "Component Type") => {
            Of(&[Debug::DebugTypeBasic])
        }
        (Debug::DebugFunction | Debug::DebugFunctionDeclaration, "Type") => {
            Of(&[Debug::DebugTypeFunction])
        }
        (Debug::DebugTypeMember | Debug::DebugTypeInheritance, "Parent" | "Child") => {
            Of(&[Debug::DebugTypeComposite])
        }
        (Debug::DebugTypeEnum | Debug::DebugTypeComposite, "Size") => Either(&Constant, &NONE),
        (Debug::DebugTypePointer, "Base Type") => Either(&Type, &NONE),
        (Debug::DebugTypeMember, "Value") => Constant,
        (Debug::DebugTypeVectorIdEXT | Debug::DebugTypeCooperativeMatrixKHR, _) => Specializable,
        (Debug::DebugFunction, "Function") => Either(&Core(&[Op::Function]), &NONE),
        (Debug::DebugFunctionDefinition, "Function") | (_, "Entry Point") => {
            Of(&[Debug::DebugFunction])
        }
        (Debug::DebugGlobalVariable, "Variable") => Either(&Object, &NONE),
        (Debug::DebugDeclare, "Variable") => {
            Core(&[Op::Variable, Op::UntypedVariableKHR, Op::FunctionParameter])
        }
        (Debug::DebugExpression, _) => Of(&[Debug::DebugOperation]),
        (
            Debug::DebugTypePtrToMember
            | Debug::DebugInlinedVariable
            | Debug::DebugMacroDef
            | Debug::DebugMacroUndef,
            _,
        ) => Anything,

        (
            _,
            "Name"
            | "Linkage Name"
            | "File"
            | "Text"
            | "Identifier"
            | "Path"
            | "Compiler Signature"
            | "Command-line Arguments",
        ) => Text,
        (
            _,
            "Line" | "Column" | "Line Start" | "Line End" | "Column Start" | "Column End"
            | "Scope Line" | "Arg Number",
        ) => Number,
        (
            _,
            "Version" | "DWARF Version" | "Language" | "Encoding" | "FPEncoding" | "Flags" | "Tag"
            | "Storage Class",
        ) => Number,
        (_, "Type Qualifier" | "Component Count" | "Vector Count" | "OpCode" | "Discriminator") => {
            Number
        }
        (_, "Size" | "Offset") => Constant,

        (_, "Base Type" | "Type" | "Parameter Types") => Type,
        (_, "Underlying Type" | "Actual Type") => Either(&Type, &NONE),
        (_, "Return Type") => Either(&Type, &Void),
        (_, "Parent" | "Scope") => Scope,
        (_, "Component Counts") => Count,
        (_, "Indexes") => {
            Either(&Integer, &Of(&[Debug::DebugLocalVariable, Debug::DebugGlobalVariable]))
        }
        (_, "Source") => Of(&[Debug::DebugSource]),
        (_, "Vector Type") => Of(&[Debug::DebugTypeVector]),
        (_, "Inlined At" | "Inlined") => Of(&[Debug::DebugInlinedAt]),
        (_, "Local Variable") => Of(&[Debug::DebugLocalVariable]),
        (_, "Expression") => Of(&[Debug::DebugExpression]),
        (_, "Declaration") => Of(&[Debug::DebugFunctionDeclaration]),
        (_, "Compilation Unit") => Of(&[Debug::DebugCompilationUnit]),
        (_, "Static Member Declaration") => Of(&[Debug::DebugTypeMember]),
        (_, "Definition") => Core(&[Op::Function]),
        (_, "Members") => Of(&[
            Debug::DebugTypeMember,
            Debug::DebugFunction,
            Debug::DebugFunctionDeclaration,
            Debug::DebugTypeInheritance,
        ]),
        (_, "Target") => Of(&[Debug::DebugTypeComposite, Debug::DebugFunction]),
        (_, "Parameters") => {
            Of(&[Debug::DebugTypeTemplateParameter, Debug::DebugTypeTemplateTemplateParameter])
        }
        _ => Anything,
    }
}

impl Sort {
    pub fn fits(self, cx: &Context<'_>, site: &Site<'_>, id: Id) -> bool {
        let debug = |id| sibling(cx, site, id).map(Debug);
        match self {
            Sort::Anything => true,
            Sort::Text => cx.op(id) == Op::String,
            Sort::Number => is_number(cx, id),
            Sort::Constant => cx.op(id) == Op::Constant,
            Sort::Specializable => cx.is_constant(id) && U32.admits(cx.type_of(id)),
            Sort::Integer => cx.type_of(id).is_int_scalar(),
            Sort::Count => match debug(id) {
                Some(Debug::DebugLocalVariable | Debug::DebugGlobalVariable) => {
                    is_unsigned_type(cx, site, cx.argument_id(id, 3))
                }
                _ => cx.is_constant(id) && I32.or_bits(64).admits(cx.type_of(id)),
            },
            Sort::Core(ops) => ops.contains(&cx.op(id)),
            Sort::Object => cx.is_variable(id) || cx.is_constant(id),
            Sort::Of(opcodes) => debug(id).is_some_and(|opcode| opcodes.contains(&opcode)),
            Sort::Type => debug(id).is_some_and(is_type),
            Sort::Scope => Sort::Of(SCOPES).fits(cx, site, id),
            Sort::Void => cx.op(id) == Op::TypeVoid,
            Sort::Either(first, second) => first.fits(cx, site, id) || second.fits(cx, site, id),
        }
    }

    pub fn describe(self) -> String {
        let set = Grammar::builtin().ext_set(Debug::IMPORT_NAME);
        match self {
            Sort::Anything => "an id".into(),
            Sort::Text => "an OpString".into(),
            Sort::Number => "a 32-bit unsigned OpConstant".into(),
            Sort::Constant => "an OpConstant".into(),
            Sort::Specializable => "a 32-bit unsigned constant".into(),
            Sort::Count => {
                "a 32- or 64-bit integer constant, or a debug variable of such an unsigned type"
                    .into()
            }
            Sort::Integer => "an integer".into(),
            Sort::Core(ops) => format!("an {}", one_of(ops)),
            Sort::Object => "a variable or a constant".into(),
            Sort::Of(opcodes) => {
                let name = |opcode: &Debug| Some(set?.instruction(opcode.0)?.name());
                format!("a {}", one_of(opcodes.iter().filter_map(name)))
            }
            Sort::Type => "a debug type".into(),
            Sort::Scope => "a lexical scope".into(),
            Sort::Void => "OpTypeVoid".into(),
            Sort::Either(first, second) => {
                format!("{}, or {}", first.describe(), second.describe())
            }
        }
    }
}

fn is_type(opcode: Debug) -> bool {
    is!(opcode, Debug: DebugTypeBasic | DebugTypePointer | DebugTypeQualifier | DebugTypeArray
        | DebugTypeVector | DebugTypedef | DebugTypeFunction | DebugTypeEnum | DebugTypeComposite
        | DebugTypeMember | DebugTypeInheritance | DebugTypePtrToMember | DebugTypeTemplate
        | DebugTypeTemplateParameter | DebugTypeTemplateTemplateParameter)
    // So far, the instructions from this one on are all types. A later version may add more.
        || opcode >= Debug::DebugTypeMatrix
}

/// Whether a debug type is an unsigned integer of 32 or 64 bits.
fn is_unsigned_type(cx: &Context<'_>, user: &Site<'_>, ty: Id) -> bool {
    // The OpenCL set has a literal where the shader set has a constant.
    let encoding = match cx.sets.get(&user.instruction.id(3)) {
        Some(Set::OpenClDebugInfo) => Some(cx.argument(ty, 4).into()),
        _ => cx.value(cx.argument_id(ty, 4)),
    };
    let bits = cx.value(cx.argument_id(ty, 3));
    sibling(cx, user, ty) == Some(Debug::DebugTypeBasic.0)
        && encoding == Some(UNSIGNED)
        && matches!(bits, Some(32 | 64))
}
