//! Removes what no side effect depends on: values, lanes of vectors, stores to variables that
//! nothing reads, and whole selections and loops.
//!
//! Liveness spreads from side effects to operands, from an instruction to the constructs around it,
//! and from a construct to the branches that leave it.

mod lanes;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirant_spirv::Op;

use crate::ir::operands::{OpCompositeInsert, OpStore};
use crate::ir::{Block, Cfg, Construct, Effect, Function, Id, Memory, Program, SideTable};
pub use lanes::LaneMask;
use lanes::{ALL, Operands, is_insertion_needed};

/// What may be removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    Everything,
    /// Instructions and constructs. A vector is needed whole or not at all.
    WholeValues,
    /// Arithmetic on scalars and vectors that only unused lanes depend on.
    Lanes,
    /// Only `OpCompositeInsert`.
    Insertions,
}

impl Removal {
    /// Whether a store may go.
    pub fn takes_stores(self) -> bool {
        matches!(self, Removal::Everything | Removal::WholeValues)
    }
}

/// Gives whether any construct was removed, which makes `cfg` stale. `needed` is room to work in.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    removal: Removal,
    needed: &mut SideTable<LaneMask>,
) -> bool {
    program.place(function);
    needed.clear();
    let count = function.blocks.len();
    let mut marker = Marker {
        program,
        function,
        cfg,
        removal,
        needed,
        pending: Vec::new(),
        stores: FxHashMap::default(),
        is_reached: vec![false; count],
        is_construct_live: vec![false; count],
        exits_within: vec![SmallVec::new(); count],
    };
    if removal.takes_stores() {
        marker.seed();
    } else {
        marker.seed_all_but_candidates();
    }
    while let Some(item) = marker.pending.pop() {
        match item {
            Item::Value(inst) => marker.operands(inst),
            Item::Construct(header) => marker.construct(header as usize),
        }
    }

    let is_construct_live = marker.is_construct_live;
    let mut has_changed = false;
    for (block, is_live) in function.blocks.iter_mut().zip(is_construct_live) {
        block.insts.retain(|&inst| sweep(program, needed, removal, inst));
        // A dead construct is skipped, and the next arranging drops its blocks.
        if !is_live && let Some(header) = block.header.take() {
            program.jump(block.exit, header.merge);
            has_changed = true;
        }
    }
    has_changed
}

/// What has been found to be needed, and has not yet passed that on.
enum Item {
    Value(Id),
    /// The position of its header.
    Construct(u32),
}

struct Marker<'a> {
    program: &'a Program,
    function: &'a Function,
    cfg: &'a Cfg,
    removal: Removal,
    /// The lanes that are needed of each live instruction.
    needed: &'a mut SideTable<LaneMask>,
    pending: Vec<Item>,
    /// The stores to each local variable, which live if it does.
    stores: FxHashMap<Id, SmallVec<[Id; 4]>>,
    /// For each block, whether control has to get there.
    is_reached: Vec<bool>,
    is_construct_live: Vec<bool>,
    /// For each header, the conditional branches right inside it that have no merge of their own.
    exits_within: Vec<SmallVec<[Id; 2]>>,
}

