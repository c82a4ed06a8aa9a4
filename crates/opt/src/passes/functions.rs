//! Decides what to inline, and runs the steps over each function until they find nothing more.
//!
//! A function with several callers is optimized before it is copied, callees first. One with a
//! single caller is copied as it is, and optimized as part of that.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::Op;

use super::calls::{CallGraph, callees};
use super::dead_code::LaneMask;
use super::inline::{self, Template};
use super::promote::PointerIndex;
use super::{
    dead_code, dead_globals, flow, logical_copies, loose_form, privates, promote, returns,
    simplify, unroll,
};
use crate::ir::operands::OpEntryPoint;
use crate::ir::{Cfg, Function, Id, Program, SideTable, arrange};
use crate::settings::{Preserve, Stages};

/// Everything is inlined if that makes at most this many instructions for each one of the input,
/// plus a constant.
const GROWTH_FACTOR: usize = 32;
const GROWTH_ALLOWANCE: usize = 200_000;
/// Otherwise a function is inlined if its copies add at most this many instructions.
const SMALL_GROWTH: usize = 64;
/// Each round unrolls one level of loops, or follows up on what the last one found.
const MAX_ROUNDS: usize = 16;

/// One step of a round over a function.
struct Step {
    /// What the verifier calls it.
    name: &'static str,
    is_wanted: fn(Stages) -> bool,
    /// Gives whether blocks or edges have changed, which makes the `Cfg` stale.
    run: fn(&mut Driver<'_>, &mut Function, &Cfg) -> bool,
}

const STEPS: [Step; 5] = [
    Step {
        name: "promoting variables",
        is_wanted: |stages| stages.promote,
        run: |driver, function, cfg| {
            let Driver { program, phi_budget, pointers, .. } = driver;
            promote::run(program, function, cfg, phi_budget, pointers);
            false
        },
    },
    Step {
        name: "simplifying",
        is_wanted: |stages| stages.simplify,
        run: |driver, function, cfg| simplify::run(driver.program, function, cfg),
    },
    Step {
        name: "removing dead code",
        is_wanted: |stages| stages.dead_code,
        run: |driver, function, cfg| {
            dead_code::run(driver.program, function, cfg, &mut driver.lanes)
        },
    },
    Step {
        name: "tidying control flow",
        is_wanted: |stages| stages.flow,
        run: |driver, function, cfg| flow::run(driver.program, function, cfg),
    },
    Step {
        name: "unrolling",
        is_wanted: |stages| stages.unroll,
        run: |driver, function, cfg| {
            let Driver { program, unroll_budget, copies, .. } = driver;
            unroll::run(program, function, cfg, unroll_budget, copies)
        },
    },
];

/// Runs some stages over every function that may be changed.
pub fn run(program: &mut Program, stages: Stages, preserve: Preserve) {
    program.with_functions(|program, functions| {
        let size: usize = functions.iter().map(Function::size).sum();
        let allowance = GROWTH_FACTOR * size + GROWTH_ALLOWANCE;
        let mut driver = Driver {
            program,
            stages,
            preserve,
            inline_budget: allowance,
            unroll_budget: allowance,
            phi_budget: allowance,
            pointers: SideTable::default(),
            lanes: SideTable::default(),
            copies: SideTable::default(),
        };
        driver.run(functions);
    });
}

struct Driver<'p> {
    program: &'p mut Program,
    stages: Stages,
    preserve: Preserve,
    /// How many instructions, or edges into phis, the whole module may gain in each way.
    inline_budget: usize,
    unroll_budget: usize,
    phi_budget: usize,
    /// The tables of the steps. They are kept here so that their memory serves every function.
    pointers: SideTable<PointerIndex>,
    lanes: SideTable<LaneMask>,
    copies: SideTable<Id>,
}

