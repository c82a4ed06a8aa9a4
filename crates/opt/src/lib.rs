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

use spirant_spirv::{Grammar, Module};

pub use error::{OptimizeError, Result};
use ir::Program;
pub use link::{LinkOptions, link, link_named};
pub use options::{DEFAULT_MAX_ID_BOUND, OptimizeOptions};
use passes::Job;
pub use passes::{Conversion, PASS_FLAGS, Pass, PassAction, PassFlag};
pub use settings::{KeepDebug, Level, Preserve, Stages};

/// Transforms a valid module, and validates the result unless the options say otherwise.
pub fn optimize(words: &[u32], options: &OptimizeOptions) -> Result<Vec<u32>> {
    optimize_module(&Module::parse(words, Grammar::builtin())?, options)
}

/// Like [`optimize`], for a module that has been parsed, perhaps with another grammar.
pub fn optimize_module(module: &Module<'_>, options: &OptimizeOptions) -> Result<Vec<u32>> {
    let words = run_passes(module, options)?;
    let Some(rules) = &options.validation else { return Ok(words) };
    let Some(fault) = validate::fault_of(&words, module, rules)? else { return Ok(words) };

    // The fault is that of the input, of the values that the caller chose, or of the optimizer.
    validate::check_input(module, rules)?;
    let specializes =
        |pass: &Pass| matches!(pass, Pass::SetSpecConstants(_) | Pass::FreezeSpecConstants);
    let cause = if options.passes.iter().any(specializes) {
        "the input is valid, but not with these values of its specialization constants"
    } else {
        "internal error: the input is valid, but the optimizer made invalid SPIR-V of it"
    };
    Err(OptimizeError::InvalidOutput(cause.into(), fault))
}

fn run_passes(module: &Module<'_>, options: &OptimizeOptions) -> Result<Vec<u32>> {
    let mut program = Program::from_module(module)?;
    program.is_verified = validate::wants_verifier(module);
    program.verify(&"reading");

    let mut job = Job::new(program, options.preserve, options.max_id_bound);
    for pass in &options.passes {
        pass.run(&mut job)?;
        job.program.verify(pass);
    }
    job.finish(module.grammar())
}
