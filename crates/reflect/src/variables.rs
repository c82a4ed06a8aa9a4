//! Sorts the global variables by what the client binds to them.

use spirant_analysis::{DebugNames, Decorations, Type as Declared};
use spirant_spirv::{BuiltIn, Decoration, Dim, Id, Module, Op, StorageClass};

use crate::entry_points::Users;
use crate::types::Types;
use crate::{Access, Base, Error, Kind, Variable};

pub fn read(
    module: &Module<'_>,
    names: &DebugNames<'_>,
    decorations: &Decorations<'_>,
    types: &Types<'_>,
    users: &mut Users,
) -> Result<Vec<Variable>, Error> {
    let mut variables = Vec::new();
    for it in module.declarations() {
        let data = match it.op() {
            Op::Variable => Declared::named(module, it.id(1)).pointee().unwrap_or_default(),
            Op::UntypedVariableKHR => it.id(4),
            _ => continue,
        };
        let (mut ty, Some(inner)) = types.describe(data)? else { continue };
        let Some(kind) = kind(module, decorations, StorageClass(it.word(3)), inner) else {
            continue;
        };
        if kind == Kind::AtomicCounter {
            ty.base = Base::Named("atomic_uint".into());
        }

        let id = it.id(2);
        let value = |decoration| decorations.value(id, decoration);
        let declared = Declared::named(module, inner);
        let members = declared.members().len() as u32;
        let has = |decoration| {
            value(decoration).is_some()
                || (members != 0
                    && (0..members)
                        .all(|index| decorations.member_value(inner, index, decoration).is_some()))
        };

        variables.push(Variable {
            id,
            name: names.of(id),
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
            format: declared
                .image()
                .filter(|_| matches!(kind, Kind::StorageImage | Kind::StorageTexelBuffer))
                .map(|image| image.format),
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
    decorations: &Decorations<'_>,
    class: StorageClass,
    ty: Id,
) -> Option<Kind> {
    Some(match class {
        StorageClass::Input => Kind::Input,
        StorageClass::Output => Kind::Output,
        StorageClass::PushConstant => Kind::PushConstant,
        StorageClass::ShaderRecordBufferKHR => Kind::ShaderRecord,
        StorageClass::AtomicCounter => Kind::AtomicCounter,
        StorageClass::StorageBuffer => Kind::StorageBuffer,
        StorageClass::Uniform if decorations.has(ty, Decoration::BufferBlock) => {
            Kind::StorageBuffer
        }
        StorageClass::Uniform => Kind::UniformBuffer,
        StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM => {
            match Declared::named(module, ty) {
                Declared::Sampler => Kind::Sampler,
                Declared::SampledImage { image } => {
                    match Declared::named(module, image).image()?.dim {
                        Dim::Buffer => Kind::UniformTexelBuffer,
                        _ => Kind::CombinedImageSampler,
                    }
                }
                Declared::Image(image) => match image.dim {
                    Dim::SubpassData => Kind::InputAttachment,
                    Dim::Buffer if image.is_storage() => Kind::StorageTexelBuffer,
                    Dim::Buffer => Kind::UniformTexelBuffer,
                    _ if image.is_storage() => Kind::StorageImage,
                    _ => Kind::SampledImage,
                },
                Declared::AccelerationStructure => Kind::AccelerationStructure,
                Declared::Tensor { .. } => Kind::Tensor,
                _ => Kind::PlainUniform,
            }
        }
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
