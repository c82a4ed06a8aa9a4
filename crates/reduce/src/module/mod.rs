//! Shrinks a module.
//!
//! An edit deletes or rewrites parts of a [`Draft`], and `repair` then deals with whatever used
//! them. An edit need not be sure of its result: the validator decides.

mod code;
mod declarations;
mod draft;
mod facts;
mod flow;
mod functions;
mod members;
mod parts;
mod repair;

use rustc_hash::FxHashSet;
use spirant_spirv::{Grammar, Id, Module, TargetEnv};
use spirant_val::{Options, validate};

use crate::search::{Tester, bisect};
use crate::{ReduceError, Verdict};
use draft::{Draft, Key};
use facts::Facts;

/// What may be changed, and what a candidate must be valid for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReduceOptions {
    /// The rules for the input and each candidate. If they name no API and the input is valid for
    /// Vulkan, each candidate is so too.
    pub validation: Options,
    /// Changes only this function. Constants may be added for it.
    pub target_function: Option<Id>,
}

impl ReduceOptions {
    spirant_spirv::setters! {
        validation: Options,
        target_function: Option<Id>,
    }
}

/// An instruction to edit, and for some passes the number of a part of it.
type Item = (Key, u32);

/// The items of one attempt.
type Chosen = FxHashSet<Item>;

/// One kind of edit.
struct Pass {
    /// Passes of one name share their memory of what must stay.
    name: &'static str,
    find: fn(&Draft, &Facts) -> Vec<Item>,
    apply: fn(&mut Draft, &Facts, &Chosen),
}

/// These run once, and take away most of a module.
const OPENING: [Pass; 2] = [declarations::DEBUG, code::WITH_POINTERS];

/// These run until none finds anything. The likeliest to succeed come first.
const PASSES: [Pass; 20] = [
    functions::UNCALLED,
    flow::FLATTEN,
    flow::JOIN,
    declarations::UNUSED,
    code::INSTRUCTIONS,
    flow::CASES,
    flow::TAKE_FIRST,
    flow::TAKE_SECOND,
    flow::UNLOOP,
    functions::INLINE,
    functions::ABSORB,
    functions::SIGNATURES,
    code::BYPASS_FIRST,
    code::BYPASS_SECOND,
    code::OPTIONAL_OPERANDS,
    members::UNUSED,
    declarations::STORAGE,
    declarations::CONSTANTS,
    declarations::DEBUG,
    declarations::NOTES,
];

/// Gives the smallest module found that `test` finds interesting.
///
/// The test gets the input first, and then only valid modules. Ids keep their numbers.
pub fn reduce_module(
    words: &[u32],
    options: &ReduceOptions,
    test: &mut dyn FnMut(&[u32]) -> Verdict,
) -> Result<Vec<u32>, ReduceError> {
    let module = Module::parse(words, Grammar::builtin())
        .map_err(|error| ReduceError::Invalid(error.into()))?;
    validate(words, &options.validation).map_err(ReduceError::Invalid)?;
    let best = Draft::read(&module, options.target_function)
        .map_err(|error| ReduceError::Invalid(error.into()))?;
    if let Some(id) = options.target_function
        && best.open_functions().next().is_none()
    {
        return Err(ReduceError::NoSuchFunction(id));
    }

    let mut tester = Tester::new(test);
    if !tester.accepts(module.words(), || true) {
        return Err(ReduceError::Uninteresting);
    }
    let rules = strictest_rules(&module, options.validation);
    let mut reducer =
        Reducer { best: Stage::new(best), rules, tester, needed: FxHashSet::default() };
    reducer.run();
    Ok(reducer.best.draft.words())
}

