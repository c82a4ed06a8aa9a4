//! The commands that work on modules, against SPIRV-Tools.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::jobs::even_sample;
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

/// Modules are timed in groups, by their size in bytes. The reference slows down on the largest.
const SIZES: [(&str, Range<u64>); 3] = [
    ("under 60 KB", 0..60_000),
    ("60 to 250 KB", 60_000..250_000),
    ("over 250 KB", 250_000..u64::MAX),
];
/// The most modules of a group.
const GROUP: usize = 24;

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
    let groups = groups(&modules(bench)?);
    let modules: Vec<PathBuf> = groups.iter().flat_map(|(_, group)| group.clone()).collect();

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

        let start_up = Some(total(std::slice::from_ref(&empty))?);
        let Tool { interface, against, .. } = *tool;
        for (name, group) in &groups {
            let times = total(group)?;
            let input = name.to_string();
            record(comparisons, Comparison { interface, against, input, times, start_up });
        }
    }
    print_others(bench, &groups)
}

/// The commands that are not compared with another tool.
fn print_others(bench: &Bench, groups: &[Group]) -> Result<()> {
    let grammar = in_repository("grammar/spirv.core.grammar.json");
    let grammar = grammar.to_string_lossy();
    let commands: [(&str, &[&str]); 4] = [
        ("`reflect --json`", &["reflect", "--json"]),
        ("`cfg`", &["cfg"]),
        ("`lint`", &["lint"]),
        ("`dis --grammar`, with the core grammar", &["dis", "--grammar", &grammar]),
    ];

    let mut rows = Vec::new();
    for (name, words) in commands {
        let mut row = vec![name.to_string()];
        for (_, group) in groups {
            let time = |module| {
                let mut command = bench.spirant(words[0]);
                command.args(&words[1..]).arg(module);
                measure::process(command)
            };
            let sum = group.iter().map(time).sum::<Result<Duration>>()?;
            row.push(milliseconds(sum / group.len() as u32));
        }
        rows.push(row);
    }
    let sizes = groups.iter().map(|&(name, _)| name);
    let headings: Vec<&str> = ["Command"].into_iter().chain(sizes).collect();
    print_table("Mean CPU time of the other commands:", &headings, rows);

    let mut headers = bench.spirant("headers");
    headers.arg("--out-dir").arg(bench.scratch("headers"));
    println!("`headers` takes {} for all languages.\n", milliseconds(measure::process(headers)?));
    Ok(())
}

/// The name of a range of sizes, and modules within it.
type Group = (&'static str, Vec<PathBuf>);

/// An even sample of the modules of each size that occurs.
fn groups(modules: &[PathBuf]) -> Vec<Group> {
    let mut groups = Vec::new();
    for (name, sizes) in SIZES {
        let mut group: Vec<_> = modules.iter().filter(|path| sizes.contains(&size(path))).collect();
        group.sort_by_key(|path| size(path));
        if !group.is_empty() {
            groups.push((name, even_sample(&group, GROUP).map(PathBuf::from).collect()));
        }
    }
    groups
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
    }
    if modules.is_empty() { Err("there are no modules".into()) } else { Ok(modules) }
}
