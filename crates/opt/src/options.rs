//! What the optimizer is asked to do.

use spirant_spirv::setters;

use crate::passes::Pass;
use crate::settings::{KeepDebug, Level, Preserve};

/// The limit of SPIR-V 2.17 on the id bound, which every device takes.
pub const DEFAULT_MAX_ID_BOUND: u32 = 0x3F_FFFF;

/// What the optimizer is asked to do. The default runs no pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptimizeOptions {
    /// They run in this order.
    pub passes: Vec<Pass>,
    /// What stays although nothing uses it.
    pub preserve: Preserve,
    /// A result with more ids is an error.
    pub max_id_bound: u32,
    /// What the result is validated for, or `None` to skip that. The default is SPIR-V 1.6 with
    /// optional features.
    pub validation: Option<spirant_val::Options>,
}

impl Default for OptimizeOptions {
    fn default() -> OptimizeOptions {
        OptimizeOptions {
            passes: Vec::new(),
            preserve: Preserve::default(),
            max_id_bound: DEFAULT_MAX_ID_BOUND,
            validation: crate::validate::default_rules(),
        }
    }
}

impl OptimizeOptions {
    /// What a compiler runs for `-O` or `-Os`.
    pub fn level(level: Level, keep: KeepDebug) -> OptimizeOptions {
        OptimizeOptions::default().pass(Pass::StripDebug(keep)).pass(Pass::Optimize(level))
    }

    /// Adds a pass after the others.
    #[must_use]
    pub fn pass(mut self, pass: Pass) -> OptimizeOptions {
        self.passes.push(pass);
        self
    }

    setters!(
        passes: Vec<Pass>,
        preserve: Preserve,
        max_id_bound: u32,
        validation: Option<spirant_val::Options>,
    );
}
