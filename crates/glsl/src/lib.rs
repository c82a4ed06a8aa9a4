//! GLSL from a syntax tree to SPIR-V: the checker, the linker and the code generator.

mod builtins;
mod ir;
mod options;

pub use options::{Options, Outcome, StageModule, Unit};
use spirant_syntax::{Includer, Report};

/// Checks the units, links those of each stage, and generates a module for each stage.
pub fn compile(_units: Vec<Unit>, _options: &Options, _includer: &mut dyn Includer) -> Outcome {
    Outcome { modules: Vec::new(), reports: vec![Report::error("compiling GLSL is not implemented yet")] }
}

/// The preprocessed text of a unit, unless there was an error.
pub fn preprocess(_unit: Unit, _options: &Options, _includer: &mut dyn Includer) -> (Option<String>, Vec<Report>) {
    (None, vec![Report::error("preprocessing GLSL is not implemented yet")])
}

/// Each limit's name in a `.conf` file, and its default.
pub fn default_limits() -> impl Iterator<Item = (&'static str, i32)> {
    std::iter::empty()
}
