//! Generates the open enumerations and the typed builder methods of `spirant-spirv`.

use spirant_grammar::{
    Grammar, InstructionSpec, OperandClass, OperandKind, OperandSpec, Quantifier,
};

/// The words of Rust that an instruction or an operand may have for a name.
const KEYWORDS: &[&str] = &[
    "as", "box", "break", "const", "continue", "else", "enum", "false", "fn", "for", "if", "impl",
    "in", "let", "loop", "match", "mod", "move", "ref", "return", "static", "struct", "true",
    "type", "use", "where", "while", "yield",
];

/// Calls of the macros in `enums.rs` of `spirant-spirv`, one for each enumeration.
pub fn enums(grammar: &Grammar) -> String {
    let mut out =
        String::from("use crate::enums::{enumeration, ext_opcodes, mask, open_newtype};\n");
    let core_opcodes = grammar.core().instructions().flat_map(|spec| opcodes(spec, "Op"));
    out += &constants("open_newtype", "Op(u16)", core_opcodes);
    for kind in grammar.core().kinds() {
        let macro_name = match kind.class() {
            OperandClass::ValueEnum => "enumeration",
            OperandClass::BitEnum => "mask",
            _ => continue,
        };
        out += &constants(macro_name, kind.name(), enumerants(kind));
    }

    for set in grammar.ext_sets() {
        let head = format!("{} {:?}", set.identifier(), set.name());
        out +=
            &constants("ext_opcodes", &head, set.instructions().flat_map(|spec| opcodes(spec, "")));
        for kind in set.kinds() {
            let head = format!("{}{}(u32)", set.identifier(), kind.name());
            out += &constants("open_newtype", &head, enumerants(kind));
        }
    }
    out
}

/// Each name of an instruction without its prefix, and the opcode.
fn opcodes(instruction: InstructionSpec<'_>, prefix: &str) -> impl Iterator<Item = (String, u32)> {
    let names = std::iter::once(instruction.name()).chain(instruction.aliases());
    names.map(move |name| (name[prefix.len()..].into(), instruction.opcode()))
}

/// Each name in an operand kind, and its value. `2D` is no identifier, so it becomes `Dim2D`.
fn enumerants(kind: OperandKind<'_>) -> impl Iterator<Item = (String, u32)> {
    kind.enumerants().flat_map(move |enumerant| {
        std::iter::once(enumerant.name()).chain(enumerant.aliases()).map(move |name| {
            let prefix =
                if name.starts_with(|c: char| c.is_ascii_digit()) { kind.name() } else { "" };
            (format!("{prefix}{name}"), enumerant.value())
        })
    })
}

fn constants(macro_name: &str, head: &str, values: impl Iterator<Item = (String, u32)>) -> String {
    let rows: String = values.map(|(name, value)| format!("    {name} = {value},\n")).collect();
    format!("{macro_name}! {{ {head}:\n{rows}}}\n")
}

/// A method of `Section` for each instruction, and a constructor for each enumerant that has
/// parameters.
pub fn methods(grammar: &Grammar) -> String {
    let mut out = String::from("use crate::*;\nimpl Section {\n");
    for instruction in grammar.core().instructions() {
        let name = &instruction.name()["Op".len()..];
        let (parameters, calls) = signature(grammar, instruction.operands());
        let method = snake_case(name);
        out += &format!("    /// Appends `Op{name}`.\n    #[inline]\n");
        out += &format!(
            "    pub fn {method}(&mut self{parameters}) {{ self.begin(Op::{name}){calls}; }}\n"
        );
    }

    out += "}\n";
    for kind in grammar.core().kinds().filter(|kind| kind.has_parameters()) {
        out += &format!("impl {} {{\n", kind.name());
        for enumerant in kind.enumerants().filter(|enumerant| !enumerant.parameters().is_empty()) {
            let name = enumerant.name();
            let (parameters, calls) = signature(grammar, enumerant.parameters());
            let method = snake_case(name);
            let parameters = &parameters[", ".len()..];
            out += &format!("    /// `{name}` with its parameters.\n    #[inline]\n");
            out += &format!(
                "    pub fn {method}({parameters}) -> With<Self> \
                 {{ With::from(Self::{name}){calls} }}\n"
            );
        }
        out += "}\n";
    }
    out
}