impl Marker<'_> {
    /// Finds what is needed for its own sake.
    fn seed(&mut self) {
        for (position, block) in self.function.blocks.iter().enumerate() {
            for &inst in &block.insts {
                match self.program.effect(inst) {
                    Effect::Other => self.need(inst, ALL),
                    Effect::Load if self.program.accessed_memory(inst) == Memory::Shared => {
                        self.need(inst, ALL)
                    }
                    Effect::Store => self.seed_store(inst),
                    _ => {}
                }
            }
            self.seed_exit(position, block);
        }
    }

    /// Keeps all control flow, and every instruction that is not of the kind to be removed.
    fn seed_all_but_candidates(&mut self) {
        let program = self.program;
        let removal = self.removal;
        let is_candidate = |inst: Id| match (program.effect(inst), program[inst].op) {
            (Effect::Debug, _) | (_, Op::CompositeInsert) => true,
            (Effect::Pure, _) => removal == Removal::Lanes && program.facts_of(inst).lanes > 0,
            _ => false,
        };

        self.is_construct_live.fill(true);
        for inst in self.function.code().filter(|&inst| !is_candidate(inst)) {
            self.need(inst, ALL);
        }
    }

    fn seed_store(&mut self, store: Id) {
        let program = self.program;
        let root = program.root(program.get(store, OpStore::POINTER));
        let is_local = program[root].op == Op::Variable && !program[root].is_global;
        if is_local && program.accessed_memory(store) != Memory::Shared {
            self.stores.entry(root).or_default().push(store);
        } else {
            self.need(store, ALL);
        }
    }

    fn seed_exit(&mut self, position: usize, block: &Block) {
        let is_structured = self.program.traits.is_shader;
        if let Some(header) = block.header {
            // A construct can be skipped only if control is sure to come out at its merge block.
            if !is_structured || self.program.position(header.merge).is_none() {
                self.need_construct(position as u32);
            }
            return;
        }

        match (self.cfg.succs(position).len(), self.cfg.nests[position].parent) {
            (1, _) if self.program[block.exit].op == Op::Branch => {}
            // A conditional break or continue lives as long as the construct around it does.
            (1.., Some(parent)) if is_structured => {
                self.exits_within[parent as usize].push(block.exit)
            }
            _ => self.need(block.exit, ALL),
        }
    }

    #[inline]
    fn need(&mut self, inst: Id, lanes: LaneMask) {
        let row = &self.program[inst];
        let is_in_function = (row.block as usize) < self.is_reached.len() && !row.is_global;
        let old = self.needed.get(inst).unwrap_or(0);
        if lanes & !old != 0 && is_in_function {
            self.needed.set(inst, old | lanes);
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
            // The header of a loop runs on every trip, so it is part of its own construct.
            if self.function.blocks[block as usize].is_loop() {
                self.need_construct(block);
            }
        }
    }

    /// Control has to get to a block by the edges that it takes now.
    fn need_edges_into(&mut self, block: usize) {
        for &pred in self.cfg.preds(block) {
            self.need_block(pred);
            if self.function.blocks[pred as usize].header.is_some() {
                self.need_construct(pred);
            }
        }
    }

    /// A live construct needs its own branch, and every way of leaving or continuing it.
    fn construct(&mut self, position: usize) {
        let block = &self.function.blocks[position];
        self.need(block.exit, ALL);
        for exit in std::mem::take(&mut self.exits_within[position]) {
            self.need(exit, ALL);
        }
        for label in block.header.iter().flat_map(|header| header.labels()) {
            if let Some(target) = self.program.position(label) {
                self.need_edges_into(target);
            }
        }

        // A case that falls into the next one may do so from within a construct.
        if block.heads(Construct::Switch) {
            for &case in self.cfg.succs(position) {
                self.need_edges_into(case as usize);
            }
        }
    }

    /// A live instruction needs its block and its operands.
    fn operands(&mut self, inst: Id) {
        let program = self.program;
        let block = program[inst].block;
        let lanes = self.needed.get(inst).unwrap_or(ALL);
        self.need_block(block);
        match program[inst].op {
            Op::Variable => {
                for store in self.stores.remove(&inst).into_iter().flatten() {
                    self.need(store, ALL);
                }
            }
            // Which value a phi has depends on the way by which control came.
            Op::Phi => self.need_edges_into(block as usize),
            _ => {}
        }

        let least = if self.removal == Removal::WholeValues { ALL } else { 0 };
        let mut operands = Operands::of(inst, lanes);
        while let Some(operand) = operands.next_local(program) {
            self.need(operand.id, operand.lanes | least);
        }
    }
}

/// Whether an instruction stays. If so, the operands that it does not depend on become undefined.
#[inline]
fn sweep(program: &mut Program, needed: &SideTable<LaneMask>, removal: Removal, inst: Id) -> bool {
    let is_dead = |program: &Program, id: Id| {
        !needed.contains(id) && !program[id].is_global && program[id].op != Op::FunctionParameter
    };
    let Some(lanes) = needed.get(inst) else {
        // What a debugger is told keeps nothing alive, and stays as long as its operands do.
        return program.effect(inst) == Effect::Debug
            && program.ids(inst).all(|id| !is_dead(program, id));
    };

    // Only these three can be needed while one of their operands is not.
    match program[inst].op {
        Op::CompositeInsert if !is_insertion_needed(program, inst, lanes) => {
            let base = program.get(inst, OpCompositeInsert::COMPOSITE);
            let base = if is_dead(program, base) { program.undef(program[inst].ty) } else { base };
            program.replace(inst, base);
            return false;
        }
        Op::CompositeInsert | Op::CompositeConstruct | Op::VectorShuffle => {}
        _ => return true,
    }

    let mut operands = Operands::of(inst, lanes);
    while let Some(operand) = operands.next_local(program) {
        if operand.lanes == 0 && (removal == Removal::Everything || is_dead(program, operand.id)) {
            let undefined = program.undef(program[operand.id].ty);
            program.set_id_at(inst, operand.index, undefined);
        }
    }
    true
}
