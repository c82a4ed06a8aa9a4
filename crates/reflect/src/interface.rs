//! What a module shows its client: entry points, variables and specialization constants.

use std::collections::BTreeMap;

use spirant_spirv::{BuiltIn, ExecutionModel, Id, ImageFormat};

use crate::types::{Base, Length, Scalar, Structure, Type};

/// The interface of a module. `Display` prints it as tables.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Reflection {
    /// The version of SPIR-V, as the word of the header.
    #[cfg_attr(feature = "serde", serde(default))]
    pub version: u32,
    /// In the module's order.
    pub entry_points: Vec<EntryPoint>,
    /// The global variables that the client or another stage sees, in the module's order.
    pub variables: Vec<Variable>,
    /// In the module's order.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// Every structure type.
    pub structures: BTreeMap<Id, Structure>,
}

impl Reflection {
    /// The variables that descriptors are bound to, in order of set and binding.
    pub fn descriptors(&self) -> impl Iterator<Item = &Variable> {
        let mut found: Vec<&Variable> =
            self.variables.iter().filter(|variable| variable.kind.is_descriptor()).collect();
        found.sort_by_key(|variable| (variable.set, variable.binding));
        found.into_iter()
    }

    /// The variables of one kind.
    pub fn of_kind(&self, kind: VariableKind) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(move |variable| variable.kind == kind)
    }

    /// The structure that a type is, is an array of, or points to.
    pub fn structure(&self, ty: &Type) -> Option<&Structure> {
        match &ty.base {
            Base::Structure(id) => self.structures.get(id),
            _ => None,
        }
    }

    /// Whether a variable is a built-in, or a block of them.
    pub fn is_built_in(&self, variable: &Variable) -> bool {
        // If one member of a block is a built-in, all are (SPIR-V 2.16.1).
        let first = self.structure(&variable.ty).and_then(|structure| structure.members.first());
        variable.built_in.is_some() || first.is_some_and(|member| member.built_in.is_some())
    }
}

/// A function that a pipeline can start at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name that the client gives.
    pub name: String,
    /// Its stage.
    pub model: ExecutionModel,
    /// The size in x, y and z, for a stage that runs in workgroups.
    pub workgroup_size: Option<[Length; 3]>,
}

/// A global variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Variable {
    /// Its id in the module.
    pub id: Id,
    /// Empty if the module gives none, as for a block without an instance name.
    pub name: String,
    /// What the client binds to it.
    pub kind: VariableKind,
    /// What it holds.
    pub ty: Type,
    /// The descriptor set.
    pub set: Option<u32>,
    /// The binding within the set.
    pub binding: Option<u32>,
    /// The first location of an input or an output.
    pub location: Option<u32>,
    /// The first component within that location.
    pub component: Option<u32>,
    /// Whether it belongs to a whole patch of tessellation, and not to each vertex.
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_patch: bool,
    /// Whether it is a fragment input that has an element for each vertex, as with `pervertexEXT`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_per_vertex: bool,
    /// The input of the blend equation, for a fragment output.
    pub index: Option<u32>,
    /// The offset of an atomic counter, or in a transform feedback buffer.
    pub offset: Option<u32>,
    /// For a subpass input.
    pub input_attachment_index: Option<u32>,
    /// The built-in that it is. For a block of built-ins, see the members.
    pub built_in: Option<BuiltIn>,
    /// For a storage image or a storage texel buffer.
    pub format: Option<ImageFormat>,
    /// What the variable, or else every member of its block, is decorated with.
    pub access: Access,
    /// The positions of the entry points that statically use it.
    pub used_by: Vec<usize>,
}

impl Variable {
    /// The number of descriptors, with specialization constants at their defaults. A runtime array
    /// has no number.
    pub fn count(&self) -> Option<u64> {
        self.ty
            .array
            .iter()
            .try_fold(1u64, |count, length| count.checked_mul(length.value()?.into()))
    }
}

