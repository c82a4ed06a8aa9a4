//! The passes that make one kind of rewrite in the code of functions.

use spirant_spirv::FunctionControl;

use super::dead_code::Removal;
use super::flow::Tidying;
use super::inline::Inlining;
use super::legalize::{arguments, interpolation, pointers};
use super::loops::hoist::Hoisting;
use super::loops::unroll::Unrolling;
use super::promote::Promotion;
use super::simplify::Simplification;
use super::steps::{Extra, MAX_ROUNDS, Steps};
use super::{functions, load_size, privates, strength};
use crate::ir::operands::OpFunction;
use crate::ir::{Function, Program};

/// Each round takes one test out of a loop, and doubles that loop.
const MAX_UNSWITCHING_ROUNDS: usize = 4;

/// One kind of rewrite of code, and no other. Blocks and phis change only where a variant says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rewrite {
    /// Replaces calls with the blocks of their function, unless that returns early.
    Inline,
    /// Does so for the functions that take or give an image or a sampler, however they return.
    InlineOpaque,
    /// Takes `DontInline` from every function.
    AllowInlining,
    /// Moves each private variable that only entry points use into those.
    PrivateToLocal,
    /// Splits each local structure or array of at most this many parts into variables.
    SplitVariables(u32),
    /// Loads and stores a local variable whole, where it has only access chains of constants.
    ConvertAccessChains,
    /// Forwards what is stored in a local variable to the loads in the same block.
    ForwardWithinBlocks,
    /// Replaces each local variable that is stored once, and has no access chain, by its value.
    ForwardSingleStores,
    /// Replaces each local variable that has no access chain by values and phis.
    BuildSsa,
    /// Reads read-only memory in place of its local copy.
    PropagateCopies,
    /// Replaces each value and phi that is known to be a constant by that.
    PropagateConstants,
    /// Applies the rules for single instructions, and removes phis that have one value.
    Simplify,
    /// Joins an access chain to the one that it starts from.
    CombineAccessChains,
    /// Reuses the values that have been computed on every way to an instruction.
    ReuseValues,
    /// Reuses those of the same block.
    ReuseValuesWithinBlocks,
    /// Multiplies and divides by powers of two with shifts.
    ReduceStrength,
    /// Loads single parts of a structure or an array of which less than this percentage is used.
    ReduceLoadSize(u32),
    /// Removes each branch on a constant, and the blocks that only it leads to.
    PruneBranches,
    /// Removes the blocks that control never reaches.
    DropUnreachable,
    /// Joins each block to the one before it, where control has no other way.
    MergeBlocks,
    /// Turns the phis after a selection into `OpSelect`.
    ConvertSelections,
    /// Unrolls the loops that ask for it.
    Unroll,
    /// Gives each of those loops this many copies of its body.
    UnrollBy(u32),
    /// Moves what does not change in a loop to before it.
    HoistInvariants,
    /// Copies a loop for each outcome of a uniform test in it.
    Unswitch,
    /// Moves each read of read-only memory into the branch that uses it.
    Sink,
    /// Removes the instructions, selections and loops that have no effect.
    RemoveDeadCode,
    /// Removes the arithmetic that only unused lanes of vectors depend on.
    RemoveDeadLanes,
    /// Removes each `OpCompositeInsert` whose value is not used.
    RemoveDeadInsertions,
    /// Gives each pointer the storage class and the type of what it is made from.
    FixStorageClasses,
    /// Gives `InterpolateAt…` the input in place of a value that was loaded from it.
    FixInterpolation,
    /// Passes a variable where a call has an access chain.
    FixArguments,
}

