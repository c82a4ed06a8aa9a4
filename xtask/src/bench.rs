//! `cargo xtask bench`: builds the release and the package in `bench/`, and runs that with the
//! other arguments.

use std::process::Command;

use crate::cargo::build_release;
use crate::{Result, root};

pub fn run() -> Result<()> {
    // The benchmark finds the executable and the library beside itself.
    let target = build_release()?;
    let mut bench = Command::new(env!("CARGO"));
    bench.args(["run", "--release", "--locked"]);
    bench.arg("--manifest-path").arg(root().join("bench/Cargo.toml"));
    bench.arg("--target-dir").arg(target);
    let status = bench.arg("--").args(std::env::args_os().skip(2)).status()?;
    std::process::exit(status.code().unwrap_or(1))
}
