//! What holds for the public items as a whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// The module and the name of each public item.
///
/// A public module defines nothing itself, and lists its items with `pub use`. A second path to an
/// item, which starts with `crate::`, does not count.
fn exports() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(folder.join("lib.rs")).unwrap();
    assert!(!root.contains("pub use spirant_"), "the root exports from an internal crate");

    let mut found = Vec::new();
    for line in root.lines().filter_map(|line| line.strip_prefix("pub mod ")) {
        let module = line.trim_end_matches(';');
        let text = fs::read_to_string(folder.join(module).with_extension("rs"))
            .or_else(|_| fs::read_to_string(folder.join(module).join("mod.rs")))
            .unwrap();

        for item in text.split("\npub ").skip(1) {
            let (statement, _) = item.split_once(';').unwrap();
            let path = statement.strip_prefix("use ").expect("only `pub use` is public");
            assert!(!path.contains('*') && !path.contains(" as "), "`{path}` hides a name");
            if path.starts_with("crate::") {
                continue;
            }

            let (_, names) = path.rsplit_once("::").expect("no whole crate is exported");
            for name in names.split([',', '{', '}']).map(str::trim).filter(|name| !name.is_empty())
            {
                found.push((module.to_owned(), name.to_owned()));
            }
        }
    }
    found
}

#[test]
fn no_two_public_types_share_a_name() {
    let mut modules = BTreeMap::new();
    for (module, name) in exports() {
        if name.starts_with(char::is_uppercase)
            && let Some(other) = modules.insert(name.clone(), module.clone())
        {
            panic!("`{other}` and `{module}` both have a `{name}`");
        }
    }
    assert_eq!(modules["Compiler"], "glsl");
    assert_eq!(modules["TargetEnv"], "spirv");
}

#[cfg(all(feature = "asm", feature = "json", feature = "reflect"))]
#[test]
fn each_error_can_be_boxed_and_sent() {
    fn boxed<E: std::error::Error + Clone + Send + Sync + 'static>(error: E) -> String {
        Box::<dyn std::error::Error + Send + Sync>::from(error).to_string()
    }

    let messages = [
        boxed("vulkan".parse::<spirant::TargetEnv>().unwrap_err()),
        boxed(spirant::Compiler::new().set_limit("Max", 1).unwrap_err()),
        boxed(spirant::Compiler::new().compile("a.vert", "]").unwrap_err()),
        boxed(spirant::assemble("Op").unwrap_err()),
        boxed(spirant::disassemble(&[]).unwrap_err()),
        boxed(spirant::validate(&[], Default::default()).unwrap_err()),
        boxed(spirant::link(&[]).unwrap_err()),
        boxed(spirant::reflect(&[]).unwrap_err()),
        boxed(spirant::grammar::GrammarDefinition::from_json("a.json", "").unwrap_err()),
    ];
    assert!(messages.iter().all(|message| !message.is_empty()), "{messages:?}");
}
