//! Rewrites the ways out of functions on request. `-O` needs neither pass, as its inlining takes
//! any function.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{FunctionControl, Op};

use super::calls::callees;
use super::{loose_form, returns};
use crate::error::{Error, Result};
use crate::ir::operands::OpFunction;
use crate::ir::{Arg, Block, Function, Id, NONE, Program, arrange};

/// Leaves each function with one return.
pub fn merge_returns(program: &mut Program) -> Result<()> {
    program.with_functions(|program, functions| {
        for (number, function) in (1..).zip(functions) {
            let count = function.blocks.iter().filter(|block| block.returns(program)).count();
            if function.is_frozen || count < 2 {
                continue;
            }

            loose_form::enter(program, function);
            if !returns::unify(program, function) {
                return Err(Error::Option(format!(
                    "the returns of function {number} cannot be merged: a pointer or a handle \
                     would have to be stored"
                )));
            }
            loose_form::leave(program, function);
        }
        Ok(())
    })
}

/// Moves each kill that a continue construct can reach into a function of its own, so that the rest
/// can be inlined.
pub fn wrap_kills(program: &mut Program) {
    program.with_functions(|program, functions| {
        let reached = called_from_continue_constructs(program, functions);
        let mut wrappers = Vec::new();
        for function in functions.iter_mut() {
            // What is not to be inlined can keep its kills. That includes an earlier wrapper.
            let control = program.get(function.id, OpFunction::FUNCTION_CONTROL);
            let is_inlined = !function.is_frozen && !control.contains(FunctionControl::DontInline);
            if is_inlined && reached.contains(&function.id) {
                wrap_kills_of(program, function, &mut wrappers);
            }
        }
        functions.append(&mut wrappers);
    });
}

/// `wrappers` has at most one function for each kind of kill.
fn wrap_kills_of(program: &mut Program, function: &mut Function, wrappers: &mut Vec<Function>) {
    let ty = program[function.id].ty;
    for block in &mut function.blocks {
        let op @ (Op::Kill | Op::TerminateInvocation) = program[block.exit].op else {
            continue;
        };
        let wrapper = match wrappers.iter().find(|known| program[known.blocks[0].exit].op == op) {
            Some(known) => known.id,
            None => wrappers.push_mut(function_that_ends_with(program, op)).id,
        };
        let void = program[wrapper].ty;
        block.insts.push(program.add_at(block.exit, Op::FunctionCall, void, &[wrapper.into()]));

        // The call never comes back, so any value will do.
        if program[ty].op == Op::TypeVoid {
            program.rewrite(block.exit, Op::Return, &[]);
        } else {
            let result = program.undef(ty);
            program.rewrite(block.exit, Op::ReturnValue, &[result.into()]);
        }
    }
}

/// The functions that a continue construct calls, directly or through others.
fn called_from_continue_constructs(
    program: &mut Program,
    functions: &mut [Function],
) -> FxHashSet<Id> {
    let mut pending = Vec::new();
    for function in functions.iter_mut() {
        if function.is_frozen || !function.blocks.iter().any(Block::is_loop) {
            continue;
        }
        loose_form::enter(program, function);
        let nests = arrange(program, function).nests;
        let blocks = function.blocks.iter().zip(nests).filter(|(_, nest)| nest.is_in_continue);
        pending.extend(callees(program, blocks.flat_map(|(block, _)| block.code())));
        loose_form::leave(program, function);
    }

    let by_id: FxHashMap<Id, &Function> =
        functions.iter().map(|function| (function.id, function)).collect();
    let mut reached = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if reached.insert(id)
            && let Some(function) = by_id.get(&id)
        {
            pending.extend(callees(program, function.code()));
        }
    }
    reached
}

fn function_that_ends_with(program: &mut Program, exit: Op) -> Function {
    let void = program.intern(Op::TypeVoid, NONE, &[]);
    let ty = program.intern(Op::TypeFunction, NONE, &[void.into()]);
    let id =
        program.add(Op::Function, void, &[Arg::Word(FunctionControl::DontInline.0), ty.into()]);
    program[id].is_global = true;

    let block =
        Block { label: program.label(), exit: program.add(exit, NONE, &[]), ..Block::default() };
    Function { id, blocks: vec![block], ..Function::default() }
}
