//! Generates the names by which the optimizer reads operands, such as `OpLoad::POINTER`.

use spirant_grammar::{Grammar, InstructionSpec, OperandClass, OperandSpec, Quantifier};

use crate::Result;
use crate::builder::snake_case;

/// Instructions that passes treat alike. A family has the operands that all its members share.
const FAMILIES: &[(&str, &[&str])] = &[
    ("AnyAccess", &["OpLoad", "OpStore"]),
    ("AnyAccessChain", &["OpAccessChain", "OpInBoundsAccessChain"]),
    ("AnyPtrAccessChain", &["OpPtrAccessChain", "OpInBoundsPtrAccessChain"]),
    ("AnyUntypedAccessChain", &["OpUntypedAccessChainKHR", "OpUntypedInBoundsAccessChainKHR"]),
    (
        "AnyUntypedPtrAccessChain",
        &["OpUntypedPtrAccessChainKHR", "OpUntypedInBoundsPtrAccessChainKHR"],
    ),
    ("AnyDecorate", &["OpDecorate", "OpDecorateId", "OpDecorateString"]),
    ("AnyMemberDecorate", &["OpMemberDecorate", "OpMemberDecorateIdEXT", "OpMemberDecorateString"]),
    ("AnyGroupDecorate", &["OpGroupDecorate", "OpGroupMemberDecorate"]),
    ("AnyExecutionMode", &["OpExecutionMode", "OpExecutionModeId"]),
    ("AnyExtInst", &["OpExtInst", "OpExtInstWithForwardRefsKHR"]),
    ("AnyMerge", &["OpSelectionMerge", "OpLoopMerge"]),
];

/// The extended instructions whose operands get names. They follow the set and the number.
const DEBUG_SET: &str = "NonSemantic.Shader.DebugInfo.100";
const EXTENDED_START: usize = 2;

/// An operand that has a fixed position.
#[derive(Clone, PartialEq)]
struct Named {
    name: String,
    /// `Required`, `Optional`, `List` or `Text`.
    form: &'static str,
    /// The Rust type of one word of it.
    ty: String,
    index: usize,
}

/// The source: a line for each instruction that has operands, and the enumerations among those.
pub fn generate(grammar: &Grammar) -> Result<String> {
    let mut out = String::from("operands! {\n");
    for instruction in grammar.core().instructions() {
        let name = instruction.name();
        out += &row(name, &name["Op".len()..], &operands(grammar, instruction, 0));
    }

    for &(family, names) in FAMILIES {
        let mut shared: Option<Vec<Named>> = None;
        for name in names {
            let member = grammar.instruction_named(name).ok_or(format!("there is no {name}"))?;
            let own = operands(grammar, member, 0);
            shared.get_or_insert_with(|| own.clone()).retain(|operand| own.contains(operand));
        }
        let ops: Vec<&str> = names.iter().map(|name| &name["Op".len()..]).collect();
        out += &row(family, &ops.join(" "), &shared.unwrap_or_default());
    }

    let debug = grammar.ext_set(DEBUG_SET).ok_or("no grammar of debug information")?;
    for instruction in debug.instructions() {
        let mut named = operands(grammar, instruction, EXTENDED_START);
        // Another version of the set may lack any operand, or have a literal in place of an id.
        for operand in named.iter_mut().filter(|operand| operand.form == "Required") {
            operand.form = "Optional";
        }
        out += &row(instruction.name(), "ExtInst ExtInstWithForwardRefsKHR", &named);
    }

    out += "}\nenumerations! {\n";
    for kind in grammar.core().kinds() {
        if matches!(kind.class(), OperandClass::ValueEnum | OperandClass::BitEnum) {
            out += &format!("    {}\n", kind.name());
        }
    }
    Ok(out + "}\n")
}

fn row(name: &str, ops: &str, operands: &[Named]) -> String {
    if operands.is_empty() {
        return String::new();
    }
    let spell =
        |Named { name, form, ty, index }: &Named| format!(" {name}: {form}<{ty}> = {index};");
    format!("    {name} [{ops}] {{{} }}\n", operands.iter().map(spell).collect::<String>())
}

/// The operands after the result, up to the first one whose number of words varies.
fn operands(grammar: &Grammar, instruction: InstructionSpec<'_>, start: usize) -> Vec<Named> {
    let mut named: Vec<Named> = Vec::new();
    for (index, spec) in (start..).zip(instruction.arguments()) {
        let mut name = name_of(grammar, spec);
        if named.iter().any(|earlier| earlier.name == name) {
            name = format!("{name}_{index}");
        }
        let (form, ty) = form_and_type(grammar, spec);
        named.push(Named { name, form, ty, index });

        // What follows these depends on their value.
        let is_followed = grammar.kind(spec.kind).has_parameters()
            || matches!(spec.class, OperandClass::ExtOpcode | OperandClass::SpecOpcode);
        if is_followed && form != "List" {
            let name = "PARAMETERS".into();
            named.push(Named { name, form: "List", ty: "Arg".into(), index: index + 1 });
        }
        if is_followed || matches!(form, "List" | "Text") {
            break;
        }
    }
    named
}

fn name_of(grammar: &Grammar, spec: &OperandSpec) -> String {
    let name = match grammar.operand_name(spec) {
        "" => grammar.kind(spec.kind).name(),
        // The grammar spells some lists out, as in "Argument 0, Argument 1, ...".
        name if name.contains([',', '.']) => "operands",
        name => name,
    };
    snake_case(name).trim_start_matches("r#").to_uppercase()
}

fn form_and_type(grammar: &Grammar, spec: &OperandSpec) -> (&'static str, String) {
    let form = match spec.quantifier {
        Quantifier::One => "Required",
        Quantifier::Optional => "Optional",
        Quantifier::Variadic => "List",
    };
    let (form, ty) = match spec.class {
        OperandClass::ResultType | OperandClass::ResultId | OperandClass::IdRef => (form, "Id"),
        OperandClass::ValueEnum | OperandClass::BitEnum => (form, grammar.kind(spec.kind).name()),
        OperandClass::Integer
        | OperandClass::Float
        | OperandClass::ExtOpcode
        | OperandClass::SpecOpcode => (form, "u32"),
        OperandClass::Text if spec.quantifier != Quantifier::Variadic => ("Text", "u32"),
        OperandClass::Text | OperandClass::TypedNumber => ("List", "u32"),
        OperandClass::PairIdId => ("List", "Id"),
        OperandClass::PairNumberId | OperandClass::PairIdInteger => ("List", "Arg"),
    };
    (form, ty.into())
}
