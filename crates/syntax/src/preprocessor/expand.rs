//! Macro expansion, which GLSL 3.3 takes from the C++ standard.
//!
//! A replacement is pushed on the pending stack in reverse, above a marker that ends the macro. An
//! argument is expanded by pushing it above an end of file. Arguments live on a second stack, so a
//! call allocates nothing.

use std::ops::Range;

use super::Preprocessor;
use super::macros::Body;
use crate::token::{Kind, Token};
use crate::{Code, MAX_NESTING, Symbol};

/// The most tokens that the macros of one file may read as arguments or produce.
pub(super) const MAX_WORK: usize = 1 << 23;

/// An argument of a call, as ranges of [`Expander::argument_tokens`].
struct Argument {
    written: Range<usize>,
    /// Known at once if the argument names no macro.
    expanded: Option<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Expander {
    /// The tokens to read before any more of the file. The last is read first.
    pub(super) pending: Vec<Token>,
    pub(super) argument_tokens: Vec<Token>,
    /// Those of all calls that are being expanded, the innermost last.
    arguments: Vec<Argument>,
    /// How many arguments are being expanded, one inside another.
    depth: usize,
    /// What has been counted against [`MAX_WORK`].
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
    /// The next token of a replacement, if one is being read.
    #[inline]
    pub(super) fn pending(&mut self) -> Option<Token> {
        loop {
            let token = self.expander.pending.pop()?;
            if token.kind != Kind::MacroEnd {
                return Some(token);
            }
            // The replacement has been read, so its macro can be called again.
            self.macros.all[token.symbol.index()].active = false;
        }
    }

    /// Moves pending tokens to the output, up to one that needs more than that.
    #[inline]
    pub(super) fn copy_pending(&mut self) -> Option<Token> {
        loop {
            let token = self.pending()?;
            let is_code = token.kind.has_symbol() || token.kind.is_punctuator();
            if !is_code || self.macros.may_expand(token) {
                return Some(token);
            }
            self.session.sources.tokens.push(token);
        }
    }

    /// The next token, as it stands.
    #[inline]
    pub(super) fn unexpanded(&mut self) -> Token {
        self.pending().unwrap_or_else(|| self.file_token())
    }

    #[inline]
    fn file_token(&mut self) -> Token {
        if self.expander.in_directive {
            return self.line_token();
        }
        let mut lexer = self.input.lexer(self.features.continuation);
        let token = lexer.token_in_text(&mut self.session.names);
        self.input.cursor = lexer.cursor;
        token
    }

    /// The next token that is no call of a macro.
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

    /// Drops what is left of a directive and of its macros.
    pub(super) fn end_expanded_line(&mut self) {
        while self.pending().is_some() {}
        self.expander.in_directive = false;
        self.skip_line();
    }

    /// Replaces an identifier if it calls a macro, and otherwise gives it back.
    #[inline(always)]
    pub(super) fn expand(&mut self, name: Token) -> Option<Token> {
        match self.find_macro(name) {
            Some(index) if !name.frozen => self.call(index, name),
            _ => Some(name),
        }
    }

    /// Pushes the replacement of a call. Gives a token only if that is the whole result.
    #[inline(never)]
    fn call(&mut self, index: usize, name: Token) -> Option<Token> {
        // A macro's name inside its own replacement is not expanded, now or later.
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
        let first_argument = self.expander.arguments.len();
        let mut is_ready = true;
        if let Some(parameters) = self.macros.all[index].parameters.clone() {
            let next = self.unexpanded();
            // Without arguments, the name of a function-like macro is an ordinary name.
            if next.kind != Kind::LeftParen {
                self.expander.pending.push(next);
                return Some(name);
            }
            is_ready = self.read_arguments(name, parameters.len())
                && self.expand_arguments(name, range.clone(), first_argument);
        }

        self.note_macro(name, index);
        if is_ready && self.spend(name, range.len() + 1) {
            self.macros.all[index].active = true;
            self.expander
                .pending
                .push(Token { symbol: Symbol(index as u32), ..Token::new(Kind::MacroEnd, 0) });
            self.substitute(name, range, plain, first_argument);
        }

        self.expander.argument_tokens.truncate(first_token);
        self.expander.arguments.truncate(first_argument);
        None
    }

    /// A token of other text, in the place of `token`.
    pub(super) fn respell(&mut self, token: Token, kind: Kind, text: &str) -> Token {
        let names = &mut self.session.names;
        let symbol = if kind.has_symbol() { names.intern(text) } else { Symbol(0) };
        let word = if kind == Kind::Identifier { names.word(symbol) } else { Default::default() };
        Token { kind, word, symbol, frozen: false, ..token }
    }

    /// Counts work against the limit, and tells whether the run goes on.
    #[inline]
    pub(super) fn spend(&mut self, name: Token, tokens: usize) -> bool {
        self.expander.work += tokens;
        if self.expander.work > MAX_WORK {
            self.refuse_work(name);
        }
        self.result.complete
    }

    #[cold]
    fn refuse_work(&mut self, name: Token) {
        let message = format!("the macros of this shader expand to more than {MAX_WORK} tokens");
        self.give_up(Code::Limit, name, message);
    }

    /// Reads from after the `(` of a call to its `)`, and tells whether the arguments can be used.
    #[inline(never)]
    fn read_arguments(&mut self, name: Token, wanted: usize) -> bool {
        let first_token = self.expander.argument_tokens.len();
        let first_argument = self.expander.arguments.len();
        let mut start = first_token;
        let mut depth = 0usize;
        let mut has_macro = false;

        loop {
            let mut token = self.unexpanded();
            match token.kind {
                // A comma inside inner parentheses separates nothing.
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
                        // The macro may have ended by the time that the argument is expanded, so
                        // this is decided now.
                        token.frozen |= self.macros.all[index].active;
                        has_macro = true;
                    }
                }
                Kind::Directive | Kind::OpenComment | Kind::Newline | Kind::End => {
                    // The token is given back, so that its directive or the end of the file is
                    // still seen.
                    self.expander.pending.push(token);
                    let expected =
                        format!("`)` to end the call of the macro `{}`", self.text(name.symbol));
                    self.unexpected(token, &expected);
                    return false;
                }
                _ => {}
            }
            self.expander.argument_tokens.push(token);
        }

