//! The result of compiling one file.

use spirant_syntax::Stage;

use super::diagnostics::Diagnostics;

/// A compiled shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    /// The stage that the name or the source gave.
    pub stage: Stage,
    /// The SPIR-V module.
    pub words: Vec<u32>,
    /// The warnings. There are no errors among them.
    pub warnings: Diagnostics,
}

impl Shader {
    /// The module as the bytes of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        spirant_spirv::bytes_from_words(&self.words)
    }
}
