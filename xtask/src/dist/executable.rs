//! The executable that goes into the archives and the wheels.

use std::path::PathBuf;
use std::process::Command;

use crate::Result;
use crate::cargo::{EXECUTABLE, build_for, output};
use crate::target::{System, Target};

/// Builds the executable, and gives its path.
pub fn build(target: &Target, profile: &str) -> Result<PathBuf> {
    let flags: &[&str] = match target.system {
        // `crates/cli/build.rs` links for a quick start, but only where it can run the result.
        System::Linux if target.is_host => &[],
        System::Linux => &["-Ctarget-feature=+crt-static", "-Crelocation-model=static"],
        // Windows comes without Visual C++'s runtime.
        System::Msvc => &["-Ctarget-feature=+crt-static"],
        _ => &[],
    };
    Ok(build_for(target, profile, EXECUTABLE, flags)?.join(target.program("spirant")))
}

/// The same, for other machines. On Linux it loads no library, so any distribution runs it.
pub fn portable(target: &Target, profile: &str) -> Result<PathBuf> {
    let executable = build(target, profile)?;
    if target.system == System::Linux
        && output(Command::new("readelf").arg("--dynamic").arg(&executable))?.contains("NEEDED")
    {
        let advice = "Install glibc's static libraries, and run `cargo clean -p spirant-cli`";
        return Err(format!("the executable needs this machine's C library. {advice}").into());
    }
    Ok(executable)
}
