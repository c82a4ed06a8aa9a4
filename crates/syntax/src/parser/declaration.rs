//! Declarations of variables, functions and blocks.

use super::{Parsed, Parser};
use crate::Code;
use crate::Diagnostic;
use crate::ast::{
    Attribute, Block, Decl, DeclId, DeclKind, Declarator, Function, List, Parameter, Qualifier,
    TypeId, Variables,
};
use crate::token::Kind;
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn add_declaration(&mut self, start: usize, kind: DeclKind) -> DeclId {
        let span = self.span_from(start);
        DeclId::add(self.ast, Decl { kind, span })
    }

    pub(super) fn external_declaration(&mut self) -> DeclId {
        let start = self.at;
        if self.eat(Kind::Semicolon) {
            return self.add_declaration(start, DeclKind::Empty);
        }
        self.declaration(true).unwrap_or_else(|_| self.faulty_declaration(start))
    }

    /// A declaration with its `;`, or at the top level the definition of a function.
    #[inline(never)]
    pub(super) fn declaration(&mut self, is_global: bool) -> Parsed<DeclId> {
        let start = self.at;
        if self.word() == Word::Precision && self.kind_at(start + 1) == Kind::Identifier {
            return self.precision();
        }

        let attributes = self.attributes(List::EMPTY)?;
        let qualifiers = self.qualifiers(Kind::Semicolon)?;
        let after_name =
            if self.is_name_at(self.at) { self.kind_at(self.at + 1) } else { Kind::End };
        let has_no_type =
            self.kind == Kind::Semicolon || matches!(after_name, Kind::Semicolon | Kind::Comma);
        let kind = if qualifiers.is_empty()
            || !attributes.is_empty()
            || !(has_no_type || after_name == Kind::LeftBrace)
        {
            if qualifiers.is_empty() && self.kind != Kind::Identifier {
                return Err(self.unexpected("a declaration"));
            }
            let ty = self.type_specifier()?;
            if self.kind_at(self.at + 1) == Kind::LeftParen && self.kind == Kind::Identifier
                || !attributes.is_empty()
            {
                return self.function(start, attributes, qualifiers, ty, is_global);
            }
            let declarators = match self.kind {
                Kind::Semicolon => List::EMPTY,
                _ => self.list(|parser| parser.push_separated(Self::declarator))?,
            };
            DeclKind::Variables(Variables { qualifiers, ty, declarators })
        } else if has_no_type {
            let names = match self.kind {
                Kind::Semicolon => List::EMPTY,
                _ => self.list(|parser| parser.push_separated(|parser| parser.name("a name")))?,
            };
            DeclKind::Qualifiers { qualifiers, names }
        } else {
            self.block(qualifiers)?
        };
        self.semicolon()?;
        Ok(self.add_declaration(start, kind))
    }

    fn precision(&mut self) -> Parsed<DeclId> {
        let start = self.at;
        self.advance();
        if !matches!(self.token().text(self.names), "lowp" | "mediump" | "highp") {
            return Err(self.unexpected("`lowp`, `mediump` or `highp`"));
        }
        let precision = self.take_word();
        let ty = self.type_specifier()?;
        self.semicolon()?;
        Ok(self.add_declaration(start, DeclKind::Precision { precision, ty }))
    }

    fn block(&mut self, qualifiers: List<Qualifier>) -> Parsed<DeclKind> {
        let name = self.take_word();
        let members = self.nested(Self::members)?;
        let has_instance = self.is_name_at(self.at)
            && self.kind_at(self.at + 1) != Kind::Identifier
            && !self.at_qualifier(Kind::End);
        let instance = if has_instance { Some(self.plain_declarator("a name")?) } else { None };
        Ok(DeclKind::Block(Block { qualifiers, name, members, instance }))
    }

    /// A name and its dimensions.
    #[inline]
    pub(super) fn plain_declarator(&mut self, expected: &str) -> Parsed<Declarator> {
        Ok(Declarator { name: self.name(expected)?, array: self.dimensions()?, initializer: None })
    }

    pub(super) fn declarator(&mut self) -> Parsed<Declarator> {
        let mut declarator = self.plain_declarator("a name")?;
        if self.eat(Kind::Assign) {
            declarator.initializer = Some(self.root(Self::initializer)?);
        }
        Ok(declarator)
    }

    #[inline(never)]
    fn function(
        &mut self,
        start: usize,
        attributes: List<Attribute>,
        qualifiers: List<Qualifier>,
        return_type: TypeId,
        is_global: bool,
    ) -> Parsed<DeclId> {
        let name = self.name("the name of a function")?;
        self.expect(Kind::LeftParen)?;
        let mut parameters = List::EMPTY;
        if !self.eat(Kind::RightParen) {
            parameters = self.separated(Kind::RightParen, Self::parameter)?;
        }

        let attributes = self.attributes(attributes)?;
        let span = self.span_from(start);
        let mut body = None;
        if self.kind != Kind::LeftBrace {
            self.semicolon()?;
        } else if is_global {
            body = Some(self.nested(Self::compound_statement)?);
        } else {
            return Err(self.report(Diagnostic::error(
                Code::Syntax,
                name.span,
                "a function cannot be defined inside another",
            )));
        }
        let function = Function { attributes, qualifiers, return_type, name, parameters, body };
        Ok(DeclId::add(self.ast, Decl { kind: DeclKind::Function(function), span }))
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let start = self.at;
        let qualifiers = self.qualifiers(Kind::Identifier)?;
        let ty = self.type_specifier()?;
        let name = self.optional_name();
        let array = self.dimensions()?;
        Ok(Parameter { qualifiers, ty, name, array, span: self.span_from(start) })
    }
}
