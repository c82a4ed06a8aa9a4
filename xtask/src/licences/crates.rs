//! The crates that a build links, and the licence files in their sources.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::{Build, Part, read};
use crate::cargo::{output, packages};
use crate::target::Target;
use crate::{Result, root};

/// How the names of licence files start, in lower case.
const FILE_NAMES: [&str; 6] = ["license", "licence", "unlicense", "copying", "copyright", "notice"];

/// What `cargo metadata` says of each crate that is linked in, by its name and version.
pub fn linked(builds: &[Build], target: &Target) -> Result<BTreeMap<String, Value>> {
    let mut linked = BTreeMap::new();
    for (manifest, selection) in builds {
        // Only `cargo tree` settles the features as a build does.
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"]);
        cargo.args(["--target", &target.triple]).args(*selection);
        let tree = output(cargo.arg("--manifest-path").arg(manifest))?;

        let arguments = ["--locked", "--all-features", "--filter-platform", &target.triple];
        let known = packages(manifest, &arguments)?;
        for line in tree.lines().filter(|line| !line.is_empty()) {
            let wanted = line.split(" (").next().unwrap_or(line);
            let package = known.iter().find(|package| title(package) == wanted);
            let package = package.ok_or_else(|| format!("Cargo has no sources of {wanted}"))?;
            linked.insert(wanted.to_owned(), package.clone());
        }
    }
    Ok(linked)
}

/// Whether a crate is in this repository.
pub fn is_ours(package: &Value) -> bool {
    package["source"].is_null()
}

fn field<'a>(package: &'a Value, key: &str) -> &'a str {
    package[key].as_str().unwrap_or_default()
}

/// The name and version, as `cargo tree` writes them.
fn title(package: &Value) -> String {
    format!("{} v{}", field(package, "name"), field(package, "version"))
}

pub fn part(package: &Value) -> Result<Part> {
    let licence = field(package, "license");
    let mut notice = format!("{}\nLicense: {licence}", title(package));
    let manifest = Path::new(field(package, "manifest_path"));
    let mut licence_texts = texts_in(&manifest.with_file_name(""))?;

    // Unlike the MIT licence, the Apache licence names no holder, so any copy of it is the text.
    if licence_texts.is_empty() {
        if licence.contains(" AND ") || !licence.split(" OR ").any(|name| name == "Apache-2.0") {
            return Err(format!("{} has no text for its licence", title(package)).into());
        }
        notice += "\nIts sources have no licence file. It is used under the Apache 2.0 licence.";
        licence_texts.push(read(&root().join("LICENSE-APACHE"))?);
    }
    Ok(Part { notice, licence_texts })
}

/// The licence files in a folder, and in one such as `LICENSES` below it.
fn texts_in(folder: &Path) -> Result<Vec<String>> {
    let is_licence = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        FILE_NAMES.iter().any(|start| name.starts_with(start))
    };
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();

    let mut texts = Vec::new();
    for path in paths.iter().filter(|path| is_licence(folder) || is_licence(path)) {
        if path.is_dir() {
            texts.extend(texts_in(path)?);
        } else {
            texts.push(read(path)?);
        }
    }
    Ok(texts)
}

#[test]
fn only_the_apache_licence_needs_no_file_in_the_sources() {
    let manifest = root().join("grammar/Cargo.toml");
    let bare = root().join("sdk/Cargo.toml");
    let texts = |licence: &str, manifest: &Path| {
        let package = serde_json::json!({ "license": licence, "manifest_path": manifest });
        part(&package).map(|part| part.licence_texts.concat())
    };
    assert!(texts("MIT", &manifest).unwrap().contains("Khronos"));
    assert!(texts("MIT OR Apache-2.0", &bare).unwrap().contains("Apache License"));
    assert!(texts("MIT", &bare).is_err());
    assert!(texts("Zlib AND MIT OR Apache-2.0", &bare).is_err());
}

#[test]
fn the_crates_are_those_of_the_features() {
    let manifest = root().join("Cargo.toml");
    let names = |features: &str| -> Vec<String> {
        let selection = ["-p", "spirant", "--no-default-features", "--features", features];
        let linked = linked(&[(&manifest, &selection)], &Target::host().unwrap()).unwrap();
        linked.values().map(|package| field(package, "name").to_owned()).collect()
    };
    let with_wgsl = names("wgsl");
    let has = |name: &str| with_wgsl.iter().any(|linked| linked == name);
    assert!(has("naga") && has("thiserror"));
    assert!(!has("thiserror-impl"), "a macro is not linked in");
    assert!(!has("proptest"), "nor is a dependency of the tests");
    assert!(!names("val").contains(&"naga".to_owned()));
}
