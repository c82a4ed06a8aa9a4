//! Gives a function one return, outside every construct, so that it can be inlined.
//!
//! The body goes into a switch that each return breaks out of. A break can leave only one loop or
//! switch (SPIR-V 2.11.3). So a return inside one sets a flag and breaks out of that, and a *guard*
//! before its merge block tests the flag and passes the break on.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spirant_spirv::{NonSemanticShaderDebugInfo as Debug, Op};

use crate::ir::operands::OpReturnValue;
use crate::ir::{Block, Cfg, Function, Header, Id, NONE, Program, arrange, id_args};

/// The positions of the blocks that return, or none if there is just one, at the top level.
pub fn returns_to_merge(program: &Program, function: &Function, cfg: &Cfg) -> Vec<usize> {
    let positions = 0..function.blocks.len();
    let returns: Vec<usize> =
        positions.filter(|&position| function.blocks[position].returns(program)).collect();
    match returns[..] {
        [only] if cfg.nests[only].parent.is_none() => Vec::new(),
        _ => returns,
    }
}

/// Gives whether the function now has at most one return, at its top level. If not, its returns are
/// as they were.
pub fn unify(program: &mut Program, function: &mut Function) -> bool {
    let cfg = arrange(program, function);
    unify_arranged(program, function, &cfg)
}

/// Like [`unify`], for a function that has been arranged.
pub fn unify_arranged(program: &mut Program, function: &mut Function, cfg: &Cfg) -> bool {
    let returns = returns_to_merge(program, function, cfg);
    let Some(&last) = returns.last() else { return true };
    let last_return = function.blocks[last].exit;

    // The result passes through a variable.
    let ty = program[function.id].ty;
    let has_value = program[last_return].op == Op::ReturnValue;
    if has_value && !program.facts(ty).is_plain {
        return false;
    }

    let start = program.label();
    let end = program.label();
    let mut entry = program.jump_block(start, function.blocks[0].label);
    entry.header = Some(Header::breakable(end));
    let needs_guards = returns.iter().any(|&position| cfg.nests[position].in_breakable.is_some());
    if needs_guards && !spill(program, function, cfg, &mut entry) {
        return false;
    }

    let mut last = Block { label: end, exit: program.duplicate(last_return), ..Block::default() };
    let mut result = None;
    if has_value {
        let variable = add_variable(program, &mut entry, ty);
        program.inherit_hints(variable, function.id);
        let value = program.add_at(last_return, Op::Load, ty, &[variable.into()]);
        last.insts.push(value);
        program.set(last.exit, OpReturnValue::VALUE, value);
        result = Some(variable);
    }

    let flag = if needs_guards { add_flag(program, &mut entry) } else { NONE };
    let mut guards = Guards { cfg, end, flag, pending: BTreeMap::new() };
    for position in returns {
        guards.turn_into_break(program, &mut function.blocks[position], position, result);
    }
    // A guard may need one further out, so the innermost are built first.
    while let Some((header, guard)) = guards.pending.pop_last() {
        let block = guards.build(program, function, header, guard);
        function.blocks.push(block);
    }

    // This has to be in the first block (NonSemantic.Shader.DebugInfo.100).
    let is_definition =
        |inst: &mut Id| program.debug_op(*inst) == Some(Debug::DebugFunctionDefinition);
    entry.insts.extend(function.blocks[0].insts.extract_if(.., is_definition));

    function.blocks.insert(0, entry);
    function.blocks.push(last);
    program.verify_function("merging returns", function);
    true
}

fn add_variable(program: &mut Program, block: &mut Block, ty: Id) -> Id {
    let variable = program.local_variable(ty);
    block.insts.push(variable);
    variable
}

/// The variable that says whether the function has returned.
fn add_flag(program: &mut Program, entry: &mut Block) -> Id {
    let no = program.bool_constant(false);
    let flag = add_variable(program, entry, program[no].ty);
    entry.insts.push(program.add(Op::Store, NONE, &id_args([flag, no])));
    flag
}

