//! Removes the functions, variables, constants, types, strings and imports that nothing needs.

use rustc_hash::FxHashSet;
use spirant_spirv::{BuiltIn, Decoration, ExecutionMode, LinkageType, Op, OpTraits};

use super::interfaces;
use super::live_globals::Live;
use crate::ir::operands::{OpEntryPoint, OpExecutionMode, OpTypeForwardPointer};
use crate::ir::{Arg, Id, Program};
use crate::settings::Preserve;

pub fn run(program: &mut Program, preserve: Preserve) {
    run_keeping(program, preserve, &[]);
}

/// Like [`run`], but only what has an opcode that `may_go` accepts is removed. A variable that an
/// entry point lists counts as used.
pub fn run_on(program: &mut Program, preserve: Preserve, may_go: fn(Op) -> bool) {
    let functions = program.functions.iter().map(|function| function.id);
    let declared = program.preamble.iter().chain(&program.globals).copied().chain(functions);
    let roots: Vec<Id> = declared.filter(|&inst| !may_go(program[inst].op)).collect();
    run_keeping(program, preserve, &roots);
}

/// Removes only constants. An unused `WorkgroupSize` is one of them if it says nothing new.
pub fn remove_constants(program: &mut Program, preserve: Preserve) {
    let is_size = |&inst: &Id| program.built_in(inst) == Some(BuiltIn::WorkgroupSize);
    let size = program.globals.iter().copied().find(is_size);
    let repeating = size.filter(|&size| repeats_local_sizes(program, size));

    // The decoration would keep it alive, and comes back in case something else does.
    let decorations = repeating.map(|size| (size, std::mem::take(&mut program[size].decorations)));
    run_on(program, preserve, |op| op.has(OpTraits::CONSTANT));
    if let Some((size, decorations)) = decorations {
        program[size].decorations = decorations;
    }
}

/// Whether every entry point has a `LocalSize` with the numbers of a constant. Otherwise the
/// constant takes precedence (SPIR-V 3.2.20).
fn repeats_local_sizes(program: &Program, size: Id) -> bool {
    let Some(lanes) = program.lanes(size) else { return false };
    let agrees = |&mode: &Id| {
        program.get(mode, OpExecutionMode::MODE) == ExecutionMode::LocalSize
            && program.literals(mode, OpExecutionMode::PARAMETERS).map(u64::from).eq(lanes.clone())
    };
    let function_of = |mode: Id| program.get(mode, OpExecutionMode::ENTRY_POINT);
    let sized: FxHashSet<Id> =
        program.declared(Op::ExecutionMode).filter(agrees).map(function_of).collect();
    program
        .declared(Op::EntryPoint)
        .all(|entry_point| sized.contains(&program.get(entry_point, OpEntryPoint::ENTRY_POINT)))
}

/// Like [`run`], and the `roots` stay too.
pub fn run_keeping(program: &mut Program, preserve: Preserve, roots: &[Id]) {
    let live = Live::find(program, &program.functions, preserve, roots);
    program.functions.retain(|function| live.contains(function.id));

    // These two name what they are about without keeping it alive.
    let stays = |program: &mut Program, inst: Id| match program[inst].op {
        Op::TypeForwardPointer => {
            live.contains(program.get(inst, OpTypeForwardPointer::POINTER_TYPE))
        }
        Op::EntryPoint => {
            interfaces::retain(program, inst, |variable| live.contains(variable));
            true
        }
        _ => live.contains(inst),
    };
    program.retain_preamble(stays);
    program.retain_globals(stays);
    program.forget_globals(|inst| live.contains(inst));
}

/// Whether another module can refer to an instruction (SPIR-V 2.13).
pub fn is_exported(program: &Program, inst: Id) -> bool {
    let linkage = program.find_decoration(inst, None, Decoration::LinkageAttributes);
    // The type of linkage follows the name.
    linkage.is_some_and(|note| program.args(note).last() != Some(&Arg::Word(LinkageType::Import.0)))
}
