//! Prototypes and definitions of functions (GLSL §6.1).

use spirant_spirv::FunctionControl;
use spirant_syntax::Span;
use spirant_syntax::ast::{self, StmtKind};

use super::Checker;
use super::scope::Binding;
use super::subroutines::Subroutine;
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
    #[inline(never)]
    pub(super) fn function(&mut self, function: &ast::Function, span: Span) {
        let name = function.name;
        let mut qualifiers = self.qualifiers(function.qualifiers, Storage::None);
        let subroutine = qualifiers
            .flags
            .has(Flags::SUBROUTINE)
            .then(|| self.take_subroutine(function, &mut qualifiers));
        let result = self.type_specifier(function.return_type);
        self.check_result(&mut qualifiers, result, self.ast[function.return_type].span);
        // ESSL §6.1 allows prototypes only at global scope.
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

        // The parameters must lie together, and the type of one may add a built-in variable.
        self.scopes.enter();
        for parameter in written {
            let variable = self.parameter(parameter);
            self.parameters.push(variable);
        }
        self.scopes.leave();
        let first = self.program.variables.len() as u32;
        self.program.variables.append(&mut self.parameters);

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
        let id = match subroutine {
            None => self.declare_function(name, new, function.body.is_some()),
            Some(Subroutine::Type) => self.declare_subroutine_type(function, new),
            Some(Subroutine::Function { types, index }) => {
                let id = self.declare_function(name, new, function.body.is_some());
                self.associate_subroutine(function, id, &types, index);
                id
            }
        };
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

        // GLSL §6.1: `main` takes no arguments and returns no value.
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
        parameter.name.is_none()
            && ty.array.is_empty()
            && parameter.qualifiers.is_empty()
            && matches!(ty.kind, ast::TypeKind::Named(symbol) if self.text(symbol) == "void")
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
        let holds = |contents| self.program.types.holds(ty, contents);
        if !holds(Contents::OPAQUE) || !holds(Contents::STRUCT) {
            return;
        }
        if self.is_vulkan() || holds(Contents::STATEFUL) {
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
}
