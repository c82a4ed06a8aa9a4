//! `for`, `while` and `do` loops (GLSL §6.3).

use spirant_syntax::Span;
use spirant_syntax::ast::{self, Condition, DeclKind, StmtKind};

use super::Checker;
use crate::builtins::AttributePlace;
use crate::ir::*;

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn loop_statement(
        &mut self,
        attributes: ast::List<ast::Attribute>,
        init: Option<ast::StmtId>,
        condition: Option<Condition>,
        step: Option<ast::ExprId>,
        body: ast::StmtId,
    ) {
        self.scopes.enter();
        if let Some(init) = init {
            self.statement(init);
        }

        let control = self.control(attributes, AttributePlace::Loop);
        let start = self.program.statements.len();
        self.emit(Statement::Loop(control));
        self.body.loops += 1;
        self.body.flow += 1;
        if let Some(condition) = condition {
            let condition = self.loop_condition(condition);
            self.emit(Statement::While(condition));
        }

        // The step is checked here, where it cannot see what the body declares.
        let terminators = self.body.terminators;
        let mut step = step.map(|step| (self.ast[step].span, self.expression(step)));
        if let Some((span, step)) = step.take_if(|_| self.body.terminators > terminators) {
            self.run_after_first_round(start, span, &[Statement::Evaluate(step)]);
        }

        // The body shares the scope of the loop's own variables.
        match self.ast[body].kind {
            StmtKind::Block(list) => self.statements(list, false),
            _ => self.statement(body),
        }
        self.emit(Statement::Continuing);
        if let Some((span, step)) = step {
            self.mark(span);
            self.emit(Statement::Evaluate(step));
        }
        self.emit(Statement::EndLoop(None));
        self.body.loops -= 1;
        self.body.flow -= 1;
        self.scopes.leave();
    }

    fn loop_condition(&mut self, condition: Condition) -> ExprId {
        match condition {
            Condition::Expression(id) => {
                self.mark(self.ast[id].span);
                self.condition(id)
            }
            Condition::Declaration(id) => {
                let ast::Decl { kind: DeclKind::Variables(variables), span } = self.ast[id] else {
                    return ExprId::NONE;
                };
                let value = self
                    .variables(&variables, span)
                    .map_or(ExprId::NONE, |variable| self.use_variable(variable));
                self.boolean(value, span)
            }
        }
    }

    #[inline(never)]
    pub(super) fn do_while(
        &mut self,
        attributes: ast::List<ast::Attribute>,
        body: ast::StmtId,
        condition: ast::ExprId,
    ) {
        let control = self.control(attributes, AttributePlace::Loop);
        let start = self.program.statements.len();
        self.emit(Statement::Loop(control));
        self.body.loops += 1;
        self.body.flow += 1;
        self.branch(body);
        self.emit(Statement::Continuing);

        let span = self.ast[condition].span;
        let terminators = self.body.terminators;
        self.mark(span);
        let mut condition = Some(self.condition(condition));
        if let Some(condition) = condition.take_if(|_| self.body.terminators > terminators) {
            let test = Statement::If { condition, control: 0, has_else: true };
            self.run_after_first_round(
                start,
                span,
                &[test, Statement::Else, Statement::Break, Statement::EndIf],
            );
        }
        self.emit(Statement::EndLoop(condition));
        self.body.loops -= 1;
        self.body.flow -= 1;
    }

    /// Puts statements at the top of the loop that begins at `start`, for each round but the first.
    ///
    /// They end a round, and may end the invocation. SPIR-V §2.11.1 forbids that in a continue
    /// construct.
    #[cold]
    fn run_after_first_round(&mut self, start: usize, span: Span, statements: &[Statement]) {
        let (declare, has_run, set) = self.flag(false, span);
        let before = [declare, self.program.statements[start], Statement::Source(span)];
        let test = Statement::If { condition: has_run, control: 0, has_else: false };
        let after = [Statement::EndIf, Statement::Evaluate(set)];
        self.program
            .statements
            .splice(start..=start, [&before[..], &[test], statements, &after].concat());
    }
}
