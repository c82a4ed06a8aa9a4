//! What a module needs from its client: entry points, descriptors, block layouts, push constants,
//! inputs, outputs and specialization constants.
//!
//! ```
//! use spirant::reflect::{Base, Scalar};
//!
//! let source = "#version 450
//!     layout(binding = 0) uniform Camera { float zoom; mat3x2 view; };
//!     void main() {}";
//! let shader = spirant::Compiler::new().compile("a.vert", source)?;
//! let reflection = spirant::reflect(&shader.words)?;
//!
//! let camera = reflection.descriptors().next().unwrap();
//! let view = &reflection.structure(&camera.ty).unwrap().members[1];
//! assert_eq!(view.ty.base, Base::Matrix { scalar: Scalar::F32, columns: 3, rows: 2 });
//! assert_eq!((view.offset, view.matrix_stride), (Some(16), Some(16)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Pipeline`] merges what several stages need, and checks that they agree.
//!
//! ```
//! use spirant::reflect::Pipeline;
//!
//! let source = "#version 450\nlayout(binding = 2) uniform sampler2D noise;\nvoid main() {}";
//! let mut modules = Vec::new();
//! for name in ["a.vert", "a.frag"] {
//!     let shader = spirant::Compiler::new().compile(name, source)?;
//!     modules.push((name, spirant::reflect(&shader.words)?));
//! }
//! let pipeline = Pipeline::new(modules)?;
//! assert_eq!(pipeline.sets[0].bindings[0].stages.to_string(), "vert frag");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_reflect::{
    Access, Base, Declaration, EntryPoint, ImageType, LayoutBinding, Length, MAX_DIMENSIONS,
    MAX_STAGES, Member, Pipeline, PipelineConstant, PipelineError, PipelineModule, PipelineStage,
    PushConstantRange, ReflectError, Reflection, Scalar, SetLayout, SpecializationConstant,
    StageFlags, Structure, Type, Value, Variable, VariableKind, VertexAttribute, VertexFormat,
    reflect, reflect_module,
};
