//! The passes: what each is, what it runs, and its flags on the command line.
//!
//! A new pass is a file beside this one, and here a variant of [`Pass`], an arm of `Pass::run` and
//! a row of [`PASS_FLAGS`].

pub mod calls;
mod canonical;
pub mod capabilities;
mod convert;
mod dead_code;
pub mod dead_globals;
mod exits;
mod flow;
mod functions;
mod handles;
mod inline;
pub mod interfaces;
mod job;
mod logical_copies;
mod loose_form;
mod privates;
mod promote;
mod refused;
mod returns;
mod select;
mod simplify;
mod specialize;
mod strip;
mod unroll;

use crate::error::Result;
use crate::ir::Numbering;
use crate::link::merge::remove_duplicates;
use crate::settings::{KeepDebug, Level, Stages};
pub use convert::Conversion;
pub use job::Job;

/// One pass of the optimizer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// Everything, in the order that works best.
    Optimize(Level),
    /// Only these steps over code.
    Code(Stages),
    /// Removes unused functions, variables, constants and types.
    DeadGlobals,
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
}

impl Pass {
    pub(crate) fn run(&self, job: &mut Job) -> Result<()> {
        let program = &mut job.program;
        match *self {
            Pass::StripDebug(KeepDebug::All) => {}
            Pass::StripDebug(keep) => strip::debug(program, keep == KeepDebug::InterfaceNames),
            Pass::StripNonSemantic => strip::non_semantic(program),
            Pass::SetSpecConstants(ref values) => specialize::set_defaults(program, values)?,
            Pass::FreezeSpecConstants => specialize::freeze(program),
            Pass::TrimInterfaces => interfaces::trim(program),
            Pass::CompactIds => job.numbering = Numbering::default(),
            Pass::CanonicalizeIds => job.numbering = canonical::number(program, job.max_id_bound),
            Pass::Convert(ref conversion) => conversion.run(job)?,

            // The passes below move, add or remove instructions that have a meaning, so they leave
            // a module alone in which that depends on their positions.
            _ if job.is_positional => {}
            Pass::Optimize(level) => {
                let stages = Stages::ALL.unroll(level == Level::Performance);
                functions::run(program, stages, job.preserve);
                dead_globals::run(program, job.preserve);
                job.trims_capabilities = true;
            }
            Pass::Code(stages) => functions::run(program, stages, job.preserve),
            Pass::DeadGlobals => dead_globals::run(program, job.preserve),
            Pass::MergeReturns => exits::merge_returns(program)?,
            Pass::WrapKills => exits::wrap_kills(program),
            Pass::RemoveDuplicates => remove_duplicates(program),
            Pass::FoldSpecConstants => specialize::fold(program),
            Pass::TrimCapabilities => job.trims_capabilities = true,
        }
        Ok(())
    }
}

/// A flag of `spirant opt` that adds passes. It has the names that spirv-opt takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassFlag {
    /// Its names with `, ` or a space between them, and then the name of its value if it takes one.
    pub usage: &'static str,
    /// What it does, in one line. It is empty for a flag that the help leaves out.
    pub help: &'static str,
    /// The passes that it adds.
    pub action: PassAction,
}

