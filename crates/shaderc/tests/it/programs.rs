//! Builds and runs each C and C++ program in `tests/programs`.
//!
//! A program asserts what it expects, and prints what must be the same on the reference libraries.
//! `ON_REFERENCE` is defined when it is built against those, to leave out what would crash them.
//! A program whose name starts with `own_` is for our library alone. `PROGRAMS=text` picks the
//! programs whose path holds that text.

use std::path::{Path, PathBuf};
use std::process::Command;

use spirant_testing::skip;
use tempfile::TempDir;

use crate::{crate_folder, library_folder};

const REFERENCE_LIBRARIES: [&str; 7] = [
    "shaderc",
    "glslang",
    "SPIRV",
    "glslang-default-resource-limits",
    "SPIRV-Tools-link",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

/// The strictest setting that the C++ headers promise to work in.
const OLD_CPP: &[&str] = &["-std=c++11", "-fno-exceptions", "-fno-rtti"];

struct Program {
    source: PathBuf,
    folder: TempDir,
}

impl Program {
    fn all() -> Vec<Self> {
        if Command::new("c++").arg("--version").output().is_err() {
            skip("there is no C++ compiler");
            return Vec::new();
        }
        let wanted = std::env::var("PROGRAMS").unwrap_or_default();
        let pattern = crate_folder().join("tests/programs/*/*.c*");
        let sources = glob::glob(pattern.to_str().unwrap()).unwrap().map(Result::unwrap);
        let sources = sources.filter(|source| source.to_string_lossy().contains(&wanted));
        sources.map(|source| Self { source, folder: TempDir::new().unwrap() }).collect()
    }

    fn is_c(&self) -> bool {
        self.source.extension().unwrap() == "c"
    }

    fn runs_on_reference(&self) -> bool {
        !self.source.file_name().unwrap().to_string_lossy().starts_with("own_")
    }

    fn compiler(&self, cpp_flags: &[&str]) -> Command {
        let mut compiler = Command::new(if self.is_c() { "cc" } else { "c++" });
        compiler.args(if self.is_c() { &["-std=c11"] } else { cpp_flags });
        compiler.arg("-pthread").arg(&self.source);
        compiler.arg("-o").arg(self.folder.path().join("program"));
        compiler
    }

    fn build_on_ours(&self, cpp_flags: &[&str], flags: &[&str]) {
        let mut compiler = self.compiler(cpp_flags);
        compiler.args(["-Wall", "-Wextra", "-Wpedantic", "-Werror"]).args(flags);
        compiler.arg("-I").arg(crate_folder().join("include"));
        self.output(compiler.arg("-L").arg(library_folder()).arg("-lshaderc_shared"));
    }

    fn build_on_reference(&self, reference: &Path) {
        // The reference has no type information for the classes that a program derives from.
        let mut compiler = self.compiler(&["-std=c++17", "-fno-rtti"]);
        compiler.args(["-DON_REFERENCE", "-Wl,--as-needed"]);
        compiler.arg("-I").arg(reference.join("include")).arg("-L").arg(reference.join("lib"));
        self.output(compiler.args(REFERENCE_LIBRARIES.map(|name| format!("-l{name}"))));
    }

    /// What the built program prints with the libraries of this folder.
    fn run(&self, libraries: &Path) -> String {
        let mut program = Command::new(self.folder.path().join("program"));
        self.output(program.current_dir(&self.folder).env("LD_LIBRARY_PATH", libraries))
    }

    fn output(&self, command: &mut Command) -> String {
        let output = command.output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        let errors = String::from_utf8_lossy(&output.stderr);
        let source = self.source.display();
        assert!(output.status.success(), "{source}: {}\n{printed}{errors}", output.status);
        printed
    }

    fn assert_same(&self, ours: &str, theirs: &str) {
        let source = self.source.display();
        for (line, (ours, theirs)) in (1..).zip(ours.lines().zip(theirs.lines())) {
            assert_eq!(ours, theirs, "{source}: line {line} of the output");
        }
        assert_eq!(ours.lines().count(), theirs.lines().count(), "{source}");
    }

    /// A folder in which each name that the reference's programs load leads to our library.
    fn our_library_under_old_names(&self) -> &Path {
        let library = library_folder().join("libshaderc_shared.so");
        for name in REFERENCE_LIBRARIES {
            for version in ["", ".1", ".16"] {
                let link = self.folder.path().join(format!("lib{name}.so{version}"));
                std::os::unix::fs::symlink(&library, link).unwrap();
            }
        }
        self.folder.path()
    }
}

#[test]
fn each_program_runs_and_prints_what_it_does_on_the_reference() {
    let reference = std::env::var_os("SPIRANT_PEERS").map(PathBuf::from);
    let reference = reference.filter(|folder| folder.join("include/glslang").exists());
    if reference.is_none() {
        skip("`SPIRANT_PEERS` does not name the reference libraries, so nothing is compared");
    }

    for program in Program::all() {
        program.build_on_ours(OLD_CPP, &[]);
        let ours = program.run(library_folder());

        let Some(reference) = reference.as_ref().filter(|_| program.runs_on_reference()) else {
            continue;
        };
        program.build_on_reference(reference);
        let theirs = program.run(&reference.join("lib"));
        program.assert_same(&ours, &theirs);

        // The C interfaces are also compatible in binary.
        if program.is_c() {
            program.assert_same(&program.run(program.our_library_under_old_names()), &theirs);
        }
    }
}

#[test]
#[ignore = "slow"]
fn each_program_is_clean_under_the_sanitizers() {
    for program in Program::all() {
        let flags = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
        program.build_on_ours(&["-std=c++20"], &flags);
        program.run(library_folder());
    }
}

/// Valgrind also sees the accesses of the Rust code, which the sanitizers do not.
#[test]
#[ignore = "slow"]
fn each_program_is_clean_under_valgrind() {
    for program in Program::all() {
        program.build_on_ours(&["-std=c++17"], &[]);
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--quiet", "--error-exitcode=1", "--leak-check=full", "./program"]);
        valgrind.current_dir(&program.folder).env("LD_LIBRARY_PATH", library_folder());
        program.output(&mut valgrind);
    }
}
