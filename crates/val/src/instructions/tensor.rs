//! Tensors (SPV_ARM_tensors), and the layouts and views of SPV_NV_tensor_addressing.

use crate::prelude::*;

const TENSOR: Want = declared(Op::TypeTensorARM);
const COORDINATES: Want = array(0, &INT);
const LAYOUT: Want = declared(Op::TypeTensorLayoutNV);
const VIEW: Want = declared(Op::TypeTensorViewNV);

rules! { Op:
    TypeTensorARM => action(&[ANY, INT.constant(), COORDINATES]).and(tensor_type),
    TensorReadARM
        => action(&[TENSOR, COORDINATES]).and(|cx, site| transfer(cx, site, site.result, 2)),
    TensorWriteARM
        => action(&[TENSOR, COORDINATES]).and(|cx, site| transfer(cx, site, site.ty(2), 3)),
    TensorQuerySizeARM => gives(INT, &[TENSOR, INT.constant()]).and(query_size),

    TypeTensorLayoutNV => action(&[I32, I32]).and(layout_type),
    TypeTensorViewNV => action(&[I32, BOOL, I32]).repeating().and(view_type),
    CreateTensorLayoutNV => gives(LAYOUT, &[]),
    CreateTensorViewNV => gives(VIEW, &[]),
    TensorLayoutSetDimensionNV | TensorLayoutSetStrideNV | TensorLayoutSetBlockSizeNV
    | TensorLayoutSliceNV => gives(LAYOUT, &[RESULT, I32]).repeating().and(per_dimension),
    TensorViewSetDimensionNV | TensorViewSetStrideNV
        => gives(VIEW, &[RESULT, I32]).repeating().and(per_dimension),
    TensorLayoutSetClampValueNV => gives(LAYOUT, &[RESULT, I32]),
    TensorViewSetClipNV => gives(VIEW, &[RESULT, I32]).repeating(),
}

/// The constants that give a tensor's size in each dimension, if they are listed.
fn shape<'a>(cx: &Context<'a>, tensor: &Type) -> &'a [u32] {
    let Declaration::Tensor { shape: Some(shape), .. } = cx.declaration(tensor) else { return &[] };
    match cx.constant(shape) {
        Some(Constant::Composite(sizes)) => sizes,
        _ => &[],
    }
}

fn tensor_type(cx: &Context<'_>, site: &Site<'_>) -> Check {
    site.expect_type(site.named_type(0), SCALAR, "the element")?;
    ensure!(site.value(1) != Some(0), "the rank of a tensor must be at least 1");
    if site.has(2) {
        site.expect(2, ANY.constant())?;
        site.expect(2, array(site.declared().count, &INT))?;
        let sizes = shape(cx, site.declared());
        cx.spend(sizes.len())?;
        ensure!(
            sizes.iter().all(|&size| cx.value(Id(size)) != Some(0)),
            "each size of a tensor must be at least 1"
        );
    }
    Ok(())
}

/// Checks a composite constant. Its constituents are the slices along the first dimension.
pub fn constant(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let tensor = site.result;
    let has_shape = matches!(cx.declaration(tensor), Declaration::Tensor { shape: Some(_), .. });
    ensure!(has_shape, "a constant tensor needs a shape");
    let Some((&outer, inner)) = shape(cx, tensor).split_first() else { return Ok(()) };
    ensure!(
        cx.value(Id(outer)).is_none_or(|size| size == site.len() as u64),
        "a tensor needs a constituent for each index of its first dimension"
    );
    cx.spend(site.len() * inner.len())?;

    for id in site.ids(0) {
        let part = cx.type_of(id);
        let is_slice = || {
            let sizes = shape(cx, part);
            part.op == tensor.op
                && part.element == tensor.element
                && sizes.len() == inner.len()
                && sizes.iter().zip(inner).all(|(&a, &b)| cx.may_equal(Id(a), Id(b)))
        };
        ensure!(
            if inner.is_empty() { part.id == tensor.element } else { is_slice() },
            "the constituent {id} must be a slice of the tensor"
        );
    }
    Ok(())
}

/// The number of a tensor's dimensions, or 0 if that is yet to be specialized.
fn rank(cx: &Context<'_>, tensor: &Type) -> Check<u32> {
    let has_rank = matches!(cx.declaration(tensor), Declaration::Tensor { rank: Some(_), .. });
    ensure!(has_rank, "the tensor must have a rank");
    Ok(tensor.count)
}

/// Checks a read or a write, whose tensor operands are at `position`.
fn transfer(cx: &Context<'_>, site: &Site<'_>, data: &Type, position: usize) -> Check {
    use TensorOperands as Operands;
    let tensor = site.ty(0);
    let mask = Operands(site.word(position));
    ensure!(
        cx.unarrayed(data).id == tensor.element,
        "the data must be the tensor's element type, or an array of it"
    );
    site.expect(1, array(rank(cx, tensor)?, &INT))?;

    let refused = if site.result.exists() {
        Operands::MakeElementAvailableARM
    } else {
        Operands::MakeElementVisibleARM | Operands::OutOfBoundsValueARM
    };
    ensure!(
        !mask.intersects(refused),
        "{} must not have the operand {}",
        site.op,
        Operands(mask.0 & refused.0)
    );

    let is_filled =
        !mask.contains(Operands::OutOfBoundsValueARM) || site.ty(position + 1).id == tensor.element;
    ensure!(is_filled, "the value out of bounds must have the tensor's element type");

    let synchronizes =
        mask.intersects(Operands::MakeElementAvailableARM | Operands::MakeElementVisibleARM);
    ensure!(
        !synchronizes || mask.contains(Operands::NonPrivateElementARM),
        "making an element available or visible needs NonPrivateElementARM"
    );
    Ok(())
}

fn query_size(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let rank = rank(cx, site.ty(0))?;
    ensure!(
        rank == 0 || site.value(1).is_none_or(|dimension| dimension < rank.into()),
        "the dimension must be below the rank {rank}"
    );
    Ok(())
}

fn dimensions(site: &Site<'_>) -> Check {
    ensure!(
        matches!(site.value(0), None | Some(1..=5)),
        "a tensor layout or view has from 1 to 5 dimensions"
    );
    Ok(())
}

fn layout_type(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        site.value(1).is_none_or(|mode| TensorClampMode(mode as u32).name().is_some()),
        "{} is not a clamp mode",
        site.id(1)
    );
    dimensions(site)
}

fn view_type(cx: &Context<'_>, site: &Site<'_>) -> Check {
    dimensions(site)?;

    // If an axis is yet to be specialized, only the number of axes can be checked.
    let mut axes: Vec<u64> = site.ids(2).filter_map(|id| cx.value(id)).collect();
    axes.sort_unstable();
    let count = site.ids(2).len();
    let is_permutation = axes.len() < count || axes.into_iter().eq(0..count as u64);
    ensure!(
        is_permutation && site.value(0).is_none_or(|wanted| wanted == count as u64),
        "a tensor view must list a permutation of its dimensions"
    );
    Ok(())
}

fn per_dimension(cx: &Context<'_>, site: &Site<'_>) -> Check {
    // A slice has an offset and a span in each dimension.
    let each = if site.op == Op::TensorLayoutSliceNV { 2 } else { 1 };
    let dimensions = cx.tensor_dimensions(site.result);
    let is_complete = dimensions.is_none_or(|count| count * each == site.ids(1).len() as u64);
    ensure!(is_complete, "{} needs {each} operands for each dimension", site.op);
    Ok(())
}
