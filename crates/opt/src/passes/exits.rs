//! Rewrites the ways out of functions on request. `-O` needs neither pass, as its inlining takes
//! any function.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{FunctionControl, Op};

use super::functions::callees;
use super::{finish, returns};
use crate::error::{Error, Result};
use crate::ir::{Arg, Block, Cfg, Function, Id, NONE, Program};

/// Leaves each function with one return.
pub fn merge_returns(program: &mut Program) -> Result<()> {
    let mut functions = std::mem::take(&mut program.functions);
    for (number, function) in (1..).zip(&mut functions) {
        if function.is_frozen
            || function.blocks.iter().filter(|block| returns::is_return(program, block)).count() < 2
        {
            continue;
        }
        finish::start(program, function);
        if !returns::unify(program, function) {
            return Err(Error::Option(format!(
                "the returns of function {number} cannot be merged: a pointer or a handle would \
                 have to be stored"
            )));
        }
        finish::run(program, function);
    }
    program.functions = functions;
    Ok(())
}

/// Moves each kill that a continue construct can reach into a function of its own, so that the rest
/// can be inlined.
pub fn wrap_kills(program: &mut Program) {
    let mut functions = std::mem::take(&mut program.functions);
    let reached = called_from_continue_constructs(program, &mut functions);
    let mut wrappers: Vec<Function> = Vec::new();
    for function in functions
        .iter_mut()
        .filter(|function| reached.contains(&function.id) && !function.is_frozen)
    {
        if FunctionControl(program.word(function.id, 0)).contains(FunctionControl::DontInline) {
            continue;
        }
        let ty = program[function.id].ty;
        for block in &mut function.blocks {
            let op @ (Op::Kill | Op::TerminateInvocation) = program[block.exit].op else {
                continue;
            };
            let known = wrappers
                .iter()
                .find(|wrapper| program[wrapper.blocks[0].exit].op == op)
                .map(|wrapper| wrapper.id);
            let wrapper =
                known.unwrap_or_else(|| wrappers.push_mut(function_that_ends_with(program, op)).id);
            block.insts.push(program.add_at(
                block.exit,
                Op::FunctionCall,
                program[wrapper].ty,
                &[wrapper.into()],
            ));
            if program[ty].op == Op::TypeVoid {
                program.rewrite(block.exit, Op::Return, &[]);
            } else {
                let result = program.undef(ty);
                program.rewrite(block.exit, Op::ReturnValue, &[result.into()]);
            }
        }
    }
    functions.append(&mut wrappers);
    program.functions = functions;
}

fn called_from_continue_constructs(
    program: &mut Program,
    functions: &mut [Function],
) -> FxHashSet<Id> {
    let mut pending = Vec::new();
    for function in functions
        .iter_mut()
        .filter(|function| !function.is_frozen && function.blocks.iter().any(Block::is_loop))
    {
        finish::start(program, function);
        let Cfg { nests, .. } = crate::ir::arrange(program, function);
        let blocks = function.blocks.iter().zip(nests).filter(|(_, nest)| nest.is_in_continue);
        pending.extend(callees(program, blocks.flat_map(|(block, _)| block.code())));
        finish::run(program, function);
    }

    let by_id: FxHashMap<Id, &Function> =
        functions.iter().map(|function| (function.id, function)).collect();
    let mut reached = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(
                by_id.get(&id).into_iter().flat_map(|function| callees(program, function.code())),
            );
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
