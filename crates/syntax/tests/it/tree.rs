//! The tree as text, with parentheses around each operation.

use spirant_syntax::ast::*;
use spirant_syntax::{Session, Symbol};

pub struct Printer<'a> {
    pub session: &'a Session,
}

impl Printer<'_> {
    fn word(&self, symbol: Symbol) -> String {
        self.session.names.text(symbol).into()
    }

    fn name(&self, name: Option<Name>) -> String {
        name.map_or_else(String::new, |name| self.word(name.symbol))
    }

    pub fn join<T: Pooled>(
        &self,
        list: List<T>,
        between: &str,
        print: impl Fn(T) -> String,
    ) -> String {
        self.session.ast[list].iter().map(|&item| print(item)).collect::<Vec<_>>().join(between)
    }

    fn exprs(&self, list: List<ExprId>) -> String {
        self.join(list, ", ", |item| self.expr(item))
    }

    fn optional(&self, expr: Option<ExprId>) -> String {
        expr.map_or_else(String::new, |expr| self.expr(expr))
    }

    fn expr(&self, id: ExprId) -> String {
        match self.session.ast[id].kind {
            ExprKind::Name(name) => self.word(name),
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Int { value, suffix: IntSuffix::None, .. } => value.to_string(),
            ExprKind::Int { value, suffix, .. } => format!("{value}{suffix:?}"),
            ExprKind::Float { single, suffix, .. } => format!("{single:?}:{suffix:?}"),
            ExprKind::String(text) => format!("{:?}", self.word(text)),

            ExprKind::Unary { op, operand } => format!("({op:?} {})", self.expr(operand)),
            ExprKind::Binary { op, left, right } => {
                format!("({} {} {})", self.expr(left), op.text(), self.expr(right))
            }
            ExprKind::Assign { op, target, value } => {
                format!(
                    "({} {}= {})",
                    self.expr(target),
                    op.map_or("", BinaryOp::text),
                    self.expr(value)
                )
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                format!(
                    "({} ? {} : {})",
                    self.expr(condition),
                    self.expr(then),
                    self.expr(otherwise)
                )
            }

            ExprKind::Sequence(items) => format!("({})", self.exprs(items)),
            ExprKind::Index { base, index } => {
                format!("({} at {})", self.expr(base), self.expr(index))
            }
            ExprKind::Field { base, name } => {
                format!("{}.{}", self.expr(base), self.word(name.symbol))
            }
            ExprKind::Method { base, name } => {
                format!("{}.{}()", self.expr(base), self.word(name.symbol))
            }

            ExprKind::Call { callee, arguments } => {
                format!("{}({})", self.ty(callee), self.exprs(arguments))
            }
            ExprKind::Cast { ty, operand } => {
                format!("({} as {})", self.expr(operand), self.ty(ty))
            }
            ExprKind::List(items) => format!("{{{}}}", self.exprs(items)),
            ExprKind::Type(ty) => self.ty(ty),
            ExprKind::Error => "error".into(),
        }
    }

    fn dimensions(&self, list: List<Dimension>) -> String {
        self.join(list, "", |dimension| format!("[{}]", self.optional(dimension.size)))
    }

    fn arguments(&self, list: List<Argument>) -> String {
        self.join(list, ", ", |argument| {
            format!("{}={}", self.name(argument.name), self.expr(argument.value))
        })
    }

    fn members(&self, list: List<Variables>) -> String {
        self.join(list, "; ", |member| self.variables(member))
    }

    fn ty(&self, id: TypeId) -> String {
        let element = match self.session.ast[id].kind {
            TypeKind::Named(name) => self.word(name),
            TypeKind::Template { name, arguments } => {
                format!("{}<{}>", self.word(name), self.exprs(arguments))
            }
            TypeKind::Spirv(arguments) => format!("spirv({})", self.arguments(arguments)),
            TypeKind::Struct { name, members } => {
                format!("struct {}{{{}}}", self.name(name), self.members(members))
            }
            TypeKind::Error => "error".into(),
        };
        element + &self.dimensions(self.session.ast[id].array)
    }

    fn qualifiers(&self, list: List<Qualifier>) -> String {
        let item = |item: LayoutItem| {
            format!("{}={}", self.word(item.name.symbol), self.optional(item.value))
        };
        self.join(list, "", |qualifier| match qualifier.arguments {
            QualifierArguments::None => format!("@{} ", self.word(qualifier.word)),
            QualifierArguments::Layout(items) => {
                format!("@layout({}) ", self.join(items, ", ", item))
            }
            QualifierArguments::General(list) => {
                format!("@{}({}) ", self.word(qualifier.word), self.arguments(list))
            }
        })
    }

    fn attributes(&self, list: List<Attribute>) -> String {
        self.join(list, "", |attribute| {
            format!("#{}({}) ", self.word(attribute.name.symbol), self.exprs(attribute.arguments))
        })
    }

    fn declarator(&self, declarator: Declarator) -> String {
        let value = declarator
            .initializer
            .map_or_else(String::new, |value| format!(" = {}", self.expr(value)));
        self.word(declarator.name.symbol) + &self.dimensions(declarator.array) + &value
    }

    fn variables(&self, variables: Variables) -> String {
        let declarators =
            self.join(variables.declarators, ", ", |declarator| self.declarator(declarator));
        format!("{}{}: {declarators}", self.qualifiers(variables.qualifiers), self.ty(variables.ty))
    }

    fn parameter(&self, parameter: Parameter) -> String {
        let ty = self.qualifiers(parameter.qualifiers) + &self.ty(parameter.ty);
        format!("{ty}:{}{}", self.name(parameter.name), self.dimensions(parameter.array))
    }

    fn function(&self, function: Function) -> String {
        let head = self.attributes(function.attributes)
            + &self.qualifiers(function.qualifiers)
            + &self.ty(function.return_type);
        let parameters =
            self.join(function.parameters, ", ", |parameter| self.parameter(parameter));
        let body = function.body.map_or_else(String::new, |body| self.statement(body));
        format!("{head} {}({parameters}){body}", self.word(function.name.symbol))
    }

    pub fn declaration(&self, id: DeclId) -> String {
        let names = |names| self.join(names, ", ", |name| self.name(Some(name)));
        match self.session.ast[id].kind {
            DeclKind::Variables(variables) => self.variables(variables),
            DeclKind::Function(function) => self.function(function),
            DeclKind::Block(block) => {
                let instance =
                    block.instance.map_or_else(String::new, |instance| self.declarator(instance));
                let qualifiers = self.qualifiers(block.qualifiers);
                let name = self.word(block.name.symbol);
                format!("{qualifiers}block {name}{{{}}}{instance}", self.members(block.members))
            }

            DeclKind::Qualifiers { qualifiers, names: list } => {
                format!("{}on({})", self.qualifiers(qualifiers), names(list))
            }
            DeclKind::Precision { precision, ty } => {
                format!("precision {} {}", self.word(precision.symbol), self.ty(ty))
            }
            DeclKind::Empty => "empty".into(),
            DeclKind::Error(list) => format!("error({})", names(list)),
        }
    }

    fn condition(&self, condition: Condition) -> String {
        match condition {
            Condition::Expression(expr) => self.expr(expr),
            Condition::Declaration(declaration) => self.declaration(declaration),
        }
    }

    fn arm(&self, arm: IfArm) -> String {
        let head = self.attributes(arm.attributes) + &self.expr(arm.condition);
        format!("{head} => {}", self.statement(arm.body))
    }

    fn statement(&self, id: StmtId) -> String {
        let block = |list| format!("{{{}}}", self.join(list, "; ", |item| self.statement(item)));
        match self.session.ast[id].kind {
            StmtKind::Declaration(declaration) => self.declaration(declaration),
            StmtKind::Expression(expr) => self.expr(expr),
            StmtKind::Block(list) => block(list),
            StmtKind::If { arms, otherwise } => {
                let otherwise = otherwise
                    .map_or_else(String::new, |body| format!(", _ => {}", self.statement(body)));
                format!("if({}{otherwise})", self.join(arms, ", ", |arm| self.arm(arm)))
            }

            StmtKind::Switch { attributes, selector, body } => {
                format!(
                    "{}switch {}{}",
                    self.attributes(attributes),
                    self.expr(selector),
                    block(body)
                )
            }
            StmtKind::Case(value) => format!("case {}", self.expr(value)),

            StmtKind::While { attributes, condition, body } => {
                format!(
                    "{}while({}) {}",
                    self.attributes(attributes),
                    self.condition(condition),
                    self.statement(body)
                )
            }
            StmtKind::DoWhile { attributes, body, condition } => {
                format!(
                    "{}do {} while {}",
                    self.attributes(attributes),
                    self.statement(body),
                    self.expr(condition)
                )
            }
            StmtKind::For { attributes, init, condition, step, body } => {
                let condition =
                    condition.map_or_else(String::new, |condition| self.condition(condition));
                let head = [self.statement(init), condition, self.optional(step)].join("; ");
                format!("{}for({head}) {}", self.attributes(attributes), self.statement(body))
            }
            StmtKind::Return(value) => format!("return({})", self.optional(value)),
            other => format!("{other:?}"),
        }
    }
}
