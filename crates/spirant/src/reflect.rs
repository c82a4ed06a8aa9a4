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

pub use spirant_reflect::{
    Access, Base, EntryPoint, ImageType, Length, MAX_DIMENSIONS, Member, ReflectError, Reflection,
    Scalar, SpecializationConstant, Structure, Type, Value, Variable, VariableKind, reflect,
    reflect_module,
};
