//! Reports as text, in the forms that people, editors and build scripts read.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};

use crate::{Excerpt, Report, Severity};

/// A way to write a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The source line with a mark under the fault, as rustc shows it.
    Human,
    /// The same with the escape sequences of terminal colours.
    Colored,
    /// `file:line: error: text`
    Short,
    /// `file:line: error: 'token' : text`, as glslc prints it.
    Glslc,
    /// `ERROR: file:line: 'token' : text`, as glslang prints it.
    Glslang,
    /// `ERROR: file:line:column: 'token' : text`
    GlslangColumns,
    /// One JSON object on one line.
    Json,
}

/// Whether a character could move a terminal's cursor or reorder its text.
fn is_unsafe(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with its control characters written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |character| character.escape_default().to_string())
}

fn escape(text: &str, escaped: fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars()
        .map(
            |character| {
                if is_unsafe(character) { escaped(character) } else { character.to_string() }
            },
        )
        .collect()
}

impl Severity {
    fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl Report {
    /// The report as text that ends with a line break.
    pub fn render(&self, format: Format) -> String {
        let severity = self.severity.name();
        let place = match &self.place {
            None => String::new(),
            Some(Excerpt { file, line, column, .. }) if format == Format::GlslangColumns => {
                format!("{file}:{line}:{column}: ")
            }
            Some(Excerpt { file, line, .. }) => format!("{file}:{line}: "),
        };
        let help = self.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        // The name of a lint is what its user needs to allow it.
        let lint = if self.code.is_lint() { format!(" [{}]", self.code) } else { String::new() };

        let line = match format {
            Format::Human => return self.annotated(&Renderer::plain()),
            Format::Colored => return self.annotated(&Renderer::styled()),
            Format::Json => {
                // JSON escapes only the control characters below a space by itself.
                let as_json_escape = |character| format!("\\u{:04x}", character as u32);
                return format!("{}\n", escape(&self.json().to_string(), as_json_escape));
            }
            Format::Short => format!("{place}{severity}: {}{help}{lint}", self.message),
            Format::Glslc => format!("{place}{severity}: {}{help}{lint}", self.token_and_message()),
            Format::Glslang | Format::GlslangColumns => {
                format!("{}: {place}{}{help}", severity.to_uppercase(), self.token_and_message())
            }
        };
        format!("{}\n", printable(&line))
    }

    fn token_and_message(&self) -> String {
        if self.place.is_none() {
            return self.message.clone();
        }
        // The token is `#error` already.
        let message = self.message.strip_prefix("#error ").unwrap_or(&self.message);
        format!("'{}' : {message}", self.token)
    }

    fn annotated(&self, renderer: &Renderer) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let includes =
            self.included_from.iter().map(|(file, line)| format!("included from {file}:{line}"));
        let notes = includes.chain(self.notes.iter().cloned()).map(|note| (Level::NOTE, note));
        let footers = notes.chain(self.help.clone().map(|help| (Level::HELP, help)));
        let mut title = level.primary_title(printable(&self.message));
        if self.code.is_lint() {
            title = title.id(self.code.name());
        }
        let group = Group::with_title(title)
            .elements(self.place.iter().map(|place| place.snippet(AnnotationKind::Primary)))
            .elements(self.related.iter().map(|place| place.snippet(AnnotationKind::Context)))
            .elements(footers.map(|(level, text)| level.message(printable(&text).into_owned())));
        renderer.render(&[group]) + "\n\n"
    }

    fn json(&self) -> Value {
        let includes =
            self.included_from.iter().map(|(file, line)| json!({ "file": file, "line": line }));
        json!({
            "severity": self.severity.name(),
            "code": self.code.name(),
            "message": self.message,
            "place": self.place.as_ref().map(Excerpt::json),
            "related": self.related.iter().map(Excerpt::json).collect::<Value>(),
            "included_from": includes.collect::<Value>(),
            "notes": self.notes,
            "help": self.help,
        })
    }
}

impl Excerpt {
    fn snippet(&self, kind: AnnotationKind) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        // Escapes make the line longer, so the mark moves with them.
        let shifted = |offset: usize| printable(&self.text[..offset]).len();
        let mark = kind.span(shifted(self.mark.start)..shifted(self.mark.end));
        let label = Some(printable(&self.label)).filter(|label| !label.is_empty());
        Snippet::source(printable(&self.text))
            .path(printable(&self.file))
            .line_start(self.line as usize)
            .annotation(mark.label(label))
    }

    fn json(&self) -> Value {
        json!({
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "length": self.mark.len(),
            "label": self.label,
        })
    }
}
