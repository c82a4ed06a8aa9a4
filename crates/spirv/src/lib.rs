//! SPIR-V's types, a typed builder ([`Section`], [`Requirements`]) and a read-only view of a module
//! ([`Module`]).
//!
//! ```
//! use spirant_spirv::*;
//!
//! let [int, one, two] = [1, 2, 3].map(Id);
//! let mut code = Section::new();
//! code.decorate(one, Decoration::spec_id(Literal(7)));
//! code.type_int(int, Literal(32), Literal(1));
//! code.spec_constant(int, one, Number::from(1));
//! code.begin(Op::IAdd).id(int).id(two).id(one).id(one);
//! let words = module_words(Version::V1_0, 4, &[&code]).unwrap();
//!
//! let module = Module::parse(&words[..], Grammar::builtin()).unwrap();
//! assert_eq!(module.def(two).unwrap().op(), Op::IAdd);
//! ```
//!
//! An immediate cannot stand where an id belongs:
//!
//! ```compile_fail,E0308
//! # use spirant_spirv::*;
//! Section::new().i_add(Id(1), Id(2), Id(3), Literal(4));
//! ```
//!
//! Nor can an id stand for an immediate:
//!
//! ```compile_fail,E0308
//! # use spirant_spirv::*;
//! Section::new().type_vector(Id(1), Id(2), Id(4));
//! ```

#![deny(missing_docs)]

mod encode;
mod enums;
mod error;
pub mod file_facts;
mod id;
mod instruction;
mod module;
mod number_type;
mod operands;
mod reach;
mod requirements;
mod section;
mod setters;
mod target_env;
mod traits;
mod words;

#[rustfmt::skip]
#[allow(clippy::all)]
mod generated {
    pub mod enums;
    mod methods;
    pub mod traits;
}

pub use encode::{Encode, Literal, Number, With, encode_string};
pub use enums::{Enumerant, ExtOpcode, Mask};
pub use error::{ParseError, ParseErrorKind};
pub use generated::enums::*;
pub use id::{Id, IdMap};
pub use instruction::Instruction;
pub use module::{Header, Module};
pub use number_type::{NumberKind, NumberType};
pub use operands::{ExtSet, Operand, OperandContext, decode_operands};
pub use reach::Reach;
pub use requirements::{Declarations, Requirements, extension_version};
pub use section::{InstructionTooLong, Section, Writer, module_words};
pub use spirant_grammar::{self as grammar, Grammar, KindId, OperandClass, Version};
pub use target_env::{Client, TargetEnv, UnknownTarget, WEBGPU_SAMPLER_OFFSET};
pub use traits::OpTraits;
pub use words::{
    append_string, bytes_from_words, string_bytes, string_from_words, string_word_count,
    words_from_bytes,
};

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;
/// The length of a module's header in words.
pub const HEADER_WORDS: usize = 5;
