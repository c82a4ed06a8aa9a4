//! `spirant check`: the compiler's errors and the lints, for files and folders.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lexopt::Parser;
use spirant::glsl::{Format, Report, Severity, name_to_path, real_path};
use spirant_ide::{Choices, Job, Workspace};

use super::compile;
use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::paths::{has_extension, is_standard_stream};
use crate::{files, glsl_flags, terminal, workers};

pub struct Options {
    choices: Choices,
    denies_warnings: bool,
    format: Format,
    threads: Option<NonZeroUsize>,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "check [OPTIONS] [FILE | FOLDER]...",
    example: "check shaders -I include --allow unused-parameter",
    about: "Gives the errors of GLSL shaders, and the warnings of the lints. Without FILE it checks \
        this folder.\nThe flags add to what `spirant.toml` says.",
    flags: &[
        Flag::value("-D NAME[=VALUE]", "Define a macro",
            |options, value| {
                let (name, body) = glsl_flags::definition(value.text()?);
                options.choices.defines.push((name.into(), body.into()));
                Ok(())
            }),
        Flag::path("-I DIR", "Search this folder for includes",
            |options, folder| options.choices.include.push(folder)),
        Flag::value("-fshader-stage=STAGE", "The stage of all files, such as frag or compute",
            |options, value| {
                options.choices.stage = Some(glsl_flags::stage(&value)?);
                Ok(())
            }),
        Flag::value("--target-env=ENV", "Such as vulkan1.3, or none for OpenGL's own compiler",
            |options, value| {
                let target = Choices::parse_target(value.text()?).map_err(Error::new)?;
                options.choices.target = Some(target);
                Ok(())
            }),
        Flag::value("--allow LINT", "Keep a lint quiet, such as unused-parameter",
            |options, value| {
                options.choices.allow.push(Choices::parse_lint(value.text()?).map_err(Error::new)?);
                Ok(())
            }),
        Flag::switch("-Werror", "Make warnings errors",
            |options| options.denies_warnings = true),
        Flag::value("--diagnostics=FORM", "human, short (one line each) or json (one object a line)",
            |options, value| {
                options.format = glsl_flags::message_format(&value)?;
                Ok(())
            }),
        Flag::value("-j, --jobs N", "Check this many shaders at once [default: one for each core]",
            |options, value| {
                options.threads = Some(value.parse("a number above 0", |text| text.parse().ok())?);
                Ok(())
            }),
    ],
};

pub fn run(arguments: Parser) -> Result<ExitCode> {
    let mut options = Options {
        choices: Choices::default(),
        denies_warnings: false,
        format: Format::Colored,
        threads: None,
    };
    let mut named: Vec<PathBuf> = SYNTAX.parse(arguments, &mut options)?;
    if named.is_empty() {
        named.push(".".into());
    }
    for path in named.iter().filter(|path| !path.is_dir()) {
        check_is_glsl(path)?;
    }

    let mut roots: Vec<PathBuf> = named.iter().filter(|path| path.is_dir()).cloned().collect();
    roots.push(".".into());
    let mut workspace = Workspace::new(&roots, Some(compile::jobs_for_editor));
    workspace.choose_for_all(options.choices.clone());
    let jobs = workspace.jobs_at(&named).map_err(Error::new)?;

    let mut reports = vec![Vec::new(); jobs.len()];
    workers::run(&jobs, Job::check, options.threads, |index, found| {
        reports[index] = found;
        Ok(())
    })?;
    Ok(print(reports.into_iter().flatten(), &options))
}

fn check_is_glsl(path: &Path) -> Result<()> {
    if is_standard_stream(path) {
        return Err(Error::new("`spirant compile --lint -` takes standard input; this does not"));
    }
    if files::is_module(&files::read(path)?) || has_extension(path, "spvasm") {
        return Err(Error::in_file(path, "this is SPIR-V; `spirant val` checks that"));
    }
    Ok(())
}

/// What several jobs find in one place is printed once.
fn print(reports: impl Iterator<Item = Report>, options: &Options) -> ExitCode {
    let here = real_path(Path::new("."));
    let mut status = ExitCode::SUCCESS;
    let mut seen = HashSet::new();
    for mut report in reports {
        let place = report.place.as_ref();
        let place =
            place.map(|place| (real_path(&name_to_path(&place.source)), place.bytes.clone()));
        if !seen.insert((place, report.message.clone())) {
            continue;
        }

        if options.denies_warnings {
            report.severity = Severity::Error;
        }
        if report.severity == Severity::Error {
            status = ExitCode::FAILURE;
        }
        let excerpts = report.place.iter_mut().chain(&mut report.related);
        let includers = report.included_from.iter_mut().map(|(file, _)| file);
        for file in excerpts.map(|excerpt| &mut excerpt.file).chain(includers) {
            if let Ok(relative) = Path::new(file).strip_prefix(&here) {
                *file = relative.to_string_lossy().into();
            }
        }
        terminal::eprint_styled(&report.render(options.format));
    }
    status
}
