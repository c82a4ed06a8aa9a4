//! Statements, and the expressions that have side effects.

use super::Generator;
use super::types::{BOOL, Class, Type, UINT};
use crate::shrink::replaceable;

const MAX_DEPTH: u32 = 3;

#[derive(Clone, Copy)]
struct Context<'a> {
    result: Option<&'a Type>,
    depth: u32,
    can_break: bool,
    can_continue: bool,
    is_main: bool,
}

impl Generator {
    /// The statements of a function, with its last return.
    pub(super) fn body(&mut self, result: Option<&Type>, most: usize, is_main: bool) -> String {
        let context = Context { result, depth: 0, can_break: false, can_continue: false, is_main };
        let count = most / 2 + self.random.below(most);
        let mut text: String = (0..count).map(|_| self.statement(context)).collect();

        for _ in 0..if is_main { 4 } else { 1 } {
            text += &replaceable(&self.observation(), "");
        }
        if let Some(ty) = result {
            text += &format!("return {};\n", self.expression(ty, 2));
        }
        text
    }

    /// A scope, which may end in a jump.
    fn scope(&mut self, context: Context<'_>) -> String {
        let outer = self.variables.len();
        let inner = Context { depth: context.depth + 1, ..context };
        let mut text: String = (0..=self.random.below(2)).map(|_| self.statement(inner)).collect();

        let jump = match self.random.below(12) {
            0 | 1 if context.can_break => "break;\n".into(),
            2 | 3 if context.can_continue => "continue;\n".into(),
            4..=6 if !context.is_main || self.random.one_in(12) => {
                format!(
                    "return {};\n",
                    context.result.map(|ty| self.expression(ty, 1)).unwrap_or_default()
                )
            }
            _ => String::new(),
        };
        text += &replaceable(&jump, "");
        self.variables.truncate(outer);
        format!("{{\n{text}}}")
    }

    fn statement(&mut self, context: Context<'_>) -> String {
        // The draws from 11 on nest.
        let text = match self.random.below(if context.depth < MAX_DEPTH { 16 } else { 11 }) {
            0..=2 => {
                let ty = self.any_type();
                let is_writable = !self.random.one_in(5);
                let value = self.expression(&ty, 2);
                let qualifier = if is_writable { "" } else { "const " };
                format!("{qualifier}{ty} {} = {value};\n", self.declare("v", &ty, is_writable))
            }
            3 => self.observation(),
            7 => {
                let ty = Type::Vector(self.scalar(), 1);
                format!("digest = digest * 31u + uint({});\n", self.expression(&ty, 3))
            }
            4..=6 if self.calls_left > 0 && !self.functions.is_empty() => self.call(),

            11 | 12 => {
                let condition = self.condition(1);
                let yes = self.scope(context);
                let no = if self.random.one_in(2) {
                    replaceable(&format!(" else {}", self.scope(context)), "")
                } else {
                    String::new()
                };
                format!("if ({condition}) {yes}{no}\n")
            }
            13 | 14 => self.repetition(context),
            15 => self.switch(context),
            8 if self.features.has_references && self.random.one_in(2) => {
                self.reference_statement()
            }
            9 if self.features.has_images => self.image_statement(),
            10 if self.random.one_in(4) => self.specialized_array(),
            _ => self.assignment(),
        };
        replaceable(&text, "")
    }

    /// Some part of some variable.
    fn used_type(&mut self, needs_writable: bool) -> Type {
        let types: Vec<Type> = self
            .variables
            .iter()
            .filter(|variable| variable.is_writable || !needs_writable)
            .map(|variable| variable.ty.clone())
            .collect();

        // The latest variables are the likeliest.
        let skipped = self.random.below(types.len());
        let mut ty = self.random.pick(&types[skipped..]);
        while !ty.parts().is_empty() && self.random.one_in(2) {
            ty = match ty {
                Type::Vector(scalar, lanes) => {
                    Type::Vector(scalar, 1 + self.random.below(lanes as usize - 1) as u32)
                }
                _ => self.random.pick(&ty.parts()),
            };
        }
        ty
    }

    pub(super) fn some_scalar_of(&mut self, mut ty: Type) -> Type {
        while !ty.parts().is_empty() {
            ty = self.random.pick(&ty.parts());
        }
        ty
    }

    /// Mixes some scalar into the digest, so that a wrong value changes the results.
    fn observation(&mut self) -> String {
        let whole = self.used_type(false);
        let ty = self.some_scalar_of(whole);
        let value =
            self.place(&ty, 1, false, |_| true).map_or_else(|| ty.simplest(), |(_, place)| place);
        format!("digest = digest * 31u + uint({value});\n")
    }

