//! Macro expansion, as the C++ standard describes it.
//!
//! A replacement is pushed on the pending stack in reverse, above a marker that ends the macro. An
//! argument is expanded by pushing it above an end of file. Arguments live on a second stack, so a
//! call allocates nothing.

use crate::Code;
use std::ops::Range;

use super::Preprocessor;
use super::define::Body;
use crate::lexer::scan;
use crate::token::{Kind, Token};
use crate::{MAX_NESTING, Symbol};

/// The most tokens that the macros of one file may read as arguments or produce.
const MAX_WORK: usize = 1 << 23;

struct Argument {
    written: Range<usize>,
    /// Known at once if the argument names no macro.
    expanded: Option<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Expander {
    /// The last is read first.
    pending: Vec<Token>,
    argument_tokens: Vec<Token>,
    arguments: Vec<Argument>,
    depth: usize,
    work: usize,
    /// Whether the end of the line ends the text.
    in_directive: bool,
}

impl Expander {
    pub(super) fn clear(&mut self) {
        self.pending.clear();
    }
}

impl Preprocessor<'_> {
    #[inline]
    pub(super) fn pending(&mut self) -> Option<Token> {
        loop {
            let token = self.expander.pending.pop()?;
            if token.kind != Kind::MacroEnd {
                return Some(token);
            }
            self.macros.all[token.symbol.index()].active = false;
        }
    }

    #[inline]
    pub(super) fn unexpanded(&mut self) -> Token {
        self.pending().unwrap_or_else(|| self.file_token())
    }

    #[inline(never)]
    fn file_token(&mut self) -> Token {
        if self.expander.in_directive {
            return self.line_token();
        }
        let mut lexer = self.input.lexer(self.features.continuation);
        let token = lexer.token_in_text(&mut self.session.names);
        self.input.cursor = lexer.cursor;
        token
    }

    pub(super) fn expanded(&mut self) -> Token {
        loop {
            let token = self.unexpanded();
            if token.kind != Kind::Identifier {
                return token;
            }
            if let Some(token) = self.expand(token) {
                return token;
            }
        }
    }

    /// Starts to expand the rest of a directive, and returns its first token.
    pub(super) fn begin_expanded_line(&mut self) -> Token {
        self.expander.in_directive = true;
        self.expanded()
    }

    pub(super) fn end_expanded_line(&mut self) {
        while self.pending().is_some() {}
        self.expander.in_directive = false;
        self.skip_line();
    }

    /// Replaces an identifier if it calls a macro, and otherwise gives it back.
    #[inline]
    pub(super) fn expand(&mut self, name: Token) -> Option<Token> {
        match self.find_macro(name) {
            Some(index) if !name.frozen => self.call(index, name),
            _ => Some(name),
        }
    }

    fn call(&mut self, index: usize, name: Token) -> Option<Token> {
        if self.macros.all[index].active {
            return Some(Token { frozen: true, ..name });
        }
        let (range, plain) = match self.body(index) {
            Body::Tokens { range, plain } => (range.start as usize..range.end as usize, plain),
            body => {
                self.note_macro(name, index);
                return Some(self.predefined_value(&body, name));
            }
        };
        let first_token = self.expander.argument_tokens.len();
        let first = self.expander.arguments.len();
        let mut is_ready = true;
        if let Some(parameters) = self.macros.all[index].parameters.clone() {
            let next = self.unexpanded();
            if next.kind != Kind::LeftParen {
                self.expander.pending.push(next);
                return Some(name);
            }
            is_ready = self.read_arguments(name, parameters.len())
                && self.expand_arguments(name, range.clone(), first);
        }

        self.note_macro(name, index);
        if is_ready && self.spend(name, range.len() + 1) {
            self.macros.all[index].active = true;
            self.expander
                .pending
                .push(Token { symbol: Symbol(index as u32), ..Token::new(Kind::MacroEnd, 0) });
            self.substitute(name, range, plain, first);
        }
        self.expander.argument_tokens.truncate(first_token);
        self.expander.arguments.truncate(first);
        None
    }

    #[inline(never)]
    fn predefined_value(&mut self, body: &Body, name: Token) -> Token {
        let sources = &self.session.sources;
        // In a macro's body it is the line on which the call ends.
        let last_read = self.input.base + (self.input.cursor.offset as u32).saturating_sub(1);
        let location = if name.expansion == 0 { name.location } else { last_read };
        let text = match body {
            Body::Number(value) => value.to_string(),
            Body::Line => sources.position_at(location).line.to_string(),
            _ => {
                let change = sources
                    .reading(location)
                    .line_change(location)
                    .filter(|change| change.name_is_number);
                change.and_then(|change| change.name.as_deref()).unwrap_or("0").into()
            }
        };
        self.respell(name, Kind::Number, &text)
    }

    fn respell(&mut self, token: Token, kind: Kind, text: &str) -> Token {
        let symbol = if kind <= Kind::Stray { self.session.names.intern(text) } else { Symbol(0) };
        let word = if kind == Kind::Identifier {
            self.session.names.word(symbol)
        } else {
            Default::default()
        };
        Token { kind, word, symbol, frozen: false, ..token }
    }

    /// Counts work against the limit, and tells whether the run goes on.
    #[inline]
    fn spend(&mut self, name: Token, tokens: usize) -> bool {
        self.expander.work += tokens;
        if self.expander.work > MAX_WORK {
            self.give_up(
                Code::Limit,
                name,
                format!("the macros of this shader expand to more than {MAX_WORK} tokens"),
            );
        }
        self.result.complete
    }

