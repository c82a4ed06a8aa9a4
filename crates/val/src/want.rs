//! What a rule wants of the type of a result or an operand, as data that also words its own
//! message.

use std::fmt::{self, Display};

use spirant_spirv::{Id, Op, StorageClass};

use crate::model::{Context, Shape, Traits, Type};

#[derive(Clone, Copy)]
pub struct Want {
    /// The traits that the type must not have.
    refused: u32,
    pub like: Like,
    pub form: Form,
}

/// What the type shares with that of the result or of another operand.
#[derive(Clone, Copy, Default)]
pub struct Like {
    pub aspects: u8,
    /// `None` for the result.
    pub operand: Option<u8>,
}

pub const TYPE: u8 = 1;
/// The number of components, or all the dimensions of a cooperative matrix.
pub const COUNT: u8 = 2;
pub const WIDTH: u8 = 4;
pub const COMPONENT: u8 = 8;

#[derive(Clone, Copy)]
pub enum Form {
    Plain,
    Declared(Op),
    /// An array, of any length for 0.
    Array(u32, &'static Want),
    /// A matrix with this many columns.
    Matrix(u32, &'static Want),
    /// A pointer in any storage class for an empty list.
    Pointer(&'static [StorageClass], &'static Want),
    /// An integer as wide as a pointer.
    Size,
    Either(&'static Want, &'static Want),
    Constant,
    Variable(&'static [StorageClass]),
    ExecutionScope,
    MemoryScope,
    MemorySemantics,
}

const fn kind(kinds: Traits) -> Want {
    ANY.only(Traits::KINDS, kinds).scalar()
}

pub const ANY: Want =
    Want { refused: 0, like: Like { aspects: 0, operand: None }, form: Form::Plain };
pub const BOOL: Want = kind(Traits::BOOL);
pub const INT: Want = kind(Traits::INT);
pub const UINT: Want = kind(Traits::UNSIGNED);
pub const FLOAT: Want = kind(Traits::IEEE);
/// With the encodings on which there is no arithmetic.
pub const ANY_FLOAT: Want = kind(Traits::FLOAT);
pub const NUMBER: Want = kind(Traits::NUMBER);
pub const SCALAR: Want = kind(Traits::NUMBER.or(Traits::BOOL));
pub const BOOLS: Want = BOOL.or_vector();
pub const INTS: Want = INT.or_vector();
pub const UINTS: Want = UINT.or_vector();
pub const FLOATS: Want = FLOAT.or_vector();
pub const NUMBERS: Want = NUMBER.or_vector();
pub const I32: Want = INT.bits(32);
pub const U32: Want = UINT.bits(32);
pub const F32: Want = FLOAT.bits(32);
pub const VEC3: Want = F32.vector_of(3);
pub const RESULT: Want = ANY.like_result(TYPE);
pub const VOID: Want = declared(Op::TypeVoid);
pub const POINTER: Want = pointer(&[], &ANY);
pub const SIZE: Want = INT.with(Form::Size);
pub const EXECUTION_SCOPE: Want = I32.with(Form::ExecutionScope);
pub const MEMORY_SCOPE: Want = I32.with(Form::MemoryScope);
pub const SEMANTICS: Want = I32.with(Form::MemorySemantics);

pub const fn declared(op: Op) -> Want {
    ANY.with(Form::Declared(op))
}

pub const fn array(length: u32, element: &'static Want) -> Want {
    ANY.with(Form::Array(length, element))
}

pub const fn matrix(columns: u32, column: &'static Want) -> Want {
    ANY.with(Form::Matrix(columns, column))
}

pub const fn pointer(classes: &'static [StorageClass], pointee: &'static Want) -> Want {
    ANY.with(Form::Pointer(classes, pointee))
}

pub const fn variable(classes: &'static [StorageClass]) -> Want {
    ANY.with(Form::Variable(classes))
}

pub const fn either(first: &'static Want, second: &'static Want) -> Want {
    ANY.with(Form::Either(first, second))
}

impl Want {
    const fn with(self, form: Form) -> Want {
        Want { form, ..self }
    }

    /// Allows just these members of a group of traits.
    pub const fn only(self, group: Traits, allowed: Traits) -> Want {
        Want { refused: (self.refused | group.0) & !allowed.0, ..self }
    }

    pub const fn also(self, allowed: Traits) -> Want {
        Want { refused: self.refused & !allowed.0, ..self }
    }

    pub const fn shaped(self, shape: Shape) -> Want {
        self.only(Traits::SHAPES, Traits::of_shape(shape))
    }

    const fn scalar(self) -> Want {
        self.shaped(Shape::Scalar)
    }

    pub const fn vector(self) -> Want {
        self.shaped(Shape::Vector)
    }

    pub const fn vector_of(self, count: u32) -> Want {
        self.vector().only(Traits::COUNTS, Traits::of_count(count))
    }

    /// Allows one more number of components.
    pub const fn or_count(self, count: u32) -> Want {
        self.also(Traits::of_count(count))
    }

    pub const fn or_vector(self) -> Want {
        self.also(Traits::of_shape(Shape::Vector))
    }

    pub const fn or_cooperative(self) -> Want {
        self.also(Traits::of_shape(Shape::Cooperative))
    }

    pub const fn bits(self, width: u32) -> Want {
        self.only(Traits::WIDTHS, Traits::of_width(width))
    }

    pub const fn or_bits(self, width: u32) -> Want {
        self.also(Traits::of_width(width))
    }

    pub const fn constant(self) -> Want {
        self.with(Form::Constant)
    }

    pub const fn like_result(self, aspects: u8) -> Want {
        Want { like: Like { aspects, operand: None }, ..self }
    }

    pub const fn like(self, operand: u8, aspects: u8) -> Want {
        Want { like: Like { aspects, operand: Some(operand) }, ..self }
    }

    /// Whether a type has the wanted traits, whatever its form.
    #[inline]
    pub fn admits(&self, ty: &Type) -> bool {
        ty.traits.0 & self.refused == 0
    }

    /// Whether a type is as wanted. `other` gives the types that it is compared with.
    pub fn fits<'t>(
        &self,
        cx: &'t Context<'_>,
        ty: &Type,
        other: &dyn Fn(Option<u8>) -> &'t Type,
    ) -> bool {
        let has_form = match self.form {
            Form::Declared(op) => ty.op == op,
            Form::Array(length, element) => {
                ty.op == Op::TypeArray
                    && (length == 0 || ty.may_count(length as usize))
                    && element.fits(cx, cx.element(ty), other)
            }
            Form::Matrix(columns, column) => {
                ty.shape == Shape::Matrix && ty.count == columns && column.admits(cx.element(ty))
            }
            Form::Pointer(classes, pointee) => {
                let is_untyped = ty.op == Op::TypeUntypedPointerKHR;
                ty.is_pointer()
                    && (classes.is_empty() || classes.contains(&ty.class))
                    && (is_untyped || pointee.fits(cx, cx.element(ty), other))
            }
            Form::Variable(classes) => classes.contains(&ty.class),
            Form::Size => ty.width == cx.pointer_width(),
            Form::Either(first, second) => first.fits(cx, ty, other) || second.fits(cx, ty, other),
            _ => true,
        };
        has_form
            && self.admits(ty)
            && (self.like.aspects == 0
                || are_alike(cx, ty, other(self.like.operand), self.like.aspects))
    }

    /// Like [`fits`](Self::fits), for a want that compares with nothing.
    pub fn accepts(&self, cx: &Context<'_>, ty: &Type) -> bool {
        self.fits(cx, ty, &|_| &Type::NONE)
    }

    /// The want in words. `name` says what the operands are called.
    pub fn describe(&self, name: &dyn Fn(Option<u8>) -> String) -> String {
        let stored = |classes: &[StorageClass]| match classes {
            [] => String::new(),
            _ => format!(" in {} storage", one_of(classes)),
        };
        let own = match self.form {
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
        };
        let aspects = [
            (TYPE, "type"),
            (COUNT, "dimensions"),
            (WIDTH, "width"),
            (COMPONENT, "component type"),
        ];
        let shared: Vec<_> = aspects
            .iter()
            .filter(|aspect| self.like.aspects & aspect.0 != 0)
            .map(|aspect| aspect.1)
            .collect();
        if shared.is_empty() {
            own
        } else {
            format!("{own} with the {} of {}", shared.join(" and "), name(self.like.operand))
        }
    }

    fn traits_in_words(&self) -> String {
        let allows = |traits: Traits| self.refused & traits.0 == 0;
        let shapes = [
            (Shape::Scalar, "scalar"),
            (Shape::Vector, "vector"),
            (Shape::Matrix, "matrix"),
            (Shape::Cooperative, "cooperative matrix"),
        ];
        let mut text = match allows(Traits::SHAPES) {
            true => "a value".into(),
            false => format!(
                "a {}",
                one_of(shapes.iter().filter(|it| allows(Traits::of_shape(it.0))).map(|it| it.1))
            ),
        };
        if !allows(Traits::COUNTS) {
            let counts =
                Traits::LISTED_COUNTS.into_iter().filter(|&count| allows(Traits::of_count(count)));
            text += &format!(" ({} components)", one_of(counts));
        }

        if !allows(Traits::KINDS) {
            let kinds = [
                (allows(Traits::BOOL), "Boolean"),
                (allows(Traits::INT), "integer"),
                (allows(Traits::UNSIGNED) && !allows(Traits::SIGNED), "unsigned integer"),
                (allows(Traits::FLOAT), "floating-point"),
                (allows(Traits::IEEE) && !allows(Traits::FLOAT), "IEEE floating-point"),
                (allows(Traits::BFLOAT) && !allows(Traits::FLOAT), "bfloat16"),
                (allows(Traits::TINY_FLOAT) && !allows(Traits::FLOAT), "8-bit floating-point"),
            ];
            let widths =
                [8, 16, 32, 64].into_iter().filter(|&width| allows(Traits::of_width(width)));
            let width = if allows(Traits::WIDTHS) {
                String::new()
            } else {
                format!("{}-bit ", one_of(widths))
            };
            text += &format!(
                " of {width}{} type",
                one_of(kinds.iter().filter(|it| it.0).map(|it| it.1))
            );
        }
        text
    }
}

impl Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&|_| "the result".into()))
    }
}

