//! Preprocessed tokens as text, each on the line that it came from.

use std::fmt::Write;

use super::Preprocessed;
use crate::lexer::scan;
use crate::token::{Kind, Token};
use crate::{Session, Span};

/// A longer run of empty lines becomes a `#line`.
const MAX_GAP: u32 = 1000;

struct Printer<'a> {
    session: &'a Session,
    file: &'a Preprocessed,
    text: String,
    /// The line and the file that a reader of `text` takes its last line to be in.
    line: u32,
    name: &'a str,
    /// The first location of the reading, and that of the `#line`, that the last item came from.
    origin: (u32, u32),
    /// Where the last token starts in `text`, unless the line is empty.
    previous: Option<usize>,
    names_files: bool,
}

pub(crate) fn print(session: &Session, file: &Preprocessed) -> String {
    let sources = &session.sources;
    let name = &sources.source(file.file).name;
    let start = sources.token(file.version_span.start).filter(|hash| hash.kind == Kind::Directive);
    let base = sources
        .readings
        .iter()
        .find(|reading| reading.file == file.file)
        .map_or(0, |reading| reading.base);
    let text =
        String::with_capacity(file.tokens.end.saturating_sub(file.tokens.start) as usize * 5);
    let mut printer = Printer {
        session,
        file,
        text,
        line: 1,
        name,
        origin: (base, 0),
        previous: None,
        names_files: false,
    };
    if let Some(hash) = start {
        printer.line = sources.position_at(hash.location).line.clamp(1, MAX_GAP);
        printer.text = "\n".repeat(printer.line as usize - 1);
        let _ = write!(printer.text, "#version {}", file.version);
        printer.new_line();
    }

    let extensions = file.extensions.iter().map(|directive| {
        let name = session.names.text(directive.name);
        let behavior = directive.behavior.name();
        (directive.span, directive.position, format!("#extension {name} : {behavior}"))
    });
    let pragmas = file
        .pragmas
        .iter()
        .map(|pragma| (pragma.span, pragma.position, format!("#pragma {}", pragma.text)));
    let mut directives: Vec<(Span, u32, String)> = extensions.chain(pragmas).collect();
    directives.sort_by_key(|directive| directive.0.start);

    let mut directives = directives.into_iter().peekable();
    for index in file.tokens.start..file.tokens.end {
        while let Some((span, _, text)) = directives.next_if(|directive| directive.1 <= index) {
            printer.directive(span, &text);
        }
        printer.token(sources.tokens[index as usize]);
    }
    printer.end_line();
    printer.text
}

impl Printer<'_> {
    fn new_line(&mut self) {
        self.text.push('\n');
        self.line = self.line.wrapping_add(1);
        self.previous = None;
    }

    fn end_line(&mut self) {
        if self.previous.is_some() {
            self.new_line();
        }
    }

    /// Moves to the line of a location, and returns its column.
    fn move_to(&mut self, location: u32) -> u32 {
        let sources = &self.session.sources;
        let position = sources.position_at(location);
        let reading = sources.reading(location);
        let change = reading.line_change(location);
        let origin = (reading.base, change.map_or(0, |change| change.location));
        let is_far = position.line.saturating_sub(self.line) > MAX_GAP;
        if origin != self.origin || is_far {
            self.end_line();
            let name = match change {
                _ if position.name == self.name => String::new(),
                Some(change) if change.name_is_number => format!(" {}", position.name),
                _ => {
                    if !std::mem::replace(&mut self.names_files, true) {
                        self.text += "#extension GL_GOOGLE_cpp_style_line_directive : enable\n";
                    }
                    format!(
                        " \"{}\"",
                        position.name.replace(['"', '\n', '\r'], "?").trim_end_matches('\\')
                    )
                }
            };
            let line = i64::from(position.line) - i64::from(!self.file.version.line_names_next());
            let _ = writeln!(self.text, "#line {line}{name}");
            self.origin = origin;
            self.line = position.line;
            self.name = position.name;
        }

        while self.line < position.line {
            self.new_line();
        }
        position.column
    }

    fn directive(&mut self, span: Span, text: &str) {
        self.end_line();
        if let Some(token) = self.session.sources.token(span.start) {
            self.move_to(token.location);
        }
        self.text += text;
        self.new_line();
        // The directive may have turned off the extension that allows file names.
        self.names_files &= !text.ends_with(": disable");
    }

    fn token(&mut self, token: Token) {
        if token.kind == Kind::End {
            return;
        }
        let column = self.move_to(self.session.sources.outermost(token));
        if self.previous.is_none() {
            self.text.extend(std::iter::repeat_n(' ', (column as usize - 1).min(80)));
        } else if token.after_space {
            self.text.push(' ');
        }

        let mut start = self.text.len();
        self.text += token.text(&self.session.names);
        if let Some(previous) = self.previous.filter(|_| !token.after_space) {
            let opens_comment =
                matches!(self.text.as_bytes()[start - 1..], [b'/', b'/' | b'*', ..]);
            if opens_comment || scan(&self.text, previous).1 != start {
                self.text.insert(start, ' ');
                start += 1;
            }
        }
        self.previous = Some(start);
    }
}
