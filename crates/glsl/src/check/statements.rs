//! Statements (GLSL §6), appended to the program's stream.

use spirant_syntax::ast::{self, StmtKind};
use spirant_syntax::{Span, Stage};

use super::Checker;
use crate::builtins::{AttributePlace, Meaning};
use crate::ir::*;
use crate::limits::MAX_FLOW_DEPTH;

impl Checker<'_> {
    #[inline]
    pub(super) fn emit(&mut self, statement: Statement) {
        self.program.statements.push(statement);
    }

    pub(super) fn statements(&mut self, list: ast::List<ast::StmtId>, has_own_scope: bool) {
        if has_own_scope {
            self.scopes.enter();
        }
        for &statement in &self.ast[list] {
            self.statement(statement);
        }
        if has_own_scope {
            self.scopes.leave();
        }
    }

    pub(super) fn statement(&mut self, id: ast::StmtId) {
        let ast::Stmt { ref kind, span } = self.ast[id];
        self.advance(span);
        self.mark(span);
        match *kind {
            StmtKind::Empty => {}
            // It may have been the `return`, whose lack must not be reported too.
            StmtKind::Error => self.body.has_returned = true,
            StmtKind::Declaration(declaration) => self.declaration(declaration),
            StmtKind::Expression(expr) => self.expression_statement(expr),
            StmtKind::Block(list) => self.statements(list, true),
            StmtKind::If { arms, otherwise } => self.selection(&self.ast[arms], otherwise, span),
            StmtKind::Switch { attributes, selector, body } => {
                self.switch(attributes, selector, body, span)
            }
            StmtKind::While { attributes, condition, body } => {
                self.loop_statement(attributes, None, Some(condition), None, body)
            }
            StmtKind::For { attributes, init, condition, step, body } => {
                self.loop_statement(attributes, Some(init), condition, step, body)
            }
            StmtKind::DoWhile { attributes, body, condition } => {
                self.do_while(attributes, body, condition)
            }
            StmtKind::Return(value) => self.return_statement(value, span),
            _ => self.jump(kind, span),
        }
    }

    #[inline]
    pub(super) fn mark(&mut self, span: Span) {
        self.emit(Statement::Source(span));
    }

    /// GLSL §6.4.
    #[inline(never)]
    fn jump(&mut self, kind: &StmtKind, span: Span) {
        match kind {
            StmtKind::Break if self.body.loops + self.body.switches > 0 => {
                self.emit(Statement::Break)
            }
            StmtKind::Break => {
                error!(self, ControlFlow, span, "`break` must be in a loop or a `switch`")
            }
            StmtKind::Continue if self.body.loops > 0 => self.emit(Statement::Continue),
            StmtKind::Continue => error!(self, ControlFlow, span, "`continue` must be in a loop"),
            StmtKind::Discard if self.stage() == Stage::Fragment => self.emit(Statement::Discard),
            StmtKind::Discard => {
                error!(self, ControlFlow, span, "`discard` is only for fragment shaders")
            }
            _ => {
                error!(
                    self,
                    ControlFlow,
                    span,
                    "a `case` or `default` label must stand directly in a `switch`"
                )
            }
        }
    }

    #[inline(never)]
    fn expression_statement(&mut self, id: ast::ExprId) {
        // `demote;` and its like are names, since only an extension makes them keywords.
        if let ast::Expr { kind: ast::ExprKind::Name(symbol), span } = self.ast[id]
            && self.scopes.get(symbol).is_none()
        {
            let rows = self.predefined(symbol);
            if let Some((row, op, _)) = self.best_row(rows, |meaning| {
                if let Meaning::Statement(op) = meaning { Some(op) } else { None }
            }) {
                self.require_name(row.gate, ast::Name { symbol, span });
                return self.emit(Statement::Instruction(op));
            }
        }

        // A type alone is a declaration of nothing.
        if let ast::Expr { kind: ast::ExprKind::Name(symbol), span } = self.ast[id]
            && self.find_type(ast::Name { symbol, span }).is_some()
        {
            return;
        }
        let expr = self.expression(id);
        self.emit(Statement::Evaluate(expr));
    }

    pub(super) fn condition(&mut self, id: ast::ExprId) -> ExprId {
        let condition = self.value(id);
        self.boolean(condition, self.ast[id].span)
    }

    pub(super) fn boolean(&mut self, condition: ExprId, span: Span) -> ExprId {
        match self.ty(condition) {
            Type::BOOL | Type::ERROR => condition,
            other => {
                error!(
                    self,
                    TypeMismatch,
                    span,
                    "a condition must be a `bool`, not `{}`",
                    self.spell(other)
                );
                match self.program[condition].kind {
                    ExprKind::Assign(..) => self.help("`=` assigns; to compare, write `==`"),
                    _ => self.help_if(self.condition_advice(other)),
                }
                ExprId::NONE
            }
        }
    }

    /// A statement under a condition, in a scope of its own.
    pub(super) fn branch(&mut self, id: ast::StmtId) {
        self.scopes.enter();
        self.statement(id);
        self.scopes.leave();
    }

    /// GLSL §6.2. Each `else if` nests in the `else` of the arm before it.
    #[inline(never)]
    fn selection(&mut self, arms: &[ast::IfArm], otherwise: Option<ast::StmtId>, span: Span) {
        if self.body.flow as usize + arms.len() > MAX_FLOW_DEPTH {
            return self.flat_selection(arms, otherwise, span);
        }
        for (index, arm) in arms.iter().enumerate() {
            let has_else = index + 1 < arms.len() || otherwise.is_some();
            self.arm(arm, has_else);
            if has_else {
                self.emit(Statement::Else);
            }
        }

        if let Some(otherwise) = otherwise {
            self.branch(otherwise);
        }
        for _ in arms {
            self.emit(Statement::EndIf);
        }
        self.body.flow -= arms.len() as u32;
    }

    fn arm(&mut self, arm: &ast::IfArm, has_else: bool) {
        self.mark(self.ast[arm.condition].span);
        let control = self.control(arm.attributes, AttributePlace::Selection).mask;
        let condition = self.condition(arm.condition);
        self.emit(Statement::If { condition, control, has_else });
        self.body.flow += 1;
        self.branch(arm.body);
    }

    /// A chain of `else if` too long for SPIR-V to nest: each arm runs only while a flag says that
    /// none has.
    #[cold]
    fn flat_selection(&mut self, arms: &[ast::IfArm], otherwise: Option<ast::StmtId>, span: Span) {
        let (declare, is_open, close) = self.flag(true, span);
        self.emit(declare);
        self.body.flow += 1;
        for arm in arms {
            self.emit(Statement::If { condition: is_open, control: 0, has_else: false });
            self.arm(arm, false);
            self.program.statements.extend([
                Statement::Evaluate(close),
                Statement::EndIf,
                Statement::EndIf,
            ]);
            self.body.flow -= 1;
        }

        self.emit(Statement::If { condition: is_open, control: 0, has_else: false });
        if let Some(otherwise) = otherwise {
            self.branch(otherwise);
        }
        self.emit(Statement::EndIf);
        self.body.flow -= 1;
    }

    /// A Boolean local that has no name: its declaration, its value, and an assignment of the
    /// opposite.
    pub(super) fn flag(&mut self, initial: bool, span: Span) -> (Statement, ExprId, ExprId) {
        let flag = self.add_variable(Variable::new(
            None,
            Type::BOOL,
            Qualifiers::default(),
            Scope::Local,
            span,
        ));
        let [first, opposite] =
            [initial, !initial].map(|value| self.scalar(Type::BOOL, value.into()));
        let value = self.add(Expr::new(ExprKind::Variable(flag), Type::BOOL));
        let flip = self.add(Expr {
            has_effects: true,
            ..Expr::new(ExprKind::Assign(value, opposite), Type::BOOL)
        });
        (Statement::Declare(flag, Some(first)), value, flip)
    }

    /// GLSL §6.4: the value converts to the function's result.
    #[inline(never)]
    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) {
        let result =
            self.body.function.map_or(Type::ERROR, |function| self.program[function].result);
        self.body.has_returned = true;
        let value = value.map(|id| {
            let value = self.value(id);
            if result == Type::VOID && value != ExprId::NONE {
                return invalid!(
                    self,
                    ControlFlow,
                    span,
                    "a `void` function cannot return a value"
                );
            }
            self.coerce(value, result, span)
        });
        if value.is_none() && result != Type::VOID && !result.is_error() {
            error!(self, ControlFlow, span, "this function must return a `{}`", self.spell(result));
        }
        self.emit(Statement::Return(value));
    }
}