/// The sort of a variable. The first eleven are Vulkan's descriptor types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum VariableKind {
    /// `sampler`
    Sampler,
    /// Such as `sampler2D`.
    CombinedImageSampler,
    /// Such as `texture2D`.
    SampledImage,
    /// Such as `image2D`.
    StorageImage,
    /// `samplerBuffer` or `textureBuffer`
    UniformTexelBuffer,
    /// `imageBuffer`
    StorageTexelBuffer,
    /// A `uniform` block.
    UniformBuffer,
    /// A `buffer` block.
    StorageBuffer,
    /// `subpassInput`
    InputAttachment,
    /// `accelerationStructureEXT`
    AccelerationStructure,
    /// `tensorARM`
    Tensor,
    /// OpenGL's `atomic_uint`.
    AtomicCounter,
    /// OpenGL's uniform outside a block.
    PlainUniform,
    /// A `shaderRecordEXT` block.
    ShaderRecord,
    /// A `push_constant` block.
    PushConstant,
    /// What the stage before gives.
    Input,
    /// What the stage after gets.
    Output,
}

impl VariableKind {
    /// Whether it has a set and a binding, or in OpenGL a binding alone.
    pub fn is_descriptor(self) -> bool {
        self <= VariableKind::AtomicCounter
    }

    /// Its value of `VkDescriptorType`, if it has one.
    pub fn descriptor_type(self) -> Option<u32> {
        Some(match self {
            VariableKind::Sampler => 0,
            VariableKind::CombinedImageSampler => 1,
            VariableKind::SampledImage => 2,
            VariableKind::StorageImage => 3,
            VariableKind::UniformTexelBuffer => 4,
            VariableKind::StorageTexelBuffer => 5,
            VariableKind::UniformBuffer => 6,
            VariableKind::StorageBuffer => 7,
            VariableKind::InputAttachment => 10,
            VariableKind::AccelerationStructure => 1_000_150_000,
            VariableKind::Tensor => 1_000_460_000,
            _ => return None,
        })
    }

    /// The name in lower case with underscores, such as `storage_buffer`.
    pub fn name(self) -> &'static str {
        match self {
            VariableKind::Sampler => "sampler",
            VariableKind::CombinedImageSampler => "combined_image_sampler",
            VariableKind::SampledImage => "sampled_image",
            VariableKind::StorageImage => "storage_image",
            VariableKind::UniformTexelBuffer => "uniform_texel_buffer",
            VariableKind::StorageTexelBuffer => "storage_texel_buffer",
            VariableKind::UniformBuffer => "uniform_buffer",
            VariableKind::StorageBuffer => "storage_buffer",
            VariableKind::InputAttachment => "input_attachment",
            VariableKind::AccelerationStructure => "acceleration_structure",
            VariableKind::Tensor => "tensor",
            VariableKind::AtomicCounter => "atomic_counter",
            VariableKind::PlainUniform => "plain_uniform",
            VariableKind::ShaderRecord => "shader_record",
            VariableKind::PushConstant => "push_constant",
            VariableKind::Input => "input",
            VariableKind::Output => "output",
        }
    }
}

/// The memory qualifiers of GLSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Access {
    /// It is never written.
    pub readonly: bool,
    /// It is never read.
    pub writeonly: bool,
    /// No other variable reaches the same memory.
    pub restrict: bool,
    /// Other invocations see its writes.
    pub coherent: bool,
    /// It may change at any time.
    pub volatile: bool,
}

impl Access {
    /// The qualifiers that it has, as GLSL spells them.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let all = [
            (self.readonly, "readonly"),
            (self.writeonly, "writeonly"),
            (self.restrict, "restrict"),
            (self.coherent, "coherent"),
            (self.volatile, "volatile"),
        ];
        all.into_iter().filter(|&(is_set, _)| is_set).map(|(_, name)| name)
    }
}

/// A constant that the client may set.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// Its id in the module.
    pub id: Id,
    /// The number by which the client sets it.
    pub constant_id: u32,
    /// Empty if the module gives none.
    pub name: String,
    /// Its type.
    pub ty: Scalar,
    /// Its value if the client does not set it.
    pub default: Value,
}

/// The value of a scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Value {
    /// A boolean.
    Bool(bool),
    /// A signed integer of any width.
    Signed(i64),
    /// An unsigned integer of any width.
    Unsigned(u64),
    /// A float of any width.
    Float(f64),
}
