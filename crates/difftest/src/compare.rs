//! Builds a program in each way, runs the modules, and finds the first that differs.

use std::collections::HashMap;

use spirant::opt::Level;
use spirant::spirv::TargetEnv;
use spirant::{Compiler, val};

use crate::device::BLOCK_WORDS;
use crate::reference;
use crate::worker::Worker;
use spirant_shadergen::program::{INPUT_WORDS, OUTPUT_BLOCKS};

/// A way of building a program that went wrong.
#[derive(Debug)]
pub struct Fault {
    pub way: &'static str,
    /// What shrinking has to keep.
    pub kind: &'static str,
    pub detail: String,
}

pub struct Bench {
    pub worker: Worker,
    /// The command of the reference compiler, if it takes part.
    pub glslc: Option<String>,
    /// Whether the reference's module is optimized in place of ours.
    pub tests_optimizer_only: bool,
    /// The reference's modules for sources that are about to be compared.
    pub prepared: HashMap<String, Result<Vec<u32>, String>>,
}

/// Versions before 1.4 have other selects and copies.
const ENVIRONMENTS: [&str; 2] = ["vulkan1.1", "vulkan1.3"];

fn environment(seed: u64) -> &'static str {
    ENVIRONMENTS[(seed % 2) as usize]
}

impl Bench {
    pub fn prepare(&mut self, programs: &[(u64, String)]) {
        for (glslc, env) in self.glslc.iter().flat_map(|glslc| ENVIRONMENTS.map(|env| (glslc, env))) {
            let sources: Vec<&str> = programs.iter().filter(|it| environment(it.0) == env).map(|it| &*it.1).collect();
            self.prepared.extend(sources.iter().map(|&it| it.into()).zip(reference::compile(glslc, env, &sources)));
        }
    }

    /// Whether all ways agree. The answer is false if the reference took part, but its module is invalid or crashes.
    pub fn compare(&mut self, seed: u64, source: &str) -> Result<bool, Fault> {
        let env = environment(seed);
        let target = TargetEnv::parse(env).unwrap_or_default();
        let mut rng = fastrand::Rng::with_seed(seed);
        let inputs = [3, 15, u32::MAX].map(|mask| [0; INPUT_WORDS].map(|_| rng.u32(..) & mask)).concat();
        let fault = |way, kind, detail: String| Fault { way, kind, detail };
        let mut run = |way, words: &[u32]| {
            let validation = val::Options::new(target).with_optional_features();
            val::validate(words, &validation).map_err(|error| fault(way, "is invalid", error.to_string()))?;
            self.worker.run(words, &inputs).map_err(|error| fault(way, "does not run", error.to_string()))
        };

        let compile = || self.glslc.as_ref().and_then(|glslc| reference::compile(glslc, env, &[source]).pop());
        let theirs = self.prepared.remove(source).or_else(compile);
        let theirs = theirs.transpose().map_err(|error| fault("glslc", "is refused", error))?;
        let mut expected = theirs.as_ref().and_then(|words| Some(("glslc", run("glslc", words).ok()?)));
        let is_reference_sound = theirs.is_none() || expected.is_some();
        let plain = match theirs.filter(|_| self.tests_optimizer_only) {
            Some(_) if !is_reference_sound => return Ok(false),
            Some(words) => words,
            None => {
                let shader = Compiler::new().target(target).compile("random.comp", source);
                shader.map_err(|error| fault("-O0", "is refused", error.to_string()))?.words
            }
        };
        let mut modules = vec![("-O0", plain.clone())];
        for (way, level) in [("-O", Level::Performance), ("-Os", Level::Size)] {
            let words =
                spirant::optimize(&plain, level).map_err(|error| fault(way, "is refused", error.to_string()))?;
            modules.push((way, words));
        }
        modules.dedup_by(|a, b| a.1 == b.1);
        for (way, words) in modules.into_iter().skip(usize::from(self.tests_optimizer_only)) {
            let results = run(way, &words)?;
            let (first_way, first) = expected.get_or_insert_with(|| (way, results.clone()));
            if let Some(index) = first.iter().zip(&results).position(|(a, b)| a != b) {
                let (binding, word) = (index / BLOCK_WORDS % (OUTPUT_BLOCKS + 1), index % BLOCK_WORDS);
                let (ours, theirs) = (results[index], first[index]);
                let detail = format!("word {word} of binding {binding} is {ours:#x}, and {theirs:#x} with {first_way}");
                return Err(fault(way, "gives other results", detail));
            }
        }
        Ok(is_reference_sound)
    }
}
