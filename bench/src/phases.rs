//! Where the time of a compilation goes, in a warm process.

use std::time::Duration;

use spirant::opt;
use spirant_glsl::{Options, ResourceLimits, compile_in_phases};
use spirant_syntax::Define;

use crate::jobs::{Job, List};
use crate::report::{Comparison, print_table};
use crate::{Bench, Result, measure};

/// In the order of `Phase`, and then the validator and the optimizer.
const HEADINGS: [&str; 7] =
    ["Preprocess", "Parse", "Check", "Link", "Generate", "Validate", "Optimize"];
const RUNS: usize = 7;

/// What [`Job::compiler`] tells the front end, whose phases only its own crate shows.
fn front_end_options(job: &Job) -> Options {
    let mut options = Options { limits: ResourceLimits::shaderc(), ..Options::default() };
    options.set_target(Some(job.target));
    for (name, value) in &job.defines {
        options.defines.push(Define { name: name.clone(), value: Some(value.clone()) });
    }
    options
}

/// The least time of each phase over a few runs. Reading the included files is part of
/// preprocessing.
fn time(job: &Job) -> Result<[Duration; HEADINGS.len()]> {
    let unit = job.unit()?;

    // Validation is turned off within the compilation, so that it can be timed by itself.
    let options = front_end_options(job);
    let unvalidated = Options { validate: false, ..options.clone() };
    let passes = vec![
        opt::Pass::StripDebug(opt::KeepDebug::None),
        opt::Pass::Optimize(opt::Level::Performance),
    ];
    let optimizer = opt::OptimizeOptions::default().passes(passes).validation(None);
    let mut least = [Duration::MAX; HEADINGS.len()];

    for _ in 0..RUNS {
        let units = vec![unit.clone()];
        let mut includer = job.includer();
        let mut start = measure::thread_time();
        let mut lap = |index: usize| {
            let end = measure::thread_time();
            least[index] = least[index].min(end - start);
            start = end;
        };

        let outcome =
            compile_in_phases(units, &unvalidated, &mut includer, &mut |phase| lap(phase as usize));
        let module = outcome
            .modules
            .first()
            .ok_or_else(|| format!("{} does not compile", job.path.display()))?;
        spirant_glsl::validate(&module.words, &options)?;
        lap(HEADINGS.len() - 2);
        opt::optimize(&module.words, &optimizer)?;
        lap(HEADINGS.len() - 1);
    }
    Ok(least)
}

pub fn print(bench: &Bench, _: &mut Vec<Comparison>) -> Result<()> {
    let row = |list: &List| -> Result<Vec<String>> {
        let times = list.sound_jobs()?.into_iter().map(time).collect::<Result<Vec<_>>>()?;
        let mean = |index: usize| {
            times.iter().map(|time| time[index]).sum::<Duration>() / times.len() as u32
        };
        let cells = (0..HEADINGS.len()).map(|index| format!("{} µs", mean(index).as_micros()));
        Ok([list.name.clone()].into_iter().chain(cells).collect())
    };
    let rows = bench.lists.iter().map(row).collect::<Result<Vec<_>>>()?;
    print_table("Mean CPU time of each phase, warm:", &[&["Input"], &HEADINGS[..]].concat(), rows);
    Ok(())
}
