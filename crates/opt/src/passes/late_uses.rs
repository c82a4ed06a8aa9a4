//! Frees what follows a loop or a switch from the values that it makes, so that new edges may leave
//! the construct and go round their definitions.

use rustc_hash::FxHashMap;
use spirant_spirv::Op;

use super::handles;
use crate::ir::{Block, Cfg, Function, Id, NONE, Program, id_args};

/// Passes each such value through a variable of `entry`. A pointer or a handle cannot be stored
/// (SPIR-V 2.16.1), so it is made again where it is used.
///
/// Fails if a value allows neither. The function then means what it did, with the same blocks.
pub fn detach(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    entry: &mut Block,
) -> bool {
    // The operands of a copy may be late uses in their turn.
    for _ in 0..handles::MAX_DEPTH {
        program.place(function);
        let (storable, others): (Vec<_>, Vec<_>) = late_uses(program, function, cfg)
            .into_iter()
            .partition(|late| program.facts_of(late.value).is_plain);

        if others.is_empty() {
            spill(program, function, storable, entry);
            return true;
        }
        let can_be_copied = |late: &LateUse| {
            program.is_access_chain(late.value) || handles::can_be_made_again(program, late.value)
        };
        if !others.iter().all(can_be_copied) {
            return false;
        }
        replace(program, function, others, |program, late| program.duplicate(late.value));
    }
    false
}

/// A use of a value after the end of the loop or switch that makes it.
struct LateUse {
    value: Id,
    user: Id,
    /// Which operand of the user it is.
    index: usize,
    /// The block that needs the value. For a phi, that is the one which the edge comes from.
    position: usize,
}

fn late_uses(program: &Program, function: &Function, cfg: &Cfg) -> Vec<LateUse> {
    let end_of = |value: Id| {
        let header = cfg.nests.get(program[value].block as usize)?.in_breakable?;
        program.position(function.blocks[header as usize].header?.merge)
    };

    let mut uses = Vec::new();
    for user in function.code() {
        for index in 0..program.arg_count(user) {
            let Some(value) = program.id_at(user, index) else { continue };
            let place = match program[user].op {
                Op::Phi => program.id_at(user, index + 1).unwrap_or(NONE),
                _ => user,
            };
            let position = program[place].block as usize;
            if program[value].ty != NONE
                && position < function.blocks.len()
                && end_of(value).is_some_and(|end| position >= end)
            {
                uses.push(LateUse { value, user, index, position });
            }
        }
    }
    uses
}

fn spill(program: &mut Program, function: &mut Function, uses: Vec<LateUse>, entry: &mut Block) {
    let mut variables = FxHashMap::default();
    for &LateUse { value, .. } in &uses {
        variables.entry(value).or_insert_with(|| {
            let variable = *entry.insts.push_mut(program.local_variable(program[value].ty));
            let store = program.add_at(value, Op::Store, NONE, &id_args([variable, value]));
            function.blocks[program[value].block as usize].insts.push(store);
            variable
        });
    }

    replace(program, function, uses, |program, late| {
        let variable = variables[&late.value];
        program.add_at(late.user, Op::Load, program[late.value].ty, &[variable.into()])
    });
}

/// Gives each use a new instruction in place of its value, and puts that just before it.
fn replace(
    program: &mut Program,
    function: &mut Function,
    uses: Vec<LateUse>,
    make: impl Fn(&mut Program, &LateUse) -> Id,
) {
    let mut before: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    for late in uses {
        let new = make(program, &late);
        program.set_id_at(late.user, late.index, new);
        let is_phi = program[late.user].op == Op::Phi;
        let next = if is_phi { function.blocks[late.position].exit } else { late.user };
        before.entry(next).or_default().push(new);
    }

    for block in &mut function.blocks {
        for inst in std::mem::take(&mut block.insts) {
            block.insts.extend(before.remove(&inst).unwrap_or_default());
            block.insts.push(inst);
        }
        block.insts.extend(before.remove(&block.exit).unwrap_or_default());
    }
}
