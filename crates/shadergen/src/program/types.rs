//! The types of random programs.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    /// Every float holds a whole number from 0 to 15, so that all arithmetic on it is exact.
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub name: &'static str,
    /// What comes before `vec`.
    prefix: &'static str,
    pub class: Class,
}

const fn scalar(name: &'static str, prefix: &'static str, class: Class) -> Scalar {
    Scalar { name, prefix, class }
}

pub const BOOL: Scalar = scalar("bool", "b", Class::Bool);
pub const INT: Scalar = scalar("int", "i", Class::Signed);
pub const UINT: Scalar = scalar("uint", "u", Class::Unsigned);
pub const FLOAT: Scalar = scalar("float", "", Class::Float);
pub const CORE_SCALARS: [Scalar; 4] = [BOOL, INT, UINT, FLOAT];
pub const SIZED_SCALARS: [Scalar; 8] = [
    scalar("int8_t", "i8", Class::Signed),
    scalar("uint8_t", "u8", Class::Unsigned),
    scalar("int16_t", "i16", Class::Signed),
    scalar("uint16_t", "u16", Class::Unsigned),
    scalar("int64_t", "i64", Class::Signed),
    scalar("uint64_t", "u64", Class::Unsigned),
    scalar("float16_t", "f16", Class::Float),
    scalar("double", "d", Class::Float),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// A scalar if it has one lane.
    Vector(Scalar, u32),
    /// Columns and rows of floats.
    Matrix(u32, u32),
    Array(Rc<Type>, u32),
    /// Its members are `m0`, `m1` and so on.
    Struct(usize, Rc<[Type]>),
}

impl Type {
    /// The types of the parts that an index or a member name selects.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Vector(_, 1) => Vec::new(),
            &Type::Vector(scalar, lanes) => vec![Type::Vector(scalar, 1); lanes as usize],
            &Type::Matrix(columns, rows) => vec![Type::Vector(FLOAT, rows); columns as usize],
            Type::Array(element, length) => vec![Type::clone(element); *length as usize],
            Type::Struct(_, members) => members.to_vec(),
        }
    }

    /// Whether a value of `wanted` can be selected from this, by a swizzle too.
    pub fn holds(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Type::Vector(scalar, lanes), Type::Vector(other, fewer)) => {
                scalar == other && fewer <= lanes
            }
            _ => self == wanted || self.parts().iter().any(|part| part.holds(wanted)),
        }
    }

    /// How many scalars it has.
    pub fn size(&self) -> usize {
        self.parts().iter().map(Type::size).sum::<usize>().max(1)
    }

    /// A constant expression of this type.
    pub fn simplest(&self) -> String {
        match self {
            Type::Vector(..) | Type::Matrix(..) => format!("{self}(1)"),
            _ => format!(
                "{self}({})",
                self.parts().iter().map(Type::simplest).collect::<Vec<_>>().join(", ")
            ),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Vector(scalar, 1) => f.write_str(scalar.name),
            Type::Vector(scalar, lanes) => write!(f, "{}vec{lanes}", scalar.prefix),
            Type::Matrix(columns, rows) => write!(f, "mat{columns}x{rows}"),
            Type::Struct(number, _) => write!(f, "S{number}"),
            // The outermost length comes first.
            Type::Array(element, length) => {
                let element = element.to_string();
                let (base, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(f, "{base}[{length}]{inner}")
            }
        }
    }
}
