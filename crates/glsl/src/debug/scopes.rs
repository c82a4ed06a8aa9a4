//! The nested scopes of the source, as ranges of tokens.

use spirant_spirv::Id;
use spirant_syntax::Span;
use spirant_syntax::ast::{Ast, StmtKind};

pub struct Scope {
    pub span: Span,
    /// `None` for the body of a function.
    pub parent: Option<usize>,
    /// Its `DebugLexicalBlock`, once there is one.
    pub id: Option<Id>,
}

/// In the order of their first tokens.
pub struct Scopes(pub Vec<Scope>);

impl Scopes {
    pub fn new(ast: &Ast) -> Self {
        let opens_scope = |kind| {
            matches!(
                kind,
                StmtKind::Block(_)
                    | StmtKind::For { .. }
                    | StmtKind::While { .. }
                    | StmtKind::Switch { .. }
            )
        };

        let mut spans: Vec<Span> = ast
            .statements()
            .iter()
            .filter(|statement| opens_scope(statement.kind))
            .map(|statement| statement.span)
            .collect();
        spans.sort_unstable_by_key(|span| span.start);

        let mut scopes = Self(Vec::with_capacity(spans.len()));
        for span in spans {
            scopes.0.push(Scope { span, parent: scopes.around(span), id: None });
        }
        scopes
    }

    /// The innermost scope that holds the start of a span.
    pub fn around(&self, span: Span) -> Option<usize> {
        let last = self.0.partition_point(|scope| scope.span.start <= span.start).checked_sub(1);
        std::iter::successors(last, |&index| self.0[index].parent)
            .find(|&index| span.start < self.0[index].span.end)
    }
}
