//! The SDK: the executable, the libraries and the headers under the names of the old tools, with
//! the files by which build systems find them. `docs/sdk.md` describes it.

pub mod archive;
pub mod executable;
mod folder;
mod libraries;
mod packages;
pub mod sources;
pub mod spirv_headers;

use std::path::Path;

use crate::target::{System, Target};
use crate::{Result, root};
use folder::Folder;

const DOCUMENTS: &str = "share/doc/spirant";

/// What to build for, and with which of Cargo's profiles.
pub struct Recipe {
    target: Target,
    profile: String,
}

impl Recipe {
    /// Reads `[PROFILE] [--target TRIPLE]`.
    pub fn parse(arguments: &[&str]) -> Result<Self> {
        let (target, rest) = match arguments {
            [rest @ .., "--target", triple] | ["--target", triple, rest @ ..] => {
                (Target::new(triple)?, rest)
            }
            _ => (Target::host()?, arguments),
        };
        if target.system == System::Wasm {
            return Err("there is no SDK for WebAssembly".into());
        }
        match rest {
            [] => Ok(Self { target, profile: "release".to_owned() }),
            [profile] if !profile.starts_with('-') => {
                Ok(Self { target, profile: (*profile).to_owned() })
            }
            _ => Err("expected [PROFILE] [--target TRIPLE]".into()),
        }
    }
}

/// `cargo xtask sdk`: writes the SDK into a new folder, on this machine's C library.
pub fn sdk(path: &Path, recipe: &Recipe) -> Result<()> {
    if path.exists() {
        return Err(format!("{} exists already", path.display()).into());
    }
    lay_out(path, recipe, &executable::build(&recipe.target, &recipe.profile)?, None)
}

fn lay_out(path: &Path, recipe: &Recipe, executable: &Path, sysroot: Option<&Path>) -> Result<()> {
    let sdk = Folder::new(path);
    executable::add(&sdk, recipe, executable)?;
    libraries::add(&sdk, recipe, sysroot)?;
    sdk.copy_folder("crates/shaderc/include", "include")?;
    spirv_headers::write(path)?;
    packages::add(&sdk, recipe.target.system)?;

    sdk.copy_folder("docs", &format!("{DOCUMENTS}/docs"))?;
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        sdk.copy(&root().join(file), &format!("{DOCUMENTS}/{file}"))?;
    }
    sdk.copy(&root().join("grammar/LICENSE"), &format!("{DOCUMENTS}/LICENSE-SPIRV-GRAMMAR"))
}

#[test]
fn a_recipe_has_a_profile_and_a_target_in_either_order() {
    let parse = |line: &str| {
        let recipe = Recipe::parse(&line.split_whitespace().collect::<Vec<_>>()).ok()?;
        Some((recipe.profile, recipe.target.system))
    };
    assert_eq!(parse("").unwrap().0, "release");
    assert_eq!(parse("dev --target x86_64-pc-windows-gnu"), Some(("dev".into(), System::MinGw)));
    assert_eq!(parse("--target aarch64-apple-darwin dev"), Some(("dev".into(), System::MacOs)));
    for wrong in ["--target", "--release", "dev quick", "--target wasm32-unknown-unknown"] {
        assert_eq!(parse(wrong), None, "{wrong}");
    }
}
