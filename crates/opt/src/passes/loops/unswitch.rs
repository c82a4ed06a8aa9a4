//! Takes a test that no trip changes out of its loop: one copy of the loop runs if it holds, and
//! another if not.
//!
//! Invocations that took different copies would no longer run together, so the condition has to be
//! one that all of them agree on.

use spirant_spirv::{Op, OpTraits, StorageClass};

use crate::ir::operands::{OpBranchConditional, OpLoad};
use crate::ir::{
    Block, Cfg, Construct, Effect, Function, Header, Id, IdSet, Memory, NONE, Program, SideTable,
    id_args,
};

/// No larger loop is copied.
const MAX_SIZE: usize = 1 << 12;

/// Gives whether any loop was copied, which makes `cfg` stale. The new instructions are paid for
/// from `budget`, and `copies` is room to work in.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    budget: &mut usize,
    copies: &mut SideTable<Id>,
) -> bool {
    if !program.traits.is_shader || !function.blocks.iter().any(Block::is_loop) {
        return false;
    }
    program.place(function);
    let uniform = uniform_values(program, function);
    let last_uses = last_uses(program, function);

    // A loop inside one that is copied, or right after it, has its turn in the next round.
    let mut plans = Vec::new();
    let mut position = 0;
    while position < function.blocks.len() {
        let found = plan(program, &function.blocks, cfg, position, &uniform, &last_uses);
        match found.filter(|plan| plan.size <= *budget) {
            Some(plan) => {
                *budget -= plan.size;
                position = plan.merge + 1;
                plans.push(plan);
            }
            None => position += 1,
        }
    }

    for plan in &plans {
        unswitch(program, &mut function.blocks, plan, copies);
    }
    function.blocks.retain(|block| block.label != NONE);
    !plans.is_empty()
}

/// The values that are made of constants, uniforms and push constants alone.
fn uniform_values(program: &Program, function: &Function) -> IdSet {
    let mut uniform = IdSet::default();
    for inst in function.code() {
        let is_candidate = match program.effect(inst) {
            Effect::Pure => {
                program[inst].op != Op::Phi && !program[inst].op.has(OpTraits::IMAGE_LOOKUP)
            }
            Effect::Load => {
                program.accessed_memory(inst) == Memory::ReadOnly
                    && program.storage(program.get(inst, OpLoad::POINTER))
                        != Some(StorageClass::Input)
            }
            _ => false,
        };
        if is_candidate && program.ids(inst).all(|id| program[id].is_global || uniform.contains(id))
        {
            uniform.insert(inst);
        }
    }
    uniform
}

/// For each value, the last block that needs it. A phi needs it at the end of a predecessor.
fn last_uses(program: &Program, function: &Function) -> SideTable<u32> {
    let mut last = SideTable::default();
    for user in function.code() {
        program.for_each_use(user, |value, block| {
            last.set(value, block.max(last.get(value).unwrap_or(0)));
        });
    }
    last
}

struct Plan {
    header: usize,
    merge: usize,
    /// The label of the one block that enters the loop.
    entry: Id,
    condition: Id,
    /// The values of the loop that are used after it.
    results: Vec<Id>,
    size: usize,
}

