//! The messages of a compilation, as an error type.

use std::fmt;

use spirant_syntax::{Format, Report, Severity};

/// The errors and warnings of one compilation, in the order of the source.
///
/// `Display` and `Debug` both show them as rustc would, so that `unwrap` and `?` in `main` print
/// something readable.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostics {
    /// Each with its message, place, notes and help.
    pub reports: Vec<Report>,
}

impl Diagnostics {
    /// How many reports have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.reports.iter().filter(|report| report.severity == severity).count()
    }

    /// Whether any report is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// All reports as text. Control characters from the source are written as escapes.
    pub fn render(&self, format: Format) -> String {
        self.reports.iter().map(|report| report.render(format)).collect()
    }

    /// The same, followed by glslang's count of the errors if there are any.
    pub fn render_with_count(&self, format: Format) -> String {
        let text = self.render(format);
        match self.count(Severity::Error) {
            0 => text,
            errors => format!("{text}ERROR: {errors} compilation errors.  No code generated.\n"),
        }
    }
}

impl From<Report> for Diagnostics {
    fn from(report: Report) -> Self {
        Self { reports: vec![report] }
    }
}

impl From<Vec<Report>> for Diagnostics {
    fn from(reports: Vec<Report>) -> Self {
        Self { reports }
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.render(Format::Human).trim_end())
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `unwrap` prints its own words first, so the reports start on a line of their own.
        write!(out, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
