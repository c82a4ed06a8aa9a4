//! A function's result and parameters, and how its declarations must agree (GLSL §6.1).

use super::Checker;
use super::scope::Binding;
use crate::builtins::{Feature, Meaning};
use crate::gather::Gather;
use crate::ir::*;
use smallvec::SmallVec;
use spirant_syntax::Span;
use spirant_syntax::ast::{self};

impl Checker<'_> {
    /// GLSL §6.1: a result has only a precision. Extensions add `nonuniformEXT` and memory
    /// qualifiers.
    pub(super) fn check_result(&mut self, qualifiers: &mut Qualifiers, ty: Type, span: Span) {
        self.resolve_precision(qualifiers, ty, span);
        let has_memory = self.program.types.holds(ty, Contents::OPAQUE | Contents::REFERENCE);
        let others = qualifiers.flags.without(Flags::PRECISE.with(Flags::NONUNIFORM));
        let others = if has_memory { others.without(Flags::MEMORY) } else { others };
        if !matches!(qualifiers.storage, Storage::None)
            || others != Flags::NONE
            || !qualifiers.layout.is_empty()
        {
            error!(
                self,
                Qualifier, span, "the result of a function can only have a precision qualifier"
            );
        }

        if ty.is_array() {
            self.not_void(ty, span);
            self.require_sizes(ty, false, span);
        }

        if self.program.types.holds(ty, Contents::ARRAY) {
            self.require(Feature::ArrayObjects, span);
        }
        if self.program.types.holds(ty, Contents::OPAQUE) && !self.is_bindless(ty) {
            error!(
                self,
                Function,
                span,
                "a function cannot return `{}`, which is or holds an opaque type",
                self.spell(ty)
            );
        }
        self.require_arithmetic(ty, span);
    }

    pub(super) fn parameter(&mut self, parameter: &ast::Parameter) -> Variable {
        let span = parameter.name.map_or(parameter.span, |name| name.span);
        let mut qualifiers = self.qualifiers(parameter.qualifiers, Storage::None);
        let ty = self.type_specifier(parameter.ty);
        let ty = self.with_dimensions(ty, parameter.array);
        let ty = self.not_void(ty, span);
        self.resolve_precision(&mut qualifiers, ty, span);
        self.require_sizes(ty, false, span);
        self.require_arithmetic(ty, span);
        if let Some(name) = parameter.name {
            self.check_not_keyword(name);
        }

        let is_opaque = self.program.types.holds(ty, Contents::OPAQUE) && !self.is_bindless(ty);
        let is_mutable = self.program.types.holds(ty, Contents::STATEFUL);
        if self.program.types.holds(ty, Contents::COUNTER)
            && self.is_vulkan()
            && !self.dialect.is_relaxed
        {
            error!(self, Unavailable, span, "atomic counters are not available for Vulkan");
        }

        // GLSL §4.1.7: an opaque value cannot be written.
        match qualifiers.storage {
            Storage::In => qualifiers.storage = Storage::None,
            Storage::Out | Storage::InOut if is_opaque && !is_mutable => {
                error!(self, Function, span, "`{}` cannot be an output parameter", self.spell(ty))
            }
            Storage::None | Storage::Const | Storage::Out | Storage::InOut => {}
            other => error!(self, Qualifier, span, "a parameter cannot be `{}`", other.word()),
        }

        if qualifiers.flags.has(Flags::VARYING.with(Flags::INVARIANT))
            || !qualifiers.layout.is_empty()
        {
            error!(
                self,
                Qualifier,
                span,
                "a parameter cannot have a layout, interpolation, auxiliary storage or \
                 `invariant` qualifier"
            );
        }

        if qualifiers.flags.has(Flags::SUBROUTINE) {
            self.misplaced_subroutine(span);
        }
        // GLSL 1.10 §5.8: a whole array is no l-value.
        if qualifiers.storage.is_output_parameter() && ty.is_array() && !self.is_es() {
            self.require(Feature::ArrayObjects, span);
        }
        self.check_parameter_memory(qualifiers.flags, ty, span);
        Variable::new(
            parameter.name.map(|name| name.symbol),
            ty,
            qualifiers,
            Scope::Parameter,
            span,
        )
    }

    /// Adds a function, or finds the one that has been declared with the same parameters.
    pub(super) fn declare_function(
        &mut self,
        name: ast::Name,
        mut new: Function,
        is_definition: bool,
    ) -> FuncId {
        let types: SmallVec<[Type; 8]> =
            new.parameters().map(|parameter| self.program[parameter].ty).gather();

        // GLSL 110 keeps functions apart from variables.
        let hides_type = matches!(self.scopes.get_own(name.symbol), Some(Binding::Type(_)));
        if self.dialect.version.number == 110 && !hides_type {
            self.check_name(name);
        } else if self.scopes.get_own(name.symbol) != Some(Binding::Function) {
            self.declare(name, Binding::Function);
        }
        if self.is_es() {
            self.check_against_built_ins(name, &types);
        }

        let unit = self.linkage.unit;
        let Some(id) = self.linkage.functions.exact(&self.program, name.symbol, &types) else {
            let id = FuncId(self.program.functions.len() as u32);
            new.overload = self.linkage.functions.add(name.symbol, &types, id);
            self.program.functions.push(new);
            self.linkage.declared_in.push(unit);
            return id;
        };
        self.redeclare_function(name, id, &new, is_definition);
        id
    }

    /// GLSL §6.1: all declarations of one overload must agree.
    #[inline(never)]
    fn redeclare_function(
        &mut self,
        name: ast::Name,
        id: FuncId,
        new: &Function,
        is_definition: bool,
    ) {
        let unit = self.linkage.unit;
        let is_repeated =
            std::mem::replace(&mut self.linkage.declared_in[id.0 as usize], unit) == unit;
        let old = &self.program[id];
        let differs = |same: &dyn Fn(&Qualifiers, &Qualifiers) -> bool| {
            old.parameters()
                .zip(new.parameters())
                .any(|(a, b)| !same(&self.program[a].qualifiers, &self.program[b].qualifiers))
        };

        let difference =
            if old.result != new.result && !old.result.is_error() && !new.result.is_error() {
                "another result type"
            } else if self.program.intrinsics_of(&old.qualifiers)
                != self.program.intrinsics_of(&new.qualifiers)
            {
                "another `spirv_instruction`"
            } else if differs(&|a, b| a.storage == b.storage) {
                "other parameter qualifiers"
            } else if differs(&|a, b| a.precision == b.precision)
                || self.is_es() && old.qualifiers.precision != new.qualifiers.precision
            {
                "other precisions"
            } else if self.dialect.version == spirant_syntax::GlslVersion::ES_100
                && is_repeated
                && !is_definition
                && old.body.is_none()
            {
                "a prototype, which ESSL 100 allows only once"
            } else {
                return self.share_qualifiers(id, new);
            };
        let earlier = old.span;
        error!(
            self,
            Redeclaration,
            name.span,
            "`{}` was already declared with {difference}",
            self.text(name.symbol)
        );
        self.label(earlier, "first declared here");
    }

    /// What one declaration of a function says, such as `precise` or `coherent`, holds for all of
    /// them.
    pub(super) fn share_qualifiers(&mut self, id: FuncId, new: &Function) {
        let result = &mut self.program[id].qualifiers;
        result.flags = result.flags.with(new.qualifiers.flags);
        for (earlier, later) in self.program[id].parameters().zip(new.parameters()) {
            let flags =
                self.program[earlier].qualifiers.flags.with(self.program[later].qualifiers.flags);
            self.program[earlier].qualifiers.flags = flags;
            self.program[later].qualifiers.flags = flags;
        }
    }

    /// ESSL 3.00 §6.1: a built-in function cannot be overloaded. In ESSL 100 it cannot be
    /// redefined.
    pub(super) fn check_against_built_ins(&mut self, name: ast::Name, types: &[Type]) {
        let rows = self.predefined(name.symbol);
        let is_built_in = rows.iter().any(|row| {
            matches!(row.meaning, Meaning::Function(_))
                && self.verdict(row.gate) == crate::builtins::Verdict::Core
        });
        if is_built_in
            && (self.dialect.version.number >= 300 || self.exact_row(name.symbol, types).is_some())
        {
            error!(
                self,
                Redeclaration,
                name.span,
                "in ESSL, the built-in function `{}` cannot be redeclared",
                self.text(name.symbol)
            );
        }
    }
}
