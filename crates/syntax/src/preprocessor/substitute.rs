//! Putting the arguments of a call into the body of its macro, with the operators `#` and `##`.

use std::ops::Range;

use super::Preprocessor;
use super::expand::MAX_WORK;
use crate::Code;
use crate::lexer::scan;
use crate::token::{Kind, Token};

impl Preprocessor<'_> {
    /// Pushes the replacement of a call. `first_argument` is where its arguments start among those
    /// of all open calls.
    #[inline(never)]
    pub(super) fn substitute(
        &mut self,
        name: Token,
        body: Range<usize>,
        plain: bool,
        first_argument: usize,
    ) {
        let expansion = self.session.sources.add_expansion(name);
        let bottom = self.expander.pending.len();
        if plain {
            // The stack is read from its top, so the last token is pushed first.
            for at in body.rev() {
                let token = Token { expansion, ..self.macros.tokens[at] };
                self.push_reversed(token, first_argument);
            }
        } else if self.substitute_operators(body, expansion, first_argument) {
            self.expander.pending[bottom..].reverse();
        } else {
            return self.expander.clear();
        }

        // The replacement takes the spacing of the call.
        if let Some(first) = self.expander.pending[bottom..].last_mut() {
            first.after_space = name.after_space;
        }
    }

    /// Pushes what replaces a token of a body, from its end to its start.
    #[inline(always)]
    fn push_reversed(&mut self, token: Token, first_argument: usize) {
        if token.kind != Kind::Parameter {
            return self.expander.pending.push(token);
        }
        let argument = self.argument(token, first_argument);
        if let [first, rest @ ..] = &self.expander.argument_tokens[argument] {
            self.expander.pending.extend(rest.iter().rev());
            self.expander.pending.push(Token { after_space: token.after_space, ..*first });
        }
    }

    /// Substitutes into a body with `#` or `##`, in the order of reading. Tells whether the run
    /// goes on.
    #[inline(never)]
    fn substitute_operators(
        &mut self,
        mut body: Range<usize>,
        expansion: u32,
        first_argument: usize,
    ) -> bool {
        // Where the left operand of a `##` starts on the stack. It may be empty.
        let mut left = self.expander.pending.len();
        let mut paste = None;
        while let Some(at) = body.next() {
            let token = Token { expansion, ..self.macros.tokens[at] };
            let right = self.expander.pending.len();
            match token.kind {
                Kind::Paste => {
                    paste = Some(token);
                    continue;
                }
                Kind::Hash if token.frozen => {
                    // The parameter after the `#` is used up here.
                    body.next();
                    self.push_string(
                        token,
                        self.argument(self.macros.tokens[at + 1], first_argument),
                    );
                }
                _ => {
                    self.push_reversed(token, first_argument);
                    self.expander.pending[right..].reverse();
                }
            }

            match paste.take() {
                // With an empty operand there is nothing to join, and the other stays as it is.
                Some(operator) if left < right && right < self.expander.pending.len() => {
                    self.paste(operator, right)
                }
                Some(_) => {}
                None => left = right,
            }
            if !self.result.complete {
                return false;
            }
        }
        true
    }

    /// Joins the pending token at `right` to the one before it.
    fn paste(&mut self, operator: Token, right: usize) {
        let names = &self.session.names;
        let left = self.expander.pending[right - 1];
        let text = [left.text(names), self.expander.pending[right].text(names)].concat();
        let (kind, length) = scan(&text, 0);
        // GLSL 3.3: the result must be a valid single token.
        if length < text.len() || kind == Kind::Stray {
            let left = left.describe(names);
            let right = self.expander.pending[right].describe(names);
            let message = format!("pasting {left} and {right} does not give one valid token");
            return self.give_up(Code::Macro, operator, message);
        }

        self.expander.pending.remove(right);
        self.expander.pending[right - 1] = self.respell(left, kind, &text);
        // Pasting can double a token's length at each step, so its bytes count as work too.
        self.spend(operator, text.len() / 8);
    }

    /// Pushes the string that `#` makes of an argument.
    fn push_string(&mut self, operator: Token, argument: Range<usize>) {
        let mut text = String::from('"');
        for (index, token) in self.expander.argument_tokens[argument].iter().enumerate() {
            if token.after_space && index > 0 {
                text.push(' ');
            }
            text += &token.text(&self.session.names).replace('\\', "\\\\").replace('"', "\\\"");
            // The work is past its limit, which `spend` reports below.
            if text.len() > MAX_WORK {
                break;
            }
        }
        text.push('"');

        let token = self.respell(operator, Kind::String, &text);
        self.expander.pending.push(token);
        self.spend(operator, text.len());
    }
}
