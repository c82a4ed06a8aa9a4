//! The types of generated shaders, and the facts about them that rows can ask for.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub name: &'static str,
    /// What comes before `vec` and `mat`.
    prefix: &'static str,
    /// `bool`, `integer`, `real`, or `narrow` for the floats that have no arithmetic.
    pub class: &'static str,
    bits: u32,
}

const fn scalar(
    name: &'static str,
    prefix: &'static str,
    class: &'static str,
    bits: u32,
) -> Scalar {
    Scalar { name, prefix, class, bits }
}

/// The first four need no extension.
pub const SCALARS: [Scalar; 20] = [
    scalar("bool", "b", "bool", 32),
    scalar("int", "i", "integer", 32),
    scalar("uint", "u", "integer", 32),
    scalar("float", "", "real", 32),
    scalar("double", "d", "real", 64),
    scalar("float16_t", "f16", "real", 16),
    scalar("int8_t", "i8", "integer", 8),
    scalar("uint8_t", "u8", "integer", 8),
    scalar("int16_t", "i16", "integer", 16),
    scalar("uint16_t", "u16", "integer", 16),
    scalar("int64_t", "i64", "integer", 64),
    scalar("uint64_t", "u64", "integer", 64),
    scalar("bfloat16_t", "bf16", "narrow", 16),
    scalar("floate4m3_t", "fe4m3", "narrow", 8),
    scalar("floate5m2_t", "fe5m2", "narrow", 8),
    scalar("floate2m1_t", "fe2m1", "narrow", 4),
    scalar("floate2m3_t", "fe2m3", "narrow", 6),
    scalar("floate3m2_t", "fe3m2", "narrow", 6),
    scalar("floatue8m0_t", "fue8m0", "narrow", 8),
    scalar("floatmxint8_t", "fmxint8", "narrow", 8),
];

impl Scalar {
    pub fn named(name: &str) -> Option<Self> {
        SCALARS.into_iter().find(|scalar| scalar.name == name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Length {
    /// Empty for an array that has no size.
    pub text: String,
    /// Its value where nothing is specialized.
    pub count: usize,
}

impl Length {
    pub fn literal(count: usize) -> Self {
        Self { text: count.to_string(), count }
    }

    fn is_specialized(&self) -> bool {
        self.text.contains(char::is_alphabetic)
    }
}

/// How the scalars of a numeric type are arranged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    Scalar,
    Vector(usize),
    /// Columns and rows.
    Matrix(usize, usize),
    /// A name such as `vector<#, %>`, where `#` stands for the scalar and `%` for the length.
    Template(Rc<str>, Length),
}

/// A structure, or the block behind a buffer reference. Its members are `m0`, `m1` and so on.
#[derive(Debug, PartialEq, Eq)]
pub struct Record {
    pub name: String,
    pub members: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Numeric(Scalar, Form),
    /// A type that has no parts, by its name.
    Opaque(Rc<str>),
    Array(Rc<Type>, Length),
    Struct(Rc<Record>),
    Reference(Rc<Record>),
}

impl Type {
    pub fn scalar(name: &str) -> Option<Self> {
        Some(Type::Numeric(Scalar::named(name)?, Form::Scalar))
    }

    /// The scalar, vector, matrix or long vector that has this name, or an array of one.
    pub fn parse(name: &str) -> Option<Self> {
        if let Some((element, length)) =
            name.strip_suffix(']').and_then(|name| name.split_once('['))
        {
            return Some(Type::Array(
                Rc::new(Type::parse(element)?),
                Length::literal(length.parse().ok()?),
            ));
        }

        let mut forms =
            vec![Form::Scalar, Form::Template("vector<#, %>".into(), Length::literal(5))];
        for rows in 2..=4 {
            forms.push(Form::Vector(rows));
            forms.extend((2..=4).map(|columns| Form::Matrix(columns, rows)));
        }

        let mut types =
            SCALARS.into_iter().flat_map(|scalar| forms.iter().map(move |form| (scalar, form)));
        types.find_map(|(scalar, form)| {
            let ty = Type::Numeric(scalar, form.clone());
            // `mat3` is short for `mat3x3`.
            let own = ty.to_string();
            (own == name || ty.is("square")? && own[..own.len() - 2] == *name).then_some(ty)
        })
    }

    /// What an index selects, and how many there are.
    pub fn element(&self) -> Option<(Type, usize)> {
        match self {
            Type::Numeric(
                scalar,
                Form::Vector(count) | Form::Template(_, Length { count, .. }),
            ) => Some((Type::Numeric(*scalar, Form::Scalar), *count)),
            Type::Numeric(scalar, Form::Matrix(columns, rows)) => {
                Some((Type::Numeric(*scalar, Form::Vector(*rows)), *columns))
            }
            Type::Array(element, length) => Some((Type::clone(element), length.count)),
            _ => None,
        }
    }

    /// The types of all elements or members.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Struct(record) | Type::Reference(record) => record.members.clone(),
            _ => self.element().map_or(Vec::new(), |(element, count)| vec![element; count]),
        }
    }

