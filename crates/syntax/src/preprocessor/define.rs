//! `#define` and `#undef`: GLSL 3.3, which takes them from C++.

use std::ops::Range;

use super::Preprocessor;
use super::macros::Body;
use crate::lexer::{Cursor, Lexer};
use crate::token::{Kind, Token};
use crate::word::Word;
use crate::{Code, Diagnostic, Symbol};

const MAX_PARAMETERS: usize = 1024;

impl Preprocessor<'_> {
    /// Reads the name that a directive is about. After an error the line has been passed.
    pub(super) fn macro_name(&mut self) -> Option<Token> {
        let token = self.line_token();
        let name = self.require(token, Kind::Identifier, "the name of a macro");
        if name.is_none() {
            self.skip_line();
        }
        name
    }

    /// GLSL 3.3: names that start with `GL_`, or have two underscores in a row, are reserved.
    fn check_reserved(&mut self, name: Token) {
        let text = self.text(name.symbol);
        let version = self.result.version;
        if self.on_command_line || self.features.reserved_names {
            return;
        }

        if name.word == Word::Defined {
            self.error(Code::ReservedName, name, "`defined` cannot be the name of a macro");
        } else if text.starts_with("GL_") {
            let message = format!(
                "`{text}` cannot be defined or undefined: names that start with \
                 `GL_` are reserved"
            );
            self.error(Code::ReservedName, name, message);
        } else if text.as_bytes().array_windows().any(|pair| pair == b"__") {
            let message =
                format!("`{text}` is reserved, as is any name with two underscores in a row");
            // Using such a name is no error in itself. But it is one in ESSL 1.00, and no version
            // of ESSL lets a predefined macro change.
            if version.is_es() && (version.number < 300 || name.word == Word::MaybePredefined) {
                self.error(Code::ReservedName, name, message);
            } else {
                self.warning(Code::ReservedName, name, message);
            }
        }
    }

    pub(super) fn undef(&mut self) {
        let Some(name) = self.macro_name() else { return };
        self.check_reserved(name);
        if let Some(index) = self.find_macro(name) {
            self.note_macro(name, index);
        }
        self.macros.remove(name);
        self.end_line("undef");
    }

    pub(super) fn define(&mut self) {
        let Some(name) = self.macro_name() else { return };
        self.check_reserved(name);

        // A `(` opens parameters only if no space comes before it.
        let mut parameters = None;
        if self.input.file.text().as_bytes().get(self.input.cursor.offset) == Some(&b'(') {
            parameters = self.parameters();
            if parameters.is_none() {
                self.skip_line();
                return;
            }
        }

        // The command line may define a name again, and its last definition wins.
        let previous = self.find_macro(name).filter(|_| !self.on_command_line);
        let reading = self.input.reading as u32;
        let offset = self.input.cursor.offset as u32;
        let body = Body::Unread { reading, offset, continues_lines: self.features.continuation };
        let index = self.macros.add(name, parameters, body);
        self.session.names.note_macro(name.symbol);
        self.note_macro(name, index);

        if self.skip_line() {
            // Only `#` and `##` can make a body wrong, so one that has them is read at once.
            self.body(index);
        }
        if let Some(previous) = previous {
            self.check_redefinition(previous, index);
        }
    }

    /// Reads a list of parameters from its `(`. After an error the rest of the line is unread.
    fn parameters(&mut self) -> Option<Range<u32>> {
        self.input.cursor.offset += 1;
        let start = self.macros.parameters.len();
        let mut token = self.line_token();
        while token.kind != Kind::RightParen {
            if self.macros.parameters.len() > start {
                self.require(token, Kind::Comma, "`,` or `)`")?;
                token = self.line_token();
            }
            self.require(token, Kind::Identifier, "the name of a parameter")?;
            if self.macros.parameters[start..].contains(&token.symbol) {
                let message =
                    format!("the macro has two parameters named `{}`", self.text(token.symbol));
                return self.fail(Code::Macro, token, message);
            }

            if self.macros.parameters.len() - start == MAX_PARAMETERS {
                let message = format!("a macro can have at most {MAX_PARAMETERS} parameters");
                return self.fail(Code::Limit, token, message);
            }
            self.macros.parameters.push(token.symbol);
            token = self.line_token();
        }
        Some(start as u32..self.macros.parameters.len() as u32)
    }

    /// As in C++, a macro can be defined again only with the same parameters and the same tokens,
    /// with white space in the same places.
    fn check_redefinition(&mut self, previous: usize, index: usize) {
        let old = self.body(previous);
        let new = self.body(index);
        let tokens = |range: &Range<u32>| {
            let tokens = self.macros.tokens[range.start as usize..range.end as usize].iter();
            tokens.map(|token| (token.kind, token.symbol, token.after_space))
        };

        let same_body = match (&old, &new) {
            (Body::Tokens { range: old, .. }, Body::Tokens { range: new, .. }) => {
                tokens(old).eq(tokens(new))
            }
            (Body::Number(value), Body::Tokens { range, .. }) => {
                let number = self.session.names.get(&value.to_string());
                tokens(range).eq(number.map(|number| (Kind::Number, number, false)))
                    && number.is_some()
            }
            // `__LINE__` and `__FILE__` have no fixed body to compare with.
            _ => true,
        };

        if !same_body || self.macros.parameters_of(previous) != self.macros.parameters_of(index) {
            let first = self.macros.all[previous].name;
            let name = self.macros.all[index].name;
            let message =
                format!("the macro `{}` is redefined differently", self.text(name.symbol));
            let mut error =
                Diagnostic::error(Code::Macro, self.mark(name), message).help("`#undef` it first");
            if matches!(old, Body::Tokens { .. }) {
                error = error.label(self.mark(first), "the earlier definition");
            }
            self.report(error);
        }
    }

    /// The body of a macro, which is never [`Body::Unread`].
    #[inline]
    pub(super) fn body(&mut self, index: usize) -> Body {
        if let Body::Unread { reading, offset, continues_lines } = self.macros.all[index].body {
            self.read_body(index, reading, offset, continues_lines);
        }
        self.macros.all[index].body.clone()
    }

    /// Lexes the body of a macro, and turns the names of its parameters into their positions.
    #[inline(never)]
    fn read_body(&mut self, index: usize, reading: u32, offset: u32, continues_lines: bool) {
        let reading = &self.session.sources.readings[reading as usize];
        let file = &self.session.sources.files[reading.file.0 as usize];
        let comment_ends = if continues_lines { &[][..] } else { &file.splices };
        let cursor = Cursor::inside_line(offset as usize);
        let mut lexer = Lexer { text: file.text(), base: reading.base, comment_ends, cursor };
        let start = self.macros.tokens.len();
        let mut plain = true;

        loop {
            let mut token = lexer.token_in_line(&mut self.session.names);
            match token.kind {
                Kind::Newline | Kind::End | Kind::OpenComment => break,
                Kind::Hash | Kind::Paste => plain = false,
                Kind::Identifier => {
                    let parameters = self.macros.parameters_of(index).unwrap_or_default();
                    if let Some(parameter) =
                        parameters.iter().position(|&name| name == token.symbol)
                    {
                        token.kind = Kind::Parameter;
                        token.symbol = Symbol(parameter as u32);
                    }
                }
                _ => {}
            }
            // Space before the body is not a part of it.
            token.after_space &= self.macros.tokens.len() > start;
            self.macros.tokens.push(token);
        }

        // A faulty body is made empty, so that its calls give no more errors.
        if !plain && !self.check_operators(start, self.macros.all[index].parameters.is_some()) {
            self.macros.tokens.truncate(start);
        }
        self.macros.set_body(index, start as u32..self.macros.tokens.len() as u32, plain);
    }

    /// Checks each `#` and `##` of the last body, and freezes each `#` that is an operator and each
    /// parameter that is an operand.
    fn check_operators(&mut self, start: usize, is_function: bool) -> bool {
        let end = self.macros.tokens.len();
        for at in start..end {
            let token = self.macros.tokens[at];
            let next = self.macros.tokens.get(at + 1).map(|next| next.kind);
            // The first token that the operator affects. The last is the one after it.
            let first = match token.kind {
                Kind::Paste if at == start || matches!(next, None | Some(Kind::Paste)) => {
                    self.error(Code::Macro, token, "`##` needs a token on each side");
                    return false;
                }
                Kind::Hash if is_function && next != Some(Kind::Parameter) => {
                    let message = "`#` must be followed by a parameter of the macro";
                    self.error(Code::Macro, token, message);
                    return false;
                }
                Kind::Paste => at - 1,
                Kind::Hash if is_function => at,
                _ => continue,
            };

            // GLSL 3.3 has `##` only outside ESSL. It has no `#`, which is accepted as glslang
            // does.
            if !self.result.version.is_desktop_from(130) {
                let version = self.result.version;
                let operator = token.kind.text();
                let message =
                    format!("version {version} has no `{operator}`, which needs desktop GLSL 130");
                self.error(Code::Unavailable, token, message);
            }

            for operand in &mut self.macros.tokens[first..=at + 1] {
                operand.frozen |=
                    matches!(operand.kind, Kind::Parameter | Kind::Hash) && is_function;
            }
        }
        true
    }
}
