//! The encoding of each operand, and the ids among them: that each is defined, and in time
//! (SPIR-V 2.4, and 2.16.1, SSA).

use super::forms::{Form, Forms, Tail};
use super::id_sorts::{self, invoked_operand};
use super::plan::{Plan, Rest};
use crate::flow::Flow;
use crate::model::{Marks, Role, Set};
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
    /// One more than the index of the function that last used each tracked id.
    last_user: IdMap<u32>,
    /// Whether the instruction at hand uses an id that is defined later.
    has_forward_reference: bool,
    forms: Forms,
}

impl<'a> Ids<'a> {
    pub fn new(cx: &'a Context<'a>, flow: &'a Flow) -> Ids<'a> {
        Ids {
            cx,
            flow,
            uses: Vec::new(),
            last_user: cx.module.id_map(),
            has_forward_reference: false,
            forms: Forms::default(),
        }
    }

    #[inline]
    pub fn check(&mut self, site: &Site<'_>, plan: &Plan<'_>) -> Check {
        if site.result.is_pointer() {
            super::access_chain::pointer_result(self.cx, site)?;
        }

        let words = site.instruction.words();
        let Some((leading, rest)) = words.split_at_checked(plan.leading_ids.end) else {
            return self.decode(site, plan);
        };
        let first = plan.leading_ids.start;
        if rest.is_empty() && plan.may_end {
            return self.ids(site, plan, first, leading);
        }

        // These are sound at a glance.
        let is_sound = match plan.rest {
            Rest::Ids => return self.ids(site, plan, first, words),
            Rest::Integers => true,
            Rest::Number => {
                rest.len() == 1 && site.result.width == 32 && site.result.shape == Shape::Scalar
            }
            Rest::Text(integers) => rest
                .get(usize::from(integers)..)
                .is_some_and(|text| string_word_count(text) == Some(text.len())),
            Rest::Choice(integers) => {
                return self.choice(site, plan, leading.len() + usize::from(integers));
            }
            Rest::Other => false,
        };
        if is_sound { self.ids(site, plan, first, leading) } else { self.decode(site, plan) }
    }

    /// Checks an instruction that has a choice in this word.
    #[inline(never)]
    fn choice(&mut self, site: &Site<'_>, plan: &Plan<'_>, position: usize) -> Check {
        let form = Form::of(site.instruction, position);
        let Some(tail) = self.forms.get(form) else { return self.decode(site, plan) };

        let words = site.instruction.words();
        self.ids(site, plan, plan.leading_ids.start, &words[..plan.leading_ids.end])?;
        if tail == Tail::Ids { self.ids(site, plan, position + 1, words) } else { Ok(()) }
    }

    /// Checks an instruction operand by operand, as the grammar describes it.
    #[inline(never)]
    fn decode(&mut self, site: &Site<'_>, plan: &Plan<'_>) -> Check {
        let cx = self.cx;
        let words = site.instruction.words();
        let mut outcome = Ok(());
        let mut ids = 0;
        let mut literals = 0;
        self.has_forward_reference = false;

        // Decoding goes on after a fault, since a broken encoding is reported first.
        cx.module.for_each_operand(site.instruction, |operand| {
            let check = match operand.class {
                OperandClass::IdRef => {
                    ids += 1;
                    self.id(site, plan, usize::from(operand.start), operand.id(words))
                }
                OperandClass::ValueEnum | OperandClass::BitEnum => {
                    availability::operand(cx, operand.kind, operand.word(words))
                }
                OperandClass::TypedNumber => literal(cx, words, operand),
                OperandClass::Integer | OperandClass::Float => {
                    literals += 1;
                    return;
                }
                _ => return,
            };
            if check.is_err() && outcome.is_ok() {
                outcome = check;
            }
        })?;
        outcome?;
        self.note_form(site, plan, ids, literals);

        // SPV_KHR_relaxed_extended_instruction.
        ensure!(
            site.op != Op::ExtInstWithForwardRefsKHR || self.has_forward_reference,
            "OpExtInstWithForwardRefsKHR must use an id that is defined later"
        );
        Ok(())
    }

    /// Keeps the form of a sound instruction with so many ids and literals of one word, if the
    /// words after its choice are all of one of these two sorts.
    fn note_form(&mut self, site: &Site<'_>, plan: &Plan<'_>, ids: usize, literals: usize) {
        let Rest::Choice(integers) = plan.rest else { return };
        let position = plan.leading_ids.end + usize::from(integers);
        let Some(after) = site.instruction.words().len().checked_sub(position + 1) else { return };
        let form = Form::of(site.instruction, position);
        if ids == plan.leading_ids.len() + after {
            self.forms.insert(form, Tail::Ids);
        } else if literals == usize::from(integers) + after {
            self.forms.insert(form, Tail::Literals);
        }
    }

    /// Checks the ids in `words` from the word `first` on.
    #[inline(always)]
    fn ids(&mut self, site: &Site<'_>, plan: &Plan<'_>, first: usize, words: &[u32]) -> Check {
        let mut word = first;
        while let Some(&id) = words.get(word) {
            self.id(site, plan, word, Id(id))?;
            word += 1;
        }
        Ok(())
    }

    /// Checks the id in one word. Nearly all pass the first test.
    #[inline(always)]
    fn id(&mut self, site: &Site<'_>, plan: &Plan<'_>, word: usize, id: Id) -> Check {
        let def = &self.cx.defs[id];
        let is_in_reach = || {
            def.position as usize <= site.instruction.index()
                && (def.block == site.block
                    || def.block == 0
                    || self.flow.is_available(def.block, site.block))
        };
        if def.position != 0 && !def.marks.any(plan.watches) && (plan.looks_ahead || is_in_reach())
        {
            return Ok(());
        }
        self.closer_look(site, plan, word, id)
    }

    #[inline(never)]
    fn closer_look(&mut self, site: &Site<'_>, plan: &Plan<'_>, word: usize, id: Id) -> Check {
        let def = &self.cx.defs[id];
        if id.0 == 0 {
            return Err(ParseError::new(0, ParseErrorKind::ZeroId(site.op)).into());
        }
        ensure!(def.position != 0, "{id} is not defined");
        let set =
            if plan.role == Role::Extended { self.cx.sets.get(&site.id(0)).copied() } else { None };
        if def.position as usize > site.instruction.index() {
            self.has_forward_reference = true;
            ensure!(
                plan.looks_ahead || self.may_come_later(site, plan.role, set, word, id),
                "{id} must be defined before this use"
            );
        }

        // A label is no value.
        if def.block != 0 && site.block != 0 && def.op != Op::Label && !plan.looks_ahead {
            ensure!(
                self.flow.is_available(def.block, site.block),
                "the definition of {id} must dominate this use"
            );
        }

        let marks = def.marks & plan.watches;
        if marks.any(Marks::TRACKED) && site.block != 0 {
            let function = self.cx.blocks[site.block as usize].function;
            if std::mem::replace(&mut self.last_user[id], function + 1) != function + 1 {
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
            Op::ExtInstWithForwardRefsKHR | Op::ConstantFunctionPointerINTEL => true,
            Op::ConditionalCapabilityINTEL | Op::ConditionalExtensionINTEL => true,
            Op::FunctionCall | Op::TaskSequenceCreateALTERA => word == 3,
            Op::CooperativeMatrixPerElementOpEXT
            | Op::CooperativeMatrixReduceEXT
            | Op::CooperativeMatrixLoadTensorNV => self.cx.op(id) == Op::Function,
            Op::GraphEntryPointARM => word == 1,
            _ => match role {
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
