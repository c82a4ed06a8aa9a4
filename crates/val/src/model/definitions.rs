//! What is known of each id.

use spirant_spirv::Op;

use super::bit_set::bit_set;

bit_set! {
    /// What sets an id apart from a plain value, so that most uses are cleared by one test.
    Marks(u16) {
        TYPE = 1,
        /// It has no result type: a type, a label, a string or the like.
        UNTYPED = 1 << 1,
        /// The result of an instruction from a non-semantic set.
        NON_SEMANTIC = 1 << 2,
        FUNCTION = 1 << 3,
        FUNCTION_TYPE = 1 << 4,
        /// A decoration group.
        GROUP = 1 << 5,
        /// The result of `OpSampledImage`.
        SAMPLED_IMAGE = 1 << 6,
        /// Holds 8- or 16-bit numbers that the module may only store and convert.
        STORAGE_ONLY = 1 << 7,
        LOGICAL_POINTER = 1 << 8,
        /// A global variable or a decorated constant, whose uses are listed.
        TRACKED = 1 << 9,
        /// A conversion with `FPRoundingMode`, which restricts what may use it.
        ROUNDED = 1 << 10,
        CONSTANT = 1 << 11,
    }
}

/// What defines an id. The default stands for an id that nothing defines.
#[derive(Clone, Copy, Default)]
pub struct Def {
    /// One more than the index of the instruction, or 0.
    pub position: u32,
    /// The index of the type that it declares, or else of its result type.
    pub ty: u32,
    /// Its block, or 0 outside functions. A parameter has the first block of its function, or
    /// `u32::MAX` if that has no body.
    pub block: u32,
    pub op: Op,
    pub marks: Marks,
}
