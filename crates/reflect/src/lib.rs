//! What a SPIR-V module needs from its client: entry points, descriptors, block layouts, push
//! constants, stage inputs and outputs, and specialization constants.
//!
//! ```
//! use spirant_reflect::{VariableKind, reflect};
//! use spirant_spirv::Grammar;
//!
//! let text = r#"
//!     OpName %linear "linear"  OpDecorate %linear DescriptorSet 1  OpDecorate %linear Binding 4
//!     %sampler = OpTypeSampler  %pointer = OpTypePointer UniformConstant %sampler
//!     %linear = OpVariable %pointer UniformConstant"#;
//! let words = spirant_asm::assemble(text.as_bytes(), Grammar::builtin(), &Default::default());
//!
//! let reflection = reflect(&words.unwrap()).unwrap();
//! let linear = reflection.descriptors().next().unwrap();
//! assert_eq!(linear.kind, VariableKind::Sampler);
//! assert_eq!((linear.set, linear.binding), (Some(1), Some(4)));
//! ```
//!
//! A module need not be valid. What an invalid one gives is unspecified, but nothing panics.

#![deny(missing_docs)]

mod error;
mod interface;
mod json;
mod pipeline;
mod read;
mod spelling;
mod table;
mod types;

pub use error::{MAX_DIMENSIONS, ReflectError};
pub use interface::{
    Access, EntryPoint, Reflection, SpecializationConstant, Value, Variable, VariableKind,
};
pub use pipeline::{
    Declaration, LayoutBinding, MAX_STAGES, Pipeline, PipelineConstant, PipelineError,
    PipelineModule, PipelineStage, PushConstantRange, SetLayout, StageFlags, VertexAttribute,
    VertexFormat,
};
pub use read::{reflect, reflect_module};
pub use types::{Base, ImageType, Length, Member, Scalar, Structure, Type};
