//! Links for a quick start on GNU/Linux. Loading the C library is a sixth of a small compilation,
//! so it is static.
//!
//! Only `RUSTFLAGS` can ask rustc for that, and `cargo install` does not take those from a package.
//! So the linker is given a folder in which each shared library's name is a script that leads to
//! the static one.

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
    let is_native_gnu =
        variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    if !cfg!(feature = "static-libc") || !is_native_gnu {
        return Ok(());
    }

    let folder = PathBuf::from(variable("OUT_DIR"));
    for name in &LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), ARCHIVES)?;
    }

    let script = folder.join("hot.ld");
    fs::write(&script, hot_functions_first())?;
    let search = format!("-L{}", folder.display());
    let script = format!("-T{}", script.display());
    let all = ["-static-pie".into(), search, script, "-Wl,-z,pack-relative-relocs".into()];

    // Not every linker takes the script, and packed relocations need glibc 2.36.
    for arguments in [&all[..], &all[..3], &all[..2]] {
        if gives_a_program_that_runs(&folder, arguments)? {
            for argument in arguments {
                println!("cargo::rustc-link-arg-bins={argument}");
            }
            break;
        }
    }
    Ok(())
}

/// A linker script that puts what most compilations run side by side, so that the kernel maps fewer
/// pages. A name that is out of date matches nothing.
fn hot_functions_first() -> String {
    let names = include_str!("hot-functions.txt").lines().skip(1);
    let sections: String =
        names.map(|name| format!(".text.{name}* .text.unlikely.{name}*\n")).collect();
    format!("SECTIONS {{ .text.hot : {{ *({sections}) }} }} INSERT BEFORE .text;\n")
}

/// Not every system has the static libraries, and not every linker or flag goes with them.
fn gives_a_program_that_runs(folder: &Path, arguments: &[String]) -> Result<bool, Box<dyn Error>> {
    let source = folder.join("probe.rs");
    let program = folder.join("probe");
    fs::write(&source, "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc
        .args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")))
        .arg(source)
        .arg("-o")
        .arg(&program);
    let succeeds =
        |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(program)))
}
