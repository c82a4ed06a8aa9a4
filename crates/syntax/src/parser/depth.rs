//! The limit on nesting, which lets the parser and all that follows it recurse.

use super::{MAX_NESTING, Parsed, Parser, Reported};
use crate::ast::{Ast, ExprId, ExprKind, TypeId, TypeKind};
use crate::{Code, Diagnostic, Span};

impl Parser<'_> {
    /// Reads something one level deeper. Each recursion of the parser goes through this.
    #[inline]
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if usize::from(self.depth) >= MAX_NESTING {
            return Err(self.too_deep(Span::token(self.at as u32)));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    #[cold]
    fn too_deep(&mut self, span: Span) -> Reported {
        let message = format!("the code is nested more than {MAX_NESTING} deep");
        self.report(Diagnostic::error(Code::Limit, span, message));

        // At the end of the file, every open loop of the parser stops.
        self.gave_up = true;
        self.move_to(self.tokens.len() - 1);
        Reported
    }

    /// Reads an expression that is not part of another.
    ///
    /// Loops build chains such as `a.x.x.x` that the parser's own depth does not show, so a long
    /// one is measured.
    #[inline]
    pub(super) fn root(
        &mut self,
        read: impl FnOnce(&mut Self) -> Parsed<ExprId>,
    ) -> Parsed<ExprId> {
        let first = self.ast.exprs.len();
        let root = read(self)?;
        let room = MAX_NESTING - usize::from(self.depth);
        // An expression with few nodes cannot be tall. A node adds at most two levels, one for
        // itself and one for its type.
        if 2 * (self.ast.exprs.len() - first) > room && height(self.ast, first) > room {
            return Err(self.too_deep(self.ast[root].span.first_token()));
        }
        Ok(root)
    }
}

/// The height of the tallest expression from index `first` on. A node always comes after its
/// children.
#[inline(never)]
fn height(ast: &Ast, first: usize) -> usize {
    let mut heights: Vec<u32> = Vec::with_capacity(ast.exprs.len() - first);
    for expr in &ast.exprs[first..] {
        let height_of = |id: ExprId| heights[id.index() - first];
        let tallest = |ids: &[ExprId]| ids.iter().map(|&id| height_of(id)).max().unwrap_or(0);
        let height_of_type = |ty: TypeId| {
            let sizes = ast[ast[ty].array]
                .iter()
                .filter_map(|dimension| dimension.size.map(height_of))
                .max();
            let arguments = match ast[ty].kind {
                TypeKind::Template { arguments, .. } => Some(tallest(&ast[arguments])),
                TypeKind::Spirv(arguments) => {
                    ast[arguments].iter().map(|argument| height_of(argument.value)).max()
                }
                _ => None,
            };
            sizes.max(arguments).map_or(0, |height| height + 1)
        };

        let below = match expr.kind {
            // A chain such as `a + b + c` is walked in a loop, so its left side adds no level.
            ExprKind::Binary { left, right, .. }
                if matches!(ast[left].kind, ExprKind::Binary { .. }) =>
            {
                height_of(right).max(height_of(left) - 1)
            }
            ExprKind::Binary { left, right, .. }
            | ExprKind::Assign { target: left, value: right, .. }
            | ExprKind::Index { base: left, index: right } => height_of(left).max(height_of(right)),
            ExprKind::Unary { operand, .. }
            | ExprKind::Field { base: operand, .. }
            | ExprKind::Method { base: operand, .. } => height_of(operand),
            ExprKind::Conditional { condition, then, otherwise } => {
                tallest(&[condition, then, otherwise])
            }
            ExprKind::Sequence(items) | ExprKind::List(items) => tallest(&ast[items]),
            ExprKind::Call { callee, arguments } => {
                height_of_type(callee).max(tallest(&ast[arguments]))
            }
            ExprKind::Cast { ty, operand } => height_of_type(ty).max(height_of(operand)),
            ExprKind::Type(ty) => height_of_type(ty),
            _ => 0,
        };
        heights.push(below + 1);
    }
    heights.into_iter().max().unwrap_or(0) as usize
}
