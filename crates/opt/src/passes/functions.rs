//! Decides what to inline, and runs the steps over each function until they find nothing more.
//!
//! A function with several callers gets a round of the steps before it is copied, callees first.
//! One with a single caller goes in as it is, and optimized as part of that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{CallGraph, callees_of};
use super::flow::{self, Tidying};
use super::inline::{self, Inlining};
use super::steps::{ROUND, Report, Room, Steps};
use super::templates::Templates;
use super::{dead_functions, logical_copies, loose_form, privates, returns};
use crate::ir::{Cfg, Function, Id, Program, arrange};

/// Everything is inlined if that makes at most this many instructions for each one of the input,
/// plus a constant.
const GROWTH_FACTOR: usize = 32;
const GROWTH_ALLOWANCE: usize = 200_000;
/// Otherwise a function is inlined if its copies add at most this many instructions.
const SMALL_GROWTH: usize = 64;

/// Runs some steps over every function that may be changed.
pub fn run(program: &mut Program, steps: &Steps) {
    program.with_functions(|program, functions| {
        let size: usize = functions.iter().map(Function::size).sum();
        let allowance = GROWTH_FACTOR * size + GROWTH_ALLOWANCE;
        let room = Room::with_budgets(allowance);
        let cfgs = FxHashMap::default();
        Driver { program, steps, inline_budget: allowance, room, cfgs }.run(functions);
    });
}

struct Driver<'p> {
    program: &'p mut Program,
    steps: &'p Steps,
    /// How many instructions the whole module may gain by inlining.
    inline_budget: usize,
    room: Room,
    /// That of each function whose edges have not changed since it was arranged.
    cfgs: FxHashMap<Id, Cfg>,
}

