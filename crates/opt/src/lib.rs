//! The SPIR-V optimizer and linker.
//!
//! ```
//! use spirant_asm::{AssembleOptions, assemble};
//! use spirant_opt::{KeepDebug, Level, OptimizeOptions, optimize};
//! use spirant_spirv::Grammar;
//!
//! let text = r#"OpCapability Shader  OpMemoryModel Logical GLSL450
//!     OpEntryPoint Vertex %main "main"
//!     %void = OpTypeVoid  %type = OpTypeFunction %void  %unused = OpTypeFloat 32
//!     %main = OpFunction %void None %type  %entry = OpLabel  OpReturn  OpFunctionEnd"#;
//! let words = assemble(text.as_bytes(), Grammar::builtin(), &AssembleOptions::default())?;
//!
//! let options = OptimizeOptions::level(Level::Performance, KeepDebug::None);
//! assert_eq!(optimize(&words, &options)?.len(), words.len() - 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

mod error;
mod ir;
mod link;
mod options;
mod passes;
mod settings;
mod validate;
mod watcher;

use spirant_spirv::{Grammar, Module};

pub use error::{OptimizeError, Result};
use ir::Program;
pub use link::{LinkOptions, link, link_named};
pub use options::{DEFAULT_MAX_ID_BOUND, OptimizeOptions};
use passes::Job;
pub use passes::{
    Aggregates, Components, Conversion, LiveInputs, PASS_FLAGS, Packing, Pass, PassAction,
    PassFlag, Rewrite, WebGpuStep, live_inputs, passes_of_flag,
};
pub use settings::{KeepDebug, Level, Preserve};
pub use watcher::{NamedStep, Watcher};

/// Transforms a valid module, and validates the result unless the options say otherwise.
pub fn optimize(words: &[u32], options: &OptimizeOptions) -> Result<Vec<u32>> {
    optimize_module(&Module::parse(words, Grammar::builtin())?, options)
}

/// Like [`optimize`], for a module that has been parsed, perhaps with another grammar.
pub fn optimize_module(module: &Module<'_>, options: &OptimizeOptions) -> Result<Vec<u32>> {
    optimize_watched(module, options, &mut |_| Ok(()))
}

/// Like [`optimize_module`], and calls `watch` before the first pass and after each. An error that
/// it gives ends the run.
pub fn optimize_watched(
    module: &Module<'_>,
    options: &OptimizeOptions,
    watch: &mut dyn FnMut(&Progress<'_>) -> Result<()>,
) -> Result<Vec<u32>> {
    let words = run_passes(module, options, watch)?;
    if let Some(rules) = &options.validation {
        validate::check_result(&words, module, &options.passes, rules)?;
    }
    Ok(words)
}

/// A module between two passes.
pub struct Progress<'a> {
    job: &'a Job,
    input: &'a Module<'a>,
    done: &'a [Pass],
}

impl Progress<'_> {
    /// How many passes have run.
    pub fn passes_done(&self) -> usize {
        self.done.len()
    }

    /// The module as it is now.
    pub fn words(&self) -> Result<Vec<u32>> {
        self.job.write(self.input.grammar())
    }

    /// Validates the module as it is now.
    pub fn validate(&self, rules: &spirant_val::Options) -> Result<()> {
        validate::check_result(&self.words()?, self.input, self.done, rules)
    }
}

fn run_passes(
    input: &Module<'_>,
    options: &OptimizeOptions,
    watch: &mut dyn FnMut(&Progress<'_>) -> Result<()>,
) -> Result<Vec<u32>> {
    let mut program = Program::from_module(input)?;
    program.is_verified = validate::wants_verifier(input);
    program.verify(&"reading");

    let mut job = Job::new(program, options.preserve, options.max_id_bound);
    watch(&Progress { job: &job, input, done: &[] })?;
    for (index, pass) in options.passes.iter().enumerate() {
        pass.run(&mut job)?;
        job.program.verify(pass);
        watch(&Progress { job: &job, input, done: &options.passes[..=index] })?;
    }
    job.write(input.grammar())
}