impl Driver<'_> {
    fn run(&mut self, functions: &mut Vec<Function>) {
        let stages = self.stages;
        for function in functions.iter_mut().filter(|function| function.is_open()) {
            loose_form::enter(self.program, function);
        }

        // The functions that have been optimized, and have not changed since.
        let mut done = FxHashSet::default();
        if stages.inline {
            self.drop_dead(functions);
            done = self.inline(functions);
            self.drop_dead(functions);
        }
        if stages.promote {
            let entries = uncalled_entry_points(self.program, functions);
            privates::localize(self.program, functions, &entries);
            done.retain(|id| !entries.contains(id));
        }
        for function in functions.iter_mut() {
            if function.is_open() && !done.contains(&function.id) {
                self.optimize(function);
            }
        }

        // Only now that every function has lost its dead loads is it known what nothing reads.
        if stages.dead_code {
            let changed = privates::drop_unread_stores(self.program, functions);
            for function in functions.iter_mut().filter(|function| changed.contains(&function.id)) {
                self.optimize(function);
            }
        }

        let runs_everything = Stages { unroll: true, ..stages } == Stages::ALL;
        for function in functions.iter_mut().filter(|function| function.is_open()) {
            if runs_everything && logical_copies::expand(self.program, function) {
                self.optimize(function);
            }
            loose_form::leave(self.program, function);
        }
    }

    fn drop_dead(&mut self, functions: &mut Vec<Function>) {
        if functions.len() > 1 {
            let live = dead_globals::find_live(self.program, functions, self.preserve, &[]);
            functions.retain(|function| live.contains(function.id));
        }
    }

    /// Inlines calls, and gives the functions that were optimized on the way.
    fn inline(&mut self, functions: &mut [Function]) -> FxHashSet<Id> {
        let graph = CallGraph::new(self.program, functions);
        let inlines_all = graph.expanded_size(functions) <= self.inline_budget;
        let mut templates = FxHashMap::default();
        let mut done = FxHashSet::default();
        // A function with one caller keeps its own calls, which are inlined into its copy.
        let mut postponed = Vec::new();

        for &index in &graph.callees_first {
            let function = &mut functions[index];
            let calls = graph.call_counts[index];
            if !function.is_open() {
                continue;
            }

            let is_wanted = calls > 0
                && !graph.is_recursive[index]
                && inline::is_allowed(self.program, function);
            let is_ready = is_wanted && returns::unify(self.program, function);
            if is_ready && calls == 1 {
                postponed.push(index);
            } else {
                inline::run(self.program, function, &templates, &mut self.copies);
            }
            if is_ready && calls > 1 {
                self.optimize(function);
                done.insert(function.id);
            }
            if is_ready && (inlines_all || function.size() * (calls - 1) <= SMALL_GROWTH) {
                templates.insert(function.id, Template::new(self.program, function.clone()));
            }
        }

        // If the one call of a postponed function could not be inlined, that function stays and
        // needs its own calls inlined after all.
        let mut still_called = FxHashSet::default();
        for &index in graph.callees_first.iter().rev() {
            let function = &mut functions[index];
            if postponed.pop_if(|last| *last == index).is_some() {
                if !still_called.contains(&function.id) {
                    continue;
                }
                templates.remove(&function.id);
                inline::run(self.program, function, &templates, &mut self.copies);
            }
            still_called.extend(callees(self.program, function.code()));
        }
        done
    }

    /// Runs rounds of the steps, until one changes no edge and removes no instruction.
    fn optimize(&mut self, function: &mut Function) {
        let mut cfg = arrange(self.program, function);
        for _ in 0..MAX_ROUNDS {
            let size = function.size();
            let mut has_changed = false;
            for step in &STEPS {
                if !(step.is_wanted)(self.stages) {
                    continue;
                }
                let is_stale = (step.run)(self, function, &cfg);
                self.program.verify_function(step.name, function);
                if is_stale {
                    cfg = arrange(self.program, function);
                    has_changed = true;
                }
                self.program.verify_cfg(step.name, function, &cfg);
            }

            if !has_changed && function.size() >= size {
                break;
            }
        }
    }
}

/// The functions that start an invocation and that nothing else refers to.
fn uncalled_entry_points(program: &Program, functions: &[Function]) -> FxHashSet<Id> {
    let function_of = |entry_point| program.get(entry_point, OpEntryPoint::ENTRY_POINT);
    let mut entries: FxHashSet<Id> = program.declared(Op::EntryPoint).map(function_of).collect();
    entries.retain(|&id| !dead_globals::is_exported(program, id));
    for callee in callees(program, functions.iter().flat_map(Function::code)) {
        entries.remove(&callee);
    }
    entries
}
