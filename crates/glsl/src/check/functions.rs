//! Prototypes and definitions of functions (GLSL §6.1).

use smallvec::SmallVec;
use spirant_spirv::FunctionControl;
use spirant_syntax::Span;
use spirant_syntax::ast::{self, StmtKind};

use super::Checker;
use super::scope::Binding;
use crate::builtins::{Feature, Meaning};
use crate::gather::Gather;
use crate::ir::*;
use crate::limits::MAX_PARAMETERS;

/// The state of the function being checked.
#[derive(Default)]
pub struct Body {
    pub function: Option<FuncId>,
    pub loops: u32,
    pub switches: u32,
    /// How many selections and loops are open.
    pub flow: u32,
    pub has_returned: bool,
    /// How many calls that end the invocation, such as `EmitMeshTasksEXT`, there have been.
    pub terminators: u32,
    /// Whether the beginning and the end of the interlocked section have been called.
    pub interlocks: [bool; 2],
}

impl Checker<'_> {
    pub(super) fn function(&mut self, function: &ast::Function, span: Span) {
        let name = function.name;
        let mut qualifiers = self.qualifiers(function.qualifiers, Storage::None);
        let result = self.type_specifier(function.return_type);
        self.check_result(&mut qualifiers, result, self.ast[function.return_type].span);
        if !self.scopes.is_global() && self.is_es() {
            error!(self, Function, span, "a function cannot be declared inside another");
        }

        let written = match &self.ast[function.parameters] {
            [only] if self.is_bare_void(only) => &[],
            written => written,
        };
        if written.len() > MAX_PARAMETERS {
            error!(
                self,
                Limit,
                name.span,
                "a function has more parameters than the limit of {MAX_PARAMETERS}"
            );
        }

        self.scopes.enter();
        let declared: SmallVec<[Variable; 4]> =
            written.iter().map(|parameter| self.parameter(parameter)).gather();
        self.scopes.leave();
        let first = self.program.variables.len() as u32;
        self.program.variables.extend(declared);

        let parameters = first..self.program.variables.len() as u32;
        let new = Function {
            name: name.symbol,
            span: name.span,
            result,
            qualifiers,
            parameters,
            control: FunctionControl::None,
            body: None,
            calls: 0..0,
            overload: None,
        };
        let id = self.declare_function(name, new, function.body.is_some());
        let parameters = first..first + written.len() as u32;
        if self.places_expressions {
            self.note_declaration(name, Referent::Function(id), result);
            for (written, parameter) in written.iter().zip(parameters.clone().map(VarId)) {
                if let Some(name) = written.name {
                    self.note_declaration(
                        name,
                        Referent::Variable(parameter),
                        self.program[parameter].ty,
                    );
                }
            }
        }
        self.function_attributes(id, function.attributes);

        let is_entry_point = self.text(name.symbol) == self.options.source_entry_point;
        if is_entry_point && (!written.is_empty() || result != Type::VOID && !result.is_error()) {
            error!(
                self,
                Function,
                name.span,
                "the entry point must be `void {}()`",
                self.text(name.symbol)
            );
        }

        let Some(StmtKind::Block(body)) = function.body.map(|body| self.ast[body].kind) else {
            return;
        };
        if self.program[id].body.is_some() {
            error!(
                self,
                Redeclaration,
                name.span,
                "`{}` already has a body",
                self.text(name.symbol)
            );
            self.label(self.program[id].span, "first defined here");
        } else if self.program.instruction_of(id).is_some() {
            error!(
                self,
                Function, name.span, "a function with `spirv_instruction` cannot have a body"
            );
        }

        if is_entry_point {
            self.program.entry_point = Some(id);
        }
        self.program[id].parameters = parameters;
        self.program[id].span = name.span;
        let end = function.body.map_or(span, |body| self.ast[body].span.last_token());
        self.function_body(id, body, span, end);
    }

    /// `f(void)` has no parameters.
    fn is_bare_void(&self, parameter: &ast::Parameter) -> bool {
        let ty = &self.ast[parameter.ty];
        let is_void =
            matches!(ty.kind, ast::TypeKind::Named(symbol) if self.text(symbol) == "void");
        is_void
            && parameter.name.is_none()
            && ty.array.is_empty()
            && parameter.qualifiers.is_empty()
    }

    fn function_body(&mut self, id: FuncId, body: ast::List<ast::StmtId>, span: Span, end: Span) {
        self.body = Body { function: Some(id), ..Body::default() };
        let reported = self.diagnostics.len();
        let statements = self.program.statements.len() as u32;
        let calls = self.program.calls.len() as u32;

        self.scopes.enter();
        for parameter in self.program[id].parameters() {
            if let Variable { name: Some(symbol), span, .. } = self.program[parameter] {
                self.declare(ast::Name { symbol, span }, Binding::Variable(parameter));
            }
        }

        // Only ESSL 100 gives the body a scope apart from the parameters.
        let has_own_scope = self.dialect.version == spirant_syntax::GlslVersion::ES_100;
        self.statements(body, has_own_scope);
        self.scopes.leave();
        for parameter in self.program[id].parameters() {
            self.check_rectangles(self.program[parameter].ty, self.program[parameter].span);
            self.check_opaque_structure(parameter);
        }

        // As in glslang, one `return` anywhere is enough.
        let Function { name, result, .. } = self.program[id];
        if result != Type::VOID
            && !result.is_error()
            && !self.body.has_returned
            && !self.has_failed_since(reported)
        {
            error!(
                self,
                ControlFlow,
                span,
                "`{}` must return a `{}`",
                self.text(name),
                self.spell(result)
            );
        }

        self.program.statements.push(Statement::Source(end));
        self.program[id].body = Some(statements..self.program.statements.len() as u32);
        self.program[id].calls = calls..self.program.calls.len() as u32;
        self.body = Body::default();
    }

    /// A structure that holds an opaque type is passed as a pointer to a uniform.
    fn check_opaque_structure(&mut self, parameter: VarId) {
        let Variable { ty, span, is_written, .. } = self.program[parameter];
        let contents = self.program.types.contents(ty);
        if !contents.has(Contents::OPAQUE) || !contents.has(Contents::STRUCT) {
            return;
        }
        if self.is_vulkan() || contents.has(Contents::STATEFUL) {
            impossible!(
                self,
                span,
                "for this target, a parameter cannot be a structure that holds an opaque type"
            );
        } else if is_written {
            impossible!(
                self,
                span,
                "a parameter that holds an opaque type cannot be copied, so it cannot be written"
            );
        }
    }

    /// GLSL §6.1: a result has only a precision. Extensions add `nonuniformEXT` and memory
    /// qualifiers.
    fn check_result(&mut self, qualifiers: &mut Qualifiers, ty: Type, span: Span) {
        self.resolve_precision(qualifiers, ty, span);
        let has_memory =
            self.program.types.contents(ty).has(Contents::OPAQUE | Contents::REFERENCE);
        let others = qualifiers.flags.without(Flags::PRECISE.with(Flags::NONUNIFORM));
        let others = if has_memory { others.without(Flags::MEMORY) } else { others };
        if !matches!(qualifiers.storage, Storage::None)
            || others != Flags::NONE
            || !qualifiers.layout.0.is_empty()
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

        let contents = self.program.types.contents(ty);
        if contents.has(Contents::ARRAY) {
            self.require(Feature::ArrayObjects, span);
        }
        if contents.has(Contents::OPAQUE) && !self.is_bindless(ty) {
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

    fn parameter(&mut self, parameter: &ast::Parameter) -> Variable {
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

        let is_opaque =
            self.program.types.contents(ty).has(Contents::OPAQUE) && !self.is_bindless(ty);
        let is_mutable = self.program.types.contents(ty).has(Contents::STATEFUL);
        if self.is_vulkan()
            && self.program.types.contents(ty).has(Contents::COUNTER)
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
            || !qualifiers.layout.0.is_empty()
        {
            error!(
                self,
                Qualifier,
                span,
                "a parameter cannot have a layout, interpolation, auxiliary storage or \
                 `invariant` qualifier"
            );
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
    fn declare_function(
        &mut self,
        name: ast::Name,
        mut new: Function,
        is_definition: bool,
    ) -> FuncId {
        let types: SmallVec<[Type; 4]> =
            new.parameters().map(|parameter| self.program[parameter].ty).gather();

        // GLSL 110 keeps functions apart from variables.
        if self.dialect.version.number == 110 {
            self.check_name(name);
        } else if self.scopes.get_own(name.symbol) != Some(Binding::Function) {
            self.declare(name, Binding::Function);
        }
        if self.is_es() {
            self.check_against_built_ins(name, &types);
        }

        // A signature with an error matches no other.
        let next = FuncId(self.program.functions.len() as u32);
        let unit = self.linkage.unit;
        let has_error = types.contains(&Type::ERROR);
        let id = if has_error {
            next
        } else {
            *self.linkage.signatures.entry((name.symbol, types)).or_insert(next)
        };
        if id == next {
            self.add_to_family(&new, id);
            new.overload = self.linkage.overloads.insert(name.symbol, id);
            self.program.functions.push(new);
            self.linkage.declared_in.push(unit);
            return id;
        }

        // GLSL §6.1: all declarations of one overload must agree.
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
                self.share_qualifiers(id, &new);
                return id;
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
        id
    }

    /// What one declaration of a function says, such as `precise` or `coherent`, holds for all of
    /// them.
    fn share_qualifiers(&mut self, id: FuncId, new: &Function) {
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
            && (self.dialect.version.number >= 300 || self.exact_built_in(rows, types).is_some())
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
