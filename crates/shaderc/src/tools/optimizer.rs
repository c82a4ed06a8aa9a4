//! The optimizer and its runs. `passes` has the functions that register what it runs.

use std::cell::RefCell;
use std::ffi::{c_char, c_uint, c_void};
use std::ptr::null;

use spirant::opt::{
    NamedStep, OptimizeError, OptimizeOptions, Pass, Progress, Watcher, live_inputs,
    optimize_watched,
};
use spirant::spirv::{Grammar, Module};
use spirant::val;

use super::buffers::{new_binary, new_text, spv_binary, spv_text};
use super::context::read_module;
use super::diagnostic::{SPV_MSG_ERROR, answer, spv_diagnostic, spv_diagnostic_t, spv_position_t};
use super::environments::target_of;
use super::optimizer_options::spv_optimizer_options_t;
use super::status::{Failure, Outcome, SPV_ERROR_INTERNAL, spv_result_t};
use super::validate::check;
use crate::ffi::{handle, items, release, store};

/// It takes the level, the source, the position and the message.
type Consumer =
    unsafe extern "C-unwind" fn(c_uint, *const c_char, *const spv_position_t, *const c_char);

/// It takes whether a number is a built-in or a location, and the number.
pub type LiveInputCallback = unsafe extern "C-unwind" fn(*mut c_void, bool, u32);

pub struct spv_optimizer_t {
    env: c_uint,
    consumer: Option<Consumer>,
    pub steps: Vec<Step>,
}

/// What one call has registered.
#[derive(Default)]
pub struct Step {
    pub name: String,
    pub passes: Vec<Pass>,
    pub preserves_interface: bool,
    /// Who is told of the inputs that the module reads at this point.
    pub analysis: Option<(LiveInputCallback, *mut c_void)>,
}

/// What the C++ interface can ask of a run besides its options.
#[repr(C)]
#[derive(Default)]
pub struct spirant_optimizer_reports {
    validates_each_pass: bool,
    listings: *mut spv_text,
    times: *mut spv_text,
}

