//! Decides what to inline, and runs the steps over each function until they find nothing more.
//!
//! A function with several callers is optimized before it is copied, callees first. One with a
//! single caller is copied as it is, and optimized as part of that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{CallGraph, callees};
use super::flow::{self, Tidying};
use super::inline::{self, Inlining, Template};
use super::steps::{ROUND, Room, Steps};
use super::{dead_globals, logical_copies, loose_form, privates, returns};
use crate::ir::{Function, Id, Program, arrange};
use crate::settings::Preserve;

/// Everything is inlined if that makes at most this many instructions for each one of the input,
/// plus a constant.
const GROWTH_FACTOR: usize = 32;
const GROWTH_ALLOWANCE: usize = 200_000;
/// Otherwise a function is inlined if its copies add at most this many instructions.
const SMALL_GROWTH: usize = 64;

/// Runs some steps over every function that may be changed.
pub fn run(program: &mut Program, steps: &Steps, preserve: Preserve) {
    program.with_functions(|program, functions| {
        let size: usize = functions.iter().map(Function::size).sum();
        let allowance = GROWTH_FACTOR * size + GROWTH_ALLOWANCE;
        let room = Room::with_budgets(allowance);
        Driver { program, steps, preserve, inline_budget: allowance, room }.run(functions);
    });
}

struct Driver<'p> {
    program: &'p mut Program,
    steps: &'p Steps,
    preserve: Preserve,
    /// How many instructions the whole module may gain by inlining.
    inline_budget: usize,
    room: Room,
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
            self.drop_dead(functions);
            done = self.inline(functions, Inlining::Everything);
            self.drop_dead(functions);

            let entries = privates::uncalled_entry_points(self.program, functions);
            privates::localize(self.program, functions, &entries);
            done.retain(|id| !entries.contains(id));
        } else if let Some(inlining) = steps.inline {
            self.inline(functions, inlining);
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
            loose_form::leave_tidied(self.program, function, tidying);
        }
    }

    fn drop_dead(&mut self, functions: &mut Vec<Function>) {
        if functions.len() > 1 {
            let live = dead_globals::find_live(self.program, functions, self.preserve, &[]);
            functions.retain(|function| live.contains(function.id));
        }
    }

    /// Inlines calls, and gives the functions that were optimized on the way.
    fn inline(&mut self, functions: &mut [Function], inlining: Inlining) -> FxHashSet<Id> {
        let graph = CallGraph::new(self.program, functions);
        let inlines_all = graph.expanded_size(functions) <= self.inline_budget;
        let mut templates = FxHashMap::default();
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
                self.inline_into(function, &templates);
            }
            if is_ready && !is_postponed {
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
                self.inline_into(function, &templates);
            }
            still_called.extend(callees(self.program, function.code()));
        }
        done
    }

    /// Gives whether a function is one of those to be inlined, and has the one return that takes.
    fn prepare(&mut self, function: &mut Function, inlining: Inlining) -> bool {
        match inlining {
            Inlining::WithOneReturn => {
                let cfg = arrange(self.program, function);
                returns::returns_to_merge(self.program, function, &cfg).is_empty()
            }
            Inlining::WithHandles if !inline::passes_handles(self.program, function) => false,
            _ => returns::unify(self.program, function),
        }
    }

    fn inline_into(&mut self, function: &mut Function, templates: &FxHashMap<Id, Template>) {
        let Room { copies, seams, .. } = &mut self.room;
        // Unless all blocks are joined anyway, those that were cut only for a call are.
        if matches!(self.steps.tidy, Some(Tidying::Everything)) {
            inline::run(self.program, function, templates, None, copies);
            return;
        }
        seams.clear();
        if inline::run(self.program, function, templates, Some(seams), copies) {
            let cfg = arrange(self.program, function);
            flow::run(self.program, function, &cfg, Tidying::Seams(seams));
        }
    }

    /// Runs rounds of the steps, until one changes no edge and removes no instruction.
    fn optimize(&mut self, function: &mut Function) {
        let mut cfg = arrange(self.program, function);
        for _ in 0..self.steps.most_rounds {
            let size = function.size();
            let mut has_changed = false;
            for step in &ROUND {
                let Some(is_stale) =
                    (step.run)(self.steps, self.program, function, &cfg, &mut self.room)
                else {
                    continue;
                };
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
