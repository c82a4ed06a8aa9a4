//! Loads each image and sampler in the block that uses it, as SPIR-V 2.16.1 demands.
//!
//! The other passes share a handle between blocks like any value, so that equal lookups are found.
//! This runs after them.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Op, StorageClass};

use crate::ir::operands::{OpLoad, OpTypeArray};
use crate::ir::{Function, Id, Memory, Program};

/// How many instructions may lie between a load and a use. A compiler writes three or four.
pub const MAX_DEPTH: u32 = 16;

/// Gives each block its own copy of the handles that it uses from other blocks.
pub fn localize(program: &mut Program, function: &mut Function) {
    if function.blocks.len() == 1 || !function.code().any(|inst| holds_handles(program, inst)) {
        return;
    }

    program.place(function);
    let mut originals = FxHashSet::default();
    for (position, block) in (0..).zip(&mut function.blocks) {
        let mut has_stray = false;
        block.visit_code(|inst| {
            has_stray |= !program.takes_only_numbers(inst)
                && program.ids(inst).any(|id| is_stray(program, id, position));
        });
        if !has_stray {
            continue;
        }

        let mut copier =
            Copier { program, position, copies: FxHashMap::default(), out: Vec::new() };
        for &inst in &block.insts {
            copier.copy_operands(inst, 0);
            copier.out.push(inst);
        }
        copier.copy_operands(block.exit, 0);
        block.insts = copier.out;
        originals.extend(copier.copies.into_keys());
    }

    if !originals.is_empty() {
        drop_unused(program, function, originals);
    }
}

/// Whether a value is an image, a sampler, a sampled image or an array of those.
#[inline(always)]
fn holds_handles(program: &Program, value: Id) -> bool {
    let ty = program[value].ty;
    let element = program.find(ty, OpTypeArray::ELEMENT_TYPE).unwrap_or(ty);
    matches!(program[element].op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)
}

/// Whether a value is a handle of another block, which would be the same if it were made again.
#[inline(always)]
fn is_stray(program: &Program, value: Id, position: u32) -> bool {
    holds_handles(program, value)
        && !program[value].is_global
        && program[value].block != position
        && can_be_made_again(program, value)
}

/// Whether a copy of the instruction gives the same value, wherever its operands are at hand.
pub fn can_be_made_again(program: &Program, value: Id) -> bool {
    match program[value].op {
        Op::SampledImage | Op::Image | Op::CopyObject | Op::CompositeExtract => true,
        // `Coherent` on an image is about its texels. The descriptor itself never changes.
        Op::Load => {
            program.storage(program.get(value, OpLoad::POINTER))
                == Some(StorageClass::UniformConstant)
                || program.accessed_memory(value) == Memory::ReadOnly
        }
        _ => false,
    }
}

/// Rebuilds one block.
struct Copier<'p> {
    program: &'p mut Program,
    position: u32,
    /// This block's copy of each handle of another.
    copies: FxHashMap<Id, Id>,
    /// The block's instructions, each after the copies that it uses.
    out: Vec<Id>,
}

impl Copier<'_> {
    fn copy_operands(&mut self, inst: Id, depth: u32) {
        // A phi uses its operands at the ends of other blocks.
        if self.program[inst].op == Op::Phi || depth == MAX_DEPTH {
            return;
        }
        for index in 0..self.program.arg_count(inst) {
            let Some(handle) = self.program.id_at(inst, index) else { continue };
            if is_stray(self.program, handle, self.position) {
                let copy = self.copy(handle, depth);
                self.program.set_id_at(inst, index, copy);
            }
        }
    }

    fn copy(&mut self, handle: Id, depth: u32) -> Id {
        if let Some(&copy) = self.copies.get(&handle) {
            return copy;
        }

        // The copy's own operands may be handles too, as those of an `OpSampledImage` are.
        let copy = self.program.duplicate(handle);
        self.program[copy].block = self.position;
        self.copies.insert(handle, copy);
        self.copy_operands(copy, depth + 1);
        self.out.push(copy);
        copy
    }
}

/// Removes those of the handles that nothing uses any more, and those that only they used.
fn drop_unused(program: &Program, function: &mut Function, handles: FxHashSet<Id>) {
    let mut uses: FxHashMap<Id, u32> = handles.into_iter().map(|handle| (handle, 0)).collect();
    function.visit_code(|inst| {
        if program.takes_only_numbers(inst) {
            return;
        }
        for operand in program.ids(inst).filter(|&operand| holds_handles(program, operand)) {
            uses.entry(operand).and_modify(|count| *count += 1);
        }
    });

    // A value comes before its uses, so going backwards meets the uses first.
    for block in function.blocks.iter_mut().rev() {
        block.insts.reverse();
        block.retain(|inst| {
            let is_unused = holds_handles(program, inst) && uses.get(&inst) == Some(&0);
            if is_unused {
                for operand in program.ids(inst) {
                    uses.entry(operand).and_modify(|count| *count -= 1);
                }
            }
            !is_unused
        });
        block.insts.reverse();
    }
}
