//! An instruction and its operands, as they are stored.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;
use spirant_spirv::{Id, Op};

use super::origin::OriginIndex;

/// Stands for no instruction. Its row is a global `OpNop` without operands, so it may be looked up.
pub const NONE: Id = Id(0);
/// The block of what is in no block.
pub const NO_BLOCK: u32 = u32::MAX;

pub type Ids = SmallVec<[Id; 8]>;
pub type Args = SmallVec<[Arg; 8]>;

/// One word of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arg {
    Id(Id),
    /// A literal, an enumerant, or a part of a string.
    Word(u32),
}

/// The opcode nearly always tells which operands are ids, so only the word is hashed.
impl Hash for Arg {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32((*self).into());
    }
}

impl From<Id> for Arg {
    fn from(id: Id) -> Arg {
        Arg::Id(id)
    }
}

/// The word itself, for the decoders of `spirant_analysis`. An id may still have an alias.
impl From<Arg> for u32 {
    #[inline]
    fn from(arg: Arg) -> u32 {
        match arg {
            Arg::Id(Id(word)) | Arg::Word(word) => word,
        }
    }
}

/// Ids as operands.
pub fn id_args(ids: impl IntoIterator<Item = Id>) -> Args {
    ids.into_iter().map(Arg::Id).collect()
}

/// A list of names or of decorations. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notes(pub(super) u32);

/// The row of an instruction. Two of them fill a cache line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inst {
    pub op: Op,
    /// Whether it is declared outside every function.
    pub is_global: bool,
    /// The type of its result, or `NONE`.
    pub ty: Id,
    /// Where the operands after the result type and id are in the pool.
    pub(super) start: u32,
    pub(super) len: u32,
    /// What has replaced it, or `NONE`.
    pub(super) alias: Id,
    pub decorations: Notes,
    pub(super) origin: OriginIndex,
    /// The position of its block. `arrange` sets it for labels, and `Program::place` for the rest.
    pub block: u32,
}

const _: () = assert!(size_of::<Inst>() == 32);

/// What an `OpExtInstImport` imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtSet {
    Glsl,
    /// `NonSemantic.Shader.DebugInfo`, whose numbers are ids of constants.
    ShaderDebug,
    /// `OpenCL.DebugInfo.100`, whose numbers are literals.
    OpenClDebug,
    /// Any other set whose name starts with `NonSemantic.`.
    NonSemantic,
    Other,
}

impl ExtSet {
    pub fn named(name: &str) -> ExtSet {
        match name {
            "GLSL.std.450" => ExtSet::Glsl,
            "OpenCL.DebugInfo.100" => ExtSet::OpenClDebug,
            _ if name.starts_with("NonSemantic.Shader.DebugInfo.") => ExtSet::ShaderDebug,
            _ if name.starts_with("NonSemantic.") => ExtSet::NonSemantic,
            _ => ExtSet::Other,
        }
    }

    /// Whether it describes the program to a debugger.
    #[inline]
    pub fn is_debug(self) -> bool {
        matches!(self, ExtSet::ShaderDebug | ExtSet::OpenClDebug)
    }

    /// Whether its instructions can be removed without changing what a module does.
    pub fn is_non_semantic(self) -> bool {
        matches!(self, ExtSet::ShaderDebug | ExtSet::NonSemantic)
    }
}
