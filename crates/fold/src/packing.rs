//! Packing of a vector's components into one scalar, the first component lowest, and bit casts
//! between vectors.

use spirant_spirv::GLSLstd450 as Glsl;

use crate::ScalarType::{self, *};
use crate::float::{decode_float, encode_float, round};
use crate::scalar::convert;

/// How a vector is packed into a scalar.
struct Format {
    pack: Glsl,
    unpack: Glsl,
    /// The type of one packed component.
    field: ScalarType,
    count: usize,
}

const FORMATS: [Format; 6] = [
    Format { pack: Glsl::PackSnorm4x8, unpack: Glsl::UnpackSnorm4x8, field: I8, count: 4 },
    Format { pack: Glsl::PackUnorm4x8, unpack: Glsl::UnpackUnorm4x8, field: U8, count: 4 },
    Format { pack: Glsl::PackSnorm2x16, unpack: Glsl::UnpackSnorm2x16, field: I16, count: 2 },
    Format { pack: Glsl::PackUnorm2x16, unpack: Glsl::UnpackUnorm2x16, field: U16, count: 2 },
    Format { pack: Glsl::PackHalf2x16, unpack: Glsl::UnpackHalf2x16, field: F16, count: 2 },
    Format { pack: Glsl::PackDouble2x32, unpack: Glsl::UnpackDouble2x32, field: U32, count: 2 },
];

pub(crate) fn is_pack(op: Glsl) -> bool {
    FORMATS.iter().any(|format| format.pack == op)
}

pub(crate) fn is_unpack(op: Glsl) -> bool {
    FORMATS.iter().any(|format| format.unpack == op)
}

/// The least number that a normalized field holds, and the field that stands for 1.
fn normalized_range(field: ScalarType) -> (f64, f64) {
    if field.is_signed() { (-1.0, (field.mask() >> 1) as f64) } else { (0.0, field.mask() as f64) }
}

/// Evaluates one of the six `Pack` instructions. Components are `F32`, or `U32` for
/// `PackDouble2x32`.
pub fn pack(op: Glsl, components: &[u64]) -> Option<u64> {
    let &Format { field, .. } =
        FORMATS.iter().find(|format| format.pack == op && format.count == components.len())?;
    let encode = |bits| match field {
        U32 => field.truncate(bits),
        F16 => convert(F32, F16, bits),
        _ => {
            let (least, scale) = normalized_range(field);
            // GLSL 8.4: `round(clamp(c, least, 1) * scale)`.
            let scaled = round(F32, decode_float(F32, bits).clamp(least, 1.0) * scale);
            encode_float(field, libm::rint(scaled))
        }
    };
    Some(components.iter().rev().fold(0, |packed, &bits| packed << field.bits() | encode(bits)))
}

/// Evaluates one of the six `Unpack` instructions into `out`, which has the right length.
pub fn unpack(op: Glsl, packed: u64, out: &mut [u64]) -> Option<()> {
    let &Format { field, .. } =
        FORMATS.iter().find(|format| format.unpack == op && format.count == out.len())?;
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

    // SPIR-V 3.3.11, OpBitcast: the lower bits map to the lower-numbered components.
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
