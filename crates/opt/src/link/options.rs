//! What the linker is asked to do.

use spirant_spirv::setters;

/// What the linker is asked to do. The default is spirv-link's, and validates the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkOptions {
    /// Keeps the exports, so that the result can be linked again.
    pub create_library: bool,
    /// Leaves an import that nothing exports as it is.
    pub allow_partial_linkage: bool,
    /// Lets a pointer parameter of an import point to another type than its export's, and casts the
    /// arguments.
    pub allow_pointer_mismatch: bool,
    /// Takes modules of different SPIR-V versions, and gives the result the highest.
    pub use_highest_version: bool,
    /// What the result is validated for, or `None` to skip that. The default is SPIR-V 1.6 with
    /// optional features.
    pub validation: Option<spirant_val::Options>,
}

impl Default for LinkOptions {
    fn default() -> LinkOptions {
        LinkOptions {
            create_library: false,
            allow_partial_linkage: false,
            allow_pointer_mismatch: false,
            use_highest_version: false,
            validation: crate::validate::default_rules(),
        }
    }
}

impl LinkOptions {
    setters!(
        create_library: bool,
        allow_partial_linkage: bool,
        allow_pointer_mismatch: bool,
        use_highest_version: bool,
        validation: Option<spirant_val::Options>,
    );
}
