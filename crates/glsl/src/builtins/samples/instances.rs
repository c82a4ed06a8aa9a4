//! The types that each row of a built-in function can be called with.

use spirant_fold::ScalarType;
use spirant_syntax::{Client, Interner};

use super::Setting;
use crate::builtins::*;
use crate::check::Instance;
use crate::ir::{Dimensions, Image, ImageKind, Type, Types};

/// The name of a type as a shader writes it.
pub fn name(ty: Type) -> String {
    let name = Types::default().name(ty, &Interner::default());
    if name == "samplerExternal2DY2YEXT" { format!("__{name}") } else { name }
}

fn takes_vector_atomically(row: &FunctionRow) -> bool {
    row.hook == Hook::Atomic && row.result.base == Base::Scalar(ScalarType::F16)
}

/// The image types that a row takes in a setting. A row that takes none has one `None`.
fn images(row: &FunctionRow, setting: &Setting) -> Vec<Option<Type>> {
    let Some(Base::Image(kind)) = row.parameters.get().first().map(|parameter| parameter.ty.base)
    else {
        return vec![None];
    };
    let mut images = Vec::new();
    for declared in Namespace::Names.entries().flat_map(|entry| entry.rows.get()) {
        if let Meaning::Type(ty) = declared.meaning
            && let Some(image) = ty.as_image()
            && (image.kind == kind
                || (image.kind, kind) == (ImageKind::Combined, ImageKind::Texture))
            && image.shape.bit() & row.shapes != 0
            && takes_texels_of(row, ty.scalar(), setting)
            && suits_setting(row, image, ty.scalar(), setting)
        {
            images.push(Some(ty));
        }
    }
    images
}

fn takes_texels_of(row: &FunctionRow, scalar: ScalarType, setting: &Setting) -> bool {
    // The old lookups, which are only checked, take floats alone.
    let is_old =
        row.hook == Hook::CheckOnly || row.hook == Hook::Sample && setting.client == Client::None;
    match scalar {
        _ if is_old || takes_vector_atomically(row) => scalar == ScalarType::F32,
        ScalarType::F16 => row.hook != Hook::Atomic,
        _ => row.hook != Hook::Atomic || row.code(scalar) != 0,
    }
}

/// Whether a call on this image can be compiled in the setting.
fn suits_setting(row: &FunctionRow, image: Image, scalar: ScalarType, setting: &Setting) -> bool {
    // These shapes need an extension of their own.
    let dimensions = image.shape.dimensions();
    if matches!(dimensions, Dimensions::External | Dimensions::Yuv)
        || setting.version == "100" && dimensions == Dimensions::Three
    {
        return false;
    }

    // Rectangles are called for OpenGL, and the other shapes for Vulkan.
    let is_rectangle = dimensions == Dimensions::Rect;
    let is_plain = image.kind != ImageKind::Texture && scalar.bits() == 32;
    let is_float_atomic =
        takes_vector_atomically(row) || row.hook == Hook::Atomic && scalar.is_float();
    match setting.client {
        Client::Vulkan => !is_rectangle,
        Client::OpenGl => is_rectangle && is_plain && !is_float_atomic,
        Client::None => true,
    }
}

/// The columns and rows that the open shapes of a row can have.
fn sizes(row: &FunctionRow, setting: &Setting) -> Vec<(u32, u32)> {
    /// The shortest vector that needs `GL_EXT_long_vector`.
    const LONG: u32 = 5;
    let has = |shape| row.parameters.get().iter().any(|parameter| parameter.ty.shape == shape);
    if has(Shape::Long) {
        vec![(0, LONG)]
    } else if has(Shape::General) {
        let longest = if takes_long_vectors(row, setting) { LONG } else { 4 };
        (1..=longest).map(|rows| (0, rows)).collect()
    } else if has(Shape::Vector) {
        (2..=4).map(|rows| (0, rows)).collect()
    } else if has(Shape::Square) {
        (2..=4).map(|size| (size, size)).collect()
    } else if has(Shape::Matrix) || has(Shape::Rows) {
        (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows))).collect()
    } else {
        vec![(0, 1)]
    }
}

