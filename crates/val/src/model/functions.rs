//! Entry points, functions and blocks.

use std::ops::Range;

use spirant_spirv::{ExecutionMode, ExecutionModel, Id, Instruction, Op, string_word_count};

use super::stages::Stages;

/// The execution modes of SPV_EXT_fragment_shader_interlock.
pub const INTERLOCK_MODES: &[ExecutionMode] = &[
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
    ExecutionMode::ShadingRateInterlockOrderedEXT,
    ExecutionMode::ShadingRateInterlockUnorderedEXT,
];

#[derive(Clone, Copy)]
pub struct EntryPoint<'a> {
    pub instruction: Instruction<'a>,
    pub stage: Stages,
    pub function: Id,
    /// The words of its name.
    pub name: &'a [u32],
    interface: &'a [u32],
}

impl<'a> EntryPoint<'a> {
    pub fn declared_by(instruction: Instruction<'a>) -> EntryPoint<'a> {
        // `OpConditionalEntryPointINTEL` has its condition first.
        let start = if instruction.op() == Op::EntryPoint { 1 } else { 2 };
        let stage = Stages::of(ExecutionModel(instruction.word(start)));
        let rest = instruction.words().get(start + 2..).unwrap_or_default();
        let (name, interface) = rest.split_at(string_word_count(rest).unwrap_or(0));
        EntryPoint { instruction, stage, function: instruction.id(start + 1), name, interface }
    }

    /// The variables that it lists.
    pub fn interface(&self) -> impl ExactSizeIterator<Item = Id> + Clone + use<'a> {
        self.interface.iter().map(|&word| Id(word))
    }
}

pub struct Function {
    pub id: Id,
    /// The index of its `OpFunction`.
    pub start: u32,
    /// Its run of `Context::blocks`.
    pub blocks: Range<u32>,
    /// Its run of `Context::callees`.
    pub callees: Range<usize>,
    /// The entry points that reach it.
    pub stages: Stages,
}

#[derive(Clone, Copy, Default)]
pub struct Block {
    pub label: Id,
    /// The index of its function.
    pub function: u32,
    /// The index of its last instruction.
    pub terminator: u32,
}
