//! The lists of variables in `OpEntryPoint`.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Op, StorageClass, Version};

use crate::ir::{Arg, Args, Function, Id, Program};

/// Keeps the variables of an entry point that `keep` accepts.
pub fn retain(program: &mut Program, entry_point: Id, mut keep: impl FnMut(&Program, Id) -> bool) {
    program.resolve_args(entry_point);
    let is_kept = |arg: &&Arg| !matches!(**arg, Arg::Id(id) if program[id].op != Op::Function && !keep(program, id));
    let args: Args = program.args(entry_point).iter().filter(is_kept).copied().collect();
    program.rewrite(entry_point, Op::EntryPoint, &args);
}

/// Lists in each entry point only the variables that it uses.
pub fn trim(program: &mut Program) {
    for (entry_point, used) in uses(program) {
        retain(program, entry_point, |_, id| used.contains(&id));
    }
}

/// Adds to each entry point the variables that it uses and has to list, and lists each once.
pub fn complete(program: &mut Program) {
    for (entry_point, used) in uses(program) {
        let is_listed = |&id: &Id| {
            matches!(program[id].op, Op::Variable | Op::UntypedVariableKHR)
                && (program.header.version >= Version::V1_4
                    || matches!(StorageClass(program.word(id, 0)), StorageClass::Input | StorageClass::Output))
        };
        let args: Args =
            program.args(entry_point).iter().copied().chain(used.into_iter().filter(is_listed).map(Arg::Id)).collect();
        program.rewrite(entry_point, Op::EntryPoint, &args);
        let mut seen = FxHashSet::default();
        retain(program, entry_point, |_, id| seen.insert(id));
    }
}

/// Each entry point with the functions and the global pointers that its code refers to.
fn uses(program: &Program) -> Vec<(Id, BTreeSet<Id>)> {
    let functions: FxHashMap<Id, &Function> =
        program.functions.iter().map(|function| (function.id, function)).collect();
    let is_wanted =
        |&id: &Id| program[id].is_global && (program[id].op == Op::Function || program.storage(id).is_some());
    let used_from = |start: Id| {
        let (mut used, mut pending) = (BTreeSet::from([start]), vec![start]);
        while let Some(id) = pending.pop() {
            let users = functions.get(&id).into_iter().flat_map(|function| function.code()).chain([id]);
            pending.extend(users.flat_map(|user| program.ids(user)).filter(is_wanted).filter(|&id| used.insert(id)));
        }
        used
    };
    program.declared(Op::EntryPoint).map(|inst| (inst, used_from(program.id(inst, 1)))).collect()
}
