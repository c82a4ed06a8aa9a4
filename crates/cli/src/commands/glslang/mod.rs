//! `spirant glslang`: compiles, checks or links GLSL, with the arguments, streams and exit statuses
//! of glslang.

mod arguments;
mod syntax;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use arguments::{Arguments, VERSION};
use lexopt::Parser;
use spirant::glsl::{Format, Report, Severity, StageModule, Unit, name_to_path};
use spirant::spirv::bytes_from_words;
use spirant::{FileIncluder, Stage};
use syntax::SYNTAX;

use crate::error::{Error, Result};
use crate::files::Output;
use crate::{depfile, files, glsl_flags, terminal, word_list};

const COMPILE_FAILED: u8 = 2;
const LINK_FAILED: u8 = 3;

pub fn run(command_line: Parser) -> Result<ExitCode> {
    start(command_line, false)
}

pub fn run_as_glslang(command_line: Parser) -> Result<ExitCode> {
    start(command_line, true)
}

struct Run {
    arguments: Arguments,
    includer: FileIncluder,
    /// Whether a check names its file `0`, the number of the source string, as the editors that run
    /// glslang expect.
    numbers_sources: bool,
}

fn start(command_line: Parser, has_old_name: bool) -> Result<ExitCode> {
    let (mut arguments, paths) = Arguments::parse(command_line)?;
    if arguments.shows_version {
        files::print(VERSION.as_bytes())?;
    } else if paths.is_empty() {
        return Err(SYNTAX.error("no input files"));
    }

    let units =
        paths.iter().map(|path| read_unit(path, arguments.stage)).collect::<Result<Vec<_>>>()?;
    let includer = std::mem::take(&mut arguments.includer);
    let links = arguments.compiler.options.link;
    let numbers_sources = has_old_name && !links && !arguments.shows_absolute_paths;
    let mut run = Run { arguments, includer, numbers_sources };
    let status = match units.len() {
        0 => Ok(0),
        _ if run.arguments.preprocesses => run.preprocess(units),
        _ if links => run.link(units, &paths),
        _ => run.check_each(units),
    };
    status.map(ExitCode::from)
}

fn read_unit(path: &Path, stage: Option<Stage>) -> Result<Unit> {
    let mut source = glsl_flags::read_source(path)?;
    if files::is_standard_stream(path) {
        source.name = "stdin".into();
    }
    let stage = stage.or_else(|| Stage::from_file_name(&source.name));
    let unknown = || {
        Error::in_file(path, "the name does not end in a stage such as `.frag`; give one with `-S`")
    };
    Ok(Unit { source, stage: Some(stage.ok_or_else(unknown)?), default_stage: None })
}

/// The name that reports give the unit's file.
fn shown_name(unit: &Unit) -> String {
    name_to_path(&unit.source.name).display().to_string()
}

/// Prints messages where glslang does. The exit status still tells of the shader if nobody is there
/// to read them.
fn print_messages(text: &str) {
    let _ = files::print(text.as_bytes());
}

fn count_errors(reports: &[Report]) -> usize {
    reports.iter().filter(|report| report.severity == Severity::Error).count()
}

impl Run {
    fn preprocess(&mut self, units: Vec<Unit>) -> Result<u8> {
        let mut status = 0;
        for Unit { source, stage, .. } in units {
            let reports =
                match self.arguments.compiler.preprocess(source, stage, &mut self.includer) {
                    Ok((text, warnings)) => {
                        terminal::print_text(text.as_bytes()).map(|()| warnings)?
                    }
                    Err(errors) => {
                        status = COMPILE_FAILED;
                        errors
                    }
                };
            terminal::eprint(&self.messages(reports.reports, None));
        }
        Ok(status)
    }

    fn check_each(&mut self, units: Vec<Unit>) -> Result<u8> {
        let mut status = 0;
        let has_several = units.len() > 1;
        for unit in units {
            let name = shown_name(&unit);
            let reports =
                self.arguments.compiler.compile_program(vec![unit], &mut self.includer).reports;
            if count_errors(&reports) > 0 {
                status = COMPILE_FAILED;
            }
            let heading = if has_several || !reports.is_empty() {
                self.heading(&name)
            } else {
                String::new()
            };
            let messages =
                self.messages(reports, Some(name.as_str()).filter(|_| self.numbers_sources));
            print_messages(&(heading + &messages));
        }
        Ok(status)
    }