impl Driver<'_> {
    fn run(&mut self, functions: &mut Vec<Function>) {
        let steps = self.steps;
        for function in functions.iter_mut().filter(|function| function.is_open()) {
            loose_form::enter(self.program, function);
        }

        // The functions that have been optimized, and have not changed since.
        let mut done = FxHashSet::default();
        if steps.inline == Some(Inlining::Everything) {
            let only_called = dead_functions::drop_unused(self.program, functions);
            done = self.inline(functions, Inlining::Everything, &only_called);
            dead_functions::drop_uncalled(self.program, functions, &only_called);

            let entries = privates::uncalled_entry_points(self.program, functions);
            privates::localize(self.program, functions, &entries);
            done.retain(|id| !entries.contains(id));
        } else if let Some(inlining) = steps.inline {
            self.inline(functions, inlining, &FxHashSet::default());
        }
        for function in functions.iter_mut() {
            if function.is_open() && !done.contains(&function.id) {
                self.optimize(function);
            }
        }

        // Only now that every function has lost its dead loads is it known what nothing reads.
        if steps.remove.is_some_and(|removal| removal.takes_stores()) {
            let changed = privates::drop_unread_stores(self.program, functions);
            for function in functions.iter_mut().filter(|function| changed.contains(&function.id)) {
                self.optimize(function);
            }
        }

        let tidying = steps.tidy.unwrap_or(Tidying::Decided);
        for function in functions.iter_mut().filter(|function| function.is_open()) {
            if matches!(tidying, Tidying::Everything)
                && logical_copies::expand(self.program, function)
            {
                self.optimize(function);
            }
            let cfg = self.take_cfg(function);
            loose_form::leave_tidied(self.program, function, cfg, tidying);
        }
    }

    /// Arranges a function if need be. Whoever leaves its edges as they are puts the result back.
    fn take_cfg(&mut self, function: &mut Function) -> Cfg {
        self.cfgs.remove(&function.id).unwrap_or_else(|| arrange(self.program, function))
    }

    /// Inlines calls, and gives the functions that were optimized on the way. Those that are
    /// `only_called` must be dropped if they lose their calls.
    fn inline(
        &mut self,
        functions: &mut [Function],
        inlining: Inlining,
        only_called: &FxHashSet<Id>,
    ) -> FxHashSet<Id> {
        let graph = CallGraph::new(self.program, functions);
        let inlines_all = graph.expanded_size(functions) <= self.inline_budget;
        let mut templates = Templates::new(self.program);
        let mut done = FxHashSet::default();
        // A function with one caller keeps its own calls, which are inlined into its copy.
        let mut postponed = Vec::new();
        // A pass that only inlines leaves the functions in the module, where they should not grow.
        let keeps_originals = inlines_all && inlining != Inlining::Everything;

        for &index in &graph.callees_first {
            let function = &mut functions[index];
            let calls = graph.call_counts[index];
            if !function.is_open() {
                continue;
            }

            let is_wanted = calls > 0
                && !graph.is_recursive[index]
                && inline::is_allowed(self.program, function);
            let is_ready = is_wanted && self.prepare(function, inlining);
            let is_postponed = is_ready && (calls == 1 || keeps_originals);
            if is_postponed {
                postponed.push(index);
            } else {
                self.inline_into(function, &mut templates);
            }
            if is_ready && !is_postponed {
                let will_go = inlines_all && only_called.contains(&function.id);
                if !will_go || !self.try_one_round(function) {
                    self.optimize(function);
                    done.insert(function.id);
                }
            }
            if is_ready && (inlines_all || function.size() * (calls - 1) <= SMALL_GROWTH) {
                let cfg = self.take_cfg(function);
                let is_movable = calls == 1 && only_called.contains(&function.id);
                templates.add(self.program, function, &cfg, is_movable);
                self.cfgs.insert(function.id, cfg);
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
                templates.remove(function.id);
                self.inline_into(function, &mut templates);
            }
            still_called.extend(callees_of(self.program, function));
        }
        done
    }

    /// Gives whether a function is one of those to be inlined, and has the one return that takes.
    fn prepare(&mut self, function: &mut Function, inlining: Inlining) -> bool {
        if inlining == Inlining::WithHandles && !inline::passes_handles(self.program, function) {
            return false;
        }
        let cfg = self.take_cfg(function);
        let returns = returns::returns_to_merge(self.program, function, &cfg);
        if returns.is_empty() {
            self.cfgs.insert(function.id, cfg);
            return true;
        }
        inlining != Inlining::WithOneReturn && returns::merge(self.program, function, &cfg, returns)
    }

    fn inline_into(&mut self, function: &mut Function, templates: &mut Templates) {
        let cfg = self.take_cfg(function);
        let Room { copies, seams, .. } = &mut self.room;
        // Unless all blocks are joined anyway, those that were cut only for a call are.
        let joins_all = matches!(self.steps.tidy, Some(Tidying::Everything));
        seams.clear();
        let noted_seams = (!joins_all).then_some(&mut *seams);
        if !inline::run(self.program, function, &cfg, templates, noted_seams, copies) {
            self.cfgs.insert(function.id, cfg);
        } else if !joins_all {
            let cfg = arrange(self.program, function);
            flow::run(self.program, function, &cfg, Tidying::Seams(seams));
        }
    }

    /// Runs one round over a function that is about to be copied, and gives whether that will do.
    /// Further rounds seldom find much, and the copies get them anyway. But the loops around one
    /// that was unrolled should be unrolled once, and not in each copy.
    fn try_one_round(&mut self, function: &mut Function) -> bool {
        let budget = self.room.loop_budget;
        self.run_rounds(function, 1);
        self.room.loop_budget == budget
    }

    fn optimize(&mut self, function: &mut Function) {
        self.run_rounds(function, self.steps.most_rounds);
    }

    /// Runs rounds of the steps, until one changes no edge and removes no instruction, or until it
    /// is the turn of a step that has nothing left to do.
    fn run_rounds(&mut self, function: &mut Function, most_rounds: usize) {
        let mut cfg = self.take_cfg(function);
        // A step that has settled, after which no other has found anything.
        let mut settled = None;
        'rounds: for _ in 0..most_rounds {
            let first_size = function.size();
            let mut size = first_size;
            let mut has_changed = false;
            for (index, step) in ROUND.iter().enumerate() {
                if settled == Some(index) {
                    break 'rounds;
                }
                let Some(report) =
                    (step.run)(self.steps, self.program, function, &cfg, &mut self.room)
                else {
                    continue;
                };
                self.program.verify_function(step.name, function);
                if report == Report::Stale {
                    cfg = arrange(self.program, function);
                    has_changed = true;
                }
                self.program.verify_cfg(step.name, function, &cfg);

                let size_before = std::mem::replace(&mut size, function.size());
                match report {
                    Report::Settled => settled = Some(index),
                    Report::Done if size == size_before => {}
                    _ => settled = None,
                }
            }

            if !has_changed && size >= first_size {
                break;
            }
        }
        self.cfgs.insert(function.id, cfg);
    }
}