    fn assignment(&mut self) -> String {
        let ty = self.used_type(true);
        let has_effect = self.random.one_in(6);
        let Some((_, place)) = self.place(&ty, 1, has_effect, |variable| variable.is_writable)
        else {
            return String::new();
        };

        let is_integer = match ty {
            Type::Vector(scalar, _) => matches!(scalar.class, Class::Signed | Class::Unsigned),
            _ => false,
        };
        let operator = if is_integer {
            self.random.pick(&["=", "=", "+=", "-=", "*=", "^=", "|=", "++", "--"])
        } else {
            "="
        };
        match operator {
            op @ ("++" | "--") if self.random.one_in(2) => format!("{op}{place};\n"),
            op @ ("++" | "--") => format!("{place}{op};\n"),
            op => format!("{place} {op} {};\n", self.expression(&ty, 3)),
        }
    }

    /// A condition, of which some parts have side effects if they run.
    fn condition(&mut self, depth: u32) -> String {
        let text = match self.random.below(if depth == 0 { 2 } else { 7 }) {
            0 => "(next() % 3u == 0u)".into(),
            2 | 3 => {
                format!(
                    "({} {} {})",
                    self.condition(depth - 1),
                    self.random.pick(&["&&", "||"]),
                    self.condition(depth - 1)
                )
            }
            4 => format!("({} ? {} : {})", self.condition(0), self.condition(0), self.condition(0)),
            _ => return self.expression(&Type::Vector(BOOL, 1), 2),
        };
        replaceable(&text, "true")
    }

    fn call(&mut self) -> String {
        self.calls_left -= 1;
        let function = self.random.pick(&self.functions);
        // The order in which results are copied back is not defined, so no variable takes two.
        let mut written = Vec::new();
        let mut arguments = Vec::new();
        let mut before = String::new();
        for (qualifier, ty) in &function.parameters {
            let has_effect = self.random.one_in(2);
            let argument = if !qualifier.contains("out") {
                let [yes, no] = [0; 2].map(|_| self.expression(ty, 1));
                if has_effect { format!("(next() % 2u == 0u ? {yes} : {no})") } else { yes }
            } else if let Some((name, place)) = self.place(ty, 1, has_effect, |variable| {
                variable.is_writable && !written.contains(&variable.name)
            }) {
                written.push(name);
                place
            } else {
                let value = self.expression(ty, 1);
                let name = self.declare("v", ty, true);
                before += &format!("{ty} {name} = {value};\n");
                written.push(name.clone());
                name
            };
            arguments.push(argument);
        }

        let target =
            function.result.as_ref().map(|ty| format!("{ty} {} = ", self.declare("v", ty, true)));
        format!(
            "{before}{}{}({});\n",
            target.unwrap_or_default(),
            function.name,
            arguments.join(", ")
        )
    }

    fn repetition(&mut self, context: Context<'_>) -> String {
        let outer = self.variables.len();
        let uint = Type::Vector(UINT, 1);
        let bound = if self.random.one_in(2) {
            format!("{}u", self.random.below(4))
        } else {
            format!("({} & 3u)", self.expression(&uint, 1))
        };
        let hint = self.random.pick(&["", "[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] "]);
        let i = self.declare("i", &uint, false);
        let body = self.scope(Context { can_break: true, can_continue: true, ..context });
        self.variables.truncate(outer);

        match self.random.below(5) {
            0 => format!("uint {i} = 0u;\n{hint}while ({i}++ < {bound}) {body}\n"),
            1 => format!("uint {i} = 0u;\n{hint}do {body} while (++{i} < {bound});\n"),
            2 => format!("{hint}for (uint {i} = 0u; {i} < {bound}; {i}++, next()) {body}\n"),
            _ => format!("{hint}for (uint {i} = 0u; {i} < {bound}; ++{i}) {body}\n"),
        }
    }

    fn switch(&mut self, context: Context<'_>) -> String {
        let selector = self.expression(&Type::Vector(UINT, 1), 1);
        let mut labels = vec!["case 0u:", "case 1u:", "case 2u: case 3u:", "default:"];
        let mut cases = String::new();
        for _ in 0..=self.random.below(3) {
            let label = labels.remove(self.random.below(labels.len()));
            let end = self.random.pick(&["", " break;"]);
            let body = self.scope(Context { can_break: true, ..context });
            cases += &replaceable(&format!("{label} {body}{end}\n"), "");
        }
        format!("switch ({selector} % 5u) {{\n{cases}digest++;\n}}\n")
    }
}
