//! Statements (GLSL §6), appended to the program's stream.

use rustc_hash::FxHashSet;
use spirant_syntax::Code;
use spirant_syntax::ast::{self, StmtKind};
use spirant_syntax::{Span, Stage};

use super::Checker;
use crate::builtins::{AttributePlace, Feature, Meaning};
use crate::ir::*;
use crate::limits::{MAX_CASES, MAX_FLOW_DEPTH};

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
                invalid!(
                    self,
                    TypeMismatch,
                    span,
                    "a condition must be a `bool`, not `{}`",
                    self.spell(other)
                )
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

    #[inline(never)]
    fn switch(
        &mut self,
        attributes: ast::List<ast::Attribute>,
        selector: ast::ExprId,
        body: ast::List<ast::StmtId>,
        span: Span,
    ) {
        self.require(Feature::Switch, span.first_token());
        let control = self.control(attributes, AttributePlace::Selection).mask;
        let mut value = self.value(selector);
        if !self.ty(value).is_integer_scalar() && value != ExprId::NONE {
            value = invalid!(
                self,
                TypeMismatch,
                self.ast[selector].span,
                "a `switch` needs an integer, not `{}`",
                self.spell(self.ty(value))
            );
        }

        // This entry is replaced once the labels are known.
        let start = self.program.statements.len();
        self.emit(Statement::EndSwitch);
        self.scopes.enter();
        self.body.switches += 1;
        self.body.flow += 1;
        let mut labels = Vec::new();
        let mut seen = FxHashSet::default();
        let mut open_label = None;

        for &id in &self.ast[body] {
            let ast::Stmt { kind, span } = self.ast[id];
            let label = match kind {
                StmtKind::Case(label) => self.case_label(label, self.ty(value)),
                StmtKind::Default => Some(ExprId::NONE),
                _ => {
                    if self.program.statements.len() == start + 1 {
                        error!(
                            self,
                            ControlFlow,
                            span,
                            "a `switch` cannot have a statement before its first label"
                        );
                        self.emit(Statement::Case { count: 0 });
                    }
                    open_label = None;
                    self.statement(id);
                    continue;
                }
            };

            // GLSL §6.2: no two labels are equal, and there is one `default` at most.
            if label.is_some_and(|label| !seen.insert(self.program.integer(label))) {
                error!(self, ControlFlow, span, "this `switch` already has this label");
            } else if labels.len() == MAX_CASES {
                error!(
                    self,
                    Limit, span, "a `switch` has more labels than the limit of {MAX_CASES}"
                );
            }
            labels.push(label.unwrap_or(ExprId::NONE));
            // Labels in a row share one case.
            match (open_label.replace(span), self.program.statements.last_mut()) {
                (Some(_), Some(Statement::Case { count })) => *count += 1,
                _ => self.emit(Statement::Case { count: 1 }),
            }
        }

        // As in glslang, a few versions let a switch end in a label.
        let version = self.dialect.version;
        let may_end_in_label = if version.is_es() {
            version.number == 310
        } else {
            (440..460).contains(&version.number)
        };
        if open_label.is_some() && !may_end_in_label {
            self.report_mildly(
                Code::ControlFlow,
                span,
                "the last label of a `switch` needs a statement after it".into(),
            );
        }

        self.body.switches -= 1;
        self.body.flow -= 1;
        self.scopes.leave();
        self.program.statements[start] =
            Statement::Switch { selector: value, control, labels: self.list(&labels) };
        self.emit(Statement::EndSwitch);
    }

    /// A label as a constant of the selector's type.
    fn case_label(&mut self, id: ast::ExprId, selector: Type) -> Option<ExprId> {
        let label = self.wanting_constant(true, |this| this.value(id)).present()?;
        let span = self.ast[id].span;
        let ty = self.ty(label);
        if !ty.is_integer_scalar() || !self.program[label].is_constant() {
            return invalid!(self, Constant, span, "a `case` label must be a constant integer");
        }
        if selector.is_error() {
            return Some(label);
        }

        if self.is_es()
            && ty != selector
            && !self.has(Feature::IntToUint)
            && !self.has(Feature::ExplicitTypes)
        {
            error!(
                self,
                TypeMismatch,
                span,
                "the label is `{}` and the selector `{}`",
                self.spell(ty),
                self.spell(selector)
            );
        }

        // A type that can only be stored has no constants.
        let label = self.convert(label, selector);
        if !self.program[label].is_constant() {
            return invalid!(
                self,
                ControlFlow,
                span,
                "a `switch` on `{}` needs arithmetic in that type",
                self.spell(selector)
            );
        }
        Some(label)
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
