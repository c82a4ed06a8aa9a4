//! Drops the functions that nothing leads to, before and after inlining.
//!
//! This is quicker than [`dead_globals`](super::dead_globals), since it takes every global to be
//! needed. What that keeps in vain goes in the end.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::Op;

use super::calls::callees_of;
use super::dead_globals::is_exported;
use crate::ir::{Function, Id, Program};

/// Drops the functions that nothing needs, and gives those that only calls need.
pub fn drop_unused(program: &Program, functions: &mut Vec<Function>) -> FxHashSet<Id> {
    if functions.len() < 2 {
        return FxHashSet::default();
    }
    let named_by = |inst: Id| program.ids(inst).filter(|&id| program[id].op == Op::Function);

    let mut named = FxHashSet::default();
    for &inst in program.preamble.iter().chain(&program.globals).chain(&program.epilogue) {
        for function in named_by(inst) {
            named.insert(function);
        }
    }
    for function in functions.iter() {
        if function.is_frozen || is_exported(program, function.id) {
            named.insert(function.id);
        }
    }

    let roots = named.clone();
    retain_reached(
        functions,
        |id| roots.contains(&id),
        |function| {
            let mut found = Vec::new();
            let mut search = |inst: Id| {
                if takes_no_function(program, inst) {
                    return;
                }
                for (index, other) in named_by(inst).enumerate() {
                    found.push(other);
                    // The callee comes first. Debug information names the function that it is in.
                    let is_callee = index == 0 && program[inst].op == Op::FunctionCall;
                    if !is_callee && other != function.id {
                        named.insert(other);
                    }
                }
            };
            for &parameter in &function.parameters {
                search(parameter);
            }
            function.visit_code(search);
            found
        },
    );
    functions.iter().map(|function| function.id).filter(|id| !named.contains(id)).collect()
}

/// Whether an instruction is of one of the common kinds that cannot name a function.
#[inline]
fn takes_no_function(program: &Program, inst: Id) -> bool {
    program.takes_only_numbers(inst)
        | matches!(
            program[inst].op,
            Op::Variable | Op::Load | Op::Store | Op::AccessChain | Op::CompositeExtract
        )
}

/// Drops those of the `candidates` that no chain of calls from another function leads to.
pub fn drop_uncalled(program: &Program, functions: &mut Vec<Function>, candidates: &FxHashSet<Id>) {
    if !candidates.is_empty() {
        let is_root = |id: Id| !candidates.contains(&id);
        retain_reached(functions, is_root, |function| callees_of(program, function));
    }
}

/// Keeps the roots, and the functions that `successors` leads to from them.
fn retain_reached(
    functions: &mut Vec<Function>,
    is_root: impl Fn(Id) -> bool,
    mut successors: impl FnMut(&Function) -> Vec<Id>,
) {
    let (mut pending, others): (Vec<usize>, Vec<usize>) =
        (0..functions.len()).partition(|&index| is_root(functions[index].id));
    let mut unreached: FxHashMap<Id, usize> =
        others.into_iter().map(|index| (functions[index].id, index)).collect();
    while let Some(index) = pending.pop() {
        pending.extend(successors(&functions[index]).iter().filter_map(|id| unreached.remove(id)));
    }
    functions.retain(|function| !unreached.contains_key(&function.id));
}
