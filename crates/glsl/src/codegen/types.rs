//! Types. One type of the source has an id for each way that it is laid out in memory.

use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_spirv::{
    Capability, Decoration, Dim, Encode, FPEncoding, Id, ImageFormat, Literal, Op, StorageClass,
    Version,
};

use super::{Generator, Ids};
use crate::builtins::Extension;
use crate::gather::Gather;
use crate::ir::*;

impl Generator<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Id {
        self.laid_out(ty, None)
    }

    /// What a type is in a block. Booleans have no layout, so there they are integers.
    #[inline]
    pub(super) fn laid_out(&mut self, mut ty: Type, mut arrangement: Option<Arrangement>) -> Id {
        if let Some(inner) = &mut arrangement {
            if !ty.is_aggregate() {
                ty = stored(ty);
                arrangement = None;
            } else if !self.program.types.contents(ty).has(Contents::MATRIX) {
                inner.row_major = false;
            }
        }
        self.defined(ty, arrangement)
    }

    /// For a buffer reference, the arrangement is that of its block if that is not the declared
    /// one.
    #[inline]
    pub(super) fn defined(&mut self, ty: Type, arrangement: Option<Arrangement>) -> Id {
        match self.types.get(&(ty, arrangement)) {
            Some(&id) => id,
            None => self.define(ty, arrangement),
        }
    }

    #[inline(never)]
    fn define(&mut self, ty: Type, arrangement: Option<Arrangement>) -> Id {
        self.type_depth += 1;
        let id = match ty.kind() {
            Kind::Numeric => self.numeric_type(ty),
            Kind::Parametric(_) => self.parametric_type(ty),
            Kind::Image(image) => self.image_type(ty.scalar(), image),
            Kind::Simple(simple) => self.simple_type(simple),
            Kind::Array => self.array_type(ty, arrangement),
            Kind::Struct(id) => self.struct_type(id, arrangement),
            Kind::Reference(block) => {
                let arrangement = arrangement.or(self.block_arrangement(block));
                let id = self.id();
                self.require_addresses();
                self.out.globals.type_forward_pointer(id, StorageClass::PhysicalStorageBuffer);
                self.forward.push((id, block, arrangement));
                id
            }
            Kind::Intrinsic(index) => self.intrinsic_type(&self.program.intrinsics[index as usize]),
        };
        self.types.insert((ty, arrangement), id);

        // Blocks may refer to each other in a cycle or in a long chain, so they are written from
        // the outermost call.
        while self.type_depth == 1
            && let Some((pointer, block, arrangement)) = self.forward.pop()
        {
            self.require_narrow_storage(
                StorageClass::PhysicalStorageBuffer,
                true,
                Type::structure(block),
            );
            let pointee = self.laid_out(Type::structure(block), arrangement);
            self.out.globals.type_pointer(pointer, StorageClass::PhysicalStorageBuffer, pointee);
            self.pointers.insert((StorageClass::PhysicalStorageBuffer, pointee), pointer);
        }
        self.type_depth -= 1;
        id
    }

    pub(super) fn require_addresses(&mut self) {
        self.needs.capability(Capability::PhysicalStorageBufferAddresses);
        if self.version < Version::V1_5 {
            self.needs.extension("SPV_KHR_physical_storage_buffer");
        }
    }

    pub(super) fn block_arrangement(&self, block: StructId) -> Option<Arrangement> {
        self.program.types[block].block.as_ref().and_then(Arrangement::of_block)
    }

    #[inline]
    pub(super) fn pointer(&mut self, storage: StorageClass, pointee: Id) -> Id {
        *self.pointers.entry((storage, pointee)).or_insert_with(|| {
            self.bound += 1;
            self.out.globals.type_pointer(Id(self.bound - 1), storage, pointee);
            Id(self.bound - 1)
        })
    }

    /// A type or, with a result type, a constant that is written once.
    pub(super) fn intern(&mut self, op: Op, ty: Option<Id>, operands: impl Encode) -> Id {
        let mut key = SmallVec::new();
        (Literal(op.0.into()), (ty, &operands)).encode(&mut key);
        *self.interned.entry(key).or_insert_with(|| {
            self.bound += 1;
            self.needs.op(op);
            self.out.globals.begin(op).put(ty).id(Id(self.bound - 1)).put(operands);
            Id(self.bound - 1)
        })
    }

    /// Records that the module computes with a type, rather than only storing it.
    #[inline]
    pub(super) fn note_arithmetic(&mut self, ty: Type) {
        self.arithmetic |= self.program.types.contents(ty).0;
    }

    fn numeric_type(&mut self, ty: Type) -> Id {
        let scalar = ty.scalar();
        if ty.is_matrix() {
            let column = self.ty(ty.column());
            return self.intern(Op::TypeMatrix, None, (column, Literal(ty.columns())));
        } else if ty.is_vector() {
            let component = self.ty(ty.component());
            if !(2..=4).contains(&ty.rows()) {
                self.needs.capability(Capability::LongVectorEXT);
            }
            return self.intern(Op::TypeVector, None, (component, Literal(ty.rows())));
        }

        let (capability, encoding) = match scalar {
            ScalarType::Bool => return self.intern(Op::TypeBool, None, None::<Id>),
            ScalarType::I64 | ScalarType::U64 => (Capability::Int64, None),
            ScalarType::F64 => (Capability::Float64, None),
            ScalarType::BF16 => (Capability::BFloat16TypeKHR, Some(FPEncoding::BFloat16KHR)),
            ScalarType::E4M3 => (Capability::Float8EXT, Some(FPEncoding::Float8E4M3EXT)),
            ScalarType::E5M2 => (Capability::Float8EXT, Some(FPEncoding::Float8E5M2EXT)),
            ScalarType::E2M1 => (Capability::Float4EXT, Some(FPEncoding::Float4E2M1EXT)),
            ScalarType::E2M3 => (Capability::Float6EXT, Some(FPEncoding::Float6E2M3EXT)),
            ScalarType::E3M2 => (Capability::Float6EXT, Some(FPEncoding::Float6E3M2EXT)),
            ScalarType::UE8M0 => {
                (Capability::Float8UnsignedE8M0EXT, Some(FPEncoding::Float8UnsignedE8M0EXT))
            }
            ScalarType::MXINT8 => (Capability::MXInt8EXT, Some(FPEncoding::MXInt8EXT)),
            _ => (Capability::Shader, None),
        };
        self.needs.capability(capability);
        if scalar.is_float() {
            self.intern(Op::TypeFloat, None, (Literal(scalar.bits()), encoding))
        } else {
            self.intern(
                Op::TypeInt,
                None,
                (Literal(scalar.bits()), Literal(scalar.is_signed().into())),
            )
        }
    }

    pub(super) fn size(&mut self, size: Size) -> Id {
        match size {
            Size::Specialized(expr, _) => self.specialized(expr),
            _ => self.uint(size.default_value()),
        }
    }

    fn parametric_type(&mut self, ty: Type) -> Id {
        let Some(Parametric { class, component, arguments }) = self.program.types.as_parametric(ty)
        else {
            return self.ty(Type::VOID);
        };
        let has_components = !matches!(class, Class::TensorLayout | Class::TensorView);
        let mut operands: Ids = has_components
            .then(|| self.ty(component.unwrap_or(ty.component())))
            .into_iter()
            .gather();
        for (index, &argument) in arguments.iter().enumerate() {
            operands.push(match (class, index, argument) {
                (Class::TensorView, 1, Size::Literal(value)) => {
                    self.scalar(Type::BOOL, value.into())
                }
                _ => self.size(argument),
            });
        }

        if has_components {
            self.note_arithmetic(ty.component());
        }
        let (op, capability) = match (class, ty.scalar()) {
            (Class::Vector, _) => (Op::TypeVectorIdEXT, Capability::LongVectorEXT),
            (Class::CoopVec, _) => (Op::TypeVectorIdEXT, Capability::CooperativeVectorNV),
            (Class::CoopMat, ScalarType::BF16) => {
                (Op::TypeCooperativeMatrixKHR, Capability::BFloat16CooperativeMatrixKHR)
            }
            (Class::CoopMat, ScalarType::E4M3 | ScalarType::E5M2) => {
                (Op::TypeCooperativeMatrixKHR, Capability::Float8CooperativeMatrixEXT)
            }
            (Class::CoopMat, _) => (Op::TypeCooperativeMatrixKHR, Capability::CooperativeMatrixKHR),
            (Class::CoopMatNv, _) => (Op::TypeCooperativeMatrixNV, Capability::CooperativeMatrixNV),
            (Class::TensorLayout, _) => (Op::TypeTensorLayoutNV, Capability::TensorAddressingNV),
            (Class::TensorView, _) => (Op::TypeTensorViewNV, Capability::TensorAddressingNV),
            (Class::Tensor | Class::Spirv, _) => (Op::TypeTensorARM, Capability::TensorsARM),
        };
        self.needs.capability(capability);
        if *class == Class::CoopMat {
            self.needs.capability(Capability::CooperativeMatrixKHR);
        }
        self.intern(op, None, &operands[..])
    }

    /// Whether a combined sampler is an image and a sampler, as all but a buffer in SPIR-V 1.6 are.
    pub(super) fn is_combined(&self, image: Image) -> bool {
        image.kind == ImageKind::Combined
            && (image.shape.dimensions() != Dimensions::Buffer || self.version < Version::V1_6)
    }

    fn image_type(&mut self, scalar: ScalarType, image: Image) -> Id {
        let Image { kind, shape, format } = image;
        if self.is_combined(image) {
            let texture = self.ty(Type::image(scalar, Image { kind: ImageKind::Texture, ..image }));
            return self.intern(Op::TypeSampledImage, None, texture);
        }

        let is_sampled = matches!(kind, ImageKind::Combined | ImageKind::Texture);
        let (dim, capabilities) = match (kind, shape.dimensions(), shape.is_arrayed()) {
            (ImageKind::Subpass, ..) => (Dim::SubpassData, [Capability::InputAttachment; 2]),
            (ImageKind::Attachment, ..) => {
                (Dim::TileImageDataEXT, [Capability::TileImageColorReadAccessEXT; 2])
            }
            (_, Dimensions::One, _) => (Dim(0), [Capability::Image1D, Capability::Sampled1D]),
            (_, Dimensions::Three, _) => (Dim(2), [Capability::Shader; 2]),
            (_, Dimensions::Cube, true) => {
                (Dim::Cube, [Capability::ImageCubeArray, Capability::SampledCubeArray])
            }
            (_, Dimensions::Cube, false) => (Dim::Cube, [Capability::Shader; 2]),
            (_, Dimensions::Rect, _) => {
                (Dim::Rect, [Capability::ImageRect, Capability::SampledRect])
            }
            (_, Dimensions::Buffer, _) => {
                (Dim::Buffer, [Capability::ImageBuffer, Capability::SampledBuffer])
            }
            (_, Dimensions::Multisample, _) => {
                (Dim(1), [Capability::StorageImageMultisample, Capability::Shader])
            }
            _ => (Dim(1), [Capability::Shader; 2]),
        };
        self.needs.capability(capabilities[usize::from(is_sampled)]);
        if dim == Dim::Rect && self.is_vulkan() {
            self.fail(self.span, "Vulkan has no rectangle textures".into());
        }
        self.needs.enumerant(ImageFormat(format.into()));
        if kind == ImageKind::Storage && shape.is_multisampled() && shape.is_arrayed() {
            self.needs.capability(Capability::ImageMSArray);
        }

        let scalar = in_image(Type::of(scalar)).scalar();
        if scalar.bits() == 64 {
            self.needs.capability(Capability::Int64ImageEXT);
        }
        self.note_arithmetic(Type::of(scalar));
        let sampled_type = self.ty(Type::of(scalar));
        let traits = [
            // A texture that has become a combined one may be used both with and without
            // comparison.
            (shape.is_shadow() && !self.options.combine_samplers).into(),
            shape.is_arrayed().into(),
            shape.is_multisampled().into(),
            if is_sampled { 1 } else { 2 },
        ];
        self.intern(
            Op::TypeImage,
            None,
            ((sampled_type, dim), (&traits.map(Literal)[..], ImageFormat(format.into()))),
        )
    }

    fn simple_type(&mut self, simple: Simple) -> Id {
        let op = match simple {
            Simple::AtomicCounter => return self.ty(Type::UINT),
            Simple::Sampler | Simple::ShadowSampler => Op::TypeSampler,
            Simple::AccelerationStructure => {
                let has = |extension| self.program.extensions.has(extension);
                if !self.is_ray_stage() {
                    let is_displaced =
                        has(Extension::NV_displacement_micromap) && !has(Extension::EXT_ray_query);
                    self.needs.capability(if is_displaced {
                        Capability::DisplacementMicromapNV
                    } else {
                        Capability::RayQueryKHR
                    });
                }
                Op::TypeAccelerationStructureKHR
            }
            Simple::RayQuery => Op::TypeRayQueryKHR,
            Simple::HitObjectNv => Op::TypeHitObjectNV,
            Simple::HitObjectExt => Op::TypeHitObjectEXT,
            Simple::Void | Simple::Error | Simple::String | Simple::Function => Op::TypeVoid,
        };
        self.intern(op, None, None::<Id>)
    }

    fn array_type(&mut self, ty: Type, arrangement: Option<Arrangement>) -> Id {
        let Some((element, size)) = self.program.types.as_array(ty) else {
            return self.ty(Type::VOID);
        };
        let holds_blocks = self.program.types.as_block(ty).is_some();
        let element = self.laid_out(element, arrangement);
        let length = (size != Size::Unsized).then(|| self.size(size));
        let op = if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };
        let Some(arrangement) = arrangement.filter(|_| !holds_blocks) else {
            return self.intern(op, None, (element, length));
        };
        let id = self.id();
        self.out.globals.begin(op).id(id).id(element).put(length);
        let stride = self.program.measures.extent(&self.program.types, ty, arrangement).stride;
        self.out.decorations.decorate(id, Decoration::array_stride(Literal(stride as u32)));
        id
    }

    fn struct_type(&mut self, source: StructId, arrangement: Option<Arrangement>) -> Id {
        let definition = &self.program.types[source];
        let members: Ids = definition
            .members
            .iter()
            .map(|member| {
                self.laid_out(member.ty, arrangement.map(|outer| outer.of_member(member)))
            })
            .gather();
        let id = self.id();
        self.out.globals.type_struct(id, &members);
        self.decorate_struct(id, source, arrangement);
        id
    }

    /// The structure that an instruction with several results gives.
    pub(super) fn tuple(&mut self, parts: &[Type]) -> Id {
        let members: Ids = parts.iter().map(|&part| self.ty(part)).gather();
        self.intern(Op::TypeStruct, None, &members[..])
    }

    fn intrinsic_type(&mut self, intrinsic: &IntrinsicUse) -> Id {
        let operands = self.intrinsic_operands(intrinsic);
        self.intern(Op(intrinsic.number as u16), None, &operands[..])
    }
}

/// The type that stands for a scalar or vector in a block.
pub fn stored(ty: Type) -> Type {
    let is_boolean = ty.is_numeric() && ty.scalar().is_bool();
    if is_boolean { ty.with_scalar(ScalarType::U32) } else { ty }
}

/// The type that stands for a texel or a coordinate in an image instruction.
///
/// Vulkan has no images of 16-bit floats (VUID-StandaloneSpirv-OpTypeImage-04656), so those are
/// converted.
pub fn in_image(ty: Type) -> Type {
    if ty.is_numeric() && ty.scalar() == ScalarType::F16 {
        ty.with_scalar(ScalarType::F32)
    } else {
        ty
    }
}
