//! The sizes past which a shader is refused. Most are what SPIR-V can hold.

pub const MAX_TYPE_DEPTH: u32 = 255;
pub const MAX_MEMBERS: usize = 16_383;
pub const MAX_PARAMETERS: usize = 255;
pub const MAX_CASES: usize = 16_383;
pub const MAX_CONSTITUENTS: usize = 65_532;
pub const MAX_CONSTANT_COMPONENTS: usize = 1 << 24;
/// A longer chain of `else if` is not nested, which leaves room for all other nesting below
/// SPIR-V's 1,023.
pub const MAX_FLOW_DEPTH: usize = 500;
pub const MAX_GLOBALS: usize = 65_535;
pub const MAX_ID_BOUND: u32 = 4_194_303;
