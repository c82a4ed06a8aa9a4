//! Removes what no side effect depends on: values, lanes of vectors, stores to variables that
//! nothing reads, and whole selections and loops.
//!
//! Liveness spreads from side effects to operands, from an instruction to the constructs around it,
//! and from a construct to the branches that leave it. A value's mark is the mask of its lanes that
//! are needed.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirant_spirv::{GLSLstd450 as Glsl, Op};

use crate::ir::{Cfg, Construct, Effect, ExtSet, Function, Id, Memory, NONE, Program};

const ALL: u32 = u32::MAX;

/// Whether any construct was removed, which makes `cfg` stale.
pub fn run(program: &mut Program, function: &mut Function, cfg: &Cfg) -> bool {
    program.place(function);
    program.clear_marks();
    let count = function.blocks.len();
    let mut marker = Marker {
        program,
        function,
        cfg,
        pending: Vec::new(),
        stores: FxHashMap::default(),
        is_reached: vec![false; count],
        is_construct_live: vec![false; count],
        children: vec![SmallVec::new(); count],
    };
    marker.seed();
    while let Some(item) = marker.pending.pop() {
        match item {
            Item::Value(inst) => marker.operands(inst),
            Item::Construct(header) => marker.construct(header as usize),
        }
    }

    let is_construct_live = marker.is_construct_live;
    let mut has_changed = false;
    for (block, is_live) in function.blocks.iter_mut().zip(is_construct_live) {
        block.insts.retain(|&inst| sweep(program, inst));
        if let Some(header) = block.header.take_if(|_| !is_live) {
            program.jump(block.exit, header.merge);
            has_changed = true;
        }
    }
    has_changed
}

enum Item {
    Value(Id),
    Construct(u32),
}

struct Marker<'a> {
    program: &'a mut Program,
    function: &'a Function,
    cfg: &'a Cfg,
    pending: Vec<Item>,
    /// The stores to each local variable, which live if it does.
    stores: FxHashMap<Id, SmallVec<[Id; 4]>>,
    is_reached: Vec<bool>,
    is_construct_live: Vec<bool>,
    /// For each header, the conditional branches right inside it that have no merge of their own.
    children: Vec<SmallVec<[Id; 2]>>,
}

impl Marker<'_> {
    fn seed(&mut self) {
        for (position, block) in self.function.blocks.iter().enumerate() {
            for &inst in &block.insts {
                let program = &*self.program;
                let is_needed = match program.effect(inst) {
                    Effect::Other => true,
                    Effect::Load => program.accessed_memory(inst) == Memory::Shared,
                    Effect::Store => {
                        let root = program.root(program.id(inst, 0));
                        let is_local = program[root].op == Op::Variable && !program[root].is_global;
                        let waits = is_local && program.accessed_memory(inst) != Memory::Shared;
                        if waits {
                            self.stores.entry(root).or_default().push(inst);
                        }
                        !waits
                    }
                    _ => false,
                };
                if is_needed {
                    self.need(inst, ALL);
                }
            }

            let parent = self.cfg.nests[position].parent;
            let is_shader = self.program.traits.is_shader;
            match (block.header, self.cfg.succs(position).len(), parent) {
                (Some(header), ..)
                    if !is_shader || self.program.position(header.merge).is_none() =>
                {
                    self.need_construct(position as u32);
                }
                (Some(_), ..) | (None, 1, _)
                    if self.program[block.exit].op == Op::Branch || block.header.is_some() => {}
                (None, 1.., Some(parent)) if is_shader => {
                    self.children[parent as usize].push(block.exit)
                }
                _ => self.need(block.exit, ALL),
            }
        }
    }

    #[inline]
    fn need(&mut self, inst: Id, lanes: u32) {
        let old = self.program.mark(inst).unwrap_or(0);
        if lanes & !old != 0
            && self.program[inst].block < self.is_reached.len() as u32
            && !self.program[inst].is_global
        {
            self.program.set_mark(inst, old | lanes);
            self.pending.push(Item::Value(inst));
        }
    }

    fn need_construct(&mut self, header: u32) {
        if !std::mem::replace(&mut self.is_construct_live[header as usize], true) {
            self.pending.push(Item::Construct(header));
        }
    }

    /// Control has to get to a block.
    #[inline]
    fn need_block(&mut self, block: u32) {
        if !std::mem::replace(&mut self.is_reached[block as usize], true) {
            if let Some(parent) = self.cfg.nests[block as usize].parent {
                self.need_construct(parent);
            }
            if self.function.blocks[block as usize].is_loop() {
                self.need_construct(block);
            }
        }
    }

    /// Control has to leave a block as it does now.
    fn need_edge(&mut self, block: u32) {
        self.need_block(block);
        if self.function.blocks[block as usize].header.is_some() {
            self.need_construct(block);
        }
    }

    fn construct(&mut self, position: usize) {
        let block = &self.function.blocks[position];
        self.need(block.exit, ALL);
        for exit in std::mem::take(&mut self.children[position]) {
            self.need(exit, ALL);
        }
        for label in block.header.iter().flat_map(|header| [header.merge, header.continue_target]) {
            let preds =
                self.program.position(label).map_or(&[][..], |target| self.cfg.preds(target));
            for &pred in preds {
                self.need_edge(pred);
            }
        }

        // A case that falls into the next one may do so from within a construct.
        if block.header.is_some_and(|header| header.kind == Construct::Switch) {
            let cfg = self.cfg;
            for &pred in cfg.succs(position).iter().flat_map(|&case| cfg.preds(case as usize)) {
                self.need_edge(pred);
            }
        }
    }

    fn operands(&mut self, inst: Id) {
        let op = self.program[inst].op;
        let block = self.program[inst].block;
        let lanes = self.program.mark(inst).unwrap_or(ALL);
        match op {
            // It is moved to the entry in the end.
            Op::Variable => {
                for store in self.stores.remove(&inst).into_iter().flatten() {
                    self.need(store, ALL);
                }
                self.need_block(block);
            }
            Op::Phi => {
                self.need_block(block);
                for &pred in self.cfg.preds(block as usize) {
                    self.need_edge(pred);
                }
            }
            _ => self.need_block(block),
        }

        let mut first_lane = 0;
        for index in 0..self.program.arg_count(inst) {
            let operand = self.program.id(inst, index);
            let length = self.program.vector_length(operand);
            if !self.program[operand].is_global && self.program[operand].op != Op::Label {
                self.need(
                    operand,
                    needed_lanes(self.program, inst, lanes, index, first_lane, length),
                );
            }
            first_lane = first_lane.saturating_add(length.max(1));
        }
    }
}

