//! The flags of `spirant opt` that name passes.

use super::flag::{PassAction, PassFlag};
use super::{Pass, Rewrite, convert, specialize};
use crate::settings::KeepDebug;

const fn flag(usage: &'static str, help: &'static str, passes: &'static [Pass]) -> PassFlag {
    PassFlag { usage, help, action: PassAction::Add(passes) }
}

/// The row of a flag that makes one kind of rewrite.
macro_rules! rewrite {
    ($usage:literal, $rewrite:ident, $help:literal) => {
        flag($usage, $help, &[Pass::Rewrite(Rewrite::$rewrite)])
    };
}

fn parse_most_parts(text: &str) -> Option<Pass> {
    let most = Some(text.parse().ok()?).filter(|&most| most > 0);
    Some(Pass::Rewrite(Rewrite::SplitVariables(most.unwrap_or(u32::MAX))))
}

fn parse_share(text: &str) -> Option<Pass> {
    let share = text.parse::<f64>().ok().filter(|&share| share >= 0.0)?;
    // Any share above the whole takes every load.
    let percent = if share > 1.0 { 101 } else { (share * 100.0).round() as u32 };
    Some(Pass::Rewrite(Rewrite::ReduceLoadSize(percent)))
}

fn parse_factor(text: &str) -> Option<Pass> {
    let factor = text.parse().ok().filter(|&factor| factor > 0)?;
    Some(Pass::Rewrite(Rewrite::UnrollBy(factor)))
}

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
    flag("--unify-const, --flatten-decorations", "Done to every module", &[]),

    rewrite!("--inline-entry-points-exhaustive", Inline, "Inline what does not return early"),
    rewrite!("--inline-entry-points-opaque", InlineOpaque, "Inline what passes images or samplers"),
    rewrite!("--remove-dont-inline", AllowInlining, "Let every function be inlined"),

    rewrite!("--private-to-local", PrivateToLocal, "Move private variables into entry points"),
    PassFlag {
        usage: "--scalar-replacement[=PARTS]",
        help: "Split local structures and arrays",
        action: PassAction::Tune(parse_most_parts, "a number such as `100`, or 0 for no limit"),
    },
    rewrite!("--convert-local-access-chains", ConvertAccessChains, "Access local variables whole"),
    rewrite!("--eliminate-local-single-block", ForwardWithinBlocks, "Forward stores within blocks"),
    rewrite!("--eliminate-local-single-store", ForwardSingleStores, "Forward what is stored once"),
    rewrite!("--ssa-rewrite, --eliminate-local-multi-store", BuildSsa, "Turn variables into phis"),
    rewrite!("--copy-propagate-arrays", PropagateCopies, "Read arrays in place of their copies"),

    rewrite!("--ccp", PropagateConstants, "Propagate constants"),
    rewrite!("--simplify-instructions, --eliminate-insert-extract", Simplify,
        "Fold and simplify single instructions"),
    rewrite!("--combine-access-chains", CombineAccessChains, "Join nested access chains"),
    rewrite!("--redundancy-elimination", ReuseValues, "Reuse computed values"),
    rewrite!("--local-redundancy-elimination", ReuseValuesWithinBlocks, "Reuse them within blocks"),
    rewrite!("--strength-reduction", ReduceStrength, "Shift for powers of two"),
    PassFlag {
        usage: "--reduce-load-size[=SHARE]",
        help: "Load only the parts that are used",
        action: PassAction::Tune(parse_share, "a share such as `0.9`"),
    },
    rewrite!("--code-sink", Sink, "Move reads into the branch that uses them"),

    rewrite!("--eliminate-dead-branches", PruneBranches, "Remove branches on constants"),
    rewrite!("--cfg-cleanup", DropUnreachable, "Remove unreachable blocks"),
    rewrite!("--merge-blocks", MergeBlocks, "Join straight runs of blocks"),
    rewrite!("--if-conversion", ConvertSelections, "Turn phis into selects"),
    rewrite!("--loop-unroll", Unroll, "Unroll the loops that ask for it"),
    PassFlag {
        usage: "--loop-unroll-partial FACTOR",
        help: "Repeat the bodies of those loops",
        action: PassAction::Parse(parse_factor, "a factor such as `2`"),
    },
    rewrite!("--loop-invariant-code-motion", HoistInvariants, "Move invariants out of loops"),
    rewrite!("--loop-unswitch", Unswitch, "Move uniform tests out of loops"),

    flag("--eliminate-dead-code-aggressive", "Remove all that has no effect",
        &[Pass::Rewrite(Rewrite::RemoveDeadCode), Pass::DeadGlobals]),
    rewrite!("--vector-dce", RemoveDeadLanes, "Remove the work for unused lanes"),
    rewrite!("--eliminate-dead-inserts", RemoveDeadInsertions, "Remove unused insertions"),
    flag("--eliminate-dead-functions", "Remove unused functions", &[Pass::DeadFunctions]),
    flag("--eliminate-dead-variables", "Remove unused global variables", &[Pass::DeadVariables]),
    flag("--eliminate-dead-const", "Remove unused constants", &[Pass::DeadConstants]),

    flag("--legalize-hlsl", "Make the output of an HLSL compiler valid", &[Pass::LegalizeHlsl]),
    rewrite!("--fix-storage-class", FixStorageClasses, "Mend the types of pointers"),
    rewrite!("--interpolate-fixup", FixInterpolation, "Interpolate inputs, not their values"),
    rewrite!("--fix-func-call-param", FixArguments, "Pass variables, not access chains"),
    flag("--fix-opextinst-opcodes", "Mark forward references in debug information",
        &[Pass::FixForwardReferences]),

    PassFlag {
        usage: "--loop-fission --loop-fusion --loop-peeling --loop-peeling-threshold \
            --workaround-1209",
        help: "",
        action: PassAction::Refuse,
    },
];
