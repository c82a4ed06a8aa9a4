//! The stack of open files: the `#include` of `GL_GOOGLE_include_directive`, and the definitions of
//! the command line.

use super::{IncludeKind, IncludeRequest, Input, Preprocessor};
use crate::lexer::{Cursor, end_of_line, end_of_run, is_blank};
use crate::source_map::Reading;
use crate::token::{Kind, Token};
use crate::{Code, Diagnostic, FileId, Include, SharedSource, Source, SourceMap};

const MAX_DEPTH: usize = 200;
/// The most files that one compilation opens, counting each time.
const MAX_READINGS: usize = 1 << 16;
/// The most bytes that one compilation reads, counting each time.
const MAX_TEXT: usize = 1 << 26;

pub(super) fn has_room(sources: &SourceMap, bytes: usize) -> bool {
    sources.next_base as usize + bytes < MAX_TEXT
}

/// Starts a reading of a file, which takes the next free range of locations.
pub(super) fn open(
    sources: &mut SourceMap,
    id: FileId,
    included_at: Option<u32>,
    outer_conditionals: usize,
) -> Input {
    let file = sources.files[id.0 as usize].clone();
    let base = sources.next_base;
    // The end of the file has a location too.
    sources.next_base += file.text().len() as u32 + 1;
    let line_changes = file.string_starts(base);
    sources.readings.push(Reading { file: id, base, included_at, line_changes });
    let reading = sources.readings.len() - 1;
    let cursor = Cursor::START;
    Input {
        file,
        reading,
        base,
        cursor,
        outer_conditionals,
        next_comment: None,
        continuations_checked: 0,
    }
}

/// Joins the lines of a part of a definition. Those that end in a backslash are joined as in a
/// file, in any version.
fn push_as_one_line(text: &mut String, part: &str) {
    let mut rest = part;
    while let Some(end) = rest.find(['\n', '\r']) {
        let (line, after) = rest.split_at(end);
        match line.strip_suffix('\\') {
            Some(continued) => text.push_str(continued),
            None => text.extend([line, " "]),
        }
        rest = after.strip_prefix("\r\n").unwrap_or(&after[1..]);
    }
    // The space also keeps a last backslash from continuing the line.
    text.extend([rest, " "]);
}

