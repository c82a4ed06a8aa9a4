//! Links for a quick start on GNU/Linux. `docs/performance.md` gives the gain of each part, and
//! `tests/it/start_up.rs` fails when one stops working.
//!
//! The standard way to link the C library statically is `-C target-feature=+crt-static`. Only
//! `RUSTFLAGS` or the user's own configuration can pass that, so `cargo install` would go without.
//! A build script can only add arguments for the linker, and rustc asks for the shared libraries by
//! name. So the linker is given a folder in which each of those names is a script that leads to the
//! static ones.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// What the standard library links to.
const LIBRARIES: [&str; 7] = ["c", "m", "dl", "rt", "pthread", "util", "gcc_s"];
const ARCHIVES: &str =
    "GROUP(-l:libm.a -l:libdl.a -l:librt.a -l:libpthread.a -l:libutil.a -l:libc.a -lgcc_eh -lgcc)";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();

    // The arguments are tried out by running a program, which a cross build cannot do.
    let is_native_gnu =
        variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    if !cfg!(feature = "static-libc") || !is_native_gnu {
        return Ok(());
    }

    let folder = PathBuf::from(variable("OUT_DIR"));
    for name in &LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), ARCHIVES)?;
    }
    // At a fixed address nothing is relocated, so code that a command does not run costs it no
    // work.
    let mut wishes =
        vec![vec!["-static".into(), "-no-pie".into(), format!("-L{}", folder.display())]];

    // Matching the patterns takes LLD seconds, which a debug build is spared. GNU's linker would
    // take many minutes, so the script comes with an option that only LLD knows.
    if variable("PROFILE") == "release" {
        let script = folder.join("hot.ld");
        fs::write(&script, hot_functions_first())?;
        wishes.push(vec!["-Wl,--no-warn-backrefs".into(), format!("-T{}", script.display())]);
    }

    // Not every system has the static libraries, and not every linker takes the script.
    let mut arguments: Vec<String> = Vec::new();
    for wish in wishes {
        let with_wish = [&arguments[..], &wish].concat();
        if gives_a_program_that_runs(&folder, &with_wish)? {
            arguments = with_wish;
        }
    }
    for argument in arguments {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// A linker script that puts what most compilations run side by side, so that the kernel maps fewer
/// pages. A row that is out of date matches nothing, and does no harm.
fn hot_functions_first() -> String {
    let rows = include_str!("hot-functions.txt").lines().skip(1);
    let patterns: String = rows.map(section_patterns).collect();
    format!("SECTIONS {{ .text.hot : {{ *({patterns}) }} }} INSERT BEFORE .text;\n")
}

/// The patterns for a row such as `spirant_glsl Checker call`. Each function has a section that is
/// named after its mangled symbol, in which the words of the row stand in the same order.
fn section_patterns(row: &str) -> String {
    let words: Vec<&str> = row.split(' ').collect();
    let [package, between @ .., last] = &words[..] else { return String::new() };
    let between: String = between.iter().map(|word| format!("{word}*")).collect();

    // In a path each name follows its length. Within angle brackets, `::` has become `..`.
    let counted = |name: &str| {
        let separator = if name.starts_with('_') { "_" } else { "" };
        format!("{}{separator}{name}", name.len())
    };
    let starts = [counted(package), format!("{package}..")];

    // Rust has two manglings, and its standard library already comes in the newer one.
    let name = counted(last);
    let ends = [
        // In the older, the last word is followed by a hash, a closure or the end of a type.
        format!("{name}17h*"),
        format!("{name}28_*"),
        format!(".{last}$*"),
        // In the newer, it is followed by a tag, by a suffix of LLVM, or by nothing.
        format!("{name}[A-Z.]*"),
        name,
    ];

    let mut patterns = String::new();
    for start in &starts {
        for end in &ends {
            patterns += &format!(".text.*{start}*{between}{end}\n");
        }
    }
    patterns
}

/// Links and runs a small program. It starts a thread and unwinds, which is what a wrong mix of
/// libraries breaks.
fn gives_a_program_that_runs(folder: &Path, arguments: &[String]) -> Result<bool, Box<dyn Error>> {
    let source = folder.join("probe.rs");
    let program = folder.join("probe");
    fs::write(&source, "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }")?;

    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    rustc.arg(source).arg("-o").arg(&program);

    let succeeds =
        |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(program)))
}
