//! Cooperative matrices: SPV_KHR_cooperative_matrix, SPV_NV_cooperative_matrix and
//! SPV_NV_cooperative_matrix2.

use spirant_spirv::{CooperativeMatrixUse as Use, StorageClass as Class};

use super::control::signature;
use super::cooperative::Parameter::{self, Columns, Rows};
use super::cooperative::{FIXED, MATRIX, SHARED, agree, memory_operands, moves, use_of};
use crate::prelude::*;

const MATRIX_NV: Want = declared(Op::TypeCooperativeMatrixNV);
const MEMORY: Want = pointer(SHARED, &ANY);
const ELEMENTS: Want = pointer(&[], &NUMBERS);
const LAYOUT: Want = declared(Op::TypeTensorLayoutNV);

rules! { Op:
    TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV
        => action(&[ANY, INT.constant()]).repeating().and(matrix_type),
    CooperativeMatrixLengthKHR => gives(U32, &[]).and(|_, site| length(site, MATRIX)),
    CooperativeMatrixLengthNV => gives(U32, &[]).and(|_, site| length(site, MATRIX_NV)),

    CooperativeMatrixLoadKHR
        => gives(MATRIX, &[ELEMENTS, FIXED, INT])
        .and(|cx, site| transfer(cx, site, site.result, 1)),
    CooperativeMatrixStoreKHR
        => action(&[ELEMENTS, MATRIX, FIXED, INT])
        .and(|cx, site| transfer(cx, site, site.ty(1), 2)),
    CooperativeMatrixLoadNV => gives(MATRIX_NV, &[ELEMENTS, INT, BOOL.constant()]).and(moves::<3>),
    CooperativeMatrixStoreNV
        => action(&[ELEMENTS, MATRIX_NV, INT, BOOL.constant()]).and(moves::<4>),
    CooperativeMatrixLoadTensorNV
        => gives(MATRIX, &[MEMORY, RESULT, LAYOUT]).and(tensor_addressing),
    CooperativeMatrixStoreTensorNV => action(&[MEMORY, MATRIX, LAYOUT]).and(tensor_addressing),

    CooperativeMatrixMulAddKHR => gives(MATRIX, &[MATRIX; 3]).and(multiply),
    CooperativeMatrixMulAddNV => gives(MATRIX_NV, &[MATRIX_NV; 3]).and(multiply),
    CooperativeMatrixReduceEXT => gives(MATRIX, &[MATRIX.like_result(COMPONENT)]).and(reduce),
    CooperativeMatrixPerElementOpEXT => gives(MATRIX, &[RESULT]).and(per_element),
    CooperativeMatrixGetCoordinateEXT => gives(I32.vector_of(2), &[MATRIX, I32]),
}

fn matrix_type(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let component = site.named_type(0);
    site.expect_type(component, NUMBER, "the component")?;
    if component.traits.any(Traits::BFLOAT) {
        cx.need(Capability::BFloat16CooperativeMatrixKHR, "a cooperative matrix of bfloat16")?;
    } else if component.traits.any(Traits::TINY_FLOAT) && !cx.is_microscaling(component) {
        cx.need(Capability::Float8CooperativeMatrixEXT, "a cooperative matrix of 8-bit floats")?;
    }

    let Some(scope) = Parameter::Scope.value(cx, site.declared()) else { return Ok(()) };
    let scope = Scope(scope as u32);
    vulkan!(
        cx,
        "Scope-12243",
        is!(scope, Scope: Workgroup | Subgroup),
        "the scope of a cooperative matrix must be Workgroup or Subgroup"
    );
    if scope == Scope::Workgroup {
        workgroup_is_sized(cx, site)?;
    }
    Ok(())
}

/// A matrix that a whole workgroup holds needs the size of that workgroup.
fn workgroup_is_sized(cx: &Context<'_>, site: &Site<'_>) -> Check {
    cx.spend(16 * cx.entry_points.len() + cx.modes.len())?;
    let is_sized = |entry: &EntryPoint<'_>| {
        cx.has_mode(entry.function, ExecutionMode::LocalSize)
            || cx.has_mode(entry.function, ExecutionMode::LocalSizeId)
    };
    ensure!(
        !cx.is_shader || cx.entry_points.iter().all(is_sized),
        "a matrix of the scope Workgroup needs the mode LocalSize or LocalSizeId"
    );

    let is_earlier = |id| cx.defs[id].position as usize <= site.instruction.index();
    for mode in &cx.modes {
        if ExecutionMode(mode.word(2)) == ExecutionMode::LocalSizeId {
            let sides = [3, 4, 5].map(|word| mode.id(word));
            ensure!(
                sides.into_iter().all(is_earlier),
                "the size of the workgroup must be defined before a matrix of that scope"
            );
        }
    }
    Ok(())
}

