//! The C headers of the extended instruction sets.

use spirant_grammar::{Enumerant, InstructionSet};

use crate::{HeaderFile, NOTICE};

/// The file name and the prefix of each published header that is not named after its set's
/// identifier.
const IRREGULAR_NAMES: [(&str, &str, &str); 2] = [
    ("Arm.MotionEngine.100", "ArmMotionEngine.100", "ArmMotionEngine"),
    ("TOSA.001000.1", "TOSA.001000.1", "TOSA"),
];

/// The names in `OpenCL.std.h` that do not follow from the grammar's.
const IRREGULAR_OPENCL_NAMES: [&str; 5] =
    ["FClamp", "FMax_common", "FMin_common", "S_Upsample", "U_Upsample"];

pub fn print(set: InstructionSet<'_>) -> HeaderFile {
    let identifier = set.identifier();
    let irregular = IRREGULAR_NAMES.iter().find(|(name, ..)| *name == set.name());
    // Khronos keeps the first two headers by hand, so each has a form of its own.
    let (stem, code) = match (set.name(), irregular) {
        (name @ "GLSL.std.450", _) => (name, glsl(set)),
        (name @ "OpenCL.std", _) => (name, opencl(set)),
        (_, Some(&(_, stem, prefix))) => (stem, regular(set, &stem.replace('.', "_"), prefix)),
        _ => (identifier.as_str(), regular(set, &identifier, &identifier)),
    };
    HeaderFile { path: format!("{stem}.h"), text: format!("// {NOTICE}\n\n{code}") }
}

/// The lines of an enumeration's members.
fn members(prefix: &str, values: impl Iterator<Item = (impl AsRef<str>, impl ToString)>) -> String {
    values
        .map(|(name, value)| format!("    {prefix}{} = {},\n", name.as_ref(), value.to_string()))
        .collect()
}

fn opcodes(set: InstructionSet<'_>) -> impl Iterator<Item = (&str, u32)> {
    set.instructions().map(|instruction| (instruction.name(), instruction.opcode()))
}

/// The name of an enumerant, and its value as the grammar writes it.
fn spelled(enumerant: Enumerant<'_>) -> (&str, String) {
    let value = match usize::from(enumerant.hex_digits()) {
        0 => enumerant.value().to_string(),
        digits => format!("0x{:0digits$x}", enumerant.value()),
    };
    (enumerant.name(), value)
}

/// The header of a set that has the usual form.
fn regular(set: InstructionSet<'_>, guard: &str, prefix: &str) -> String {
    let guard = format!("SPIRV_UNIFIED1_{guard}_H_");
    let mut out = format!(
        "#ifndef {guard}\n#define {guard}\n\n#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n"
    );
    for (name, value) in [("Version", set.version()), ("Revision", set.revision())] {
        if let Some(value) = value {
            let padding = format!("{prefix}{name}_BitWidthPadding = 0x7fffffff");
            out += &format!("enum {{\n    {prefix}{name} = {value},\n    {padding}\n}};\n\n");
        }
    }

    let mut enumerations = vec![("Instructions", members(prefix, opcodes(set)))];
    for kind in set.kinds() {
        enumerations.push((kind.name(), members(prefix, kind.enumerants().map(spelled))));
    }
    for (name, members) in enumerations {
        out += &format!(
            "enum {prefix}{name} {{\n{members}    {prefix}{name}Max = 0x7fffffff\n}};\n\n"
        );
    }
    out + "#ifdef __cplusplus\n}\n#endif\n\n#endif\n"
}

fn glsl(set: InstructionSet<'_>) -> String {
    let version = set.version().unwrap_or(0);
    let revision = set.revision().unwrap_or(0);
    let members = members("GLSLstd450", std::iter::once(("Bad", 0)).chain(opcodes(set)));
    format!(
        "#ifndef GLSLstd450_H\n#define GLSLstd450_H\n\n\
         static const int GLSLstd450Version = {version};\n\
         static const int GLSLstd450Revision = {revision};\n\n\
         enum GLSLstd450 {{\n{members}    GLSLstd450Count\n}};\n\n#endif\n"
    )
}

fn opencl(set: InstructionSet<'_>) -> String {
    let named = || opcodes(set).map(|(name, opcode)| (opencl_name(name), opcode));
    let cpp = members("", named());
    let c = members("OpenCLstd_", named());
    format!(
        "#ifndef OPENCLstd_H\n#define OPENCLstd_H\n\n\
         #ifdef __cplusplus\nnamespace OpenCLLIB {{\n\nenum Entrypoints {{\n{cpp}}};\n\n}}\n\
         #else\n\nenum OpenCLstd_Entrypoints {{\n{c}}};\n\n#endif\n\n#endif\n"
    )
}

/// `acos` becomes `Acos`, and `s_abs_diff` becomes `SAbs_diff`.
fn opencl_name(name: &str) -> String {
    let is_same = |irregular: &&str| irregular.eq_ignore_ascii_case(name);
    if let Some(irregular) = IRREGULAR_OPENCL_NAMES.into_iter().find(is_same) {
        return irregular.into();
    }
    match name.split_once('_') {
        Some((sign @ ("s" | "u"), rest)) => capitalized(sign) + &capitalized(rest),
        _ => capitalized(name),
    }
}

fn capitalized(word: &str) -> String {
    let (first, rest) = word.split_at_checked(1).unwrap_or_default();
    first.to_uppercase() + rest
}
