//! What a rule gives.

use crate::ir::Id;

/// What a rule has done to an instruction. A rule that finds nothing more to do gives `None`.
pub enum Outcome {
    /// The instruction has this value.
    Value(Id),
    /// The instruction is now a simpler one, to which the rules are applied again.
    Rewritten,
}
