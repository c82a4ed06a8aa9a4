//! Constants as numbers, and one instruction for each constant and simple type.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;
use spirant_spirv::Op;

use super::{Arg, Id, NONE, Notes, Program, id_args};

/// The numbers of a scalar, a vector or a matrix, as the constant evaluator takes them.
pub type Lanes = SmallVec<[u64; 4]>;

/// No vector or matrix that is folded has more numbers.
const MAX_LANES: u32 = 64;

impl Program {
    /// Whether a value is a constant that specialization cannot change.
    #[inline]
    pub fn is_constant(&self, value: Id) -> bool {
        matches!(
            self[value].op,
            Op::ConstantTrue
                | Op::ConstantFalse
                | Op::Constant
                | Op::ConstantComposite
                | Op::ConstantNull
        )
    }

    /// The bits of a constant scalar.
    #[inline]
    pub fn scalar_value(&self, value: Id) -> Option<u64> {
        let ty = self[value].ty;
        match self[value].op {
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse => Some(0),
            Op::ConstantNull
                if matches!(self[ty].op, Op::TypeBool | Op::TypeInt | Op::TypeFloat) =>
            {
                Some(0)
            }
            Op::Constant if (1..=64).contains(&self.word(ty, 0)) => {
                let bits = u64::from(self.word(value, 1)) << 32 | u64::from(self.word(value, 0));
                Some(bits & u64::MAX >> (64 - self.word(ty, 0)))
            }
            _ => None,
        }
    }

    /// A constant integer that is not negative, as an index or a length.
    #[inline]
    pub fn index_value(&self, value: Id) -> Option<u32> {
        let bits = self.scalar_value(value)?;
        let ty = self[value].ty;
        (self[ty].op == Op::TypeInt && bits >> (self.word(ty, 0).clamp(1, 64) - 1) == 0)
            .then_some(())?;
        bits.try_into().ok()
    }

    /// How many numbers a scalar, vector or matrix type has.
    pub fn lane_count(&self, ty: Id) -> Option<usize> {
        let facts = self.facts(ty);
        let count = match self[ty].op {
            Op::TypeMatrix => self.facts(self.id(ty, 0)).lanes.checked_mul(facts.parts)?,
            _ => facts.lanes,
        };
        (facts.scalar.is_some() && (1..=MAX_LANES).contains(&count)).then_some(count as usize)
    }

    /// The numbers of a constant scalar, vector or matrix.
    pub fn lanes(&self, value: Id) -> Option<Lanes> {
        self.is_constant(value).then_some(())?;
        let count = self.lane_count(self[value].ty)?;
        let mut lanes = Lanes::new();
        self.push_lanes(value, 2, &mut lanes)?;
        (lanes.len() == count).then_some(lanes)
    }

    fn push_lanes(&self, value: Id, depth: u32, lanes: &mut Lanes) -> Option<()> {
        match self[value].op {
            Op::ConstantComposite => {
                for id in self.ids(value) {
                    self.push_lanes(id, depth.checked_sub(1)?, lanes)?;
                }
            }
            Op::ConstantNull => {
                lanes.extend(std::iter::repeat_n(0, self.lane_count(self[value].ty)?))
            }
            _ => lanes.push(self.scalar_value(value)?),
        }
        Some(())
    }

    /// The number that a constant scalar or vector has in every lane.
    #[inline]
    pub fn splat_value(&self, value: Id) -> Option<u64> {
        match self[value].op {
            Op::ConstantComposite | Op::ConstantNull => {
                let lanes = self.lanes(value)?;
                lanes.iter().all(|&lane| lane == lanes[0]).then_some(lanes[0])
            }
            _ => self.scalar_value(value),
        }
    }

    /// The constant of a scalar, vector or matrix type with these numbers.
    pub fn constant(&mut self, ty: Id, lanes: &[u64]) -> Id {
        let bits = lanes.first().copied().unwrap_or(0);
        match self[ty].op {
            Op::TypeBool => {
                self.intern(if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, ty, &[])
            }
            Op::TypeVector | Op::TypeMatrix => {
                let part = self.id(ty, 0);
                let size = lanes.len() / self.word(ty, 1).max(1) as usize;
                let parts =
                    id_args(lanes.chunks(size.max(1)).map(|lanes| self.constant(part, lanes)));
                self.intern(Op::ConstantComposite, ty, &parts)
            }
            _ => self.intern(Op::Constant, ty, &self.literal(ty, bits)),
        }
    }

