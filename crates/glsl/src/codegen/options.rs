//! What the caller's options add to the code: marks for debug information, a flipped Y, and other
//! minimums.

use super::declared::Binding;
use spirant_spirv::{BuiltIn, GLSLstd450, Id, Op};
use spirant_syntax::{Span, Stage};

use super::{Generator, Style};
use crate::DebugInfo;
use crate::debug::Mark;
use crate::ir::*;

impl Generator<'_> {
    /// Says that the code from here on comes from `span`.
    #[inline]
    pub(super) fn mark(&mut self, span: Span) {
        if self.options.debug_info != DebugInfo::None {
            self.function.body.mark_line(span);
        }
    }

    #[inline]
    pub(super) fn mark_expression(&mut self, id: ExprId) {
        if let Some(&span) = self.program.expression_spans.get(id.0 as usize)
            && span != Span::NONE
        {
            self.mark(span);
        }
    }

    /// Marks a local or a parameter where it comes into scope. A debugger shows it even if nothing
    /// uses it.
    #[inline]
    pub(super) fn mark_local(&mut self, source: VarId) {
        if self.options.debug_info >= DebugInfo::Variables
            && let Some(id) = self.described_id(source)
        {
            let Variable { name, span, .. } = self.program[source];
            self.function.body.mark(Mark::declaration(id, name, span));
        }
    }

    /// Marks the members of a structure or block, which has just been declared.
    #[inline]
    pub(super) fn mark_members(&mut self, id: Id, members: &[Member]) {
        if self.options.debug_info >= DebugInfo::Variables {
            for member in members {
                self.module.global_marks.push(Mark::declaration(
                    id,
                    Some(member.name),
                    member.span,
                ));
            }
        }
    }

    /// Lets a debugger step through the initializers of globals, which otherwise have no
    /// instructions.
    pub(super) fn restate_initializers(&mut self) {
        if self.options.debug_info < DebugInfo::Variables {
            return;
        }
        for &id in &self.program.globals {
            let variable = &self.program[id];
            match (variable.qualifiers.storage, variable.value) {
                (Storage::None, Some(value)) => self.initialize(id, value),
                (Storage::Const, Some(value)) if self.program[value].is_constant() => {}
                (Storage::None | Storage::Const, _) if variable.span != Span::NONE => {
                    self.mark(variable.span)
                }
                _ => {}
            }
        }
    }

    /// Marks the globals that the module has, and the constants among them that are a single
    /// number.
    pub(super) fn mark_globals(&mut self) {
        if self.options.debug_info < DebugInfo::Variables {
            return;
        }
        for &source in &self.program.globals {
            let variable = &self.program[source];
            let is_number = variable.qualifiers.storage == Storage::Const
                && variable.value.is_some()
                && variable.ty.is_scalar();
            if (self.binding(source).is_global() || is_number)
                && let Some(id) = self.described_id(source)
            {
                self.module.global_marks.push(Mark::declaration(id, variable.name, variable.span));
            }
        }
    }

    /// The variable, parameter or constant that a name stands for.
    fn described_id(&mut self, source: VarId) -> Option<Id> {
        let variable = &self.program[source];
        if let Some(value) = variable.value
            && variable.qualifiers.storage == Storage::Const
        {
            // Another type would need a capability that the shader has not asked for.
            let unusual = Contents::SCALARS & !Contents::of(&PLAIN_SCALARS);
            let is_unusual = self.program.types.holds(variable.ty, unusual);
            return (variable.scope != Scope::Global || !is_unusual).then(|| self.value(value));
        }

        match self.binding(source) {
            Binding::Pointer { id, .. } | Binding::Value(id) => Some(id),
            Binding::Routed(_) => None,
            Binding::Unset if self.is_dropped(variable.ty) => None,
            Binding::Unset => Some(self.variable_place(source).base),
        }
    }

    /// Whether a type is a sampler that the options remove, since each texture has become a
    /// combined one.
    #[inline]
    pub(super) fn is_dropped(&self, ty: Type) -> bool {
        self.options.combine_samplers && self.program.types.base(ty).is_sampler()
    }

    /// Negates `gl_Position.y`, if the options ask for that.
    #[inline]
    pub(super) fn invert_y(&mut self) {
        if self.options.invert_y
            && matches!(self.program.stage, Stage::Vertex | Stage::TessEvaluation | Stage::Geometry)
        {
            self.declared.negates_position = true;
            self.negate_position();
        }
    }

    /// The output block and its member that are `gl_Position`, if the shader uses that.
    pub(super) fn position(&self) -> Option<(VarId, usize)> {
        let program = self.program;
        let is_position = |member: &Member| {
            member.is_used
                && member.built_in.is_some_and(|row| row.built_in == Some(BuiltIn::Position))
        };
        program.globals_in(Storage::Out).find_map(|(id, output)| {
            Some((id, program.members_of(output).iter().position(is_position)?))
        })
    }

    fn negate_position(&mut self) {
        if let Some((id, index)) = self.position() {
            let mut place = self.variable_place(id);
            let style = std::mem::take::<Style>(&mut self.function.style);
            self.step_to_member(&mut place, index as u32);
            self.step_to_components(&mut place, Swizzle::single(1));
            let y = self.load(&mut place);
            let y = self.typed(Op::FNegate, Type::FLOAT, &[y]);
            self.store(&mut place, y);
            self.function.style = style;
        }
    }

    /// An instruction of GLSL.std.450, or with `nan_clamp` the one that prefers a number to NaN.
    #[inline]
    pub(super) fn standard_instruction(&self, code: u32) -> u32 {
        match GLSLstd450(code) {
            GLSLstd450::FMin if self.options.nan_clamp => GLSLstd450::NMin.0,
            GLSLstd450::FMax if self.options.nan_clamp => GLSLstd450::NMax.0,
            GLSLstd450::FClamp if self.options.nan_clamp => GLSLstd450::NClamp.0,
            _ => code,
        }
    }
}

const PLAIN_SCALARS: [spirant_fold::ScalarType; 4] = {
    use spirant_fold::ScalarType::*;
    [Bool, I32, U32, F32]
};
