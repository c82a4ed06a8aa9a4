//! A member's type as nested repetitions of one leaf, and the bytes that it spans.

use spirant_reflect::{Base, Length, Member, Scalar};
use spirant_spirv::Id;

use super::{Element, HostType};

/// Why a type cannot be laid out. It ends a sentence that starts with the member's path.
pub type Cause = &'static str;

/// An array, or the columns or rows of a matrix.
#[derive(Clone, Copy)]
pub struct Level {
    /// 0 for a runtime array.
    pub length: u64,
    pub stride: u64,
}

#[derive(Clone)]
pub enum Leaf {
    /// A scalar, a vector or an address.
    Numbers(HostType),
    /// A column of a matrix, or a row if it is stored by rows: its number, and how many.
    Line(HostType, u64),
    Structure(Id),
}

pub struct Shape {
    /// From the outermost.
    pub levels: Vec<Level>,
    pub leaf: Leaf,
}

/// The bytes of a type.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Up to the end of its last number. Under the scalar layout the next member may start there.
    pub tight: u64,
    /// With the padding after the last element of each array.
    pub full: u64,
    /// The size of its largest number.
    pub alignment: u64,
}

impl Extent {
    pub fn of(ty: &HostType) -> Extent {
        Extent { tight: ty.size, full: ty.size, alignment: ty.alignment }
    }

    pub fn repeated(self, level: &Level) -> Extent {
        let Some(others) = level.length.checked_sub(1) else {
            return Extent { tight: 0, full: 0, ..self };
        };
        let tight = (others * level.stride).saturating_add(self.tight);
        Extent { tight, full: level.length * level.stride, ..self }
    }
}

pub fn is_runtime_array(member: &Member) -> bool {
    member.ty.array.first() == Some(&Length::Unbounded)
}

impl Shape {
    pub fn of(member: &Member) -> Result<Shape, Cause> {
        let mut levels = Vec::new();
        for (depth, length) in member.ty.array.iter().enumerate() {
            let length = match length.value() {
                None if depth == 0 && is_runtime_array(member) => 0,
                None | Some(0) => return Err("is an array whose length is not known"),
                Some(length) => length,
            };
            levels.push(level(length, member.array_strides.get(depth).copied())?);
        }

        let leaf = match member.ty.base {
            _ if member.ty.is_pointer => Leaf::Numbers(HostType::number(Element::Unsigned, 8)),
            Base::Scalar(scalar) => Leaf::Numbers(number(scalar)?),
            Base::Vector { scalar, count: count @ 1.. } => {
                Leaf::Numbers(number(scalar)?.array(count.into()))
            }
            Base::Matrix { scalar, columns: columns @ 1.., rows: rows @ 1.. } => {
                let lines = if member.is_row_major { rows } else { columns };
                let across = if member.is_row_major { columns } else { rows };
                levels.push(level(lines, member.matrix_stride)?);
                Leaf::Line(number(scalar)?, across.into())
            }
            Base::Structure(id) => Leaf::Structure(id),
            _ => return Err(NO_BYTES),
        };
        Ok(Shape { levels, leaf })
    }
}

const NO_BYTES: Cause = "has a type that no buffer can hold";

fn level(length: u32, stride: Option<u32>) -> Result<Level, Cause> {
    let stride = stride.filter(|&stride| stride != 0).ok_or("has no stride")?;
    Ok(Level { length: length.into(), stride: stride.into() })
}

fn number(scalar: Scalar) -> Result<HostType, Cause> {
    let kind = match scalar {
        Scalar::Bool | Scalar::Unknown => return Err(NO_BYTES),
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => Element::Signed,
        Scalar::F32 | Scalar::F64 => Element::Float,
        // The host has no smaller float, and holds its bits.
        _ => Element::Unsigned,
    };
    Ok(HostType::number(kind, scalar.size().into()))
}

/// What a member is in GLSL, such as `mat3x2[4], by rows`, for a comment.
pub fn note(member: &Member) -> String {
    let mut note = match member.ty.base {
        _ if member.ty.is_pointer => "buffer reference".into(),
        Base::Structure(_) => "structure".into(),
        base => base.to_string(),
    };
    for length in &member.ty.array {
        note += &format!("[{length}]");
    }
    if member.is_row_major && matches!(member.ty.base, Base::Matrix { .. }) {
        note += ", by rows";
    }
    note
}
