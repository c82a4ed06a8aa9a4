//! Variables and functions.

use std::ops::Range;

use spirant_spirv::{BuiltIn, FunctionControl};
use spirant_syntax::{Span, Stage, Symbol};

use super::{ExprId, Flags, FuncId, Key, Qualifiers, Storage, Type, VarId};
use crate::builtins::{At, VariableRow};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Global,
    Parameter,
    Local,
}

#[derive(Clone)]
pub struct Variable {
    /// `None` for a block whose members are global names, and for a parameter that has no name.
    pub name: Option<Symbol>,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub scope: Scope,
    pub span: Span,
    /// What the name of a constant stands for, or the initial value of a global.
    pub value: Option<ExprId>,
    /// The initializer of a global, also if it is stored only when the shader starts.
    pub initializer: Option<ExprId>,
    /// One more than the greatest constant index, for an array of no size.
    pub extent: u32,
    pub built_in: Option<At<VariableRow>>,
    pub is_used: bool,
    pub first_use: ExprId,
    /// As in glslang, a texture is declared to hold depths if its first use makes it a shadow
    /// sampler.
    pub holds_depths: bool,
    pub is_written: bool,
    pub is_redeclared: bool,
    /// An array of no size that a variable indexes keeps no size.
    pub is_runtime_sized: bool,
}

impl Variable {
    pub fn new(
        name: Option<Symbol>,
        ty: Type,
        qualifiers: Qualifiers,
        scope: Scope,
        span: Span,
    ) -> Self {
        Self {
            name,
            ty,
            qualifiers,
            scope,
            span,
            value: None,
            initializer: None,
            extent: 0,
            built_in: None,
            is_used: false,
            first_use: ExprId::NONE,
            holds_depths: false,
            is_written: false,
            is_redeclared: false,
            is_runtime_sized: false,
        }
    }

    /// What the variable is in SPIR-V, if it is a built-in that SPIR-V knows.
    #[inline]
    pub fn spirv_built_in(&self) -> Option<BuiltIn> {
        self.built_in?.built_in
    }

    /// Whether it is found in a descriptor heap, and so has no variable in a module.
    #[inline]
    pub fn is_in_heap(&self) -> bool {
        self.qualifiers.storage.is_heap() || self.qualifiers.layout.has(Key::DescriptorHeap)
    }

    /// Whether it is a built-in variable or block that SPIR-V knows too.
    pub fn is_predeclared(&self) -> bool {
        self.span == Span::NONE && self.built_in.is_none_or(|row| row.built_in.is_some())
    }

    /// Whether the outermost array has an element for each vertex or primitive (GLSL §4.3.4 and
    /// §4.3.6).
    pub fn is_per_vertex(&self, stage: Stage) -> bool {
        let Qualifiers { storage, flags, .. } = self.qualifiers;
        let by_stage = match (stage, storage) {
            (Stage::Geometry | Stage::TessControl | Stage::TessEvaluation, Storage::In) => true,
            (Stage::TessControl | Stage::Mesh, Storage::Out) => true,
            (Stage::Fragment, Storage::In) => flags.has(Flags::PER_VERTEX),
            _ => false,
        };
        by_stage && self.built_in.is_none() && !flags.has(Flags::PATCH.with(Flags::PER_TASK))
    }
}

pub struct Function {
    pub name: Symbol,
    pub span: Span,
    pub result: Type,
    pub qualifiers: Qualifiers,
    /// The variables of the definition, or else of the first prototype.
    pub parameters: Range<u32>,
    pub control: FunctionControl,
    /// Its part of the program's statements.
    pub body: Option<Range<u32>>,
    /// Its part of the program's calls.
    pub calls: Range<u32>,
    /// The next function of the same name.
    pub overload: Option<FuncId>,
}

impl Function {
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = VarId> + use<> {
        self.parameters.clone().map(VarId)
    }
}
