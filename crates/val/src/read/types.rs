//! Summarizes each type from the summaries of its parts, so that no question about a type recurses.
//! A part that is declared later counts as no type.

use spirant_analysis::{Applied, Type as Declaration};
use spirant_spirv::{
    Decoration, FPEncoding, Id, Instruction, NumberKind, NumberType, Op, StorageClass,
};

use crate::model::{Context, Holds, Shape, Traits, Type};

/// The summary of the type that an instruction declares.
pub fn summarize(cx: &Context<'_>, instruction: Instruction<'_>) -> Type {
    let id = instruction.id(1);
    let mut ty = Type { id, op: instruction.op(), innermost: id, ..Type::NONE };
    fill(cx, &mut ty, Declaration::declared_by(instruction));

    // The stride of a pointer is for pointer arithmetic, and lays out nothing that holds it.
    let has_layout = !ty.is_pointer() && cx.decorations.of(id).iter().any(is_layout);
    ty.holds |= Holds::LAYOUT.when(has_layout);
    ty.traits = (ty.traits & Traits::KINDS)
        | Traits::of_shape(ty.shape)
        | Traits::of_width(ty.width)
        | Traits::of_count(ty.count);
    ty
}

fn is_layout(applied: &Applied<'_>) -> bool {
    is!(applied.kind, Decoration: Block | BufferBlock | Offset | OffsetIdEXT | ArrayStride
        | ArrayStrideIdEXT | MatrixStride)
}

fn fill(cx: &Context<'_>, ty: &mut Type, declaration: Declaration<'_>) {
    // A length that is yet to be specialized counts as 0.
    let length_of = |id| cx.value(id).map_or(0, |length| u32::try_from(length).unwrap_or(u32::MAX));
    let handle = Holds::HANDLE | Holds::NO_NULL;

    match declaration {
        Declaration::Bool => scalar(ty, 0, Traits::BOOL, Holds::BOOL),
        Declaration::Number(number) => {
            let (kind, holds) = classify(number);
            scalar(ty, number.width, kind, holds);
        }
        Declaration::Vector { component, count } => {
            repeated(ty, Shape::Vector, cx.ty(component), count);
        }
        Declaration::VectorId { component, count } => {
            repeated(ty, Shape::Vector, cx.ty(component), length_of(count));
            ty.holds |= Holds::SIZED_BY_ID | Holds::SPEC_SIZED_VECTOR.when(ty.count == 0);
        }
        Declaration::Matrix { column, count } => {
            repeated(ty, Shape::Matrix, cx.ty(column), count);
            ty.holds |= Holds::MATRIX;
        }
        Declaration::CooperativeMatrix(matrix) => {
            repeated(ty, Shape::Cooperative, cx.ty(matrix.component), 0);
            ty.holds |= Holds::COOPERATIVE_MATRIX;
        }

        Declaration::Array { element, length } => {
            array(cx, ty, element);
            ty.count = length_of(length);
        }
        Declaration::RuntimeArray { element } | Declaration::NodePayloadArray { element } => {
            array(cx, ty, element);
            ty.holds |= Holds::RUNTIME_ARRAY | Holds::NO_NULL;
        }
        Declaration::Struct { members } => structure(cx, ty, members),
        Declaration::Pointer { class, pointee } => pointer(cx, ty, class, pointee),
        Declaration::UntypedPointer { class } => pointer(cx, ty, class, Type::NONE.id),

        Declaration::Sampler => ty.holds = handle,
        Declaration::Image(image) => {
            ty.element = cx.ty(image.sampled_type).id;
            ty.holds = handle;
        }
        Declaration::SampledImage { image } => {
            ty.element = cx.ty(image).id;
            ty.holds = handle | Holds::COMBINED;
        }
        Declaration::Tensor { element, rank, shape } => {
            ty.element = cx.ty(element).id;
            ty.count = rank.map_or(0, length_of);
            ty.holds = Holds::DESCRIPTOR | Holds::NO_NULL.when(shape.is_none());
        }
        Declaration::AccelerationStructure | Declaration::Other(Op::TypeBufferEXT) => {
            ty.holds = Holds::DESCRIPTOR | Holds::NO_NULL;
        }

        // These are the opaque types that `OpConstantNull` may have (SPIR-V 3.3.7).
        Declaration::Other(
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue,
        ) => ty.holds = Holds::OPAQUE,
        Declaration::Void | Declaration::Function { .. } | Declaration::TensorAddressing { .. } => {
            ty.holds = Holds::NO_NULL;
        }
        _ => ty.holds = Holds::OPAQUE | Holds::NO_NULL,
    }
}

