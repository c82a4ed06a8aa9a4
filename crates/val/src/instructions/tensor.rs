//! Tensors, with their layouts and views.

use crate::prelude::*;

const TENSOR: Want = declared(Op::TypeTensorARM);
const COORDINATES: Want = array(0, &INT);
const LAYOUT: Want = declared(Op::TypeTensorLayoutNV);
const VIEW: Want = declared(Op::TypeTensorViewNV);

rules! { Op:
    TypeTensorARM => action(&[ANY, INT.constant(), COORDINATES]).and(tensor_type),
    TensorReadARM => action(&[TENSOR, COORDINATES]).and(|cx, it| transfer(cx, it, it.result, 2)),
    TensorWriteARM => action(&[TENSOR, COORDINATES]).and(|cx, it| transfer(cx, it, it.ty(2), 3)),
    TensorQuerySizeARM => gives(INT, &[TENSOR, INT.constant()]).and(query_size),

    TypeTensorLayoutNV => action(&[I32, I32]).and(layout_type),
    TypeTensorViewNV => action(&[I32, BOOL, I32]).repeating().and(view_type),
    CreateTensorLayoutNV => gives(LAYOUT, &[]),
    CreateTensorViewNV => gives(VIEW, &[]),
    TensorLayoutSetDimensionNV | TensorLayoutSetStrideNV | TensorLayoutSetBlockSizeNV | TensorLayoutSliceNV
        => gives(LAYOUT, &[RESULT, I32]).repeating().and(per_dimension),
    TensorViewSetDimensionNV | TensorViewSetStrideNV => gives(VIEW, &[RESULT, I32]).repeating().and(per_dimension),
    TensorLayoutSetClampValueNV => gives(LAYOUT, &[RESULT, I32]),
    TensorViewSetClipNV => gives(VIEW, &[RESULT, I32]).repeating(),
}

/// The constants that give a tensor's size in each dimension, if they are listed.
fn shape<'a>(cx: &Context<'a>, tensor: &Type) -> &'a [u32] {
    let shape = cx.argument_id(tensor.id, 2);
    if is!(cx.op(shape), Op: ConstantComposite | SpecConstantComposite) {
        cx.arguments(shape)
    } else {
        &[]
    }
}

fn tensor_type(cx: &Context<'_>, it: &Site<'_>) -> Check {
    it.expect_type(it.named_type(0), SCALAR, "the element")?;
    ensure!(it.value(1) != Some(0), "the rank of a tensor must be at least 1");
    if it.has(2) {
        it.expect(2, ANY.constant())?;
        it.expect(2, array(it.declared().count, &INT))?;
        cx.spend(shape(cx, it.declared()).len())?;
        ensure!(
            shape(cx, it.declared()).iter().all(|&size| cx.value(Id(size)) != Some(0)),
            "each size of a tensor must be at least 1"
        );
    }
    Ok(())
}

pub fn constant(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let tensor = it.result;
    ensure!(cx.arguments(tensor.id).len() == 3, "a constant tensor needs a shape");
    let Some((&outer, inner)) = shape(cx, tensor).split_first() else { return Ok(()) };
    ensure!(
        cx.value(Id(outer)).is_none_or(|size| size == it.len() as u64),
        "a tensor needs a constituent for each index of its first dimension"
    );
    cx.spend(it.len() * inner.len())?;

    for id in it.ids(0) {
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

fn rank(cx: &Context<'_>, tensor: &Type) -> Check<u32> {
    ensure!(cx.arguments(tensor.id).len() > 1, "the tensor must have a rank");
    Ok(tensor.count)
}

fn transfer(cx: &Context<'_>, it: &Site<'_>, data: &Type, position: usize) -> Check {
    use TensorOperands as Operands;
    let tensor = it.ty(0);
    let mask = Operands(it.word(position));
    ensure!(
        cx.unarrayed(data).id == tensor.element,
        "the data must be the tensor's element type, or an array of it"
    );
    it.expect(1, array(rank(cx, tensor)?, &INT))?;

    let refused = if it.result.exists() {
        Operands::MakeElementAvailableARM
    } else {
        Operands::MakeElementVisibleARM | Operands::OutOfBoundsValueARM
    };
    ensure!(
        !mask.intersects(refused),
        "{} must not have the operand {}",
        it.op,
        Operands(mask.0 & refused.0)
    );

    let is_filled =
        !mask.contains(Operands::OutOfBoundsValueARM) || it.ty(position + 1).id == tensor.element;
    ensure!(is_filled, "the value out of bounds must have the tensor's element type");
    let synchronizes =
        mask.intersects(Operands::MakeElementAvailableARM | Operands::MakeElementVisibleARM);
    ensure!(
        !synchronizes || mask.contains(Operands::NonPrivateElementARM),
        "making an element available or visible needs NonPrivateElementARM"
    );
    Ok(())
}

fn query_size(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let rank = rank(cx, it.ty(0))?;
    ensure!(
        rank == 0 || it.value(1).is_none_or(|dimension| dimension < rank.into()),
        "the dimension must be below the rank {rank}"
    );
    Ok(())
}

fn dimensions(it: &Site<'_>) -> Check {
    ensure!(
        matches!(it.value(0), None | Some(1..=5)),
        "a tensor layout or view has from 1 to 5 dimensions"
    );
    Ok(())
}

fn layout_type(_: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(
        it.value(1).is_none_or(|mode| TensorClampMode(mode as u32).name().is_some()),
        "{} is not a clamp mode",
        it.id(1)
    );
    dimensions(it)
}

fn view_type(cx: &Context<'_>, it: &Site<'_>) -> Check {
    dimensions(it)?;
    let mut axes: Vec<u64> = it.ids(2).filter_map(|id| cx.value(id)).collect();
    axes.sort_unstable();
    let count = it.ids(2).len();
    let is_permutation = axes.len() < count || axes.into_iter().eq(0..count as u64);
    ensure!(
        is_permutation && it.value(0).is_none_or(|wanted| wanted == count as u64),
        "a tensor view must list a permutation of its dimensions"
    );
    Ok(())
}

fn per_dimension(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let each = if it.op == Op::TensorLayoutSliceNV { 2 } else { 1 };
    let is_complete = cx
        .value(cx.argument_id(it.result.id, 0))
        .is_none_or(|count| count * each == it.ids(1).len() as u64);
    ensure!(is_complete, "{} needs {each} operands for each dimension", it.op);
    Ok(())
}
