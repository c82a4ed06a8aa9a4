//! What is known of a local variable, and which variables each kind of promotion takes.

use spirant_spirv::Op;

use crate::ir::{Cfg, Id, NONE, Program};

/// A variable is split only if its parts, times its accesses to more than one part, stay below
/// this.
const MAX_SPLIT_COST: u32 = 1 << 14;
const MAX_SPLIT_PARTS: u32 = 1 << 12;
const MAX_SPLIT_DEPTH: u32 = 32;

/// Which variables are taken, and what becomes of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Promotion {
    /// Every variable that can, becomes values.
    Everything,
    /// The same with images, samplers and pointers, although no phi may merge those. An HLSL
    /// compiler counts on such phis to go away.
    EverythingWithHandles,
    /// The variables without access chains become values.
    WholeVariables,
    /// Those of them that are stored once do, which takes no phi.
    StoredOnce,
    /// A structure or an array with at most this many parts becomes several variables.
    Parts(u32),
    /// Variables stay, and are loaded and stored whole in place of their access chains.
    AccessChains,
    /// Copies of read-only memory go.
    Copies,
    /// Variables stay, and a load takes what its block is known to have put there.
    WithinBlocks,
}

impl Promotion {
    /// Whether slots are variables, and not values.
    pub fn keeps_memory(self) -> bool {
        matches!(self, Promotion::Parts(_) | Promotion::AccessChains)
    }
}

/// A local variable.
#[derive(Default)]
pub struct Variable {
    pub id: Id,
    /// The type of what it holds.
    pub ty: Id,
    /// Its `DebugDeclare`, or `NONE`.
    pub declare: Id,
    /// A block that dominates every access, and in which the variable is stored or undefined before
    /// it is read.
    pub home: u32,
    /// Its first use and the block of that, if that stores all of it and dominates the others. An
    /// initializer makes the variable itself that store.
    pub first_store: Option<(Id, u32)>,
    pub store_count: u32,
    pub is_read: bool,
    /// Whether a pointer into it is used for anything but loads, stores and access chains.
    pub escapes: bool,
    /// Whether it is indexed in a way that values cannot be.
    pub is_indexed: bool,
    /// Whether a lane of a vector in it is chosen by a value that is not constant.
    pub has_computed_lane: bool,
    pub has_chain: bool,
    pub has_partial_store: bool,
    /// How many loads and stores take a whole structure or array of it.
    pub aggregate_accesses: u32,
    /// Whether its accesses are rewritten in terms of slots.
    pub is_promoted: bool,
    /// Whether its parts have slots of their own.
    pub is_split: bool,
    pub first_slot: u32,
}

impl Variable {
    /// Whether it holds one value throughout.
    pub fn is_stored_once(&self) -> bool {
        self.store_count == 1 && self.first_store.is_some() && !self.escapes
    }

    /// A use in a block that the first store does not dominate may see the variable without it.
    #[inline]
    pub fn note_use(&mut self, cfg: &Cfg, position: u32) {
        self.first_store = self.first_store.filter(|&(_, block)| cfg.dominates(block, position));
    }

    /// Works out what becomes of it, once all its uses are known.
    pub fn decide(&mut self, program: &Program, promotion: Promotion) {
        let ty = self.ty;
        let facts = program.facts(ty);
        if let Some((_, block)) = self.first_store {
            self.home = block;
        }
        let can_split = self.has_chain
            && facts.leaves <= MAX_SPLIT_PARTS
            && facts.depth <= MAX_SPLIT_DEPTH
            && facts.leaves.saturating_mul(self.aggregate_accesses + 1) <= MAX_SPLIT_COST;
        // What is stored once needs no phi, so it may also be a handle or a pointer.
        let needs_no_plain_type =
            self.is_stored_once() || promotion == Promotion::EverythingWithHandles;
        let can_be_value = facts.is_plain || needs_no_plain_type && !facts.is_storage_only;

        let is_wanted = match promotion {
            Promotion::Everything | Promotion::EverythingWithHandles => {
                self.is_split = can_split && !self.is_stored_once();
                // Each insertion into a large array that stayed whole would copy it.
                can_be_value && (self.is_split || !self.has_partial_store)
            }
            Promotion::WholeVariables => can_be_value && !self.has_chain,
            Promotion::StoredOnce => can_be_value && !self.has_chain && self.is_stored_once(),
            Promotion::Parts(most) => {
                let is_aggregate = matches!(program[ty].op, Op::TypeStruct | Op::TypeArray);
                self.is_split = can_split && is_aggregate && (1..=most).contains(&facts.parts);
                // A variable that a debugger knows of has to stay.
                self.is_split && self.declare == NONE
            }
            Promotion::AccessChains => facts.is_plain && self.has_chain && !self.has_computed_lane,
            Promotion::Copies | Promotion::WithinBlocks => false,
        };
        let needs_memory = self.escapes || self.is_indexed || facts.is_shared;
        self.is_promoted = ty != NONE && is_wanted && !needs_memory;
    }
}
