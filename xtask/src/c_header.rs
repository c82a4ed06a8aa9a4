//! The C headers of libshaderc, from the Rust source that implements them.
//!
//! That source is formatted and keeps to a few forms, so it is read line by line.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::{Generated, Result};

const PRIMITIVES: [(&str, &str); 6] = [
    ("c_char", "char"),
    ("c_int", "int"),
    ("c_uint", "unsigned int"),
    ("c_void", "void"),
    ("u32", "uint32_t"),
    ("usize", "size_t"),
];

pub fn generate(source: &Path) -> Result<Vec<Generated>> {
    let header = |name: &str, includes: &str, modules: &[&str]| -> Result<String> {
        let guard = format!("SHADERC_{}_H_", name.to_uppercase());
        let mut types = String::new();
        let mut functions = String::new();
        for module in modules {
            translate(
                &fs::read_to_string(source.join(module).with_extension("rs"))?,
                &mut types,
                &mut functions,
            )?;
        }

        let open = "#ifdef __cplusplus\nextern \"C\" {\n#endif";
        let close = "#ifdef __cplusplus\n}\n#endif";
        Ok(format!(
            "#ifndef {guard}\n#define \
             {guard}\n\n{includes}{open}\n\n{types}{functions}{close}\n\n#endif\n"
        ))
    };

    let includes = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n\
        #include \"shaderc/env.h\"\n#include \"shaderc/status.h\"\n#include \"shaderc/visibility.h\"\n\n";
    let modules = ["constants", "include", "compile", "options", "result"];
    Ok(vec![
        (
            "crates/shaderc/include/shaderc/env.h",
            header("env", "#include <stdint.h>\n\n", &["env"])?,
        ),
        ("crates/shaderc/include/shaderc/status.h", header("status", "", &["status"])?),
        ("crates/shaderc/include/shaderc/shaderc.h", header("shaderc", includes, &modules)?),
    ])
}

/// Each paragraph of the source that starts with a doc comment and is part of the interface becomes
/// one declaration.
fn translate(source: &str, types: &mut String, functions: &mut String) -> Result<()> {
    for paragraph in
        source.replace('\r', "").split("\n\n").filter(|paragraph| paragraph.starts_with("///"))
    {
        let lines = || paragraph.lines();
        let comment: String = lines()
            .map_while(|line| line.strip_prefix("///"))
            .map(|it| format!("//{it}\n"))
            .collect();
        let code: Vec<&str> =
            lines().filter(|line| !line.starts_with("///")).map(str::trim).collect();
        let code = code.join(" ");
        let alias = code.strip_prefix("pub type ").and_then(|rest| rest.split_once(" = "));
        if let Some((_, rest)) = code.split_once("extern \"C\" fn ") {
            let name = rest.split('(').next().unwrap_or_default();
            write!(functions, "{comment}{};\n\n", function("SHADERC_EXPORT", name, rest)?)?;
        } else if let Some((name, rest)) = alias {
            write!(types, "{comment}{};\n\n", type_definition(name, rest)?)?;
        } else if let Some(rest) = code.strip_prefix("#[repr(C)] pub struct ") {
            let (name, fields) = rest.split_once(" { ").ok_or("a structure without fields")?;
            let fields = variables(&fields.replace("pub ", "")).join(";\n  ");
            write!(types, "{comment}typedef struct {name} {{\n  {fields};\n}} {name};\n\n")?;
        }
    }
    Ok(())
}

fn type_definition(name: &str, rest: &str) -> Result<String> {
    if let Some(target) = rest.strip_prefix("*mut ") {
        return Ok(format!("typedef struct {}* {name}", target.trim_end_matches(';')));
    }
    if !rest.starts_with("c_uint;") {
        return function("typedef", &format!("(*{name})"), rest);
    }

    let enumerators: String = match rest.split('"').nth(1) {
        Some(names) => names
            .split([' ', '\\'])
            .filter(|it| !it.is_empty())
            .map(|it| format!("  {name}_{it},\n"))
            .collect(),
        None => {
            let constants = rest
                .split("pub const ")
                .filter_map(|it| Some((it.split_once(':')?.0, it.split_once("= ")?.1)));
            constants
                .map(|(name, value)| {
                    format!("  {name} = {},\n", value.trim_end_matches([';', ' ']))
                })
                .collect()
        }
    };
    Ok(format!("typedef enum {name} {{\n{enumerators}}} {name}"))
}

fn function(prefix: &str, name: &str, signature: &str) -> Result<String> {
    let (parameters, after) =
        signature.split_once('(').and_then(|it| it.1.split_once(')')).ok_or("no parameters")?;
    let result = after
        .strip_prefix(" -> ")
        .and_then(|rest| rest.split(['{', ';']).next())
        .map_or("void".into(), c_type);
    let parameters = variables(parameters);
    let line = format!(
        "{prefix} {result} {name}({})",
        if parameters.is_empty() { "void".into() } else { parameters.join(", ") }
    );
    Ok(if line.len() < 120 {
        line
    } else {
        format!("{prefix} {result} {name}(\n    {})", parameters.join(",\n    "))
    })
}

fn variables(list: &str) -> Vec<String> {
    let pairs = list.split(',').filter_map(|item| item.split_once(':'));
    pairs
        .map(|(name, ty)| format!("{} {}", c_type(ty), name.trim().trim_start_matches('_')))
        .collect()
}

fn c_type(rust: &str) -> String {
    let rust = rust.trim().trim_start_matches("Option<").trim_end_matches('>');
    match rust.split_once(' ') {
        Some(("*const", target)) => format!("const {}*", c_type(target)),
        Some((_, target)) => format!("{}*", c_type(target)),
        None => PRIMITIVES.iter().find(|row| row.0 == rust).map_or(rust, |row| row.1).into(),
    }
}
