//! What can be done between passes: `--print-all`, `--time-report` and `--validate-after-all`.

use std::fmt;
use std::time::Instant;

use spirant_asm::{DisassembleOptions, disassemble};
use spirant_spirv::Module;

use crate::Progress;
use crate::error::{Error, Result};

/// Some passes that the user asked for by one name, such as a flag.
#[derive(Clone, Debug)]
pub struct NamedStep {
    name: String,
    end: usize,
}

impl NamedStep {
    /// A step that ends once `end` passes have run.
    pub fn new(name: &str, end: usize) -> NamedStep {
        NamedStep { name: name.into(), end }
    }
}

/// Where text goes.
type Sink<'a> = Option<&'a dyn Fn(&str)>;

/// Lists, times or validates a module at each step of
/// [`optimize_watched`](crate::optimize_watched).
#[derive(Default)]
pub struct Watcher<'a> {
    /// Those that have not ended yet.
    steps: &'a [NamedStep],
    listings: Sink<'a>,
    times: Sink<'a>,
    rules: Option<spirant_val::Options>,
    /// When the present step began.
    started: Option<Instant>,
    /// The step after which the module was invalid.
    failed_step: Option<&'a str>,
}

impl<'a> Watcher<'a> {
    /// One that does nothing yet.
    pub fn new(steps: &'a [NamedStep]) -> Watcher<'a> {
        Watcher { steps, ..Watcher::default() }
    }

    /// Gives `listings` the text of the module before each step, and after the last.
    #[must_use]
    pub fn listings(self, listings: Option<&'a dyn Fn(&str)>) -> Watcher<'a> {
        Watcher { listings, ..self }
    }

    /// Gives `times` a line with the elapsed time of each step.
    #[must_use]
    pub fn times(self, times: Option<&'a dyn Fn(&str)>) -> Watcher<'a> {
        Watcher { times, ..self }
    }

    /// Validates the module for these rules after each step.
    #[must_use]
    pub fn rules(self, rules: Option<spirant_val::Options>) -> Watcher<'a> {
        Watcher { rules, ..self }
    }

    /// To be called with each progress of a run.
    pub fn watch(&mut self, progress: &Progress<'_>) -> Result<()> {
        if progress.passes_done() == 0 {
            self.begin_step(progress)?;
        }
        // A step that has no pass ends where the one before it does.
        while let [step, rest @ ..] = self.steps
            && step.end == progress.passes_done()
        {
            self.steps = rest;
            if let Some((started, print)) = self.started.zip(self.times) {
                let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
                print(&format!("{:>42} {milliseconds:10.3} ms\n", step.name));
            }
            if let Some(rules) = &self.rules {
                progress.validate(rules).inspect_err(|_| self.failed_step = Some(&step.name))?;
            }
            self.begin_step(progress)?;
        }
        Ok(())
    }

    /// The text of a run's error, with the step after which the module was invalid.
    pub fn explain(&self, error: &Error) -> String {
        match self.failed_step {
            Some(name) => format!("after `{name}`: {error}"),
            None => error.to_string(),
        }
    }

    fn begin_step(&mut self, progress: &Progress<'_>) -> Result<()> {
        if let Some(print) = self.listings {
            let heading = match self.steps.first() {
                Some(step) => format!("; IR before pass {}\n", step.name.trim_start_matches("--")),
                None => "; IR after last pass\n".into(),
            };
            let module = Module::parse(progress.words()?, progress.input.grammar())?;
            let layout = DisassembleOptions::default().no_header(true).no_indent(true);
            let text = disassemble(&module, &layout)?;
            print(&(heading + &String::from_utf8_lossy(&text)));
        }
        self.started = self.times.map(|_| Instant::now());
        Ok(())
    }
}

impl fmt::Debug for Watcher<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("steps", &self.steps).finish_non_exhaustive()
    }
}
