//! Statements. Code that cannot be reached is left out.

use super::control_flow::SwitchBlocks;
use super::function_state::Construct;
use spirant_spirv::{Literal, LoopControl, Op, SelectionControl, Version, With};
use spirant_syntax::Stage;

use super::{Generator, Ids};
use crate::ir::*;

impl Generator<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for (index, &statement) in statements.iter().enumerate() {
            let is_skipped = matches!(self.function.constructs.last(), Some(Construct::Skipped));
            match statement {
                // A construct that nothing reaches is only counted, to find its end.
                Statement::If { .. } | Statement::Loop(_) | Statement::Switch { .. }
                    if self.function.block.is_none() =>
                {
                    self.function.constructs.push(Construct::Skipped)
                }
                Statement::EndIf | Statement::EndLoop(_) | Statement::EndSwitch if is_skipped => {
                    _ = self.function.constructs.pop()
                }
                _ if is_skipped => {}

                // These can make code reachable again.
                Statement::Else => self.function.begin_else(),
                Statement::EndIf => self.function.end_if(),
                Statement::Continuing => self.function.begin_continuing(),
                Statement::EndLoop(condition) => {
                    let condition = match condition {
                        Some(condition) if self.function.block.is_some() => {
                            Some(self.value(condition))
                        }
                        _ => None,
                    };
                    self.function.end_loop(condition);
                }
                Statement::Case { .. } | Statement::EndSwitch => self.function.next_case(),

                _ if self.function.block.is_none() => {}
                Statement::Switch { selector, control, labels } => {
                    self.switch(selector, control, &self.program[labels], &statements[index + 1..])
                }
                _ => self.statement(statement),
            }
        }
    }

    #[inline]
    fn statement(&mut self, statement: Statement) {
        match statement {
            Statement::Source(span) => {
                self.function.span = span;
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
                self.function.begin_if(
                    &mut self.module,
                    condition,
                    SelectionControl(control),
                    has_else,
                );
            }
            Statement::Loop(Control { mask, parameters }) => {
                self.module.needs.enumerant(LoopControl(mask));
                let (start, end) = parameters;
                let mut control = With::from(LoopControl(mask));
                for &value in &self.program.values[start as usize..end as usize] {
                    control = control.put(Literal(value as u32));
                }
                self.function.begin_loop(&mut self.module, control);
            }
            Statement::While(condition) => {
                let condition = self.value(condition);
                self.function.loop_test(&mut self.module, condition);
            }
            Statement::Break | Statement::Continue => {
                self.function.leave(matches!(statement, Statement::Break))
            }
            Statement::Return(None) => {
                if self.function.is_entry_point && self.program.stage != Stage::Geometry {
                    self.invert_y();
                }
                self.function.terminate(Op::Return, &[]);
            }
            Statement::Return(Some(value)) => {
                let value = self.value(value);
                self.mark(self.function.span);
                self.function.terminate(Op::ReturnValue, &[value]);
            }
            // SPIR-V 1.6 deprecates `OpKill`. As in glslang, `discard` then makes a helper.
            Statement::Discard
                if self.module.version >= Version::V1_6 && self.options.discard_terminates =>
            {
                self.function.terminate(Op::TerminateInvocation, &[])
            }
            Statement::Discard if self.module.version >= Version::V1_6 => {
                self.statement(Statement::Instruction(Op::DemoteToHelperInvocation))
            }
            Statement::Discard => self.function.terminate(Op::Kill, &[]),
            Statement::Instruction(op @ Op::DemoteToHelperInvocation) => {
                self.module.needs.op(op);
                self.function.body.begin(op);
            }
            Statement::Instruction(op) => {
                self.module.needs.op(op);
                self.function.terminate(op, &[]);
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

    /// `rest` are the statements after it, among which are its cases.
    fn switch(
        &mut self,
        selector: ExprId,
        control: u32,
        mut labels: &[ExprId],
        rest: &[Statement],
    ) {
        let value = self.value(selector);
        let merge = self.module.id();
        self.note_arithmetic(self.program[selector].ty);
        let mut blocks =
            SwitchBlocks { merge, default: None, targets: Vec::new(), cases: Ids::new() };

        // `OpSwitch` names all blocks, so the cases are found first. Nested switches have their
        // own.
        let mut depth = 0;
        for statement in rest {
            match *statement {
                _ if labels.is_empty() => break,
                Statement::Switch { .. } => depth += 1,
                Statement::EndSwitch => depth -= 1,
                Statement::Case { count } if depth == 0 => {
                    let block = self.module.id();
                    for &label in labels.split_off(..count as usize).unwrap_or_default() {
                        match label.present() {
                            Some(label) => blocks.targets.push((self.literal(label), block)),
                            None => blocks.default = Some(block),
                        }
                    }
                    blocks.cases.push(block);
                }
                _ => {}
            }
        }
        self.function.begin_switch(value, SelectionControl(control), blocks);
    }
}
