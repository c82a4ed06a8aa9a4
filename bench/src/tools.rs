//! The commands that work on modules, against SPIRV-Tools.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::report::{Comparison, Times, milliseconds, print_table, record};
use crate::{Bench, Result, in_repository, measure};

struct Tool {
    /// `spirant`, the command, and any flag that is worth showing.
    interface: &'static str,
    against: &'static str,
    /// The extension of its input.
    reads: &'static str,
    /// Whether it takes `-o`.
    writes: bool,
    flags: &'static [&'static str],
}

const TOOLS: [Tool; 5] = [
    Tool {
        interface: "spirant val",
        against: "spirv-val",
        reads: "spv",
        writes: false,
        flags: &["--target-env", "vulkan1.3", "--scalar-block-layout"],
    },
    Tool { interface: "spirant dis", against: "spirv-dis", reads: "spv", writes: true, flags: &[] },
    Tool {
        interface: "spirant as",
        against: "spirv-as",
        reads: "spvasm",
        writes: true,
        flags: &[],
    },
    Tool {
        interface: "spirant opt -O",
        against: "spirv-opt -O",
        reads: "spv",
        writes: true,
        flags: &["-O", "--scalar-block-layout"],
    },
    Tool {
        interface: "spirant link",
        against: "spirv-link",
        reads: "spv",
        writes: true,
        flags: &[],
    },
];

impl Tool {
    /// The times of the reference and of spirant, unless the reference refuses the module.
    fn time(&self, bench: &Bench, module: &Path) -> Result<Option<(Duration, Duration)>> {
        let complete = |mut command: Command| {
            command.args(self.flags).arg(module.with_extension(self.reads));
            if self.writes {
                command.arg("-o").arg(bench.scratch("tool.out"));
            }
            command
        };

        let name = self.interface.split(' ').nth(1).unwrap_or_default();
        let reference = || complete(Command::new(format!("spirv-{name}")));
        let Some(first) = measure::once(&mut reference())? else { return Ok(None) };
        // A long run is steady enough, and to repeat it would take minutes.
        let least =
            if first > Duration::from_millis(100) { first } else { measure::process(reference())? };
        Ok(Some((least, measure::process(complete(bench.spirant(name)))?)))
    }
}

pub fn compare(bench: &Bench, comparisons: &mut Vec<Comparison>) -> Result<()> {
    let modules = modules(bench)?;

    // An empty shader gives the time of starting up. `as` needs each module as text.
    let empty = bench.scratch("empty.spv");
    fs::write(empty.with_extension("comp"), "#version 450\nvoid main() {}\n")?;
    measure::expect(
        Command::new("glslc").arg(empty.with_extension("comp")).arg("-o").arg(&empty),
        true,
    )?;
    for module in modules.iter().chain([&empty]) {
        measure::expect(
            Command::new("spirv-dis").arg(module).arg("-o").arg(module.with_extension("spvasm")),
            true,
        )?;
    }

    let bytes: u64 = modules.iter().map(|module| size(module)).sum();
    let input = format!("modules of {} KB on average", bytes / modules.len() as u64 / 1000);
    for tool in &TOOLS {
        let total = |modules: &[PathBuf]| -> Result<Times> {
            let mut times = Times::default();
            for module in modules {
                if let Some((reference, spirant)) = tool.time(bench, module)? {
                    times.add(reference, spirant);
                }
            }
            Ok(times)
        };

        let times = total(&modules)?;
        let start_up = Some(total(std::slice::from_ref(&empty))?);
        let Tool { interface, against, .. } = *tool;
        record(
            comparisons,
            Comparison { interface, against, input: input.clone(), times, start_up },
        );
    }
    print_others(bench, &modules)
}

/// The commands that SPIRV-Tools has no match for.
fn print_others(bench: &Bench, modules: &[PathBuf]) -> Result<()> {
    let grammar = in_repository("grammar/spirv.core.grammar.json");
    let on_modules = |name: &str, flags: &[&Path]| -> Result<Duration> {
        let time = |module| {
            let mut command = bench.spirant(name);
            command.args(flags).arg(module).arg("-o").arg(bench.scratch("tool.out"));
            measure::process(command)
        };
        Ok(modules.iter().map(time).sum::<Result<Duration>>()? / modules.len() as u32)
    };

    let mut headers = bench.spirant("headers");
    headers.arg("--out-dir").arg(bench.scratch("headers"));
    let rows = [
        ("`reflect --json`", on_modules("reflect", &["--json".as_ref()])?),
        (
            "`dis --grammar`, with the core grammar",
            on_modules("dis", &["--grammar".as_ref(), &grammar])?,
        ),
        ("`headers`, all languages", measure::process(headers)?),
    ];
    let rows = rows.map(|(name, time)| vec![name.into(), milliseconds(time)]);
    print_table("Mean CPU time of the other commands:", &["Command", "spirant"], rows);
    Ok(())
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |entry| entry.len())
}

/// The modules to work on, in the scratch folder.
fn modules(bench: &Bench) -> Result<Vec<PathBuf>> {
    let mut modules = Vec::new();
    let place = |index: usize| bench.scratch(format!("module-{index}.spv"));
    if let Some(folder) = &bench.modules {
        for entry in
            fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?
        {
            let path = entry?.path();
            let copy = place(modules.len());
            if path.extension().is_some_and(|extension| extension == "spv") {
                fs::copy(path, &copy)?;
                modules.push(copy);
            }
        }
    } else {
        for job in bench.lists.iter().flat_map(|list| &list.jobs) {
            let module = place(modules.len());
            if measure::once(&mut job.command(Command::new("glslc"), &[], &module))?.is_some() {
                modules.push(module);
            }
        }
        modules.sort_by_key(|module| Reverse(size(module)));
        modules.truncate(20);
    }
    if modules.is_empty() { Err("there are no modules".into()) } else { Ok(modules) }
}
