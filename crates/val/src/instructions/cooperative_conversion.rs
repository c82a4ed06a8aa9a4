//! Conversions of cooperative matrices: to another type or use (SPV_KHR_cooperative_matrix,
//! SPV_NV_cooperative_matrix2), and to and from arrays (SPV_QCOM_cooperative_matrix_conversion).

use spirant_spirv::CooperativeMatrixUse as Use;

use super::cooperative::Parameter::{self, Columns, Rows};
use super::cooperative::{MATRIX, agree, use_of};
use crate::prelude::*;

const WORDS: Want = array(0, &either(&I32, &F32.or_bits(16)));

rules! { Op:
    CooperativeMatrixConvertUseEXT | CooperativeMatrixTransposeNV
        => gives(MATRIX, &[MATRIX]).and(change_use),
    BitCastArrayQCOM => gives(WORDS, &[WORDS]).and(bitcast_array),
    ExtractSubArrayQCOM => gives(WORDS, &[WORDS, I32]).and(sub_array),
    CompositeConstructCoopMatQCOM
        => gives(MATRIX, &[array(0, &NUMBER)])
        .and(|cx, site| slice(cx, site, site.result, site.ty(0))),
    CompositeExtractCoopMatQCOM
        => gives(array(0, &NUMBER), &[MATRIX])
        .and(|cx, site| slice(cx, site, site.ty(0), site.result)),
}

/// Whether a matrix is an accumulator, unless that is yet to be specialized.
fn is_accumulator(cx: &Context<'_>, matrix: &Type) -> Option<bool> {
    use_of(cx, matrix).map(|role| role == Use::MatrixAccumulatorKHR)
}

fn change_use(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let from = site.ty(0);
    let to = site.result;
    let keeps_type = from.component == to.component
        || (from.width == to.width && from.traits.any(Traits::INT) && to.traits.any(Traits::INT));
    ensure!(keeps_type, "{} must keep the component type", site.op);

    let is_same_use = Parameter::Use.of(cx, from) == Parameter::Use.of(cx, to);
    let may_cross =
        is_accumulator(cx, from).zip(is_accumulator(cx, to)).is_none_or(|(a, b)| a != b);
    ensure!(!is_same_use && may_cross, "{} converts between an accumulator and a factor", site.op);

    let gives_a = use_of(cx, to) == Some(Use::MatrixAKHR);
    ensure!(
        site.op != Op::CooperativeMatrixTransposeNV || !gives_a,
        "{} gives the factor B",
        site.op
    );
    converted(cx, site)
}

/// Checks the shapes of the operand and the result of a conversion.
pub fn converted(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let from = site.ty(0);
    let to = site.result;
    let transposes = site.op == Op::CooperativeMatrixTransposeNV
        || cx.decorations.has(site.result_id(), Decoration::CooperativeMatrixTransposeEXT);
    let (rows, columns) = if transposes { (Columns, Rows) } else { (Rows, Columns) };
    agree(cx, (from, Parameter::Scope), (to, Parameter::Scope))?;
    agree(cx, (from, Rows), (to, rows))?;
    agree(cx, (from, Columns), (to, columns))?;

    let makes_factor =
        is_accumulator(cx, from) != Some(false) && is_accumulator(cx, to) != Some(true);
    ensure!(!transposes || makes_factor, "a transposition makes a factor from an accumulator");

    let may_change_use = cx.has(Capability::CooperativeMatrixConversionsEXT)
        || (makes_factor && cx.has(Capability::CooperativeMatrixConversionsNV));
    if !may_change_use {
        agree(cx, (from, Parameter::Use), (to, Parameter::Use))?;
    }
    Ok(())
}

fn bitcast_array(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let bits = |ty: &Type| u64::from(ty.count) * u64::from(cx.element(ty).width);
    let from = bits(site.ty(0));
    let to = bits(site.result);
    ensure!(from == to || from == 0 || to == 0, "{} must keep the number of bits", site.op);
    Ok(())
}

fn sub_array(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(site.result.element == site.ty(0).element, "{} must keep the element type", site.op);
    Ok(())
}

/// Checks an array that holds one invocation's row or column of a matrix.
fn slice(cx: &Context<'_>, site: &Site<'_>, matrix: &Type, array: &Type) -> Check {
    let scope = Parameter::Scope.value(cx, matrix);
    ensure!(
        scope.is_none_or(|scope| scope == u64::from(Scope::Subgroup.0)),
        "{} needs a matrix whose scope is Subgroup",
        site.op
    );

    let Some(role) = use_of(cx, matrix) else { return Ok(()) };
    let is_accumulator = role == Use::MatrixAccumulatorKHR;
    let component = cx.element(matrix);
    let element = cx.element(array);

    let integers: &Want = if is_accumulator { &I32 } else { const { &INT.bits(8) } };
    site.expect_type(
        component,
        either(integers, const { &F32.or_bits(16) }),
        "the matrix's component",
    )?;
    ensure!(
        element.id == component.id || U32.admits(element),
        "the array must hold the matrix's components or 32-bit unsigned integers"
    );

    // A slice of the factor B is a column. A slice of any other matrix is a row.
    let side = if role == Use::MatrixBKHR { Rows } else { Columns };
    let Some(length) = side.value(cx, matrix) else { return Ok(()) };
    let bits = length.saturating_mul(component.width.into());
    ensure!(is_accumulator || bits == 256, "a slice of a factor must have 256 bits");
    ensure!(
        array.count == 0 || u64::from(array.count) * u64::from(element.width) == bits,
        "the array must have the {bits} bits of a slice"
    );
    Ok(())
}
