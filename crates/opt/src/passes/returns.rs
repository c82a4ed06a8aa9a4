//! Gives a function one return, outside every construct, so that it can be inlined.
//!
//! The body goes into a switch that each return breaks out of. A break can leave only one loop or
//! switch (SPIR-V 2.11.3). So a return inside one sets a flag and breaks out of that, and a *guard*
//! before its merge block tests the flag and passes the break on.

use std::collections::BTreeMap;

use spirant_spirv::{NonSemanticShaderDebugInfo as Debug, Op};

use super::late_uses;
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
    let returns = returns_to_merge(program, function, &cfg);
    merge(program, function, &cfg, returns)
}

/// Like [`unify`], for a function that has been arranged, and its [`returns_to_merge`].
pub fn merge(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    returns: Vec<usize>,
) -> bool {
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
    if needs_guards && !late_uses::detach(program, function, cfg, &mut entry) {
        return false;
    }

    let mut last = Block { label: end, exit: program.duplicate(last_return), ..Block::default() };
    let mut result = None;
    if has_value {
        let variable = *entry.insts.push_mut(program.local_variable(ty));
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

/// The variable that says whether the function has returned.
fn add_flag(program: &mut Program, entry: &mut Block) -> Id {
    let no = program.bool_constant(false);
    let flag = *entry.insts.push_mut(program.local_variable(program[no].ty));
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