/// What a [`PassFlag`] adds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PassAction {
    /// These passes. The flag takes no value.
    Add(&'static [Pass]),
    /// These passes, which do the flag's work among other things. A value after `=` is only a
    /// threshold, and is ignored.
    Cover(&'static [Pass]),
    /// The pass that is read from the flag's value. The text ends the sentence "expected …" if that
    /// fails.
    Parse(fn(&str) -> Option<Pass>, &'static str),
    /// None: the flag is refused, since its pass is not implemented.
    Refuse,
}

const fn flag(usage: &'static str, help: &'static str, passes: &'static [Pass]) -> PassFlag {
    PassFlag { usage, help, action: PassAction::Add(passes) }
}

const fn covered(usage: &'static str, passes: &'static [Pass]) -> PassFlag {
    PassFlag { usage, help: "", action: PassAction::Cover(passes) }
}

const VALUES: Stages = Stages { promote: true, simplify: true, dead_code: true, ..Stages::NONE };
const DEAD_CODE: Stages = Stages { dead_code: true, ..Stages::NONE };

/// Every flag that names a pass, in the order of the help.
pub const PASS_FLAGS: &[PassFlag] = &{
    let mut flags = [OPTIMIZING_FLAGS[0]; OPTIMIZING_FLAGS.len() + convert::FLAGS.len()];
    let (optimizing, converting) = flags.split_at_mut(OPTIMIZING_FLAGS.len());
    optimizing.copy_from_slice(OPTIMIZING_FLAGS);
    converting.copy_from_slice(convert::FLAGS);
    flags
};

#[rustfmt::skip]
const OPTIMIZING_FLAGS: &[PassFlag] = &[
    flag("--strip-debug", "Remove names, lines and sources", &[Pass::StripDebug(KeepDebug::None)]),
    flag("--strip-nonsemantic, --strip-reflect", "Remove non-semantic instructions",
        &[Pass::StripNonSemantic]),
    flag("--compact-ids", "Number ids from 1 without gaps", &[Pass::CompactIds]),
    flag("--canonicalize-ids", "Number ids so that modules compress well",
        &[Pass::CanonicalizeIds]),
    PassFlag {
        usage: "--set-spec-const-default-value LIST",
        help: "Set defaults, as in \"1:100 2:true\"",
        action: PassAction::Parse(
            |text| specialize::parse_defaults(text).map(Pass::SetSpecConstants),
            "pairs such as `1:100 2:true`",
        ),
    },
    flag("--freeze-spec-const", "Make specialization constants plain",
        &[Pass::FreezeSpecConstants]),
    flag("--fold-spec-const-op-composite", "Evaluate what depends on frozen ones",
        &[Pass::FoldSpecConstants]),
    flag("--trim-capabilities", "Remove unused capabilities", &[Pass::TrimCapabilities]),
    flag("--remove-unused-interface-variables", "List only what an entry point uses",
        &[Pass::TrimInterfaces]),
    flag("--merge-return", "Leave each function with one return", &[Pass::MergeReturns]),
    flag("--wrap-opkill", "Move kills that prevent inlining into a function", &[Pass::WrapKills]),
    flag("--remove-duplicates", "Merge equal types and the like", &[Pass::RemoveDuplicates]),

    covered("--inline-entry-points-exhaustive --inline-entry-points-opaque",
        &[Pass::Code(Stages { inline: true, ..Stages::NONE })]),
    covered("--ssa-rewrite --scalar-replacement --private-to-local --convert-local-access-chains \
        --eliminate-local-single-block --eliminate-local-single-store \
        --eliminate-local-multi-store --copy-propagate-arrays --ccp --simplify-instructions \
        --combine-access-chains --eliminate-insert-extract --redundancy-elimination \
        --local-redundancy-elimination --reduce-load-size --strength-reduction",
        &[Pass::Code(VALUES)]),
    covered("--eliminate-dead-branches --cfg-cleanup --merge-blocks --if-conversion",
        &[Pass::Code(Stages { simplify: true, flow: true, ..Stages::NONE })]),
    covered("--loop-unroll", &[Pass::Code(Stages { unroll: true, flow: true, ..VALUES })]),
    covered("--eliminate-dead-inserts --vector-dce", &[Pass::Code(DEAD_CODE)]),
    covered("--eliminate-dead-code-aggressive", &[Pass::Code(DEAD_CODE), Pass::DeadGlobals]),
    covered("--eliminate-dead-functions --eliminate-dead-const --eliminate-dead-variables",
        &[Pass::DeadGlobals]),
    // Every module that is written has had these done to it.
    covered("--unify-const --flatten-decorations", &[Pass::CompactIds]),

    PassFlag {
        usage: "--code-sink --fix-func-call-param --fix-opextinst-opcodes --fix-storage-class \
            --interpolate-fixup --legalize-hlsl --loop-fission --loop-fusion \
            --loop-invariant-code-motion --loop-peeling --loop-peeling-threshold \
            --loop-unroll-partial --loop-unswitch --print-all --remove-dont-inline --time-report \
            --workaround-1209",
        help: "",
        action: PassAction::Refuse,
    },
];
