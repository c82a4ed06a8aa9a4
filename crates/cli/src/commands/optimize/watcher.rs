//! What `spirant opt` does between passes: `--print-all`, `--time-report` and
//! `--validate-after-all`.

use std::time::Instant;

use spirant::asm::{DisassembleOptions, disassemble};
use spirant::opt::{OptimizeError, Progress};
use spirant::spirv::{Grammar, Module};
use spirant::val;

use crate::terminal;

/// A flag that has added passes.
pub struct Step {
    pub flag: String,
    /// How many passes there are up to its last.
    pub end: usize,
}

pub struct Watcher<'a> {
    /// Those that have not ended yet.
    pub steps: &'a [Step],
    pub grammar: &'a Grammar,
    pub prints: bool,
    pub times: bool,
    /// What the module is validated for after each step.
    pub rules: Option<val::Options>,
    /// When the present step began.
    pub started: Option<Instant>,
    /// The flag after which the module was invalid.
    pub failed_step: Option<&'a str>,
}

impl Watcher<'_> {
    pub fn watch(&mut self, progress: &Progress<'_>) -> Result<(), OptimizeError> {
        if progress.passes_done() == 0 {
            self.begin_step(progress)?;
        }
        // A flag that adds no pass ends where the one before it does.
        while let [step, rest @ ..] = self.steps
            && step.end == progress.passes_done()
        {
            self.steps = rest;
            if let Some(started) = self.started {
                let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
                terminal::eprint(&format!("{:>42} {milliseconds:10.3} ms\n", step.flag));
            }
            if let Some(rules) = &self.rules {
                progress.validate(rules).inspect_err(|_| self.failed_step = Some(&step.flag))?;
            }
            self.begin_step(progress)?;
        }
        Ok(())
    }

    fn begin_step(&mut self, progress: &Progress<'_>) -> Result<(), OptimizeError> {
        if self.prints {
            let heading = match self.steps.first() {
                Some(step) => format!("; IR before pass {}\n", step.flag.trim_start_matches("--")),
                None => "; IR after last pass\n".into(),
            };
            let module = Module::parse(progress.words()?, self.grammar)?;
            let layout = DisassembleOptions::default().no_header(true).no_indent(true);
            let text = disassemble(&module, &layout)?;
            terminal::eprint(&(heading + &String::from_utf8_lossy(&text)));
        }
        self.started = self.times.then(Instant::now);
        Ok(())
    }
}