    #[inline(never)]
    fn read_arguments(&mut self, name: Token, wanted: usize) -> bool {
        let first_token = self.expander.argument_tokens.len();
        let first = self.expander.arguments.len();
        let mut start = first_token;
        let mut depth = 0usize;
        let mut has_macro = false;
        loop {
            let mut token = self.unexpanded();
            match token.kind {
                Kind::Comma | Kind::RightParen if depth == 0 => {
                    let written = start..self.expander.argument_tokens.len();
                    let expanded = (!has_macro).then(|| written.clone());
                    start = written.end;
                    has_macro = false;
                    self.expander.arguments.push(Argument { written, expanded });
                    if token.kind == Kind::RightParen {
                        break;
                    }
                    continue;
                }
                Kind::LeftParen => depth += 1,
                Kind::RightParen => depth -= 1,
                Kind::Identifier => {
                    if let Some(index) = self.find_macro(token) {
                        token.frozen |= self.macros.all[index].active;
                        has_macro = true;
                    }
                }
                Kind::Directive | Kind::OpenComment | Kind::Newline | Kind::End => {
                    self.expander.pending.push(token);
                    self.unexpected(
                        token,
                        &format!("`)` to end the call of the macro `{}`", self.text(name.symbol)),
                    );
                    return false;
                }
                _ => {}
            }
            self.expander.argument_tokens.push(token);
        }

        let found = self.expander.arguments.len() - first;
        if found != wanted && (wanted, found, start) != (0, 1, first_token) {
            let text = self.text(name.symbol);
            let plural = if wanted == 1 { "" } else { "s" };
            self.error(
                Code::Macro,
                name,
                format!("the macro `{text}` takes {wanted} argument{plural}, but is given {found}"),
            );
            return false;
        }
        self.spend(name, start - first_token)
    }

    /// Expands each argument that the body uses other than with `#` or `##`.
    fn expand_arguments(&mut self, name: Token, body: Range<usize>, first: usize) -> bool {
        for at in body {
            let token = self.macros.tokens[at];
            if token.kind != Kind::Parameter {
                continue;
            }
            let argument = first + token.symbol.index();
            if !token.frozen && self.expander.arguments[argument].expanded.is_none() {
                self.expand_argument(name, argument);
            }
            if !self.spend(name, self.argument(token, first).len()) {
                return false;
            }
        }
        true
    }

    fn expand_argument(&mut self, name: Token, argument: usize) {
        if self.expander.depth == MAX_NESTING {
            return self.give_up(
                Code::Limit,
                name,
                format!("calls of macros are nested more than {MAX_NESTING} deep"),
            );
        }

        let Expander { pending, argument_tokens, arguments, depth, .. } = &mut self.expander;
        pending.push(Token { kind: Kind::End, ..name });
        pending.extend(argument_tokens[arguments[argument].written.clone()].iter().rev());
        *depth += 1;
        let start = argument_tokens.len();
        loop {
            let token = self.expanded();
            if token.ends_line() {
                break;
            }
            self.expander.argument_tokens.push(token);
        }
        self.expander.depth -= 1;
        self.expander.arguments[argument].expanded =
            Some(start..self.expander.argument_tokens.len());
    }

    /// What replaces a parameter, as a range of the argument tokens.
    #[inline]
    fn argument(&self, parameter: Token, first: usize) -> Range<usize> {
        let argument = &self.expander.arguments[first + parameter.symbol.index()];
        argument
            .expanded
            .as_ref()
            .filter(|_| !parameter.frozen)
            .unwrap_or(&argument.written)
            .clone()
    }

    #[inline(never)]
    fn substitute(&mut self, name: Token, body: Range<usize>, plain: bool, first: usize) {
        let expansion = self.session.sources.add_expansion(name);
        let bottom = self.expander.pending.len();
        if plain {
            for at in body {
                self.push_replacement(Token { expansion, ..self.macros.tokens[at] }, first);
            }
        } else if !self.substitute_operators(body, expansion, first) {
            return self.expander.clear();
        }
        if let Some(token) = self.expander.pending.get_mut(bottom) {
            token.after_space = name.after_space;
        }
        self.expander.pending[bottom..].reverse();
    }

    #[inline]
    fn push_replacement(&mut self, token: Token, first: usize) {
        if token.kind != Kind::Parameter {
            return self.expander.pending.push(token);
        }
        let start = self.expander.pending.len();
        let argument = self.argument(token, first);
        self.expander.pending.extend_from_slice(&self.expander.argument_tokens[argument]);
        if let Some(leading) = self.expander.pending.get_mut(start) {
            leading.after_space = token.after_space;
        }
    }

    /// Substitutes into a body with `#` or `##`, and tells whether the run goes on.
    fn substitute_operators(
        &mut self,
        mut body: Range<usize>,
        expansion: u32,
        first: usize,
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
                    body.next();
                    self.push_string(token, self.argument(self.macros.tokens[at + 1], first));
                }
                _ => self.push_replacement(token, first),
            }

            match paste.take() {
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
        if length < text.len() || kind == Kind::Stray {
            let left = left.describe(names);
            let right = self.expander.pending[right].describe(names);
            return self.give_up(
                Code::Macro,
                operator,
                format!("pasting {left} and {right} does not give one valid token"),
            );
        }
        self.expander.pending.remove(right);
        self.expander.pending[right - 1] = self.respell(left, kind, &text);
        self.spend(operator, text.len() / 8);
    }

    fn push_string(&mut self, operator: Token, argument: Range<usize>) {
        let mut text = String::from('"');
        for (index, token) in self.expander.argument_tokens[argument].iter().enumerate() {
            if token.after_space && index > 0 {
                text.push(' ');
            }
            text += &token.text(&self.session.names).replace('\\', "\\\\").replace('"', "\\\"");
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
