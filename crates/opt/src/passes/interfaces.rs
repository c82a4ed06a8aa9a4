//! The lists of variables in `OpEntryPoint`.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Op, Reach, StorageClass, Version};

use crate::ir::operands::OpEntryPoint;
use crate::ir::{Arg, Args, Id, Program};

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
    // What the only entry point lists already need not be looked for.
    let entry_points: Vec<Id> = program.declared(Op::EntryPoint).collect();
    let listed: FxHashSet<Id> = match entry_points[..] {
        [only] => program.ids(only).collect(),
        _ => FxHashSet::default(),
    };
    let uses = Uses::new(program, |id| must_be_listed(program, id) && !listed.contains(&id));
    for entry_point in entry_points {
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

        let is_listed = |&(_, id): &(usize, Id)| program.is_variable(id) && is_wanted(id);
        let variables: Vec<_> = nodes.iter().copied().enumerate().filter(is_listed).collect();

        // Most variables that are not wanted lead to no other, and need no edges.
        let mut leads_on = vec![false; program.next_id().0 as usize];
        for &node in &nodes {
            let is_end = program[node].op == Op::Variable && program.ids(node).next().is_none();
            leads_on[node.0 as usize] = !is_end;
        }
        for &(_, variable) in &variables {
            leads_on[variable.0 as usize] = true;
        }

        let successors = |node: usize| {
            let mut found = Vec::new();
            let mut search = |user: Id| {
                for id in program.ids(user).filter(|id| leads_on[id.0 as usize]) {
                    found.extend(positions.get(&id));
                }
            };
            // The functions come first, so a node is a function if its number is the index of one.
            if let Some(function) = program.functions.get(node).filter(|_| !variables.is_empty()) {
                function.visit_code(&mut search);
            }
            search(nodes[node]);
            found.into_iter()
        };
        let reach = Reach::new(nodes.len(), variables.iter().copied(), successors);
        Uses { positions, reach }
    }

    /// The variables of one function, in order of id.
    pub fn of(&self, function: Id) -> Vec<Id> {
        self.positions.get(&function).map(|&node| self.reach.ids(node)).unwrap_or_default()
    }
}
