//! Subroutines (GLSL §6.1.2). SPIR-V has none, so they exist only in a shader that is checked.
//!
//! A subroutine type is a function without a body, which no call can name. A uniform of that type
//! is called as the function would be.

use rustc_hash::FxHashMap;
use spirant_syntax::ast::{self, Name, QualifierArguments, TypeKind};
use spirant_syntax::{Span, Symbol};

use super::Checker;
use super::calls::Arguments;
use super::failed_calls::Callee;
use super::scope::Binding;
use crate::builtins::{Feature, Place};
use crate::ir::*;
use crate::limits::MAX_SUBROUTINES;
use crate::link::overlap;

/// What one file has declared.
#[derive(Default)]
pub struct Subroutines {
    /// Each function that is a subroutine, with its `index`.
    functions: Vec<(FuncId, Option<u32>)>,
    /// The functions of each subroutine type.
    of_type: FxHashMap<FuncId, Vec<FuncId>>,
    /// Those that the uniforms have taken.
    locations: Vec<std::ops::Range<u32>>,
}

/// What `subroutine` makes of something that is written like a function.
pub enum Subroutine {
    Type,
    Function { types: Vec<Name>, index: Option<u32> },
}

impl Checker<'_> {
    /// Takes `subroutine` and its layout out of the qualifiers of a function's result.
    #[cold]
    pub(super) fn take_subroutine(
        &mut self,
        function: &ast::Function,
        qualifiers: &mut Qualifiers,
    ) -> Subroutine {
        qualifiers.flags = qualifiers.flags.without(Flags::SUBROUTINE);
        let arguments = self.subroutine_arguments(function.qualifiers);
        if arguments.is_empty() {
            return Subroutine::Type;
        }

        let mut types = Vec::new();
        for argument in arguments {
            match self.ast[argument.value] {
                ast::Expr { kind: ast::ExprKind::Name(symbol), span }
                    if argument.name.is_none() =>
                {
                    types.push(Name { symbol, span })
                }
                ast::Expr { span, .. } => {
                    error!(self, Qualifier, span, "expected the name of a subroutine type")
                }
            }
        }

        let mut layout = std::mem::take(&mut qualifiers.layout);
        self.check_layout_place(&mut layout, Storage::None, Place::Function, function.name.span);
        Subroutine::Function { types, index: layout.get(Key::SubroutineIndex) }
    }

    fn subroutine_arguments(&self, list: ast::List<ast::Qualifier>) -> Vec<ast::Argument> {
        let arguments = self.ast[list].iter().find_map(|qualifier| match qualifier.arguments {
            QualifierArguments::General(arguments) if self.text(qualifier.word) == "subroutine" => {
                Some(arguments)
            }
            _ => None,
        });
        arguments.map_or(Vec::new(), |arguments| self.ast[arguments].to_vec())
    }

    /// `subroutine vec4 Shade(vec3);`
    #[cold]
    pub(super) fn declare_subroutine_type(
        &mut self,
        written: &ast::Function,
        prototype: Function,
    ) -> FuncId {
        if written.body.is_some() || !self.scopes.is_global() {
            error!(
                self,
                Function,
                written.name.span,
                "a subroutine type is declared at global scope, without a body; a function \
                 names its types, as in `subroutine(Type)`"
            );
        }
        let id = FuncId(self.program.functions.len() as u32);
        self.program.functions.push(prototype);
        self.linkage.declared_in.push(self.linkage.unit);
        self.declare(written.name, Binding::SubroutineType(id));
        id
    }

    /// `subroutine(Shade) vec4 lit(vec3 normal) { … }`
    #[cold]
    pub(super) fn associate_subroutine(
        &mut self,
        written: &ast::Function,
        id: FuncId,
        types: &[Name],
        index: Option<u32>,
    ) {
        let Name { symbol, span } = written.name;
        let functions = &self.subroutines.functions;
        if functions.len() >= MAX_SUBROUTINES || index >= Some(MAX_SUBROUTINES as u32) {
            return error!(
                self,
                Limit, span, "a shader has {MAX_SUBROUTINES} subroutines at most, counted from 0"
            );
        } else if written.body.is_none() {
            error!(self, Function, span, "a function that is a subroutine needs a body");
        } else if index.is_some() && functions.iter().any(|&(_, other)| other == index) {
            error!(self, Overlap, span, "another subroutine already has this `index`");
        }
        self.subroutines.functions.push((id, index));
        let qualifiers = &mut self.program[id].qualifiers;
        qualifiers.flags = qualifiers.flags.with(Flags::SUBROUTINE);

        for &name in types {
            let Some(prototype) = self.subroutine_type(name) else { continue };
            self.subroutines.of_type.entry(prototype).or_default().push(id);
            if !self.has_same_signature(id, prototype) {
                error!(
                    self,
                    Function,
                    span,
                    "`{}` must have the result and the parameters of `{}`",
                    self.text(symbol),
                    self.text(name.symbol)
                );
                self.label(self.program[prototype].span, "the subroutine type");
            }
        }
    }

    fn has_same_signature(&self, first: FuncId, second: FuncId) -> bool {
        let parameters = |id: FuncId| {
            self.program[id].parameters().map(|parameter| {
                let Variable { ty, qualifiers: Qualifiers { storage, .. }, .. } =
                    self.program[parameter];
                (ty, storage.is_output_parameter().then_some(storage))
            })
        };
        self.program[first].result == self.program[second].result
            && parameters(first).eq(parameters(second))
    }

    fn subroutine_type(&mut self, name: Name) -> Option<FuncId> {
        match self.scopes.get(name.symbol) {
            Some(binding @ Binding::SubroutineType(id)) => {
                self.note_binding(name, binding);
                Some(id)
            }
            Some(Binding::Poison) => None,
            _ => invalid!(
                self,
                WrongKindOfName,
                name.span,
                "`{}` is not a subroutine type",
                self.text(name.symbol)
            ),
        }
    }

    /// `subroutine uniform Shade shade;`
    #[cold]
    pub(super) fn subroutine_uniforms(
        &mut self,
        declaration: &ast::Variables,
        mut qualifiers: Qualifiers,
        span: Span,
    ) {
        let written = self.ast[declaration.ty];
        let is_well_formed = qualifiers.storage == Storage::Uniform
            && qualifiers.flags == Flags::SUBROUTINE
            && self.scopes.is_global()
            && qualifiers.layout.items().iter().all(|item| item.key == Key::Location)
            && self.subroutine_arguments(declaration.qualifiers).is_empty();
        let prototype = match written.kind {
            TypeKind::Named(symbol) if is_well_formed => {
                self.subroutine_type(Name { symbol, span: written.span.first_token() })
            }
            _ => invalid!(
                self,
                Qualifier,
                span,
                "a subroutine variable is a global `subroutine uniform`, with at most a `location`"
            ),
        };
        if qualifiers.layout.has(Key::Location) {
            self.require(Feature::UniformLocation, span);
        }
        qualifiers.flags = Flags::NONE;

        for declarator in &self.ast[declaration.declarators] {
            let name = declarator.name;
            let Some(prototype) = prototype else {
                self.poison(name.symbol);
                continue;
            };
            let ty = self.named_after(self.program[prototype].name);
            let ty = self.with_dimensions(ty, written.array);
            let ty = self.with_dimensions(ty, declarator.array);
            self.require_sizes(ty, false, name.span);
            if declarator.initializer.is_some() {
                error!(self, Initializer, name.span, "only the application can set a subroutine");
            }
            self.claim_subroutine_locations(&qualifiers.layout, ty, name.span);

            let variable =
                Variable::new(Some(name.symbol), ty, qualifiers.clone(), Scope::Global, name.span);
            let id = self.add_variable(variable);
            self.declare(name, Binding::SubroutineUniform(id, prototype));
            self.note_declaration(name, Referent::Variable(id), ty);
        }
    }

    /// A type that has only a name, for a message or an editor to show.
    fn named_after(&mut self, name: Symbol) -> Type {
        let id = self.program.types.add_struct(Some(name));
        self.program.types.summarize(id);
        Type::structure(id)
    }

    /// GLSL §4.4.3: each element of a subroutine uniform takes a location.
    fn claim_subroutine_locations(&mut self, layout: &Layout, ty: Type, span: Span) {
        let Some(start) = layout.get(Key::Location) else { return };
        let own = start..start.saturating_add(self.program.types.elements(ty));
        if self.subroutines.locations.iter().any(|other| overlap(other, &own)) {
            return error!(self, Overlap, span, "another subroutine uniform has this `location`");
        }
        self.subroutines.locations.push(own);
    }

    /// `shade(normal)` or `shades[i](normal)`, whose indices were parsed as the sizes of a type.
    #[cold]
    pub(super) fn call_subroutine(
        &mut self,
        callee: &ast::TypeSpecifier,
        name: Name,
        (uniform, prototype): (VarId, FuncId),
        arguments: &Arguments<'_>,
    ) -> ExprId {
        self.note_binding(name, Binding::SubroutineUniform(uniform, prototype));
        let mut chosen = self.use_variable(uniform);
        for dimension in &self.ast[callee.array] {
            let Some(index) = dimension.size else { break };
            let index = self.value(index);
            if chosen == ExprId::NONE || index == ExprId::NONE {
                return ExprId::NONE;
            }
            chosen = self.element(chosen, index, dimension.span);
        }
        if chosen == ExprId::NONE || arguments.values.contains(&ExprId::NONE) {
            return ExprId::NONE;
        }

        let lacks_index = self.ast[callee.array].iter().any(|dimension| dimension.size.is_none());
        if lacks_index || self.ty(chosen).is_array() {
            return invalid!(self, Index, callee.span, "an array of subroutines needs an index");
        } else if self.user_ranks(prototype, arguments.types).is_none() {
            let only = Callee { name, declared: &[prototype], rows: &[] };
            self.report_mismatch(only, arguments, callee.span);
            return ExprId::NONE;
        }

        // GLSL §6.1.1: a call that a uniform could make counts towards recursion.
        let candidates = self.subroutines.of_type.get(&prototype).into_iter().flatten();
        self.program.calls.extend(candidates.map(|&function| (function, callee.span)));
        let call = self.passed_call(prototype, arguments);
        if call == ExprId::NONE {
            return call;
        }
        let list = self.list(&[chosen, call]);
        self.add(Expr { kind: ExprKind::Sequence(list), ..self.program[call] })
    }

    #[cold]
    pub(super) fn misplaced_subroutine(&mut self, span: Span) {
        error!(
            self,
            Qualifier, span, "`subroutine` is only for functions, their types and uniforms"
        );
    }

    /// A function that is a subroutine has a name of its own.
    pub(super) fn check_subroutine_names(&mut self) {
        for (id, _) in std::mem::take(&mut self.subroutines.functions) {
            let Function { name, span, overload, .. } = self.program[id];
            if overload.is_some() || self.linkage.functions.latest(name) != Some(id) {
                error!(
                    self,
                    Function, span, "a function that is a subroutine cannot be overloaded"
                );
            }
        }
    }
}
