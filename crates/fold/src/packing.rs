//! Packing of a vector's components into one scalar, the first component lowest, and bit casts
//! between vectors.

use spirant_spirv::GLSLstd450 as Glsl;

use crate::ScalarType::{self, *};
use crate::float::{decode_float, encode_float, round};
use crate::scalar::convert;

/// A packing instruction, its inverse, the type of a field and the number of fields.
const FORMATS: [(Glsl, Glsl, ScalarType, usize); 6] = [
    (Glsl::PackSnorm4x8, Glsl::UnpackSnorm4x8, I8, 4),
    (Glsl::PackUnorm4x8, Glsl::UnpackUnorm4x8, U8, 4),
    (Glsl::PackSnorm2x16, Glsl::UnpackSnorm2x16, I16, 2),
    (Glsl::PackUnorm2x16, Glsl::UnpackUnorm2x16, U16, 2),
    (Glsl::PackHalf2x16, Glsl::UnpackHalf2x16, F16, 2),
    (Glsl::PackDouble2x32, Glsl::UnpackDouble2x32, U32, 2),
];

/// The least number that a normalized field holds, and the field that stands for 1.
fn normalized_range(field: ScalarType) -> (f64, f64) {
    if field.is_signed() { (-1.0, (field.mask() >> 1) as f64) } else { (0.0, field.mask() as f64) }
}

/// Evaluates one of the six `Pack` instructions. Components are `F32`, or `U32` for
/// `PackDouble2x32`.
pub fn pack(op: Glsl, components: &[u64]) -> Option<u64> {
    let &(_, _, field, _) =
        FORMATS.iter().find(|format| format.0 == op && format.3 == components.len())?;
    let encode = |bits| match field {
        U32 => field.truncate(bits),
        F16 => convert(F32, F16, bits),
        _ => {
            let (least, scale) = normalized_range(field);
            encode_float(
                field,
                libm::rint(round(F32, decode_float(F32, bits).clamp(least, 1.0) * scale)),
            )
        }
    };
    Some(components.iter().rev().fold(0, |packed, &bits| packed << field.bits() | encode(bits)))
}

/// Evaluates one of the six `Unpack` instructions into `out`, which has the right length.
pub fn unpack(op: Glsl, packed: u64, out: &mut [u64]) -> Option<()> {
    let &(_, _, field, _) =
        FORMATS.iter().find(|format| format.1 == op && format.3 == out.len())?;
    for (index, slot) in (0..).zip(out) {
        let bits = field.truncate(packed >> (index * field.bits()));
        *slot = match field {
            U32 => bits,
            F16 => convert(F16, F32, bits),
            _ => {
                let (least, scale) = normalized_range(field);
                encode_float(F32, (decode_float(field, bits) / scale).max(least))
            }
        };
    }
    Some(())
}

/// Evaluates `OpBitcast` between scalars or vectors of the same total size.
pub fn bitcast(
    from: ScalarType,
    components: &[u64],
    to: ScalarType,
    out: &mut [u64],
) -> Option<()> {
    let from_bits = from.bits() as usize;
    let to_bits = to.bits() as usize;
    if !from_bits.is_multiple_of(8)
        || !to_bits.is_multiple_of(8)
        || components.len() * from_bits != out.len() * to_bits
    {
        return None;
    }

    let mut bytes =
        components.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(from_bits / 8));
    for slot in out {
        *slot = (0..to_bits)
            .step_by(8)
            .zip(&mut bytes)
            .map(|(shift, byte)| u64::from(byte) << shift)
            .sum();
    }
    Some(())
}
