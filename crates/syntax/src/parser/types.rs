//! Types, qualifiers and attributes.

use super::{Parsed, Parser};
use crate::ast::{
    Argument, Attribute, Declarator, Dimension, ExprId, ExprKind, LayoutItem, List, Qualifier,
    QualifierArguments, TypeId, TypeKind, TypeSpecifier, UNSIGNED_INT, Variables,
};
use crate::token::{Kind, LOWEST_PRECEDENCE, SHIFT_PRECEDENCE};
use crate::word::Word;

impl Parser<'_> {
    #[inline]
    pub(super) fn add_type(
        &mut self,
        start: usize,
        kind: TypeKind,
        array: List<Dimension>,
    ) -> TypeId {
        let span = self.span_from(start);
        TypeId::add(self.ast, TypeSpecifier { kind, array, span })
    }

    /// `type_specifier`. Any name is taken as a type.
    #[inline]
    pub(super) fn type_specifier(&mut self) -> Parsed<TypeId> {
        let is_plain = self.kind == Kind::Identifier && self.word() == Word::Plain;
        if is_plain && self.kind_at(self.at + 1) != Kind::LeftBracket {
            return Ok(self.named_type());
        }
        self.any_type()
    }

    /// A type that is one word.
    #[inline]
    pub(super) fn named_type(&mut self) -> TypeId {
        let start = self.at;
        let name = self.take_word();
        self.add_type(start, TypeKind::Named(name.symbol), List::EMPTY)
    }

    #[inline(never)]
    fn any_type(&mut self) -> Parsed<TypeId> {
        let start = self.at;
        let kind = match (self.word(), self.kind_at(start + 1)) {
            (Word::Struct, _)
            | (Word::Template, Kind::Less)
            | (Word::SpirvType, Kind::LeftParen) => self.nested(Self::compound_type)?,
            (Word::Unsigned, _) if self.at_unsigned_int() => {
                self.move_to(start + 2);
                TypeKind::Named(self.names.intern(UNSIGNED_INT))
            }
            _ => TypeKind::Named(self.name("a type")?.symbol),
        };
        let array = self.dimensions()?;
        Ok(self.add_type(start, kind, array))
    }

    /// A `struct_specifier`, or one of the types of extensions that take arguments.
    #[inline(never)]
    fn compound_type(&mut self) -> Parsed<TypeKind> {
        let word = self.word();
        let first = self.take_word();
        if word == Word::Struct {
            // Where `patch` can name a structure, it must not be read as a qualifier from here on.
            if self.word() == Word::SoftQualifier && !self.soft_types.contains(&self.token().symbol)
            {
                self.soft_types.push(self.token().symbol);
            }
            return self.struct_body();
        }

        if word == Word::SpirvType {
            return Ok(TypeKind::Spirv(self.arguments()?));
        }

        // An argument ends at any `>`, so a comparison in one needs parentheses.
        self.advance();
        let arguments = self.separated(Kind::Greater, |parser| {
            parser.root(|parser| parser.type_or_value(SHIFT_PRECEDENCE))
        })?;
        Ok(TypeKind::Template { name: first.symbol, arguments })
    }

    /// `struct_specifier`, after its keyword.
    fn struct_body(&mut self) -> Parsed<TypeKind> {
        let name = self.optional_name();
        Ok(TypeKind::Struct { name, members: self.members()? })
    }

    /// An argument of a type, whose operators have at least the given precedence.
    fn type_or_value(&mut self, weakest: u8) -> Parsed<ExprId> {
        let start = self.at;
        if self.at_type_with_arguments() {
            let ty = self.type_specifier()?;
            return Ok(self.add_expr(start, ExprKind::Type(ty)));
        }
        if weakest > LOWEST_PRECEDENCE { self.binary(weakest) } else { self.conditional() }
    }

    /// `array_specifier`, if one follows.
    #[inline]
    pub(super) fn dimensions(&mut self) -> Parsed<List<Dimension>> {
        if self.kind != Kind::LeftBracket {
            return Ok(List::EMPTY);
        }
        self.nested(|parser| {
            parser.list(|parser| parser.push_dimensions(|parser| parser.root(Self::conditional)))
        })
    }

    pub(super) fn push_dimensions(
        &mut self,
        size: impl Fn(&mut Self) -> Parsed<ExprId>,
    ) -> Parsed<()> {
        while self.kind == Kind::LeftBracket {
            let start = self.at;
            self.advance();
            let size = if self.kind == Kind::RightBracket { None } else { Some(size(self)?) };
            self.expect(Kind::RightBracket)?;
            self.push(Dimension { size, span: self.span_from(start) });
        }
        Ok(())
    }

    /// `struct_declaration_list`: the members of a structure or block, with their braces.
    pub(super) fn members(&mut self) -> Parsed<List<Variables>> {
        let open = self.at;
        self.expect(Kind::LeftBrace)?;
        if self.kind == Kind::RightBrace {
            self.unexpected("at least one member");
        }
        self.list(|parser| {
            while !parser.eat(Kind::RightBrace) {
                if parser.kind == Kind::End {
                    parser.unclosed_brace(open);
                    break;
                }
                let start = parser.at;
                let member = parser.member().unwrap_or_else(|_| parser.faulty_member(start));
                parser.push(member);
            }
            Ok(())
        })
    }

    /// `struct_declaration`
    fn member(&mut self) -> Parsed<Variables> {
        let qualifiers = self.qualifiers(Kind::LeftBrace)?;
        let start = self.at;
        // `GL_EXT_structured_descriptor_heap` lets a member be `buffer { … } name;`.
        let opens_members = self.kind == Kind::LeftBrace
            || self.is_name_at(start) && self.kind_at(start + 1) == Kind::LeftBrace;
        let is_buffer = |last: &Qualifier| self.names.text(last.word) == "buffer";
        let ty = if opens_members && self.ast[qualifiers].last().is_some_and(is_buffer) {
            let kind = self.nested(Self::struct_body)?;
            self.add_type(start, kind, List::EMPTY)
        } else {
            self.type_specifier()?
        };

        let declarators = self.list(|parser| {
            parser.push_separated(|parser| parser.plain_declarator("the name of a member"))
        })?;
        self.semicolon()?;
        Ok(Variables { qualifiers, ty, declarators })
    }

    /// Passes the rest of a faulty member. Its names are kept, so that their uses give no more
    /// errors.
    #[cold]
    fn faulty_member(&mut self, start: usize) -> Variables {
        self.recover(start);
        let declarator = |name| Declarator { name, array: List::EMPTY, initializer: None };
        let declarators: Vec<_> = self.declared_names(start).into_iter().map(declarator).collect();
        let ty = self.add_type(start, TypeKind::Error, List::EMPTY);
        Variables { qualifiers: List::EMPTY, ty, declarators: self.ast.add_list(&declarators) }
    }

    /// `type_qualifier`, which may be empty. `last` is a token besides a word that may follow it.
    #[inline]
    pub(super) fn qualifiers(&mut self, last: Kind) -> Parsed<List<Qualifier>> {
        if self.word() == Word::Plain { Ok(List::EMPTY) } else { self.qualifier_list(last) }
    }

    #[inline(never)]
    fn qualifier_list(&mut self, last: Kind) -> Parsed<List<Qualifier>> {
        self.list(|parser| {
            while parser.at_qualifier(last) {
                let start = parser.at;
                let class = parser.word();
                let word = parser.take_word().symbol;
                let arguments = match class {
                    Word::Layout => {
                        parser.advance();
                        QualifierArguments::Layout(
                            parser.separated(Kind::RightParen, Self::layout_item)?,
                        )
                    }
                    Word::CallQualifier | Word::Subroutine if parser.kind == Kind::LeftParen => {
                        QualifierArguments::General(parser.arguments()?)
                    }
                    _ => QualifierArguments::None,
                };
                parser.push(Qualifier { word, arguments, span: parser.span_from(start) });
            }
            Ok(())
        })
    }

    /// `layout_qualifier_id`
    fn layout_item(&mut self) -> Parsed<LayoutItem> {
        let name = self.name("the name of a layout qualifier")?;
        let value = if self.eat(Kind::Assign) { Some(self.root(Self::conditional)?) } else { None };
        Ok(LayoutItem { name, value })
    }

    /// The arguments of `subroutine` or of a `spirv_` word, with their parentheses.
    fn arguments(&mut self) -> Parsed<List<Argument>> {
        self.advance();
        self.separated(Kind::RightParen, |parser| {
            let is_assigned =
                parser.kind == Kind::Identifier && parser.kind_at(parser.at + 1) == Kind::Assign;
            // `GL_EXT_spirv_intrinsics` writes `spirv_id x` without an `=`.
            let has_name = is_assigned || parser.token().text(parser.names) == "spirv_id";
            let name = if has_name { Some(parser.take_word()) } else { None };
            if is_assigned {
                parser.advance();
            }
            Ok(Argument { name, value: parser.root(Self::argument_value)? })
        })
    }

    /// A type, a value, or a list in brackets as in `capabilities = [1, 2]`.
    fn argument_value(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        if !self.eat(Kind::LeftBracket) {
            return self.type_or_value(LOWEST_PRECEDENCE);
        }
        let items = self.separated(Kind::RightBracket, Self::conditional)?;
        Ok(self.add_expr(start, ExprKind::List(items)))
    }

    /// Reads any `[[…]]`, and gives them after those of `earlier`.
    #[inline]
    pub(super) fn attributes(&mut self, earlier: List<Attribute>) -> Parsed<List<Attribute>> {
        if self.at_attributes() { self.attribute_list(earlier) } else { Ok(earlier) }
    }

    #[inline(never)]
    fn attribute_list(&mut self, earlier: List<Attribute>) -> Parsed<List<Attribute>> {
        self.list(|parser| {
            // A list is one run of its pool, so the earlier items are copied into the new one.
            for index in 0..earlier.len() {
                parser.push(parser.ast[earlier][index]);
            }
            while parser.at_attributes() {
                parser.move_to(parser.at + 2);
                parser.push_separated(Self::attribute)?;
                parser.expect(Kind::RightBracket)?;
                parser.expect(Kind::RightBracket)?;
            }
            Ok(())
        })
    }

    fn attribute(&mut self) -> Parsed<Attribute> {
        let name = self.name("the name of an attribute")?;
        let mut arguments = List::EMPTY;
        if self.eat(Kind::LeftParen) {
            arguments =
                self.separated(Kind::RightParen, |parser| parser.root(Self::conditional))?;
        }
        Ok(Attribute { name, arguments })
    }
}
