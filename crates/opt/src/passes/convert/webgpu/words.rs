//! Rewrites the accesses to blocks whose members have moved, or have become arrays of words.

use rustc_hash::FxHashMap;
use spirant_spirv::{Op, StorageClass};

use super::super::code::{Budget, Emitter, Fate, described, refuse, rewrite_code};
use super::blocks::{Block, Space};
use super::layout::{Layouts, Placement, array_stride};
use super::signs::cast;
use crate::error::Result;
use crate::ir::{Arg, Id, NONE, Program};

/// The limit of SPIR-V §2.17 on the nesting of structures, which also bounds the recursion here.
const MAX_DEPTH: u32 = 255;

/// What a pointer into an array of words stands for.
#[derive(Clone, Copy)]
struct Place {
    variable: Id,
    /// The member of its block that is the array.
    member: u32,
    is_uniform: bool,
    ty: Id,
    /// In words from the start of the array: a number, and a value or `NONE`.
    offset: u32,
    computed: Id,
    /// That of the innermost member around it.
    placement: Placement,
    /// The bytes between components, if it is a column of a row-major matrix.
    component_stride: Option<u32>,
}

struct Rewriter<'a> {
    layouts: &'a Layouts,
    blocks: &'a FxHashMap<Id, Block>,
    places: FxHashMap<Id, Place>,
    budget: Budget,
}

pub fn rewrite_accesses(
    program: &mut Program,
    layouts: &Layouts,
    blocks: &FxHashMap<Id, Block>,
) -> Result<()> {
    let budget = Budget::new(program);
    let mut rewriter = Rewriter { layouts, blocks, places: FxHashMap::default(), budget };
    rewrite_code(program, |code, inst| rewriter.visit(code, inst))
}

fn cannot<T>(program: &Program, variable: Id, what: &str) -> Result<T> {
    let block = described(program, program.pointee(variable));
    refuse(format!("WebGPU lacks the layout of {block}, and {what}"))
}

