//! The types of images, other opaque values, and types that take arguments.

use super::{Generator, Ids};
use crate::builtins::Extension;
use crate::ir::*;
use spirant_fold::ScalarType;
use spirant_spirv::{Capability, Dim, Id, ImageFormat, Literal, Op, Version};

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

impl Generator<'_> {
    pub(super) fn parametric_type(&mut self, ty: Type) -> Id {
        let Some(Parametric { class, component, arguments }) = self.program.types.as_parametric(ty)
        else {
            return self.ty(Type::VOID);
        };
        let has_components = !matches!(class, Class::TensorLayout | Class::TensorView);
        let mut operands = Ids::new();
        if has_components {
            operands.push(self.ty(component.unwrap_or(ty.component())));
        }
        for (index, &argument) in arguments.iter().enumerate() {
            operands.push(match (class, index, argument) {
                // Whether a view has dimensions of its own is a Boolean.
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
        self.module.needs.capability(capability);
        if *class == Class::CoopMat {
            self.module.needs.capability(Capability::CooperativeMatrixKHR);
        }
        self.module.intern(op, None, &operands[..])
    }

    /// Whether a combined sampler is an image and a sampler, as all but a buffer in SPIR-V 1.6 are.
    pub(super) fn is_combined(&self, image: Image) -> bool {
        image.kind == ImageKind::Combined
            && (image.shape.dimensions() != Dimensions::Buffer
                || self.module.version < Version::V1_6)
    }

    pub(super) fn image_type(&mut self, scalar: ScalarType, image: Image) -> Id {
        let Image { kind, shape, format } = image;
        if self.is_combined(image) {
            let texture = self.ty(Type::image(scalar, Image { kind: ImageKind::Texture, ..image }));
            return self.module.intern(Op::TypeSampledImage, None, texture);
        }

        let is_sampled = matches!(kind, ImageKind::Combined | ImageKind::Texture);
        // The capability for a storage image, and that for a sampled one.
        let (dim, capabilities) = match (kind, shape.dimensions(), shape.is_arrayed()) {
            (ImageKind::Subpass, ..) => (Dim::SubpassData, [Capability::InputAttachment; 2]),
            (ImageKind::Attachment, ..) => {
                (Dim::TileImageDataEXT, [Capability::TileImageColorReadAccessEXT; 2])
            }
            (_, Dimensions::One, _) => (Dim::Dim1D, [Capability::Image1D, Capability::Sampled1D]),
            (_, Dimensions::Three, _) => (Dim::Dim3D, [Capability::Shader; 2]),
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
                (Dim::Dim2D, [Capability::StorageImageMultisample, Capability::Shader])
            }
            _ => (Dim::Dim2D, [Capability::Shader; 2]),
        };
        self.module.needs.capability(capabilities[usize::from(is_sampled)]);
        self.module.needs.enumerant(ImageFormat(format.into()));
        if kind == ImageKind::Storage && shape.is_multisampled() && shape.is_arrayed() {
            self.module.needs.capability(Capability::ImageMSArray);
        }

        let scalar = in_image(Type::of(scalar)).scalar();
        if scalar.bits() == 64 {
            self.module.needs.capability(Capability::Int64ImageEXT);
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
        self.module.intern(
            Op::TypeImage,
            None,
            ((sampled_type, dim), (&traits.map(Literal)[..], ImageFormat(format.into()))),
        )
    }

    pub(super) fn simple_type(&mut self, simple: Simple) -> Id {
        let op = match simple {
            Simple::AtomicCounter => return self.ty(Type::UINT),
            Simple::Sampler | Simple::ShadowSampler => Op::TypeSampler,
            Simple::AccelerationStructure => {
                let has = |extension| self.program.extensions.has(extension);
                // A ray stage has the capability already.
                if !is_ray_stage(self.program.stage) {
                    let is_displaced =
                        has(Extension::NV_displacement_micromap) && !has(Extension::EXT_ray_query);
                    self.module.needs.capability(if is_displaced {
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
        self.module.intern(op, None, None::<Id>)
    }
}
