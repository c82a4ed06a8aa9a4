//! Links the unwinder statically on GNU/Linux. Loading `libgcc_s.so` is a tenth of the time of a small compilation.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_native_gnu = variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    if !is_native_gnu || variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        return;
    }
    let linker = env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into());
    let found = Command::new(linker).arg("-print-file-name=libgcc_eh.a").output();
    if found.is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_file()) {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
