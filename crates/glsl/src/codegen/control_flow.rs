//! Statements and the structured control flow that they become. Code that cannot be reached is left
//! out.

use spirant_spirv::{Id, Literal, LoopControl, Number, Op, SelectionControl, Version, With};
use spirant_syntax::Stage;

use super::{Generator, Ids};
use crate::ir::*;

/// A label, and whether reachable code branches to it.
#[derive(Clone, Copy)]
pub struct Target(Id, bool);

pub enum Construct {
    /// One that starts in unreachable code.
    Skipped,
    If {
        otherwise: Id,
        merge: Target,
    },
    Loop {
        header: Id,
        continuing: Target,
        merge: Target,
    },
    /// The blocks of the labels that are still to come, the next one last.
    Switch {
        cases: Ids,
        merge: Target,
    },
}

impl Generator<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for (index, &statement) in statements.iter().enumerate() {
            let is_skipped = matches!(self.constructs.last(), Some(Construct::Skipped));
            match statement {
                Statement::If { .. } | Statement::Loop(_) | Statement::Switch { .. }
                    if self.block.is_none() =>
                {
                    self.constructs.push(Construct::Skipped)
                }
                Statement::EndIf | Statement::EndLoop(_) | Statement::EndSwitch if is_skipped => {
                    _ = self.constructs.pop()
                }
                _ if is_skipped => {}
                Statement::Else => self.begin_else(),
                Statement::EndIf => self.end_if(),
                Statement::Continuing => self.begin_continuing(),
                Statement::EndLoop(condition) => {
                    let condition = condition
                        .filter(|_| self.block.is_some())
                        .map(|condition| self.value(condition));
                    self.end_loop(condition);
                }
                Statement::Case { .. } | Statement::EndSwitch => self.next_case(),
                _ if self.block.is_none() => {}
                Statement::Switch { selector, control, labels } => self.begin_switch(
                    selector,
                    control,
                    &self.program[labels],
                    &statements[index + 1..],
                ),
                _ => self.statement(statement),
            }
        }
    }

    #[inline]
    fn statement(&mut self, statement: Statement) {
        match statement {
            Statement::Source(span) => {
                self.span = span;
                self.mark(span);
            }
            Statement::Evaluate(expr) => self.evaluate(expr),
            Statement::Declare(variable, None) => {
                self.name_constant(&self.program[variable]);
                self.mark_local(variable);
            }
            Statement::Declare(variable, Some(value)) => {
                self.mark_local(variable);
                self.initialize(variable, value);
            }
            Statement::If { condition, control, has_else } => {
                let condition = self.value(condition);
                self.begin_if(condition, SelectionControl(control), has_else);
            }
            Statement::Loop(Control { mask, parameters }) => {
                self.needs.enumerant(LoopControl(mask));
                let parameters = &self.program.values[parameters.0 as usize..parameters.1 as usize];
                self.begin_loop(
                    parameters.iter().fold(LoopControl(mask).into(), |with: With<_>, &value| {
                        with.put(Literal(value as u32))
                    }),
                );
            }
            Statement::While(condition) => {
                let condition = self.value(condition);
                self.loop_test(condition);
            }
            Statement::Break | Statement::Continue => {
                self.leave(matches!(statement, Statement::Break))
            }
            Statement::Return(None) => {
                if self.is_entry_point && self.program.stage != Stage::Geometry {
                    self.invert_y();
                }
                self.terminate(Op::Return, &[]);
            }
            Statement::Return(Some(value)) => {
                let value = self.value(value);
                self.mark(self.span);
                self.terminate(Op::ReturnValue, &[value]);
            }
            Statement::Discard
                if self.version >= Version::V1_6 && self.options.discard_terminates =>
            {
                self.terminate(Op::TerminateInvocation, &[])
            }
            Statement::Discard if self.version >= Version::V1_6 => {
                self.statement(Statement::Instruction(Op::DemoteToHelperInvocation))
            }
            Statement::Discard => self.terminate(Op::Kill, &[]),
            Statement::Instruction(op @ Op::DemoteToHelperInvocation) => {
                self.needs.op(op);
                self.body.begin(op);
            }
            Statement::Instruction(op) => {
                self.needs.op(op);
                self.terminate(op, &[]);
            }
            _ => {}
        }
    }

    pub(super) fn initialize(&mut self, variable: VarId, value: ExprId) {
        let mut place = self.variable_place(variable);
        let value = self.value(value);
        self.mark(self.program[variable].span);
        self.store(&mut place, value);
    }

    #[inline]
    pub(super) fn terminate(&mut self, op: Op, operands: &[Id]) {
        self.body.begin(op).ids(operands);
        self.block = None;
    }

    /// Ends the block inside an expression, whose remaining code then goes to a block that nothing
    /// reaches.
    pub(super) fn terminate_expression(&mut self, op: Op, operands: &[Id]) {
        self.needs.op(op);
        self.terminate(op, operands);
        let label = self.id();
        self.open(label);
    }

    #[inline]
    pub(super) fn open(&mut self, label: Id) {
        self.body.label(label);
        self.block = Some(label);
    }

    fn branch(&mut self, target: &mut Target) {
        if self.block.is_some() {
            self.terminate(Op::Branch, &[target.0]);
            target.1 = true;
        }
    }

    fn merge(&mut self, Target(label, is_reached): Target) {
        self.open(label);
        if !is_reached {
            self.terminate(Op::Unreachable, &[]);
        }
    }

    pub(super) fn begin_if(&mut self, condition: Id, control: SelectionControl, has_else: bool) {
        let then = self.id();
        let merge = self.id();
        let otherwise = if has_else { self.id() } else { merge };
        self.body.selection_merge(merge, control);
        self.body.branch_conditional(condition, then, otherwise, &[]);
        self.open(then);
        self.constructs.push(Construct::If { otherwise, merge: Target(merge, !has_else) });
    }

    pub(super) fn begin_else(&mut self) {
        let Some(Construct::If { otherwise, mut merge }) = self.constructs.pop() else { return };
        self.branch(&mut merge);
        self.open(otherwise);
        self.constructs.push(Construct::If { otherwise, merge });
    }

    pub(super) fn end_if(&mut self) {
        let Some(Construct::If { mut merge, .. }) = self.constructs.pop() else { return };
        self.branch(&mut merge);
        self.merge(merge);
    }

    pub(super) fn begin_loop(&mut self, control: With<LoopControl>) {
        let [header, first, continuing, merge] = [(); 4].map(|()| self.id());
        self.body.branch(header);
        self.open(header);
        self.body.loop_merge(merge, continuing, control);
        self.body.branch(first);
        self.open(first);
        self.constructs.push(Construct::Loop {
            header,
            continuing: Target(continuing, false),
            merge: Target(merge, false),
        });
    }

    pub(super) fn loop_test(&mut self, condition: Id) {
        let body = self.id();
        let Some(Construct::Loop { merge, .. }) = self.constructs.last_mut() else { return };
        merge.1 = true;
        self.body.branch_conditional(condition, body, merge.0, &[]);
        self.open(body);
    }

    pub(super) fn begin_continuing(&mut self) {
        let Some(Construct::Loop { header, mut continuing, merge }) = self.constructs.pop() else {
            return;
        };
        self.branch(&mut continuing);
        self.open(continuing.0);
        if !continuing.1 {
            self.terminate(Op::Branch, &[header]);
        }
        self.constructs.push(Construct::Loop { header, continuing, merge });
    }

    pub(super) fn end_loop(&mut self, condition: Option<Id>) {
        let Some(Construct::Loop { header, mut merge, .. }) = self.constructs.pop() else { return };
        match condition {
            Some(condition) => {
                self.terminate(Op::BranchConditional, &[condition, header, merge.0]);
                merge.1 = true;
            }
            None => self.branch(&mut Target(header, true)),
        }
        self.merge(merge);
    }

    fn leave(&mut self, is_break: bool) {
        let target = self.constructs.iter_mut().rev().find_map(|construct| match construct {
            Construct::Loop { continuing, .. } if !is_break => Some(continuing),
            Construct::Loop { merge, .. } | Construct::Switch { merge, .. } if is_break => {
                Some(merge)
            }
            _ => None,
        });
        if let Some(target) = target {
            target.1 = true;
            let label = target.0;
            self.terminate(Op::Branch, &[label]);
        }
    }

    /// `rest` are the statements after it, among which are its cases.
    fn begin_switch(
        &mut self,
        selector: ExprId,
        control: u32,
        mut labels: &[ExprId],
        rest: &[Statement],
    ) {
        let value = self.value(selector);
        let merge = self.id();
        self.note_arithmetic(self.program[selector].ty);
        let mut cases = Ids::new();
        let mut targets = Vec::<(Number, Id)>::new();
        let mut default = merge;
        let mut depth = 0;

        for statement in rest {
            match *statement {
                _ if labels.is_empty() => break,
                Statement::Switch { .. } => depth += 1,
                Statement::EndSwitch => depth -= 1,
                Statement::Case { count } if depth == 0 => {
                    let block = self.id();
                    for &label in labels.split_off(..count as usize).unwrap_or_default() {
                        match label.present() {
                            Some(label) => targets.push((self.literal(label), block)),
                            None => default = block,
                        }
                    }
                    cases.push(block);
                }
                _ => {}
            }
        }

        self.body.selection_merge(merge, SelectionControl(control));
        self.body.switch(value, default, &targets);
        self.block = None;
        cases.reverse();
        self.constructs.push(Construct::Switch { cases, merge: Target(merge, default == merge) });
    }

    /// Falls through to the next label, or after the last to the end of the switch.
    fn next_case(&mut self) {
        let Some(Construct::Switch { mut cases, mut merge }) = self.constructs.pop() else {
            return;
        };
        let Some(label) = cases.pop() else {
            self.branch(&mut merge);
            return self.merge(merge);
        };
        self.branch(&mut Target(label, true));
        self.open(label);
        self.constructs.push(Construct::Switch { cases, merge });
    }
}
