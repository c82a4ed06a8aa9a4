//! Compiles `builtins/*.def` into static tables that hold no pointers, so that a process pays
//! nothing for them.

mod expand;
mod functions;
#[path = "../src/builtins/hash.rs"]
mod hash;
mod rows;
mod tables;

use std::path::PathBuf;
use std::{env, fs};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=builtins");
    let mut paths = fs::read_dir("builtins")?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    let mut expander = expand::Expander::default();
    let mut lines = Vec::new();
    for path in paths {
        lines.extend(expander.file(&fs::read_to_string(path)?));
    }

    // Rows may name what these kinds of row declare, in any file.
    let declares = ["extension", "limit", "scalar", "type", "opaque", "template", "struct"];
    lines.sort_by_key(|line| {
        declares.iter().position(|&kind| kind == line.kind).unwrap_or(declares.len())
    });
    let mut tables = tables::Tables::default();
    for line in &lines {
        rows::add(&mut tables, line);
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("tables.rs"), tables.render())
}
