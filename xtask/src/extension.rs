//! `cargo xtask extension`: the package for VS Code. It needs Node.js.

use std::fs;

use crate::cargo::{output, target_folder};
use crate::npm::{install_locked, npm};
use crate::{Result, root};

pub fn pack() -> Result<()> {
    let folder = root().join("editors/vscode");
    install_locked(&folder)?;
    output(npm(&folder).args(["run", "package"]))?;

    let dist = target_folder()?.join("dist");
    let file = dist.join(format!("spirant-{}.vsix", env!("CARGO_PKG_VERSION")));
    fs::create_dir_all(dist)?;
    fs::copy(folder.join("spirant.vsix"), &file)?;
    println!("wrote {}", file.display());
    Ok(())
}

#[test]
fn the_extension_has_the_version_of_the_crates() {
    let manifest = fs::read_to_string(root().join("editors/vscode/package.json")).unwrap();
    let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
