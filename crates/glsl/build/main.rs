//! Compiles `builtins/*.def` into static tables that hold no pointers, so that a process pays
//! nothing for them. `docs/builtins.md` describes the format.
//!
//! The steps are `source` (text to lines), `expand` (names and alternatives), `parse` (lines to
//! the typed `rows`) and `emit` (rows to Rust, in the pools of `tables`).

mod cursor;
mod emit;
mod expand;
#[path = "../src/builtins/hash.rs"]
mod hash;
mod parse;
mod rows;
mod source;
mod tables;
mod vocabulary;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs, io};

use source::File;

fn main() -> io::Result<ExitCode> {
    println!("cargo::rerun-if-changed=builtins");
    match compile(&read_definitions()?) {
        Ok(rust) => {
            let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
            fs::write(out.join("tables.rs"), rust)?;
            Ok(ExitCode::SUCCESS)
        }
        Err(error) => {
            println!("cargo::error={error}");
            Ok(ExitCode::FAILURE)
        }
    }
}

/// The definition files, in the order of their names.
fn read_definitions() -> io::Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in fs::read_dir("builtins")? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "def") {
            let text = fs::read_to_string(&path)?;
            files.push(File { name: path.display().to_string(), text });
        }
    }
    files.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(files)
}

/// The Rust source of the tables.
fn compile(files: &[File]) -> source::Result<String> {
    let lines = expand::plain_lines(files)?;
    Ok(emit::rust(&parse::rows(&lines)?))
}
