//! Declarations of variables.

use spirant_syntax::Span;
use spirant_syntax::ast::{self, Name};

use super::Checker;
use super::scope::Binding;
use crate::builtins::Feature;
use crate::ir::*;

impl Checker<'_> {
    /// Gives the last variable that it declares.
    #[inline(never)]
    pub(super) fn variables(&mut self, declaration: &ast::Variables, span: Span) -> Option<VarId> {
        let mut qualifiers = self.qualifiers(declaration.qualifiers, Storage::None);
        if qualifiers.flags.has(Flags::SUBROUTINE) {
            self.subroutine_uniforms(declaration, qualifiers, span);
            return None;
        }
        let base = self.type_specifier(declaration.ty);
        self.resolve_precision(&mut qualifiers, base, self.ast[declaration.ty].span);
        if !declaration.qualifiers.is_empty() {
            self.check_variable_qualifiers(&mut qualifiers, base, span);
        }

        // GLSL §4.13: a declaration may declare no variable.
        if declaration.declarators.is_empty() && base == Type::simple(Simple::AtomicCounter) {
            self.set_counter_offset(&qualifiers.layout);
        } else if declaration.declarators.is_empty() && self.is_es() {
            self.require_sizes(base, false, span);
        }

        let mut last = None;
        for declarator in &self.ast[declaration.declarators] {
            last = self.variable(declarator, base, qualifiers.clone(), span).or(last);
        }
        last
    }

    /// What the storage of a variable or block allows of its other qualifiers.
    pub(super) fn check_flags(&mut self, qualifiers: &Qualifiers, span: Span) {
        let Qualifiers { storage, flags, .. } = *qualifiers;
        if flags.has(Flags::VARYING) && !storage.is_varying() {
            error!(
                self,
                Qualifier,
                span,
                "interpolation and auxiliary storage qualifiers are for inputs and outputs"
            );
        }
        if flags.has(Flags::INVARIANT) {
            self.check_invariant(storage, span);
        }

        if flags.has(Flags::NONUNIFORM) && !matches!(storage, Storage::None | Storage::In) {
            error!(
                self,
                Qualifier,
                span,
                "`nonuniformEXT` cannot be used with `{}`",
                storage.word()
            );
        }
        if flags.has(Flags::BY_REFERENCE.with(Flags::LITERAL)) {
            error!(
                self,
                Qualifier, span, "`spirv_by_reference` and `spirv_literal` are only for parameters"
            );
        }
        if flags.has(Flags::SUBROUTINE) {
            self.misplaced_subroutine(span);
        }
        if matches!(storage, Storage::Shared) {
            self.check_shared_stage(span);
        }
    }

    fn variable(
        &mut self,
        declarator: &ast::Declarator,
        base: Type,
        qualifiers: Qualifiers,
        whole: Span,
    ) -> Option<VarId> {
        let Name { symbol, span } = declarator.name;
        let ty = self.with_dimensions(base, declarator.array);
        let ty = self.not_void(ty, span);
        let scope = if self.scopes.is_global() { Scope::Global } else { Scope::Local };
        let mut variable = Variable::new(Some(symbol), ty, qualifiers, scope, span);
        if scope == Scope::Global
            && self.text(symbol).starts_with("gl_")
            && self.redeclare_built_in(declarator, &variable)
        {
            return None;
        }

        if scope == Scope::Global && self.dialect.version.is_es_from(300) {
            self.check_against_built_ins(declarator.name, &[]);
        }

        // GLSL §4.2: the name is in scope only after its initializer.
        let initializer =
            declarator.initializer.map(|initializer| self.initializer(&mut variable, initializer));
        if let Some((views, size)) = self
            .program
            .types
            .as_array(variable.ty)
            .filter(|_| variable.qualifiers.flags.has(Flags::PER_VIEW))
        {
            let views = self.with_views(views, span);
            variable.ty = self.program.types.array(views, size);
        }

        if variable.ty.is_array() {
            // Linking, the stage's layout or the application may give the size.
            let is_sized_later = !self.is_es() && variable.qualifiers.storage != Storage::Const
                || self.size_from_stage(&variable).is_some()
                || variable.qualifiers.storage == Storage::Uniform
                    && self.has(Feature::DescriptorIndexing);
            self.require_sizes(variable.ty, is_sized_later, span);
            if variable.qualifiers.storage == Storage::Const {
                self.require(Feature::ArrayObjects, span);
            }

            if let Some(id) = self.redeclare_array(declarator.name, &variable) {
                self.note_use(declarator.name, Referent::Variable(id), self.program[id].ty);
                let runtime_value =
                    initializer.and_then(|value| self.initialize(&mut variable, value));
                self.program[id].value = variable.value;
                self.program[id].initializer = variable.initializer;
                self.note_initializer(id, runtime_value);
                return None;
            }
        }

        if variable.qualifiers.storage == Storage::Const && initializer.is_none() {
            error!(
                self,
                Initializer,
                span,
                "`{}` is `const`, so it needs an initializer",
                self.text(symbol)
            );
            variable.ty = Type::ERROR;
        }

        self.check_variable_type(&mut variable, whole);
        let runtime_value = initializer.and_then(|value| self.initialize(&mut variable, value));
        let id = if scope == Scope::Global {
            self.add_global(variable)
        } else {
            self.add_variable(variable)
        };
        self.declare(declarator.name, Binding::Variable(id));
        self.note_declaration(declarator.name, Referent::Variable(id), self.program[id].ty);
        if self.program[id].qualifiers.layout.has(Key::ConstantId) {
            self.specialize(id);
        }
        self.note_initializer(id, runtime_value);
        Some(id)
    }

    /// Has a value stored when the variable comes into scope, or for a global when the shader
    /// starts.
    fn note_initializer(&mut self, id: VarId, runtime_value: Option<ExprId>) {
        match (self.program[id].scope, runtime_value) {
            (Scope::Global, None) => {}
            (Scope::Global, Some(value)) => self.program.global_initializers.push((id, value)),
            (_, value) => self.program.statements.push(Statement::Declare(id, value)),
        }
    }

    pub(super) fn add_variable(&mut self, variable: Variable) -> VarId {
        self.program.variables.push(variable);
        VarId(self.program.variables.len() as u32 - 1)
    }

    /// Adds a global, or finds the one that an earlier file of the stage declared.
    #[inline(never)]
    pub(super) fn add_global(&mut self, mut variable: Variable) -> VarId {
        let span = variable.span;
        if variable.qualifiers.storage == Storage::Out && self.program.pragmas.invariant_all {
            variable.qualifiers.flags = variable.qualifiers.flags.with(Flags::INVARIANT);
        }
        if let Some(earlier) = self.earlier_global(&variable) {
            return earlier;
        }
        let id = self.add_variable(variable);
        self.program.globals.push(id);
        self.fit_to_stage(id, span);
        self.claim_slots(id);
        id
    }

    /// GLSL §4.1.9: gives a size to an array that was declared without one.
    fn redeclare_array(&mut self, name: Name, variable: &Variable) -> Option<VarId> {
        let Some(Binding::Variable(id)) = self.scopes.get_own(name.symbol) else { return None };
        let types = &self.program.types;
        let earlier = &self.program[id];
        let is_repeated = self.size_from_stage(earlier).is_some()
            && (earlier.ty == variable.ty || types.is_unsized(variable.ty));
        if earlier.scope == Scope::Parameter
            || earlier.qualifiers.storage != variable.qualifiers.storage
            || !types.is_unsized(earlier.ty) && !is_repeated
        {
            return None;
        }

        if !is_repeated {
            self.program[id].ty = self.resized(name, earlier.ty, earlier.extent, variable.ty);
            self.program[id].is_redeclared = true;
            self.fit_to_stage(id, name.span);
        }
        Some(id)
    }

    /// The type of an array after its redeclaration.
    pub(super) fn resized(&mut self, name: Name, old: Type, extent: u32, new: Type) -> Type {
        let types = &self.program.types;
        match (types.as_array(old), types.as_array(new)) {
            (Some((old_element, old_size)), Some((element, size))) if old_element == element => {
                if size == Size::Unsized || size == old_size {
                    return old;
                } else if old_size == Size::Unsized && size.default_value() >= extent {
                    return new;
                } else if old_size == Size::Unsized {
                    error!(
                        self,
                        Redeclaration,
                        name.span,
                        "`{}` was already indexed with {}, which this size leaves out",
                        self.text(name.symbol),
                        extent - 1
                    );
                    return old;
                }
            }
            _ if old == new || new.is_error() => return old,
            _ => {}
        }

        error!(
            self,
            Redeclaration,
            name.span,
            "`{}` is `{}` and cannot be redeclared as `{}`",
            self.text(name.symbol),
            self.spell(old),
            self.spell(new)
        );
        old
    }
}
