//! What the optimizer is asked to do.

/// SPIR-V's least limit on the id bound.
pub const DEFAULT_MAX_ID_BOUND: u32 = 0x3F_FFFF;

/// What the optimizer aims for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// `-O`.
    Performance,
    /// `-Os`, which does not unroll loops.
    Size,
}

/// How much of the names, lines, sources and debugger's information is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugInfo {
    /// Everything.
    All,
    /// The names of interface variables, blocks, their members and specialization constants.
    InterfaceNames,
    /// Nothing.
    None,
}

/// The passes over code that run together, until they find nothing more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// No pass.
    pub const NONE: Stages = Stages {
        inline: false,
        promote: false,
        simplify: false,
        dead_code: false,
        flow: false,
        unroll: false,
    };
    /// Every pass.
    pub const ALL: Stages = Stages {
        inline: true,
        promote: true,
        simplify: true,
        dead_code: true,
        flow: true,
        unroll: true,
    };
}

/// One step of the optimizer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Everything, in the order that works best.
    Optimize(Level),
    /// Only these passes over code.
    Code(Stages),
    /// Removes unused functions, variables, constants and types.
    DeadGlobals,
    /// Leaves each function with one return.
    MergeReturns,
    /// Moves each kill that a continue construct can reach into a function of its own.
    WrapKills,
    /// Merges equal types, constants, capabilities, extensions and imports.
    RemoveDuplicates,
    /// Keeps no more than this.
    StripDebug(DebugInfo),
    /// Removes non-semantic instructions, and the decorations that only serve reflection of HLSL.
    StripNonSemantic,
    /// Each `SpecId` with its new default, a literal as in assembly text.
    SetSpecConstants(Vec<(u32, String)>),
    /// Makes each scalar specialization constant a constant of its default value.
    FreezeSpecConstants,
    /// Evaluates the operations and composites whose operands are constants.
    FoldSpecConstants,
    /// Removes capabilities and extensions that nothing needs.
    TrimCapabilities,
    /// Lists in each entry point only the variables that it uses.
    TrimInterfaces,
    /// Numbers ids from 1 without gaps, which is also what happens unless they are made canonical.
    CompactIds,
    /// Numbers ids by what they stand for.
    CanonicalizeIds,
}

/// What stays although nothing uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Preserve {
    /// Resources that have a binding.
    pub bindings: bool,
    /// The variables that entry points list.
    pub interface: bool,
    /// Specialization constants.
    pub spec_constants: bool,
}

/// What the optimizer is asked to do. The default runs no pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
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

impl Default for Options {
    fn default() -> Options {
        Options {
            passes: Vec::new(),
            preserve: Preserve::default(),
            max_id_bound: DEFAULT_MAX_ID_BOUND,
            validation: crate::validate::default_rules(),
        }
    }
}

impl Options {
    /// What a compiler runs for `-O` or `-Os`.
    pub fn level(level: Level, keep: DebugInfo) -> Options {
        Options {
            passes: vec![Pass::StripDebug(keep), Pass::Optimize(level)],
            ..Options::default()
        }
    }
}
