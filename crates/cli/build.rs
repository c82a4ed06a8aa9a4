//! Links the C library statically on GNU/Linux. Loading it is a sixth of the time of a small compilation.
//!
//! Only `RUSTFLAGS` can ask rustc for that, and `cargo install` does not take those from a package. So the linker is
//! given a folder in which each shared library's name is a script that leads to the static one.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// What the standard library links to.
const LIBRARIES: [&str; 7] = ["c", "m", "dl", "rt", "pthread", "util", "gcc_s"];
const ARCHIVES: &str = "GROUP(-l:libm.a -l:libdl.a -l:librt.a -l:libpthread.a -l:libutil.a -l:libc.a -lgcc_eh -lgcc)";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_native_gnu = variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    if !cfg!(feature = "static-libc") || !is_native_gnu {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    LIBRARIES.iter().try_for_each(|name| fs::write(folder.join(format!("lib{name}.so")), ARCHIVES))?;
    let packed = ["-static-pie".into(), format!("-L{}", folder.display()), "-Wl,-z,pack-relative-relocs".into()];
    // Packed relocations need glibc 2.36.
    for arguments in [&packed[..], &packed[..2]] {
        if gives_a_program_that_runs(&folder, arguments)? {
            arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
            break;
        }
    }
    Ok(())
}

/// Not every system has the static libraries, and not every linker or flag goes with them.
fn gives_a_program_that_runs(folder: &Path, arguments: &[String]) -> Result<bool, Box<dyn Error>> {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}"))).arg(source).arg("-o").arg(&program);
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(program)))
}
