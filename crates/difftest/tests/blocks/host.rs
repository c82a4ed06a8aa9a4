//! Writes, compiles and runs a program that fills many blocks and prints their bytes.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use spirant::bindings::{BindingsOptions, HostLanguage, generate};

use crate::Case;
use crate::device::BLOCK_WORDS;
use crate::paths::Types;
use crate::random::{Step, TAIL};

/// The pieces of a program. `$` marks what is filled in.
struct Dialect {
    file: &'static str,
    command: &'static [&'static str],
    start: &'static str,
    /// The bindings of one block, and the function that fills it.
    case: &'static str,
    /// Fills a `$type`, and copies it to `$offset`.
    object: &'static str,
    /// What comes before the name of a type and of a constant.
    prefixes: [&'static str; 2],
    main: &'static str,
}

const RUST: Dialect = Dialect {
    file: "host.rs",
    command: &["rustc", "--edition=2024", "-Dwarnings"],
    start: "use std::io::Write;
        fn bytes<T>(object: &T) -> &[u8] {
            unsafe { std::slice::from_raw_parts((object as *const T).cast(), size_of::<T>()) }
        }\n",
    case: "mod b$n {\n$bindings}\nfn fill$n() {\nlet mut out = [0u8; $bytes];
        $objects std::io::stdout().write_all(&out).unwrap();\n}\n",
    object: "#[allow(unused_assignments)]\nlet mut x = <$type>::default();\n$values
        out[$offset..][..size_of_val(&x)].copy_from_slice(bytes(&x));\n",
    prefixes: ["b$n::", "b$n::"],
    main: "fn main() {\n$calls std::io::stdout().flush().unwrap();\n}\n",
};

const C: Dialect = Dialect {
    file: "host.c",
    command: &["cc", "-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror"],
    start: "#include <stdio.h>\n#include <string.h>\n",
    case: "$bindings\nstatic void fill$n(void) {\nchar out[$bytes] = {0};
        $objects fwrite(out, 1, sizeof out, stdout);\n}\n",
    object: "{\n$type x;\nmemset(&x, 0, sizeof x);\n$values
        memcpy(out + $offset, &x, sizeof x);\n}\n",
    prefixes: ["b$n_", "B$n_"],
    main: "int main(void) {\n$calls}\n",
};

const CPP: Dialect = Dialect {
    file: "host.cpp",
    command: &["c++", "-std=c++11", "-Wall", "-Wextra", "-pedantic", "-Werror"],
    prefixes: ["shaders::b$n::", "shaders::b$n::"],
    ..C
};

fn bindings(case: &Case, language: HostLanguage) -> String {
    let options = BindingsOptions::new(language).name(format!("b{}", case.seed));
    generate(&case.pipeline, &options).unwrap_or_else(|error| panic!("seed {}: {error}", case.seed))
}

fn fill(case: &Case, language: HostLanguage, dialect: &Dialect) -> String {
    let rust = bindings(case, HostLanguage::Rust);
    let types = Types::read(&rust);

    // The block, and each element of its runtime array.
    let mut assignments: BTreeMap<Option<usize>, String> = BTreeMap::new();
    for value in &case.block.values {
        let (element, path) = match &value.steps[..] {
            [Step::Member(name), Step::Index(index, _), rest @ ..] if name == TAIL => {
                (Some(*index), types.path("BlockElement", rest))
            }
            steps => (None, types.path("Block", steps)),
        };
        *assignments.entry(element).or_default() += &format!("x{path} = {};\n", value.literal);
    }

    let [ty, constant] = dialect.prefixes;
    let object = |(element, values): (Option<usize>, String)| {
        let tail = format!("{constant}BLOCK_TAIL");
        let (name, offset) = match element {
            Some(0) => ("BlockElement", format!("{tail}_OFFSET")),
            Some(index) => ("BlockElement", format!("{tail}_OFFSET + {index} * {tail}_STRIDE")),
            None => ("Block", "0".into()),
        };
        let text = dialect.object.replace("$type", &format!("{ty}{name}"));
        text.replace("$offset", &offset).replace("$values", &values)
    };
    let objects: String = assignments.into_iter().map(object).collect();

    let text = dialect.case.replace("$objects", &objects).replace("$n", &case.seed.to_string());
    let text = text.replace("$bytes", &(4 * BLOCK_WORDS).to_string());
    text.replace("$bindings", &bindings(case, language))
}

/// [`BLOCK_WORDS`] for each case, or `None` if there is no compiler.
pub fn run(language: HostLanguage, cases: &[Case]) -> Option<Vec<u32>> {
    let dialect = match language {
        HostLanguage::Rust => RUST,
        HostLanguage::C => C,
        _ => CPP,
    };
    let functions: String = cases.iter().map(|case| fill(case, language, &dialect)).collect();
    let calls: String = cases.iter().map(|case| format!("fill{}();\n", case.seed)).collect();
    let main = dialect.main.replace("$calls", &calls);

    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join(dialect.file);
    let program = folder.path().join("host");
    fs::write(&source, [dialect.start, &functions, &main].concat()).unwrap();

    let mut compiler = Command::new(dialect.command[0]);
    let built = compiler.args(&dialect.command[1..]).arg(source).arg("-o").arg(&program).output();
    let built = built.ok()?;
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

    let output = Command::new(program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(output.stdout.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect())
}
