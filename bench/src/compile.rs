//! `spirant compile` as a process.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::jobs::List;
use crate::report::{Comparison, Times, milliseconds, print_table, record, times_as_fast};
use crate::{Bench, Result, measure};

pub fn unoptimized(bench: &Bench, comparisons: &mut Vec<Comparison>) -> Result<()> {
    compare(bench, comparisons, "spirant compile", "glslc", &[])
}

pub fn optimized(bench: &Bench, comparisons: &mut Vec<Comparison>) -> Result<()> {
    compare(bench, comparisons, "spirant compile -O", "glslc -O", &["-O"])
}

/// Each side runs each job once, as in a build.
fn compare(
    bench: &Bench,
    comparisons: &mut Vec<Comparison>,
    interface: &'static str,
    against: &'static str,
    flags: &[&str],
) -> Result<()> {
    let theirs = bench.scratch("reference.spv");
    let ours = bench.scratch("spirant.spv");
    for list in &bench.lists {
        let mut times = Times::default();
        for job in &list.jobs {
            let mut glslc = job.command(Command::new("glslc"), flags, &theirs);
            let Some(reference) = measure::once(&mut glslc)? else { continue };
            let mut spirant = job.command(bench.spirant("compile"), flags, &ours);
            times.add(reference, measure::expect(&mut spirant, true)?);
        }

        record(
            comparisons,
            Comparison { interface, against, input: list.name.clone(), times, start_up: None },
        );
    }
    Ok(())
}

pub fn memory(bench: &Bench, _: &mut Vec<Comparison>) -> Result<()> {
    let output = bench.scratch("memory.spv");
    let range = |list: &List, compiler: &dyn Fn() -> Command| -> Result<String> {
        let mut peaks = Vec::new();
        for job in &list.jobs {
            if let Some(peak) = measure::peak_bytes(job.command(compiler(), &[], &output))? {
                peaks.push(peak);
            }
        }
        peaks.sort_unstable();
        let megabytes =
            |index: usize| peaks.get(index).map_or(f64::NAN, |&bytes| bytes as f64 / 1e6);
        Ok(format!("{:.1} to {:.1} MB", megabytes(0), megabytes(peaks.len().saturating_sub(1))))
    };

    let row = |list: &List| -> Result<Vec<String>> {
        let reference = range(list, &|| Command::new("glslc"))?;
        let spirant = range(list, &|| bench.spirant("compile"))?;
        Ok(vec![list.name.clone(), reference, spirant])
    };
    let rows = bench.lists.iter().map(row).collect::<Result<Vec<_>>>()?;
    print_table("Peak resident memory of one job:", &["Input", "glslc", "spirant"], rows);
    Ok(())
}

/// Every line of a list in one run, on one thread and on all. A job that fails does not stop the
/// others.
pub fn batch(bench: &Bench, _: &mut Vec<Comparison>) -> Result<()> {
    let threads = std::thread::available_parallelism()?.get();
    let jobs_file = bench.scratch("jobs");
    let outputs = bench.scratch("batch");
    let row = |list: &List| -> Result<Vec<String>> {
        let mut text = String::new();
        for (index, line) in list.lines.iter().enumerate() {
            let output = outputs.join(format!("{index}.spv"));
            text += &format!("{line} -o {}\n", shlex::try_quote(&output.to_string_lossy())?);
        }
        fs::write(&jobs_file, text)?;

        // Each run starts without outputs, as a clean build does. Unchanged ones would be quicker.
        let batch = |threads: usize| -> Result<(Duration, Duration)> {
            fs::create_dir(&outputs)?;
            let mut command = bench.spirant("compile");
            command
                .current_dir(&list.folder)
                .arg("--jobs-file")
                .arg(&jobs_file)
                .args(["-j", &threads.to_string()]);
            let start = Instant::now();
            let cpu = measure::any_outcome(&mut command)?;
            let clock = start.elapsed();
            fs::remove_dir_all(&outputs)?;
            Ok((cpu, clock))
        };

        let by_the_clock = |threads| measure::least(|| batch(threads).map(|(_, clock)| clock));
        let one = by_the_clock(1)?;
        let all = by_the_clock(threads)?;
        let cpu = measure::least(|| batch(1).map(|(cpu, _)| cpu))?;
        let each = cpu / list.lines.len() as u32;
        Ok(vec![
            list.name.clone(),
            list.lines.len().to_string(),
            milliseconds(each),
            times_as_fast(glslc_on_own_flags(bench, list)?.div_duration_f64(each)),
            milliseconds(one),
            milliseconds(all),
        ])
    };

    let rows = bench.lists.iter().map(row).collect::<Result<Vec<_>>>()?;
    let all = format!("{threads} threads");
    let headings = ["Input", "Jobs", "CPU time a job", "As fast as glslc", "One thread", &all];
    print_table("A batch in one run. The last two columns are by the clock:", &headings, rows);
    Ok(())
}

/// The mean CPU time of a process of glslc on a sample of a list's lines, as they stand.
fn glslc_on_own_flags(bench: &Bench, list: &List) -> Result<Duration> {
    let mut sum = Duration::ZERO;
    for job in &list.jobs {
        let mut glslc = Command::new("glslc");
        glslc.current_dir(&list.folder).args(&job.words).arg("-o").arg(bench.scratch("glslc.spv"));
        sum += measure::any_outcome(&mut glslc)?;
    }
    Ok(sum / list.jobs.len() as u32)
}

/// The same jobs with other flags, and with errors, so that a slow path stands out.
pub fn modes(bench: &Bench, _: &mut Vec<Comparison>) -> Result<()> {
    const FLAGS: [&str; 7] =
        ["-E", "-O0", "-O0 --skip-validation", "-g", "-gVS", "-O", "-O --skip-validation"];
    const ERRORS: &[u8] =
        b"\nvoid broken() { int a = normalise(1); int b = dot(a, true); int c = vec2(b); }\n";
    let output = bench.scratch("mode.out");
    let row = |list: &List| -> Result<Vec<String>> {
        let mut sums = [Duration::ZERO; FLAGS.len() + 1];
        let jobs = list.sound_jobs()?;
        for &job in &jobs {
            for (sum, flags) in sums.iter_mut().zip(FLAGS) {
                let flags: Vec<&str> = flags.split(' ').collect();
                *sum += measure::process(job.command(bench.spirant("compile"), &flags, &output))?;
            }

            // The broken copy lies elsewhere, so its includes are sought where the original is.
            let mut broken = job.clone();
            broken.path = bench.scratch(job.path.file_name().unwrap_or_default());
            fs::write(&broken.path, [&fs::read(&job.path)?, ERRORS].concat())?;
            let beside = format!("-I{}", job.path.with_file_name("").display());
            let mut command = broken.command(bench.spirant("compile"), &[&beside], &output);
            sums[FLAGS.len()] += measure::least(|| measure::expect(&mut command, false))?;
        }

        let mut row = vec![list.name.clone()];
        row.extend(sums.map(|sum| milliseconds(sum / jobs.len() as u32)));
        Ok(row)
    };

    let rows = bench.lists.iter().map(row).collect::<Result<Vec<_>>>()?;
    let headings = [&["Input"], &FLAGS[..], &["With three errors"]].concat();
    print_table("Mean CPU time of `spirant compile`:", &headings, rows);
    Ok(())
}
