//! One of the two modules, in a form in which the numbers of its ids do not show.
//!
//! An id becomes a *slot*: the position of the instruction that defines it. Ids that nothing
//! defines get the slots after those.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};
use spirant_spirv::{Id, Instruction, Module, Op, ParseError};

/// Adds a value to a hash.
#[inline]
pub fn mix(hash: u64, value: u64) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_u64(hash);
    hasher.write_u64(value);
    hasher.finish()
}

pub struct Side<'m> {
    pub module: &'m Module<'m>,
    /// The module's words, with 0 in place of each id.
    skeleton: Vec<u32>,
    /// A hash of each instruction's skeleton.
    pub shapes: Vec<u64>,
    /// The slots that each instruction uses, its type first, and where those of each start.
    uses: Vec<u32>,
    use_starts: Vec<u32>,
    /// The id in each slot, or 0.
    ids: Vec<Id>,
    ops: Vec<Op>,
    /// The instructions before the functions.
    pub head: Range<u32>,
    /// The rest, cut into one part for each function.
    pub functions: Vec<FunctionPart>,
}

/// A function, with the line markers before it and anything stray after it.
pub struct FunctionPart {
    /// The position of its `OpFunction`.
    pub slot: u32,
    pub instructions: Range<u32>,
}

impl<'m> Side<'m> {
    pub fn read(module: &'m Module<'m>) -> Result<Side<'m>, ParseError> {
        crate::check_definitions(module)?;
        let count = module.instruction_count();
        let mut skeleton = module.words().to_vec();
        let mut shapes = Vec::with_capacity(count);
        let mut uses = Vec::with_capacity(skeleton.len() - count);
        let mut use_starts = Vec::with_capacity(count + 1);
        let mut ids = Vec::with_capacity(count);
        let mut ops = Vec::with_capacity(count);
        let mut undefined = Vec::new();
        let mut undefined_slots = FxHashMap::default();

        for instruction in module.instructions() {
            use_starts.push(uses.len() as u32);
            ids.push(instruction.result_id().unwrap_or_default());
            ops.push(instruction.op());
            let words = &mut skeleton[instruction.offset()..][..instruction.words().len()];
            let results = words.len() - instruction.arguments().len();
            words[1..results].fill(0);

            let mut add_use = |id: Id| {
                let slot = module.def_index(id).unwrap_or_else(|| {
                    *undefined_slots.entry(id).or_insert_with(|| {
                        undefined.push(id);
                        count + undefined.len() - 1
                    })
                });
                uses.push(slot as u32);
            };
            if let Some(ty) = instruction.result_type() {
                add_use(ty);
            }
            crate::for_each_id(module, instruction, |index, id| {
                words[index] = 0;
                add_use(id);
            })?;

            let mut hasher = FxHasher::default();
            for &word in &*words {
                hasher.write_u32(word);
            }
            shapes.push(hasher.finish());
        }
        use_starts.push(uses.len() as u32);

        ids.append(&mut undefined);

        let functions = function_parts(&ops);
        let head = 0..functions.first().map_or(count as u32, |first| first.instructions.start);
        Ok(Side { module, skeleton, shapes, uses, use_starts, ids, ops, head, functions })
    }

    /// The number of instructions.
    pub fn len(&self) -> u32 {
        self.shapes.len() as u32
    }

    pub fn slot_count(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn instruction(&self, index: u32) -> Instruction<'m> {
        self.module.instruction(index as usize)
    }

    /// The opcode that defines a slot, or `Nop` if none does.
    #[inline]
    pub fn op(&self, slot: u32) -> Op {
        self.ops.get(slot as usize).copied().unwrap_or(Op::Nop)
    }

    /// The id in a slot. An instruction without a result leaves its slot empty.
    #[inline]
    pub fn id(&self, slot: u32) -> Option<Id> {
        Some(self.ids[slot as usize]).filter(|&id| id != Id(0))
    }

    pub fn highest_id(&self) -> u32 {
        self.ids.iter().map(|id| id.0).max().unwrap_or(0)
    }

    /// The slots that an instruction uses.
    #[inline]
    pub fn uses(&self, index: u32) -> &[u32] {
        let index = index as usize;
        &self.uses[self.use_starts[index] as usize..self.use_starts[index + 1] as usize]
    }

    #[inline]
    pub fn skeleton(&self, index: u32) -> &[u32] {
        let instruction = self.instruction(index);
        &self.skeleton[instruction.offset()..][..instruction.words().len()]
    }

    /// The declarations that have a result.
    pub fn globals(&self) -> impl Iterator<Item = u32> {
        self.head.clone().filter(|&slot| self.id(slot).is_some())
    }
}

fn function_parts(ops: &[Op]) -> Vec<FunctionPart> {
    let end = ops.len() as u32;
    let mut parts: Vec<FunctionPart> = Vec::new();
    for function in (0..ops.len()).filter(|&index| ops[index] == Op::Function) {
        let markers =
            ops[..function].iter().rev().take_while(|&&op| matches!(op, Op::Line | Op::NoLine));
        let start = (function - markers.count()) as u32;
        if let Some(previous) = parts.last_mut() {
            previous.instructions.end = start;
        }
        parts.push(FunctionPart { slot: function as u32, instructions: start..end });
    }
    parts
}

/// A kind of instruction whose order among its like means nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unordered {
    Capability,
    Extension,
    Name,
    Decoration,
}

impl Unordered {
    pub fn of(op: Op) -> Option<Unordered> {
        match op {
            Op::Capability => Some(Unordered::Capability),
            Op::Extension => Some(Unordered::Extension),
            Op::Name | Op::MemberName => Some(Unordered::Name),
            Op::Decorate
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorate
            | Op::MemberDecorateIdEXT
            | Op::MemberDecorateString => Some(Unordered::Decoration),
            _ => None,
        }
    }
}