/// A driver may do anything with a module that breaks the rules of its API, so a reduction that
/// left them would soon show another fault than the first.
fn strictest_rules(module: &Module<'_>, given: Options) -> Options {
    if given.target_env != TargetEnv::default() {
        return given;
    }
    let takes_version =
        |env: &&TargetEnv| env.is_vulkan() && env.version >= module.header().version;
    let Some(&vulkan) = TargetEnv::ALL.iter().find(takes_version) else { return given };
    let rules = given.target_env(vulkan);
    let is_met = |rules: &Options| spirant_val::validate_module(module, rules).is_ok();
    if is_met(&rules) { rules } else { given }
}

/// A draft, with what edits need to know of it.
struct Stage {
    draft: Draft,
    facts: Facts,
}

impl Stage {
    fn new(draft: Draft) -> Stage {
        Stage { facts: Facts::new(&draft), draft }
    }

    /// The draft after some edits, unless they make it no smaller.
    fn edited(&self, pass: &Pass, items: &[Item]) -> Option<Draft> {
        let mut draft = self.draft.clone();
        (pass.apply)(&mut draft, &self.facts, &items.iter().copied().collect());
        repair::repair(&mut draft, &self.facts);
        (draft.size() < self.draft.size()).then_some(draft)
    }
}

struct Reducer<'t> {
    best: Stage,
    rules: Options,
    tester: Tester<'t, [u32]>,
    /// The edits that the test has refused by themselves.
    needed: FxHashSet<(&'static str, Item)>,
}

impl Reducer<'_> {
    fn run(&mut self) {
        for pass in &OPENING {
            self.try_new_items(pass);
        }
        // What was refused is tried again only when nothing else is left, as it seldom succeeds.
        while !self.tester.has_stopped {
            if !self.sweep(Self::try_new_items) && !self.sweep(Self::try_refused_items) {
                return;
            }
        }
    }

    /// Runs each pass, and tells whether the module has shrunk.
    fn sweep(&mut self, run: fn(&mut Self, &Pass)) -> bool {
        let before = self.best.draft.size();
        for pass in &PASSES {
            run(self, pass);
        }
        self.best.draft.size() < before
    }

    fn items(&self, pass: &Pass, were_refused: bool) -> Vec<Item> {
        let mut items = (pass.find)(&self.best.draft, &self.best.facts);
        items.retain(|&item| self.needed.contains(&(pass.name, item)) == were_refused);
        items
    }

    fn try_new_items(&mut self, pass: &Pass) {
        let items = self.valid_items(pass, self.items(pass, false));
        let refused = bisect(&items, &mut |items| self.attempt(pass, items));
        self.needed.extend(refused.into_iter().map(|item| (pass.name, item)));
    }

    fn try_refused_items(&mut self, pass: &Pass) {
        for item in self.items(pass, true).into_iter().rev() {
            self.attempt(pass, &[item]);
        }
    }

    /// Those of the edits that give a valid module together. The test can then take all in one run.
    fn valid_items(&self, pass: &Pass, mut items: Vec<Item>) -> Vec<Item> {
        let mut scratch: Option<Stage> = None;
        let invalid = bisect(&items, &mut |chunk| {
            if self.tester.has_stopped {
                return true;
            }
            let draft = scratch.as_ref().unwrap_or(&self.best).edited(pass, chunk);
            let valid = draft.filter(|draft| validate(&draft.words(), &self.rules).is_ok());
            let is_valid = valid.is_some();
            if chunk.len() < items.len() && is_valid {
                scratch = valid.map(Stage::new);
            }
            is_valid
        });
        let invalid: Chosen = invalid.into_iter().collect();
        items.retain(|item| !invalid.contains(item));
        items
    }

    fn attempt(&mut self, pass: &Pass, items: &[Item]) -> bool {
        // After a stop nothing is left to split.
        if self.tester.has_stopped {
            return true;
        }
        let Some(draft) = self.best.edited(pass, items) else { return false };
        let words = draft.words();
        let is_accepted = self.tester.accepts(&words, || validate(&words, &self.rules).is_ok());
        if is_accepted {
            self.best = Stage::new(draft);
        }
        is_accepted
    }
}
