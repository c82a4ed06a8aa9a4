//! Calls: telling constructors from functions, and passing arguments to a shader's own functions.

use smallvec::SmallVec;
use spirant_syntax::Span;
use spirant_syntax::ast::{self, Name, TypeKind, UNSIGNED_INT};

use super::Checker;
use super::expressions::Exprs;
use super::overloads::Choice;
use super::scope::Binding;
use crate::builtins::{Meaning, Word};
use crate::gather::Gather;
use crate::ir::*;

/// The arguments of one call.
pub struct Arguments<'a> {
    pub values: &'a [ExprId],
    pub types: &'a [Type],
    pub syntax: &'a [ast::ExprId],
}

impl<'a> Checker<'a> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        callee: ast::TypeId,
        arguments: ast::List<ast::ExprId>,
        span: Span,
    ) -> ExprId {
        let syntax = &self.ast[arguments];
        let mut values = Exprs::new();
        for &argument in syntax {
            values.push(self.expression(argument));
        }
        self.apply_callee(callee, &values, syntax, span)
    }

    #[inline(never)]
    fn apply_callee(
        &mut self,
        callee: ast::TypeId,
        values: &[ExprId],
        syntax: &'a [ast::ExprId],
        span: Span,
    ) -> ExprId {
        let specifier = &self.ast[callee];
        if let TypeKind::Named(symbol) = specifier.kind
            && let Some(Binding::SubroutineUniform(uniform, prototype)) = self.scopes.get(symbol)
        {
            let name = Name { symbol, span: specifier.span.first_token() };
            let types = &self.types_of(values);
            let arguments = Arguments { values, types, syntax };
            return self.call_subroutine(specifier, name, (uniform, prototype), &arguments);
        }

        if let (TypeKind::Named(symbol), true) = (specifier.kind, specifier.array.is_empty()) {
            let name = Name { symbol, span: specifier.span };
            // GLSL 110 keeps functions apart from variables.
            let binding = self.scopes.get(symbol).filter(|binding| {
                self.dialect.version.number != 110 || !matches!(binding, Binding::Variable(_))
            });
            let rows = if binding.is_none() { self.predefined(symbol) } else { &[] };

            // A name such as `texture2D` is a type for Vulkan and a function elsewhere.
            // It has no constructor, so a call always means the function.
            let first = match rows {
                [_, .., last] if matches!(last.meaning, Meaning::Function(_)) => Some(last),
                _ => rows.first(),
            };

            match (binding, first.map(|row| (row.gate, row.meaning))) {
                (Some(Binding::Poison), _) => return ExprId::NONE,
                (None, None) if self.text(symbol) == UNSIGNED_INT => {}
                // A constructor, which is checked below.
                (Some(Binding::Type(_)), _)
                | (
                    None,
                    Some((_, Meaning::Type(_) | Meaning::Struct(_) | Meaning::Template(..))),
                ) if binding.is_some() || self.linkage.functions.latest(symbol).is_none() => {}
                (None, Some((gate, Meaning::Qualifier(Word::Flags(Flags::NONUNIFORM))))) => {
                    self.require_name(gate, name);
                    return self.nonuniform(values, span);
                }
                (Some(Binding::Function) | None, _) if values.contains(&ExprId::NONE) => {
                    self.note_callee(name);
                    return ExprId::NONE;
                }
                (Some(Binding::Function) | None, _) => {
                    return self.call_function(name, values, syntax, span);
                }
                (Some(binding), _) => return self.not_a_function(name, binding),
            }
        }

        if self.has_unreadable {
            for (&value, &id) in values.iter().zip(syntax) {
                self.check_readable(value, self.ast[id].span);
            }
        }
        let ty = self.type_specifier(callee);
        self.construct(ty, values, span)
    }

    #[cold]
    fn not_a_function(&mut self, name: Name, binding: Binding) -> ExprId {
        error!(
            self,
            WrongKindOfName,
            name.span,
            "`{}` is not a function here",
            self.text(name.symbol)
        );
        let rows = self.predefined(name.symbol);
        let is_function = self.linkage.functions.latest(name.symbol).is_some()
            || rows.iter().any(|row| matches!(row.meaning, Meaning::Function(_)));
        if let (Binding::Variable(id) | Binding::Member(id, _), true) = (binding, is_function) {
            self.label(self.program[id].span, "declared here");
            self.help("a variable of this name hides the function; rename the variable");
        }
        ExprId::NONE
    }

    #[inline(never)]
    fn nonuniform(&mut self, values: &[ExprId], span: Span) -> ExprId {
        match *values {
            [ExprId::NONE] => ExprId::NONE,
            [value]
                if self.program.types.is_unsized(self.ty(value))
                    && self.can_copy(self.program.types.base(self.ty(value))) =>
            {
                invalid!(
                    self,
                    Argument,
                    span,
                    "`nonuniformEXT` cannot copy an array that has no size"
                )
            }
            [value] => {
                self.check_mesh_read(value, span);
                self.add(Expr {
                    constness: Constness::Runtime,
                    kind: ExprKind::Copy(value),
                    is_nonuniform: true,
                    value: Expr::NO_VALUE,
                    ..self.program[value]
                })
            }
            _ => invalid!(self, Argument, span, "`nonuniformEXT` takes one argument"),
        }
    }

    #[inline]
    fn types_of(&self, values: &[ExprId]) -> SmallVec<[Type; 8]> {
        values.iter().map(|&value| self.ty(value)).gather()
    }

    #[inline(never)]
    fn call_function(
        &mut self,
        name: Name,
        values: &[ExprId],
        syntax: &[ast::ExprId],
        span: Span,
    ) -> ExprId {
        let arguments = &Arguments { values, types: &self.types_of(values), syntax };
        match self.choose(name, arguments, span) {
            Some(Choice::User(function)) => {
                self.note_use(name, Referent::Function(function), self.program[function].result);
                self.call_user(function, arguments, span)
            }
            Some(Choice::BuiltIn(found, converted)) => {
                let wanted = converted.as_deref().unwrap_or(arguments.types);
                let call = self.call_built_in(name, &found, wanted, arguments, span);
                self.note_use(
                    name,
                    Referent::BuiltInFunction(name.symbol, self.ty(call)),
                    self.ty(call),
                );
                call
            }
            None => {
                self.note_callee(name);
                ExprId::NONE
            }
        }
    }

    fn call_user(&mut self, function: FuncId, arguments: &Arguments<'_>, span: Span) -> ExprId {
        if let Some(instruction) = self.program.instruction_of(function) {
            self.body.terminators += u32::from(instruction.ends_block());
        } else {
            self.program.calls.push((function, span));
            if self.body.function.is_none() {
                self.program.global_calls.push((function, span));
            }
        }

        self.passed_call(function, arguments)
    }

    /// The call itself, with each argument passed as its parameter asks.
    #[inline]
    pub(super) fn passed_call(&mut self, function: FuncId, arguments: &Arguments<'_>) -> ExprId {
        let list = self.list(arguments.values);
        let parameters = self.program[function].parameters();
        for (index, (parameter, &syntax)) in parameters.zip(arguments.syntax).enumerate() {
            let span = self.ast[syntax].span;
            self.program.lists[list.start as usize + index] =
                self.pass_argument(function, parameter, arguments.values[index], span);
        }

        let Function { result, ref qualifiers, .. } = self.program[function];
        let precision = qualifiers.precision;
        let is_nonuniform = qualifiers.flags.has(Flags::NONUNIFORM);
        if result.is_error() {
            return ExprId::NONE;
        }
        self.add(Expr {
            precision,
            is_nonuniform,
            has_effects: true,
            ..Expr::new(ExprKind::Call(function, list), result)
        })
    }

    /// GLSL §6.1.1: an input is converted now, and an output when it is copied back.
    #[inline]
    fn pass_argument(
        &mut self,
        function: FuncId,
        parameter: VarId,
        value: ExprId,
        span: Span,
    ) -> ExprId {
        let Variable { ty, qualifiers: Qualifiers { storage, flags, .. }, .. } =
            self.program[parameter];
        let is_by_reference = flags.has(Flags::BY_REFERENCE);
        if storage != Storage::Out && self.has_unreadable {
            self.check_qualifiers_allow_read(value, span);
            if !is_by_reference {
                self.check_mesh_read(value, span);
            }
        }

        let is_output = storage.is_output_parameter();
        if is_output || is_by_reference && self.memory_of(value).is_none() {
            self.check_writable(value, span);
        } else if is_by_reference && let Some(root) = self.program.root(value) {
            self.program[root].is_written = true;
        } else if flags.has(Flags::LITERAL) && !self.program[value].is_constant() {
            error!(self, Argument, span, "a `spirv_literal` argument must be a constant");
        }

        if self.program.types.holds(ty, Contents::OPAQUE) {
            self.check_opaque_argument(function, value, flags, span);
        } else if self.program.types.base(ty).is_reference() && storage != Storage::Out {
            self.check_kept_qualifiers(value, flags, span);
        }
        if is_output { value } else { self.convert(value, ty) }
    }

    #[inline(never)]
    fn check_opaque_argument(
        &mut self,
        function: FuncId,
        value: ExprId,
        parameter: Flags,
        span: Span,
    ) {
        let value = self.program.unmarked(value);
        if self.ty(value).is_array()
            && self.program.instruction_of(function).is_some()
            && let Some(root) = self.program.root(value)
        {
            self.demand(Demand::WholeArray(span, root));
        }

        // GLSL §5.4.5.
        if matches!(self.program[value].kind, ExprKind::Construct(_)) {
            error!(
                self,
                Argument,
                span,
                "a sampler that is constructed can only be passed to a built-in function"
            );
        }
        self.check_kept_qualifiers(value, parameter, span);
    }
}
