//! Sorts the global variables by what the client binds to them.

use spirant_analysis::{DebugNames, Decorations, Type as Declared};
use spirant_spirv::{BuiltIn, Decoration, Dim, Id, Module, Op, StorageClass};

use super::entry_points::Users;
use super::types::Types;
use crate::error::ReflectError;
use crate::interface::{Access, Variable, VariableKind};
use crate::types::Base;

pub fn read(
    module: &Module<'_>,
    names: &DebugNames<'_>,
    decorations: &Decorations<'_>,
    types: &Types<'_>,
    users: &mut Users,
) -> Result<Vec<Variable>, ReflectError> {
    let mut variables = Vec::new();
    for variable in module.declarations() {
        // An untyped pointer does not say what it points to, so the variable does.
        let data = match variable.op() {
            Op::Variable => Declared::named(module, variable.id(1)).pointee().unwrap_or_default(),
            Op::UntypedVariableKHR => variable.id(4),
            _ => continue,
        };
        let (mut ty, Some(inner)) = types.describe(data)? else { continue };
        let class = StorageClass(variable.word(3));
        let Some(kind) = kind(module, decorations, class, inner) else { continue };

        // In SPIR-V a counter is a plain integer, and only its storage class tells.
        if kind == VariableKind::AtomicCounter {
            ty.base = Base::AtomicCounter;
        }

        let id = variable.id(2);
        let value = |decoration| decorations.value(id, decoration);
        let declared = Declared::named(module, inner);
        let format = match kind {
            VariableKind::StorageImage | VariableKind::StorageTexelBuffer => {
                declared.image().map(|image| image.format)
            }
            _ => None,
        };

        // A qualifier on a block of GLSL becomes a decoration of each member.
        let members = declared.members().len() as u32;
        let has = |decoration| {
            let is_on_member = |index| decorations.member_value(inner, index, decoration).is_some();
            value(decoration).is_some() || (members != 0 && (0..members).all(is_on_member))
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
            is_patch: has(Decoration::Patch),
            is_per_vertex: has(Decoration::PerVertexKHR),
            index: value(Decoration::Index),
            offset: value(Decoration::Offset),
            input_attachment_index: value(Decoration::InputAttachmentIndex),
            built_in: value(Decoration::BuiltIn).map(BuiltIn),
            format,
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

/// What a variable of this storage class is, where `ty` is its type without arrays. The descriptor
/// types follow Vulkan, Descriptor Set Interface. `None` if no client sees it.
fn kind(
    module: &Module<'_>,
    decorations: &Decorations<'_>,
    class: StorageClass,
    ty: Id,
) -> Option<VariableKind> {
    Some(match class {
        StorageClass::Input => VariableKind::Input,
        StorageClass::Output => VariableKind::Output,
        StorageClass::PushConstant => VariableKind::PushConstant,
        StorageClass::ShaderRecordBufferKHR => VariableKind::ShaderRecord,
        StorageClass::AtomicCounter => VariableKind::AtomicCounter,
        StorageClass::StorageBuffer => VariableKind::StorageBuffer,
        // Before SPIR-V 1.3, this was the only way to declare a storage buffer.
        StorageClass::Uniform if decorations.has(ty, Decoration::BufferBlock) => {
            VariableKind::StorageBuffer
        }
        StorageClass::Uniform => VariableKind::UniformBuffer,
        StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM => {
            handle_kind(module, ty)?
        }
        _ => return None,
    })
}

/// The kind of a uniform that is outside any block.
fn handle_kind(module: &Module<'_>, ty: Id) -> Option<VariableKind> {
    Some(match Declared::named(module, ty) {
        Declared::Sampler => VariableKind::Sampler,
        Declared::SampledImage { image } => match Declared::named(module, image).image()?.dim {
            Dim::Buffer => VariableKind::UniformTexelBuffer,
            _ => VariableKind::CombinedImageSampler,
        },
        Declared::Image(image) => match image.dim {
            Dim::SubpassData => VariableKind::InputAttachment,
            Dim::Buffer if image.is_storage() => VariableKind::StorageTexelBuffer,
            Dim::Buffer => VariableKind::UniformTexelBuffer,
            _ if image.is_storage() => VariableKind::StorageImage,
            _ => VariableKind::SampledImage,
        },
        Declared::AccelerationStructure => VariableKind::AccelerationStructure,
        Declared::Tensor { .. } => VariableKind::Tensor,
        _ => VariableKind::PlainUniform,
    })
}
