//! Statements: GLSL 6.

use super::{Parsed, Parser};
use crate::ast::{
    Attribute, Condition, DeclKind, ExprId, IfArm, List, Stmt, StmtId, StmtKind, Variables,
};
use crate::token::Kind;
use crate::word::Word;

impl Parser<'_> {
    #[inline]
    fn add_statement(&mut self, start: usize, kind: StmtKind) -> StmtId {
        let span = self.span_from(start);
        StmtId::add(self.ast, Stmt { kind, span })
    }

    /// `compound_statement_no_new_scope`: the body of a function.
    pub(super) fn compound_statement(&mut self) -> Parsed<StmtId> {
        let start = self.at;
        let statements = self.statements()?;
        Ok(self.add_statement(start, StmtKind::Block(statements)))
    }

    /// `statement_list`, with its braces.
    fn statements(&mut self) -> Parsed<List<StmtId>> {
        let open = self.at;
        self.expect(Kind::LeftBrace)?;
        self.list(|parser| {
            while !parser.eat(Kind::RightBrace) {
                if parser.kind == Kind::End {
                    parser.unclosed_brace(open);
                    break;
                }
                let statement = parser.statement();
                parser.push(statement);
            }
            Ok(())
        })
    }

    /// `statement`. After an error it gives a node for the text that was passed.
    fn statement(&mut self) -> StmtId {
        let start = self.at;
        let kind = self.nested(Self::statement_kind).unwrap_or_else(|_| {
            self.recover(start);
            StmtKind::Error
        });
        self.add_statement(start, kind)
    }

    fn statement_kind(&mut self) -> Parsed<StmtKind> {
        if self.kind == Kind::LeftBrace {
            return self.statements().map(StmtKind::Block);
        }
        // The attributes of `GL_EXT_control_flow_attributes` come before the keyword.
        let attributes = self.attributes(List::EMPTY)?;
        match self.word() {
            Word::If => self.if_statement(attributes),
            Word::For => self.for_statement(attributes),
            Word::Switch => self.switch_statement(attributes),
            Word::While => self.while_statement(attributes),
            Word::Do => self.do_statement(attributes),
            _ if !attributes.is_empty() => {
                Err(self.unexpected("`if`, `switch` or a loop after the attributes"))
            }
            Word::Case
            | Word::Default
            | Word::Break
            | Word::Continue
            | Word::Discard
            | Word::Return => self.label_or_jump(),
            _ => self.simple_statement(),
        }
    }

    /// `declaration_statement` or `expression_statement`.
    #[inline(never)]
    fn simple_statement(&mut self) -> Parsed<StmtKind> {
        let start = self.at;
        if self.at_declaration() {
            return Ok(StmtKind::Declaration(
                self.declaration(false).unwrap_or_else(|_| self.faulty_declaration(start)),
            ));
        }
        if self.eat(Kind::Semicolon) {
            return Ok(StmtKind::Empty);
        }
        let expression = self.root(Self::expression)?;
        self.semicolon()?;
        Ok(StmtKind::Expression(expression))
    }

    /// `case_label` or `jump_statement`.
    #[inline(never)]
    fn label_or_jump(&mut self) -> Parsed<StmtKind> {
        let word = self.word();
        let next = self.kind_at(self.at + 1);
        // Early versions allow a variable named `case`.
        if word == Word::Case
            && (next.assignment().is_some() || matches!(next, Kind::Dot | Kind::LeftBracket))
        {
            return self.simple_statement();
        }
        self.advance();

        let kind = match word {
            Word::Case => StmtKind::Case(self.root(Self::expression)?),
            Word::Default => StmtKind::Default,
            Word::Break => StmtKind::Break,
            Word::Continue => StmtKind::Continue,
            Word::Discard => StmtKind::Discard,
            _ => StmtKind::Return(self.expression_before(Kind::Semicolon)?),
        };
        if matches!(word, Word::Case | Word::Default) {
            self.expect(Kind::Colon)?;
        } else {
            self.semicolon()?;
        }
        Ok(kind)
    }

    /// An expression, unless the token that would follow it comes at once.
    fn expression_before(&mut self, end: Kind) -> Parsed<Option<ExprId>> {
        if self.kind == end { Ok(None) } else { self.root(Self::expression).map(Some) }
    }

    /// `selection_statement`. A chain of `else if` is read in a loop, so that its length does not
    /// count as nesting.
    #[inline(never)]
    fn if_statement(&mut self, mut attributes: List<Attribute>) -> Parsed<StmtKind> {
        let mut has_else = false;
        let arms = self.list(|parser| {
            loop {
                parser.advance();
                let condition = parser.root(Self::parenthesized)?;
                let body = parser.statement();
                parser.push(IfArm { attributes, condition, body });
                has_else = parser.word() == Word::Else;
                if !has_else {
                    return Ok(());
                }
                parser.advance();

                // Attributes belong to this chain only if an `if` follows. Otherwise they are read
                // again, with their own statement.
                let after_else = parser.at;
                attributes = parser.attributes(List::EMPTY)?;
                if parser.word() != Word::If {
                    parser.move_to(after_else);
                    return Ok(());
                }
            }
        })?;
        let otherwise = if has_else { Some(self.statement()) } else { None };
        Ok(StmtKind::If { arms, otherwise })
    }

    /// `switch_statement`
    #[inline(never)]
    fn switch_statement(&mut self, attributes: List<Attribute>) -> Parsed<StmtKind> {
        self.advance();
        let selector = self.root(Self::parenthesized)?;
        Ok(StmtKind::Switch { attributes, selector, body: self.statements()? })
    }

    /// The `iteration_statement` that starts with `while`.
    #[inline(never)]
    fn while_statement(&mut self, attributes: List<Attribute>) -> Parsed<StmtKind> {
        self.advance();
        self.expect(Kind::LeftParen)?;
        let condition = self.condition()?;
        self.expect(Kind::RightParen)?;
        Ok(StmtKind::While { attributes, condition, body: self.statement() })
    }

    /// The `iteration_statement` that starts with `do`.
    #[inline(never)]
    fn do_statement(&mut self, attributes: List<Attribute>) -> Parsed<StmtKind> {
        self.advance();
        let body = self.statement();
        if self.word() != Word::While {
            return Err(self.unexpected("`while` after the body of `do`"));
        }
        self.advance();
        let condition = self.root(Self::parenthesized)?;
        self.semicolon()?;
        Ok(StmtKind::DoWhile { attributes, body, condition })
    }

    /// The `iteration_statement` that starts with `for`.
    #[inline(never)]
    fn for_statement(&mut self, attributes: List<Attribute>) -> Parsed<StmtKind> {
        self.advance();
        self.expect(Kind::LeftParen)?;

        // A faulty declaration makes the whole loop faulty, so `simple_statement` must not recover
        // from it.
        let start = self.at;
        let init = if self.at_declaration() {
            self.declaration(false).map(StmtKind::Declaration)
        } else {
            self.simple_statement()
        }?;
        let init = self.add_statement(start, init);
        let condition = if self.kind == Kind::Semicolon { None } else { Some(self.condition()?) };
        self.expect(Kind::Semicolon)?;
        let step = self.expression_before(Kind::RightParen)?;
        self.expect(Kind::RightParen)?;
        Ok(StmtKind::For { attributes, init, condition, step, body: self.statement() })
    }

    /// `condition`: an expression, or one variable with its initializer.
    #[inline(never)]
    fn condition(&mut self) -> Parsed<Condition> {
        if !self.at_declaration() {
            return self.root(Self::expression).map(Condition::Expression);
        }

        let start = self.at;
        let qualifiers = self.qualifiers(Kind::Identifier)?;
        let ty = self.type_specifier()?;
        let declarator = self.declarator()?;
        if declarator.initializer.is_none() {
            return Err(self.missing(Kind::Assign));
        }
        let variables = Variables { qualifiers, ty, declarators: self.ast.add_list(&[declarator]) };
        Ok(Condition::Declaration(self.add_declaration(start, DeclKind::Variables(variables))))
    }
}
