//! Preprocessed tokens as text, each on the line that it came from.

use std::fmt::Write;
use std::ops::Range;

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
    /// The locations on the line of the last token.
    same_line: Range<u32>,
    /// The kind of the last token and where it starts in `text`, unless the line is empty.
    previous: Option<(Kind, usize)>,
    /// Whether the text has enabled the extension that lets `#line` name a file.
    names_files: bool,
}

/// A directive that the compiler still needs after preprocessing.
struct Directive {
    span: Span,
    /// The index of the token that it comes before.
    position: u32,
    text: String,
}

/// The `#extension` and `#pragma` lines of a file, in their order.
fn kept_directives(session: &Session, file: &Preprocessed) -> Vec<Directive> {
    let mut directives = Vec::new();
    for extension in &file.extensions {
        let name = session.names.text(extension.name);
        let text = format!("#extension {name} : {}", extension.behavior.name());
        directives.push(Directive { span: extension.span, position: extension.position, text });
    }
    for pragma in &file.pragmas {
        let text = format!("#pragma {}", pragma.text);
        directives.push(Directive { span: pragma.span, position: pragma.position, text });
    }
    directives.sort_by_key(|directive| directive.span.start);
    directives
}

pub(crate) fn print(session: &Session, file: &Preprocessed) -> String {
    let mut printer = Printer::new(session, file);
    printer.version();

    let mut directives = kept_directives(session, file).into_iter().peekable();
    for index in file.tokens.start..file.tokens.end {
        while let Some(directive) = directives.next_if(|directive| directive.position <= index) {
            printer.directive(directive.span, &directive.text);
        }
        printer.token(session.sources.tokens[index as usize]);
    }
    printer.end_line();
    printer.text
}

impl<'a> Printer<'a> {
    fn new(session: &'a Session, file: &'a Preprocessed) -> Self {
        let sources = &session.sources;
        let reading = sources.readings.iter().find(|reading| reading.file == file.file);
        let token_count = file.tokens.end.saturating_sub(file.tokens.start) as usize;
        Self {
            session,
            file,
            text: String::with_capacity(token_count * 5),
            line: 1,
            name: &sources.source(file.file).name,
            origin: (reading.map_or(0, |reading| reading.base), 0),
            same_line: 0..0,
            previous: None,
            names_files: false,
        }
    }

    /// Writes `#version` on the line that it had, if the file has one.
    fn version(&mut self) {
        let sources = &self.session.sources;
        if let Some(hash) = sources.token(self.file.version_span.start)
            && hash.kind == Kind::Directive
        {
            self.line = sources.position_at(hash.location).line.clamp(1, MAX_GAP);
            self.text = "\n".repeat(self.line as usize - 1);
            let _ = write!(self.text, "#version {}", self.file.version);
            self.new_line();
        }
    }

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
                    if !self.names_files {
                        self.text += "#extension GL_GOOGLE_cpp_style_line_directive : enable\n";
                        self.names_files = true;
                    }
                    // The name must stay one string on one line.
                    let name = position.name.replace(['"', '\n', '\r'], "?");
                    format!(" \"{}\"", name.trim_end_matches('\\'))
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
        let location = self.session.sources.outermost(token);
        if self.previous.is_none() || !self.same_line.contains(&location) {
            let column = self.move_to(location);
            self.same_line = self.session.sources.line_around(location);
            if self.previous.is_none() {
                // The first token of a line keeps its indentation.
                self.text.extend(std::iter::repeat_n(' ', (column as usize - 1).min(80)));
            }
        }
        if token.after_space && self.previous.is_some() {
            self.text.push(' ');
        }

        let mut start = self.text.len();
        self.text += token.text(&self.session.names);
        if !token.after_space && self.runs_together(token.kind, start) {
            self.text.insert(start, ' ');
            start += 1;
        }
        self.previous = Some((token.kind, start));
    }

    /// Whether the token at `start` would be read with the one before it, as a `-` would that a
    /// macro has put after another.
    fn runs_together(&self, kind: Kind, start: usize) -> bool {
        let Some((previous_kind, previous)) = self.previous else { return false };
        // A string without an end takes in anything.
        if previous_kind.is_separator() || kind.is_separator() && previous_kind != Kind::Stray {
            return false;
        }
        let opens_comment = matches!(self.text.as_bytes()[start - 1..], [b'/', b'/' | b'*', ..]);
        opens_comment || scan(&self.text, previous).1 != start
    }
}