fn plan(
    program: &Program,
    blocks: &[Block],
    cfg: &Cfg,
    header: usize,
    uniform: &IdSet,
    last_uses: &SideTable<u32>,
) -> Option<Plan> {
    let declared = blocks[header].header.filter(|header| header.kind == Construct::Loop)?;
    let merge = program.position(declared.merge).filter(|&merge| !blocks[merge].is_loop())?;
    let &[entry, latch] = cfg.preds(header) else { return None };
    let body = blocks.get(header..merge).filter(|body| body.len() <= MAX_SIZE)?;
    let size: usize = body.iter().map(|block| block.insts.len() + 2).sum();
    if size > MAX_SIZE || entry as usize >= header || (latch as usize) < header {
        return None;
    }

    let is_invariant = |&condition: &Id| match program[condition].is_global {
        true => program[condition].op.has(OpTraits::CONSTANT) && !program.is_constant(condition),
        false => uniform.contains(condition) && (program[condition].block as usize) < header,
    };
    let selections = body.iter().filter(|block| block.heads(Construct::If));
    let condition = selections
        .filter_map(|block| program.find(block.exit, OpBranchConditional::CONDITION))
        .find(is_invariant)?;

    // The results of the two copies meet in phis.
    let is_result = |&value: &Id| last_uses.get(value).is_some_and(|last| last as usize >= merge);
    let results: Vec<Id> = body.iter().flat_map(Block::code).filter(is_result).collect();
    let can_merge = |&value: &Id| program.facts_of(value).is_plain;
    let has_variable = body.iter().flat_map(Block::code).any(|inst| program.is_variable(inst));
    if has_variable || !results.iter().chain(blocks[merge].phis(program)).all(can_merge) {
        return None;
    }
    Some(Plan { header, merge, entry: blocks[entry as usize].label, condition, results, size })
}

fn unswitch(
    program: &mut Program,
    blocks: &mut Vec<Block>,
    plan: &Plan,
    copies: &mut SideTable<Id>,
) {
    let header = blocks[plan.header].label;
    let merge = blocks[plan.merge].label;
    let condition = program.resolve(plan.condition);

    // Each copy gets a merge block of its own, with the phis of the old one.
    let phi_count = blocks[plan.merge].phis(program).len();
    let phis: Vec<Id> = blocks[plan.merge].insts.drain(..phi_count).collect();
    let results: Vec<Id> = plan.results.iter().chain(&phis).copied().collect();
    let mut body: Vec<Block> =
        blocks[plan.header..plan.merge].iter_mut().map(std::mem::take).collect();
    body.push(Block { insts: phis, ..program.jump_block(merge, NONE) });

    let mut starts = Vec::new();
    let mut edges = vec![Vec::new(); results.len()];
    for holds in [true, false] {
        copies.clear();
        let known = program.bool_constant(holds);
        copies.set(condition, known);
        let copy = program.copy_blocks(&body, copies);
        for &phi in copy[0].phis(program) {
            program.substitute(phi, plan.entry, header);
        }
        decide_tests(program, &body, &copy, condition, holds);

        let end = &copy[copy.len() - 1];
        program.jump(end.exit, merge);
        for (edges, &result) in edges.iter_mut().zip(&results) {
            edges.push((program.copied(result, copies), end.label));
        }
        starts.push(copy[0].label);
        blocks.extend(copy);
    }

    for (&result, edges) in results.iter().zip(&edges) {
        let phi = program.add(Op::Phi, program[result].ty, &[]);
        program.inherit_hints(phi, result);
        program.set_incoming(phi, edges);
        program.replace(result, phi);
    }
    let joined: Vec<Id> = results.iter().map(|&result| program.resolve(result)).collect();
    blocks[plan.merge].insts.splice(..0, joined);

    // The test takes the label of the header, which other constructs may name.
    let operands = id_args([condition, starts[0], starts[1]]);
    blocks[plan.header] = Block {
        label: header,
        insts: Vec::new(),
        header: Some(Header { kind: Construct::If, ..Header::breakable(merge) }),
        exit: program.add_at(body[0].exit, Op::BranchConditional, NONE, &operands),
    };
}

/// Lets each selection on the condition go one way in a copy of the loop.
fn decide_tests(program: &mut Program, body: &[Block], copy: &[Block], condition: Id, holds: bool) {
    let side =
        if holds { OpBranchConditional::TRUE_LABEL } else { OpBranchConditional::FALSE_LABEL };
    for (original, block) in body.iter().zip(copy) {
        let is_test =
            program.find(original.exit, OpBranchConditional::CONDITION) == Some(condition);
        if is_test && block.heads(Construct::If) {
            program.jump(block.exit, program.get(block.exit, side));
        }
    }
}
