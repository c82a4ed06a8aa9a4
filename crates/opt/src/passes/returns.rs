//! Gives a function one return, outside every construct, so that it can be inlined.
//!
//! The body goes into a switch that each return breaks out of. A return inside a loop or another
//! switch sets a flag and breaks out of that, and a guard before its merge block passes the break
//! on.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spirant_spirv::{Op, StorageClass};

use crate::ir::{Arg, Block, Cfg, Function, Header, Id, NONE, Program};

pub fn is_return(program: &Program, block: &Block) -> bool {
    matches!(program[block.exit].op, Op::Return | Op::ReturnValue)
}

/// Whether the function now has at most one return, at its top level. If not, it is as it was.
pub fn unify(program: &mut Program, function: &mut Function) -> bool {
    let cfg = crate::ir::arrange(program, function);
    let returns: Vec<usize> =
        (0..function.blocks.len()).filter(|&it| is_return(program, &function.blocks[it])).collect();
    if returns.len() <= 1 && returns.iter().all(|&position| cfg.nests[position].parent.is_none()) {
        return true;
    }

    let ty = program[function.id].ty;
    let last_return = function.blocks[returns[returns.len() - 1]].exit;
    let has_value = program[last_return].op == Op::ReturnValue;
    let needs_guards = returns.iter().any(|&position| cfg.nests[position].in_breakable.is_some());
    let start = program.label();
    let end = program.label();
    let mut entry = Block {
        header: Some(Header::breakable(end)),
        ..program.jump_block(start, function.blocks[0].label)
    };
    if has_value && !program.facts(ty).is_plain
        || needs_guards && !spill(program, function, &cfg, &mut entry)
    {
        return false;
    }

    let mut last =
        Block { label: end, insts: Vec::new(), header: None, exit: program.duplicate(last_return) };
    let result = has_value.then(|| add_variable(program, &mut entry, ty));
    if let Some(result) = result {
        last.insts.push(program.add_at(last_return, Op::Load, ty, &[result.into()]));
        program.inherit_hints(result, function.id);
        program.set_id(last.exit, 0, last.insts[0]);
    }

    let mut guards = Guards { cfg: &cfg, end, pending: BTreeMap::new() };
    let flag = needs_guards.then(|| {
        let no = program.bool_constant(false);
        let flag = add_variable(program, &mut entry, program[no].ty);
        entry.insts.push(program.add(Op::Store, NONE, &[flag.into(), no.into()]));
        flag
    });

    for position in returns {
        let block = &mut function.blocks[position];
        let target = guards.way_out(program, position, block.label);
        let returned =
            flag.filter(|_| target != end).map(|flag| (flag, program.bool_constant(true)));
        for (variable, value) in
            result.map(|result| (result, program.id(block.exit, 0))).into_iter().chain(returned)
        {
            block.insts.push(program.add_at(
                block.exit,
                Op::Store,
                NONE,
                &[variable.into(), value.into()],
            ));
        }
        program.jump(block.exit, target);
    }

    while let Some((header, (label, sources))) = guards.pending.pop_last() {
        let guard = guards.build(program, function, header, label, &sources, flag.unwrap_or(NONE));
        function.blocks.push(guard);
    }
    function.blocks.insert(0, entry);
    function.blocks.push(last);
    true
}

fn add_variable(program: &mut Program, block: &mut Block, ty: Id) -> Id {
    let pointer = program.pointer_type(StorageClass::Function, ty);
    let variable = program.add(Op::Variable, pointer, &[Arg::Word(StorageClass::Function.0)]);
    block.insts.push(variable);
    variable
}

struct Guards<'a> {
    cfg: &'a Cfg,
    end: Id,
    /// By the position of a construct's header: the label of its guard, and of the blocks that
    /// return through it.
    pending: BTreeMap<usize, (Id, Vec<Id>)>,
}

