//! What each `$hole` of a template becomes.

use std::fmt::Write;
use std::rc::Rc;

use super::Writer;
use super::places::Access;
use super::types::{Form, Length, Scalar, Type};

impl Writer {
    /// In `$hole:other`, the word after the colon leads to the type that the hole is filled for.
    pub(super) fn fill(&mut self, hole: &str, ty: &Type) -> Option<String> {
        if let Some((hole, relation)) = hole.rsplit_once(':') {
            let texts =
                self.related(relation, ty)?.into_iter().map(|other| self.fill(hole, &other));
            return Some(texts.collect::<Option<Vec<String>>>()?.join(", "));
        }

        match hole {
            "type" => Some(ty.to_string()),
            "read" => {
                self.place(ty, if self.is_constant { Access::Constant } else { Access::Read })
            }
            "write" if self.is_constant => None,
            "write" => self.place(ty, Access::Write),
            "memory" => self.place(ty, Access::Memory),
            "value" => self.nested(|writer| writer.table("any_value", ty)),
            "constant" => {
                let was_constant = std::mem::replace(&mut self.is_constant, true);
                let text = self.fill("value", ty);
                self.is_constant = was_constant;
                text
            }
            "block" => self.nested(|writer| Some(format!("{{\n{}}}", writer.scope(2)))),
            "call" => self.nested(|writer| writer.call(Some(ty), ty)),
            "void_call" => self.nested(|writer| writer.call(None, ty)),
            "unique" => Some(self.new_name("")),
            "binding_number" => {
                self.bindings += 1;
                Some(self.bindings.to_string())
            }
            "location_number" => {
                let first = self.locations;
                self.locations += ty.locations();
                Some(first.to_string())
            }
            table => self.table(table, ty),
        }
    }

    /// The types that the word after a colon leads to.
    fn related(&mut self, relation: &str, ty: &Type) -> Option<Vec<Type>> {
        let numeric = match ty {
            Type::Numeric(scalar, form) => Some((*scalar, form.clone())),
            _ => None,
        };
        let related = match relation {
            "parts" => return Some(ty.parts()),
            "part" => self.random.choose(ty.parts())?,
            "array" => Type::Array(Rc::new(ty.clone()), Length::literal(2)),
            "scalar" => Type::Numeric(numeric?.0, Form::Scalar),
            "mask" => Type::Numeric(Scalar::named("bool")?, numeric?.1),
            "other" => {
                let form = numeric?.1;
                Type::Numeric(self.new_scalar(&form), form)
            }
            "any" => self.used_type()?,
            "result" => self.result.clone()?,
            name => Type::scalar(name).unwrap_or_else(|| panic!("there is no relation `{name}`")),
        };
        Some(vec![related])
    }

    fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let written = write(self);
        self.depth -= 1;
        written
    }

    /// Statements about the places in scope, a line for each.
    pub(super) fn statements(&mut self, count: usize) -> String {
        let mut text = String::new();
        for _ in 0..count {
            if let Some(ty) = self.used_type() {
                self.add_line(&mut text, "statement", &ty);
            }
        }
        text
    }

    fn scope(&mut self, most: usize) -> String {
        let outer = self.places.len();
        let count = 1 + self.random.below(most);
        let text = self.statements(count);
        self.places.truncate(outer);
        text
    }

    /// Defines a function that takes the type, and gives a call of it.
    fn call(&mut self, result: Option<&Type>, ty: &Type) -> Option<String> {
        let mut types = vec![ty.clone()];
        if self.random.one_in(2) {
            types.insert(self.random.below(2), self.used_type()?);
        }

        // The function sees the globals, and nothing of its caller.
        let globals = self.places.iter().filter(|place| place.is_global).cloned().collect();
        let caller_places = std::mem::replace(&mut self.places, globals);
        let caller_result = std::mem::replace(&mut self.result, result.cloned());
        let defined = self.define(&types);
        self.places = caller_places;
        self.result = caller_result;

        let (name, parameters) = defined?;
        let mut arguments = Vec::new();
        for (parameter, ty) in parameters.iter().zip(&types) {
            let hole = if parameter.contains("out ") { "write" } else { "value" };
            arguments.push(self.fill(hole, ty)?);
        }
        Some(format!("{name}({})", arguments.join(", ")))
    }

    /// Adds a function to the global scope, and gives its name and the declarations of its
    /// parameters.
    fn define(&mut self, types: &[Type]) -> Option<(String, Vec<String>)> {
        let name = self.new_name("f");
        let parameters: Vec<String> =
            types.iter().map(|ty| self.table("parameter", ty)).collect::<Option<_>>()?;
        let mut body = self.scope(2);
        let result = match self.result.clone() {
            Some(ty) => {
                let _ = writeln!(body, "return {};", self.fill("value", &ty)?);
                self.table("result", &ty)?
            }
            None => "void".into(),
        };
        let _ = writeln!(self.globals, "{result} {name}({}) {{\n{body}}}", parameters.join(", "));
        Some((name, parameters))
    }
}
