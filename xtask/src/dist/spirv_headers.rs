//! What SPIRV-Headers installs: the headers, the grammars and the registry.

use std::fs;
use std::path::Path;

use spirant_grammar::Grammar;
use spirant_headers::{Language, headers};

use super::folder::Folder;
use crate::{Result, root};

/// The languages whose headers SPIRV-Headers does not install.
const LEFT_OUT: [Language; 2] = [Language::Java, Language::Rust];

/// Writes `include/spirv` below a folder.
pub fn write(prefix: &Path) -> Result<()> {
    let folder = Folder::new(&prefix.join("include/spirv"));
    for (_, language) in Language::ALL {
        if LEFT_OUT.contains(language) {
            continue;
        }
        for file in headers(Grammar::builtin(), *language) {
            folder.write(&format!("unified1/{}", file.path), &file.text)?;
        }
    }

    for entry in fs::read_dir(root().join("grammar"))? {
        let entry = entry?;
        let name = entry.file_name().display().to_string();
        if name.ends_with(".grammar.json") {
            folder.copy(&entry.path(), &format!("unified1/{name}"))?;
        }
    }
    folder.copy(&root().join("grammar/spir-v.xml"), "spir-v.xml")
}
