//! The preprocessor: GLSL 3.3, which defers to the C++ standard for most of its rules.
//!
//! Plain text goes from the lexer straight to the output. A macro's replacement goes on a stack of
//! pending tokens, which is read before the file. Text that is not needed is not lexed: a false
//! group is searched for `#`, and a macro's body is read when the macro is first used.

mod condition;
mod continuation;
mod define;
mod directive;
mod errors;
mod evaluate;
mod expand;
mod include;
mod interface;
mod macros;
mod plain;
mod predefined;
mod print;
mod runs;
mod skip;
mod substitute;
mod version;

use std::sync::Arc;

pub use interface::*;
pub(crate) use print::print;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lexer::{Cursor, Lexer};
use crate::source::File;
use crate::token::{Kind, Token};
use crate::{FileId, MacroName, Session, Source, Span, Symbol};

/// A file that is being read.
struct Input {
    file: Arc<File>,
    /// Its index among the readings of the source map.
    reading: usize,
    /// The location of its first byte.
    base: u32,
    cursor: Cursor,
    /// How many conditionals were open when the file began.
    outer_conditionals: usize,
    /// The first `/*` at or after the place where it was last looked for.
    next_comment: Option<usize>,
    /// How far line continuations have been checked.
    continuations_checked: usize,
}

impl Input {
    #[inline]
    fn lexer(&self, continues_lines: bool) -> Lexer<'_> {
        let comment_ends = if continues_lines { &[][..] } else { &self.file.splices };
        Lexer { text: self.file.text(), base: self.base, comment_ends, cursor: self.cursor }
    }
}

/// What the version and the extensions allow the preprocessor to do.
#[derive(Default)]
struct Features {
    /// Whether a `\` joins two lines.
    continuation: bool,
    include: bool,
    /// Whether `#line` can give a file name.
    named_lines: bool,
    /// Whether a macro can have a reserved name, as `GL_EXT_spirv_intrinsics` allows.
    reserved_names: bool,
}

struct Preprocessor<'a> {
    session: &'a mut Session,
    options: &'a PreprocessorOptions<'a>,
    includer: &'a mut dyn Includer,
    result: Preprocessed,
    input: Input,
    /// The files that include the current one, the main file first.
    includers: Vec<Input>,
    /// The files that have been included, by name.
    included: FxHashMap<String, FileId>,
    /// The identities of the files that have said `#pragma once`.
    once: FxHashSet<String>,
    /// The `#if`s that are open, the innermost last.
    conditionals: Vec<condition::Conditional>,
    macros: macros::Macros,
    expander: expand::Expander,
    features: Features,
    /// Whether each extension that `features` depends on is enabled.
    enabled: [bool; directive::EXTENSIONS.len()],
    has_version: bool,
    /// Whether the definitions of the command line are being read.
    on_command_line: bool,
}

pub(crate) fn run(
    session: &mut Session,
    source: Source,
    options: &PreprocessorOptions<'_>,
    includer: &mut dyn Includer,
) -> Preprocessed {
    let first_token = session.sources.tokens.len() as u32;
    let fits = include::has_room(&session.sources, source.text.len());

    // Estimates from the size of the text, which spare the tables most of their growing.
    session.names.reserve((source.text.len() / 16).clamp(100, 1500));
    session.sources.tokens.reserve(source.text.len().min(1 << 16) / 3);

    // A file that is too large is opened empty, so that its error has a place.
    let file = session.sources.add_file(if fits { source } else { Source::new(source.name, "") });
    let input = include::open(&mut session.sources, file, None, 0);
    let result = Preprocessed {
        file,
        version: options.forced_version.unwrap_or(options.default_version),
        version_span: session.sources.mark(Token::new(Kind::End, input.base)),
        stage: options.stage,
        extensions: Vec::new(),
        pragmas: Vec::new(),
        tokens: Span::token(first_token),
        complete: true,
    };

    let mut preprocessor = Preprocessor {
        session,
        options,
        includer,
        result,
        input,
        includers: Vec::new(),
        included: FxHashMap::default(),
        once: FxHashSet::default(),
        conditionals: Vec::new(),
        macros: macros::Macros::default(),
        expander: expand::Expander::default(),
        features: Features::default(),
        enabled: Default::default(),
        has_version: false,
        on_command_line: false,
    };
    if !fits {
        preprocessor.refuse_size(Token::new(Kind::End, preprocessor.input.base));
    }
    preprocessor.run()
}

impl Preprocessor<'_> {
    fn run(mut self) -> Preprocessed {
        self.leading_version();
        self.open_command_line();

        let end = loop {
            let token = self.copy_pending().unwrap_or_else(|| self.copy_plain_text());
            match token.kind {
                Kind::Identifier => {
                    if let Some(token) = self.expand(token) {
                        self.session.sources.tokens.push(token);
                    }
                }
                Kind::Directive => self.directive(token),
                Kind::OpenComment => self.open_comment(token),
                // At the end of an included file, the one that included it goes on.
                Kind::End if self.close_file(token) => break token,
                Kind::End => {}
                _ => self.session.sources.tokens.push(token),
            }
        };

        self.session.sources.tokens.push(end);
        self.result.tokens.end = self.session.sources.tokens.len() as u32;
        self.result.stage = self.result.stage.or(self.options.default_stage);
        self.check_version();
        self.result
    }

    /// The next token of a directive, unexpanded. The end of the line is given again and again,
    /// until `end_line`.
    #[inline]
    fn line_token(&mut self) -> Token {
        // Nearly half of all calls are at the end of the line.
        let Input { file, cursor, base, .. } = &self.input;
        if file.text().as_bytes().get(cursor.offset) == Some(&b'\n') {
            return Token::new(Kind::Newline, base + cursor.offset as u32);
        }
        self.lex_line_token()
    }

    #[inline(never)]
    fn lex_line_token(&mut self) -> Token {
        let mut lexer = self.input.lexer(self.features.continuation);
        let token = lexer.token_in_line(&mut self.session.names);
        if matches!(token.kind, Kind::Newline | Kind::OpenComment) {
            // The cursor stays where it was, so the main loop meets the line break or the comment.
            return Token { kind: Kind::Newline, ..token };
        }
        self.input.cursor = lexer.cursor;
        token
    }

    /// Ends a directive that should have no more tokens.
    fn end_line(&mut self, directive: &str) {
        let token = self.line_token();
        if !token.ends_line() {
            self.unexpected(token, &format!("the end of the line after `#{directive}`"));
            self.relax_last_error();
            self.skip_line();
        }
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.session.names.text(symbol)
    }

    fn mark(&mut self, token: Token) -> Span {
        self.session.sources.mark(token)
    }

    /// Records for an editor that a token names the macro with this index.
    #[inline]
    fn note_macro(&mut self, name: Token, index: usize) {
        let Session { outline: Some(outline), sources, .. } = self.session else { return };
        let definition = self.macros.defined_at(index).map(|at| sources.token_location(at));
        let location = sources.token_location(name.location);
        outline.macro_names.push(MacroName { name: name.symbol, location, definition });
    }

    /// Whether a name that a directive asks about is a macro.
    fn is_defined(&mut self, name: Token) -> bool {
        let Some(index) = self.find_macro(name) else { return false };
        self.note_macro(name, index);
        true
    }

    /// The index that the next token of the output will have.
    fn position(&self) -> u32 {
        self.session.sources.tokens.len() as u32
    }
}
