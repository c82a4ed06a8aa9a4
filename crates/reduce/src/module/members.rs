//! Drops the members of structures that no instruction selects.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_analysis::Type;
use spirant_spirv::{Id, Op};

use super::draft::{Arg, Draft, Function, Inst};
use super::facts::Facts;
use super::{Chosen, Item, Pass};

/// An item is a structure and the index of a member. The later members are tried first, so the
/// indices of the others hold.
pub const UNUSED: Pass = Pass { name: "members", find, apply };

/// Calls `visit` with the place of each argument that selects a member, its structure and index.
fn for_each_selection(inst: &Inst, facts: &Facts, mut visit: impl FnMut(usize, Id, u32)) {
    let value = |place: usize| facts.type_of(inst.operand(place));
    let pointee = || facts.decode_type(value(0)?).pointee();
    let (mut ty, first) = match inst.op {
        Op::AccessChain | Op::InBoundsAccessChain | Op::ArrayLength => (pointee(), 1),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => (pointee(), 2),
        Op::CompositeExtract => (value(0), 1),
        Op::CompositeInsert => (value(1), 2),
        _ => return,
    };

    for (place, &arg) in inst.args.iter().enumerate().skip(first) {
        let Some(outer) = ty else { return };
        let index = match arg {
            Arg::Id(constant) => facts.index(constant).unwrap_or(0),
            Arg::Word(index) => index,
        };
        if matches!(facts.decode_type(outer), Type::Struct { .. }) {
            visit(place, outer, index);
        }
        ty = facts.decode_type(outer).part(index);
    }
}

fn find(draft: &Draft, facts: &Facts) -> Vec<Item> {
    let mut selected = FxHashSet::default();
    for inst in draft.instructions() {
        for_each_selection(inst, facts, |_, structure, member| {
            selected.insert((structure, member));
        });
    }

    let mut found = Vec::new();
    for structure in draft.open_globals().iter().filter(|inst| inst.op == Op::TypeStruct) {
        let id = structure.id.unwrap_or_default();
        let unused =
            (0..structure.args.len() as u32).filter(|&member| !selected.contains(&(id, member)));
        found.extend(unused.map(|member| (structure.key, member)));
    }
    found
}

fn apply(draft: &mut Draft, facts: &Facts, chosen: &Chosen) {
    // The members that go, in order, for each structure.
    let mut dropped: FxHashMap<Id, Vec<u32>> = FxHashMap::default();
    for structure in draft.globals.iter().filter(|inst| inst.op == Op::TypeStruct) {
        let members = (0..structure.args.len() as u32)
            .filter(|&member| chosen.contains(&(structure.key, member)));
        dropped.insert(structure.id.unwrap_or_default(), members.collect());
    }
    let new_index = |structure: Id, member: u32| match dropped.get(&structure) {
        Some(gone) => gone.binary_search(&member).err().map(|earlier| member - earlier as u32),
        None => Some(member),
    };
    let drop_parts = |inst: &mut Inst, structure: Option<Id>| {
        let mut members = 0..;
        let mut stays = || new_index(structure?, members.next()?);
        inst.args.retain(|_| stays().is_some());
    };

    draft.globals.retain_mut(|inst| {
        match inst.op {
            Op::TypeStruct => drop_parts(inst, inst.id),
            Op::ConstantComposite | Op::SpecConstantComposite => drop_parts(inst, inst.ty),
            Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString => {
                let Some(index) = new_index(inst.operand(0), inst.word(1)) else { return false };
                inst.args[1] = Arg::Word(index);
            }
            _ => {}
        }
        true
    });

    let mut functions = std::mem::take(&mut draft.functions);
    let mut constants = FxHashMap::default();
    for inst in functions.iter_mut().flat_map(Function::code_mut) {
        if inst.op == Op::CompositeConstruct {
            drop_parts(inst, inst.ty);
        }
        let mut moved = Vec::new();
        for_each_selection(inst, facts, |place, structure, member| {
            let index = new_index(structure, member).filter(|&index| index != member);
            moved.extend(index.map(|index| (place, index)));
        });
        for (place, index) in moved {
            inst.args[place] = match inst.args[place] {
                Arg::Word(_) => Arg::Word(index),
                Arg::Id(old) => {
                    let ty = facts.type_of(old);
                    let declare = || draft.declare(Op::Constant, ty, &[Arg::Word(index)]);
                    Arg::Id(*constants.entry((ty, index)).or_insert_with(declare))
                }
            };
        }
    }
    draft.functions = functions;
}
