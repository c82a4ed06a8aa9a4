//! The constant evaluator that the GLSL front end, the optimizer and reflection share.
//!
//! [`evaluate`] takes any instruction, and [`evaluate_lane`] one lane of it. The functions that
//! they lead to are public too, for a caller that knows its operation.
//!
//! A value is a `u64` bit pattern, zero-extended from the width of its [`ScalarType`]; a Boolean is
//! 0 or 1. Vectors are slices of values, and matrices are column-major slices. Results are rounded
//! to the operand's own width, and all mathematics goes through `libm`, so every platform agrees.
//!
//! A call gives `None` where it does not know the operation, where the operands do not fit it, and
//! where SPIR-V leaves the result undefined, unless that is an infinity or a NaN of plain
//! arithmetic. Nothing here allocates or panics.

#![deny(missing_docs)]

mod dispatch;
mod extended;
mod float;
mod matrix;
mod packing;
mod scalar;
mod types;
mod vector;

pub use dispatch::{Operand, Operation, evaluate, evaluate_lane};
pub use extended::{extended, extended_by_formula, frexp, ldexp, modf};
pub use float::{decode_float, encode_float};
pub use matrix::{determinant, inverse, matrix_product, outer_product, transpose};
pub use packing::{bitcast, pack, unpack};
pub use scalar::{binary, binary_extended, bit_field_extract, bit_field_insert, convert, unary};
pub use types::ScalarType;
pub use vector::{cross, distance, dot, face_forward, length, normalize, reflect, refract};
