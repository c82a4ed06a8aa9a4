//! Generates the built-in grammar tables from the files in `grammar/`.

use std::fs;
use std::path::Path;

use spirant_grammar::Grammar;
use spirant_grammar::definition::GrammarDefinition;

use crate::{Generated, Result, builder, operands, traits};

pub fn generate(folder: &Path) -> Result<Vec<Generated>> {
    let grammar = load(folder)?;
    let registry = fs::read_to_string(folder.join("spir-v.xml"))?;
    Ok(vec![
        ("crates/grammar/src/generated/builtin.rs", grammar.to_rust()),
        ("crates/grammar/src/generated/kinds.rs", kind_ids(&grammar)),
        ("crates/grammar/src/generated/generators.rs", generators(&registry)?),
        ("crates/spirv/src/generated/enums.rs", builder::enums(&grammar)),
        ("crates/spirv/src/generated/methods.rs", builder::methods(&grammar)),
        ("crates/spirv/src/generated/traits.rs", traits::generate(&grammar)?),
        ("crates/opt/src/ir/generated/operands.rs", operands::generate(&grammar)?),
    ])
}

fn load(folder: &Path) -> Result<Grammar> {
    let mut definitions = Vec::new();
    for file in fs::read_dir(folder)? {
        let name = file?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".grammar.json") {
            let text = fs::read_to_string(folder.join(&name))?;
            let definition = GrammarDefinition::from_json(&name, &text);
            definitions.push(
                definition.map_err(|error| format!("{name}, byte {}: {error}", error.offset))?,
            );
        }
    }

    // The core grammar has no stem, and so comes first.
    definitions.sort_by(|a, b| a.stem.cmp(&b.stem));
    let (core, sets) = definitions
        .split_first()
        .filter(|(core, _)| core.stem.is_none())
        .ok_or("no core grammar")?;
    Ok(Grammar::from_scratch(core, sets)?)
}

fn kind_ids(grammar: &Grammar) -> String {
    let mut out = String::from("#[allow(non_upper_case_globals)]\nimpl crate::KindId {\n");
    for kind in grammar.core().kinds() {
        let name = kind.name();
        out += &format!("    /// The operand kind `{name}`.\n");
        out += &format!("    pub const {name}: Self = Self({});\n", kind.id().0);
    }
    out + "}\n"
}

/// The tool names of the registry, a line for each number.
fn generators(registry: &str) -> Result<String> {
    let mut names: Vec<String> = Vec::new();
    let document = roxmltree::Document::parse(registry)?;
    for node in document.descendants().filter(|node| node.has_tag_name("id")) {
        let number: usize = node.attribute("value").ok_or("a generator has no value")?.parse()?;
        names.resize(names.len().max(number + 1), String::new());
        let words: Vec<&str> =
            ["vendor", "tool"].iter().filter_map(|key| node.attribute(*key)).collect();
        names[number] = words.join(" ");
    }
    let lines: String =
        names.iter().map(|name| format!("    {:?},\n", format!("{name}\n"))).collect();
    Ok(format!("pub const NAMES: &str = concat!(\n{lines});\n"))
}
