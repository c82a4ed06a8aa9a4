//! The passes: what each is, and what it runs.
//!
//! A new pass is a file beside this one, a variant of [`Pass`], [`Rewrite`] or [`Conversion`] with
//! its arm in `run`, and a row of [`PASS_FLAGS`].

pub mod calls;
mod canonical;
pub mod capabilities;
mod convert;
mod dead_code;
mod dead_functions;
pub mod dead_globals;
mod exits;
mod flag;
mod flag_table;
mod flow;
mod functions;
mod handles;
mod inline;
pub mod interfaces;
mod job;
mod late_uses;
mod legalize;
mod live_globals;
mod load_size;
mod logical_copies;
mod loops;
mod loose_form;
mod privates;
mod promote;
mod refused;
mod returns;
mod rewrite;
mod simplify;
mod sink;
mod specialize;
mod steps;
mod strength;
mod strip;
mod templates;

use spirant_spirv::Op;

use crate::error::Result;
use crate::ir::Numbering;
use crate::link::merge::remove_duplicates;
use crate::settings::{KeepDebug, Level, Preserve};
pub use convert::{
    Aggregates, Components, Conversion, LiveInputs, Packing, WebGpuStep, live_inputs,
};
pub use flag::{PassAction, PassFlag, passes_of_flag};
pub use flag_table::PASS_FLAGS;
pub use job::Job;
pub use rewrite::Rewrite;
use steps::Steps;

/// One pass of the optimizer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// Everything, in the order that works best.
    Optimize(Level),
    /// One kind of rewrite of code.
    Rewrite(Rewrite),
    /// Makes valid SPIR-V of what an HLSL compiler writes before its own legalization.
    LegalizeHlsl,
    /// Gives `OpExtInstWithForwardRefsKHR` to just the instructions that have forward references.
    FixForwardReferences,
    /// Removes unused functions, variables, constants and types.
    DeadGlobals,
    /// Removes only unused functions.
    DeadFunctions,
    /// Removes only the global variables that neither code nor an entry point names.
    DeadVariables,
    /// Removes only unused constants.
    DeadConstants,
    /// Leaves each function with one return.
    MergeReturns,
    /// Moves each kill that a continue construct can reach into a function of its own.
    WrapKills,
    /// Merges equal types, constants, capabilities, extensions and imports.
    RemoveDuplicates,
    /// Keeps no more than this.
    StripDebug(KeepDebug),
    /// Removes non-semantic instructions, and the decorations that only serve reflection of HLSL.
    StripNonSemantic,
    /// Each `SpecId` with its new default, a literal as in assembly text.
    SetSpecConstants(Vec<(u32, String)>),
    /// Each `SpecId` with the words of its new default, the low one first. Any bit makes a Boolean
    /// true.
    SetSpecConstantBits(Vec<(u32, Vec<u32>)>),
    /// Makes each scalar specialization constant a constant of its default value.
    FreezeSpecConstants,
    /// Evaluates the operations and composites whose operands are constants.
    FoldSpecConstants,
    /// Removes capabilities and extensions that nothing needs.
    TrimCapabilities,
    /// Lists in each entry point only the variables that it uses.
    TrimInterfaces,
    /// Numbers ids from 1 without gaps, which is also what happens unless they are made canonical.
    CompactIds,
    /// Numbers ids by what they stand for.
    CanonicalizeIds,
    /// Adapts the module to a device or an API.
    Convert(Conversion),
    /// Changes what the later passes keep although nothing uses it.
    Preserve(Preserve),
}

impl Pass {
    /// Why a valid module may be invalid after this pass, through no fault of the optimizer.
    pub fn risk(&self) -> Option<&'static str> {
        match self {
            Pass::SetSpecConstants(_)
            | Pass::SetSpecConstantBits(_)
            | Pass::FreezeSpecConstants => Some(
                "the input is valid, but not with these values of its specialization constants",
            ),
            Pass::LegalizeHlsl => Some("the module cannot be made legal"),
            Pass::Convert(conversion) => conversion.risk(),
            _ => None,
        }
    }

    pub(crate) fn run(&self, job: &mut Job) -> Result<()> {
        let program = &mut job.program;
        match *self {
            Pass::StripDebug(KeepDebug::All) => {}
            Pass::StripDebug(keep) => strip::debug(program, keep == KeepDebug::InterfaceNames),
            Pass::StripNonSemantic => strip::non_semantic(program),
            Pass::SetSpecConstants(ref values) => specialize::set_defaults(program, values)?,
            Pass::SetSpecConstantBits(ref values) => specialize::set_default_bits(program, values)?,
            Pass::FreezeSpecConstants => specialize::freeze(program),
            Pass::TrimInterfaces => interfaces::trim(program),
            Pass::CompactIds => job.numbering = Numbering::default(),
            Pass::CanonicalizeIds => job.numbering = canonical::number(program, job.max_id_bound),
            Pass::Convert(ref conversion) => conversion.run(job)?,
            Pass::Preserve(preserve) => job.preserve = preserve,

            // The passes below move, add or remove instructions that have a meaning, so they leave
            // a module alone in which that depends on their positions.
            _ if job.is_positional => {}
            Pass::Optimize(level) => {
                let steps = match level {
                    Level::Performance => &Steps::FOR_SPEED,
                    Level::Size => &Steps::FOR_SIZE,
                };
                functions::run(program, steps);
                dead_globals::run(program, job.preserve);
                job.trims_capabilities = true;
            }
            Pass::Rewrite(rewrite) => rewrite.run(program),
            Pass::LegalizeHlsl => legalize::run(job)?,
            Pass::FixForwardReferences => legalize::forward_references::run(program),
            Pass::DeadGlobals => dead_globals::run(program, job.preserve),
            Pass::DeadFunctions => {
                dead_globals::run_on(program, job.preserve, |op| op == Op::Function)
            }
            Pass::DeadVariables => dead_globals::run_on(program, job.preserve, |op| {
                matches!(op, Op::Variable | Op::UntypedVariableKHR)
            }),
            Pass::DeadConstants => dead_globals::remove_constants(program, job.preserve),
            Pass::MergeReturns => exits::merge_returns(program)?,
            Pass::WrapKills => exits::wrap_kills(program),
            Pass::RemoveDuplicates => remove_duplicates(program),
            Pass::FoldSpecConstants => specialize::fold(program),
            Pass::TrimCapabilities => {
                job.trims_capabilities = true;
                job.trims_extensions = true;
            }
        }
        Ok(())
    }
}
