//! Declarations of variables, functions and blocks.

use super::{Parsed, Parser};
use crate::ast::{
    Attribute, Block, Decl, DeclId, DeclKind, Declarator, Function, List, Parameter, Pooled,
    Qualifier, TypeId, Variables,
};
use crate::token::Kind;
use crate::word::Word;
use crate::{Code, Diagnostic};

impl Parser<'_> {
    pub(super) fn add_declaration(&mut self, start: usize, kind: DeclKind) -> DeclId {
        let span = self.span_from(start);
        DeclId::add(self.ast, Decl { kind, span })
    }

    /// `external_declaration`
    pub(super) fn external_declaration(&mut self) -> DeclId {
        let start = self.at;
        if self.eat(Kind::Semicolon) {
            return self.add_declaration(start, DeclKind::Empty);
        }
        self.declaration(true).unwrap_or_else(|_| self.faulty_declaration(start))
    }

    /// `declaration` with its `;`, or at the top level also `function_definition`.
    #[inline(never)]
    pub(super) fn declaration(&mut self, is_global: bool) -> Parsed<DeclId> {
        let start = self.at;
        // Early versions allow a variable named `precision`.
        if self.word() == Word::Precision && self.kind_at(start + 1) == Kind::Identifier {
            return self.precision();
        }

        let attributes = self.attributes(List::EMPTY)?;
        let qualifiers = self.qualifiers(Kind::Semicolon)?;
        let after_name =
            if self.is_name_at(self.at) { self.kind_at(self.at + 1) } else { Kind::End };

        // Two forms have no type: qualifiers alone, as in `invariant a, b;`, and a block.
        let may_lack_type = !qualifiers.is_empty() && attributes.is_empty();
        let kind = if may_lack_type
            && (self.kind == Kind::Semicolon || matches!(after_name, Kind::Semicolon | Kind::Comma))
        {
            let names = self.list_before_semicolon(|parser| parser.name("a name"))?;
            DeclKind::Qualifiers { qualifiers, names }
        } else if may_lack_type && after_name == Kind::LeftBrace {
            self.block(qualifiers)?
        } else {
            if qualifiers.is_empty() && self.kind != Kind::Identifier {
                return Err(self.unexpected("a declaration"));
            }
            let ty = self.type_specifier()?;

            // Of all declarations, only a function can have attributes.
            let has_parameters =
                self.kind_at(self.at + 1) == Kind::LeftParen && self.kind == Kind::Identifier;
            if has_parameters || !attributes.is_empty() {
                return self.function(start, attributes, qualifiers, ty, is_global);
            }
            let declarators = self.list_before_semicolon(Self::declarator)?;
            DeclKind::Variables(Variables { qualifiers, ty, declarators })
        };

        self.semicolon()?;
        Ok(self.add_declaration(start, kind))
    }

    /// `identifier_list`, or the declarators of `init_declarator_list`. There may be none.
    #[inline]
    fn list_before_semicolon<T: Pooled>(
        &mut self,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<List<T>> {
        if self.kind == Kind::Semicolon {
            return Ok(List::EMPTY);
        }
        self.list(|parser| parser.push_separated(item))
    }

    /// The `declaration` of a default precision: GLSL 4.7.3.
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

    /// The `declaration` of an interface block, from its name to before its `;`: GLSL 4.3.9.
    fn block(&mut self, qualifiers: List<Qualifier>) -> Parsed<DeclKind> {
        let name = self.take_word();
        let members = self.nested(Self::members)?;

        // If the `;` is missing, the next declaration must not be taken for an instance name.
        let has_instance = self.is_name_at(self.at)
            && self.kind_at(self.at + 1) != Kind::Identifier
            && !self.at_qualifier(Kind::End);
        let instance = if has_instance { Some(self.plain_declarator("a name")?) } else { None };
        Ok(DeclKind::Block(Block { qualifiers, name, members, instance }))
    }

    /// `struct_declarator`: a name and its dimensions.
    #[inline]
    pub(super) fn plain_declarator(&mut self, expected: &str) -> Parsed<Declarator> {
        Ok(Declarator { name: self.name(expected)?, array: self.dimensions()?, initializer: None })
    }

    /// One item of `init_declarator_list`.
    pub(super) fn declarator(&mut self) -> Parsed<Declarator> {
        let mut declarator = self.plain_declarator("a name")?;
        if self.eat(Kind::Assign) {
            declarator.initializer = Some(self.root(Self::initializer)?);
        }
        Ok(declarator)
    }

    /// `function_prototype` from the name on, and then its `;` or its body.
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
            let message = "a function cannot be defined inside another";
            return Err(self.report(Diagnostic::error(Code::Syntax, name.span, message)));
        }

        let function = Function { attributes, qualifiers, return_type, name, parameters, body };
        Ok(DeclId::add(self.ast, Decl { kind: DeclKind::Function(function), span }))
    }

    /// `parameter_declaration`
    fn parameter(&mut self) -> Parsed<Parameter> {
        let start = self.at;
        let qualifiers = self.qualifiers(Kind::Identifier)?;
        let ty = self.type_specifier()?;
        let name = self.optional_name();
        let array = self.dimensions()?;
        Ok(Parameter { qualifiers, ty, name, array, span: self.span_from(start) })
    }
}
