//! Compiles random GLSL programs at `-O0`, `-O` and `-Os`, with single passes and with glslc, runs
//! them, and shrinks any that disagree.

mod compare;
mod device;
mod reference;
mod worker;

use std::error::Error;
use std::process::ExitCode;

use compare::Bench;
use lexopt::prelude::*;
use spirant_shadergen::{program, shrink};
use worker::Worker;

/// The exit status if nothing could be run.
const NO_DRIVER: u8 = 77;
const BATCH: u64 = 200;
const USAGE: &str = "Usage: spirant-difftest [--first SEED] [--count N] [--glslc COMMAND] \
                     [--optimizer-only] [--no-shrink] [--print]";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut first = 0_u64;
    let mut count = 100;
    let mut glslc = None;
    let mut tests_optimizer_only = false;
    let mut shrinks = true;
    let mut prints = false;

    let mut arguments = lexopt::Parser::from_env();
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("first") => first = arguments.value()?.parse()?,
            Long("count") => count = arguments.value()?.parse()?,
            Long("glslc") => glslc = Some(arguments.value()?.string()?),
            Long("optimizer-only") => tests_optimizer_only = true,
            Long("no-shrink") => shrinks = false,
            Long("print") => prints = true,
            Long(worker::FLAG) => return worker::serve().map(|()| ExitCode::SUCCESS),
            _ => return Err(USAGE.into()),
        }
    }

    let seeds = first..first.saturating_add(count);
    if prints {
        for seed in seeds {
            print!("{}", shrink::plain(&program::generate(seed)));
        }
        return Ok(ExitCode::SUCCESS);
    }
    if tests_optimizer_only && glslc.is_none() {
        return Err("`--optimizer-only` needs `--glslc`".into());
    }

    let Ok(worker) = Worker::start() else {
        eprintln!("there is no Vulkan 1.3 driver to run programs on");
        return Ok(ExitCode::from(NO_DRIVER));
    };
    let mut bench = Bench { worker, glslc, tests_optimizer_only, prepared: Default::default() };
    let mut failures = 0;
    let mut unsound = 0;

    for seed in seeds.clone() {
        if (seed - first).is_multiple_of(BATCH) {
            let batch = seed..seeds.end.min(seed.saturating_add(BATCH));
            let programs: Vec<_> =
                batch.map(|seed| (seed, shrink::plain(&program::generate(seed)))).collect();
            bench.prepare(&programs);
        }

        let marked = program::generate(seed);
        let outcome = bench.compare(seed, &shrink::plain(&marked));
        unsound += u64::from(matches!(outcome, Ok(false)));
        let Err(fault) = outcome else { continue };

        failures += 1;
        println!(
            "seed {seed}: the program {} with {}: {}",
            fault.kind,
            fault.way,
            fault.detail.trim_end()
        );
        println!("specialized to {:x?}", program::specialization(seed));
        if fault.way == "single passes" {
            println!("the passes are {:?}", compare::single_passes(seed));
        }

        // Without another compiler to accept it, a smaller program may be refused because it lacks
        // a declaration.
        if shrinks && (fault.kind != "is refused" || fault.way != "glslc" && bench.glslc.is_some())
        {
            let is_same = |source: &str| {
                bench
                    .compare(seed, source)
                    .is_err_and(|other| (other.way, other.kind) == (fault.way, fault.kind))
            };
            println!("{}", shrink::shrink(&marked, is_same));
        }
    }

    println!("{} of {count} programs agree", count - failures);
    if unsound > 0 {
        println!("glslc was left out of {unsound}, as its module is invalid or crashes the driver");
    }
    Ok(ExitCode::from(u8::from(failures > 0)))
}
