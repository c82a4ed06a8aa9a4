//! Makes up types, and declares those that need a declaration.

use std::fmt::Write;
use std::rc::Rc;

use super::types::{Form, Length, Record, SCALARS, Scalar, Type};
use super::{Writer, float};

const MAX_NESTING: usize = 3;

impl Writer {
    pub(super) fn new_type(&mut self, nesting: usize) -> Type {
        let has_extensions = self.case.target.is_vulkan() && !self.is_es;

        // The draws from 14 on give types that hold others. They get rarer with depth, and then
        // stop.
        let choices = if nesting < MAX_NESTING { 22 + 4 / (nesting + 1) } else { 14 };
        match self.random.below(choices) {
            0..=2 => self.new_numeric(Form::Scalar),
            3..=5 => self.new_vector(),
            6 | 7 => {
                let form = Form::Matrix(2 + self.random.below(3), 2 + self.random.below(3));
                self.new_numeric(form)
            }
            8..=10 if has_extensions => self.new_template(),
            11..=13 if nesting == 0 || self.random.one_in(2) => self.new_opaque(),
            14 | 15 | 22 if has_extensions => {
                Type::Reference(self.new_record("reference", nesting))
            }
            16..=18 => Type::Struct(self.new_record("structure", nesting)),
            19.. => {
                let element = self.new_type(nesting + 1);
                Type::Array(Rc::new(element), self.new_length("array_length"))
            }
            _ => self.new_vector(),
        }
    }

    /// A type that holds the given one, or that type itself.
    pub(super) fn new_type_around(&mut self, inner: &Type) -> Type {
        let ty = match (inner, self.random.below(6)) {
            (Type::Numeric(scalar, Form::Scalar | Form::Vector(2 | 3)), 0 | 1) => {
                Type::Numeric(*scalar, Form::Vector(4))
            }
            (Type::Numeric(scalar, Form::Vector(rows)), 2) if scalar.class == "real" => {
                Type::Numeric(*scalar, Form::Matrix(2, *rows))
            }
            (_, 3) => Type::Array(Rc::new(inner.clone()), self.new_length("array_length")),
            (_, 4) => Type::Struct(self.record("structure", vec![inner.clone()])),
            (_, 5) if self.case.target.is_vulkan() => {
                Type::Reference(self.record("reference", vec![inner.clone()]))
            }
            _ => inner.clone(),
        };
        if self.random.one_in(3) { self.new_type_around(&ty) } else { ty }
    }

    fn new_numeric(&mut self, form: Form) -> Type {
        Type::Numeric(self.new_scalar(&form), form)
    }

    fn new_vector(&mut self) -> Type {
        let form = Form::Vector(2 + self.random.below(3));
        self.new_numeric(form)
    }

    pub(super) fn new_scalar(&mut self, form: &Form) -> Scalar {
        // The later scalars are the rarer.
        let count = if self.is_es {
            self.random.pick(&[4, 4, 4, 12])
        } else {
            self.random.pick(&[4, 4, 4, 12, 12, 12, 12, 15, 15, 20])
        };
        let fits = |scalar: &Scalar| match form {
            Form::Matrix(..) => scalar.class == "real",
            Form::Template(name, _) if name.contains("coop") => scalar.class != "bool",
            _ => true,
        };
        self.random.choose(SCALARS.into_iter().take(count).filter(fits)).expect("a scalar")
    }

    /// The text and the note of some row.
    fn any_row(&mut self, table: &str) -> (String, Option<&'static str>) {
        let rows = self.fitting_rows(table, &float());
        let row = self.random.pick(&rows);
        (self.expand(row.template, &float()).expect("a row that needs no place"), row.note)
    }

    fn new_length(&mut self, table: &str) -> Length {
        let (text, note) = self.any_row(table);
        let count = note.unwrap_or(&text).parse().expect("a number of elements");
        Length { text, count }
    }

    fn new_template(&mut self) -> Type {
        let (name, fixed_scalar) = self.any_row("template");
        let length =
            self.new_length(if name.contains("mat") { "matrix_length" } else { "vector_length" });
        let form = Form::Template(name.into(), length);
        Type::Numeric(
            fixed_scalar.and_then(Scalar::named).unwrap_or_else(|| self.new_scalar(&form)),
            form,
        )
    }

    fn new_opaque(&mut self) -> Type {
        let (name, _) = self.any_row("opaque");
        let ty = Type::Opaque(name.into());
        // ESSL has no default precision for most opaque types.
        if self.is_es {
            let _ = writeln!(
                self.globals,
                "precision {} {ty};",
                self.random.pick(&["mediump", "highp"])
            );
        }
        ty
    }

    fn new_record(&mut self, kind: &str, nesting: usize) -> Rc<Record> {
        let types = (0..=self.random.below(3)).map(|_| self.new_type(nesting + 1)).collect();
        self.record(kind, types)
    }

    /// `kind` is `structure` or `reference`. It names the tables of the declaration and of its
    /// members.
    fn record(&mut self, kind: &str, types: Vec<Type>) -> Rc<Record> {
        let name = self.new_name("T");
        let mut members = Vec::new();
        let mut fields = String::new();
        for ty in types {
            // A member that can never be there would leave the whole shader with nothing to say.
            let Some(declaration) = self.table(&format!("{kind}_member"), &ty) else { continue };
            let _ = write!(fields, " {declaration} m{};", members.len());
            members.push(ty);
        }

        if members.is_empty() {
            fields += " float m0;";
            members.push(float());
        }
        let (template, _) = self.any_row(kind);
        let declaration = template.replace("NAME", &name).replace(" MEMBERS", &fields);
        let _ = writeln!(self.globals, "{declaration}");
        Rc::new(Record { name, members })
    }
}