impl Rewrite {
    pub(super) fn run(self, program: &mut Program) {
        let none = Steps::NONE;
        let inline = |inlining| Steps { inline: Some(inlining), ..none };
        let promote = |promotion| Steps { promote: Some(promotion), ..none };
        let simplify = |simplification| Steps { simplify: Some(simplification), ..none };
        let remove = |removal| Steps { remove: Some(removal), ..none };
        let unroll = |unrolling| Steps { unroll: Some(unrolling), ..none };
        let extra = |extra| Steps { extra: Some(extra), ..none };

        let steps = match self {
            Rewrite::Inline => inline(Inlining::WithOneReturn),
            Rewrite::InlineOpaque => inline(Inlining::WithHandles),
            Rewrite::SplitVariables(most) => promote(Promotion::Parts(most)),
            Rewrite::ConvertAccessChains => promote(Promotion::AccessChains),
            Rewrite::ForwardWithinBlocks => promote(Promotion::WithinBlocks),
            Rewrite::ForwardSingleStores => promote(Promotion::StoredOnce),
            Rewrite::BuildSsa => promote(Promotion::WholeVariables),
            Rewrite::PropagateCopies => promote(Promotion::Copies),
            Rewrite::PropagateConstants => simplify(Simplification::Constants),
            Rewrite::Simplify => simplify(Simplification::Instructions),
            Rewrite::CombineAccessChains => simplify(Simplification::AccessChains),
            Rewrite::ReuseValues => simplify(Simplification::Redundancy),
            Rewrite::ReuseValuesWithinBlocks => simplify(Simplification::BlockRedundancy),
            Rewrite::PruneBranches => {
                Steps { tidy: Some(Tidying::Decided), ..simplify(Simplification::Branches) }
            }
            // Every pass that follows control flow does this.
            Rewrite::DropUnreachable => none,
            Rewrite::MergeBlocks => Steps { tidy: Some(Tidying::Runs), ..none },
            Rewrite::ConvertSelections => extra(Extra::Selects),
            Rewrite::Unroll => Steps { most_rounds: MAX_ROUNDS, ..unroll(Unrolling::Marked) },
            Rewrite::UnrollBy(factor) => unroll(Unrolling::MarkedBy(factor)),
            Rewrite::HoistInvariants => Steps { hoist: Some(Hoisting::Everything), ..none },
            Rewrite::Unswitch => {
                Steps { most_rounds: MAX_UNSWITCHING_ROUNDS, ..extra(Extra::Unswitching) }
            }
            Rewrite::Sink => extra(Extra::Sinking),
            Rewrite::RemoveDeadCode => remove(Removal::WholeValues),
            Rewrite::RemoveDeadLanes => remove(Removal::Lanes),
            Rewrite::RemoveDeadInsertions => remove(Removal::Insertions),

            // These need not know the flow of control.
            Rewrite::AllowInlining => return allow_inlining(program),
            Rewrite::PrivateToLocal => return privates::move_into_entry_points(program),
            Rewrite::ReduceStrength => return each_function(program, strength::run),
            Rewrite::ReduceLoadSize(percent) => {
                let reduce =
                    |program: &mut _, function: &mut _| load_size::run(program, function, percent);
                return each_function(program, reduce);
            }
            Rewrite::FixStorageClasses => return each_function(program, pointers::run),
            Rewrite::FixInterpolation => return each_function(program, interpolation::run),
            Rewrite::FixArguments => return each_function(program, arguments::run),
        };
        functions::run(program, &steps);
    }
}

/// Changes each function that may be changed.
fn each_function(program: &mut Program, change: impl Fn(&mut Program, &mut Function)) {
    program.with_functions(|program, functions| {
        for function in functions.iter_mut().filter(|function| function.is_open()) {
            change(program, function);
        }
    });
}

fn allow_inlining(program: &mut Program) {
    for index in 0..program.functions.len() {
        let function = program.functions[index].id;
        let control = program.get(function, OpFunction::FUNCTION_CONTROL);
        let allowing = FunctionControl(control.0 & !FunctionControl::DontInline.0);
        program.set(function, OpFunction::FUNCTION_CONTROL, allowing);
    }
}