/// Like [`answer`], for work on an optimizer. Without a diagnostic, its consumer is told.
pub unsafe fn answer_for(
    optimizer: *mut spv_optimizer_t,
    diagnostic: *mut spv_diagnostic,
    work: impl FnOnce(&mut spv_optimizer_t) -> Outcome,
) -> spv_result_t {
    let optimizer = unsafe { optimizer.as_mut() };
    let consumer = optimizer.as_ref().and_then(|optimizer| optimizer.consumer);
    let work = || work(optimizer.ok_or_else(|| Failure::null("the optimizer"))?);
    let tell = |report: &spv_diagnostic_t| {
        if let Some(consumer) = consumer {
            unsafe { consumer(SPV_MSG_ERROR, null(), &report.position, report.error) };
        }
    };
    unsafe { answer(diagnostic, work, tell) }
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOptimizerCreate(env: c_uint) -> *mut spv_optimizer_t {
    handle(spv_optimizer_t { env, consumer: None, steps: Vec::new() })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerDestroy(optimizer: *mut spv_optimizer_t) {
    unsafe { release(optimizer) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerSetMessageConsumer(
    optimizer: *mut spv_optimizer_t,
    consumer: Option<Consumer>,
) {
    if let Some(optimizer) = unsafe { optimizer.as_mut() } {
        optimizer.consumer = consumer;
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_optimizer_has_passes(optimizer: *const spv_optimizer_t) -> bool {
    unsafe { optimizer.as_ref() }.is_some_and(|optimizer| !optimizer.steps.is_empty())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRun(
    optimizer: *mut spv_optimizer_t,
    words: *const u32,
    word_count: usize,
    result: *mut spv_binary,
    options: *const spv_optimizer_options_t,
) -> spv_result_t {
    let diagnostic = std::ptr::null_mut();
    unsafe {
        spirant_optimizer_run(optimizer, words, word_count, result, options, null(), diagnostic)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_optimizer_run(
    optimizer: *mut spv_optimizer_t,
    words: *const u32,
    word_count: usize,
    result: *mut spv_binary,
    options: *const spv_optimizer_options_t,
    reports: *const spirant_optimizer_reports,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let work = |optimizer: &mut spv_optimizer_t| {
        if result.is_null() {
            return Err(Failure::null("the place for the module"));
        }
        let options = unsafe { options.as_ref() }.copied().unwrap_or_default();
        let no_reports = spirant_optimizer_reports::default();
        let reports = unsafe { reports.as_ref() }.unwrap_or(&no_reports);

        // SPIRV-Tools has this one status for every failure of a run.
        let words = unsafe { optimizer.run(items(words, word_count), &options, reports) };
        let words = words.map_err(|failure| Failure { status: SPV_ERROR_INTERNAL, ..failure })?;
        unsafe { store(result, new_binary(words)) };
        Ok(())
    };
    unsafe { answer_for(optimizer, diagnostic, work) }
}

impl spv_optimizer_t {
    unsafe fn run(
        &mut self,
        words: &[u32],
        options: &spv_optimizer_options_t,
        reports: &spirant_optimizer_reports,
    ) -> Outcome<Vec<u32>> {
        let target = target_of(self.env).ok_or_else(|| {
            Failure::new(SPV_ERROR_INTERNAL, format!("{} is not a target environment", self.env))
        })?;
        let rules = options.validator.rules_for(target)?;
        let module = read_module(words)?;
        if options.runs_validator {
            check(&module, &rules)?;
        }

        // As in SPIRV-Tools, a run uses up the passes. Programs register them for each module.
        let steps = std::mem::take(&mut self.steps);
        let plan = Plan::new(&steps, options, rules);
        let result = unsafe { plan.run(&module, reports) }?;
        // The optimizer would renumber the ids, where SPIRV-Tools gives the module back as it is.
        let only_looks = steps.iter().all(|step| step.analysis.is_some());
        Ok(if only_looks { module.words().to_vec() } else { result })
    }
}

/// The steps of one run in the terms of the crate.
struct Plan {
    options: OptimizeOptions,
    rules: val::Options,
    names: Vec<NamedStep>,
    /// Each with the number of passes before it.
    analyses: Vec<(usize, LiveInputCallback, *mut c_void)>,
}

impl Plan {
    fn new(steps: &[Step], options: &spv_optimizer_options_t, rules: val::Options) -> Plan {
        let mut passes = Vec::new();
        let mut names = Vec::new();
        let mut analyses = Vec::new();
        for step in steps {
            passes.push(Pass::Preserve(options.preserve.interface(step.preserves_interface)));
            passes.extend_from_slice(&step.passes);
            names.push(NamedStep::new(&step.name, passes.len()));
            if let Some((callback, user_data)) = step.analysis {
                analyses.push((passes.len(), callback, user_data));
            }
        }

        // Checking the result is a net for faults of ours. Where the caller's choices can make it
        // invalid, the caller gets it: the validation layers specialize a module to report on that.
        let rules = rules.with_optional_features();
        let is_checked = options.runs_validator && passes.iter().all(|pass| pass.risk().is_none());
        let options = OptimizeOptions::default()
            .passes(passes)
            .max_id_bound(options.max_id_bound)
            .validation(is_checked.then_some(rules));
        Plan { options, rules, names, analyses }
    }

    unsafe fn run(
        &self,
        module: &Module<'_>,
        reports: &spirant_optimizer_reports,
    ) -> Outcome<Vec<u32>> {
        let listings = RefCell::new(String::new());
        let times = RefCell::new(String::new());
        let add_listing: &dyn Fn(&str) = &|text| listings.borrow_mut().push_str(text);
        let add_time: &dyn Fn(&str) = &|text| times.borrow_mut().push_str(text);
        let mut watcher = Watcher::new(&self.names)
            .listings((!reports.listings.is_null()).then_some(add_listing))
            .times((!reports.times.is_null()).then_some(add_time))
            .rules(reports.validates_each_pass.then_some(self.rules));

        let result = optimize_watched(module, &self.options, &mut |progress| {
            unsafe { self.analyse(progress) }?;
            watcher.watch(progress)
        });

        // The listings matter most when the run has failed.
        for (place, text) in [(reports.listings, &listings), (reports.times, &times)] {
            if !place.is_null() {
                unsafe { store(place, new_text(text.take().into_bytes())) };
            }
        }
        result.map_err(|error| Failure::new(SPV_ERROR_INTERNAL, watcher.explain(&error)))
    }

    unsafe fn analyse(&self, progress: &Progress<'_>) -> Result<(), OptimizeError> {
        for &(position, callback, user_data) in &self.analyses {
            if position != progress.passes_done() {
                continue;
            }
            let live = live_inputs(&Module::parse(progress.words()?, Grammar::builtin())?)?;
            for location in live.locations {
                unsafe { callback(user_data, false, location) };
            }
            for built_in in live.built_ins {
                unsafe { callback(user_data, true, built_in.0) };
            }
        }
        Ok(())
    }
}
