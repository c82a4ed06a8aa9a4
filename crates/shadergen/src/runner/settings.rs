//! The command line.

use std::error::Error;
use std::ops::Range;
use std::path::PathBuf;

use lexopt::prelude::*;

use super::{GENERATORS, workers};

const USAGE: &str = "Usage: spirant-shadergen [--generator NAME]... [--first SEED] [--count N] \
    [--jobs N] [--spirv-tools LIBRARY] [--glslang COMMAND] [--ask-refused] [--examples N] \
    [--out FOLDER] [--refusals] [--print] [SHADER|FOLDER]...";

pub struct Settings {
    pub generators: Vec<&'static str>,
    pub seeds: Range<u64>,
    pub jobs: usize,
    /// The shared library of the reference validator.
    pub spirv_tools: Option<PathBuf>,
    pub glslang: Option<PathBuf>,
    /// Whether glslang is asked about what the checker refuses.
    pub asks_refused: bool,
    /// How many shaders of each kind of finding are shrunk.
    pub examples: usize,
    pub out: Option<PathBuf>,
    pub lists_refusals: bool,
    pub prints: bool,
    pub is_worker: bool,
    /// More shaders to make mutants of.
    pub originals: Vec<PathBuf>,
}

impl Settings {
    pub fn from_arguments() -> Result<Self, Box<dyn Error>> {
        let mut settings = Self {
            generators: Vec::new(),
            seeds: 0..0,
            jobs: std::thread::available_parallelism()?.get(),
            spirv_tools: None,
            glslang: None,
            asks_refused: false,
            examples: 2,
            out: None,
            lists_refusals: false,
            prints: false,
            is_worker: false,
            originals: Vec::new(),
        };
        let mut first: u64 = 0;
        let mut count = 1000;

        let mut arguments = lexopt::Parser::from_env();
        while let Some(argument) = arguments.next()? {
            match argument {
                Long("generator") => {
                    settings.generators.push(generator(&arguments.value()?.string()?)?)
                }
                Long("first") => first = arguments.value()?.parse()?,
                Long("count") => count = arguments.value()?.parse()?,
                Long("jobs") => {
                    settings.jobs = arguments.value()?.parse::<std::num::NonZero<usize>>()?.get()
                }
                Long("spirv-tools") => settings.spirv_tools = Some(arguments.value()?.into()),
                Long("glslang") => settings.glslang = Some(arguments.value()?.into()),
                Long("ask-refused") => settings.asks_refused = true,
                Long("examples") => {
                    settings.examples =
                        arguments.value()?.parse::<std::num::NonZero<usize>>()?.get()
                }
                Long("out") => settings.out = Some(arguments.value()?.into()),
                Long("refusals") => settings.lists_refusals = true,
                Long("print") => settings.prints = true,
                Long(workers::FLAG) => settings.is_worker = true,
                Value(path) => settings.originals.push(path.into()),
                _ => return Err(USAGE.into()),
            }
        }

        if settings.asks_refused && settings.glslang.is_none() {
            return Err("`--ask-refused` needs `--glslang`".into());
        }
        if settings.generators.is_empty() {
            settings.generators = GENERATORS.to_vec();
        }
        settings.seeds = first..first.saturating_add(count);
        Ok(settings)
    }

    /// The generator and the seed of each shader of the run.
    pub fn shaders(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.seeds
            .clone()
            .flat_map(|seed| self.generators.iter().map(move |&generator| (generator, seed)))
    }
}

fn generator(name: &str) -> Result<&'static str, String> {
    let known = GENERATORS.into_iter().find(|known| *known == name);
    known.ok_or_else(|| format!("the generators are {}", GENERATORS.join(", ")))
}
