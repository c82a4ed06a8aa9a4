//! What a module needs from its client: entry points, descriptors, block layouts, push constants,
//! inputs, outputs and specialization constants. [`reflect()`](crate::reflect()) gives them.

pub use spirant_reflect::{
    Access, Base, EntryPoint, Error, Kind, Length, MAX_DIMENSIONS, Member, Reflection,
    SpecializationConstant, Structure, Type, Value, Variable, reflect, reflect_module,
};
