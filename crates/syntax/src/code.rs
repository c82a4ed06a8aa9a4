//! The kinds of error and warning.

use std::fmt;

macro_rules! codes {
    ($($(#[doc = $about:literal])+ $code:ident = $name:literal,)*) => {
        /// What kind of mistake a report is about. The words of a message may change in any
        /// release, but a code keeps its name and its meaning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $about])+ $code,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$code,)*];

            /// The stable name, such as `undeclared-name`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $name,)*
                }
            }

            /// What it means, in a sentence.
            pub fn about(self) -> &'static str {
                match self {
                    $(Self::$code => concat!($($about),+).trim_start(),)*
                }
            }
        }
    };
}

codes! {
    /// The tokens do not follow the grammar.
    Syntax = "syntax",
    /// A directive is malformed or misplaced.
    Directive = "directive",
    /// A macro is wrongly defined or called.
    Macro = "macro",
    /// A file cannot be included.
    Include = "include",
    /// The shader has reached an `#error`.
    ErrorDirective = "error-directive",
    /// The version or the profile does not exist, or does not fit the target or the stage.
    Version = "version",
    /// An `#extension` names what is unknown or cannot be used here.
    Extension = "extension",
    /// Nothing gives the shader's stage.
    UnknownStage = "unknown-stage",
    /// The version, the stage or the enabled extensions lack something that the shader uses.
    Unavailable = "unavailable",
    /// The shader uses an extension whose behavior is `warn`.
    ExtensionUsed = "extension-used",
    /// The shader uses something that its version deprecates.
    Deprecated = "deprecated",

    /// A name stands for nothing.
    UndeclaredName = "undeclared-name",
    /// A name is a keyword, or is kept for the language.
    ReservedName = "reserved-name",
    /// A name is declared again, or in a way that contradicts the first time.
    Redeclaration = "redeclaration",
    /// A name stands for another kind of thing than is needed, such as a type for a variable.
    WrongKindOfName = "wrong-kind-of-name",
    /// A type has no such member, swizzle or method.
    NoMember = "no-member",

    /// A number does not fit its type.
    Literal = "literal",
    /// A value has another type than is needed, and does not convert to it.
    TypeMismatch = "type-mismatch",
    /// An operator does not take these operands.
    Operands = "operands",
    /// An index is of the wrong type, out of range, or not constant where it must be.
    Index = "index",
    /// An array lacks a size, or has a wrong one.
    ArraySize = "array-size",
    /// An expression must be a constant, and is not one or is out of range.
    Constant = "constant",
    /// Something is written that cannot be.
    NotWritable = "not-writable",
    /// Something is read that cannot be.
    NotReadable = "not-readable",
    /// A constructor does not take these arguments.
    Constructor = "constructor",
    /// An initializer is missing, or is not allowed in this form.
    Initializer = "initializer",
    /// A type is wrongly defined, or has wrong arguments.
    Type = "type",

    /// No overload of a function takes these arguments.
    NoOverload = "no-overload",
    /// Several overloads take these arguments equally well.
    AmbiguousCall = "ambiguous-call",
    /// An argument has the right type, and breaks another rule of its function.
    Argument = "argument",
    /// A function's result, parameters or body are not allowed.
    Function = "function",
    /// A statement or a call is not allowed where it stands, or a `return` is missing.
    ControlFlow = "control-flow",
    /// A function calls itself.
    Recursion = "recursion",
    /// The entry point, or the body of a function that is called, is missing.
    MissingFunction = "missing-function",

    /// A qualifier is repeated, contradicts another, or cannot stand here.
    Qualifier = "qualifier",
    /// A precision is missing or is not allowed.
    Precision = "precision",
    /// A layout qualifier is unknown, has a wrong value, or cannot stand here.
    Layout = "layout",
    /// A layout qualifier that is required, such as a location or a binding, is missing.
    MissingLayout = "missing-layout",
    /// Two declarations take the same location, offset or id, or one that a stage has only once.
    Overlap = "overlap",
    /// A variable, block or member cannot have this type in this storage or stage.
    Storage = "storage",
    /// An attribute is unknown, or does not apply.
    Attribute = "attribute",
    /// A qualifier or a type of `GL_EXT_spirv_intrinsics` is malformed.
    Intrinsic = "intrinsic",

    /// Two files or two stages declare something differently.
    LinkMismatch = "link-mismatch",
    /// GLSL allows it, but no module for this target and stage can say it.
    NotInTarget = "not-in-target",
    /// The shader is past a limit of the compiler, of SPIR-V or of the device.
    Limit = "limit",
    /// The module that was generated is not valid.
    InvalidModule = "invalid-module",
    /// The mistake is not in the shader's text, as with a file that cannot be read.
    Other = "other",

    // The lints come last.
    /// A lint: a variable is read before it is written.
    Uninitialized = "uninitialized",
    /// A lint: a function can end without returning its value.
    MissingReturn = "missing-return",
    /// A lint: an output or an `out` parameter is never written.
    UnwrittenOutput = "unwritten-output",
    /// A lint: an index into descriptors differs between invocations, and lacks `nonuniformEXT`.
    NonuniformIndex = "nonuniform-index",
    /// A lint: only some invocations of a quad may reach a derivative or an implicit level of
    /// detail.
    DivergentDerivative = "divergent-derivative",
    /// A lint: only some invocations of a workgroup may reach a barrier.
    DivergentBarrier = "divergent-barrier",
    /// A lint: resources on one binding need different kinds of descriptor.
    SharedBinding = "shared-binding",
    /// A lint: a built-in function has no defined result for a constant argument.
    OutsideDomain = "outside-domain",
    /// A lint: a variable or a constant is never used.
    UnusedVariable = "unused-variable",
    /// A lint: a parameter is never used.
    UnusedParameter = "unused-parameter",
    /// A lint: a function is never called.
    UnusedFunction = "unused-function",
}

impl Code {
    /// The codes of the lints, which are warnings that a compiler gives only when asked.
    pub fn lints() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(|code| code.is_lint())
    }

    /// Whether it is one of the [`lints`](Self::lints).
    pub fn is_lint(self) -> bool {
        self as u8 >= Self::Uninitialized as u8
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
