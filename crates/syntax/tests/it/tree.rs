//! The tree as text, with parentheses around each operation.

use spirant_syntax::ast::*;
use spirant_syntax::{Session, Symbol};

pub struct Printer<'a>(pub &'a Session);

impl Printer<'_> {
    fn word(&self, symbol: Symbol) -> String {
        self.0.names.text(symbol).into()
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
        self.0.ast[list].iter().map(|&item| print(item)).collect::<Vec<_>>().join(between)
    }

    fn exprs(&self, list: List<ExprId>) -> String {
        self.join(list, ", ", |item| self.expr(item))
    }

    fn optional(&self, expr: Option<ExprId>) -> String {
        expr.map_or_else(String::new, |expr| self.expr(expr))
    }

    fn expr(&self, id: ExprId) -> String {
        match self.0.ast[id].kind {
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
        let element = match self.0.ast[id].kind {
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
        element + &self.dimensions(self.0.ast[id].array)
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

    fn variables(&self, it: Variables) -> String {
        let declarators = self.join(it.declarators, ", ", |declarator| self.declarator(declarator));
        format!("{}{}: {declarators}", self.qualifiers(it.qualifiers), self.ty(it.ty))
    }

    pub fn declaration(&self, id: DeclId) -> String {
        let names = |names| self.join(names, ", ", |name| self.name(Some(name)));
        match self.0.ast[id].kind {
            DeclKind::Variables(variables) => self.variables(variables),
            DeclKind::Function(it) => {
                let parameters = self.join(it.parameters, ", ", |it| {
                    format!(
                        "{}{}:{}{}",
                        self.qualifiers(it.qualifiers),
                        self.ty(it.ty),
                        self.name(it.name),
                        self.dimensions(it.array)
                    )
                });
                let head = self.attributes(it.attributes)
                    + &self.qualifiers(it.qualifiers)
                    + &self.ty(it.return_type);
                let body = it.body.map_or_else(String::new, |body| self.statement(body));
                format!("{head} {}({parameters}){body}", self.word(it.name.symbol))
            }
            DeclKind::Block(it) => {
                let instance =
                    it.instance.map_or_else(String::new, |instance| self.declarator(instance));
                let qualifiers = self.qualifiers(it.qualifiers);
                let name = self.word(it.name.symbol);
                format!("{qualifiers}block {name}{{{}}}{instance}", self.members(it.members))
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

    fn statement(&self, id: StmtId) -> String {
        let block = |list| format!("{{{}}}", self.join(list, "; ", |item| self.statement(item)));
        match self.0.ast[id].kind {
            StmtKind::Declaration(declaration) => self.declaration(declaration),
            StmtKind::Expression(expr) => self.expr(expr),
            StmtKind::Block(list) => block(list),
            StmtKind::If { arms, otherwise } => {
                let arm = |it: IfArm| {
                    format!(
                        "{}{} => {}",
                        self.attributes(it.attributes),
                        self.expr(it.condition),
                        self.statement(it.body)
                    )
                };
                let otherwise = otherwise
                    .map_or_else(String::new, |body| format!(", _ => {}", self.statement(body)));
                format!("if({}{otherwise})", self.join(arms, ", ", arm))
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
