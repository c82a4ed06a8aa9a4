//! Which functions call which. This is an analysis: it changes nothing.

use rustc_hash::FxHashMap;

use crate::ir::operands::OpFunctionCall;
use crate::ir::{Function, Id, Program};

/// The function of each call among these instructions.
pub fn callees(program: &Program, code: impl Iterator<Item = Id>) -> impl Iterator<Item = Id> {
    code.filter_map(|inst| program.find(inst, OpFunctionCall::FUNCTION))
}

/// The function of each call in a function.
pub fn callees_of(program: &Program, function: &Function) -> Vec<Id> {
    function.blocks.iter().flat_map(|block| callees(program, block.insts.iter().copied())).collect()
}

/// Calls between functions, which are known by their index.
pub struct CallGraph {
    /// For each function, a callee for each of its calls.
    calls: Vec<Vec<usize>>,
    /// How many calls lead to each function.
    pub call_counts: Vec<usize>,
    /// Every function, each after those that it calls unless they are in a cycle with it.
    pub callees_first: Vec<usize>,
    /// It is set for at least one function of each cycle.
    pub is_recursive: Vec<bool>,
}

impl CallGraph {
    pub fn new(program: &Program, functions: &[Function]) -> CallGraph {
        let count = functions.len();
        let indices: FxHashMap<Id, usize> =
            functions.iter().map(|function| function.id).zip(0..).collect();
        let calls_of = |function: &Function| {
            callees_of(program, function).iter().filter_map(|id| indices.get(id).copied()).collect()
        };
        let calls: Vec<Vec<usize>> = functions.iter().map(calls_of).collect();

        let mut call_counts = vec![0; count];
        for &callee in calls.iter().flatten() {
            call_counts[callee] += 1;
        }

        // In a depth-first walk, a function that is met again before it is finished calls itself.
        let mut is_started = vec![false; count];
        let mut is_finished = vec![false; count];
        let mut is_recursive = vec![false; count];
        let mut callees_first = Vec::new();
        let mut stack: Vec<_> = (0..count).rev().map(|index| (index, false)).collect();
        while let Some((index, are_callees_done)) = stack.pop() {
            if are_callees_done {
                is_finished[index] = true;
                callees_first.push(index);
            } else if std::mem::replace(&mut is_started[index], true) {
                is_recursive[index] |= !is_finished[index];
            } else {
                stack.push((index, true));
                stack.extend(calls[index].iter().map(|&callee| (callee, false)));
            }
        }
        CallGraph { calls, call_counts, callees_first, is_recursive }
    }

    /// How many instructions the module would have if every call were inlined.
    pub fn expanded_size(&self, functions: &[Function]) -> usize {
        // The size can double with each level of calls, so the sums saturate.
        let mut sizes = vec![0_usize; functions.len()];
        for &index in &self.callees_first {
            let copies = self.calls[index].iter().map(|&callee| sizes[callee]);
            sizes[index] = copies.fold(functions[index].size(), usize::saturating_add);
        }

        let stays = |&index: &usize| self.call_counts[index] == 0 || self.is_recursive[index];
        (0..functions.len()).filter(stays).map(|index| sizes[index]).fold(0, usize::saturating_add)
    }
}