fn length(site: &Site<'_>, matrix: Want) -> Check {
    site.expect_type(site.named_type(0), matrix, "the type")
}

/// Checks a load or a store. Its layout is at `position`, and the stride and the memory operands
/// follow.
fn transfer(cx: &Context<'_>, site: &Site<'_>, matrix: &Type, position: usize) -> Check {
    use CooperativeMatrixLayout as Layout;
    let stride = position + 1;
    if let Some(layout) = site.value(position).map(|layout| Layout(layout as u32)) {
        let is_blocked =
            is!(layout, Layout: RowBlockedInterleavedARM | ColumnBlockedInterleavedARM);
        ensure!(
            site.has(stride) || !(is_blocked || is!(layout, Layout: RowMajorKHR | ColumnMajorKHR)),
            "the layout {layout} needs a stride"
        );
        if is_blocked {
            blocked_layout(cx, site, matrix, layout, stride)?;
        }
    }
    memory_operands(cx, site, stride + 1)?;
    Ok(())
}

/// SPV_ARM_cooperative_matrix_layouts. A block has 4 rows of 16 bytes, and the stride at
/// `position` counts the blocks that are interleaved.
fn blocked_layout(
    cx: &Context<'_>,
    site: &Site<'_>,
    matrix: &Type,
    layout: CooperativeMatrixLayout,
    position: usize,
) -> Check {
    site.expect(position, INT.constant())?;
    let stride = site.value(position).unwrap_or(1);
    ensure!(matches!(stride, 1 | 2 | 4), "the stride of the layout {layout} must be 1, 2 or 4");

    let is_by_rows = layout == CooperativeMatrixLayout::RowBlockedInterleavedARM;
    let across = 128 / u64::from(cx.ty(matrix.component).width).clamp(1, 128);
    let (rows, columns) = if is_by_rows { (4, across * stride) } else { (4 * stride, across) };
    let is_whole =
        |side: Parameter, block| side.value(cx, matrix).is_none_or(|size| size % block == 0);
    ensure!(
        is_whole(Rows, rows) && is_whole(Columns, columns),
        "the layout {layout} needs a matrix of whole blocks"
    );
    Ok(())
}

/// Checks a load or a store through a tensor layout.
fn tensor_addressing(cx: &Context<'_>, site: &Site<'_>) -> Check {
    use TensorAddressingOperands as Operands;
    let mut position = memory_operands(cx, site, 3)?;
    let mask = Operands(site.word(position));
    if mask.contains(Operands::TensorView) {
        position += 1;
        site.expect(position, declared(Op::TypeTensorViewNV))?;
    }

    let decodes = mask.contains(Operands::DecodeFunc);
    ensure!(!decodes || site.result.exists(), "a store has no DecodeFunc");
    ensure!(
        decodes || !mask.contains(Operands::DecodeVectorFunc),
        "DecodeVectorFunc needs DecodeFunc"
    );

    // `DecodeFunc` gives one number, and `DecodeVectorFunc` gives several.
    let vectors = NUMBER.vector_of(2).or_count(4).or_count(8);
    for (function, returned) in site.ids(position + 1).zip([NUMBER, vectors]) {
        decoder(cx, site, function, returned)?;
    }
    Ok(())
}

