//! The encoding of each operand, and the ids among them: that each is defined, and in time
//! (SPIR-V 2.4, and 2.16.1, SSA).

use rustc_hash::FxHashMap;

use super::id_sorts::{self, invoked_operand};
use super::plan::{Plan, Rest};
use crate::flow::Flow;
use crate::model::{Def, Marks, Role, Set};
use crate::prelude::*;
use crate::read::availability;

/// The first use of a global variable or a decorated constant in a function.
#[derive(Clone, Copy)]
pub struct Use {
    /// The index of the function.
    pub function: u32,
    pub id: Id,
    /// The index of the instruction.
    pub user: u32,
}

pub struct Ids<'a> {
    cx: &'a Context<'a>,
    flow: &'a Flow,
    pub uses: Vec<Use>,
    /// The function that last used each tracked id.
    last_user: FxHashMap<Id, u32>,
    /// Whether the instruction at hand uses an id that is defined later.
    has_forward_reference: bool,
    /// The latest enumerant that was checked. Storage classes and decorations repeat.
    last_enumerant: Option<(KindId, u32)>,
}

impl<'a> Ids<'a> {
    pub fn new(cx: &'a Context<'a>, flow: &'a Flow) -> Ids<'a> {
        Ids {
            cx,
            flow,
            uses: Vec::new(),
            last_user: FxHashMap::default(),
            has_forward_reference: false,
            last_enumerant: None,
        }
    }

    #[inline]
    pub fn check(&mut self, site: &Site<'_>, plan: &Plan<'_>) -> Check {
        if site.result.is_pointer() {
            super::access_chain::pointer_result(self.cx, site)?;
        }

        let first = site.instruction.words().len() - site.len();
        let Some(count) = self.plain_ids(site, plan, first) else { return self.decode(site, plan) };
        for (index, id) in site.ids(0).take(count).enumerate() {
            self.id(site, plan, first + index, id)?;
        }
        Ok(())
    }

    /// How many ids an instruction starts with, if the rest of it is sound at a glance. `first` is
    /// the word of its first operand.
    #[inline(always)]
    fn plain_ids(&self, site: &Site<'_>, plan: &Plan<'_>, first: usize) -> Option<usize> {
        let results =
            usize::from(plan.spec.has_result_type()) + usize::from(plan.spec.has_result());
        if first != 1 + results {
            return None;
        }

        let is_sound = match (plan.rest, site.words.get(plan.leading_ids..)?) {
            (Rest::Ids, _) => return Some(site.len()),
            (Rest::Optional, []) | (Rest::Integers, _) => true,
            (Rest::Number, [_]) => site.result.width == 32 && site.result.shape == Shape::Scalar,
            (Rest::Text, text) | (Rest::IntegerAndText, [_, text @ ..]) => {
                string_word_count(text) == Some(text.len())
            }
            (Rest::Enumerant(kind), &[word]) => self.last_enumerant == Some((kind, word)),
            _ => false,
        };
        is_sound.then_some(plan.leading_ids)
    }

    /// Checks an instruction operand by operand, as the grammar describes it.
    #[inline(never)]
    fn decode(&mut self, site: &Site<'_>, plan: &Plan<'_>) -> Check {
        let cx = self.cx;
        let words = site.instruction.words();
        let mut outcome = Ok(());
        self.has_forward_reference = false;

        // Decoding goes on after a fault, since a broken encoding is reported first.
        cx.module.for_each_operand(site.instruction, |operand| {
            let check = match operand.class {
                OperandClass::IdRef => {
                    self.id(site, plan, usize::from(operand.start), operand.id(words))
                }
                OperandClass::ValueEnum | OperandClass::BitEnum => {
                    let enumerant = (operand.kind, operand.word(words));
                    if self.last_enumerant.replace(enumerant) == Some(enumerant) {
                        return;
                    }
                    availability::operand(cx, operand.kind, operand.word(words))
                }
                OperandClass::TypedNumber => literal(cx, words, operand),
                _ => return,
            };
            if check.is_err() && outcome.is_ok() {
                outcome = check;
            }
        })?;
        outcome?;

        // SPV_KHR_relaxed_extended_instruction.
        ensure!(
            site.op != Op::ExtInstWithForwardRefsKHR || self.has_forward_reference,
            "OpExtInstWithForwardRefsKHR must use an id that is defined later"
        );
        Ok(())
    }

    /// Checks the id in one word. Nearly all pass the first test.
    #[inline(always)]
    fn id(&mut self, site: &Site<'_>, plan: &Plan<'_>, word: usize, id: Id) -> Check {
        let def = &self.cx.defs[id];
        // The position 0 of an undefined id wraps around, so it is not earlier.
        let is_earlier = (def.position.wrapping_sub(1) as usize) < site.instruction.index();
        let is_in_reach = def.block == 0
            || def.block == site.block
            || self.flow.is_available(def.block, site.block);
        if is_earlier && is_in_reach && !def.marks.any(plan.watches) {
            return Ok(());
        }
        self.closer_look(site, plan, word, id, def, is_earlier)
    }

    #[inline(never)]
    fn closer_look(
        &mut self,
        site: &Site<'_>,
        plan: &Plan<'_>,
        word: usize,
        id: Id,
        def: &Def,
        is_earlier: bool,
    ) -> Check {
        ensure!(def.position != 0, "{id} is not defined");
        let set =
            if plan.role == Role::Extended { self.cx.sets.get(&site.id(0)).copied() } else { None };
        if !is_earlier {
            self.has_forward_reference = true;
            ensure!(
                self.may_come_later(site, plan.role, set, word, id),
                "{id} must be defined before this use"
            );
        }

        // A label is no value, and `OpPhi` has a rule of its own.
        if def.block != 0 && site.block != 0 && def.op != Op::Label && site.op != Op::Phi {
            ensure!(
                self.flow.is_available(def.block, site.block),
                "the definition of {id} must dominate this use"
            );
        }

        let marks = def.marks & plan.watches;
        if marks.any(Marks::TRACKED) && site.block != 0 {
            let function = self.cx.blocks[site.block as usize].function;
            if self.last_user.insert(id, function) != Some(function) {
                self.uses.push(Use { function, id, user: site.instruction.index() as u32 });
            }
        }
        if marks == Marks::TRACKED || marks == Marks(0) {
            return Ok(());
        }
        id_sorts::check(self.cx, site, set, id, marks)
    }

    /// Whether the id in a word may be a forward reference (SPIR-V 2.4).
    fn may_come_later(
        &self,
        site: &Site<'_>,
        role: Role,
        set: Option<Set>,
        word: usize,
        id: Id,
    ) -> bool {
        match site.op {
            Op::GroupDecorate | Op::GroupMemberDecorate | Op::BranchConditional | Op::Switch => {
                word > 1
            }
            Op::Branch
            | Op::Phi
            | Op::ExtInstWithForwardRefsKHR
            | Op::ConstantFunctionPointerINTEL => true,
            Op::ConditionalCapabilityINTEL | Op::ConditionalExtensionINTEL => true,
            Op::FunctionCall | Op::TaskSequenceCreateALTERA => word == 3,
            Op::CooperativeMatrixPerElementOpEXT
            | Op::CooperativeMatrixReduceEXT
            | Op::CooperativeMatrixLoadTensorNV => self.cx.op(id) == Op::Function,
            Op::GraphEntryPointARM => word == 1,
            _ => match role {
                Role::EntryPoint | Role::Mode | Role::Name | Role::Annotation | Role::Merge => true,
                Role::Type => self.cx.forward_pointers.contains(&id) && id != site.result_id(),
                Role::Extended => set.is_some_and(|set| set.may_refer_forward(site.word(1), word)),
                // An opcode of a later grammar may name a function, as a call does.
                _ if site.op.name().is_none() => self.cx.op(id) == Op::Function,
                _ => invoked_operand(site.op) == Some(word),
            },
        }
    }
}

/// Checks the bits of a literal beyond the width of its type (SPIR-V 2.2.1, Literal).
fn literal(cx: &Context<'_>, words: &[u32], operand: Operand) -> Check {
    let Ok(ty) = cx.module.literal_type(words) else { return Ok(()) };
    let Some(&last) = operand.words(words).last() else { return Ok(()) };

    let unused = ty.width.wrapping_neg() % 32;
    let (extended, filling) = if ty.kind == NumberKind::Signed {
        (((last << unused) as i32 >> unused) as u32, "copies of its sign")
    } else {
        (last << unused >> unused, "0")
    };
    ensure!(last == extended, "the unused high bits of a literal must be {filling}");
    Ok(())
}
