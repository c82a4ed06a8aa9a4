//! What holds for every instruction of an opcode.
//!
//! The table is generated from the rules in `xtask/src/traits.rs`. An opcode that no rule names has
//! no trait, and so does one that comes from a grammar loaded at run time. Each trait that allows
//! an optimization is therefore a promise, and its absence is always safe.

use crate::generated::traits::{of_core, of_glsl};
use crate::{GLSLstd450, Op};

/// A set of traits of an opcode.
///
/// ```
/// use spirant_spirv::{Op, OpTraits};
///
/// assert!(Op::IAdd.has(OpTraits::PURE));
/// assert!(!Op::DPdx.has(OpTraits::PURE) && Op::DPdx.has(OpTraits::CONVERGENT));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpTraits(pub(crate) u16);

impl OpTraits {
    /// It has no side effect, and its result depends on its operands alone.
    pub const PURE: Self = Self(1 << 0);
    /// It has no side effect, but its result also depends on which other invocations run it.
    pub const CONVERGENT: Self = Self(1 << 1);
    /// It has no side effect, but its result may be used only in its own block (SPIR-V 2.16.1).
    pub const BOUND_TO_BLOCK: Self = Self(1 << 2);
    /// All that it does is read memory which may change.
    pub const READS_MEMORY: Self = Self(1 << 3);
    /// It ends a block (SPIR-V 2.2.5).
    pub const TERMINATOR: Self = Self(1 << 4);
    /// It is an atomic or a barrier.
    pub const SYNCHRONIZES: Self = Self(1 << 5);
    /// It samples, fetches or gathers texels, and may have image operands.
    pub const IMAGE_LOOKUP: Self = Self(1 << 6);
    /// It gives a derivative of its operand (SPIR-V 3.3.16).
    pub const DERIVATIVE: Self = Self(1 << 7);
    /// Each lane of its result depends on that lane of its vector operands alone, and no value in
    /// a lane is undefined behaviour.
    pub const LANE_WISE: Self = Self(1 << 8);
    /// It is about one machine instruction, and no operand makes it undefined behaviour. So it may
    /// run where its result is not needed.
    pub const CHEAP: Self = Self(1 << 9);
    /// Its two operands may be swapped.
    pub const COMMUTATIVE: Self = Self(1 << 10);
    /// It declares a type, or a part of one.
    pub const TYPE: Self = Self(1 << 11);
    /// It declares a constant or a specialization constant, or a part of one.
    pub const CONSTANT: Self = Self(1 << 12);
    /// It is an arithmetic instruction of core SPIR-V (SPIR-V 3.3.13), but neither one with two
    /// results nor a dot product of integers.
    pub const ARITHMETIC: Self = Self(1 << 13);

    /// Whether any trait of `other` is in this set.
    #[inline]
    pub const fn intersects(self, other: OpTraits) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for OpTraits {
    type Output = OpTraits;

    #[inline]
    fn bitor(self, other: OpTraits) -> OpTraits {
        OpTraits(self.0 | other.0)
    }
}

/// The traits of the opcodes below 512, which are nearly all that a shader has.
static COMMON: [OpTraits; 512] = {
    let mut table = [OpTraits(0); 512];
    let mut opcode = 0;
    while opcode < table.len() {
        table[opcode] = of_core(Op(opcode as u16));
        opcode += 1;
    }
    table
};

impl Op {
    /// All its traits.
    #[inline]
    pub fn traits(self) -> OpTraits {
        match COMMON.get(usize::from(self.0)) {
            Some(&traits) => traits,
            None => of_core(self),
        }
    }

    /// Whether it has any of these traits.
    #[inline]
    pub fn has(self, traits: OpTraits) -> bool {
        self.traits().intersects(traits)
    }
}

impl GLSLstd450 {
    /// All its traits.
    pub fn traits(self) -> OpTraits {
        of_glsl(self)
    }

    /// Whether it has any of these traits.
    #[inline]
    pub fn has(self, traits: OpTraits) -> bool {
        self.traits().intersects(traits)
    }
}

/// Makes a function of the generated rows, each an opcode with its traits.
macro_rules! trait_rows {
    ($function:ident($ty:ident): $($op:ident: $($name:ident)+,)*) => {
        #[inline(never)]
        pub const fn $function(op: $crate::$ty) -> $crate::OpTraits {
            $crate::OpTraits(match op {
                $($crate::$ty::$op => $($crate::OpTraits::$name.0)|+,)*
                _ => 0,
            })
        }
    };
}

pub(crate) use trait_rows;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grammar;

    #[test]
    fn an_opcode_that_the_grammar_lacks_has_no_trait() {
        for op in (0..=u16::MAX).map(Op).filter(|op| op.name().is_none()) {
            assert_eq!(op.traits(), OpTraits::default(), "{op}");
        }
    }

    #[test]
    fn what_has_no_side_effect_has_a_result_and_one_kind_of_effect() {
        let kinds = [
            OpTraits::PURE,
            OpTraits::CONVERGENT,
            OpTraits::BOUND_TO_BLOCK,
            OpTraits::READS_MEMORY,
        ];
        for instruction in Grammar::builtin().core().instructions() {
            let op = Op(instruction.opcode() as u16);
            let count = kinds.iter().filter(|&&kind| op.has(kind)).count();
            assert!(count <= usize::from(instruction.has_result_type()), "{op}");

            let needs_purity = OpTraits::LANE_WISE | OpTraits::CHEAP | OpTraits::COMMUTATIVE;
            assert!(op.has(OpTraits::PURE) || !op.has(needs_purity), "{op}");
        }
    }
}