fn decoder(cx: &Context<'_>, site: &Site<'_>, function: Id, returned: Want) -> Check {
    let (result, parameters) = signature(cx, function)?;
    let &[block, block_coordinate, inner_coordinate] = parameters else {
        return broken!("a decoding function takes three parameters");
    };

    let result = cx.ty(result);
    let is_spec_sized = result.shape == Shape::Vector && result.count == 0;
    let returned = if is_spec_sized { returned.or_count(0) } else { returned };
    site.expect_type(result, returned.like_result(COMPONENT), "the decoded value")?;

    let address = pointer(&[Class::PhysicalStorageBuffer], &ANY);
    site.expect_type(cx.ty(Id(block)), address, "the decoded block")?;
    let dimensions = cx.tensor_dimensions(site.ty(2)).unwrap_or(0) as u32;
    for coordinate in [block_coordinate, inner_coordinate] {
        site.expect_type(cx.ty(Id(coordinate)), array(dimensions, &I32), "a decoded coordinate")?;
    }
    Ok(())
}

/// Checks `A * B + C`.
fn multiply(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let a = site.ty(0);
    let b = site.ty(1);
    let c = site.ty(2);
    let result = site.result;

    // A has M rows and K columns, B has K and N, and the sums have M and N.
    agree(cx, (a, Columns), (b, Rows))?;
    for sum in [c, result] {
        agree(cx, (a, Rows), (sum, Rows))?;
        agree(cx, (b, Columns), (sum, Columns))?;
    }

    if site.op == Op::CooperativeMatrixMulAddKHR {
        let accumulator = Use::MatrixAccumulatorKHR;
        let roles =
            [(a, Use::MatrixAKHR), (b, Use::MatrixBKHR), (c, accumulator), (result, accumulator)];
        for (matrix, role) in roles {
            let may_fit = use_of(cx, matrix).is_none_or(|actual| actual == role);
            ensure!(may_fit, "in this product, {} must have the use {role}", matrix.id);
        }
    }

    for other in [b, c, result] {
        agree(cx, (a, Parameter::Scope), (other, Parameter::Scope))?;
    }
    Ok(())
}

fn reduce(cx: &Context<'_>, site: &Site<'_>) -> Check {
    use CooperativeMatrixReduce as Reduce;
    const BOTH: Reduce = Reduce(Reduce::Row.0 | Reduce::Column.0);

    let matrix = site.ty(0);
    let result = site.result;
    agree(cx, (matrix, Parameter::Scope), (result, Parameter::Scope))?;
    let may_accumulate = |ty| use_of(cx, ty).is_none_or(|role| role == Use::MatrixAccumulatorKHR);
    ensure!(
        may_accumulate(matrix) && may_accumulate(result),
        "a reduction is from an accumulator to an accumulator"
    );

    // A reduction by rows keeps their number, and so does one by columns.
    match Reduce(site.word(1)) {
        Reduce::Row => agree(cx, (matrix, Rows), (result, Rows))?,
        Reduce::Column => agree(cx, (matrix, Columns), (result, Columns))?,
        BOTH => {}
        Reduce::CooperativeMatrixReduce2x2 => {
            let is_halved = |side: Parameter| {
                let sizes = side.value(cx, matrix).zip(side.value(cx, result));
                sizes.is_none_or(|(from, to)| from % 2 == 0 && from / 2 == to)
            };
            ensure!(
                is_halved(Rows) && is_halved(Columns),
                "a 2x2 reduction halves the rows and the columns"
            );
        }
        _ => return broken!("a reduction is by Row, Column, both, or 2x2"),
    }

    let (returned, parameters) = signature(cx, site.id(2))?;
    ensure!(
        returned == result.component && parameters == [result.component.0; 2],
        "the combining function must take two components and give one"
    );
    Ok(())
}

fn per_element(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let (returned, parameters) = signature(cx, site.id(1))?;
    let component = site.result.component;
    let &[row, column, element, ref rest @ ..] = parameters else {
        return broken!("the function must take a row, a column and an element");
    };
    for index in [row, column] {
        site.expect_type(cx.ty(Id(index)), I32, "an index of the function")?;
    }
    ensure!(
        returned == component && Id(element) == component,
        "the function must take and give the matrix's component type"
    );

    ensure!(
        rest.len() == site.len() - 2,
        "the function must have a parameter for each further operand"
    );
    for (id, &parameter) in site.ids(2).zip(rest) {
        let ty = cx.type_of(id);
        // A further matrix is passed one element at a time.
        let matches = if ty.shape == Shape::Cooperative {
            ty.id == site.result.id && Id(parameter) == component
        } else {
            Id(parameter) == ty.id
        };
        ensure!(matches, "the operand {id} does not match the function's parameter");
    }
    Ok(())
}
