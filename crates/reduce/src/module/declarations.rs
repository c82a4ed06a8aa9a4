//! Edits of what is outside functions.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Id, Op, OpTraits, string_from_words};

use super::code::{delete, items};
use super::draft::{Draft, Inst};
use super::facts::Facts;
use super::{Item, Pass};

/// Deletes names, sources, lines and non-semantic instructions.
pub const DEBUG: Pass = Pass { name: "debug", find: find_debug, apply: delete };

fn find_debug(draft: &Draft, _: &Facts) -> Vec<Item> {
    let is_non_semantic = |import: &&Inst| {
        let name =
            || string_from_words(&import.args.iter().map(|&arg| arg.into()).collect::<Vec<u32>>());
        import.op == Op::ExtInstImport && name().starts_with("NonSemantic.")
    };
    let sets: FxHashSet<Id> =
        draft.globals.iter().filter(is_non_semantic).filter_map(|import| import.id).collect();

    let is_debug = |inst: &&Inst| match inst.op {
        Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed => true,
        Op::Name | Op::MemberName | Op::Line | Op::NoLine => true,
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => sets.contains(&inst.operand(0)),
        _ => false,
    };
    let in_functions = draft.open_functions().flat_map(|function| function.instructions());
    items(draft.open_globals().iter().chain(in_functions).filter(is_debug))
}

/// Deletes the declarations that no function needs, with their names and decorations.
pub const UNUSED: Pass = Pass { name: "unused", find: find_unused, apply: delete };

fn find_unused(draft: &Draft, facts: &Facts) -> Vec<Item> {
    let by_id: FxHashMap<Id, &Inst> =
        draft.globals.iter().filter_map(|inst| Some((inst.id?, inst))).collect();
    let mut pending: Vec<Id> =
        draft.globals.iter().filter_map(|inst| inst.id).filter(|&id| facts.uses[id] > 0).collect();
    let mut used = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if used.insert(id)
            && let Some(inst) = by_id.get(&id)
        {
            pending.extend(inst.uses());
        }
    }
    items(draft.open_globals().iter().filter(|inst| inst.id.is_some_and(|id| !used.contains(&id))))
}

/// Makes code use zeros in place of constants, so that those of one type become one.
pub const CONSTANTS: Pass = Pass {
    name: "constants",
    find: |draft, facts| {
        let is_replaceable = |inst: &&Inst| {
            let is_used = inst.id.is_some_and(|id| facts.uses[id] > 0);
            inst.op.has(OpTraits::CONSTANT) && inst.op != Op::ConstantNull && is_used
        };
        items(draft.open_globals().iter().filter(is_replaceable))
    },
    apply: delete,
};

/// Deletes capabilities, extensions, entry points, modes and decorations.
pub const NOTES: Pass = Pass {
    name: "notes",
    find: |draft, facts| {
        let is_note = |inst: &&Inst| inst.id.is_none() && inst.op != Op::MemoryModel;
        let debug: FxHashSet<Item> = find_debug(draft, facts).into_iter().collect();
        let mut notes = items(draft.open_globals().iter().filter(is_note));
        notes.retain(|item| !debug.contains(item));
        notes
    },
    apply: delete,
};
