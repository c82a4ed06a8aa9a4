//! The SPIR-V optimizer and linker.
//!
//! ```
//! use spirant_asm::{AssembleOptions, assemble};
//! use spirant_opt::{DebugInfo, Level, Options, optimize};
//! use spirant_spirv::Grammar;
//!
//! let text = r#"OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %main "main"
//!     %void = OpTypeVoid  %type = OpTypeFunction %void  %unused = OpTypeFloat 32
//!     %main = OpFunction %void None %type  %entry = OpLabel  OpReturn  OpFunctionEnd"#;
//! let words = assemble(text.as_bytes(), Grammar::builtin(), &AssembleOptions::default()).unwrap();
//!
//! let smaller = optimize(&words, &Options::level(Level::Performance, DebugInfo::None)).unwrap();
//! assert_eq!(smaller.len(), words.len() - 3);
//! ```

#![deny(missing_docs)]

mod error;
mod ir;
mod link;
mod options;
mod passes;
mod validate;

use spirant_spirv::{Capability, Grammar, Module};

pub use error::{Error, Result};
use ir::{Numbering, Program};
pub use link::{LinkOptions, link, link_named};
pub use options::{DEFAULT_MAX_ID_BOUND, DebugInfo, Level, Options, Pass, Preserve, Stages};
use passes::{
    canonical, capabilities, dead_globals, exits, functions, interfaces, specialize, strip,
};

/// With these, what an instruction means depends on its neighbours, so nothing is moved or removed.
const POSITIONAL_CAPABILITIES: [Capability; 2] =
    [Capability::LongCompositesINTEL, Capability::SpecConditionalINTEL];

/// Transforms a valid module, and validates the result unless the options say otherwise.
pub fn optimize(words: &[u32], options: &Options) -> Result<Vec<u32>> {
    optimize_module(&Module::parse(words, Grammar::builtin())?, options)
}

/// Like [`optimize`], for a module that has been parsed, perhaps with another grammar.
pub fn optimize_module(module: &Module<'_>, options: &Options) -> Result<Vec<u32>> {
    let words = run_passes(module, options)?;
    let Some(rules) = &options.validation else { return Ok(words) };
    let Some(fault) = validate::fault_of(&words, module, rules)? else { return Ok(words) };
    validate::check_input(module, rules)?;
    let specializes =
        |pass: &Pass| matches!(pass, Pass::SetSpecConstants(_) | Pass::FreezeSpecConstants);
    let cause = if options.passes.iter().any(specializes) {
        "the input is valid, but not with these values of its specialization constants"
    } else {
        "internal error: the input is valid, but the optimizer made invalid SPIR-V of it"
    };
    Err(Error::InvalidOutput(cause.into(), fault))
}

fn run_passes(module: &Module<'_>, options: &Options) -> Result<Vec<u32>> {
    let mut program = Program::from_module(module)?;
    let is_positional =
        POSITIONAL_CAPABILITIES.iter().any(|&capability| program.has_capability(capability));
    let mut numbering = Numbering::Compact;
    let mut trims_capabilities = false;
    let mut canonical_numbers = Vec::new();
    for pass in &options.passes {
        match *pass {
            Pass::Optimize(_) | Pass::Code(_) | Pass::DeadGlobals | Pass::FoldSpecConstants
                if is_positional => {}
            Pass::MergeReturns | Pass::WrapKills | Pass::RemoveDuplicates if is_positional => {}
            Pass::Optimize(level) => {
                functions::run(
                    &mut program,
                    Stages { unroll: level == Level::Performance, ..Stages::ALL },
                    options.preserve,
                );
                dead_globals::run(&mut program, options.preserve);
                trims_capabilities = true;
            }
            Pass::Code(stages) => functions::run(&mut program, stages, options.preserve),
            Pass::DeadGlobals => dead_globals::run(&mut program, options.preserve),
            Pass::MergeReturns => exits::merge_returns(&mut program)?,
            Pass::WrapKills => exits::wrap_kills(&mut program),
            Pass::RemoveDuplicates => link::remove_duplicates(&mut program),
            Pass::StripDebug(DebugInfo::All) => {}
            Pass::StripDebug(keep) => strip::debug(&mut program, keep == DebugInfo::InterfaceNames),
            Pass::StripNonSemantic => strip::non_semantic(&mut program),
            Pass::SetSpecConstants(ref values) => specialize::set_defaults(&mut program, values)?,
            Pass::FreezeSpecConstants => specialize::freeze(&mut program),
            Pass::FoldSpecConstants => specialize::fold(&mut program),
            Pass::TrimCapabilities => trims_capabilities = true,
            Pass::TrimInterfaces => interfaces::trim(&mut program),
            Pass::CompactIds => numbering = Numbering::Compact,
            Pass::CanonicalizeIds => {
                numbering = Numbering::Marks(canonical::number(&mut program, options.max_id_bound));
                canonical_numbers = program.all().map(|inst| (inst, program.mark(inst))).collect();
            }
        }
    }

    // Later passes use the marks for their own ends.
    program.clear_marks();
    for (inst, number) in canonical_numbers {
        program.set_mark(inst, number.unwrap_or(0));
    }

    let words = program.write(module.grammar(), numbering, options.max_id_bound)?;
    if trims_capabilities && !is_positional {
        capabilities::trim(words, module.grammar())
    } else {
        Ok(words)
    }
}
