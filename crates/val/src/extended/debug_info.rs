//! `OpenCL.DebugInfo.100` and `NonSemantic.Shader.DebugInfo`, which number their instructions
//! alike.
//!
//! What an operand must be follows from the name that the grammar gives it, so one table serves
//! both sets.

use spirant_spirv::NonSemanticShaderDebugInfo as Debug;

use super::{Set, is_number, sibling};
use crate::prelude::*;

#[derive(Clone, Copy)]
enum Sort {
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
    Core(&'static [Op]),
    /// A global variable, or a constant that stands for one.
    Object,
    Of(&'static [Debug]),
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

fn sort(opcode: Debug, operand: &str) -> Sort {
    use Sort::*;
    match (opcode, operand) {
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
    fn fits(self, cx: &Context<'_>, it: &Site<'_>, id: Id) -> bool {
        let debug = |id| sibling(cx, it, id).map(Debug);
        match self {
            Sort::Anything => true,
            Sort::Text => cx.op(id) == Op::String,
            Sort::Number => is_number(cx, id),
            Sort::Constant => cx.op(id) == Op::Constant,
            Sort::Specializable => cx.is_constant(id) && U32.admits(cx.type_of(id)),
            Sort::Integer => cx.type_of(id).is_int_scalar(),
            Sort::Count
                if matches!(
                    debug(id),
                    Some(Debug::DebugLocalVariable | Debug::DebugGlobalVariable)
                ) =>
            {
                let ty = cx.argument_id(id, 3);
                let is_shader = cx.sets.get(&it.instruction.id(3)) != Some(&Set::OpenClDebugInfo);
                let encoding = if is_shader {
                    cx.value(cx.argument_id(ty, 4))
                } else {
                    Some(cx.argument(ty, 4).into())
                };
                debug(ty) == Some(Debug::DebugTypeBasic)
                    && encoding == Some(UNSIGNED)
                    && matches!(cx.value(cx.argument_id(ty, 3)), Some(32 | 64))
            }
            Sort::Count => cx.is_constant(id) && I32.or_bits(64).admits(cx.type_of(id)),
            Sort::Core(ops) => ops.contains(&cx.op(id)),
            Sort::Object => cx.is_variable(id) || cx.is_constant(id),
            Sort::Of(opcodes) => debug(id).is_some_and(|opcode| opcodes.contains(&opcode)),
            Sort::Type => debug(id).is_some_and(|opcode| {
                (Debug::DebugTypeBasic..=Debug::DebugTypeTemplateTemplateParameter)
                    .contains(&opcode)
                    || opcode >= Debug::DebugTypeMatrix
            }),
            Sort::Scope => Sort::Of(SCOPES).fits(cx, it, id),
            Sort::Void => cx.op(id) == Op::TypeVoid,
            Sort::Either(first, second) => first.fits(cx, it, id) || second.fits(cx, it, id),
        }
    }

    fn describe(self) -> String {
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
                format!(
                    "a {}",
                    one_of(
                        opcodes
                            .iter()
                            .filter_map(|opcode| Some(set?.instruction(opcode.0)?.name()))
                    )
                )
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

/// The encoding of a basic type, and the tags of composites, that rules ask about.
const UNSIGNED: u64 = 6;
const UNION: u32 = 2;

pub fn check(cx: &Context<'_>, it: &Site<'_>, set: Set, opcode: Debug) -> Check {
    let name = it.spec.name();
    it.expect_result(VOID)?;
    let is_new = is!(opcode, Debug: DebugTypeVectorIdEXT | DebugTypeCooperativeMatrixKHR);
    ensure!(!is_new || set != Set::ShaderDebugInfo(100), "{name} needs version 101 of its set");
    let specs = it.spec.arguments();
    let repeated = specs.last().filter(|last| last.quantifier == grammar::Quantifier::Variadic);
    for (index, (id, spec)) in
        it.ids(0).zip(specs.iter().chain(repeated.into_iter().cycle())).enumerate()
    {
        let sort = match spec.class {
            OperandClass::IdRef => {
                sort(opcode, cx.module.grammar().operand_name(spec).trim_matches('\''))
            }
            OperandClass::PairIdId if (index + 1 - specs.len()).is_multiple_of(2) => Sort::Constant,
            OperandClass::PairIdId => Sort::Text,
            _ => continue,
        };
        ensure!(sort.fits(cx, it, id), "{} of {name} must be {}", it.name(index), sort.describe());
    }

    let is_shader = set != Set::OpenClDebugInfo;
    match opcode {
        Debug::DebugTypeVector | Debug::DebugTypeMatrix => {
            let count = if is_shader { it.value(1) } else { Some(it.word(1).into()) };
            ensure!(matches!(count, Some(1..=4)), "the count of {name} must be from 1 to 4");
        }
        Debug::DebugTypeArray if !is_shader => ensure!(
            it.ids(1).all(|id| cx.value(id) != Some(0) && !cx.is_spec_constant(id)),
            "a count of {name} must be fixed, and not 0"
        ),
        Debug::DebugTypeEnum => ensure!(it.value(6) != Some(0), "the size of {name} must not be 0"),
        Debug::DebugTypeInheritance if !is_shader => {
            ensure!(
                it.ids(0).take(2).all(|id| cx.argument(id, 3) != UNION),
                "only classes and structures inherit"
            );
        }
        Debug::DebugFunctionDefinition => {
            let is_at_start = cx.function_of(it.block).is_some_and(|function| {
                function.id == it.id(1) && function.blocks.start == it.block
            });
            ensure!(is_at_start, "{name} must be in the first block of the function that it names");
        }
        Debug::DebugLine => {
            let start = (it.value(1), it.value(3));
            let end = (it.value(2), it.value(4));
            ensure!(start.0 != Some(0), "lines count from 1");
            ensure!(start <= end, "a range of source must not end before it starts");
        }
        _ => {}
    }
    Ok(())
}