        // `F()` has one empty argument, which also suits a macro without parameters.
        let found = self.expander.arguments.len() - first_argument;
        let is_empty = found == 1 && start == first_token;
        if found != wanted && !(wanted == 0 && is_empty) {
            let text = self.text(name.symbol);
            let plural = if wanted == 1 { "" } else { "s" };
            let message =
                format!("the macro `{text}` takes {wanted} argument{plural}, but is given {found}");
            self.error(Code::Macro, name, message);
            return false;
        }
        self.spend(name, start - first_token)
    }

    /// Expands each argument that the body uses other than with `#` or `##`.
    fn expand_arguments(&mut self, name: Token, body: Range<usize>, first_argument: usize) -> bool {
        for at in body {
            let token = self.macros.tokens[at];
            if token.kind != Kind::Parameter {
                continue;
            }
            let argument = first_argument + token.symbol.index();
            if !token.frozen && self.expander.arguments[argument].expanded.is_none() {
                self.expand_argument(name, argument);
            }
            if !self.spend(name, self.argument(token, first_argument).len()) {
                return false;
            }
        }
        true
    }

    /// An argument is expanded alone, as if it were the rest of the file.
    fn expand_argument(&mut self, name: Token, argument: usize) {
        if self.expander.depth == MAX_NESTING {
            let message = format!("calls of macros are nested more than {MAX_NESTING} deep");
            return self.give_up(Code::Limit, name, message);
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
    pub(super) fn argument(&self, parameter: Token, first_argument: usize) -> Range<usize> {
        let argument = &self.expander.arguments[first_argument + parameter.symbol.index()];
        match &argument.expanded {
            Some(expanded) if !parameter.frozen => expanded.clone(),
            // An operand of `#` or `##` is taken as it was written.
            _ => argument.written.clone(),
        }
    }
}
