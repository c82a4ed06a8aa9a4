//! WGSL has no case that falls through. A switch that has one becomes a row of selections:
//!
//! ```text
//! first = the position of the case that the selector picks
//! switch (0) { default: if (first <= 0) { case 0 }  if (first <= 1) { case 1 }  … }
//! ```
//!
//! A `break` still leaves the switch, and a case that falls through goes on to the next test.

use rustc_hash::FxHashMap;
use spirant_spirv::Op;

use super::super::code::{Emitter, refuse};
use crate::error::Result;
use crate::ir::{Arg, Block, Construct, Function, Header, Id, NONE, Program, sort_blocks};

pub fn run(program: &mut Program) -> Result<()> {
    program.with_functions(|program, functions| {
        functions.iter_mut().try_for_each(|function| rewrite_function(program, function))
    })
}

fn rewrite_function(program: &mut Program, function: &mut Function) -> Result<()> {
    let blocks = &function.blocks;
    let positions: FxHashMap<Id, usize> = blocks.iter().map(|block| block.label).zip(0..).collect();
    // For each label, the blocks before it that lead to it.
    let mut sources: FxHashMap<Id, Vec<usize>> = FxHashMap::default();
    for (position, block) in blocks.iter().enumerate() {
        for target in
            program.targets(block.exit).filter(|label| positions.get(label) > Some(&position))
        {
            sources.entry(target).or_default().push(position);
        }
    }

    let count = blocks.len();
    for position in 0..count {
        let block = &function.blocks[position];
        let Some(header) = block.header.filter(|_| program[block.exit].op == Op::Switch) else {
            continue;
        };
        let is_case = |label: &Id| *label != header.merge && sources.contains_key(label);
        let mut cases: Vec<Id> = program.targets(block.exit).filter(is_case).collect();
        cases.sort_by_key(|label| positions[label]);
        cases.dedup();

        let fallers =
            |label: &Id| sources[label].iter().copied().filter(move |&from| from != position);
        if cases.iter().all(|label| fallers(label).next().is_none()) {
            continue;
        }
        let has_phi = |label: &Id| {
            positions.get(label).is_some_and(|&own| !function.blocks[own].phis(program).is_empty())
        };
        if cases.iter().chain([&header.merge]).any(has_phi) {
            return refuse("a switch that falls through must be rewritten before it is optimized");
        }

        let tests: Vec<Id> = (0..=cases.len()).map(|_| program.label()).collect();
        for (case, &test) in cases.iter().zip(&tests) {
            for from in fallers(case) {
                program.substitute(function.blocks[from].exit, *case, test);
            }
        }
        let added = add_tests(program, &mut function.blocks[position], &cases, &tests);
        function.blocks.extend(added);
        function.blocks.push(program.jump_block(tests[cases.len()], header.merge));
    }
    if function.blocks.len() > count {
        sort_blocks(program, function);
    }
    Ok(())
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
        let merge = tests[position + 1];
        let mut block = program.jump_block(tests[position], merge);
        program.branch_if(block.exit, runs, case, merge);
        block.insts.push(runs);
        block.header = Some(Header { kind: Construct::If, ..Header::breakable(merge) });
        blocks.push(block);
    }
    blocks
}
