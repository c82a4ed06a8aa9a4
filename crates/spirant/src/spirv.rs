//! Targets, a read-only view of a module, and the enumerations of SPIR-V that the tools speak of.
//!
//! ```
//! use spirant::spirv::{Capability, Grammar, MAGIC, Module, Op, Version};
//!
//! let words = [MAGIC, Version::V1_0.0, 0, 1, 0, 0x0002_0011, 1];
//! let module = Module::parse(&words[..], Grammar::builtin())?;
//! let first = module.instruction(0);
//! assert_eq!((first.op(), Capability(first.word(1))), (Op::Capability, Capability::Shader));
//! # Ok::<(), spirant::spirv::ParseError>(())
//! ```

pub use spirant_spirv::{
    AddressingModel, BuiltIn, Capability, Client, Decoration, Dim, ExecutionMode, ExecutionModel,
    FPEncoding, HEADER_WORDS, Header, Id, IdMap, ImageFormat, Instruction, MAGIC, MemoryModel,
    Module, NumberKind, NumberType, Op, Operand, OperandContext, ParseError, ParseErrorKind,
    StorageClass, TargetEnv, UnknownTarget, Version, WEBGPU_SAMPLER_OFFSET, bytes_from_words,
    words_from_bytes,
};

#[doc(no_inline)]
pub use crate::grammar::{Grammar, OperandClass};
