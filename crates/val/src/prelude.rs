//! What every file of rules needs.

pub use spirant_analysis::{Applied, Constant, Type as Declaration};
pub use spirant_spirv::*;

pub use crate::category::RuleCategory;
pub use crate::fault::{Check, Fault, Locate};
pub use crate::model::{Context, EntryPoint, Holds, Shape, Stages, Traits, Type};
pub use crate::rule::want::*;
pub use crate::rule::{Rule, Site, action, custom, gives};
pub use crate::wording::one_of;
