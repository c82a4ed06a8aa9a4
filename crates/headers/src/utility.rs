//! The functions of the C and C++ headers.

use crate::model::{Enumeration, Model};
use crate::styles::{Naming, Style};

/// `HasResultAndType`, and a `ToString` for each enumeration that is not a mask.
pub fn functions(style: &Style, model: &Model<'_>) -> String {
    let prefix = if let Naming::Flat(prefix) = style.naming { prefix } else { "" };
    let case = |enumeration: &Enumeration<'_>, name: &str| {
        let member = style.member_name(enumeration, name, "");
        match style.naming {
            Naming::Flat(_) => format!("    case {member}:"),
            _ => format!("    case {}::{member}:", enumeration.name),
        }
    };

    let mut out = String::from("\n#ifdef SPV_ENABLE_UTILITY_CODE\n");
    out += "#ifndef __cplusplus\n#include <stdbool.h>\n#endif\n";
    out += &format!("inline void {prefix}HasResultAndType({prefix}Op opcode, ");
    out += "bool *hasResult, bool *hasResultType) {\n";
    out += "    *hasResult = *hasResultType = false;\n";
    out += "    switch (opcode) {\n";
    out += "    default: /* not in this grammar */ break;\n";
    if let Some(opcodes) = model.enumerations.last() {
        for instruction in model.grammar.core().instructions() {
            let result = instruction.has_result();
            let ty = instruction.has_result_type();
            out += &format!(
                "{} *hasResult = {result}; *hasResultType = {ty}; break;\n",
                case(opcodes, instruction.name())
            );
        }
    }
    out += "    }\n}\n";

    for enumeration in model.enumerations.iter().filter(|enumeration| !enumeration.is_mask) {
        let ty = format!("{prefix}{}", enumeration.name);
        out +=
            &format!("\ninline const char* {ty}ToString({ty} value) {{\n    switch (value) {{\n");
        // Aliases share a value, and a switch may have each value only once.
        for name in enumeration.distinct_names() {
            out += &format!("{} return \"{name}\";\n", case(enumeration, name));
        }
        out += "    default: return \"Unknown\";\n    }\n}\n";
    }
    out + "\n#endif\n"
}

/// The bitwise operators of each mask.
pub fn mask_operators(specifier: &str, model: &Model<'_>) -> String {
    let mut out = String::new();
    for enumeration in model.enumerations.iter().filter(|enumeration| enumeration.is_mask) {
        let ty = format!("{}Mask", enumeration.name);
        out += "\n";
        for op in ["|", "&", "^"] {
            let body = format!("return {ty}(unsigned(a) {op} unsigned(b));");
            out += &format!("{specifier} {ty} operator{op}({ty} a, {ty} b) {{ {body} }}\n");
        }
        out += &format!("{specifier} {ty} operator~({ty} a) {{ return {ty}(~unsigned(a)); }}\n");
    }
    out
}
