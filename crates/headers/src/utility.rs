//! The functions of the C and C++ headers.

use crate::model::{Enumeration, Model};
use crate::styles::{Naming, Style};

/// `HasResultAndType`, and a `ToString` for each enumeration that is not a mask.
pub fn functions(style: &Style, model: &Model<'_>) -> String {
    let prefix = if let Naming::Flat(prefix) = style.naming { prefix } else { "" };
    let case = |enumeration: &Enumeration<'_>, name: &str| match style.naming {
        Naming::Flat(_) => format!("    case {}:", style.member_name(enumeration, name, "")),
        _ => {
            format!("    case {}::{}:", enumeration.name, style.member_name(enumeration, name, ""))
        }
    };

    let mut out = format!(
        "\n#ifdef SPV_ENABLE_UTILITY_CODE\n#ifndef __cplusplus\n#include <stdbool.h>\n#endif\n\
         inline void {prefix}HasResultAndType({prefix}Op opcode, bool *hasResult, bool *hasResultType) {{\n    \
         *hasResult = *hasResultType = false;\n    switch (opcode) {{\n    default: /* not in this grammar */ break;\n"
    );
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
        out.extend(
            enumeration
                .distinct_names()
                .map(|name| format!("{} return \"{name}\";\n", case(enumeration, name))),
        );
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
