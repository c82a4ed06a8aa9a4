//! The row of rules for one instruction.
//!
//! A row says what it wants of the result and of each operand, and words its own message. A hook
//! adds what a row cannot say.

mod describe;
pub mod scope;
mod site;
pub mod want;

use spirant_spirv::Id;

pub use site::Site;
use want::{ANY, Form, Want, are_alike};

use crate::fault::Check;
use crate::model::{Context, Stages};

type Hook = fn(&Context<'_>, &Site<'_>) -> Check;

#[derive(Clone, Copy)]
pub struct Rule {
    result: Want,
    /// For the words after the result id. One that is absent is not checked, and the grammar says
    /// which may be.
    operands: &'static [Want],
    /// Whether the last want also holds for any further operands.
    repeats: bool,
    /// The stages that may run the instruction.
    stages: Stages,
    /// What a row cannot say.
    hook: Option<Hook>,
    /// Whether the hook is all that there is.
    is_custom: bool,
}

/// An instruction with a result.
pub const fn gives(result: Want, operands: &'static [Want]) -> Rule {
    Rule { result, operands, repeats: false, stages: Stages::ALL, hook: None, is_custom: false }
}

/// An instruction without a result.
pub const fn action(operands: &'static [Want]) -> Rule {
    gives(ANY, operands)
}

/// An instruction whose rules are all in a hook.
pub const fn custom(hook: Hook) -> Rule {
    Rule { is_custom: true, ..action(&[]).and(hook) }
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
        Rule { stages, is_custom: false, ..self }
    }

    /// Adds a hook, which runs once the wants are met.
    pub const fn and(self, hook: Hook) -> Rule {
        Rule { hook: Some(hook), ..self }
    }

    #[inline(always)]
    pub fn check(&self, cx: &Context<'_>, site: &Site<'_>) -> Check {
        if !self.is_custom {
            self.check_row(cx, site)?;
        }
        self.hook.map_or(Ok(()), |hook| hook(cx, site))
    }

    fn check_row(&self, cx: &Context<'_>, site: &Site<'_>) -> Check {
        // A plain want is tested here, by its bits. `expect` runs only for the other forms, or to
        // word a failure.
        if !(matches!(self.result.form, Form::Plain) && self.result.admits(site.result)) {
            site.expect_result(self.result)?;
        }
        for (index, (want, &id)) in self.operands.iter().zip(site.words).enumerate() {
            let ty = cx.type_of(Id(id));
            let is_alike = || {
                want.like.aspects == 0
                    || are_alike(cx, ty, site.other(want.like.operand), want.like.aspects)
            };
            if !(matches!(want.form, Form::Plain) && want.admits(ty) && is_alike()) {
                site.expect(index, *want)?;
            }
        }

        if self.repeats
            && let Some(&last) = self.operands.last()
        {
            for index in self.operands.len()..site.len() {
                site.expect(index, last)?;
            }
        }
        if site.stages.outside(self.stages) {
            site.only_in(self.stages, "", site.spec.name());
        }
        Ok(())
    }
}
