//! The parts of a row that need no table. Each is displayed as its Rust expression.

use std::fmt::{Display, Formatter, Result};

use crate::rows::{
    Base, Extent, ImageShape, LayoutValue, Operand, Parameter, Pattern, Shape, Type, Value,
};

/// The union of a bit for each item.
pub fn mask<T>(items: &[T], bit: impl Fn(&T) -> String) -> String {
    let mut mask = String::from("0");
    for item in items {
        mask += &format!(" | {}", bit(item));
    }
    mask
}

/// An `Option` of the type that wraps this number.
pub fn optional(ty: &str, number: Option<impl Display>) -> String {
    number.map_or("None".into(), |number| format!("Some({ty}({number}))"))
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Numeric { scalar, columns, rows } => {
                write!(out, "Type::numeric(ScalarType::{scalar}, {columns}, {rows})")
            }
            Self::Simple(simple) => write!(out, "Type::simple(Simple::{simple})"),
            Self::Image { scalar, kind, shape } => write!(
                out,
                "Type::image(ScalarType::{scalar}, Image::new(ImageKind::{kind}, {shape}))"
            ),
        }
    }
}

impl Display for ImageShape {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Self { dimensions, is_arrayed, is_shadow } = self;
        write!(out, "ImageShape::new(Dimensions::{dimensions}, {is_arrayed}, {is_shadow})")
    }
}

impl Display for Pattern {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let base = match self.base {
            Base::Scalar(scalar) => format!("Scalar(ScalarType::{scalar})"),
            Base::Exact(ty) => format!("Exact({ty})"),
            Base::Struct(position) => format!("Struct(At::new({position}))"),
            Base::Image(kind) => format!("Image(ImageKind::{kind})"),
            Base::Class(class) => format!("Class(Class::{class})"),
            Base::Role(role) => format!("Role(Role::{role})"),
            Base::Argument(position) => format!("Argument({position})"),
            Base::Plain(name) => name.into(),
        };
        let shape = match self.shape {
            Shape::Fixed { columns, rows } => format!("Fixed({columns}, {rows})"),
            Shape::Plain(name) => name.into(),
        };
        let extent = match self.extent {
            Extent::None => "None".into(),
            Extent::Any => "Any".into(),
            Extent::Fixed(length) => format!("Fixed({length})"),
            Extent::Limit(limit) => format!("Limit(Limit({limit}))"),
        };
        write!(
            out,
            "Pattern {{ base: Base::{base}, shape: Shape::{shape}, extent: Extent::{extent} }}"
        )
    }
}

impl Display for Parameter {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Self { ty, mode, count, .. } = self;
        write!(out, "Parameter {{ ty: {ty}, mode: Mode::{mode}, count: Count::{count} }}")
    }
}

impl Display for Operand {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "Operand::")?;
        match self {
            Self::Values { first, last } => write!(out, "Values({first}, {last})"),
            Self::Element { array, index } => write!(out, "Element({array}, {index})"),
            Self::Located { location, storage } => {
                write!(out, "Located({location}, Storage::{storage})")
            }
            Self::Literal(value) => write!(out, "Literal({value})"),
            Self::LiteralOf(position) => write!(out, "LiteralOf({position})"),
            Self::Constant(value) => write!(out, "Constant({value})"),
            Self::Flag(position) => write!(out, "Flag({position})"),
            Self::LoadAccess(position) => write!(out, "LoadAccess({position})"),
            Self::StoreAccess(position) => write!(out, "StoreAccess({position})"),
            Self::Signs => write!(out, "Signs"),
            Self::Result(position) => write!(out, "Result({position})"),
        }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Number(number) => write!(out, "Value::Number({number})"),
            Self::Limit(limit) => write!(out, "Value::Limit(Limit({limit}))"),
        }
    }
}

impl Display for LayoutValue {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::GivenByShader => write!(out, "None"),
            Self::Number(number) => write!(out, "Some({number})"),
            Self::Packing(packing) => write!(out, "Some(Packing::{packing} as u32)"),
        }
    }
}
