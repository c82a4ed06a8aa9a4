//! A recursive-descent parser that knows no names: it tells a declaration from an expression by
//! shape alone. The comment on a function starts with the production that it reads, from the
//! grammar in GLSL 9.
//!
//! An error unwinds to the nearest statement, member or top-level declaration, which becomes an
//! `Error` node.

mod declaration;
mod depth;
mod expression;
mod habits;
mod literals;
mod lookahead;
mod recovery;
mod statement;
mod types;

use crate::ast::{Ast, DeclId, ExprId, List, Name, Pooled};
use crate::token::{Kind, Token};
use crate::word::Word;
use crate::{Behavior, Diagnostic, Interner, Preprocessed, Session, SourceMap, Span, Symbol};

/// The deepest nesting of the tree, of parentheses and of calls of macros.
pub const MAX_NESTING: usize = 256;

/// An error that has been reported.
struct Reported;

type Parsed<T> = Result<T, Reported>;

struct Parser<'a> {
    /// All tokens up to this file's end, which is never passed.
    tokens: &'a [Token],
    /// The index of the next token.
    at: usize,
    /// The token at `at`, and its kind.
    next: &'a Token,
    kind: Kind,
    /// By symbol, the first node of each literal. A copy is cheaper than reading it again.
    literals: Vec<Option<ExprId>>,
    void: Option<Symbol>,
    names: &'a mut Interner,
    sources: &'a SourceMap,
    ast: &'a mut Ast,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Its pools are stacks that hold the lists that are being read.
    scratch: Ast,
    /// How many calls of `nested` are open.
    depth: u16,
    /// The token of the last error, where no other is reported.
    last_error: Option<usize>,
    /// Whether the nesting went past its limit, which ends the work.
    gave_up: bool,
    /// The structures whose names are qualifiers in other versions.
    soft_types: Vec<Symbol>,
    /// Whether `GL_EXT_long_vector` is enabled anywhere, so that `vector<` starts a type.
    has_long_vectors: bool,
    /// Whether `GL_NV_explicit_typecast` is enabled anywhere, so that `(S) x` is a cast.
    has_casts: bool,
}

/// `translation_unit`
pub(crate) fn run(session: &mut Session, file: &Preprocessed) -> Option<List<DeclId>> {
    let Session { names, sources, ast, diagnostics, .. } = session;
    if !file.complete {
        return None;
    }
    let tokens = sources.tokens.get(..file.tokens.end as usize)?;
    let is_enabled = |extension: &str| {
        let mut enabled =
            file.extensions.iter().filter(|directive| directive.behavior != Behavior::Disable);
        enabled.any(|directive| [extension, "all"].contains(&names.text(directive.name)))
    };

    let has_long_vectors = is_enabled("GL_EXT_long_vector");
    let has_casts = is_enabled("GL_NV_explicit_typecast");
    let at = file.tokens.start as usize;
    ast.reserve(tokens.len() - at);
    let mut parser = Parser {
        tokens,
        at,
        next: tokens.get(at)?,
        kind: tokens.get(at)?.kind,
        literals: vec![None; names.len()],
        void: names.get("void"),
        names,
        sources,
        ast,
        diagnostics,
        scratch: Ast::default(),
        depth: 0,
        last_error: None,
        gave_up: false,
        soft_types: Vec::new(),
        has_long_vectors,
        has_casts,
    };

    let declarations = parser.list(|parser| {
        while parser.kind != Kind::End {
            let declaration = parser.external_declaration();
            parser.push(declaration);
        }
        Ok(())
    });
    if parser.gave_up { None } else { declarations.ok() }
}

impl<'a> Parser<'a> {
    #[inline]
    fn token_at(&self, index: usize) -> &'a Token {
        self.tokens.get(index).unwrap_or(const { &Token::new(Kind::End, 0) })
    }

    #[inline]
    fn token(&self) -> &'a Token {
        self.next
    }

    #[inline]
    fn kind_at(&self, index: usize) -> Kind {
        self.token_at(index).kind
    }

    #[inline]
    fn word(&self) -> Word {
        self.token().word
    }

    #[inline]
    fn move_to(&mut self, index: usize) {
        self.next = self.token_at(index);
        self.kind = self.next.kind;
        self.at = index;
    }

    /// Passes a token that is not the end of the file.
    #[inline]
    fn advance(&mut self) {
        self.move_to(self.at + 1);
    }

    /// Passes the next token if it is of this kind.
    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.kind == kind;
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    fn expect(&mut self, kind: Kind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.missing(kind)) }
    }

    /// The tokens that have been read since `start`.
    #[inline]
    fn span_from(&self, start: usize) -> Span {
        Span { start: start as u32, end: self.at as u32 }
    }

    #[inline]
    fn is_name_at(&self, index: usize) -> bool {
        self.token_at(index).is_name()
    }

    /// Passes an identifier, which may be a keyword.
    #[inline]
    fn take_word(&mut self) -> Name {
        let name = Name { symbol: self.token().symbol, span: Span::token(self.at as u32) };
        self.advance();
        name
    }

    #[inline]
    fn optional_name(&mut self) -> Option<Name> {
        self.token().is_name().then(|| self.take_word())
    }

    #[inline]
    fn name(&mut self, expected: &str) -> Parsed<Name> {
        self.optional_name().ok_or_else(|| self.unexpected(expected))
    }

    /// Adds an item to the innermost list of its type that is being read.
    #[inline]
    fn push<T: Pooled>(&mut self, item: T) {
        T::pool_mut(&mut self.scratch).push(item);
    }

    /// The list of all that `read` pushes. Lists nest, so their items gather on a stack and are
    /// copied to the tree in one run when the list is whole.
    #[inline]
    fn list<T: Pooled>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<List<T>> {
        let start = T::pool(&self.scratch).len();
        let list = read(self).map(|()| self.ast.add_list(&T::pool(&self.scratch)[start..]));
        T::pool_mut(&mut self.scratch).truncate(start);
        list
    }

    /// Pushes one or more items that have commas between them.
    #[inline]
    fn push_separated<T: Pooled>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<()> {
        loop {
            let item = item(self)?;
            self.push(item);
            if !self.eat(Kind::Comma) {
                return Ok(());
            }
        }
    }

    /// One or more items with commas between them, and the token that closes them.
    #[inline]
    fn separated<T: Pooled>(
        &mut self,
        close: Kind,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<List<T>> {
        let list = self.list(|parser| parser.push_separated(item))?;
        if self.eat(close) { Ok(list) } else { Err(self.unclosed_list(close)) }
    }
}
