//! The loop that most text goes through.
//!
//! It copies each [run](super::runs) that is a short name, an integer or a punctuator to the
//! output. All else goes to the general lexer.

use super::macros::Macros;
use super::runs::{Start, Window, pad};
use super::{Input, Preprocessor};
use crate::interner::{Key, SHORT};
use crate::lexer::{Cursor, Lexer, end_of_comment_lines};
use crate::token::{Kind, Token};
use crate::{Interner, Session, SourceMap};

impl Preprocessor<'_> {
    /// Copies tokens from the file to the output, and returns the first that needs more than that.
    #[inline]
    pub(super) fn copy_plain_text(&mut self) -> Token {
        // Directives often follow one another, which is not worth a window.
        let Input { file, cursor, base, .. } = &mut self.input;
        if let [b'\n', b'#', b'a'..=b'z', ..] = file.text().as_bytes()[cursor.offset..] {
            *cursor = Cursor::inside_line(cursor.offset + 2);
            return Token::new(Kind::Directive, *base + cursor.offset as u32 - 1);
        }

        let Session { names, sources, outline, .. } = &mut *self.session;
        let mut copier = Copier {
            lexer: self.input.lexer(self.features.continuation),
            macros: &self.macros,
            replaces_aliases: outline.is_none(),
            last: Token::new(Kind::End, 0),
        };
        copier.run(names, sources);
        let Copier { lexer: Lexer { cursor, .. }, last, .. } = copier;
        self.input.cursor = cursor;
        last
    }
}

struct Copier<'a> {
    lexer: Lexer<'a>,
    macros: &'a Macros,
    /// An outline must see each call of a macro, so it does without that short cut.
    replaces_aliases: bool,
    /// The token that has ended the copying.
    last: Token,
}

impl Copier<'_> {
    #[inline(never)]
    fn run(&mut self, names: &mut Interner, sources: &mut SourceMap) {
        let text = self.lexer.text.as_bytes();
        // The end of the last token, and the start of the window. The lexer's cursor lags behind.
        let mut end = self.lexer.cursor.offset;
        let mut offset = end;

        loop {
            let padded;
            let bytes = match text[offset..].first_chunk() {
                Some(bytes) => bytes,
                None => {
                    padded = pad(&text[offset..]);
                    &padded
                }
            };
            let Window { mut firsts, outside_names, width } = Window::of(bytes);

            while firsts != 0 {
                let first = firsts.trailing_zeros() as usize;
                firsts &= firsts - 1;

                let at = offset + first;
                let ahead = &bytes[first..];
                let start = Start::of(ahead[0]);
                let mut token = Token::new(start.kind, self.lexer.base + at as u32);
                token.after_space = at != end;

                // A run that is a whole token ends in `continue`: first a punctuator, then a name.
                if outside_names >> first & 1 != 0 {
                    if start.ends_before(ahead[1]) {
                        sources.tokens.push(token);
                        end = at + 1;
                        continue;
                    }
                } else if let length @ ..=SHORT = (outside_names >> first).trailing_zeros() as usize
                    && start.ends_before(ahead[length])
                    && let Some(chunk) = ahead.first_chunk()
                {
                    let key = Key::of_first(chunk, length);
                    let name = match names.get_short(key) {
                        Some(name) => name,
                        None => names.insert(&self.lexer.text[at..at + length], key),
                    };
                    token.symbol = name.symbol;
                    token.word = name.word;
                    end = at + length;
                    if !name.may_be_macro {
                        sources.tokens.push(token);
                    } else if !self.take_name(token, sources) {
                        self.lexer.cursor = Cursor::inside_line(end);
                        return;
                    }
                    continue;
                }

                if !self.take_any(end, at, names, sources) {
                    return;
                }
                end = self.lexer.cursor.offset;
                // The lexer may have read several runs.
                firsts &= u64::MAX.unbounded_shl((end - offset) as u32);
            }
            offset = end.max(offset + width);
        }
    }

    /// Has the general lexer read what follows `end`, and tells whether the copying goes on. Up
    /// to `at` there is only white space.
    #[inline(never)]
    fn take_any(
        &mut self,
        end: usize,
        at: usize,
        names: &mut Interner,
        sources: &mut SourceMap,
    ) -> bool {
        let lexer = &mut self.lexer;
        let token = match lexer.text.as_bytes()[at..] {
            [b'/', b'/', ..] if lexer.comment_ends.is_empty() => {
                lexer.cursor = Cursor::inside_line(end_of_comment_lines(lexer.text.as_bytes(), at));
                return true;
            }
            // Only a comment or a directive needs to know of the line breaks that were passed.
            [first, ..] if !matches!(first, b'/' | b'#') => {
                Token { after_space: at != end, ..lexer.token_at(at, names) }
            }
            _ => {
                if end != lexer.cursor.offset {
                    lexer.cursor = Cursor::inside_line(end);
                }
                lexer.token_in_text(names)
            }
        };

        match token.kind {
            Kind::Identifier => self.take_name(token, sources),
            Kind::Directive | Kind::OpenComment | Kind::End => {
                self.last = token;
                false
            }
            _ => {
                sources.tokens.push(token);
                true
            }
        }
    }

    /// The same for a name that has been read. A macro such as `#define COUNT 4` is replaced on the
    /// spot.
    #[inline(always)]
    fn take_name(&mut self, name: Token, sources: &mut SourceMap) -> bool {
        if !self.macros.may_expand(name) {
            sources.tokens.push(name);
        } else if let Some(alias) = self.macros.alias(name.symbol)
            && self.replaces_aliases
        {
            let expansion = sources.add_expansion(name);
            sources.tokens.push(Token { expansion, after_space: name.after_space, ..alias });
        } else {
            self.last = name;
            return false;
        }
        true
    }
}
