//! Rewrites the switches that WGSL cannot spell.
//!
//! In WGSL a `break` within a switch leaves only that switch, so one that leaves the loop around it
//! sets a flag, which is tested after the switch. And no case falls through, so a switch with one
//! that does becomes a row of selections:
//!
//! ```text
//! first = the position of the case that the selector picks
//! switch (0) { default: if (first <= 0) { case 0 }  if (first <= 1) { case 1 }  … }
//! ```

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::Op;

use super::super::code::{Emitter, refuse};
use super::{prepend, variables};
use crate::error::Result;
use crate::ir::{Arg, Block, Cfg, Construct, Function, Header, Id, NONE, Program, sort_blocks};

/// Each round moves a `break` out of one switch, and SPIR-V §2.17 limits how deep those nest.
const MAX_ROUNDS: usize = 1024;

/// What has to change in a function. Blocks are given by their positions.
#[derive(Default)]
struct Faults {
    /// The blocks in a switch that branch on a condition, but head no selection.
    bare_branches: Vec<usize>,
    /// For a switch, the blocks in it that leave the loop around it.
    loop_breaks: BTreeMap<usize, Vec<usize>>,
    /// For a switch, each block that falls through, with its own case and the next.
    falls: BTreeMap<usize, Vec<(usize, [usize; 2])>>,
}

pub fn run(program: &mut Program) -> Result<()> {
    program.with_functions(|program, functions| {
        for function in functions {
            if function.blocks.iter().any(|block| block.heads(Construct::Switch)) {
                rewrite_function(program, function)?;
            }
        }
        Ok(())
    })
}

fn rewrite_function(program: &mut Program, function: &mut Function) -> Result<()> {
    for round in 0..MAX_ROUNDS {
        sort_blocks(program, function);
        let cfg = Cfg::new(program, function);
        let Faults { bare_branches, loop_breaks, falls } = find_faults(program, function, &cfg);
        if bare_branches.is_empty() && loop_breaks.is_empty() && falls.is_empty() {
            return Ok(());
        }
        if round == 0 {
            variables::replace_values(program, function);
        }

        // One kind at a time, since each makes the graph stale for the others.
        if !bare_branches.is_empty() {
            for position in bare_branches {
                add_selection(program, function, &cfg, position);
            }
        } else if !falls.is_empty() {
            for (switch, falls) in falls {
                end_falls(program, function, &cfg, switch, &falls);
            }
        } else {
            for (switch, breaks) in loop_breaks {
                break_in_two_steps(program, function, &cfg, switch, &breaks);
            }
        }
    }
    refuse("switches are nested too deeply")
}

/// The header of the innermost loop around a block.
fn loop_around(function: &Function, cfg: &Cfg, position: usize) -> Option<Header> {
    function.blocks[cfg.nests[position].in_loop? as usize].header
}

fn find_faults(program: &Program, function: &Function, cfg: &Cfg) -> Faults {
    let blocks = &function.blocks;
    let mut faults = Faults::default();
    for (position, block) in blocks.iter().enumerate() {
        let nest = cfg.nests[position].in_breakable.map(|header| header as usize);
        let Some(switch) = nest.filter(|&own| blocks[own].heads(Construct::Switch)) else {
            continue;
        };
        if block.header.is_none() && program[block.exit].op == Op::BranchConditional {
            faults.bare_branches.push(position);
        }

        let merge = blocks[switch].header.map(|header| header.merge);
        let loop_merge = loop_around(function, cfg, position).map(|header| header.merge);
        for &next in cfg.succs(position) {
            let label = Some(blocks[next as usize].label);
            if label == loop_merge {
                faults.loop_breaks.entry(switch).or_default().push(position);
            } else if label != merge && cfg.preds(next as usize).contains(&(switch as u32)) {
                let mut cases = cfg.succs(switch).iter();
                let own = cases.find(|&&case| cfg.dominates(case, position as u32));
                if let Some(&own) = own.filter(|&&own| own != next) {
                    let fall = (position, [own as usize, next as usize]);
                    faults.falls.entry(switch).or_default().push(fall);
                }
            }
        }
    }
    faults
}

/// Makes `if (…) break;` of a branch that leaves a switch on one side.
fn add_selection(program: &mut Program, function: &mut Function, cfg: &Cfg, position: usize) {
    let switch =
        cfg.nests[position].in_breakable.and_then(|own| function.blocks[own as usize].header);
    let around = switch.into_iter().chain(loop_around(function, cfg, position));
    let exits: Vec<Id> = around.flat_map(Header::labels).collect();

    let exit = function.blocks[position].exit;
    let [condition, if_true, if_false] =
        [0, 1, 2].map(|at| program.id_at(exit, at).unwrap_or(NONE));
    let sides = [program.label(), program.label()];
    program.branch_if(exit, condition, sides[0], sides[1]);

    let merge = sides[usize::from(exits.contains(&if_true))];
    function.blocks[position].header = Some(selection(merge));
    function.blocks.push(program.jump_block(sides[0], if_true));
    function.blocks.push(program.jump_block(sides[1], if_false));
}

