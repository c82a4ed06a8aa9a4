//! Gathers the blocks of Rust from the Markdown pages, in a form that rustdoc can compile.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let docs = Path::new("../../docs");
    let mut pages: Vec<PathBuf> = vec!["../../README.md".into(), "released.md".into()];
    pages.extend(["../spirant/README.md".into(), "../macros/README.md".into()]);
    for path in pages.iter().map(PathBuf::as_path).chain([docs]) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    for entry in fs::read_dir(docs)? {
        pages.push(entry?.path());
    }
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.sort();

    let mut modules = String::new();
    for page in pages {
        let tests: String = snippets(&fs::read_to_string(&page)?).map(doctest).collect();
        let name = page.with_extension("").to_string_lossy().to_lowercase();
        let name = name.trim_start_matches(['.', '/']).replace(['-', '/', '\\'], "_");
        modules += &format!("#[doc = {tests:?}]\nmod r#{name} {{}}\n");
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("pages.rs"), modules)?;
    Ok(())
}

/// The blocks of Rust that use the library. Any other block is a piece of spirant's own code.
fn snippets(page: &str) -> impl Iterator<Item = &str> {
    let blocks = page.split("```rust").skip(1).filter_map(|rest| rest.split("```").next());
    blocks.filter(|code| code.contains("spirant"))
}

/// A snippet may use `?`, and a module named `words`. It is compiled and not run.
fn doctest(code: &str) -> String {
    let signature = "fn snippet(words: Vec<u32>) -> Result<(), Box<dyn std::error::Error>>";
    format!("```no_run\n{signature} {{{code}Ok(())\n}}\n```\n")
}