/// The parameter list, each after a comma, and the chain of calls that writes the parameters.
fn signature(grammar: &Grammar, operands: &[OperandSpec]) -> (String, String) {
    let mut names = Vec::new();
    let mut parameters = String::new();
    let mut calls = String::new();
    let mut leading_ids = Vec::new();
    for (index, operand) in operands.iter().enumerate() {
        let kind = grammar.kind(operand.kind);
        let mut name = match (operand.class, grammar.operand_name(operand)) {
            (OperandClass::ResultType, _) => "result_type".into(),
            (OperandClass::ResultId, _) => "result".into(),
            // A list of operands has a name such as `Argument 0, Argument 1, ...`.
            (_, name) if name.contains([',', '.']) => "operands".into(),
            (_, "") => snake_case(kind.name()),
            (_, name) => snake_case(name),
        };
        if names.contains(&name) {
            name = format!("{}_{index}", name.trim_start_matches("r#"));
        }

        let item = match operand.class {
            OperandClass::ResultType | OperandClass::ResultId | OperandClass::IdRef => "Id".into(),
            OperandClass::Integer => "Literal".into(),
            OperandClass::Float => "f32".into(),
            OperandClass::Text => "&str".into(),
            OperandClass::TypedNumber => "Number".into(),
            OperandClass::ExtOpcode => "impl ExtOpcode".into(),
            OperandClass::SpecOpcode => "Op".into(),
            OperandClass::PairNumberId => "(Number, Id)".into(),
            OperandClass::PairIdInteger => "(Id, Literal)".into(),
            OperandClass::PairIdId => "(Id, Id)".into(),
            _ if kind.has_parameters() => format!("With<{}>", kind.name()),
            _ => kind.name().to_string(),
        };

        let (ty, conversion) = match operand.quantifier {
            Quantifier::One if kind.has_parameters() => (format!("impl Into<{item}>"), ".into()"),
            Quantifier::One => (item, ""),
            Quantifier::Optional => (format!("Option<{item}>"), ""),
            Quantifier::Variadic => (format!("&[{item}]"), ""),
        };
        parameters += &format!(", {name}: {ty}");
        if ty == "Id" && calls.is_empty() {
            leading_ids.push(name.clone());
        } else {
            calls += &format!(".put({name}{conversion})");
        }
        // The grammar leaves out the operands of the operation that `OpSpecConstantOp` names.
        if operand.class == OperandClass::SpecOpcode {
            parameters += ", ids: &[Id], literals: &[Literal]";
            calls += ".put(ids).put(literals)";
        }
        names.push(name);
    }

    // Ids that are put together make room for themselves only once.
    let ids = match leading_ids.as_slice() {
        [] => String::new(),
        [id] => format!(".put({id})"),
        ids => format!(".put([{}])", ids.join(", ")),
    };
    (parameters, ids + &calls)
}

/// `ConvertFToU` becomes `convert_f_to_u`, and `TraceRayKHR` becomes `trace_ray_khr`.
pub fn snake_case(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (index, &c) in chars.iter().enumerate() {
        // A word starts at a capital that has a small letter on either side.
        let follows_lower = index > 0 && chars[index - 1].is_ascii_lowercase();
        if c.is_ascii_uppercase()
            && (follows_lower || chars.get(index + 1).is_some_and(char::is_ascii_lowercase))
        {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }

    let snake = spaced.split_whitespace().collect::<Vec<_>>().join("_");
    if KEYWORDS.contains(&snake.as_str()) {
        format!("r#{snake}")
    } else if snake.starts_with(|c: char| c.is_ascii_alphabetic()) {
        snake
    } else {
        format!("operand_{snake}")
    }
}
