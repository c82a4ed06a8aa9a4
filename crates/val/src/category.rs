//! The sorts of rules.

/// What a broken rule is about, roughly. These are the groups that SPIRV-Tools has a status for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleCategory {
    /// The header, or the words of an instruction.
    Encoding,
    /// The version of SPIR-V does not have something, or the target does not take the version.
    Version,
    /// An extension is missing.
    Extension,
    /// A capability is missing, or the target does not have it.
    Capability,
    /// The place of an instruction in its module or its function.
    Layout,
    /// The order and the structure of blocks.
    ControlFlow,
    /// What an id stands for: definitions, declarations, decorations, pointers and calls.
    Id,
    /// The values that an operation takes and gives, and all other rules.
    Data,
}
