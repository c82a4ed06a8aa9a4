//! The lists of variables in `OpEntryPoint`.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Op, Reach, StorageClass, Version};

use crate::ir::operands::OpEntryPoint;
use crate::ir::{Arg, Args, Function, Id, Program};

/// Keeps the variables of an entry point that `keep` accepts.
pub fn retain(program: &mut Program, entry_point: Id, mut keep: impl FnMut(Id) -> bool) {
    program.resolve_args(entry_point);
    // The variables are the ids from the name on. Even an invalid module keeps its function.
    let (head, rest) = program.args(entry_point).split_at(OpEntryPoint::NAME.index());
    let is_kept = |arg: &&Arg| match **arg {
        Arg::Id(id) => program[id].op == Op::Function || keep(id),
        Arg::Word(_) => true,
    };
    let args: Args = head.iter().chain(rest.iter().filter(is_kept)).copied().collect();
    program.rewrite(entry_point, Op::EntryPoint, &args);
}

/// Lists in each entry point only the variables that it uses.
pub fn trim(program: &mut Program) {
    let listed: FxHashSet<Id> =
        program.declared(Op::EntryPoint).flat_map(|inst| program.ids(inst)).collect();
    let uses = Uses::new(program, |id| listed.contains(&id));
    for entry_point in program.declared(Op::EntryPoint).collect::<Vec<_>>() {
        let used = uses.of(program.get(entry_point, OpEntryPoint::ENTRY_POINT));
        retain(program, entry_point, |id| used.binary_search(&id).is_ok());
    }
}

/// Adds to each entry point the variables that it uses and has to list.
pub fn complete(program: &mut Program) {
    let uses = Uses::new(program, |id| must_be_listed(program, id));
    for entry_point in program.declared(Op::EntryPoint).collect::<Vec<_>>() {
        let used = uses.of(program.get(entry_point, OpEntryPoint::ENTRY_POINT));
        extend(program, entry_point, &used);
    }
}

/// Adds variables to an entry point, and lists each once.
pub fn extend(program: &mut Program, entry_point: Id, variables: &[Id]) {
    let mut args = Args::from_slice(program.args(entry_point));
    args.extend(variables.iter().copied().filter(|&id| must_be_listed(program, id)).map(Arg::Id));
    program.rewrite(entry_point, Op::EntryPoint, &args);
    let mut seen = FxHashSet::default();
    retain(program, entry_point, |id| seen.insert(id));
}

/// SPIR-V 3.3.5, OpEntryPoint: before version 1.4, the interface has only inputs and outputs.
pub fn must_be_listed(program: &Program, variable: Id) -> bool {
    program.header.version >= Version::V1_4
        || matches!(program.storage(variable), Some(StorageClass::Input | StorageClass::Output))
}

/// The global variables that each function uses, itself or through others.
pub struct Uses {
    /// The node of each function, and of each global pointer, whose initializer may name others.
    positions: FxHashMap<Id, usize>,
    reach: Reach,
}

impl Uses {
    /// Takes note only of the variables that `is_wanted` accepts.
    pub fn new(program: &Program, is_wanted: impl Fn(Id) -> bool) -> Uses {
        let pointers = program.globals.iter().copied().filter(|&id| program.storage(id).is_some());
        let nodes: Vec<Id> =
            program.functions.iter().map(|function| function.id).chain(pointers).collect();
        let positions: FxHashMap<Id, usize> = nodes.iter().copied().zip(0..).collect();

        // The functions come first, so a node is a function if its number is the index of one.
        let successors = |node: usize| {
            let code = program.functions.get(node).into_iter().flat_map(Function::code);
            let operands = code.chain([nodes[node]]).flat_map(|user| program.ids(user));
            operands
                .filter(|&id| program[id].is_global)
                .filter_map(|id| positions.get(&id).copied())
        };

        let is_listed = |&(_, id): &(usize, Id)| program.is_variable(id) && is_wanted(id);
        let variables = nodes.iter().copied().enumerate().filter(is_listed);
        let reach = Reach::new(nodes.len(), variables, successors);
        Uses { positions, reach }
    }

    /// The variables of one function, in order of id.
    pub fn of(&self, function: Id) -> Vec<Id> {
        self.positions.get(&function).map(|&node| self.reach.ids(node)).unwrap_or_default()
    }
}
