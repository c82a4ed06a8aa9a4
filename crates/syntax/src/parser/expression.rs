//! Expressions, by precedence climbing.
//!
//! Most expressions are one name or number. So each level tests for its operator and returns, and
//! the rest of the level is a function that is kept out of line.

use super::{Parsed, Parser};
use crate::ast::{
    Dimension, Expr, ExprId, ExprKind, List, Name, Pooled, TypeId, TypeKind, UnaryOp,
};
use crate::token::{Kind, LOWEST_PRECEDENCE};
use crate::word::Word;
use crate::{Code, Diagnostic};

impl Parser<'_> {
    #[inline]
    pub(super) fn add_expr(&mut self, start: usize, kind: ExprKind) -> ExprId {
        let span = self.span_from(start);
        ExprId::add(self.ast, Expr { kind, span })
    }

    /// `expression`, which may have the comma operator.
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let first = self.assignment()?;
        if self.kind == Kind::Comma { self.sequence(start, first) } else { Ok(first) }
    }

    /// The rest of an `expression`, from its first comma.
    #[inline(never)]
    fn sequence(&mut self, start: usize, first: ExprId) -> Parsed<ExprId> {
        self.advance();
        let operands = self.list(|parser| {
            parser.push(first);
            parser.push_separated(Self::assignment)
        })?;
        Ok(self.add_expr(start, ExprKind::Sequence(operands)))
    }

    /// `assignment_expression`. Whether the target can be written is for the checker to say.
    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let target = self.conditional()?;
        let Some(op) = self.kind.assignment() else { return Ok(target) };
        self.advance();
        let value = self.nested(Self::assignment)?;
        Ok(self.add_expr(start, ExprKind::Assign { op, target, value }))
    }

    /// `conditional_expression`, and so also `constant_expression`.
    #[inline]
    pub(super) fn conditional(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let condition = self.binary(LOWEST_PRECEDENCE)?;
        if self.kind == Kind::Question {
            self.nested(|parser| parser.choice(start, condition))
        } else {
            Ok(condition)
        }
    }

    /// The rest of a `conditional_expression`, from its `?`.
    #[inline(never)]
    fn choice(&mut self, start: usize, condition: ExprId) -> Parsed<ExprId> {
        self.advance();
        let then = self.expression()?;
        self.expect(Kind::Colon)?;
        let otherwise = self.assignment()?;
        Ok(self.add_expr(start, ExprKind::Conditional { condition, then, otherwise }))
    }

    /// `logical_or_expression` down to `multiplicative_expression`: an expression whose operators
    /// have at least the given precedence.
    #[inline]
    pub(super) fn binary(&mut self, weakest: u8) -> Parsed<ExprId> {
        let start = self.at;
        let left = self.unary()?;
        if self.kind.binary_from(weakest).is_some() {
            self.operators(start, left, weakest)
        } else {
            Ok(left)
        }
    }

    fn operators(&mut self, start: usize, mut left: ExprId, weakest: u8) -> Parsed<ExprId> {
        while let Some((op, precedence)) = self.kind.binary_from(weakest) {
            self.advance();
            // The right side takes only stronger operators, so equal ones group from the left.
            let right = self.nested(|parser| parser.binary(precedence + 1))?;
            left = self.add_expr(start, ExprKind::Binary { op, left, right });
        }
        Ok(left)
    }

    /// `unary_expression`, down to `primary_expression`.
    fn unary(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let primary = match self.kind {
            Kind::Identifier => self.word_expression(),
            Kind::Number | Kind::String => Ok(self.literal()),
            Kind::LeftParen if self.at_cast() => return self.nested(Self::cast),
            Kind::LeftParen => self.parenthesized(),
            _ => return self.prefix(),
        }?;
        if matches!(self.kind, Kind::Dot | Kind::LeftBracket | Kind::Increment | Kind::Decrement) {
            return self.postfix(start, primary);
        }
        Ok(primary)
    }

    /// An `expression` with its parentheses.
    pub(super) fn parenthesized(&mut self) -> Parsed<ExprId> {
        self.expect(Kind::LeftParen)?;
        let inner = self.nested(Self::expression)?;
        self.expect(Kind::RightParen)?;
        Ok(inner)
    }

    /// The `unary_expression` that starts with an operator.
    #[inline(never)]
    fn prefix(&mut self) -> Parsed<ExprId> {
        let op = match self.kind {
            Kind::Plus => UnaryOp::Plus,
            Kind::Minus => UnaryOp::Negate,
            Kind::Bang => UnaryOp::Not,
            Kind::Tilde => UnaryOp::Complement,
            Kind::Increment => UnaryOp::PreIncrement,
            Kind::Decrement => UnaryOp::PreDecrement,
            _ => return Err(self.unexpected("an expression")),
        };
        let start = self.at;
        self.advance();
        let operand = self.nested(Self::unary)?;
        Ok(self.add_expr(start, ExprKind::Unary { op, operand }))
    }

    /// `(type) operand`, from `GL_NV_explicit_typecast`.
    #[inline(never)]
    fn cast(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        self.advance();
        let ty = self.type_specifier()?;
        self.expect(Kind::RightParen)?;
        let operand = self.unary()?;
        Ok(self.add_expr(start, ExprKind::Cast { ty, operand }))
    }

    /// The operators of a `postfix_expression`, after its `base`.
    fn postfix(&mut self, start: usize, mut base: ExprId) -> Parsed<ExprId> {
        loop {
            let kind = if self.eat(Kind::Dot) {
                let name = self.name("the name of a member or a swizzle")?;
                if self.kind != Kind::LeftParen {
                    ExprKind::Field { base, name }
                } else if self.eat_empty_arguments() {
                    ExprKind::Method { base, name }
                } else {
                    self.advance();
                    return Err(self.unexpected("`)`, as a method takes no arguments"));
                }
            } else if self.eat(Kind::LeftBracket) {
                let index = self.nested(Self::expression)?;
                self.expect(Kind::RightBracket)?;
                ExprKind::Index { base, index }
            } else if self.eat(Kind::Increment) {
                ExprKind::Unary { op: UnaryOp::PostIncrement, operand: base }
            } else if self.eat(Kind::Decrement) {
                ExprKind::Unary { op: UnaryOp::PostDecrement, operand: base }
            } else {
                return Ok(base);
            };
            base = self.add_expr(start, kind);
        }
    }

    /// A `variable_identifier`, a Boolean or a `function_call`.
    #[inline]
    fn word_expression(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let token = self.token();
        let next = self.kind_at(start + 1);
        if token.word != Word::Plain {
            if matches!(token.word, Word::True | Word::False) {
                self.advance();
                return Ok(self.add_expr(start, ExprKind::Bool(token.word == Word::True)));
            } else if token.word.is_keyword() {
                return Err(self.unexpected("an expression"));
            } else if self.at_type_with_arguments() {
                let callee = self.type_specifier()?;
                return self.call(start, callee);
            }
        }

        match next {
            Kind::LeftBracket => self.indexed_name(),
            Kind::LeftParen => {
                let callee = self.named_type();
                self.call(start, callee)
            }
            _ => {
                self.advance();
                Ok(self.add_expr(start, ExprKind::Name(token.symbol)))
            }
        }
    }

    /// `a[i][j]` or `T[2][](…)`, which differ only after the last bracket.
    #[inline(never)]
    fn indexed_name(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let name = self.take_word();

        // The brackets wait on the scratch stack until it is known what they are.
        let first = Dimension::pool(&self.scratch).len();
        let read = self.nested(|parser| parser.push_dimensions(Self::expression));
        if read.is_ok() && self.kind == Kind::LeftParen {
            let array = self.ast.add_list(&Dimension::pool(&self.scratch)[first..]);
            Dimension::pool_mut(&mut self.scratch).truncate(first);
            let callee = self.add_type(start, TypeKind::Named(name.symbol), array);
            return self.call(start, callee);
        }

        let indexed = read.and_then(|()| self.subscripts(name, first));
        Dimension::pool_mut(&mut self.scratch).truncate(first);
        indexed
    }

    /// Indexes a name with each of the brackets on the scratch stack, from `first` on.
    #[inline]
    fn subscripts(&mut self, name: Name, first: usize) -> Parsed<ExprId> {
        let mut base =
            ExprId::add(self.ast, Expr { kind: ExprKind::Name(name.symbol), span: name.span });
        for &Dimension { size, span } in &Dimension::pool(&self.scratch)[first..] {
            let Some(index) = size else {
                let error = Diagnostic::error(Code::Syntax, span, "expected an index inside `[]`");
                return Err(self.report(error));
            };
            let kind = ExprKind::Index { base, index };
            base = ExprId::add(self.ast, Expr { kind, span: name.span.to(span) });
        }
        Ok(base)
    }

    /// The arguments of a `function_call`. A function's name and a constructor's type look the
    /// same, so the callee is always read as a type.
    fn call(&mut self, start: usize, callee: TypeId) -> Parsed<ExprId> {
        let mut arguments = List::EMPTY;
        if !self.eat_empty_arguments() {
            self.expect(Kind::LeftParen)?;
            arguments =
                self.nested(|parser| parser.separated(Kind::RightParen, Self::assignment))?;
        }
        Ok(self.add_expr(start, ExprKind::Call { callee, arguments }))
    }

    /// Passes `()` or `(void)`.
    #[inline]
    fn eat_empty_arguments(&mut self) -> bool {
        let inside = self.token_at(self.at + 1);
        let is_void = Some(inside.symbol) == self.void
            && inside.kind == Kind::Identifier
            && self.kind_at(self.at + 2) == Kind::RightParen;
        let is_empty = self.kind == Kind::LeftParen && (is_void || inside.kind == Kind::RightParen);
        if is_empty {
            self.move_to(self.at + 2 + usize::from(is_void));
        }
        is_empty
    }

    /// `initializer`: an expression, or a list in braces.
    pub(super) fn initializer(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        if !self.eat(Kind::LeftBrace) {
            return self.assignment();
        }

        // The list may end with a comma. `GL_EXT_null_initializer` lets it be empty.
        let items = self.list(|parser| {
            while !parser.eat(Kind::RightBrace) {
                let item = parser.nested(Self::initializer)?;
                parser.push(item);
                if parser.kind != Kind::RightBrace && !parser.eat(Kind::Comma) {
                    return Err(parser.unclosed_list(Kind::RightBrace));
                }
            }
            Ok(())
        })?;
        Ok(self.add_expr(start, ExprKind::List(items)))
    }
}
