//! The settings that passes take.

use spirant_spirv::setters;

/// What the optimizer aims for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// `-O`.
    Performance,
    /// `-Os`, which does not unroll loops.
    Size,
}

/// How much of the names, lines, sources and debugger's information is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeepDebug {
    /// Everything.
    All,
    /// The names of interface variables, blocks, their members and specialization constants.
    InterfaceNames,
    /// Nothing.
    None,
}

/// What stays although nothing uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preserve {
    /// Resources that have a binding.
    pub bindings: bool,
    /// The variables that entry points list.
    pub interface: bool,
    /// Specialization constants.
    pub spec_constants: bool,
}

impl Preserve {
    setters!(bindings: bool, interface: bool, spec_constants: bool);
}
