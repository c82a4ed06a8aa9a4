//! Puts a [`Want`] into words.

use std::fmt::{self, Display};

use spirant_spirv::StorageClass;

use super::want::{COMPONENT, COUNT, Form, TYPE, WIDTH, Want};
use crate::model::{Shape, Traits};
use crate::wording::one_of;

const ASPECTS: [(u8, &str); 4] =
    [(TYPE, "type"), (COUNT, "dimensions"), (WIDTH, "width"), (COMPONENT, "component type")];

const SHAPES: [(Shape, &str); 4] = [
    (Shape::Scalar, "scalar"),
    (Shape::Vector, "vector"),
    (Shape::Matrix, "matrix"),
    (Shape::Cooperative, "cooperative matrix"),
];

impl Want {
    /// The want in words. `name` says what an operand is called, or the result for `None`.
    pub fn describe(&self, name: &dyn Fn(Option<u8>) -> String) -> String {
        let own = self.form_in_words(name);
        let shared: Vec<_> = ASPECTS
            .into_iter()
            .filter_map(|(aspect, word)| (self.like.aspects & aspect != 0).then_some(word))
            .collect();
        if shared.is_empty() {
            return own;
        }
        format!("{own} with the {} of {}", shared.join(" and "), name(self.like.operand))
    }

    fn form_in_words(&self, name: &dyn Fn(Option<u8>) -> String) -> String {
        let stored = |classes: &[StorageClass]| match classes {
            [] => String::new(),
            _ => format!(" in {} storage", one_of(classes)),
        };
        match self.form {
            Form::Declared(op) => format!("an {op}"),
            Form::Array(0, element) => format!("an array, each element {}", element.describe(name)),
            Form::Array(length, element) => {
                format!("an array of {length}, each element {}", element.describe(name))
            }
            Form::Matrix(columns, column) => {
                format!("a matrix of {columns} columns, each {column}")
            }
            Form::Pointer(classes, pointee) => {
                format!("a pointer{} to {}", stored(classes), pointee.describe(name))
            }
            Form::Variable(classes) => format!("a variable{}", stored(classes)),
            Form::Size => "an integer as wide as a pointer, with physical addressing".into(),
            Form::Either(first, second) => {
                format!("{}, or {}", first.describe(name), second.describe(name))
            }
            Form::Constant => format!("a constant, {}", self.traits_in_words()),
            _ => self.traits_in_words(),
        }
    }

    /// Such as "a scalar or vector of 32-bit integer type". A group of traits that is not
    /// restricted is left out.
    fn traits_in_words(&self) -> String {
        let mut text = String::from("a value");
        if !self.allows(Traits::SHAPES) {
            let shapes = SHAPES
                .into_iter()
                .filter_map(|(shape, word)| self.allows(Traits::of_shape(shape)).then_some(word));
            text = format!("a {}", one_of(shapes));
        }

        if !self.allows(Traits::COUNTS) {
            let is_allowed = |&count: &u32| self.allows(Traits::of_count(count));
            let counts = Traits::LISTED_COUNTS.into_iter().filter(is_allowed);
            text += &format!(" ({} components)", one_of(counts));
        }

        if !self.allows(Traits::KINDS) {
            text += &format!(" of {}{} type", self.widths_in_words(), self.kinds_in_words());
        }
        text
    }

    fn widths_in_words(&self) -> String {
        if self.allows(Traits::WIDTHS) {
            return String::new();
        }
        let is_allowed = |&width: &u32| self.allows(Traits::of_width(width));
        format!("{}-bit ", one_of([8, 16, 32, 64].into_iter().filter(is_allowed)))
    }

    fn kinds_in_words(&self) -> String {
        // A narrow kind is named only if the wide one around it is not allowed as a whole.
        let allows = |traits| self.allows(traits);
        let kinds = [
            (allows(Traits::BOOL), "Boolean"),
            (allows(Traits::INT), "integer"),
            (allows(Traits::UNSIGNED) && !allows(Traits::SIGNED), "unsigned integer"),
            (allows(Traits::FLOAT), "floating-point"),
            (allows(Traits::IEEE) && !allows(Traits::FLOAT), "IEEE floating-point"),
            (allows(Traits::BFLOAT) && !allows(Traits::FLOAT), "bfloat16"),
            (allows(Traits::TINY_FLOAT) && !allows(Traits::FLOAT), "8-bit floating-point"),
        ];
        one_of(kinds.into_iter().filter_map(|(is_named, word)| is_named.then_some(word)))
    }
}

impl Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&|_| "the result".into()))
    }
}
