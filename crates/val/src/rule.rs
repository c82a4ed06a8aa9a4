//! The row of rules for one instruction, and the instruction as its rules see it.

use spirant_spirv::{Id, Instruction, Op, grammar};

use crate::fault::Check;
use crate::instructions::scope;
use crate::model::{Context, Stages, Type};
use crate::want::{ANY, Form, Want, are_alike};

type Hook = fn(&Context<'_>, &Site<'_>) -> Check;

#[derive(Clone, Copy)]
pub struct Rule {
    result: Want,
    /// For the words after the result id. One that is absent is not checked, and the grammar says
    /// which may be.
    operands: &'static [Want],
    repeats: bool,
    stages: Stages,
    /// What a row cannot say.
    hook: Option<Hook>,
}

/// An instruction with a result.
pub const fn gives(result: Want, operands: &'static [Want]) -> Rule {
    Rule { result, operands, repeats: false, stages: Stages::ALL, hook: None }
}

/// An instruction without a result.
pub const fn action(operands: &'static [Want]) -> Rule {
    gives(ANY, operands)
}

pub const fn custom(hook: Hook) -> Rule {
    action(&[]).and(hook)
}

/// Declares a function that finds the row for an opcode.
macro_rules! rules {
    ($kind:ident: $($($name:ident)|+ => $rule:expr,)*) => {
        pub fn rule(opcode: $kind) -> Option<&'static Rule> {
            match opcode {
                $($($kind::$name)|+ => {
                    const RULE: Rule = $rule;
                    Some(&RULE)
                })*
                _ => None,
            }
        }
    };
}

impl Rule {
    /// Holds any further operands to the last want.
    pub const fn repeating(self) -> Rule {
        Rule { repeats: true, ..self }
    }

    pub const fn only_in(self, stages: Stages) -> Rule {
        Rule { stages, ..self }
    }

    pub const fn and(self, hook: Hook) -> Rule {
        Rule { hook: Some(hook), ..self }
    }

    #[inline]
    pub fn check(&self, cx: &Context<'_>, it: &Site<'_>) -> Check {
        if !(matches!(self.result.form, Form::Plain) && self.result.admits(it.result)) {
            it.expect_result(self.result)?;
        }
        for (index, (want, &id)) in self.operands.iter().zip(it.words).enumerate() {
            let ty = cx.type_of(Id(id));
            let is_alike = || {
                want.like.aspects == 0
                    || are_alike(cx, ty, it.other(want.like.operand), want.like.aspects)
            };
            if !(matches!(want.form, Form::Plain) && want.admits(ty) && is_alike()) {
                it.expect(index, *want)?;
            }
        }

        if let (true, Some(&last)) = (self.repeats, self.operands.last()) {
            for index in self.operands.len()..it.len() {
                it.expect(index, last)?;
            }
        }
        if it.stages.outside(self.stages) {
            it.only_in(self.stages, "", it.spec.name());
        }
        self.hook.map_or(Ok(()), |hook| hook(cx, it))
    }
}

/// An instruction under test. Operands count from the one after the result id, or after an embedded
/// opcode.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub cx: &'a Context<'a>,
    pub instruction: Instruction<'a>,
    /// For `OpSpecConstantOp`, the operation.
    pub op: Op,
    /// The grammar's entry for the operation or the extended instruction.
    pub spec: grammar::Instruction<'a>,
    pub words: &'a [u32],
    pub result: &'a Type,
    pub block: u32,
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

    #[inline]
    fn other(&self, operand: Option<u8>) -> &'a Type {
        operand.map_or(self.result, |index| self.ty(usize::from(index)))
    }

    /// What the grammar calls an operand.
    pub fn name(&self, index: usize) -> String {
        let specs = self.spec.arguments();
        let spec = specs
            .get(index)
            .or(specs.last().filter(|spec| spec.quantifier == grammar::Quantifier::Variadic));
        let name = spec.map_or("", |spec| self.cx.module.grammar().operand_name(spec));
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

fn but(ty: &Type) -> String {
    if ty.exists() { format!(", but its type is {}", ty.id) } else { ", but it has no type".into() }
}
