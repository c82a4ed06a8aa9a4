//! What the passes of one run share.

use spirant_spirv::{Capability, Grammar};

use super::capabilities;
use crate::error::Result;
use crate::ir::{Numbering, Program};
use crate::settings::Preserve;

/// With these, what an instruction means depends on its neighbours.
const POSITIONAL_CAPABILITIES: [Capability; 2] =
    [Capability::LongCompositesINTEL, Capability::SpecConditionalINTEL];

/// One module on its way through the passes.
pub struct Job {
    pub program: Program,
    pub preserve: Preserve,
    pub max_id_bound: u32,
    /// Whether no instruction that has a meaning may be moved, added or removed.
    pub is_positional: bool,
    /// What passes have asked of the writing.
    pub numbering: Numbering,
    pub trims_capabilities: bool,
    pub trims_extensions: bool,
}

impl Job {
    pub fn new(program: Program, preserve: Preserve, max_id_bound: u32) -> Job {
        let is_positional =
            POSITIONAL_CAPABILITIES.iter().any(|&capability| program.has_capability(capability));
        Job {
            program,
            preserve,
            max_id_bound,
            is_positional,
            numbering: Numbering::default(),
            trims_capabilities: false,
            trims_extensions: false,
        }
    }

    /// The words of the module as it is now.
    pub fn write(&self, grammar: &Grammar) -> Result<Vec<u32>> {
        let mut words = self.program.write(grammar, &self.numbering, self.max_id_bound)?;
        // Which capabilities a module needs shows only in its words, so they are trimmed last.
        if self.trims_capabilities {
            words = capabilities::trim(words, grammar)?;
        }
        if self.trims_extensions {
            words = capabilities::drop_incorporated_extensions(words, grammar)?;
        }
        Ok(words)
    }
}
