//! Edits of the instructions within blocks.

use rustc_hash::FxHashMap;
use spirant_spirv::grammar::Quantifier;
use spirant_spirv::{Grammar, Id, Op};

use super::draft::{Draft, Function, Inst};
use super::facts::Facts;
use super::repair::repair;
use super::{Chosen, Item, Pass};

pub fn items<'a>(insts: impl Iterator<Item = &'a Inst>) -> Vec<Item> {
    insts.map(|inst| (inst.key, 0)).collect()
}

pub fn is_chosen(inst: &Inst, chosen: &Chosen) -> bool {
    chosen.contains(&(inst.key, 0))
}

/// The edit of each pass that only deletes.
pub fn delete(draft: &mut Draft, _: &Facts, chosen: &Chosen) {
    draft.retain(|inst| !is_chosen(inst, chosen));
}

/// Deletes any instruction.
pub const INSTRUCTIONS: Pass = Pass {
    name: "instructions",
    find: |draft, _| items(draft.open_code().filter(|inst| !inst.is_control())),
    apply: delete,
};

/// The same, but a pointer goes with its last user. Nothing can stand in for a pointer, so
/// otherwise the search would have to find each one that a needed load or store uses.
pub const WITH_POINTERS: Pass = Pass {
    name: "instructions",
    find: |draft, facts| {
        items(draft.open_code().filter(|inst| !inst.is_control() && !is_used_pointer(inst, facts)))
    },
    apply: delete_with_pointers,
};

fn is_used_pointer(inst: &Inst, facts: &Facts) -> bool {
    facts.is_pointer(inst) && inst.id.is_some_and(|id| facts.uses[id] > 0)
}

fn delete_with_pointers(draft: &mut Draft, facts: &Facts, chosen: &Chosen) {
    delete(draft, facts, chosen);
    repair(draft, facts);

    let mut uses = draft.count_uses();
    let mut unused = Chosen::default();
    for inst in draft.open_functions().flat_map(|function| function.code().rev()) {
        if inst.id.is_some_and(|id| uses[id] == 0) && is_used_pointer(inst, facts) {
            unused.insert((inst.key, 0));
            for id in inst.operands() {
                uses[id] = uses[id].saturating_sub(1);
            }
        }
    }
    delete(draft, facts, &unused);
}

/// Replaces a value by an earlier one, which shortens a chain that the fault has to pass along.
pub const BYPASS_FIRST: Pass = Pass { name: "bypass", find: find_bypasses::<0>, apply: bypass };
pub const BYPASS_SECOND: Pass = Pass { name: "bypass", find: find_bypasses::<1>, apply: bypass };

/// Calls `visit` with each value that is used, the number of a choice, and what could replace it:
/// what was last stored where it is loaded from, or an operand, or the last value of its type.
fn for_each_bypass(function: &Function, facts: &Facts, mut visit: impl FnMut(&Inst, u32, Id)) {
    let mut stored: FxHashMap<Id, Id> = FxHashMap::default();
    let mut last_of_type: FxHashMap<Id, Id> = FxHashMap::default();
    let mut is_local = rustc_hash::FxHashSet::default();
    for inst in function.head.iter().chain(function.code()) {
        if inst.op == Op::Store {
            stored.insert(inst.operand(0), inst.operand(1));
        }
        let (Some(id), Some(ty)) = (inst.id, inst.ty) else { continue };

        let loaded = stored.get(&inst.operand(0)).copied().filter(|_| inst.op == Op::Load);
        let operands = inst.operands().filter(|operand| is_local.contains(operand));
        let earlier = last_of_type.insert(ty, id);
        let mut choices: Vec<Id> = loaded.into_iter().chain(operands).chain(earlier).collect();
        choices.retain(|&choice| facts.type_of(choice) == Some(ty));
        choices.dedup();
        if facts.uses[id] > 0 && inst.op != Op::FunctionParameter {
            for (number, choice) in (0..2).zip(choices) {
                visit(inst, number, choice);
            }
        }
        is_local.insert(id);
    }
}

fn find_bypasses<const CHOICE: u32>(draft: &Draft, facts: &Facts) -> Vec<Item> {
    let mut found = Vec::new();
    for function in draft.open_functions() {
        for_each_bypass(function, facts, |inst, number, _| {
            found.extend((number == CHOICE).then_some((inst.key, number)));
        });
    }
    found
}

fn bypass(draft: &mut Draft, facts: &Facts, chosen: &Chosen) {
    for function in &mut draft.functions {
        let mut replacements = FxHashMap::default();
        for_each_bypass(function, facts, |inst, number, choice| {
            if chosen.contains(&(inst.key, number)) {
                let choice = replacements.get(&choice).copied().unwrap_or(choice);
                replacements.extend(inst.id.map(|id| (id, choice)));
            }
        });
        function.retain(|inst| !inst.id.is_some_and(|id| replacements.contains_key(&id)));
        function.replace_uses(&replacements);
    }
}

/// Drops initializers, image operands, memory operands and the like.
pub const OPTIONAL_OPERANDS: Pass = Pass {
    name: "optional operands",
    find: |draft, _| {
        let variables = draft.open_globals().iter().filter(|inst| inst.op == Op::Variable);
        let insts = variables.chain(draft.open_code());
        items(insts.filter(|inst| {
            required_arguments(inst.op).is_some_and(|count| count < inst.args.len())
        }))
    },
    apply: |draft, _, chosen| {
        let code = draft.functions.iter_mut().flat_map(Function::code_mut);
        for inst in draft.globals.iter_mut().chain(code).filter(|inst| is_chosen(inst, chosen)) {
            inst.args.truncate(required_arguments(inst.op).unwrap_or(usize::MAX));
        }
    },
};

/// How many arguments come before the first optional one, if an opcode has one.
fn required_arguments(op: Op) -> Option<usize> {
    let arguments = Grammar::builtin().instruction(op.0)?.arguments();
    arguments.iter().position(|argument| argument.quantifier == Quantifier::Optional)
}