impl Rewriter<'_> {
    fn visit(&mut self, code: &mut Emitter<'_>, inst: Id) -> Result<Fate> {
        let op = code.program[inst].op;
        let operands: Vec<Id> = code.program.ids(inst).collect();
        let Some(&pointer) = operands.first() else { return Ok(Fate::Stays) };
        if let Some(block) = self.blocks.get(&code.program.pointee(pointer)) {
            return self.enter(code, inst, block, &operands);
        }
        let Some(&place) = operands.iter().find_map(|id| self.places.get(id)) else {
            return Ok(Fate::Stays);
        };

        match (op, &operands[1..]) {
            (Op::AccessChain | Op::InBoundsAccessChain, indices) => {
                let reached = indices.iter().fold(place, |at, &index| self.select(code, at, index));
                self.places.insert(inst, reached);
            }
            (Op::Load, _) => {
                let value = self.load(code, place, 0)?;
                code.program.replace(inst, value);
            }
            (Op::Store, &[value, ..]) => self.store(code, place, value, 0)?,
            (Op::AtomicSMin | Op::AtomicSMax, _) => {
                return cannot(code.program, place.variable, "a signed minimum needs its type");
            }
            _ if op.name().is_some_and(|name| name.starts_with("OpAtomic")) => {
                self.atomic(code, inst, place, &operands)?;
            }
            _ => return cannot(code.program, place.variable, &format!("an {op} needs it")),
        }
        Ok(Fate::Goes)
    }

    /// For an instruction whose first operand is the variable of a block.
    fn enter(
        &mut self,
        code: &mut Emitter<'_>,
        inst: Id,
        block: &Block,
        operands: &[Id],
    ) -> Result<Fate> {
        let program = &mut *code.program;
        let variable = operands[0];
        let is_length = program[inst].op == Op::ArrayLength;
        let index = match program.args(inst).get(1) {
            Some(&Arg::Word(index)) if is_length => Some(index),
            _ if program.is_access_chain(inst) => {
                operands.get(1).and_then(|&id| program.index_value(id))
            }
            _ => None,
        };
        let members = self.layouts.members(program.pointee(variable));
        let found = index.and_then(|index| block.members.iter().zip(members).nth(index as usize));
        let Some((moved, &(ty, placement))) = found else {
            return cannot(program, variable, "the block is used as a whole");
        };

        let args = [variable.into(), Arg::Word(moved.index)];
        let Some(start) = moved.words_at else {
            if is_length {
                program.rewrite(inst, Op::ArrayLength, &args);
            } else {
                let index = program.uint_constant(moved.index);
                program.set_id_at(inst, 1, index);
            }
            return Ok(Fate::Stays);
        };

        let offset = (placement.offset - start) / 4;
        if is_length {
            let word = program[inst].ty;
            let before = program.uint_constant(offset);
            let stride = program.uint_constant(array_stride(program, ty) / 4);
            let all = code.emit_args(Op::ArrayLength, word, &args);
            let own = code.emit(Op::ISub, word, &[all, before]);
            code.program.rewrite(inst, Op::UDiv, &[own.into(), stride.into()]);
            return Ok(Fate::Stays);
        }

        let place = Place {
            variable,
            member: moved.index,
            is_uniform: block.space == Space::Uniform,
            ty,
            offset,
            computed: NONE,
            placement,
            component_stride: None,
        };
        if !placement.offset.is_multiple_of(4) {
            return cannot(program, variable, NARROW);
        }
        let reached = operands[2..].iter().fold(place, |at, &index| self.select(code, at, index));
        self.places.insert(inst, reached);
        Ok(Fate::Goes)
    }

    /// The part with a known index, and the words from one such part to the next.
    fn part(&self, program: &Program, whole: Place, index: u32) -> (Place, u32) {
        let ty = program.part_type(whole.ty, index);
        let mut part = Place { ty, component_stride: None, ..whole };
        let Placement { matrix_stride, is_row_major, .. } = whole.placement;
        let bytes = match program[whole.ty].op {
            Op::TypeStruct => {
                let member = self.layouts.members(whole.ty).get(index as usize);
                part.placement = member.map(|&(_, placement)| placement).unwrap_or_default();
                part.offset = whole.offset.wrapping_add(part.placement.offset / 4);
                return (part, 0);
            }
            Op::TypeMatrix if is_row_major => {
                part.component_stride = Some(matrix_stride);
                4
            }
            Op::TypeMatrix => matrix_stride,
            Op::TypeVector => whole.component_stride.unwrap_or(4),
            _ => array_stride(program, whole.ty),
        };
        part.offset = whole.offset.wrapping_add(index.wrapping_mul(bytes / 4));
        (part, bytes / 4)
    }

    fn select(&self, code: &mut Emitter<'_>, whole: Place, index: Id) -> Place {
        if let Some(known) = code.program.index_value(index) {
            return self.part(code.program, whole, known).0;
        }
        let (first, stride) = self.part(code.program, whole, 0);
        let word = code.program.unsigned_type(32);
        let stride = code.program.uint_constant(stride);
        let index = cast(code, index, word);
        let mut computed = code.emit(Op::IMul, word, &[index, stride]);
        if whole.computed != NONE {
            computed = code.emit(Op::IAdd, word, &[whole.computed, computed]);
        }
        Place { computed, ..first }
    }

    /// The pointer to the word of a scalar.
    fn word(&mut self, code: &mut Emitter<'_>, place: Place) -> Result<Id> {
        let program = &mut *code.program;
        if program.number_type(place.ty).is_none_or(|number| number.width != 32) {
            return cannot(program, place.variable, NARROW);
        }
        let word = program.unsigned_type(32);
        let class = program.storage(place.variable).unwrap_or(StorageClass::StorageBuffer);
        let ty = program.pointer_type(class, word);
        let mut operands = vec![place.variable, program.uint_constant(place.member)];

        // An element of a uniform block's array holds four words.
        let [offset, two, three, element, lane] =
            [place.offset, 2, 3, place.offset / 4, place.offset % 4]
                .map(|n| program.uint_constant(n));
        let is_known = place.computed == NONE;
        let position =
            if is_known { offset } else { code.emit(Op::IAdd, word, &[place.computed, offset]) };
        match (place.is_uniform, is_known) {
            (false, _) => operands.push(position),
            (true, true) => operands.extend([element, lane]),
            (true, false) => operands.extend([
                code.emit(Op::ShiftRightLogical, word, &[position, two]),
                code.emit(Op::BitwiseAnd, word, &[position, three]),
            ]),
        }
        Ok(code.emit(Op::AccessChain, ty, &operands))
    }

    /// How many parts a copy has to take apart, which is 0 for a scalar.
    fn count_parts(&mut self, program: &Program, place: Place, depth: u32) -> Result<u32> {
        let count = program.facts(place.ty).parts;
        if depth > MAX_DEPTH || !self.budget.spend(4 * count as usize) {
            return cannot(program, place.variable, "a member is too large to be copied in words");
        }
        Ok(count)
    }

    fn load(&mut self, code: &mut Emitter<'_>, place: Place, depth: u32) -> Result<Id> {
        let mut parts = Vec::new();
        for index in 0..self.count_parts(code.program, place, depth)? {
            let (part, _) = self.part(code.program, place, index);
            parts.push(self.load(code, part, depth + 1)?);
        }
        if !parts.is_empty() {
            return Ok(code.emit(Op::CompositeConstruct, place.ty, &parts));
        }
        let pointer = self.word(code, place)?;
        let word = code.emit(Op::Load, code.program.pointee(pointer), &[pointer]);
        Ok(cast(code, word, place.ty))
    }

    fn store(&mut self, code: &mut Emitter<'_>, place: Place, value: Id, depth: u32) -> Result<()> {
        let count = self.count_parts(code.program, place, depth)?;
        for index in 0..count {
            let (part, _) = self.part(code.program, place, index);
            let own = code.extract(value, index);
            self.store(code, part, own, depth + 1)?;
        }
        if count == 0 {
            let pointer = self.word(code, place)?;
            let word = cast(code, value, code.program.pointee(pointer));
            code.emit(Op::Store, NONE, &[pointer, word]);
        }
        Ok(())
    }

    fn atomic(&mut self, code: &mut Emitter<'_>, inst: Id, place: Place, old: &[Id]) -> Result<()> {
        let op = code.program[inst].op;
        let pointer = self.word(code, place)?;
        let word = code.program.pointee(pointer);

        // The pointer, the scope and the semantics come before the values.
        let first_value = if op == Op::AtomicCompareExchange { 4 } else { 3 };
        let mut operands = vec![pointer];
        for (position, &operand) in old.iter().enumerate().skip(1) {
            operands.push(if position < first_value { operand } else { cast(code, operand, word) });
        }
        if op == Op::AtomicStore {
            code.emit(op, NONE, &operands);
        } else {
            let result = code.emit(op, word, &operands);
            let result = cast(code, result, place.ty);
            code.program.replace(inst, result);
        }
        Ok(())
    }
}

const NARROW: &str = "only numbers of 32 bits can be read from it as words";
