//! SPV_NV_cooperative_vector.

use super::cooperative::{FIXED, SHARED, moves};
use crate::prelude::*;

const VECTOR: Want = declared(Op::TypeVectorIdEXT);
const OFFSET: Want = I32.or_bits(64);
const MEMORY: Want = pointer(SHARED, &either(&array(0, &NUMBERS), &declared(Op::TypeRuntimeArray)));

rules! { Op:
    CooperativeVectorLoadNV => gives(VECTOR, &[MEMORY, OFFSET]).and(moves::<2>),
    CooperativeVectorStoreNV => action(&[MEMORY, OFFSET, VECTOR]).and(moves::<3>),
    CooperativeVectorOuterProductAccumulateNV
        => action(&[MEMORY, OFFSET, VECTOR, VECTOR.like(2, COMPONENT), FIXED, FIXED, I32]),
    CooperativeVectorReduceSumAccumulateNV => action(&[MEMORY, OFFSET, VECTOR]),
    CooperativeVectorMatrixMulNV
        => gives(VECTOR, &[
            VECTOR, FIXED, MEMORY, OFFSET, FIXED, FIXED, FIXED, FIXED, BOOL.constant(),
        ])
        .and(|_, site| product(site, 5)),
    CooperativeVectorMatrixMulAddNV
        => gives(VECTOR, &[
            VECTOR, FIXED, MEMORY, OFFSET, FIXED, MEMORY, OFFSET, FIXED, FIXED, FIXED, FIXED,
            BOOL.constant(),
        ])
        .and(|_, site| product(site, 8)),
}

/// Checks a product with a matrix of M rows and K columns. M is the operand at `position`, and K is
/// the next.
fn product(site: &Site<'_>, position: usize) -> Check {
    let result = site.result;
    let is_half = result.width == 16 && !result.traits.any(Traits::INT);
    ensure!(
        result.width == 32 || is_half,
        "the result must be of 32-bit integers, or of 16- or 32-bit floats"
    );
    let rows = site.value(position);
    ensure!(
        rows.is_none_or(|rows| result.may_count(rows as usize)),
        "the result must have M components"
    );

    // A packed input has four numbers in each component.
    let interpretation = site.value(1).map(|value| ComponentType(value as u32));
    let may_be_packed = matches!(
        interpretation,
        None | Some(ComponentType::SignedInt8PackedNV | ComponentType::UnsignedInt8PackedNV)
    );
    let columns = site.value(position + 1);
    ensure!(
        may_be_packed || columns.is_none_or(|columns| site.ty(0).may_count(columns as usize)),
        "the input must have K components"
    );
    Ok(())
}
