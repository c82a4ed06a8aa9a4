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

/// The steps over code that run together, until they find nothing more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stages {
    /// Replaces calls with the code that they call.
    pub inline: bool,
    /// Splits aggregates, and turns variables into values.
    pub promote: bool,
    /// Folds, applies algebraic rules, numbers values, forwards memory and prunes constant
    /// branches.
    pub simplify: bool,
    /// Removes what has no effect.
    pub dead_code: bool,
    /// Merges blocks, and turns small selections into selects.
    pub flow: bool,
    /// Unrolls the loops that ask for it.
    pub unroll: bool,
}

impl Stages {
    /// No step.
    pub const NONE: Stages = Stages {
        inline: false,
        promote: false,
        simplify: false,
        dead_code: false,
        flow: false,
        unroll: false,
    };
    /// Every step.
    pub const ALL: Stages = Stages {
        inline: true,
        promote: true,
        simplify: true,
        dead_code: true,
        flow: true,
        unroll: true,
    };

    setters!(
        inline: bool,
        promote: bool,
        simplify: bool,
        dead_code: bool,
        flow: bool,
        unroll: bool,
    );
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
