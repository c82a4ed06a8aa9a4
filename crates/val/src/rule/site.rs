//! An instruction as its rules see it.

use spirant_spirv::{Id, Instruction, Op, grammar};

use super::scope;
use super::want::{Form, Want};
use crate::fault::Check;
use crate::model::{Context, Stages, Type};

/// An instruction under test. Operands count from the one after the result id, or after an embedded
/// opcode.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub cx: &'a Context<'a>,
    pub instruction: Instruction<'a>,
    /// For `OpSpecConstantOp`, the operation.
    pub op: Op,
    /// The grammar's entry for the operation or the extended instruction.
    pub spec: grammar::InstructionSpec<'a>,
    /// The operands.
    pub words: &'a [u32],
    /// The result type.
    pub result: &'a Type,
    /// The index of its block, or 0.
    pub block: u32,
    /// The entry points that reach it.
    pub stages: Stages,
}

impl<'a> Site<'a> {
    #[inline]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub fn has(&self, index: usize) -> bool {
        index < self.words.len()
    }

    /// The word of an operand, or 0 if it is absent.
    #[inline]
    pub fn word(&self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn id(&self, index: usize) -> Id {
        Id(self.word(index))
    }

    /// The operands from this one on.
    #[inline]
    pub fn ids(&self, start: usize) -> impl ExactSizeIterator<Item = Id> + Clone + use<'a> {
        self.words.get(start..).unwrap_or_default().iter().map(|&word| Id(word))
    }

    /// The type of an operand.
    #[inline]
    pub fn ty(&self, index: usize) -> &'a Type {
        self.cx.type_of(self.id(index))
    }

    /// The type that an operand names.
    pub fn named_type(&self, index: usize) -> &'a Type {
        self.cx.ty(self.id(index))
    }

    /// The value of an operand that is an integer constant.
    pub fn value(&self, index: usize) -> Option<u64> {
        self.cx.value(self.id(index))
    }

    pub fn result_id(&self) -> Id {
        self.instruction.result_id().unwrap_or_default()
    }

    /// The type that this instruction declares.
    pub fn declared(&self) -> &'a Type {
        self.cx.ty(self.result_id())
    }

    /// The opcode at a distance from this instruction, or `OpNop` past either end of the module.
    pub fn neighbour(&self, distance: isize) -> Op {
        let index = self.instruction.index().wrapping_add_signed(distance);
        if index < self.cx.module.instruction_count() {
            self.cx.module.instruction(index).op()
        } else {
            Op::Nop
        }
    }

    /// The type of an operand, or of the result for `None`.
    #[inline]
    pub(super) fn other(&self, operand: Option<u8>) -> &'a Type {
        operand.map_or(self.result, |index| self.ty(usize::from(index)))
    }

    /// What the grammar calls an operand.
    pub fn name(&self, index: usize) -> String {
        let specs = self.spec.arguments();
        let spec = specs
            .get(index)
            .or(specs.last().filter(|spec| spec.quantifier == grammar::Quantifier::Variadic));
        let name = spec.map_or("", |spec| self.cx.module.grammar().operand_name(spec));

        // The grammar names a list by its members: "Member 0 type, member 1 type, ...".
        if name.is_empty() || name.contains(',') {
            format!("operand {}", index + 1)
        } else {
            name.replace(['\'', '~'], "")
        }
    }

    fn describe(&self, want: Want) -> String {
        want.describe(&|operand| {
            operand.map_or("the result".into(), |index| self.name(usize::from(index)))
        })
    }

    /// Defers a fault if the instruction runs in a stage that is not allowed.
    pub fn only_in(&self, allowed: Stages, vuid: &str, what: &str) {
        self.cx.limit_stages(self.instruction, self.stages, allowed, vuid, what);
    }

    #[inline(never)]
    pub fn expect_result(&self, want: Want) -> Check {
        self.expect_type(self.result, want, "the result")
    }

    /// Checks a type that is no operand's own, such as that of a member.
    pub fn expect_type(&self, ty: &Type, want: Want, what: &str) -> Check {
        let fits = want.fits(self.cx, ty, &|operand| self.other(operand));
        ensure!(fits, "{what} of {} must be {}{}", self.spec.name(), self.describe(want), but(ty));
        Ok(())
    }

    /// Checks an operand, if it is present.
    #[inline(never)]
    pub fn expect(&self, index: usize, want: Want) -> Check {
        if !self.has(index) {
            return Ok(());
        }

        let cx = self.cx;
        let id = self.id(index);
        let ty = self.ty(index);
        let fits = want.fits(cx, ty, &|operand| self.other(operand));
        let is_right_sort = match want.form {
            Form::Constant => cx.is_constant(id),
            Form::Variable(_) => cx.is_variable(id),
            _ => true,
        };

        let found = || if fits { format!(", but {id} is an {}", cx.op(id)) } else { but(ty) };
        ensure!(
            fits && is_right_sort,
            "{} of {} must be {}{}",
            self.name(index),
            self.spec.name(),
            self.describe(want),
            found()
        );

        match want.form {
            Form::ExecutionScope => scope::execution(cx, self, id),
            Form::MemoryScope => scope::memory(cx, self, id),
            Form::MemorySemantics => scope::semantics(cx, self, index),
            _ => Ok(()),
        }
    }
}

/// The end of a message, which says what was found.
fn but(ty: &Type) -> String {
    if ty.exists() { format!(", but its type is {}", ty.id) } else { ", but it has no type".into() }
}