/// Whether two types share these aspects.
#[inline]
pub fn are_alike(cx: &Context<'_>, a: &Type, b: &Type, aspects: u8) -> bool {
    if a.id == b.id {
        return a.exists();
    }
    // Types whose sizes are ids may be the same once specialized.
    let is_sized_by_id = a.op == b.op && is!(a.op, Op: TypeCooperativeMatrixKHR | TypeVectorIdEXT);
    let aspects = if aspects & TYPE != 0 && is_sized_by_id { COUNT | COMPONENT } else { aspects };
    aspects & TYPE == 0
        && (aspects & WIDTH == 0 || a.width == b.width)
        && (aspects & COMPONENT == 0 || a.component == b.component)
        && (aspects & COUNT == 0 || same_dimensions(cx, a, b))
}

fn same_dimensions(cx: &Context<'_>, a: &Type, b: &Type) -> bool {
    if a.shape == Shape::Cooperative {
        let mut pairs = cx.arguments(a.id).iter().zip(cx.arguments(b.id)).skip(1);
        return a.op == b.op && pairs.all(|(&a, &b)| cx.may_equal(Id(a), Id(b)));
    }
    a.shape == b.shape && (a.count == b.count || a.count == 0 || b.count == 0)
}

/// A list such as `a, b or c`.
pub fn one_of(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
