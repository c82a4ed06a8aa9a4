//! The system that a build is for, which need not be the one that it runs on.

use std::env;
use std::process::Command;

use crate::Result;
use crate::cargo::output;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum System {
    /// With glibc.
    Linux,
    MacOs,
    Msvc,
    MinGw,
    Wasm,
}

#[derive(Clone)]
pub struct Target {
    /// Rust's name, such as `x86_64-pc-windows-msvc`.
    pub triple: String,
    pub system: System,
    pub is_host: bool,
}

impl Target {
    pub fn host() -> Result<Self> {
        Self::new(&rustc_prints("host-tuple")?)
    }

    pub fn new(triple: &str) -> Result<Self> {
        let system = match triple.split_once('-') {
            Some((_, "unknown-linux-gnu")) => System::Linux,
            Some((_, "apple-darwin")) => System::MacOs,
            Some((_, "pc-windows-msvc")) => System::Msvc,
            Some((_, "pc-windows-gnu")) => System::MinGw,
            Some(("wasm32", "unknown-unknown")) => System::Wasm,
            _ => return Err(format!("there is no release for {triple}").into()),
        };
        let is_host = triple == rustc_prints("host-tuple")?;
        Ok(Self { triple: triple.to_owned(), system, is_host })
    }

    pub fn processor(&self) -> &str {
        self.triple.split('-').next().unwrap_or_default()
    }

    pub fn is_windows(&self) -> bool {
        matches!(self.system, System::Msvc | System::MinGw)
    }

    /// The name of a program's file.
    pub fn program(&self, stem: &str) -> String {
        if self.is_windows() { format!("{stem}.exe") } else { stem.to_owned() }
    }

    /// The GCC through which Cargo links for Linux or MinGW.
    pub fn gcc(&self) -> Command {
        let usual = match self.system {
            System::MinGw => format!("{}-w64-mingw32-gcc", self.processor()),
            _ => "cc".to_owned(),
        };
        Command::new(self.setting("LINKER").unwrap_or(usual))
    }

    /// One of Cargo's variables for this target.
    pub fn setting(&self, key: &str) -> Option<String> {
        let name = self.triple.to_uppercase().replace('-', "_");
        env::var(format!("CARGO_TARGET_{name}_{key}")).ok()
    }
}

/// The answer of `rustc --print`.
pub fn rustc_prints(what: &str) -> Result<String> {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    Ok(output(Command::new(rustc).args(["--print", what]))?.trim().to_owned())
}