    /// Whether indices, members, swizzles and references lead from this to a `wanted`.
    pub fn leads_to(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            _ if self == wanted => true,
            (
                Type::Numeric(own, Form::Vector(lanes)),
                Type::Numeric(other, Form::Vector(fewer)),
            ) => own == other && fewer < lanes,
            (Type::Struct(record) | Type::Reference(record), _) => {
                record.members.iter().any(|member| member.leads_to(wanted))
            }
            _ => self.element().is_some_and(|(element, _)| element.leads_to(wanted)),
        }
    }

    /// At least as many locations as an input of this type takes.
    pub fn locations(&self) -> usize {
        match self {
            Type::Numeric(scalar, Form::Vector(3..)) if scalar.bits == 64 => 2,
            Type::Numeric(_, Form::Matrix(..)) | Type::Array(..) | Type::Struct(_) => {
                self.parts().iter().map(Type::locations).sum()
            }
            _ => 1,
        }
    }

    /// Whether a fact is true of the type. `None` if there is no such fact.
    pub fn is(&self, fact: &str) -> Option<bool> {
        if let Some(inner) = fact.strip_prefix("has-") {
            return self.has(inner);
        }
        if let Some(part) = fact.strip_prefix('*') {
            return Some(match self {
                Type::Opaque(name) | Type::Numeric(_, Form::Template(name, _)) => {
                    name.contains(part)
                }
                _ => false,
            });
        }

        let (scalar, form) = match self {
            Type::Numeric(scalar, form) => (Some(scalar), Some(form)),
            _ => (None, None),
        };
        let length = match self {
            Type::Array(_, length) | Type::Numeric(_, Form::Template(_, length)) => Some(length),
            _ => None,
        };
        Some(match fact {
            "bool" | "integer" | "real" | "narrow" => {
                scalar.is_some_and(|scalar| scalar.class == fact)
            }
            "unsigned" => scalar.is_some_and(|scalar| scalar.name.starts_with('u')),
            "small" => scalar.is_some_and(|scalar| scalar.bits < 32),
            "wide" => scalar.is_some_and(|scalar| scalar.bits > 32),
            "numeric" => scalar.is_some(),
            "scalar" => matches!(form, Some(Form::Scalar)),
            "vector" => matches!(form, Some(Form::Vector(_))),
            "matrix" => matches!(form, Some(Form::Matrix(..))),
            "square" => matches!(form, Some(Form::Matrix(columns, rows)) if columns == rows),
            "template" => matches!(form, Some(Form::Template(..))),
            "opaque" => matches!(self, Type::Opaque(_)),
            "array" => matches!(self, Type::Array(..)),
            "struct" => matches!(self, Type::Struct(_)),
            "reference" => matches!(self, Type::Reference(_)),
            "unsized" => length.is_some_and(|length| length.text.is_empty()),
            "specialized" => length.is_some_and(Length::is_specialized),
            _ => return None,
        })
    }

    /// Whether a fact is true of the type or of anything in it. What a reference points to is not
    /// in it.
    fn has(&self, fact: &str) -> Option<bool> {
        let is_inside = match self {
            Type::Array(element, _) => element.has(fact)?,
            Type::Struct(record) => {
                record.members.iter().any(|member| member.has(fact) == Some(true))
            }
            _ => false,
        };
        Some(self.is(fact)? || is_inside)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Numeric(scalar, Form::Scalar) => f.write_str(scalar.name),
            Type::Numeric(scalar, Form::Vector(lanes)) => write!(f, "{}vec{lanes}", scalar.prefix),
            Type::Numeric(scalar, Form::Matrix(columns, rows)) => {
                write!(f, "{}mat{columns}x{rows}", scalar.prefix)
            }
            Type::Numeric(scalar, Form::Template(name, length)) => {
                f.write_str(&name.replace('#', scalar.name).replace('%', &length.text))
            }
            Type::Opaque(name) => f.write_str(name),
            Type::Struct(record) | Type::Reference(record) => f.write_str(&record.name),
            // The outermost length comes first.
            Type::Array(element, length) => {
                let element = element.to_string();
                let (base, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(f, "{base}[{}]{inner}", length.text)
            }
        }
    }
}
