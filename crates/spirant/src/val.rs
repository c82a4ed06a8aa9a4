//! The validator, with its options.
//!
//! ```
//! use spirant::TargetEnv;
//! use spirant::val::{Options, validate};
//!
//! let words = spirant::assemble("OpCapability Linkage  OpMemoryModel Logical GLSL450")?;
//! let options = Options::new(TargetEnv::VULKAN_1_3).scalar_block_layout(true);
//! let error = validate(&words, &options).unwrap_err();
//! assert_eq!(error.instruction.unwrap().text, "OpCapability Linkage");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_val::{
    DescriptorLayout, InstructionText, Limits, Options, RuleCategory, SourceLine, ValidationError,
    validate, validate_bytes, validate_module,
};
