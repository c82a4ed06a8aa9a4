//! Leaves an entry point with one critical section. An HLSL compiler puts one around each access to
//! a rasterizer-ordered view, but an invocation must begin and end exactly one
//! (SPV_EXT_fragment_shader_interlock).

use spirant_spirv::Op;

use crate::ir::{Block, Cfg, Function, Id, NONE, Program, arrange};
use crate::passes::{loose_form, privates, returns};

const BEGIN: Op = Op::BeginInvocationInterlockEXT;
const END: Op = Op::EndInvocationInterlockEXT;

pub fn place_once(program: &mut Program) {
    program.with_functions(|program, functions| {
        let entries = privates::uncalled_entry_points(program, functions);
        for function in functions.iter_mut().filter(|function| function.is_open()) {
            let has = |op| function.code().any(|inst| program[inst].op == op);
            if entries.contains(&function.id) && has(BEGIN) && has(END) {
                loose_form::enter(program, function);
                widen(program, function);
                loose_form::leave(program, function);
            }
        }
    });
}

/// Replaces all sections by one that holds them, in blocks which every invocation runs once.
fn widen(program: &mut Program, function: &mut Function) {
    // A return would skip the end.
    returns::unify(program, function);
    let cfg = arrange(program, function);
    program.place(function);
    let is_marker = |program: &Program, inst: Id| matches!(program[inst].op, BEGIN | END);
    let markers: Vec<Id> = function.code().filter(|&inst| is_marker(program, inst)).collect();
    let (Some(&first), Some(&last)) = (markers.first(), markers.last()) else { return };

    let blocks = &mut function.blocks;
    let runs_once = |&block: &usize| runs_once(&blocks[block], &cfg, block);
    let start = (0..=program[first].block as usize).rev().find(runs_once);
    let finish = (program[last].block as usize..blocks.len()).find(runs_once);
    let (Some(start), Some(finish)) = (start, finish) else { return };

    // The end goes in first, so that the position of the beginning still holds.
    let end = program.add_at(last, END, NONE, &[]);
    let after_phis = blocks[finish].phis(program).len();
    let index = blocks[finish].insts.iter().position(|&inst| inst == last);
    blocks[finish].insts.insert(index.unwrap_or(after_phis), end);

    let begin = program.add_at(first, BEGIN, NONE, &[]);
    let insts = &mut blocks[start].insts;
    let index = insts.iter().position(|&inst| inst == first || inst == end);
    insts.insert(index.unwrap_or(insts.len()), begin);

    for block in blocks {
        block.insts.retain(|&inst| !is_marker(program, inst) || inst == begin || inst == end);
    }
}

fn runs_once(block: &Block, cfg: &Cfg, position: usize) -> bool {
    cfg.nests[position].parent.is_none() && !block.is_loop()
}