    /// The words of a number. One that is signed and narrower than a word is sign-extended.
    pub fn literal(&self, ty: Id, bits: u64) -> SmallVec<[Arg; 2]> {
        let width = self.word(ty, 0).clamp(1, 64);
        let top = bits << (64 - width);
        let is_signed = self[ty].op == Op::TypeInt && self.word(ty, 1) != 0;
        let bits =
            if is_signed { (top as i64 >> (64 - width)) as u64 } else { top >> (64 - width) };
        [bits as u32, (bits >> 32) as u32]
            .into_iter()
            .take(width.div_ceil(32) as usize)
            .map(Arg::Word)
            .collect()
    }

    /// The constant with one number in every lane.
    pub fn splat(&mut self, ty: Id, bits: u64) -> Option<Id> {
        let lanes: Lanes = std::iter::repeat_n(bits, self.lane_count(ty)?).collect();
        Some(self.constant(ty, &lanes))
    }

    pub fn bool_constant(&mut self, value: bool) -> Id {
        let ty = self.bool_type();
        self.constant(ty, &[value.into()])
    }

    pub fn uint_constant(&mut self, value: u32) -> Id {
        let ty = self.unsigned_type(32);
        self.constant(ty, &[value.into()])
    }

    pub fn undef(&mut self, ty: Id) -> Id {
        self.intern(Op::Undef, ty, &[])
    }

    /// The global with these operands, which is declared if need be. Ids must have no aliases.
    pub fn intern(&mut self, op: Op, ty: Id, args: &[Arg]) -> Id {
        self.find_interned(op, ty, args).unwrap_or_else(|| {
            let id = self.add_global(op, ty, args);
            self.register(id, false);
            id
        })
    }

    /// A new instruction at the end of the globals.
    pub fn add_global(&mut self, op: Op, ty: Id, args: &[Arg]) -> Id {
        let id = self.add(op, ty, args);
        self[id].is_global = true;
        self.globals.push(id);
        id
    }

    fn find_interned(&self, op: Op, ty: Id, args: &[Arg]) -> Option<Id> {
        let is_same =
            |&(_, id): &(u64, Id)| self[id].op == op && self[id].ty == ty && self.args(id) == args;
        self.interned.find(FxBuildHasher.hash_one((op, ty, args)), is_same).map(|&(_, id)| id)
    }

    /// Makes a global known. If it is a constant that another one equals, it is replaced by that
    /// unless `is_pinned`.
    fn register(&mut self, id: Id, is_pinned: bool) {
        self.resolve_args(id);
        self.learn_type(id);
        let op = self[id].op;
        let is_value = self.is_constant(id) || op == Op::Undef;
        let is_type = matches!(
            op,
            Op::TypeVoid
                | Op::TypeBool
                | Op::TypeInt
                | Op::TypeFloat
                | Op::TypeVector
                | Op::TypeFunction
        );

        // A second declaration of a simple type is invalid, so the first serves whatever its
        // decorations.
        if !(is_type
            || (is_value || op == Op::TypePointer) && self[id].decorations == Notes::default())
        {
            return;
        }
        match self.find_interned(op, self[id].ty, self.args(id)) {
            Some(first) if is_value && !is_pinned => self.replace(id, first),
            Some(_) => {}
            None => {
                let hash = FxBuildHasher.hash_one((op, self[id].ty, self.args(id)));
                self.interned.insert_unique(hash, (hash, id), |&(hash, _)| hash);
            }
        }
    }

    /// Registers every global anew, after some were changed or removed. `visit` may rewrite each
    /// first.
    pub fn reindex_globals(&mut self, mut visit: impl FnMut(&mut Program, Id)) {
        self.interned.clear();
        // Two types may differ in nothing but which of two equal constants they use, and must stay
        // different.
        let has_unique_operands = |&&ty: &&Id| {
            self[ty].ty == NONE && !matches!(self[ty].op, Op::TypeArray | Op::TypeStruct)
        };
        let pinned: FxHashSet<Id> =
            self.globals.iter().filter(has_unique_operands).flat_map(|&ty| self.ids(ty)).collect();
        for id in std::mem::take(&mut self.globals) {
            visit(self, id);
            self.register(id, pinned.contains(&id));
            if !self.is_replaced(id) {
                self.globals.push(id);
            }
        }
    }
}
