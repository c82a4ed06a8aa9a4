//! Finds what is needed.
//!
//! One walk goes backwards through the function, and so meets most uses before what they use. Only
//! what turns out to be needed after the walk has passed it goes by way of a list.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirant_spirv::Op;

use super::Removal;
use super::lanes::{ALL, LaneMask, Operands, may_pick_lanes};
use crate::ir::operands::OpStore;
use crate::ir::{Block, Cfg, Construct, Effect, Function, Id, Program, SideTable};

/// What is known of an instruction.
#[derive(Clone, Copy, Default)]
pub struct Need {
    /// It is dead if no lane is needed.
    pub lanes: LaneMask,
    /// Whether the walk has passed it. That never happens to what is not in the function.
    is_passed: bool,
}

/// What is known of a block.
#[derive(Clone, Copy, Default)]
pub struct BlockNeed {
    /// Whether the construct that it heads has to stay.
    pub is_construct_live: bool,
    /// Whether control has to get there.
    is_reached: bool,
    /// The conditional branches right inside a construct that have no merge of their own are a
    /// chain. Its header has the position of the first, and each has that of the next.
    first_exit: Option<u32>,
    next_exit: Option<u32>,
}

/// Fills `needs`, and gives what is needed of each block.
pub fn mark(
    program: &Program,
    function: &Function,
    cfg: &Cfg,
    removal: Removal,
    needs: &mut SideTable<Need>,
) -> Vec<BlockNeed> {
    needs.clear_for(program);
    let blank = BlockNeed { is_construct_live: !removal.takes_stores(), ..BlockNeed::default() };
    let mut marker = Marker {
        program,
        function,
        cfg,
        removal,
        needs,
        blocks: vec![blank; function.blocks.len()],
        pending: Vec::new(),
        stores: FxHashMap::default(),
    };

    for (position, block) in function.blocks.iter().enumerate() {
        marker.seed_exit(position, block);
    }
    for block in function.blocks.iter().rev() {
        marker.follow_up();
        marker.pass_exit(block.exit);
        for &inst in block.insts.iter().rev() {
            marker.pass(inst);
        }
    }
    marker.follow_up();
    marker.blocks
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
    needs: &'a mut SideTable<Need>,
    blocks: Vec<BlockNeed>,
    pending: Vec<Item>,
    /// The stores to each local variable that is not known to be needed. They live if it does.
    stores: FxHashMap<Id, SmallVec<[Id; 4]>>,
}

impl Marker<'_> {
    fn seed_exit(&mut self, position: usize, block: &Block) {
        // A pass for lanes keeps all control flow.
        if !self.removal.takes_stores() {
            return self.need(block.exit, ALL);
        }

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
                let next = self.blocks[parent as usize].first_exit.replace(position as u32);
                self.blocks[position].next_exit = next;
            }
            _ => self.need(block.exit, ALL),
        }
    }

    fn follow_up(&mut self) {
        while let Some(item) = self.pending.pop() {
            match item {
                Item::Value(inst) => self.spread(inst, self.lanes(inst)),
                Item::Construct(header) => self.construct(header as usize),
            }
        }
    }

    #[inline]
    fn lanes(&self, inst: Id) -> LaneMask {
        self.needs.get(inst).unwrap_or_default().lanes
    }

    fn pass_exit(&mut self, exit: Id) {
        let lanes = self.lanes(exit);
        self.needs.set(exit, Need { lanes, is_passed: true });
        if lanes != 0 {
            self.spread(exit, lanes);
        }
    }

    #[inline(always)]
    fn pass(&mut self, inst: Id) {
        let mut lanes = self.lanes(inst);
        if lanes != ALL && self.has_to_stay(inst) {
            lanes = ALL;
        }
        self.needs.set(inst, Need { lanes, is_passed: true });
        if lanes != 0 {
            self.spread(inst, lanes);
        }
    }

    /// Whether an instruction is needed although nothing may use its result.
    #[inline]
    fn has_to_stay(&mut self, inst: Id) -> bool {
        let program = self.program;
        match (program.effect(inst), self.removal) {
            (Effect::Debug, _) => false,
            (Effect::Pure, Removal::Lanes) if program.facts_of(inst).lanes > 0 => false,
            (_, Removal::Lanes | Removal::Insertions) => program[inst].op != Op::CompositeInsert,
            (Effect::Other, _) => true,
            (Effect::Load, _) => program.is_shared_access(inst),
            (Effect::Store, _) => self.has_store_to_stay(inst),
            _ => false,
        }
    }

    /// A store to a local variable that is not needed so far waits for that.
    fn has_store_to_stay(&mut self, store: Id) -> bool {
        let program = self.program;
        let root = program.root(program.get(store, OpStore::POINTER));
        let is_local = program[root].op == Op::Variable && !program[root].is_global;
        let waits = is_local && self.lanes(root) == 0 && !program.is_shared_access(store);
        if waits {
            self.stores.entry(root).or_default().push(store);
        }
        !waits
    }

    #[inline(always)]
    fn need(&mut self, inst: Id, lanes: LaneMask) {
        let old = self.needs.get(inst).unwrap_or_default();
        self.needs.set(inst, Need { lanes: old.lanes | lanes, ..old });
        if old.is_passed && lanes & !old.lanes != 0 {
            self.pending.push(Item::Value(inst));
        }
    }

    fn need_construct(&mut self, header: u32) {
        if !std::mem::replace(&mut self.blocks[header as usize].is_construct_live, true) {
            self.pending.push(Item::Construct(header));
        }
    }

    /// Control has to get to a block.
    #[inline(always)]
    fn need_block(&mut self, block: u32) {
        if !std::mem::replace(&mut self.blocks[block as usize].is_reached, true) {
            self.need_constructs_around(block);
        }
    }

    fn need_constructs_around(&mut self, block: u32) {
        if let Some(parent) = self.cfg.nests[block as usize].parent {
            self.need_construct(parent);
        }
        // The header of a loop runs on every trip, so it is part of its own construct.
        if self.function.blocks[block as usize].is_loop() {
            self.need_construct(block);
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
        let mut next = self.blocks[position].first_exit;
        while let Some(leaving) = next {
            self.need(self.function.blocks[leaving as usize].exit, ALL);
            next = self.blocks[leaving as usize].next_exit;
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
    #[inline(always)]
    fn spread(&mut self, inst: Id, lanes: LaneMask) {
        let program = self.program;
        let row = &program[inst];
        self.need_block(row.block);
        match row.op {
            Op::Variable => self.need_stores(inst),
            // Which value a phi has depends on the way by which control came.
            Op::Phi => self.need_edges_into(row.block as usize),
            _ => {}
        }

        if may_pick_lanes(row.op, lanes) && self.removal != Removal::WholeValues {
            return self.need_lanes(inst, lanes);
        }
        for operand in program.ids(inst) {
            self.need(operand, ALL);
        }
    }

    fn need_stores(&mut self, variable: Id) {
        for store in self.stores.remove(&variable).into_iter().flatten() {
            self.need(store, ALL);
        }
    }

    fn need_lanes(&mut self, inst: Id, lanes: LaneMask) {
        let mut operands = Operands::of(inst, lanes);
        while let Some(operand) = operands.next_local(self.program) {
            self.need(operand.id, operand.lanes);
        }
    }
}
