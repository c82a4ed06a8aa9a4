//! The types that each row of a built-in function can be called with.

use spirant_fold::ScalarType;
use spirant_syntax::{Client, Interner};

use super::Setting;
use crate::builtins::*;
use crate::check::Instance;
use crate::ir::{Dimensions, Image, ImageKind, Type, Types};

pub fn name(ty: Type) -> String {
    let name = Types::default().name(ty, &Interner::default());
    if name == "samplerExternal2DY2YEXT" { format!("__{name}") } else { name }
}

fn takes_vector_atomically(row: &FunctionRow) -> bool {
    row.hook == Hook::Atomic && row.result.base == Base::Scalar(ScalarType::F16)
}

fn images(row: &FunctionRow, setting: &Setting) -> Vec<Option<Type>> {
    let Some(Base::Image(kind)) = row.parameters.get().first().map(|parameter| parameter.ty.base)
    else {
        return vec![None];
    };
    let types = Namespace::Names
        .entries()
        .flat_map(|entry| entry.rows.get())
        .filter_map(|it| if let Meaning::Type(ty) = it.meaning { Some(ty) } else { None });
    let fits = |ty: &Type| {
        let Some(Image { kind: own, shape, .. }) = ty.as_image() else { return false };
        let is_kind = own == kind || (own, kind) == (ImageKind::Combined, ImageKind::Texture);
        let is_external = matches!(shape.dimensions(), Dimensions::External | Dimensions::Yuv);

        let has_scalar = match ty.scalar() {
            scalar if row.hook == Hook::CheckOnly || takes_vector_atomically(row) => {
                scalar == ScalarType::F32
            }
            ScalarType::F16 => row.hook != Hook::Atomic,
            scalar => row.hook != Hook::Atomic || row.code(scalar) != 0,
        };

        // Rectangles are called for OpenGL, and the other shapes for Vulkan.
        let is_for_opengl = shape.dimensions() == Dimensions::Rect;
        let is_plain = own != ImageKind::Texture && ty.scalar().bits() == 32;
        let has_target = match setting.client {
            Client::Vulkan => !is_for_opengl,
            Client::OpenGl => {
                is_for_opengl
                    && is_plain
                    && !takes_vector_atomically(row)
                    && (row.hook != Hook::Atomic || !ty.scalar().is_float())
            }
            Client::None => true,
        };
        has_target
            && is_kind
            && shape.bit() & row.shapes != 0
            && has_scalar
            && !is_external
            && (setting.version != "100" || shape.dimensions() != Dimensions::Three)
    };
    types.filter(fits).map(Some).collect()
}

pub fn instances(row: &FunctionRow, setting: &Setting) -> Vec<Instance> {
    let has = |shapes: &[Shape]| {
        row.parameters.get().iter().any(|parameter| shapes.contains(&parameter.ty.shape))
    };
    let sizes: Vec<(u32, u32)> = match () {
        () if has(&[Shape::Long]) => vec![(0, 5)],
        () if has(&[Shape::General]) => (1..=5)
            .map(|rows| (0, rows))
            .filter(|size| size.1 < 5 || takes_long_vectors(row, setting))
            .collect(),
        () if has(&[Shape::Vector]) => (2..=4).map(|rows| (0, rows)).collect(),
        () if has(&[Shape::Square]) => (2..=4).map(|size| (size, size)).collect(),
        () if has(&[Shape::Matrix, Shape::Rows]) => {
            (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows))).collect()
        }
        () => vec![(0, 1)],
    };
    let mut all = Vec::new();

    for image in images(row, setting) {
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

pub fn image_format(row: &FunctionRow, ty: Type) -> &'static str {
    let datum = row
        .parameters
        .get()
        .last()
        .filter(|_| takes_vector_atomically(row))
        .map(|parameter| parameter.ty.shape);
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
