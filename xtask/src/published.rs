//! Tests that each published crate has what a registry and its users need.

use std::fs;
use std::path::Path;

use crate::{cargo, grammar, root};

/// Asserts that `path` is a link to a file of the repository. `cargo package` follows it.
fn assert_links_to(path: &Path, original: &str) {
    let link = format!("../../{original}");
    let text = fs::read_to_string(path).unwrap_or_default();
    // Where Git makes no links, it writes the link's target into a plain file.
    let is_right = text == link || text == fs::read_to_string(root().join(original)).unwrap();
    assert!(is_right, "run `ln -s {link} {}`", path.display());
}

#[test]
fn each_published_crate_has_its_licences_and_metadata() {
    for package in cargo::packages(&root().join("Cargo.toml"), &["--no-deps"]).unwrap() {
        let name = &package["name"];
        // Cargo packs even the crates that are not published.
        for dependency in package["dependencies"].as_array().unwrap() {
            let needs_version = dependency["path"].is_string() && dependency["kind"] != "dev";
            let lacks_version = needs_version && dependency["req"] == "*";
            assert!(!lacks_version, "{name} gives no version for {}", dependency["name"]);
        }
        if package["publish"].as_array().is_some_and(Vec::is_empty) {
            continue;
        }

        for key in ["description", "license", "readme", "rust_version"] {
            assert!(package[key].is_string(), "{name} has no {key}");
        }
        for key in ["keywords", "categories"] {
            assert!(package[key][0].is_string(), "{name} has no {key}");
        }
        let manifest = Path::new(package["manifest_path"].as_str().unwrap());
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            assert_links_to(&manifest.with_file_name(licence), licence);
        }
    }
}

#[test]
fn the_licence_of_the_grammar_goes_with_what_is_generated_from_it() {
    for (path, _) in grammar::generate(&root().join("grammar")).unwrap() {
        let (folder, _) = path.split_once("/src/").unwrap();
        assert_links_to(&root().join(folder).join("LICENSE-SPIRV-GRAMMAR"), "grammar/LICENSE");
    }
}
