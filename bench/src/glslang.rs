//! glslang's C++ interface on spirant, against the original and against the crate.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use spirant::glsl::{IncludeRequest, Includer};
use spirant::spirv::Client;

use crate::jobs::Job;
use crate::report::{Comparison, Times, milliseconds, print_table, times_as_fast};
use crate::{Bench, Result, in_repository, libshaderc, measure};

const PROCESSES: usize = 5;
/// The processor's predictors go on learning for some hundred runs, so every side gets as many.
const WARM_RUNS: usize = 200;

/// What glslc enables by itself.
const INCLUDE_EXTENSION: &str = "#extension GL_GOOGLE_include_directive : enable\n";

/// Builds `glslang.cpp` on one side's headers and libraries.
fn build(output: PathBuf, headers: &Path, folder: &Path, libraries: &[&str]) -> Result<PathBuf> {
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-O2", "-Wall", "-Wextra", "-fno-rtti"]);
    compiler.arg(in_repository("bench/glslang.cpp")).arg("-o").arg(&output);
    compiler.arg("-I").arg(headers).arg("-L").arg(folder);
    compiler.arg(format!("-Wl,-rpath,{}", folder.display()));
    compiler.args(libraries.iter().map(|name| format!("-l{name}")));
    if compiler.status()?.success() {
        Ok(output)
    } else {
        Err(format!("{compiler:?} failed").into())
    }
}

/// The median time of the first compilation in a few processes, and the least in one that goes on.
/// It is `None` if the job is refused.
fn time(program: &Path, job: &Job) -> Result<Option<[Duration; 2]>> {
    let Some([_, least]) = run(program, job, WARM_RUNS)? else { return Ok(None) };
    let mut firsts = Vec::new();
    for _ in 0..PROCESSES {
        let Some([first, _]) = run(program, job, 0)? else { return Ok(None) };
        firsts.push(first);
    }
    firsts.sort();
    Ok(Some([firsts[PROCESSES / 2], least]))
}

fn run(program: &Path, job: &Job, warm_runs: usize) -> Result<Option<[Duration; 2]>> {
    let Client::Vulkan(major, minor) = job.target.client else { return Ok(None) };
    let vulkan = u32::from(major) << 22 | u32::from(minor) << 12;
    let defines = job.defines.iter().map(|(name, value)| format!("#define {name} {value}\n"));

    let mut command = Command::new(program);
    command.arg(warm_runs.to_string()).arg(&job.path);
    command.args([job.stage as u32, vulkan, job.target.version.0].map(|number| number.to_string()));
    command.arg(defines.collect::<String>() + INCLUDE_EXTENSION).args(&job.include_folders);
    let output = String::from_utf8(command.output()?.stdout)?;
    let Some((first, fastest)) = output.trim().split_once(' ') else { return Ok(None) };
    Ok(Some([first.parse()?, fastest.parse()?].map(Duration::from_nanos)))
}

/// The crate on the same work. It too reads each included file once.
fn time_crate(job: &Job) -> Result<Duration> {
    let compiler = job.compiler().preamble(INCLUDE_EXTENSION);
    let unit = job.unit()?;
    let mut files = job.includer();
    let mut found = HashMap::new();
    let mut includer = |request: &IncludeRequest<'_>| {
        let key = (request.from.to_owned(), request.name.to_owned());
        found.entry(key).or_insert_with(|| files.include(request)).clone()
    };
    let mut compile = || Ok(compiler.compile_unit(unit.clone(), &mut includer)?);

    let mut least = Duration::MAX;
    for _ in 0..WARM_RUNS {
        least = least.min(measure::call_once(&mut compile)?);
    }
    Ok(least)
}

pub fn compare(bench: &Bench, _: &mut Vec<Comparison>) -> Result<()> {
    let installed = libshaderc::original()?.with_file_name("");
    let headers = libshaderc::installation()?.join("include");
    let libraries = ["glslang", "glslang-default-resource-limits"];
    let theirs = build(bench.scratch("theirs"), &headers, &installed, &libraries)?;
    let headers = in_repository("crates/shaderc/include");
    let ours = build(bench.scratch("ours"), &headers, &bench.built, &["shaderc_shared"])?;

    let mut rows = Vec::new();
    for list in &bench.lists {
        let [mut first, mut warm, mut layer] = [Times::default(); 3];
        for job in &list.jobs {
            let Some([their_first, their_warm]) = time(&theirs, job)? else { continue };
            let refused = || format!("{} is refused", job.path.display());
            let [our_first, our_warm] = time(&ours, job)?.ok_or_else(refused)?;
            first.add(their_first, our_first);
            warm.add(their_warm, our_warm);
            layer.add(time_crate(job)?, our_warm);
        }
        if first.count == 0 {
            continue;
        }

        let mut row = vec![list.name.clone(), first.count.to_string()];
        for times in [first, warm] {
            row.extend([times.reference, times.spirant].map(|sum| milliseconds(sum / times.count)));
            row.push(times_as_fast(times.ratio()));
        }
        row.push(format!("{:+.0}%", (1.0 / layer.ratio() - 1.0) * 100.0));
        rows.push(row);
    }

    let headings = [
        "Input",
        "Jobs",
        "First: glslang",
        "spirant",
        "As fast",
        "Warm: glslang",
        "spirant",
        "As fast",
        "Beside the crate",
    ];
    print_table("Mean CPU time through glslang's C++ interface:", &headings, rows);
    Ok(())
}
