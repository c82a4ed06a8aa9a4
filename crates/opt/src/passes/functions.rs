//! Decides what to inline, and runs the passes over each function until they find nothing more.
//!
//! A function with several callers is optimized before it is copied, callees first. One with a
//! single caller is copied as it is, and optimized as part of that.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, FunctionControl, NonSemanticShaderDebugInfo, Op};

use super::inline::{self, Template};
use super::{
    dead_code, dead_globals, finish, flow, logical_copies, privates, promote, returns, simplify,
    unroll,
};
use crate::ir::{Cfg, Function, Id, Program};
use crate::options::{Preserve, Stages};

/// Everything is inlined if that makes at most this many instructions for each one of the input,
/// plus a constant.
const GROWTH_FACTOR: usize = 32;
const GROWTH_ALLOWANCE: usize = 200_000;
/// Otherwise a function is inlined if its copies add at most this many instructions.
const SMALL_GROWTH: usize = 64;
/// Each round unrolls one level of loops, or follows up on what the last one found.
const MAX_ROUNDS: usize = 16;

pub fn run(program: &mut Program, stages: Stages, preserve: Preserve) {
    let mut functions = std::mem::take(&mut program.functions);
    let allowance =
        GROWTH_FACTOR * functions.iter().map(Function::size).sum::<usize>() + GROWTH_ALLOWANCE;
    let mut driver = Driver { program, stages, unroll_budget: allowance, phi_budget: allowance };
    let is_open = |function: &Function| !function.blocks.is_empty() && !function.is_frozen;
    for function in functions.iter_mut().filter(|function| is_open(function)) {
        finish::start(driver.program, function);
    }

    let mut done = FxHashSet::default();
    if stages.inline {
        driver.drop_dead(&mut functions, preserve);
        done = driver.inline(&mut functions, allowance);
        driver.drop_dead(&mut functions, preserve);
    }
    if stages.promote {
        let entries = uncalled_entry_points(driver.program, &functions);
        privates::localize(driver.program, &mut functions, |id| entries.contains(&id));
        done.retain(|id| !entries.contains(id));
    }
    for it in
        functions.iter_mut().filter(|function| is_open(function) && !done.contains(&function.id))
    {
        driver.optimize(it);
    }

    if stages.dead_code {
        let changed = privates::drop_unread_stores(driver.program, &mut functions);
        for it in functions.iter_mut().filter(|function| changed.contains(&function.id)) {
            driver.optimize(it);
        }
    }

    let runs_everything = Stages { unroll: true, ..stages } == Stages::ALL;
    for function in functions.iter_mut().filter(|function| is_open(function)) {
        if runs_everything && logical_copies::expand(driver.program, function) {
            driver.optimize(function);
        }
        finish::run(driver.program, function);
    }
    program.functions = functions;
}

/// The functions that start an invocation and that nothing else refers to.
fn uncalled_entry_points(program: &Program, functions: &[Function]) -> FxHashSet<Id> {
    let mut entries: FxHashSet<Id> =
        program.declared(Op::EntryPoint).map(|inst| program.id(inst, 1)).collect();
    entries.retain(|&id| !dead_globals::is_exported(program, id));
    for call in functions
        .iter()
        .flat_map(Function::code)
        .filter(|&inst| program[inst].op == Op::FunctionCall)
    {
        entries.remove(&program.id(call, 0));
    }
    entries
}

struct Driver<'p> {
    program: &'p mut Program,
    stages: Stages,
    unroll_budget: usize,
    phi_budget: usize,
}