/// Every choice of image, scalar and size that a row allows.
pub fn instances(row: &FunctionRow, setting: &Setting) -> Vec<Instance> {
    let sizes = sizes(row, setting);
    let mut all = Vec::new();
    for image in images(row, setting) {
        // A half-float image also takes half-float coordinates.
        let is_half = image.is_some_and(|image| image.scalar() == ScalarType::F16)
            && row.position(Role::Icoord).is_none();
        let is_scalar = |scalar: &ScalarType| match row.scalars {
            0 => *scalar == ScalarType::F32 || *scalar == ScalarType::F16 && is_half,
            // SPIR-V cannot interpolate doubles.
            mask => {
                mask >> *scalar as u32 & 1 != 0
                    && (*scalar != ScalarType::F64
                        || row.parameters.get()[0].mode != Mode::Interpolant)
            }
        };

        for scalar in ScalarType::ALL.into_iter().filter(is_scalar) {
            all.extend(sizes.iter().map(|&(columns, rows)| Instance {
                scalar,
                vector: Some(Type::vector(scalar, rows)),
                columns,
                rows,
                image,
            }));
        }
    }
    all
}

fn takes_long_vectors(row: &FunctionRow, setting: &Setting) -> bool {
    let is_interpolated = row.parameters.get()[0].mode == Mode::Interpolant;
    setting.client == Client::Vulkan && matches!(row.set, Set::Core | Set::Glsl) && !is_interpolated
}

/// The type of a parameter as it is written, and `None` where the instance leaves the parameter
/// out.
pub fn parameter_type(
    row: &FunctionRow,
    pattern: Pattern,
    instance: &Instance,
) -> Option<(String, Type)> {
    let Instance { scalar, columns, rows, .. } = *instance;
    let shaped = |scalar| match pattern.shape {
        Shape::One => Type::of(scalar),
        Shape::Fixed(columns, rows) => Type::numeric(scalar, columns.into(), rows.into()),
        Shape::General | Shape::Vector | Shape::Long | Shape::Rows => Type::vector(scalar, rows),
        Shape::Columns => Type::vector(scalar, columns),
        Shape::Matrix | Shape::Square | Shape::Transposed => Type::numeric(scalar, columns, rows),
    };

    let ty = match pattern.base {
        Base::Scalar(scalar) => shaped(scalar),
        Base::T => shaped(scalar),
        Base::Signed | Base::Unsigned => {
            shaped(ScalarType::integer(scalar.bits(), pattern.base == Base::Signed)?)
        }
        Base::Exact(ty) => ty,
        Base::Argument(index) => {
            return parameter_type(row, row.parameters.get()[usize::from(index)].ty, instance);
        }
        Base::Struct(row) => return Some((row.name.get().into(), Type::VOID)),
        Base::Role(role) => instance.role_type(role, row)?,
        _ => instance.image?,
    };
    Some(match pattern.extent {
        Extent::Fixed(size) => (format!("{}[{size}]", name(ty)), ty),
        _ => (name(ty), ty),
    })
}

/// A format that lets a storage image of this type be read, written and changed atomically.
pub fn image_format(row: &FunctionRow, ty: Type) -> &'static str {
    let last = row.parameters.get().last();
    let datum =
        if takes_vector_atomically(row) { last.map(|parameter| parameter.ty.shape) } else { None };
    match (ty.scalar(), datum) {
        (_, Some(Shape::Fixed(0, 2))) => "rg16f",
        (_, Some(_)) => "rgba16f",
        (ScalarType::I32, _) => "r32i",
        (ScalarType::U32, _) => "r32ui",
        (ScalarType::I64, _) => "r64i",
        (ScalarType::U64, _) => "r64ui",
        _ => "r32f",
    }
}