fn classify(NumberType { kind, width }: NumberType) -> (Traits, Holds) {
    let small_integer = Holds::INT8.when(width == 8) | Holds::INT16.when(width == 16);
    match kind {
        NumberKind::Unsigned => (Traits::UNSIGNED, small_integer),
        NumberKind::Signed => (Traits::SIGNED, small_integer),
        NumberKind::Float(None) => (Traits::IEEE, Holds::FLOAT16.when(width == 16)),
        NumberKind::Float(Some(FPEncoding::BFloat16KHR)) => (Traits::BFLOAT, Holds::BFLOAT),
        NumberKind::Float(Some(_)) => {
            (Traits::TINY_FLOAT, Holds::TINY_FLOAT | Holds::SUB_BYTE_FLOAT.when(width < 8))
        }
    }
}

fn scalar(ty: &mut Type, width: u32, kind: Traits, holds: Holds) {
    ty.shape = Shape::Scalar;
    ty.traits = kind;
    ty.holds = holds;
    ty.width = width;
    ty.widest = width / 8;
    ty.count = 1;
    ty.component = ty.id;
}

/// A vector or a matrix, which takes what it knows of its numbers from its part.
fn repeated(ty: &mut Type, shape: Shape, part: &Type, count: u32) {
    let Type { traits, width, component, widest, .. } = *part;
    let holds = part.holds | Holds::LONG_VECTOR.when(count > 4);
    *ty = Type { shape, count, traits, holds, width, component, widest, element: part.id, ..*ty };
}

fn array(cx: &Context<'_>, ty: &mut Type, element: Id) {
    if cx.forward_pointers.contains(&element) {
        // The pointer may have no summary yet.
        ty.element = element;
        ty.innermost = element;
    } else {
        ty.element = cx.ty(element).id;
        ty.innermost = cx.ty(element).innermost;
    }
    include(cx, ty, element);
}

fn structure(cx: &Context<'_>, ty: &mut Type, members: &[u32]) {
    ty.count = members.len() as u32;
    ty.depth = 1;
    for &member in members {
        include(cx, ty, Id(member));
        ty.depth = ty.depth.max(cx.ty(Id(member)).depth + 1);
    }

    let has_anywhere = |kind| cx.decorations.has_anywhere(ty.id, kind);
    ty.holds |= Holds::BLOCK.when(cx.is_block(ty))
        | Holds::BUILT_INS.when(has_anywhere(Decoration::BuiltIn))
        | Holds::LOCATION.when(has_anywhere(Decoration::Location));
}

/// Adds what an element or a member holds to an aggregate.
fn include(cx: &Context<'_>, ty: &mut Type, id: Id) {
    let part = cx.ty(id);
    if part.exists() {
        ty.holds |= part.holds;
        ty.widest = ty.widest.max(part.widest);
    } else if let Some(later) = cx.module.def(id) {
        // Only a pointer may be declared after its use. Anything else is refused when the ids of
        // this type are checked.
        let class = Declaration::declared_by(later).storage_class();
        ty.holds |= class.map_or(Holds::OTHER_POINTER, pointer_kind);
        ty.widest = ty.widest.max(cx.pointer_width() / 8);
    }
}

fn pointer(cx: &Context<'_>, ty: &mut Type, class: StorageClass, pointee: Id) {
    ty.class = class;
    ty.element = pointee;
    ty.widest = cx.pointer_width() / 8;
    ty.holds = pointer_kind(class);
    if !cx.forward_pointers.contains(&ty.id) {
        ty.holds |= cx.ty(pointee).holds & Holds::SMALL;
    }
}

fn pointer_kind(class: StorageClass) -> Holds {
    match class {
        // SPIR-V 2.16.1, Physical storage buffer: such a pointer has no `OpConstantNull`.
        StorageClass::PhysicalStorageBuffer => Holds::PHYSICAL_POINTER | Holds::NO_NULL,
        StorageClass::StorageBuffer => Holds::BUFFER_POINTER,
        StorageClass::Workgroup => Holds::WORKGROUP_POINTER,
        _ => Holds::OTHER_POINTER,
    }
}
