//! Sorts the global variables by what the client binds to them.

use spirant_spirv::{BuiltIn, Decoration, Dim, ImageFormat, Instruction, Module, Op, StorageClass};

use crate::annotations::Annotations;
use crate::entry_points::Users;
use crate::types::Types;
use crate::{Access, Base, Error, Kind, Variable};

pub fn read(
    module: &Module<'_>,
    annotations: &Annotations<'_>,
    types: &Types<'_>,
    users: &mut Users,
) -> Result<Vec<Variable>, Error> {
    let mut variables = Vec::new();
    for it in module.instructions().take_while(|instruction| instruction.op() != Op::Function) {
        let data = match it.op() {
            Op::Variable => module.def(it.id(1)).map(|pointer| pointer.id(3)).unwrap_or_default(),
            Op::UntypedVariableKHR => it.id(4),
            _ => continue,
        };
        let (mut ty, Some(inner)) = types.describe(data)? else { continue };
        let Some(kind) = kind(module, annotations, StorageClass(it.word(3)), inner) else {
            continue;
        };
        if kind == Kind::AtomicCounter {
            ty.base = Base::Named("atomic_uint".into());
        }

        let id = it.id(2);
        let value = |decoration| annotations.value((id, None), decoration);
        let members = if inner.op() == Op::TypeStruct { inner.arguments().len() as u32 } else { 0 };
        let has = |decoration| {
            value(decoration).is_some()
                || (members != 0
                    && (0..members)
                        .all(|index| annotations.has((inner.id(1), Some(index)), decoration)))
        };

        variables.push(Variable {
            id,
            name: annotations.name((id, None)),
            kind,
            ty,
            set: value(Decoration::DescriptorSet),
            binding: value(Decoration::Binding),
            location: value(Decoration::Location),
            component: value(Decoration::Component),
            index: value(Decoration::Index),
            offset: value(Decoration::Offset),
            input_attachment_index: value(Decoration::InputAttachmentIndex),
            built_in: value(Decoration::BuiltIn).map(BuiltIn),
            format: matches!(kind, Kind::StorageImage | Kind::StorageTexelBuffer)
                .then(|| ImageFormat(inner.word(8))),
            access: Access {
                readonly: has(Decoration::NonWritable),
                writeonly: has(Decoration::NonReadable),
                restrict: has(Decoration::Restrict),
                coherent: has(Decoration::Coherent),
                volatile: has(Decoration::Volatile),
            },
            used_by: users.remove(&id).unwrap_or_default(),
        });
    }
    Ok(variables)
}

fn kind(
    module: &Module<'_>,
    annotations: &Annotations<'_>,
    class: StorageClass,
    ty: Instruction<'_>,
) -> Option<Kind> {
    Some(match class {
        StorageClass::Input => Kind::Input,
        StorageClass::Output => Kind::Output,
        StorageClass::PushConstant => Kind::PushConstant,
        StorageClass::ShaderRecordBufferKHR => Kind::ShaderRecord,
        StorageClass::AtomicCounter => Kind::AtomicCounter,
        StorageClass::StorageBuffer => Kind::StorageBuffer,
        StorageClass::Uniform if annotations.has((ty.id(1), None), Decoration::BufferBlock) => {
            Kind::StorageBuffer
        }
        StorageClass::Uniform => Kind::UniformBuffer,
        StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM => match ty.op() {
            Op::TypeSampler => Kind::Sampler,
            Op::TypeSampledImage if Dim(module.def(ty.id(2))?.word(3)) == Dim::Buffer => {
                Kind::UniformTexelBuffer
            }
            Op::TypeSampledImage => Kind::CombinedImageSampler,
            Op::TypeImage => match (Dim(ty.word(3)), ty.word(7)) {
                (Dim::SubpassData, _) => Kind::InputAttachment,
                (Dim::Buffer, 2) => Kind::StorageTexelBuffer,
                (Dim::Buffer, _) => Kind::UniformTexelBuffer,
                (_, 2) => Kind::StorageImage,
                _ => Kind::SampledImage,
            },
            Op::TypeAccelerationStructureKHR => Kind::AccelerationStructure,
            Op::TypeTensorARM => Kind::Tensor,
            _ => Kind::PlainUniform,
        },
        _ => return None,
    })
}

impl Kind {
    /// The name in lower case with underscores, such as `storage_buffer`.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Sampler => "sampler",
            Kind::CombinedImageSampler => "combined_image_sampler",
            Kind::SampledImage => "sampled_image",
            Kind::StorageImage => "storage_image",
            Kind::UniformTexelBuffer => "uniform_texel_buffer",
            Kind::StorageTexelBuffer => "storage_texel_buffer",
            Kind::UniformBuffer => "uniform_buffer",
            Kind::StorageBuffer => "storage_buffer",
            Kind::InputAttachment => "input_attachment",
            Kind::AccelerationStructure => "acceleration_structure",
            Kind::Tensor => "tensor",
            Kind::AtomicCounter => "atomic_counter",
            Kind::PlainUniform => "plain_uniform",
            Kind::ShaderRecord => "shader_record",
            Kind::PushConstant => "push_constant",
            Kind::Input => "input",
            Kind::Output => "output",
        }
    }
}
