//! The reads and writes of an expression, in their order.

use spirant_syntax::ast::BinaryOp;

use super::state::{Components, SLOT_BITS};
use super::{Read, Walker};
use crate::ir::*;

#[derive(Clone, Copy)]
enum Step {
    /// The flag says whether `?:`, `&&` or `||` guards it.
    Evaluate(ExprId, bool),
    Write(ExprId),
}

/// A part of a followed local.
struct Access {
    slot: usize,
    /// A bit for each component that it may touch.
    components: u8,
    /// Whether it touches all of those, and not just one that an index picks.
    is_exact: bool,
}

/// The bits that a variable of this type has in its slot.
pub fn all_components(ty: Type) -> u8 {
    if is_short_vector(ty) { (1 << ty.rows()) - 1 } else { 1 }
}

fn is_short_vector(ty: Type) -> bool {
    ty.is_vector() && ty.rows() as usize <= SLOT_BITS
}

impl Walker<'_, '_> {
    /// It keeps a stack of its own, since a chain of operators has no limit.
    pub(super) fn evaluate(&mut self, root: ExprId) {
        let mut steps = vec![Step::Evaluate(root, false)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Write(target) => self.write(target),
                Step::Evaluate(id, is_guarded) => {
                    let first = steps.len();
                    self.expand(id, is_guarded, &mut steps);
                    steps[first..].reverse();
                }
            }
        }
    }

    /// Adds the steps of an expression in their order.
    fn expand(&mut self, id: ExprId, is_guarded: bool, steps: &mut Vec<Step>) {
        let program = self.linter.program;
        let evaluate = |operand| Step::Evaluate(operand, is_guarded);
        let guarded = |operand| Step::Evaluate(operand, true);
        // What an access evaluates on the way to its part.
        let indices = |access: ExprId| {
            program.path(access).filter_map(move |part| match program[part].kind {
                ExprKind::Index(_, index) => Some(evaluate(index)),
                ExprKind::Member(..) | ExprKind::Swizzle(..) | ExprKind::Variable(_) => None,
                _ => Some(evaluate(part)),
            })
        };
        // An `inout` argument counts as a write alone, since the function may not read it.
        let mut call = |arguments: List, takes_value: &dyn Fn(usize) -> bool| {
            let arguments = program[arguments].iter().copied().enumerate();
            for (position, argument) in arguments.clone() {
                if takes_value(position) {
                    steps.push(evaluate(argument));
                } else {
                    steps.extend(indices(argument));
                }
            }
            let written = arguments.filter(|&(position, _)| !takes_value(position));
            steps.extend(written.map(|(_, argument)| Step::Write(argument)));
        };

        match program[id].kind {
            _ if program[id].constness != Constness::Runtime => {}
            ExprKind::Builtin(row, arguments) => call(arguments, &|at| row.takes_value(at)),
            ExprKind::Call(callee, arguments) => call(arguments, &|position| {
                let parameter = VarId(program[callee].parameters.start + position as u32);
                let Qualifiers { storage, flags, .. } = program[parameter].qualifiers;
                !storage.is_output_parameter() && !flags.has(Flags::BY_REFERENCE)
            }),
            ExprKind::Variable(_)
            | ExprKind::Index(..)
            | ExprKind::Member(..)
            | ExprKind::Swizzle(..) => {
                self.read(id, is_guarded);
                steps.extend(indices(id));
            }
            ExprKind::Length(array) => steps.extend(indices(array)),
            ExprKind::Assign(target, value) => {
                steps.extend(indices(target).chain([evaluate(value), Step::Write(target)]));
            }
            ExprKind::Update { target, value, .. } => {
                steps.extend([evaluate(target), evaluate(value), Step::Write(target)]);
            }
            ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, left, right) => {
                steps.extend([evaluate(left), guarded(right)]);
            }
            ExprKind::Conditional(condition, yes, no) => {
                steps.extend([evaluate(condition), guarded(yes), guarded(no)]);
            }
            _ => steps.extend(program.operands(id).into_iter().map(evaluate)),
        }
    }

    fn access(&self, id: ExprId) -> Option<Access> {
        let program = self.linter.program;
        let root = program.root(id)?;
        let slot = self.slots.iter().position(|slot| slot.is_some_and(|(own, _)| own == root))?;
        let all = Access { slot, components: all_components(program[root].ty), is_exact: true };

        let is_root = |base: ExprId| matches!(program[base].kind, ExprKind::Variable(_));
        Some(match program[id].kind {
            ExprKind::Variable(_) => all,
            _ if !is_short_vector(program[root].ty) => all,
            ExprKind::Swizzle(base, swizzle) if is_root(base) => {
                let picked = swizzle.components().iter();
                Access { components: picked.fold(0, |bits, index| bits | 1 << index), ..all }
            }
            _ => Access { is_exact: false, ..all },
        })
    }

    fn write(&mut self, target: ExprId) {
        let Some(Access { slot, components, .. }) = self.access(target) else { return };
        if let Some(state) = &mut self.state {
            state.write(Components::from(components) << (slot * SLOT_BITS));
        }
        if let Some(index) = self.read_in_slot[slot]
            && std::mem::take(&mut self.reads[index].may_follow_round)
        {
            self.excused.push(index);
        }
    }

    fn read(&mut self, expr: ExprId, is_guarded: bool) {
        let (Some(state), Some(access)) = (self.state, self.access(expr)) else { return };
        let Access { slot, components, is_exact } = access;
        let Some((variable, outer_loops)) = self.slots[slot] else { return };
        let of_access = |all: Components| (all >> (slot * SLOT_BITS)) as u8 & components;

        let never = of_access(state.never);
        // In a loop, the first round may be the one that writes.
        let is_excused = is_guarded || self.loops.len() > outer_loops;
        let sometimes = if is_excused { 0 } else { of_access(state.sometimes & !self.guarded) };
        let lacking = if never != 0 { never } else { sometimes };
        if lacking == 0 || !is_exact && lacking != components || self.read_in_slot[slot].is_some() {
            return;
        }

        // Only the first round of a loop is walked.
        let may_follow_round = self.loops.get(outer_loops).is_some_and(|&outermost| {
            let inner_loops = self.loops.len() - outer_loops;
            is_guarded || self.open.len() - outermost > inner_loops
        });
        let all = all_components(self.linter.program[variable].ty);
        let has_others = (state.never >> (slot * SLOT_BITS)) as u8 & all != all && lacking != all;
        self.read_in_slot[slot] = Some(self.reads.len());
        self.reads.push(Read {
            variable,
            expr,
            lacking: has_others.then_some(lacking),
            is_on_all_paths: never != 0,
            may_follow_round,
        });
    }
}
