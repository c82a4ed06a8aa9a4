//! Which lanes of its operands an instruction depends on, given the lanes that are needed of it.

use spirant_spirv::{GLSLstd450 as Glsl, Op, OpTraits};

use crate::ir::operands::{OpCompositeExtract, OpCompositeInsert, OpVectorShuffle};
use crate::ir::{ExtSet, Id, Program};

/// A bit for each lane of a vector. For any other value, only whether it is 0 counts.
pub type LaneMask = u16;

pub const ALL: LaneMask = LaneMask::MAX;

/// A longer vector is needed whole or not at all.
const MAX_LANES: u32 = LaneMask::BITS;

/// An operand that is a value of the function, and what is needed of it.
pub struct Needed {
    pub id: Id,
    pub index: usize,
    pub lanes: LaneMask,
}

/// Goes through the operands of an instruction. It does not hold the program, which may be changed
/// between two of them.
pub struct Operands {
    inst: Id,
    /// What is needed of the instruction itself.
    lanes: LaneMask,
    next_index: usize,
    /// How many lanes the earlier operands have together.
    next_lane: u32,
}

impl Operands {
    #[inline]
    pub fn of(inst: Id, lanes: LaneMask) -> Operands {
        Operands { inst, lanes, next_index: 0, next_lane: 0 }
    }

    /// The next operand that is neither a literal, a global nor a label.
    #[inline(always)]
    pub fn next_local(&mut self, program: &Program) -> Option<Needed> {
        loop {
            let index = self.next_index;
            let arg = *program.args(self.inst).get(index)?;
            self.next_index += 1;
            let Some(id) = program.id_of(arg) else { continue };

            let length = program.vector_length(id);
            let first_lane = self.next_lane;
            self.next_lane = first_lane.saturating_add(length.max(1));
            if !program[id].is_global && program[id].op != Op::Label {
                let lanes = self.needed(program, index, first_lane, length).unwrap_or(ALL);
                return Some(Needed { id, index, lanes });
            }
        }
    }

    /// The lanes that are needed of an operand, or `None` for all. `length` is 0 unless it is a
    /// vector.
    #[inline]
    fn needed(
        &self,
        program: &Program,
        index: usize,
        first_lane: u32,
        length: u32,
    ) -> Option<LaneMask> {
        let Operands { inst, lanes, .. } = *self;
        let own_length = program.vector_length(inst);
        if length > MAX_LANES || own_length > MAX_LANES {
            return None;
        }

        let whole_if_needed = |lane: u32| if lanes & bit(lane) != 0 { ALL } else { 0 };
        match program[inst].op {
            Op::CompositeExtract if length > 0 => {
                program.item(inst, OpCompositeExtract::INDEXES, 0).map(bit)
            }
            _ if own_length == 0 => None,
            Op::CompositeInsert => {
                let inserted = program.item(inst, OpCompositeInsert::INDEXES, 0)?;
                if index == OpCompositeInsert::OBJECT.index() {
                    Some(whole_if_needed(inserted))
                } else {
                    Some(lanes & first(own_length) & !bit(inserted))
                }
            }
            Op::CompositeConstruct if length == 0 => Some(whole_if_needed(first_lane)),
            Op::CompositeConstruct => Some(lanes.unbounded_shr(first_lane) & first(length)),
            Op::VectorShuffle => {
                // A selector counts the lanes of both vectors in one run. One that names a lane of
                // the other vector falls outside the mask.
                let mut selected = 0;
                for (lane, selector) in (0..).zip(program.list(inst, OpVectorShuffle::COMPONENTS)) {
                    if lanes & bit(lane) != 0 {
                        selected |= bit(selector.wrapping_sub(first_lane));
                    }
                }
                Some(selected & first(length))
            }
            _ if length == own_length && works_by_lane(program, inst) => Some(lanes),
            _ => None,
        }
    }
}

/// Whether an instruction may depend on only some lanes of an operand. If not, [`Operands`] gives
/// all lanes of each.
#[inline]
pub fn may_pick_lanes(op: Op, lanes: LaneMask) -> bool {
    lanes != ALL || matches!(op, Op::CompositeExtract | Op::CompositeInsert | Op::VectorShuffle)
}

/// Whether the value that an `OpCompositeInsert` inserts is among these lanes of its result.
pub fn is_insertion_needed(program: &Program, insert: Id, lanes: LaneMask) -> bool {
    Operands::of(insert, lanes).needed(program, OpCompositeInsert::OBJECT.index(), 0, 0) != Some(0)
}

/// The mask of one lane. It is empty for a lane that no vector has.
#[inline]
fn bit(lane: u32) -> LaneMask {
    1_u16.unbounded_shl(lane)
}

/// The mask of the lanes below `count`.
#[inline]
fn first(count: u32) -> LaneMask {
    bit(count).wrapping_sub(1)
}

fn works_by_lane(program: &Program, inst: Id) -> bool {
    match program.extended(inst) {
        Some((ExtSet::Glsl, number)) => Glsl(number).has(OpTraits::LANE_WISE),
        _ => program[inst].op.has(OpTraits::LANE_WISE),
    }
}
