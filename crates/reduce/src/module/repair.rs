//! Deals with the uses of ids that an edit has taken away.

use rustc_hash::FxHashMap;
use spirant_spirv::{Id, IdMap, Op};

use super::draft::{Arg, Draft, Inst};
use super::facts::Facts;

/// In code, a lost value gives way to a zero or an undefined value. Whatever else uses a lost id
/// goes too.
pub fn repair(draft: &mut Draft, facts: &Facts) {
    let mut defined: IdMap<bool> = draft.id_map();
    let labels =
        draft.functions.iter().flat_map(|function| &function.blocks).map(|block| block.label);
    for id in draft.instructions().filter_map(|inst| inst.id).chain(labels) {
        defined[id] = true;
    }

    // A definition comes before its uses, apart from those in notes, which have no result.
    draft.globals.retain(|inst| inst.id.is_none() || survives(inst, &mut defined, |_| false));
    let mut lost = Vec::new();
    for function in &mut draft.functions {
        function.retain(|inst| {
            survives(inst, &mut defined, |id| {
                lost.push(id);
                facts.stand_in(id).is_some()
            })
        });
    }

    for entry_point in draft.globals.iter_mut().filter(|inst| inst.op == Op::EntryPoint) {
        let function = entry_point.operand(1);
        entry_point
            .args
            .retain(|arg| !matches!(*arg, Arg::Id(id) if id != function && !defined[id]));
    }
    draft.globals.retain(|inst| inst.id.is_some() || survives(inst, &mut defined, |_| false));
    add_stand_ins(draft, facts, &lost);
}

/// Whether each id that an instruction uses is defined or can be replaced. If not, its result is
/// lost too.
fn survives(
    inst: &Inst,
    defined: &mut IdMap<bool>,
    mut can_replace: impl FnMut(Id) -> bool,
) -> bool {
    let survives = inst.uses().all(|id| defined[id] || can_replace(id));
    if let Some(id) = inst.id.filter(|_| !survives) {
        defined[id] = false;
    }
    survives
}

fn add_stand_ins(draft: &mut Draft, facts: &Facts, lost: &[Id]) {
    let mut of_type = FxHashMap::default();
    let mut replacements = FxHashMap::default();
    for &id in lost {
        if let Some((op, ty)) = facts.stand_in(id) {
            let stand_in = *of_type.entry(ty).or_insert_with(|| draft.declare(op, Some(ty), &[]));
            replacements.insert(id, stand_in);
        }
    }
    if !replacements.is_empty() {
        for function in &mut draft.functions {
            function.replace_uses(&replacements);
        }
    }
}
