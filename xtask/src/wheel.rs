//! `cargo xtask wheel`: the Python package with the executable, from `python/`. It needs maturin,
//! and on Linux ziglang, in the Python that is on `PATH`.

use std::fs;
use std::process::Command;

use crate::cargo::{EXECUTABLE, output, target_folder};
use crate::dist::executable;
use crate::target::{System, Target};
use crate::{Result, licences, root};

pub fn build(profile: &str) -> Result<()> {
    let package = root().join("python");
    let target = Target::host()?;

    let builds = [(&*root().join("Cargo.toml"), EXECUTABLE), (&*package.join("Cargo.toml"), &[])];
    licences::write_all(&builds, &target, &package)?;

    // pip puts these beside the interpreter, so the command starts without Python.
    let scripts = package.join("spirant.data/scripts");
    fs::create_dir_all(&scripts)?;
    fs::copy(executable::portable(&target, profile)?, scripts.join(target.program("spirant")))?;

    let dist = target_folder()?.join("dist");
    let mut maturin = Command::new("maturin");
    maturin.current_dir(&package).args(["build", "--profile", profile]);
    maturin.arg("--target-dir").arg(target_folder()?).arg("--out").arg(&dist);
    if target.system == System::Linux {
        // Zig links to glibc 2.17, whatever this machine has.
        maturin.args(["--zig", "--compatibility", "manylinux2014"]);
    }
    output(&mut maturin)?;
    println!("wrote the wheel into {}", dist.display());
    Ok(())
}

#[test]
fn the_packages_have_the_version_of_the_crates() {
    let version = env!("CARGO_PKG_VERSION");
    let lines = [
        ("python/Cargo.toml", format!("\nversion = \"{version}\"")),
        ("web/package/package.json", format!("\"version\": \"{version}\"")),
    ];
    for (file, line) in lines {
        assert!(fs::read_to_string(root().join(file)).unwrap().contains(&line), "{file}");
    }
}