impl Preprocessor<'_> {
    #[cold]
    pub(super) fn refuse_size(&mut self, token: Token) {
        let message = format!("the shader and its includes are larger than {} MiB", MAX_TEXT >> 20);
        self.give_up(Code::Limit, token, message);
    }

    fn enter(&mut self, file: FileId, included_at: Option<u32>) {
        let input = open(&mut self.session.sources, file, included_at, self.conditionals.len());
        self.includers.push(std::mem::replace(&mut self.input, input));
    }

    /// Leaves a file at its end, and tells whether that was the main one.
    pub(super) fn close_file(&mut self, end: Token) -> bool {
        self.check_continuations(self.input.file.text().len());
        self.close_conditionals(end);
        // The command line is read as if the main file included it, and may include files itself.
        self.on_command_line &= self.includers.len() > 1;

        let Some(outer) = self.includers.pop() else { return true };
        self.input = outer;
        false
    }

    /// Writes the definitions and the preamble as a file of directives, and starts to read that.
    pub(super) fn open_command_line(&mut self) {
        if self.options.defines.is_empty() && self.options.preamble.is_empty() {
            return;
        }
        let mut text = String::with_capacity(self.options.defines.len() * 40);
        for define in self.options.defines {
            let directive = if define.value.is_some() { "#define" } else { "#undef" };
            for part in [directive, &define.name, define.value.as_deref().unwrap_or_default()] {
                push_as_one_line(&mut text, part);
            }
            text.push('\n');
        }

        text += self.options.preamble;
        if !has_room(&self.session.sources, text.len()) {
            return self.refuse_size(Token::new(Kind::End, self.input.base));
        }
        let file = self.session.sources.add_file(Source::new("<command line>", text));
        self.enter(file, None);
        self.on_command_line = true;
    }

    pub(super) fn include(&mut self, hash: Token) {
        if !self.features.include {
            let message = "`#include` needs an extension";
            let error = Diagnostic::error(Code::Unavailable, self.mark(hash), message);
            self.report(error.help("add `#extension GL_GOOGLE_include_directive : require`"));
        }

        let Some((token, name, kind)) = self.header_name() else { return };
        self.end_line("include");

        let depth = self.includers.len() + 1;
        if depth > MAX_DEPTH {
            let message = format!("includes are nested more than {MAX_DEPTH} deep");
            return self.give_up(Code::Limit, token, message);
        }
        if self.session.sources.readings.len() > MAX_READINGS {
            let message = format!("the shader includes more than {MAX_READINGS} files");
            return self.give_up(Code::Limit, token, message);
        }

        let request =
            IncludeRequest { name: &name, kind, from: self.input.file.exact_name(), depth };
        let file = match self.includer.include_shared(&request) {
            Ok(shared) if has_room(&self.session.sources, shared.source().text.len()) => {
                Some(self.file_of(shared))
            }
            Ok(_) => return self.refuse_size(token),
            Err(reason) => {
                self.report_missing(token, format!("cannot include `{name}`: {reason}"));
                None
            }
        };

        if let Some(outline) = &mut self.session.outline {
            // The two more bytes are the quotes.
            let end = token.location + name.len() as u32 + 2;
            outline.includes.push(Include {
                location: self.session.sources.between(token.location, end),
                file,
            });
        }
        if let Some(file) = file {
            self.enter(file, Some(token.location));
        }
    }

    /// A build stops here, since most later errors would be false. An editor wants the rest of the
    /// file.
    fn report_missing(&mut self, token: Token, message: String) {
        if self.session.outline.is_some() {
            self.error(Code::Include, token, message);
        } else {
            self.give_up(Code::Include, token, message);
        }
    }

    /// The file to read for a source, which is an empty one if `#pragma once` says so.
    fn file_of(&mut self, shared: SharedSource) -> FileId {
        let sources = &mut self.session.sources;
        let name = shared.0.exact_name();
        let is_once = !self.once.is_empty() && self.once.contains(&self.includer.identity(name));
        match self.included.get(name) {
            _ if is_once => sources.add_file(Source::new(name, "")),
            // An includer may give other text under the same name, which is then another file.
            Some(&file) if sources.source(file).text == shared.source().text => file,
            _ => {
                let name = name.to_owned();
                let file = sources.add_file(shared);
                self.included.insert(name, file);
                file
            }
        }
    }

    /// Reads `"name"` or `<name>`, in which a backslash or a comment means nothing special.
    fn header_name(&mut self) -> Option<(Token, String, IncludeKind)> {
        let mut lexer = self.input.lexer(self.features.continuation);
        let text = lexer.text;
        let after_blanks = end_of_run(lexer.text.as_bytes(), lexer.cursor.offset, is_blank);
        // Only a comment before the name takes the lexer.
        let start = if text[after_blanks..].starts_with('/') {
            lexer.lexeme_in_line().start
        } else {
            after_blanks
        };
        let line = &text[start..end_of_line(text.as_bytes(), start)];
        let token = Token::new(Kind::String, lexer.base + start as u32);

        for (open, close, kind) in
            [('"', '"', IncludeKind::Relative), ('<', '>', IncludeKind::Standard)]
        {
            if let Some((name, _)) = line.strip_prefix(open).and_then(|rest| rest.split_once(close))
            {
                let header = (token, name.to_owned(), kind);
                self.input.cursor.offset = start + name.len() + 2;
                return Some(header);
            }
        }
        let message = "expected `\"file\"` or `<file>` after `#include`".into();
        self.give_up(Code::Include, token, message);
        None
    }
}