    fn link(&mut self, units: Vec<Unit>, paths: &[PathBuf]) -> Result<u8> {
        let headings: String = units.iter().map(|unit| self.heading(&shown_name(unit))).collect();
        let outcome = self.arguments.compiler.compile_program(units, &mut self.includer);
        let status = match outcome.has_errors() {
            false => 0,
            true if outcome.files_compiled => LINK_FAILED,
            true => COMPILE_FAILED,
        };
        terminal::eprint(&(headings + &self.messages(outcome.reports, None)));
        terminal::print_text(outcome.reflection.unwrap_or_default().as_bytes())?;
        if self.arguments.generates_code() {
            match status {
                0 => self.write_modules(&outcome.modules, paths)?,
                _ => print_messages("SPIR-V is not generated for failed compile or link\n"),
            }
        }
        Ok(status)
    }

    fn heading(&self, name: &str) -> String {
        if self.arguments.is_quiet || self.arguments.is_silent {
            String::new()
        } else {
            terminal::harmless(name) + "\n"
        }
    }

    /// The reports as glslang prints them. `numbered` is a file to be named `0`.
    fn messages(&self, reports: Vec<Report>, numbered: Option<&str>) -> String {
        if self.arguments.is_silent || reports.is_empty() {
            return String::new();
        }
        let errors = count_errors(&reports);
        let mut text = String::new();
        for mut report in reports {
            if let Some(place) = &mut report.place {
                if Some(place.file.as_str()) == numbered {
                    place.file = "0".into();
                } else if self.arguments.shows_absolute_paths {
                    place.file =
                        std::path::absolute(&place.file).unwrap_or_default().display().to_string();
                }
            }
            text += &report.render(if self.arguments.shows_columns {
                Format::GlslangColumns
            } else {
                Format::Glslang
            });
        }

        if errors > 0 {
            text += &format!("ERROR: {errors} compilation errors.  No code generated.\n");
        }
        text + "\n"
    }

    fn write_modules(&self, modules: &[StageModule], sources: &[PathBuf]) -> Result<()> {
        let Arguments { output, depfile, .. } = &self.arguments;
        let mut inputs: Vec<&Path> =
            sources.iter().map(PathBuf::as_path).chain(self.includer.files()).collect();
        let name = |module: &StageModule| {
            output.clone().unwrap_or_else(|| format!("{}.spv", module.stage.extension()).into())
        };
        let written = match modules {
            [_, .., last] if output.is_some() => {
                let message =
                    format!("`-o` names one file, so only the {} stage is written", last.stage);
                terminal::eprint(&self.messages(
                    vec![Report { severity: Severity::Warning, ..Report::error(message) }],
                    None,
                ));
                std::slice::from_ref(last)
            }
            _ => modules,
        };

        // The depfile comes first, so that the old modules stay if it cannot be written.
        let mut outputs = Vec::new();
        if let Some(path) = depfile {
            let targets = written
                .iter()
                .map(|module| depfile::escape(&name(module)))
                .collect::<Result<Vec<_>>>()?;
            let named: Vec<&Path> =
                inputs.iter().copied().filter(|path| !files::is_standard_stream(path)).collect();
            outputs.push(Output {
                path: path.clone(),
                bytes: depfile::rule(&targets.join(" "), &named)?,
            });
        }

        outputs.extend(
            written
                .iter()
                .map(|module| Output { path: name(module), bytes: self.encode(&module.words) }),
        );

        for module in modules.iter().filter(|_| self.arguments.disassembles) {
            terminal::print_text(&glsl_flags::assembly_text(&module.words)?)?;
        }
        inputs.extend(self.arguments.limit_files.iter().map(PathBuf::as_path));
        files::write_together(&outputs, &inputs)
    }

    fn encode(&self, words: &[u32]) -> Vec<u8> {
        let text = |before: &str, after: &str| {
            let version = env!("CARGO_PKG_VERSION");
            let numbers = word_list::hexadecimal(words, 8, "\t");
            format!("\t// spirant {version}\n{before}{numbers}\n{after}").into_bytes()
        };
        match &self.arguments.variable_name {
            Some(name) => text(&format!("\t #pragma once\nconst uint32_t {name}[] = {{\n"), "};\n"),
            None if self.arguments.as_numbers => text("", ""),
            None => bytes_from_words(words),
        }
    }
}