/// A guard that has no block yet.
struct Guard {
    label: Id,
    /// The labels of the blocks that return through it.
    sources: Vec<Id>,
}

struct Guards<'a> {
    cfg: &'a Cfg,
    /// The label of the block with the one return.
    end: Id,
    /// `NONE` if no guard is needed.
    flag: Id,
    /// By the position of the construct's header.
    pending: BTreeMap<usize, Guard>,
}

impl Guards<'_> {
    /// Makes a block that returns store its value in `result`, and break instead.
    fn turn_into_break(
        &mut self,
        program: &mut Program,
        block: &mut Block,
        position: usize,
        result: Option<Id>,
    ) {
        let target = self.way_out(program, position, block.label);
        let exit = block.exit;
        let mut store = |program: &mut Program, variable: Id, value: Id| {
            block.insts.push(program.add_at(exit, Op::Store, NONE, &id_args([variable, value])));
        };

        if let (Some(result), Some(value)) = (result, program.find(exit, OpReturnValue::VALUE)) {
            store(program, result, value);
        }
        if self.flag != NONE && target != self.end {
            let yes = program.bool_constant(true);
            store(program, self.flag, yes);
        }
        program.jump(exit, target);
    }

    /// Where the block with a label, which is nested like that at `position`, branches to return.
    fn way_out(&mut self, program: &mut Program, position: usize, label: Id) -> Id {
        let nest = self.cfg.nests[position];
        // A loop may be left from within a switch.
        let Some(header) = nest.in_loop.or(nest.in_breakable) else { return self.end };
        let new_guard = || Guard { label: program.label(), sources: Vec::new() };
        let guard = self.pending.entry(header as usize).or_insert_with(new_guard);
        guard.sources.push(label);
        guard.label
    }

    /// The block of a guard, which becomes the merge block of the construct at `header`.
    fn build(
        &mut self,
        program: &mut Program,
        function: &mut Function,
        header: usize,
        Guard { label, sources }: Guard,
    ) -> Block {
        let outward = self.way_out(program, header, label);
        let mut guard = program.jump_block(label, outward);
        let Some(declared) = &mut function.blocks[header].header else { return guard };
        let merge = std::mem::replace(&mut declared.merge, label);
        // If only returns leave the construct, there is nothing to test.
        let Some(position) = program.position(merge) else { return guard };

        // The old merge block may head a loop, and keeps the edge that comes back to it.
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
        program.add_undefined_edges(&guard, &sources);

        let has_returned = program.add(Op::Load, program.pointee(self.flag), &[self.flag.into()]);
        guard.insts.push(has_returned);
        program.branch_if(guard.exit, has_returned, outward, merge);
        guard
    }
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

/// Passes through a variable each value that is used after the loop or switch that makes it, since
/// the new edges may go round its definition. Fails, before any change, if a value cannot be
/// stored.
fn spill(program: &mut Program, function: &mut Function, cfg: &Cfg, entry: &mut Block) -> bool {
    program.place(function);
    let uses = late_uses(program, function, cfg);
    if !uses.iter().all(|late| program.facts_of(late.value).is_plain) {
        return false;
    }

    let mut variables = FxHashMap::default();
    // The loads that go before each instruction.
    let mut loads: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    for LateUse { value, user, index, position } in uses {
        let variable = *variables.entry(value).or_insert_with(|| {
            let variable = add_variable(program, entry, program[value].ty);
            let store = program.add_at(value, Op::Store, NONE, &id_args([variable, value]));
            function.blocks[program[value].block as usize].insts.push(store);
            variable
        });
        let load = program.add_at(user, Op::Load, program[value].ty, &[variable.into()]);
        program.set_id_at(user, index, load);
        let next = if program[user].op == Op::Phi { function.blocks[position].exit } else { user };
        loads.entry(next).or_default().push(load);
    }

    for block in &mut function.blocks {
        for inst in std::mem::take(&mut block.insts) {
            block.insts.extend(loads.remove(&inst).unwrap_or_default());
            block.insts.push(inst);
        }
        block.insts.extend(loads.remove(&block.exit).unwrap_or_default());
    }
    true
}
