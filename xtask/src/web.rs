//! `cargo xtask web`: the npm archive and the playground, from the workspaces in `web/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cargo::{output, target_folder};
use crate::npm::{install_locked, npm};
use crate::target::Target;
use crate::{Result, licences, root};

const WASM: &str = "wasm32-unknown-unknown";

/// The crates whose WebAssembly the npm package holds.
const PACKAGE_CRATES: [&str; 3] = ["spirant-compiler", "spirant-tools", "spirant-wgsl"];
const PLAYGROUND_CRATE: &str = "spirant-playground";

/// A browser compiles each function whole when it is first called. So small functions are inlined,
/// as `opt-level = "z"` alone would not, and large ones are not, even if they have only one caller.
/// LLVM's bonus for that is fixed, so every other cost is made ten times the usual.
const INLINING: [&str; 3] =
    ["-inline-instr-cost=50", "-inline-call-penalty=250", "-inline-threshold=500"];

pub fn build() -> Result<()> {
    let web = root().join("web");
    let dist = target_folder()?.join("dist");
    fs::create_dir_all(&dist)?;
    install_locked(&web)?;

    let package = web.join("package");
    for name in PACKAGE_CRATES {
        build_wasm(name, &package.join("wasm"))?;
    }
    add_licences(&PACKAGE_CRATES, &package)?;
    output(npm(&package).args(["run", "build"]))?;
    let file = output(npm(&package).args(["pack", "--silent", "--pack-destination"]).arg(&dist))?;
    println!("wrote {}", dist.join(file.trim()).display());

    build_playground(&web.join("playground"), &dist.join("playground"))
}

/// Builds the page, which stands on the package.
fn build_playground(source: &Path, site: &Path) -> Result<()> {
    build_wasm(PLAYGROUND_CRATE, &source.join("generated"))?;
    output(npm(source).args(["run", "build", "--", "--outDir"]).arg(site))?;
    add_licences(&[&PACKAGE_CRATES[..], &[PLAYGROUND_CRATE]].concat(), site)?;
    println!("wrote {}", site.display());
    Ok(())
}

fn manifest() -> PathBuf {
    root().join("web/Cargo.toml")
}

fn cargo(action: &str) -> Result<Command> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([action, "--locked", "--manifest-path"]).arg(manifest());
    cargo.arg("--target-dir").arg(target_folder()?);
    Ok(cargo)
}

/// Writes a crate's WebAssembly, with its JavaScript and types, into a folder. Each crate is built
/// alone, so that it gets no feature that only another asks for.
fn build_wasm(name: &str, folder: &Path) -> Result<()> {
    let mut build = cargo("build")?;
    build.args(["--package", name, "--target", WASM, "--release"]);
    output(build.args(["--config", &format!("target.{WASM}.rustflags={}", rustflags()?)]))?;

    let built = target_folder()?.join(WASM).join("release");
    let module = built.join(name.replace('-', "_")).with_extension("wasm");
    output(cargo("run")?.args(["--package", "bindgen", "--"]).arg(module).arg(folder))?;
    Ok(())
}

/// The flags for rustc, as a list in TOML.
fn rustflags() -> Result<serde_json::Value> {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo"))).ok_or("no home")?;

    // The messages of panics would hold this machine's folders.
    let hidden = [root(), &home].map(|path| format!("--remap-path-prefix={}=", path.display()));
    let inlining = INLINING.map(|option| format!("-Cllvm-args={option}"));
    Ok(hidden.into_iter().chain(inlining).collect())
}

fn add_licences(crates: &[&str], folder: &Path) -> Result<()> {
    let packages: Vec<&str> = crates.iter().flat_map(|name| ["-p", name]).collect();
    licences::write_all(&[(&manifest(), &packages)], &Target::new(WASM)?, folder)
}
