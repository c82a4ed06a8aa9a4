//! Edits of what is outside functions.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Id, Op, OpTraits, StorageClass, Version, string_from_words};

use super::code::{delete, items};
use super::draft::{Arg, Draft, Inst};
use super::facts::Facts;
use super::{Chosen, Item, Pass};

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

/// Some declarations, and all that they use in turn.
fn needed_by(draft: &Draft, is_root: impl Fn(&Inst) -> bool) -> FxHashSet<Id> {
    let by_id: FxHashMap<Id, &Inst> =
        draft.globals.iter().filter_map(|inst| Some((inst.id?, inst))).collect();
    let mut pending: Vec<Id> =
        draft.globals.iter().filter(|inst| is_root(inst)).filter_map(|inst| inst.id).collect();
    let mut needed = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if needed.insert(id)
            && let Some(inst) = by_id.get(&id)
        {
            pending.extend(inst.uses());
        }
    }
    needed
}

/// Deletes the declarations that no function needs, with their names and decorations.
pub const UNUSED: Pass = Pass { name: "unused", find: find_unused, apply: delete };

fn find_unused(draft: &Draft, facts: &Facts) -> Vec<Item> {
    let used = needed_by(draft, |inst| inst.id.is_some_and(|id| facts.uses[id] > 0));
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

/// Makes all variables of a storage class private, so that they need no decorations. An item is the
/// memory model, which each module has, and the class.
pub const STORAGE: Pass = Pass { name: "storage", find: find_classes, apply: make_private };

fn find_classes(draft: &Draft, _: &Facts) -> Vec<Item> {
    let globals = draft.open_globals().iter();
    let Some(model) = globals.clone().find(|inst| inst.op == Op::MemoryModel) else {
        return Vec::new();
    };
    let variables = globals.filter(|inst| inst.op == Op::Variable);
    let classes: BTreeSet<u32> = variables.map(|variable| variable.word(0)).collect();
    classes.into_iter().map(|class| (model.key, class)).collect()
}

fn make_private(draft: &mut Draft, _: &Facts, chosen: &Chosen) {
    let classes: FxHashSet<u32> = chosen.iter().map(|&(_, class)| class).collect();
    let moves = |inst: &Inst| {
        matches!(inst.op, Op::Variable | Op::TypePointer) && classes.contains(&inst.word(0))
    };
    let moved = needed_by(draft, moves);
    let is_decoration = |inst: &Inst| matches!(inst.op, Op::Decorate | Op::MemberDecorate);
    draft.globals.retain(|inst| !(is_decoration(inst) && moved.contains(&inst.operand(0))));

    // Before SPIR-V 1.4, an entry point lists only its inputs and outputs.
    let lists_all = draft.version() >= Version::V1_4;
    for inst in &mut draft.globals {
        if moves(inst) {
            inst.args[0] = Arg::Word(StorageClass::Private.0);
        } else if inst.op == Op::EntryPoint && !lists_all {
            inst.args.retain(|arg| !matches!(arg, Arg::Id(id) if moved.contains(id)));
        }
    }
}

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
