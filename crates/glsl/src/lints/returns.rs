//! A function that can end without giving its value (GLSL §6.4).

use spirant_syntax::ast::BinaryOp;
use spirant_syntax::{Code, Diagnostic};

use super::Linter;
use crate::ir::*;

/// A selection, a loop or a `switch` that has begun.
struct Open {
    /// Whether its next arm or label can be reached.
    reaches_arm: bool,
    /// Whether what follows it can be reached, by what has been seen so far.
    reaches_end: bool,
    /// Whether a `continue` can be reached.
    is_continued: bool,
}

impl Linter<'_> {
    pub(super) fn missing_return(&mut self, function: &Function, body: &[Statement]) {
        if function.result != Type::VOID
            && let Some(&Statement::Source(closing_brace)) = body.last()
            && self.reaches_end(body)
        {
            let name = self.text(function.name);
            let message = format!("`{name}` can end without returning a value");
            let finding = Diagnostic::warning(Code::MissingReturn, function.span, message);
            self.found.push(finding.label(closing_brace, "a path ends here"));
        }
    }

    /// Whether a condition is like `mode == 1` for a local. The function has set that itself, so a
    /// chain of such tests may cover all its values.
    fn tests_local(&self, condition: ExprId) -> bool {
        let program = self.program;
        let ExprKind::Binary(BinaryOp::Equal, left, right) = program[condition].kind else {
            return false;
        };
        let is_local = program.root(left).is_some_and(|id| program[id].scope == Scope::Local);
        is_local && program[right].is_constant()
    }

    fn reaches_end(&self, body: &[Statement]) -> bool {
        let mut is_reached = true;
        let mut open: Vec<Open> = Vec::new();
        // The positions in `open` of what a `break` and a `continue` belong to.
        let mut breakable = Vec::new();
        let mut loops = Vec::new();

        let mut follows_else = false;
        for &statement in body.iter().filter(|own| !matches!(own, Statement::Source(_))) {
            let is_chained =
                std::mem::replace(&mut follows_else, matches!(statement, Statement::Else));
            let begun = Open { reaches_arm: is_reached, reaches_end: false, is_continued: false };
            let may_be = |condition, wanted: bool| self.outcome(condition) != Some(!wanted);
            match (statement, open.last_mut()) {
                (Statement::If { condition, has_else, .. }, _) => {
                    let is_last_case = is_chained && !has_else && self.tests_local(condition);
                    let reaches_arm = is_reached && may_be(condition, false) && !is_last_case;
                    open.push(Open { reaches_arm, ..begun });
                    is_reached &= may_be(condition, true);
                }
                (Statement::Else, Some(selection)) => {
                    selection.reaches_end = is_reached;
                    is_reached = std::mem::take(&mut selection.reaches_arm);
                }
                (Statement::EndIf, Some(selection)) => {
                    is_reached |= selection.reaches_end || selection.reaches_arm;
                    open.pop();
                }

                (Statement::Switch { labels, .. }, _) => {
                    let has_default = self.program[labels].contains(&ExprId::NONE);
                    breakable.push(open.len());
                    open.push(Open { reaches_end: is_reached && !has_default, ..begun });
                    is_reached = false;
                }
                (Statement::Case { .. }, Some(switch)) => is_reached = switch.reaches_arm,
                (Statement::EndSwitch, Some(switch)) => {
                    is_reached |= switch.reaches_end;
                    open.pop();
                    breakable.pop();
                }

                (Statement::Loop(_), _) => {
                    breakable.push(open.len());
                    loops.push(open.len());
                    open.push(begun);
                }
                (Statement::While(condition), Some(repeated)) => {
                    repeated.reaches_end |= is_reached && may_be(condition, false);
                }
                (Statement::Continuing, Some(repeated)) => is_reached |= repeated.is_continued,
                (Statement::EndLoop(condition), Some(repeated)) => {
                    let may_fail = condition.is_some_and(|condition| may_be(condition, false));
                    is_reached = repeated.reaches_end || is_reached && may_fail;
                    open.pop();
                    breakable.pop();
                    loops.pop();
                }

                (Statement::Break, _) if let Some(&target) = breakable.last() => {
                    open[target].reaches_end |= std::mem::take(&mut is_reached);
                }
                (Statement::Continue, _) if let Some(&target) = loops.last() => {
                    open[target].is_continued |= std::mem::take(&mut is_reached);
                }
                _ => is_reached &= !self.ends_path(statement),
            }
        }
        is_reached
    }
}
