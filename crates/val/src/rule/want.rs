//! What a rule wants of the type of a result or an operand, as data.

use spirant_spirv::{Op, StorageClass};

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

// The aspects in which two types can be alike.
pub const TYPE: u8 = 1;
/// The number of components, or all the dimensions of a cooperative matrix.
pub const COUNT: u8 = 2;
/// The bits of a scalar.
pub const WIDTH: u8 = 4;
/// The scalar type.
pub const COMPONENT: u8 = 8;

/// What a want asks for beyond traits.
#[derive(Clone, Copy)]
pub enum Form {
    Plain,
    /// A type that this opcode declares.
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
    /// An operand that is a constant.
    Constant,
    /// An operand that is a variable in one of these storage classes.
    Variable(&'static [StorageClass]),
    // These three also bring the rules of `scope`.
    ExecutionScope,
    MemoryScope,
    MemorySemantics,
}

const fn kind(kinds: Traits) -> Want {
    ANY.only(Traits::KINDS, kinds).scalar()
}

// A name in the singular wants a scalar. One in the plural also takes a vector.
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
/// The same type as the result.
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

    /// Allows these traits too.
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

    /// Also wants these aspects of the result's type.
    pub const fn like_result(self, aspects: u8) -> Want {
        Want { like: Like { aspects, operand: None }, ..self }
    }

    /// Also wants these aspects of another operand's type.
    pub const fn like(self, operand: u8, aspects: u8) -> Want {
        Want { like: Like { aspects, operand: Some(operand) }, ..self }
    }

    /// Whether none of these traits is refused.
    pub(super) fn allows(&self, traits: Traits) -> bool {
        self.refused & traits.0 == 0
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
                // An untyped pointer may point to anything.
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
}

/// Whether two types share these aspects.
#[inline(always)]
pub fn are_alike(cx: &Context<'_>, a: &Type, b: &Type, aspects: u8) -> bool {
    if a.id == b.id { a.exists() } else { others_are_alike(cx, a, b, aspects) }
}

fn others_are_alike(cx: &Context<'_>, a: &Type, b: &Type, aspects: u8) -> bool {
    // Types whose sizes are ids may be the same once specialized.
    let is_sized_by_id = a.op == b.op && is!(a.op, Op: TypeCooperativeMatrixKHR | TypeVectorIdEXT);
    let aspects = if aspects & TYPE != 0 && is_sized_by_id { COUNT | COMPONENT } else { aspects };
    aspects & TYPE == 0
        && (aspects & WIDTH == 0 || a.width == b.width)
        && (aspects & COMPONENT == 0 || a.component == b.component)
        && (aspects & COUNT == 0 || same_dimensions(cx, a, b))
}

fn same_dimensions(cx: &Context<'_>, a: &Type, b: &Type) -> bool {
    if a.shape != Shape::Cooperative {
        // A count of 0 is yet to be specialized.
        return a.shape == b.shape && (a.count == b.count || a.count == 0 || b.count == 0);
    }
    let (Some(a_matrix), Some(b_matrix)) = (cx.cooperative_matrix(a), cx.cooperative_matrix(b))
    else {
        return false;
    };
    a.op == b.op
        && cx.may_equal(a_matrix.scope, b_matrix.scope)
        && cx.may_equal(a_matrix.rows, b_matrix.rows)
        && cx.may_equal(a_matrix.columns, b_matrix.columns)
        && a_matrix.usage.zip(b_matrix.usage).is_none_or(|(a, b)| cx.may_equal(a, b))
}
