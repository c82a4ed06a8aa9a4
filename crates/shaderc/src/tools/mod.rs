//! The C interface of SPIRV-Tools, and the functions named `spirant_*` that its C++ headers need.

#![allow(non_snake_case)]

mod assembly;
mod buffers;
mod context;
mod diagnostic;
mod environments;
mod link;
mod names;
mod operand_types;
mod optimizer;
mod optimizer_options;
mod parse;
mod passes;
mod reducer_and_fuzzer;
mod status;
mod validate;
mod validator_options;
