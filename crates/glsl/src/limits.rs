//! The sizes past which a shader is refused. Most are the universal limits of SPIR-V 2.17.

/// Arrays and structures within each other.
pub const MAX_TYPE_DEPTH: u32 = 255;
/// The members of one structure or block.
pub const MAX_MEMBERS: usize = 16_383;
/// The parameters of one function.
pub const MAX_PARAMETERS: usize = 255;
/// The labels of one `switch`.
pub const MAX_CASES: usize = 16_383;
/// The arguments of one constructor. An instruction has at most 65,535 words (SPIR-V 2.3), and its
/// opcode, type and result take three.
pub const MAX_CONSTITUENTS: usize = 65_532;
/// The components of all constants together. This is our own limit, which bounds memory.
pub const MAX_CONSTANT_COMPONENTS: usize = 1 << 24;
/// A longer chain of `else if` is not nested, which leaves room for all other nesting below
/// SPIR-V's 1,023.
pub const MAX_FLOW_DEPTH: usize = 500;
/// The global variables of one module.
pub const MAX_GLOBALS: usize = 65_535;
/// The bound on the ids of one module.
pub const MAX_ID_BOUND: u32 = 4_194_303;
/// The subroutines of one file. OpenGL's drivers have 256 or 1,024.
pub const MAX_SUBROUTINES: usize = 1024;
