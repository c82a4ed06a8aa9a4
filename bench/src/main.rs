//! Measures spirant beside the tools that it replaces, and prints Markdown tables. It runs on Linux
//! and macOS.

mod chart;
mod compile;
mod glslang;
mod jobs;
mod libshaderc;
mod measure;
mod phases;
mod report;
mod rust_crate;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use lexopt::prelude::*;

use crate::jobs::List;
use crate::report::Comparison;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const HELP: &str = "\
Measures spirant beside glslc, libshaderc, glslang, SPIRV-Tools and naga. The tools must be on PATH.

Usage: cargo xtask bench [OPTIONS] [LIST]...

A LIST has one glslc command line on each line, without -o, with paths from the list's folder
[default: examples/examples.list].

Options:
  --only PARTS   Run only these, with commas between:
                 memory, compile, optimize, library, glslang, crate, tools, batch, modes, phases
  --sample N     Take N jobs of each list, evenly spread. A batch takes all
  --modules DIR  Give the .spv files here to the tools [default: those that the jobs make]
  --chart        Draw the comparisons in docs/speed.svg
  --help         Print this help";

/// Prints a table or adds to the comparisons.
type Part = fn(&Bench, &mut Vec<Comparison>) -> Result<()>;

/// Memory comes first, since a child's peak starts at what this process holds.
const PARTS: [(&str, Part); 10] = [
    ("memory", compile::memory),
    ("compile", compile::unoptimized),
    ("optimize", compile::optimized),
    ("library", libshaderc::compare),
    ("glslang", glslang::compare),
    ("crate", rust_crate::compare),
    ("tools", tools::compare),
    ("batch", compile::batch),
    ("modes", compile::modes),
    ("phases", phases::print),
];

/// What there is to measure, and where.
struct Bench {
    /// The folder of the executable and of the shared library.
    built: PathBuf,
    lists: Vec<List>,
    modules: Option<PathBuf>,
    scratch: tempfile::TempDir,
}

impl Bench {
    fn spirant(&self, command: &str) -> Command {
        let mut spirant = Command::new(self.built.join("spirant"));
        spirant.arg(command);
        spirant
    }

    fn scratch(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join(name)
    }
}

/// A path from the repository's root.
fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn run() -> Result<()> {
    let mut only = Vec::new();
    let mut sample = usize::MAX;
    let mut modules = None;
    let mut draws = false;
    let mut paths = Vec::new();
    let built = std::env::current_exe()?.with_file_name("");
    let mut parser = lexopt::Parser::from_env();

    while let Some(argument) = parser.next()? {
        match argument {
            Long("only") => only.extend(parser.value()?.string()?.split(',').map(String::from)),
            Long("sample") => sample = parser.value()?.parse()?,
            Long("modules") => modules = Some(parser.value()?.into()),
            Long("chart") => draws = true,
            Long("help") => {
                println!("{HELP}");
                return Ok(());
            }
            Value(path) => paths.push(PathBuf::from(path)),
            _ => return Err(argument.unexpected().into()),
        }
    }

    if let Some(name) = only.iter().find(|&wanted| PARTS.iter().all(|(name, _)| name != wanted)) {
        return Err(format!("there is no part `{name}`; see --help").into());
    }
    if paths.is_empty() {
        paths.push(in_repository("examples/examples.list"));
    }

    let lists = paths.iter().map(|path| List::read(path, sample)).collect::<Result<_>>()?;
    let bench = Bench { built, lists, modules, scratch: tempfile::tempdir()? };

    let mut comparisons = Vec::new();
    for (name, part) in PARTS {
        if !only.is_empty() && !only.iter().any(|wanted| wanted == name) {
            continue;
        }
        eprintln!("measuring: {name}");
        part(&bench, &mut comparisons)?;
    }
    report::print_comparisons(&comparisons);
    if draws {
        fs::write(in_repository("docs/speed.svg"), chart::draw(&comparisons))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
