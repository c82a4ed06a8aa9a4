//! The errors and warnings of one file, with what would mend them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use spirant::glsl::{Detail, Excerpt, Fix, Report, Severity, name_to_path, real_path};

use crate::project::SETTINGS_FILE;
use crate::tokens::{Tokens, end_of_line};
use crate::{Edit, FileRange, Workspace, assembly};

/// An error or a warning in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The text at fault.
    pub bytes: Range<usize>,
    /// Whether it stops a compilation.
    pub severity: Severity,
    /// What kind of mistake it is, such as `undeclared-name`.
    pub code: &'static str,
    /// What is wrong. Notes and help follow on further lines.
    pub message: String,
    /// Other places that explain it.
    pub related: Vec<(FileRange, String)>,
    /// What would mend it.
    pub fixes: Vec<QuickFix>,
}

/// A change to the file of a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QuickFix {
    /// What a menu calls it.
    pub title: String,
    /// The change.
    pub edit: Edit,
}

impl Diagnostic {
    pub(crate) fn error(bytes: Range<usize>, code: &'static str, message: String) -> Diagnostic {
        let severity = Severity::Error;
        Diagnostic { bytes, severity, code, message, related: Vec::new(), fixes: Vec::new() }
    }
}

impl QuickFix {
    pub(crate) fn replacing(bytes: Range<usize>, text: &str) -> QuickFix {
        QuickFix { title: format!("Change to `{text}`"), edit: Edit { bytes, text: text.into() } }
    }
}

impl Workspace {
    /// The errors and warnings in a shader, a header, assembly or a file of settings. An error in
    /// an include is shown at the `#include` of its shader.
    pub fn diagnostics(&mut self, path: &Path) -> Vec<Diagnostic> {
        if path.ends_with(SETTINGS_FILE) {
            return self
                .mistakes_in_settings(path)
                .map(|(_, mistakes)| mistakes)
                .unwrap_or_default();
        }
        let text = self.text(path).unwrap_or_default();
        if assembly::is_assembly(path) {
            return assembly::diagnostics(&text);
        }

        let job = self.job(path);
        let (analysis, included) = job.with_lints().analyze(&self.buffers, Detail::Reports);
        self.note_included(path, included);
        let is_main = job.path == path;
        let reports = analysis.reports.iter().filter(|report| job.holds_for_all(report));
        reports.filter_map(|report| place(report, path, is_main, &text)).collect()
    }

    /// The file of settings that holds for a file, with the mistakes in it.
    pub fn mistakes_in_settings(&mut self, path: &Path) -> Option<(PathBuf, Vec<Diagnostic>)> {
        self.project.mistakes(&self.buffers, path)
    }
}

fn range_of(excerpt: &Excerpt) -> FileRange {
    FileRange { path: real_path(&name_to_path(&excerpt.source)), bytes: excerpt.bytes.clone() }
}

/// A report as a file shows it, if it does.
fn place(report: &Report, path: &Path, is_main: bool, text: &str) -> Option<Diagnostic> {
    let mut message = report.message.clone();
    let label = report.place.iter().map(|place| &place.label).filter(|label| !label.is_empty());
    for line in label.chain(&report.notes).chain(&report.help) {
        message = message + "\n" + line;
    }
    let related = report.related.iter().map(|excerpt| (range_of(excerpt), excerpt.label.clone()));
    let mut diagnostic = Diagnostic {
        severity: report.severity,
        related: related.collect(),
        ..Diagnostic::error(0..0, report.code.name(), message)
    };

    match report.place.as_ref().map(range_of) {
        Some(range) if range.path == path => {
            diagnostic.fixes =
                report.fixes.iter().filter_map(|fix| quick_fix(fix, &range, text)).collect();
            diagnostic.bytes = range.bytes;
        }
        // The macro that the compiler stumbled over may be this header's.
        _ if !is_main => {
            let own = diagnostic.related.iter().position(|(range, _)| range.path == path)?;
            let is_macro = diagnostic.related[own].1.starts_with("in the macro");
            diagnostic.bytes = is_macro.then(|| diagnostic.related.remove(own).0.bytes)?;
            let call = report.place.as_ref().map(range_of);
            diagnostic.related.extend(call.map(|call| (call, "the macro is called here".into())));
        }
        Some(range) => {
            let name = range.path.file_name().unwrap_or_default().to_string_lossy();
            diagnostic.message = format!("in {name}: {}", diagnostic.message);
            diagnostic.related.insert(0, (range.clone(), report.message.clone()));
            let include = report.outermost_include.as_deref().map(range_of);
            let include = include.filter(|include| include.path == path);
            // A warning is left to the header itself.
            diagnostic.bytes = (report.severity == Severity::Error)
                .then(|| include.map(|include| include.bytes).unwrap_or_default())?;
        }
        None => {}
    }
    Some(diagnostic)
}

fn quick_fix(fix: &Fix, range: &FileRange, text: &str) -> Option<QuickFix> {
    match fix {
        Fix::Replace(name) => Some(QuickFix::replacing(range.bytes.clone(), name)),
        Fix::Enable(extension) => Some(QuickFix {
            title: format!("Enable {extension}"),
            edit: insert_directive(text, &format!("#extension {extension} : require")),
        }),
        _ => None,
    }
}

/// Puts a line after the `#version` and the `#extension` directives that a text starts with.
fn insert_directive(text: &str, line: &str) -> Edit {
    let tokens = Tokens::new(text);
    let mut end = None;
    let mut index = 0;
    while let Some(directive) = tokens.directive_of(index)
        && matches!(tokens.directive_name(index), Some("version" | "extension"))
    {
        end = Some(end_of_line(text, tokens.bytes(directive.end - 1).end));
        index = directive.end;
    }

    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    match end {
        Some(end) => Edit { bytes: end..end, text: format!("{line_break}{line}") },
        None => Edit { bytes: 0..0, text: format!("{line}{line_break}") },
    }
}
