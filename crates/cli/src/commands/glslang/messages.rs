//! Headings and messages in the form of glslang, which editors and scripts read.

use spirant::Diagnostics;
use spirant::glsl::{Format, Report};

use super::arguments::Arguments;
use crate::terminal;

/// The line that names a file before its messages.
pub fn heading(args: &Arguments, name: &str) -> String {
    if args.is_quiet || args.is_silent { String::new() } else { terminal::harmless(name) + "\n" }
}

/// The reports, and then the count of the errors. `numbered` is a file to be named `0`.
pub fn render(args: &Arguments, mut reports: Vec<Report>, numbered: Option<&str>) -> String {
    if args.is_silent || reports.is_empty() {
        return String::new();
    }
    let format = if args.shows_columns { Format::GlslangColumns } else { Format::Glslang };

    for report in &mut reports {
        if let Some(place) = &mut report.place {
            if Some(place.file.as_str()) == numbered {
                place.file = "0".into();
            } else if args.shows_absolute_paths {
                let path = std::path::absolute(&place.file).unwrap_or_default();
                place.file = path.display().to_string();
            }
        }
    }
    Diagnostics::from(reports).render_with_count(format) + "\n"
}