impl Guards<'_> {
    /// Where the block with a label, which is nested like that at `position`, branches to return.
    fn way_out(&mut self, program: &mut Program, position: usize, label: Id) -> Id {
        let nest = self.cfg.nests[position];
        // A loop may be left from within a switch.
        let Some(header) = nest.in_loop.or(nest.in_breakable) else { return self.end };
        let (guard, sources) =
            self.pending.entry(header as usize).or_insert_with(|| (program.label(), Vec::new()));
        sources.push(label);
        *guard
    }

    /// The new merge block of a construct.
    fn build(
        &mut self,
        program: &mut Program,
        function: &mut Function,
        header: usize,
        label: Id,
        sources: &[Id],
        flag: Id,
    ) -> Block {
        let outward = self.way_out(program, header, label);
        let mut guard = program.jump_block(label, outward);
        let merge = function.blocks[header]
            .header
            .as_mut()
            .map_or(NONE, |header| std::mem::replace(&mut header.merge, label));
        let Some(position) = program.position(merge) else { return guard };
        for &pred in self.cfg.preds(position).iter().filter(|&&pred| (pred as usize) < position) {
            program.substitute(function.blocks[pred as usize].exit, merge, label);
        }

        for &phi in function.blocks[position].phis(program) {
            let is_forward = |&(_, from): &(Id, Id)| (program[from].block as usize) < position;
            let (forward, mut rest): (Vec<_>, Vec<_>) = program.incoming(phi).partition(is_forward);
            let first = program.duplicate(phi);
            program.set_incoming(first, &forward);
            rest.push((first, label));
            program.set_incoming(phi, &rest);
            guard.insts.push(first);
        }

        program.add_undefined_edges(&guard, sources);
        let has_returned = program.add(Op::Load, program.pointee(flag), &[flag.into()]);
        guard.insts.push(has_returned);
        program.rewrite(
            guard.exit,
            Op::BranchConditional,
            &[has_returned.into(), outward.into(), merge.into()],
        );
        guard
    }
}

/// Passes through a variable each value that is used after the loop or switch that makes it, since
/// the new edges may go round its definition. Fails, before any change, if a value cannot be
/// stored.
fn spill(program: &mut Program, function: &mut Function, cfg: &Cfg, entry: &mut Block) -> bool {
    program.place(function);
    let end_of = |value: Id| {
        let header = cfg.nests.get(program[value].block as usize)?.in_breakable?;
        program.position(function.blocks[header as usize].header?.merge)
    };

    // The block that needs the value, the user and the index of its operand.
    let mut uses = Vec::new();
    for user in function.code() {
        for index in 0..program.arg_count(user) {
            let value = program.id(user, index);
            let is_phi = program[user].op == Op::Phi;
            let position =
                program[if is_phi { program.id(user, index + 1) } else { user }].block as usize;
            if program[value].ty != NONE
                && position < function.blocks.len()
                && end_of(value).is_some_and(|end| position >= end)
            {
                uses.push((position, user, index));
            }
        }
    }

    if !uses.iter().all(|&(_, user, index)| program.facts_of(program.id(user, index)).is_plain) {
        return false;
    }
    let mut variables = FxHashMap::default();
    let mut loads: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    for (position, user, index) in uses {
        let value = program.id(user, index);
        let variable = *variables.entry(value).or_insert_with(|| {
            let variable = add_variable(program, entry, program[value].ty);
            let store = program.add_at(value, Op::Store, NONE, &[variable.into(), value.into()]);
            function.blocks[program[value].block as usize].insts.push(store);
            variable
        });
        let load = program.add_at(user, Op::Load, program[value].ty, &[variable.into()]);
        program.set_id(user, index, load);
        let is_phi = program[user].op == Op::Phi;
        loads
            .entry(if is_phi { function.blocks[position].exit } else { user })
            .or_default()
            .push(load);
    }

    for block in &mut function.blocks {
        block.insts = block
            .code()
            .flat_map(|inst| loads.remove(&inst).into_iter().flatten().chain([inst]))
            .collect();
        block.insts.pop();
    }
    true
}