/// The lanes of an operand that some `lanes` of an instruction depend on. Earlier operands have
/// `first_lane` lanes.
#[inline]
fn needed_lanes(
    program: &Program,
    inst: Id,
    lanes: u32,
    index: usize,
    first_lane: u32,
    length: u32,
) -> u32 {
    let op = program[inst].op;
    let own_length = program.vector_length(inst);
    let bit = |lane: u32| 1_u32.checked_shl(lane).unwrap_or(0);
    let whole_if = |is_needed: bool| if is_needed { ALL } else { 0 };
    if length > 16 || own_length > 16 {
        return ALL;
    }

    match op {
        Op::CompositeExtract if length > 0 => bit(program.word(inst, 1)),
        _ if own_length == 0 => ALL,
        Op::CompositeInsert if index == 0 => whole_if(lanes & bit(program.word(inst, 2)) != 0),
        Op::CompositeInsert => lanes & (bit(own_length) - 1) & !bit(program.word(inst, 2)),
        Op::CompositeConstruct if length == 0 => whole_if(lanes & bit(first_lane) != 0),
        Op::CompositeConstruct => lanes.checked_shr(first_lane).unwrap_or(0) & (bit(length) - 1),
        Op::VectorShuffle => {
            let selected =
                (0..).zip(program.words(inst, 2)).filter(|&(lane, _)| lanes & bit(lane) != 0);
            selected.fold(0, |all, (_, lane)| all | bit(lane.wrapping_sub(first_lane)))
                & (bit(length) - 1)
        }
        _ if length == own_length && works_by_lane(program, inst) => lanes,
        _ => ALL,
    }
}

/// Whether each lane depends on that lane of the operands alone, and any value in it is harmless.
fn works_by_lane(program: &Program, inst: Id) -> bool {
    let op = program[inst].op;
    match program.extended(inst) {
        Some((ExtSet::Glsl, number)) => {
            (Glsl::Round..=Glsl::InverseSqrt).contains(&Glsl(number))
                || (Glsl::FMin..=Glsl::Fma).contains(&Glsl(number))
        }
        _ => {
            matches!(
                op,
                Op::Phi
                    | Op::FDiv
                    | Op::FMod
                    | Op::VectorTimesScalar
                    | Op::ConvertSToF
                    | Op::ConvertUToF
            ) || (Op::UConvert..=Op::FConvert).contains(&op)
                || (Op::SNegate..=Op::FMul).contains(&op)
                || (Op::IsNan..=Op::Not).contains(&op)
        }
    }
}

/// Whether an instruction stays. If so, the operands that it does not depend on become undefined.
#[inline]
fn sweep(program: &mut Program, inst: Id) -> bool {
    let is_dead = |program: &Program, id: Id| {
        program.mark(id).is_none()
            && !program[id].is_global
            && program[id].op != Op::FunctionParameter
    };

    let Some(lanes) = program.mark(inst) else {
        return program.effect(inst) == Effect::Debug
            && program.ids(inst).all(|id| !is_dead(program, id));
    };
    if !matches!(program[inst].op, Op::CompositeInsert | Op::CompositeConstruct | Op::VectorShuffle)
    {
        return true;
    }

    if program[inst].op == Op::CompositeInsert && needed_lanes(program, inst, lanes, 0, 0, 0) == 0 {
        let base = program.id(inst, 1);
        let base = if is_dead(program, base) { program.undef(program[inst].ty) } else { base };
        program.replace(inst, base);
        return false;
    }

    let mut first_lane = 0_u32;
    for index in 0..program.arg_count(inst) {
        let operand = program.id(inst, index);
        let length = program.vector_length(operand);
        if operand != NONE
            && !program[operand].is_global
            && needed_lanes(program, inst, lanes, index, first_lane, length) == 0
        {
            let undefined = program.undef(program[operand].ty);
            program.set_id(inst, index, undefined);
        }
        first_lane = first_lane.saturating_add(length.max(1));
    }
    true
}