fn selection(merge: Id) -> Header {
    Header { kind: Construct::If, ..Header::breakable(merge) }
}

/// A block that heads a selection, which goes to `target` if its last instruction is true.
fn test_block(program: &mut Program, label: Id, condition: Id, target: Id, merge: Id) -> Block {
    let mut block = program.jump_block(label, merge);
    program.branch_if(block.exit, condition, target, merge);
    block.insts.push(condition);
    block.header = Some(selection(merge));
    block
}

fn break_in_two_steps(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    switch: usize,
    breaks: &[usize],
) {
    let headers = function.blocks[switch].header.zip(loop_around(function, cfg, switch));
    let Some((header, outer)) = headers else { return };
    let boolean = program.bool_type();
    let flag = program.local_variable(boolean);
    let [test, leave, go_on] = [(); 3].map(|()| program.label());
    let set = |program: &mut Program, block: &mut Block, value: bool| {
        let value = program.bool_constant(value);
        block.insts.push(program.add(Op::Store, NONE, &[flag.into(), value.into()]));
    };

    // The test becomes the merge block. The old one may head a loop, whose back edge stays.
    if let Some(merge) = program.position(header.merge) {
        for &before in cfg.preds(merge).iter().filter(|&&before| (before as usize) < merge) {
            program.substitute(function.blocks[before as usize].exit, header.merge, test);
        }
    }
    function.blocks[switch].header = Some(Header { merge: test, ..header });
    set(program, &mut function.blocks[switch], false);
    for &position in breaks {
        set(program, &mut function.blocks[position], true);
        program.substitute(function.blocks[position].exit, outer.merge, test);
    }

    let is_set = program.add(Op::Load, boolean, &[flag.into()]);
    function.blocks.push(test_block(program, test, is_set, leave, go_on));
    function.blocks.push(program.jump_block(leave, outer.merge));
    function.blocks.push(program.jump_block(go_on, header.merge));
    prepend(program, function, vec![flag]);
}

fn end_falls(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    switch: usize,
    falls: &[(usize, [usize; 2])],
) {
    let blocks = &function.blocks;
    let Some(header) = blocks[switch].header else { return };
    let mut next: FxHashMap<usize, usize> = falls.iter().map(|&(_, [own, to])| (own, to)).collect();
    let entered: FxHashSet<usize> = next.values().copied().collect();

    // Each case comes right before the one that it falls into.
    let mut cases = Vec::new();
    for first in cfg.succs(switch).iter().map(|&case| case as usize) {
        if blocks[first].label != header.merge && !entered.contains(&first) {
            let chain = std::iter::successors(Some(first), |case| next.remove(case));
            cases.extend(chain.map(|case| blocks[case].label));
        }
    }

    let tests: Vec<Id> = (0..=cases.len()).map(|_| program.label()).collect();
    let test_of: FxHashMap<Id, Id> = cases.iter().copied().zip(tests.iter().copied()).collect();
    for &(from, [_, to]) in falls {
        if let Some(&test) = test_of.get(&blocks[to].label) {
            program.substitute(blocks[from].exit, blocks[to].label, test);
        }
    }
    let added = add_tests(program, &mut function.blocks[switch], &cases, &tests);
    function.blocks.extend(added);
    function.blocks.push(program.jump_block(tests[cases.len()], header.merge));
}

/// Makes the switch that ends `head` lead to the first test, and gives a block for each test.
fn add_tests(program: &mut Program, head: &mut Block, cases: &[Id], tests: &[Id]) -> Vec<Block> {
    let args = program.args(head.exit).to_vec();
    let selector = program.id_of(args[0]).unwrap_or(NONE);
    let boolean = program.bool_type();
    let word = program.unsigned_type(32);
    let numbers: FxHashMap<Id, u32> = cases.iter().copied().zip(0..).collect();
    let number = |program: &mut Program, label: Arg| {
        let found = program.id_of(label).and_then(|label| numbers.get(&label).copied());
        program.uint_constant(found.unwrap_or(cases.len() as u32))
    };

    let mut first = number(program, args[1]);
    let mut code = Emitter { program, label: head.label, model: head.exit, out: Vec::new() };
    for &[literal, label] in args[2..].as_chunks().0 {
        let value = super::splat(code.program, code.program[selector].ty, literal.into());
        let is_picked = code.emit(Op::IEqual, boolean, &[selector, value]);
        let own = number(code.program, label);
        first = code.emit(Op::Select, word, &[is_picked, own, first]);
    }
    head.insts.extend(code.out);
    let zero = program.uint_constant(0);
    program.rewrite(head.exit, Op::Switch, &[zero.into(), tests[0].into()]);

    let mut blocks = Vec::new();
    for (position, &case) in cases.iter().enumerate() {
        let own = program.uint_constant(position as u32);
        let runs =
            program.add_at(head.exit, Op::ULessThanEqual, boolean, &[first.into(), own.into()]);
        blocks.push(test_block(program, tests[position], runs, case, tests[position + 1]));
    }
    blocks
}
