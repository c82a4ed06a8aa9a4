//! The nested scopes of the source, as ranges of tokens.

use spirant_spirv::Id;
use spirant_syntax::Span;
use spirant_syntax::ast::{Ast, StmtKind};

use crate::sort::sort_by_number;

pub struct Scope {
    pub span: Span,
    /// `None` for the body of a function.
    pub parent: Option<usize>,
    /// Its `DebugLexicalBlock`, once there is one.
    pub id: Option<Id>,
}

/// In the order of their first tokens.
pub struct Scopes {
    pub all: Vec<Scope>,
    /// How many start no later than the last token that was asked about. The next is mostly near.
    passed: usize,
}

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
        sort_by_number(&mut spans, |span| span.start.into());

        let mut scopes = Self { all: Vec::with_capacity(spans.len()), passed: 0 };
        for span in spans {
            scopes.passed = scopes.all.len();
            let parent = scopes.around(span);
            scopes.all.push(Scope { span, parent, id: None });
        }
        scopes
    }

    /// The innermost scope that holds the start of a span.
    pub fn around(&mut self, span: Span) -> Option<usize> {
        let is_passed = |scope: &Scope| scope.span.start <= span.start;
        let (before, after) = self.all.split_at(self.passed);
        if !before.last().is_none_or(is_passed) || after.first().is_some_and(is_passed) {
            self.passed = self.all.partition_point(is_passed);
        }

        let last = self.passed.checked_sub(1);
        std::iter::successors(last, |&index| self.all[index].parent)
            .find(|&index| span.start < self.all[index].span.end)
    }
}
