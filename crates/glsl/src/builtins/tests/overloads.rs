//! Calls every overload of every built-in function.

use std::fmt::Write;

use spirant_fold::ScalarType;
use spirant_syntax::{Client, Interner};

use super::{Setting, assert_no_faults};
use crate::builtins::*;
use crate::check::Instance;
use crate::ir::{Dimensions, Image, ImageKind, Simple, Type, Types};

/// The functions whose arguments must fit together are called by these shaders instead.
const WRITTEN_OUT: &str = concat!(
    include_str!("../../../tests/shaders/cooperative.comp"),
    include_str!("../../../tests/shaders/messages.comp")
);

fn name(ty: Type) -> String {
    let name = Types::default().name(ty, &Interner::default());
    if name == "samplerExternal2DY2YEXT" { format!("__{name}") } else { name }
}

fn takes_vector_atomically(row: &FunctionRow) -> bool {
    row.hook == Hook::Atomic && row.result.base == Base::Scalar(ScalarType::F16)
}

fn images(row: &FunctionRow, setting: &Setting) -> Vec<Option<Type>> {
    let Some(Base::Image(kind)) = row.parameters.get().first().map(|parameter| parameter.ty.base) else {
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
            scalar if row.hook == Hook::CheckOnly || takes_vector_atomically(row) => scalar == ScalarType::F32,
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

fn instances(row: &FunctionRow, setting: &Setting) -> Vec<Instance> {
    let has = |shapes: &[Shape]| row.parameters.get().iter().any(|parameter| shapes.contains(&parameter.ty.shape));
    let sizes: Vec<(u32, u32)> = match () {
        () if has(&[Shape::Long]) => vec![(0, 5)],
        () if has(&[Shape::General]) => {
            (1..=5).map(|rows| (0, rows)).filter(|size| size.1 < 5 || takes_long_vectors(row, setting)).collect()
        }
        () if has(&[Shape::Vector]) => (2..=4).map(|rows| (0, rows)).collect(),
        () if has(&[Shape::Square]) => (2..=4).map(|size| (size, size)).collect(),
        () if has(&[Shape::Matrix, Shape::Rows]) => {
            (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows))).collect()
        }
        () => vec![(0, 1)],
    };
    let mut all = Vec::new();
    for image in images(row, setting) {
        let is_half =
            image.is_some_and(|image| image.scalar() == ScalarType::F16) && row.position(Role::Icoord).is_none();
        let is_scalar = |scalar: &ScalarType| match row.scalars {
            0 => *scalar == ScalarType::F32 || *scalar == ScalarType::F16 && is_half,
            // SPIR-V cannot interpolate doubles.
            mask => {
                mask >> *scalar as u32 & 1 != 0
                    && (*scalar != ScalarType::F64 || row.parameters.get()[0].mode != Mode::Interpolant)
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

/// The type of a parameter as it is written, and `None` where the instance leaves the parameter out.
fn parameter_type(row: &FunctionRow, pattern: Pattern, instance: &Instance) -> Option<(String, Type)> {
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
        Base::Signed | Base::Unsigned => shaped(ScalarType::integer(scalar.bits(), pattern.base == Base::Signed)?),
        Base::Exact(ty) => ty,
        Base::Argument(index) => return parameter_type(row, row.parameters.get()[usize::from(index)].ty, instance),
        Base::Struct(row) => return Some((row.name.get().into(), Type::VOID)),
        Base::Role(role) => instance.role_type(role, row)?,
        _ => instance.image?,
    };
    Some(match pattern.extent {
        Extent::Fixed(size) => (format!("{}[{size}]", name(ty)), ty),
        _ => (name(ty), ty),
    })
}

fn image_format(row: &FunctionRow, ty: Type) -> &'static str {
    let datum =
        row.parameters.get().last().filter(|_| takes_vector_atomically(row)).map(|parameter| parameter.ty.shape);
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

/// Declares what one argument needs, and gives its text.
fn argument(
    row: &FunctionRow,
    parameter: &Parameter,
    (written, ty): (String, Type),
    id: &str,
    out: &mut [String; 2],
) -> String {
    let [globals, body] = out;
    let is_barrier = row.hook == Hook::ScopedBarrier;
    let _ = match (parameter.mode, parameter.role(), ty.as_image().map(|image| image.kind)) {
        (_, Some(Role::Scope), _) => return "gl_ScopeWorkgroup".into(),
        (_, Some(Role::Storage), _) => return (if is_barrier { "gl_StorageSemanticsShared" } else { "0" }).into(),
        (_, Some(Role::Semantics), _) => return (if is_barrier { "gl_SemanticsAcquireRelease" } else { "0" }).into(),
        (_, Some(Role::Offsets), _) => return "ivec2[4](ivec2(0), ivec2(1), ivec2(2), ivec2(3))".into(),
        (_, Some(Role::Offset | Role::Component | Role::Lane | Role::Cluster), _) => return format!("{written}(1)"),
        (Mode::Const, ..) if is_barrier => return (if id.ends_with(['0', '1']) { "2" } else { "0" }).into(),
        (Mode::Const, ..) => return format!("{written}(0)"),
        (.., Some(ImageKind::Storage)) => {
            writeln!(globals, "layout({}) uniform {written} {id};", image_format(row, ty))
        }
        (.., Some(ImageKind::Subpass)) => {
            writeln!(globals, "layout(input_attachment_index = 0) uniform {written} {id};")
        }
        (.., Some(ImageKind::Attachment)) => {
            writeln!(globals, "layout(location = {}) tileImageEXT {written} {id};", globals.lines().count())
        }
        (.., Some(_)) => writeln!(globals, "uniform lowp {written} {id};"),
        _ if matches!(ty.kind(), crate::ir::Kind::Simple(Simple::AtomicCounter | Simple::AccelerationStructure)) => {
            writeln!(globals, "uniform {written} {id};")
        }
        (Mode::Atomic, ..) => writeln!(globals, "buffer Of{id} {{ {written} {id}; }};"),
        (Mode::Interpolant, ..) => writeln!(
            globals,
            "{} in {written} {id};",
            if row.set == Set::Vertex { "__explicitInterpAMD" } else { "flat" }
        ),
        _ => writeln!(body, "{written} {id};"),
    };
    id.into()
}

/// Calls each instance of a row in one shader, and gives the fault if there is one.
fn call_all(function: &str, definition: &FunctionRow, setting: &Setting, signatures: &mut String) -> Option<String> {
    let mut out = [String::new(), String::new()];
    for operand in definition.operands.get() {
        if let Operand::Located(_, storage) = operand {
            let _ = writeln!(out[0], "layout(location = 0) {} vec4 data;", storage.word());
        }
    }
    if definition.has(FunctionRow::INTERLOCK) {
        out[1] = "beginInvocationInterlockARB(); endInvocationInterlockARB();".into();
    }
    for (number, instance) in
        instances(definition, setting).iter().enumerate().filter(|_| !definition.has(FunctionRow::INTERLOCK))
    {
        let (mut arguments, mut types) = (Vec::new(), Vec::new());
        for (position, parameter) in definition.parameters.get().iter().enumerate() {
            let Some(ty) = parameter_type(definition, parameter.ty, instance) else { continue };
            types.push(ty.0.clone() + if parameter.count == Count::Optional { "?" } else { "" });
            arguments.push(argument(definition, parameter, ty, &format!("a{number}_{position}"), &mut out));
        }
        let _ = writeln!(signatures, "{function}({})", types.join(", "));
        let _ = writeln!(out[1], "{function}({});", arguments.join(", "));
        if types.last().is_some_and(|last| last.ends_with('?')) {
            let _ = writeln!(out[1], "{function}({});", arguments[..arguments.len() - 1].join(", "));
        }
    }
    setting.check(&out[0], &out[1]).err().map(|fault| format!("{function}: {fault}"))
}

#[test]
fn every_overload_gives_a_valid_module() {
    let (mut faults, mut signatures) = (Vec::new(), String::new());
    for (entry, row) in
        Namespace::Names.entries().flat_map(|entry| entry.rows.get().iter().map(move |row| (entry, row)))
    {
        let (function, Meaning::Function(definition)) = (entry.name.get(), row.meaning) else { continue };
        if definition.parameters.get().iter().any(|it| matches!(it.ty.base, Base::Class(_) | Base::Any | Base::String))
            || matches!(definition.result.base, Base::Class(_))
        {
            faults.extend(
                (!WRITTEN_OUT.contains(&format!("{function}("))).then(|| format!("no shader calls {function}")),
            );
            continue;
        }
        let setting = Setting::of(row.gate);
        if definition.shapes != 0
            && setting.client == Client::Vulkan
            && row.gate.get().conditions & Availability::VULKAN == 0
        {
            faults.extend(call_all(
                function,
                &definition,
                &Setting { client: Client::OpenGl, ..Setting::of(row.gate) },
                &mut signatures,
            ));
        }
        faults.extend(call_all(function, &definition, &setting.with_helpers(), &mut signatures));
    }
    if let Some(path) = std::env::var_os("SPIRANT_SIGNATURES") {
        std::fs::write(path, &signatures).expect("a file for the signatures");
    }
    assert_no_faults(&faults);
    assert!(signatures.lines().count() > 10_000);
}
