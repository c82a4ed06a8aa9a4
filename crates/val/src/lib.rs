//! The SPIR-V validator. It gives spirv-val's verdicts, and any thread may call it on any words.
//!
//! ```
//! use spirant_asm::assemble;
//! use spirant_spirv::{Grammar, TargetEnv};
//! use spirant_val::{Options, validate};
//!
//! let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450";
//! let words = assemble(text.as_bytes(), Grammar::builtin(), &Default::default()).unwrap();
//! assert!(validate(&words, &Options::default()).is_ok());
//!
//! let vulkan = Options::new(TargetEnv::parse("vulkan1.3").unwrap());
//! let error = validate(&words, &vulkan).unwrap_err();
//! assert_eq!(error.instruction.unwrap().text, "OpCapability Linkage");
//! ```
//!
//! There are three steps. `read` fills the tables of `model` from the module's structure.
//! `instructions` visits each instruction once, with its row of operand rules. `flow` and `whole`
//! hold the rules that span many instructions.

#![deny(missing_docs)]

#[macro_use]
mod fault;
#[macro_use]
mod rule;

mod category;
mod error;
mod extended;
mod flow;
mod instructions;
mod model;
mod options;
mod prelude;
mod read;
mod whole;
mod wording;

use spirant_spirv::{Grammar, Module};

pub use category::RuleCategory;
pub use error::{InstructionText, SourceLine, ValidationError};
use fault::Locate;
pub use options::{DescriptorLayout, Limits, Options};

/// Checks a module's words, in either byte order, and gives the first rule that they break.
pub fn validate(words: &[u32], options: &Options) -> Result<(), ValidationError> {
    validate_module(&Module::parse(words, Grammar::builtin())?, options)
}

/// Like [`validate`], for the bytes of a file.
pub fn validate_bytes(bytes: &[u8], options: &Options) -> Result<(), ValidationError> {
    validate_module(&Module::from_bytes(bytes, Grammar::builtin())?, options)
}

/// Like [`validate`], for a module that is already parsed, perhaps with another grammar.
pub fn validate_module(module: &Module<'_>, options: &Options) -> Result<(), ValidationError> {
    if options.target_env.is_webgpu() {
        let target_env = spirant_spirv::TargetEnv::VULKAN_1_1;
        return validate_module(module, &Options { target_env, ..*options });
    }
    check(module, options).map_err(|fault| ValidationError::explain(fault, module, options))
}

fn check(module: &Module<'_>, options: &Options) -> fault::Check {
    let cx = read::read(module, options)?;
    let flow = flow::Flow::new(&cx).about(RuleCategory::ControlFlow)?;
    let uses = instructions::check(&cx, &flow)?;
    flow.check(&cx).about(RuleCategory::ControlFlow)?;
    whole::check(&cx, &uses)?;
    cx.finish().about(RuleCategory::Id)
}
