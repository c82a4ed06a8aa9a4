//! Numbers and strings as nodes.

use super::Parser;
use crate::ast::{ExprId, ExprKind};
use crate::token::Kind;
use crate::{Code, Diagnostic, Span, literal};

impl Parser<'_> {
    /// The `primary_expression` that is a number or a string. A faulty one is reported, and parsing
    /// goes on.
    #[inline(never)]
    pub(super) fn literal(&mut self) -> ExprId {
        let start = self.at;
        let Some(first) = self.literals[self.token().symbol.index()] else {
            return self.new_literal();
        };
        self.advance();
        self.add_expr(start, self.ast[first].kind)
    }

    #[inline(never)]
    fn new_literal(&mut self) -> ExprId {
        let start = self.at;
        let symbol = self.token().symbol;
        let text = self.names.text(symbol);
        let value = match self.kind {
            Kind::Number => literal::number(text),
            _ => literal::string(text).map(|text| ExprKind::String(self.names.intern(&text))),
        };
        let is_sound = value.is_ok();
        let kind = value.unwrap_or_else(|message| {
            self.report(Diagnostic::error(Code::Syntax, Span::token(start as u32), message));
            ExprKind::Error
        });
        self.advance();
        let literal = self.add_expr(start, kind);
        self.literals[symbol.index()] = is_sound.then_some(literal);
        literal
    }
}
