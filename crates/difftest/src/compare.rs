//! Builds a program in each way, runs the modules, and finds the first that differs.

use std::collections::HashMap;

use spirant::opt::{self, Level, OptimizeOptions, PASS_FLAGS, Pass};
use spirant::spirv::TargetEnv;
use spirant::{Compiler, val};

use crate::device::{BLOCK_WORDS, RESULT_BLOCKS};
use crate::reference;
use crate::worker::Worker;
use spirant_shadergen::program::{INPUT_WORDS, frozen, specialization};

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

fn fault(way: &'static str, kind: &'static str, detail: impl ToString) -> Fault {
    Fault { way, kind, detail: detail.to_string() }
}

fn target(seed: u64) -> TargetEnv {
    TargetEnv::parse(environment(seed)).unwrap_or_default()
}

fn compile(way: &'static str, seed: u64, source: &str) -> Result<Vec<u32>, Fault> {
    // Modules are validated before they run, which tells an invalid one from a refusal.
    let compiler = Compiler::new().target(target(seed)).skip_validation();
    let shader =
        compiler.compile("random.comp", source).map_err(|error| fault(way, "is refused", error))?;
    Ok(shader.words)
}

/// The passes of one flag or of many, in any order. Those that change what the host has to pass, or
/// what the device has to offer, are left out.
pub fn single_passes(seed: u64) -> Vec<Pass> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let count = if rng.u32(..4) == 0 { 1 } else { rng.usize(2..40) };
    let flags = (0..count).map(|_| &PASS_FLAGS[rng.usize(..PASS_FLAGS.len())]);
    let changes_contract = |pass: &Pass| {
        matches!(pass, Pass::Convert(_) | Pass::SetSpecConstants(_) | Pass::FreezeSpecConstants)
    };
    flags.flat_map(|flag| flag.example_passes()).filter(|pass| !changes_contract(pass)).collect()
}

impl Bench {
    pub fn prepare(&mut self, programs: &[(u64, String)]) {
        let Some(glslc) = &self.glslc else { return };
        for env in ENVIRONMENTS {
            let programs = programs.iter().filter(|(seed, _)| environment(*seed) == env);
            let sources: Vec<String> =
                programs.map(|(seed, source)| frozen(source, *seed)).collect();
            let texts: Vec<&str> = sources.iter().map(String::as_str).collect();
            let modules = reference::compile(glslc, env, &texts);
            self.prepared.extend(sources.into_iter().zip(modules));
        }
    }

    /// glslc's module, if it takes part. It gets frozen constants, since specialized ones often
    /// make it invalid.
    fn reference_module(&mut self, seed: u64, source: &str) -> Result<Option<Vec<u32>>, Fault> {
        let source = frozen(source, seed);
        let compile =
            || reference::compile(self.glslc.as_ref()?, environment(seed), &[&source]).pop();
        let module = self.prepared.remove(&source).or_else(compile);
        module.transpose().map_err(|error| fault("glslc", "is refused", error))
    }

    fn run(&mut self, way: &'static str, seed: u64, words: &[u32]) -> Result<Vec<u32>, Fault> {
        let validation = val::Options::new(target(seed)).with_optional_features();
        val::validate(words, &validation).map_err(|error| fault(way, "is invalid", error))?;

        // Small inputs make equal values and taken branches likely, and large ones make overflow
        // likely.
        let mut rng = fastrand::Rng::with_seed(seed);
        let inputs =
            [3, 15, u32::MAX].map(|mask| [0; INPUT_WORDS].map(|_| rng.u32(..) & mask)).concat();
        self.worker
            .run(words, &specialization(seed), &inputs)
            .map_err(|error| fault(way, "does not run", error))
    }

    /// Whether all ways agree. The answer is false if the reference took part, but its module is
    /// invalid or crashes.
    pub fn compare(&mut self, seed: u64, source: &str) -> Result<bool, Fault> {
        let theirs = self.reference_module(seed, source)?;
        let mut expected =
            theirs.as_ref().and_then(|words| Some(("glslc", self.run("glslc", seed, words).ok()?)));
        let is_reference_sound = theirs.is_none() || expected.is_some();

        // The first module that runs gives the results that all others must have.
        let plain = match theirs.filter(|_| self.tests_optimizer_only) {
            Some(_) if !is_reference_sound => return Ok(false),
            Some(words) => words,
            None => compile("-O0", seed, source)?,
        };

        let mut modules = vec![("-O0", plain.clone())];
        for (way, level) in [("-O", Level::Performance), ("-Os", Level::Size)] {
            let optimized = spirant::optimize(&plain, level)
                .map_err(|error| fault(way, "is refused", error))?;
            modules.push((way, optimized));
        }

        let way = "single passes";
        let passes = OptimizeOptions::default().passes(single_passes(seed));
        let result = opt::optimize(&plain, &passes);
        modules.push((way, result.map_err(|error| fault(way, "is refused", error))?));

        modules.dedup_by(|(_, later), (_, earlier)| later == earlier);
        if self.tests_optimizer_only {
            modules.remove(0);
        } else {
            // Here the compiler folds what the driver evaluates in the other ways.
            let way = "frozen constants";
            modules.push((way, compile(way, seed, &frozen(source, seed))?));
        }

        for (way, words) in modules {
            let results = self.run(way, seed, &words)?;
            let (first_way, first) = expected.get_or_insert_with(|| (way, results.clone()));
            if let Some(index) = first.iter().zip(&results).position(|(a, b)| a != b) {
                let block = index / BLOCK_WORDS % RESULT_BLOCKS;
                let word = index % BLOCK_WORDS;
                let ours = results[index];
                let theirs = first[index];
                let detail = format!(
                    "word {word} of block {block} is {ours:#x}, and {theirs:#x} with {first_way}"
                );
                return Err(fault(way, "gives other results", detail));
            }
        }
        Ok(is_reference_sound)
    }
}