impl Driver<'_> {
    fn drop_dead(&mut self, functions: &mut Vec<Function>, preserve: Preserve) {
        if functions.len() > 1 {
            dead_globals::mark_live(self.program, functions, preserve, &[]);
            functions.retain(|function| self.program.mark(function.id).is_some());
        }
    }

    /// Inlines calls, and gives the functions that were optimized on the way.
    fn inline(&mut self, functions: &mut [Function], allowance: usize) -> FxHashSet<Id> {
        let graph = CallGraph::new(self.program, functions);
        let inlines_all = graph.expanded_size(functions) <= allowance;
        let mut templates = FxHashMap::default();
        let mut done = FxHashSet::default();
        let mut postponed = Vec::new();
        for &index in &graph.callees_first {
            let function = &mut functions[index];
            let calls = graph.call_counts[index];
            if function.blocks.is_empty() || function.is_frozen {
                continue;
            }

            let is_wanted =
                calls > 0 && !graph.is_recursive[index] && allows_inlining(self.program, function);
            let is_ready = is_wanted && returns::unify(self.program, function);
            if is_ready && calls == 1 {
                postponed.push(index);
            } else {
                inline::run(self.program, function, &templates);
            }
            if is_ready && calls > 1 {
                self.optimize(function);
                done.insert(function.id);
            }
            if is_ready && (inlines_all || function.size() * (calls - 1) <= SMALL_GROWTH) {
                templates.insert(function.id, Template::new(self.program, function.clone()));
            }
        }

        // A function whose one call could not be inlined has calls of its own.
        let mut is_called = FxHashSet::default();
        for &index in graph.callees_first.iter().rev() {
            let function = &mut functions[index];
            if postponed.pop_if(|last| *last == index).is_some() {
                if !is_called.contains(&function.id) {
                    continue;
                }
                templates.remove(&function.id);
                inline::run(self.program, function, &templates);
            }
            is_called.extend(callees(self.program, function.code()));
        }
        done
    }

    fn optimize(&mut self, function: &mut Function) {
        let program = &mut *self.program;
        let stages = self.stages;
        let mut cfg = crate::ir::arrange(program, function);
        for _ in 0..MAX_ROUNDS {
            let size = function.size();
            let mut has_changed = false;
            let mut pass =
                |is_wanted: bool,
                 pass: &mut dyn FnMut(&mut Program, &mut Function, &Cfg) -> bool| {
                    if is_wanted && pass(program, function, &cfg) {
                        cfg = crate::ir::arrange(program, function);
                        has_changed = true;
                    }
                };

            pass(stages.promote, &mut |program, function, cfg| {
                promote::run(program, function, cfg, &mut self.phi_budget);
                false
            });
            pass(stages.simplify, &mut simplify::run);
            pass(stages.dead_code, &mut dead_code::run);
            pass(stages.flow, &mut flow::run);
            pass(stages.unroll, &mut |program, function, cfg| {
                unroll::run(program, function, cfg, &mut self.unroll_budget)
            });
            if !has_changed && function.size() >= size {
                break;
            }
        }
    }
}

fn allows_inlining(program: &Program, function: &Function) -> bool {
    let has_stack_effects = |inst: Id| {
        matches!(
            program[inst].op,
            Op::UntypedVariableKHR
                | Op::VariableLengthArrayINTEL
                | Op::UntypedVariableLengthArrayINTEL
        )
    };

    // In the caller, that function might not be defined yet.
    let names_a_function = |inst: Id| {
        program[inst].op == Op::ExtInst
            && program.debug_op(inst) != Some(NonSemanticShaderDebugInfo::DebugFunctionDefinition)
            && program.ids(inst).any(|id| program[id].op == Op::Function)
    };
    !FunctionControl(program.word(function.id, 0)).contains(FunctionControl::DontInline)
        && function
            .parameters
            .iter()
            .all(|&parameter| program.decoration(parameter, Decoration::FuncParamAttr).is_none())
        && !function.code().any(|inst| has_stack_effects(inst) || names_a_function(inst))
}

/// The function of each call among these instructions.
pub fn callees(program: &Program, code: impl Iterator<Item = Id>) -> impl Iterator<Item = Id> {
    code.filter(|&inst| program[inst].op == Op::FunctionCall).map(|call| program.id(call, 0))
}

/// Calls between functions, which are known by their index.
struct CallGraph {
    /// A callee for each call.
    calls: Vec<Vec<usize>>,
    call_counts: Vec<usize>,
    callees_first: Vec<usize>,
    /// At least one function of each cycle.
    is_recursive: Vec<bool>,
}

impl CallGraph {
    fn new(program: &Program, functions: &[Function]) -> CallGraph {
        let count = functions.len();
        let indices: FxHashMap<Id, usize> =
            functions.iter().map(|function| function.id).zip(0..).collect();
        let calls_of = |function: &Function| {
            callees(program, function.code()).filter_map(|id| indices.get(&id).copied()).collect()
        };
        let calls: Vec<Vec<usize>> = functions.iter().map(calls_of).collect();
        let mut call_counts = vec![0; count];
        let mut is_recursive = vec![false; count];
        for &callee in calls.iter().flatten() {
            call_counts[callee] += 1;
        }

        let mut is_started = vec![false; count];
        let mut is_finished = vec![false; count];
        let mut callees_first = Vec::new();
        let mut stack = (0..count).rev().map(|it| (it, false)).collect::<Vec<_>>();
        while let Some((index, is_done)) = stack.pop() {
            if is_done {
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

    /// The instructions of the module if every call were inlined.
    fn expanded_size(&self, functions: &[Function]) -> usize {
        let mut sizes = vec![0_usize; functions.len()];
        for &index in &self.callees_first {
            sizes[index] = self.calls[index]
                .iter()
                .fold(functions[index].size(), |sum, &it| sum.saturating_add(sizes[it]));
        }
        let stays = |&index: &usize| self.call_counts[index] == 0 || self.is_recursive[index];
        (0..functions.len()).filter(stays).fold(0, |sum, index| sum.saturating_add(sizes[index]))
    }
}
