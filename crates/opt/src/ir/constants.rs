//! Constants as numbers, and numbers as constants.

use smallvec::SmallVec;
use spirant_analysis::{Constant, Type};
use spirant_spirv::{Id, NumberKind, NumberType, Op};

use super::inst::{Arg, id_args};
use super::program::Program;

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

    /// The declaration of a constant or of a specialization constant. The ids in it may have
    /// aliases.
    #[inline(always)]
    pub fn decode_constant(&self, value: Id) -> Option<Constant<'_, Arg>> {
        Constant::decode(self[value].op, self.args(value))
    }

    /// The bits of a constant scalar, with none set above its width.
    #[inline]
    pub fn scalar_value(&self, value: Id) -> Option<u64> {
        if !self.is_constant(value) {
            return None;
        }
        let ty = self[value].ty;
        match self.decode_constant(value)? {
            Constant::Bool(is_true) => Some(is_true.into()),
            Constant::Number(bits) => {
                let width = self.number_type(ty)?.width;
                (1..=64).contains(&width).then(|| bits & u64::MAX >> (64 - width))
            }
            Constant::Null => {
                matches!(self.decode_type(ty), Type::Bool | Type::Number(_)).then_some(0)
            }
            _ => None,
        }
    }

    /// A constant integer that is not negative, as an index or a length.
    #[inline]
    pub fn index_value(&self, value: Id) -> Option<u32> {
        let bits = self.scalar_value(value)?;
        let number = self.number_type(self[value].ty)?;
        // An index counts as signed whatever its type (SPIR-V 3.3.8, OpAccessChain).
        let is_negative = bits >> (number.width.clamp(1, 64) - 1) != 0;
        if !number.is_integer() || is_negative {
            return None;
        }
        bits.try_into().ok()
    }

    /// The low word of a number, with a specialization constant at its default.
    pub fn default_word(&self, value: Id) -> Option<u32> {
        match self.decode_constant(value)? {
            Constant::Number(bits) => Some(bits as u32),
            _ => None,
        }
    }

    /// How many numbers a scalar, vector or matrix type has, if its constants can be folded.
    pub fn lane_count(&self, ty: Id) -> Option<usize> {
        let facts = self.facts(ty);
        let count = match self[ty].op {
            Op::TypeMatrix => self.facts(self.part_type(ty, 0)).lanes.checked_mul(facts.parts)?,
            _ => facts.lanes,
        };
        (facts.scalar.is_some() && (1..=MAX_LANES).contains(&count)).then_some(count as usize)
    }

    /// The numbers of a constant scalar, vector or matrix.
    pub fn lanes(&self, value: Id) -> Option<Lanes> {
        if !self.is_constant(value) {
            return None;
        }
        let count = self.lane_count(self[value].ty)?;
        let mut lanes = Lanes::new();
        // A matrix has two levels of composites. In an invalid module there may be a cycle.
        self.push_lanes(value, 2, &mut lanes)?;
        (lanes.len() == count).then_some(lanes)
    }

    fn push_lanes(&self, value: Id, levels_left: u32, lanes: &mut Lanes) -> Option<()> {
        match self[value].op {
            Op::ConstantComposite => {
                for part in self.ids(value) {
                    self.push_lanes(part, levels_left.checked_sub(1)?, lanes)?;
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
            // The parts of a vector are compared where they are, up to the first that differs.
            Op::ConstantComposite if self[self[value].ty].op == Op::TypeVector => {
                let mut parts = self.ids(value);
                let first = parts.next()?;
                let bits = self.scalar_value(first)?;
                let is_splat =
                    parts.all(|part| part == first || self.scalar_value(part) == Some(bits));
                (is_splat && self.lane_count(self[value].ty) == Some(self.arg_count(value)))
                    .then_some(bits)
            }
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
        match self.decode_type(ty) {
            Type::Bool if bits == 0 => self.intern(Op::ConstantFalse, ty, &[]),
            Type::Bool => self.intern(Op::ConstantTrue, ty, &[]),
            Type::Vector { component: part, count } | Type::Matrix { column: part, count } => {
                let part = self.resolve(part);
                let lanes_in_part = (lanes.len() / count.max(1) as usize).max(1);
                let parts = lanes.chunks(lanes_in_part).map(|lanes| self.constant(part, lanes));
                let parts = id_args(parts);
                self.intern(Op::ConstantComposite, ty, &parts)
            }
            _ => self.intern(Op::Constant, ty, &self.literal(ty, bits)),
        }
    }

    /// The words of a number. One that is signed and narrower than a word is sign-extended
    /// (SPIR-V 2.2.1).
    pub fn literal(&self, ty: Id, bits: u64) -> SmallVec<[Arg; 2]> {
        // Only an invalid module asks for a literal of a type that is no number.
        let one_word = NumberType { kind: NumberKind::Unsigned, width: 32 };
        let NumberType { kind, width } = self.number_type(ty).unwrap_or(one_word);
        let unused = 64 - width.clamp(1, 64);
        let bits = match kind {
            NumberKind::Signed => ((bits << unused) as i64 >> unused) as u64,
            _ => bits << unused >> unused,
        };

        let words = [Arg::Word(bits as u32), Arg::Word((bits >> 32) as u32)];
        SmallVec::from_buf_and_len(words, if width > 32 { 2 } else { 1 })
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
}
