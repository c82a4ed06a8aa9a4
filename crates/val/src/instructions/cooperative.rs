//! Cooperative matrices and vectors.

use spirant_spirv::StorageClass as Class;

use super::control::signature;
use super::memory::{Direction, access};
use crate::prelude::*;

const MATRIX: Want = declared(Op::TypeCooperativeMatrixKHR);
const MATRIX_NV: Want = declared(Op::TypeCooperativeMatrixNV);
const VECTOR: Want = declared(Op::TypeVectorIdEXT);
const FIXED: Want = I32.constant();
const OFFSET: Want = I32.or_bits(64);
const MEMORY: Want =
    pointer(&[Class::Workgroup, Class::StorageBuffer, Class::PhysicalStorageBuffer], &ANY);
const ELEMENTS: Want = pointer(&[], &NUMBERS);
const VECTOR_MEMORY: Want = pointer(
    &[Class::Workgroup, Class::StorageBuffer, Class::PhysicalStorageBuffer],
    &either(&array(0, &NUMBERS), &declared(Op::TypeRuntimeArray)),
);
const WORDS: Want = array(0, &either(&I32, &F32.or_bits(16)));
const LAYOUT: Want = declared(Op::TypeTensorLayoutNV);

// The positions of a matrix type's operands.
const SCOPE: usize = 1;
const ROWS: usize = 2;
const COLUMNS: usize = 3;
const USE: usize = 4;

rules! { Op:
    TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV => action(&[ANY, INT.constant()]).repeating().and(matrix_type),
    CooperativeMatrixLengthKHR => gives(U32, &[]).and(|_, it| it.expect_type(it.named_type(0), MATRIX, "the type")),
    CooperativeMatrixLengthNV => gives(U32, &[]).and(|_, it| it.expect_type(it.named_type(0), MATRIX_NV, "the type")),
    CooperativeMatrixLoadKHR => gives(MATRIX, &[ELEMENTS, FIXED, INT]).and(|cx, it| transfer(cx, it, it.result, 1)),
    CooperativeMatrixStoreKHR => action(&[ELEMENTS, MATRIX, FIXED, INT]).and(|cx, it| transfer(cx, it, it.ty(1), 2)),
    CooperativeMatrixLoadNV
        => gives(MATRIX_NV, &[ELEMENTS, INT, BOOL.constant()]).and(|cx, it| moved(cx, it, 3).map(drop)),
    CooperativeMatrixStoreNV
        => action(&[ELEMENTS, MATRIX_NV, INT, BOOL.constant()]).and(|cx, it| moved(cx, it, 4).map(drop)),
    CooperativeMatrixLoadTensorNV => gives(MATRIX, &[MEMORY, RESULT, LAYOUT]).and(tensor_addressing),
    CooperativeMatrixStoreTensorNV => action(&[MEMORY, MATRIX, LAYOUT]).and(tensor_addressing),
    CooperativeMatrixMulAddKHR => gives(MATRIX, &[MATRIX; 3]).and(multiply),
    CooperativeMatrixMulAddNV => gives(MATRIX_NV, &[MATRIX_NV; 3]).and(multiply),
    CooperativeMatrixReduceEXT => gives(MATRIX, &[MATRIX.like_result(COMPONENT)]).and(reduce),
    CooperativeMatrixPerElementOpEXT => gives(MATRIX, &[RESULT]).and(per_element),
    CooperativeMatrixGetCoordinateEXT => gives(I32.vector_of(2), &[MATRIX, I32]),
    CooperativeMatrixConvertUseEXT | CooperativeMatrixTransposeNV => gives(MATRIX, &[MATRIX]).and(change_use),

    CooperativeVectorLoadNV => gives(VECTOR, &[VECTOR_MEMORY, OFFSET]).and(|cx, it| moved(cx, it, 2).map(drop)),
    CooperativeVectorStoreNV => action(&[VECTOR_MEMORY, OFFSET, VECTOR]).and(|cx, it| moved(cx, it, 3).map(drop)),
    CooperativeVectorOuterProductAccumulateNV
        => action(&[VECTOR_MEMORY, OFFSET, VECTOR, VECTOR.like(2, COMPONENT), FIXED, FIXED, I32]),
    CooperativeVectorReduceSumAccumulateNV => action(&[VECTOR_MEMORY, OFFSET, VECTOR]),
    CooperativeVectorMatrixMulNV
        => gives(VECTOR, &[VECTOR, FIXED, VECTOR_MEMORY, OFFSET, FIXED, FIXED, FIXED, FIXED, BOOL.constant()])
        .and(|_, it| vector_product(it, 5)),
    CooperativeVectorMatrixMulAddNV => gives(VECTOR, &[
        VECTOR, FIXED, VECTOR_MEMORY, OFFSET, FIXED, VECTOR_MEMORY, OFFSET, FIXED, FIXED, FIXED, FIXED, BOOL.constant(),
    ])
        .and(|_, it| vector_product(it, 8)),

    BitCastArrayQCOM => gives(WORDS, &[WORDS]).and(bitcast_array),
    ExtractSubArrayQCOM => gives(WORDS, &[WORDS, I32]).and(sub_array),
    CompositeConstructCoopMatQCOM
        => gives(MATRIX, &[array(0, &NUMBER)]).and(|cx, it| slice(cx, it, it.result, it.ty(0))),
    CompositeExtractCoopMatQCOM => gives(array(0, &NUMBER), &[MATRIX]).and(|cx, it| slice(cx, it, it.ty(0), it.result)),
}

fn size(cx: &Context<'_>, matrix: &Type, position: usize) -> Option<u64> {
    cx.value(cx.argument_id(matrix.id, position))
}

fn use_of(cx: &Context<'_>, matrix: &Type) -> Option<CooperativeMatrixUse> {
    size(cx, matrix, USE).map(|value| CooperativeMatrixUse(value as u32))
}

/// Fails if operands of two matrix types are known to differ.
fn agree(cx: &Context<'_>, a: (&Type, usize), b: (&Type, usize)) -> Check {
    let name = |position: usize| ["component", "scope", "rows", "columns", "use"][position];
    let may_agree = cx.may_equal(cx.argument_id(a.0.id, a.1), cx.argument_id(b.0.id, b.1));
    ensure!(
        may_agree,
        "the {} of {} must equal the {} of {}",
        name(a.1),
        a.0.id,
        name(b.1),
        b.0.id
    );
    Ok(())
}

fn matrix_type(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let component = it.named_type(0);
    it.expect_type(component, NUMBER, "the component")?;
    if component.traits.any(Traits::BFLOAT) {
        cx.need(Capability::BFloat16CooperativeMatrixKHR, "a cooperative matrix of bfloat16")?;
    } else if component.traits.any(Traits::TINY_FLOAT)
        && !super::conversion::is_microscaling(cx, component)
    {
        cx.need(Capability::Float8CooperativeMatrixEXT, "a cooperative matrix of 8-bit floats")?;
    }

    let Some(scope) = it.value(SCOPE).map(|scope| Scope(scope as u32)) else { return Ok(()) };
    vulkan!(
        cx,
        "Scope-12243",
        is!(scope, Scope: Workgroup | Subgroup),
        "the scope of a cooperative matrix must be Workgroup or Subgroup"
    );

    if scope == Scope::Workgroup {
        cx.spend(16 * cx.entry_points.len() + cx.modes.len())?;
        let is_sized = |entry: &EntryPoint<'_>| {
            [ExecutionMode::LocalSize, ExecutionMode::LocalSizeId]
                .iter()
                .any(|&mode| cx.has_mode(entry.function, mode))
        };
        ensure!(
            !cx.is_shader || cx.entry_points.iter().all(is_sized),
            "a matrix of the scope Workgroup needs the mode LocalSize or LocalSizeId"
        );

        let sizes = cx
            .modes
            .iter()
            .filter(|mode| ExecutionMode(mode.word(2)) == ExecutionMode::LocalSizeId)
            .flat_map(|mode| (3..6).map(|word| mode.id(word)));
        let late =
            sizes.into_iter().find(|&id| cx.defs[id].position as usize > it.instruction.index());
        ensure!(
            late.is_none(),
            "the size of the workgroup must be defined before a matrix of that scope"
        );
    }
    Ok(())
}

/// Checks the pointer and the memory operands of a load or a store.
fn moved(cx: &Context<'_>, it: &Site<'_>, operands: usize) -> Check<usize> {
    let is_shared = [Class::Workgroup, Class::StorageBuffer, Class::PhysicalStorageBuffer]
        .contains(&it.ty(0).class);
    numbered!(
        "Pointer-08973",
        is_shared || !cx.is_vulkan,
        "a cooperative load or store needs Workgroup, StorageBuffer or PhysicalStorageBuffer \
         storage"
    );
    let direction = if it.result.exists() { Direction::Read } else { Direction::Write };
    if it.has(operands) {
        access(it, operands, direction, &[it.ty(0)], &Type::NONE)
    } else {
        Ok(operands)
    }
}

fn transfer(cx: &Context<'_>, it: &Site<'_>, matrix: &Type, position: usize) -> Check {
    use CooperativeMatrixLayout as Layout;
    let stride = position + 1;
    if let Some(layout) = it.value(position).map(|layout| Layout(layout as u32)) {
        let is_blocked =
            is!(layout, Layout: RowBlockedInterleavedARM | ColumnBlockedInterleavedARM);
        ensure!(
            it.has(stride) || !(is_blocked || is!(layout, Layout: RowMajorKHR | ColumnMajorKHR)),
            "the layout {layout} needs a stride"
        );
        if is_blocked {
            it.expect(stride, INT.constant())?;
            ensure!(
                matches!(it.value(stride), None | Some(1 | 2 | 4)),
                "the stride of the layout {layout} must be 1, 2 or 4"
            );
            let along = if layout == Layout::RowBlockedInterleavedARM { COLUMNS } else { ROWS };
            let block = |side| if side == along { 4 * it.value(stride).unwrap_or(1) } else { 4 };
            let is_whole = [ROWS, COLUMNS]
                .into_iter()
                .all(|side| size(cx, matrix, side).is_none_or(|size| size % block(side) == 0));
            ensure!(is_whole, "the layout {layout} needs a matrix of whole blocks");
        }
    }
    moved(cx, it, stride + 1).map(drop)
}

fn tensor_addressing(cx: &Context<'_>, it: &Site<'_>) -> Check {
    use TensorAddressingOperands as Operands;
    let mut position = moved(cx, it, 3)?;
    let mask = Operands(it.word(position));
    if mask.contains(Operands::TensorView) {
        position += 1;
        it.expect(position, declared(Op::TypeTensorViewNV))?;
    }

    let decodes = mask.contains(Operands::DecodeFunc);
    ensure!(!decodes || it.result.exists(), "a store has no DecodeFunc");
    ensure!(
        decodes || !mask.contains(Operands::DecodeVectorFunc),
        "DecodeVectorFunc needs DecodeFunc"
    );
    let dimensions = cx.value(cx.argument_id(it.ty(2).id, 0)).unwrap_or(0) as u32;
    let vectors = NUMBER.vector_of(2).or_count(4).or_count(8);

    for (function, returned) in it.ids(position + 1).zip([NUMBER, vectors]) {
        let types: Vec<&Type> = signature(cx, function)?.iter().map(|&id| cx.ty(Id(id))).collect();
        let [result, block, coordinates @ ..] = &types[..] else {
            return broken!("a decoding function takes three parameters");
        };
        ensure!(coordinates.len() == 2, "a decoding function takes three parameters");
        let is_open = result.shape == Shape::Vector && result.count == 0;
        it.expect_type(
            result,
            if is_open { returned.or_count(0) } else { returned }.like_result(COMPONENT),
            "the decoded value",
        )?;
        it.expect_type(block, pointer(&[Class::PhysicalStorageBuffer], &ANY), "the decoded block")?;
        for ty in coordinates {
            it.expect_type(ty, array(dimensions, &I32), "a decoded coordinate")?;
        }
    }
    Ok(())
}

fn multiply(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let a = it.ty(0);
    let b = it.ty(1);
    let c = it.ty(2);
    let result = it.result;
    agree(cx, (a, COLUMNS), (b, ROWS))?;
    for sum in [c, result] {
        agree(cx, (a, ROWS), (sum, ROWS))?;
        agree(cx, (b, COLUMNS), (sum, COLUMNS))?;
    }

    if it.op == Op::CooperativeMatrixMulAddKHR {
        let accumulator = CooperativeMatrixUse::MatrixAccumulatorKHR;
        for (matrix, role) in [a, b, c, result].into_iter().zip([
            CooperativeMatrixUse::MatrixAKHR,
            CooperativeMatrixUse::MatrixBKHR,
            accumulator,
            accumulator,
        ]) {
            ensure!(
                use_of(cx, matrix).is_none_or(|it| it == role),
                "in this product, {} must have the use {role}",
                matrix.id
            );
        }
    }
    [b, c, result].into_iter().try_for_each(|other| agree(cx, (a, SCOPE), (other, SCOPE)))
}

fn reduce(cx: &Context<'_>, it: &Site<'_>) -> Check {
    use CooperativeMatrixReduce as Reduce;
    let matrix = it.ty(0);
    let result = it.result;
    agree(cx, (matrix, SCOPE), (result, SCOPE))?;
    let may_accumulate =
        |ty| use_of(cx, ty).is_none_or(|role| role == CooperativeMatrixUse::MatrixAccumulatorKHR);
    ensure!(
        may_accumulate(matrix) && may_accumulate(result),
        "a reduction is from an accumulator to an accumulator"
    );

    match Reduce(it.word(1)) {
        Reduce::Row => agree(cx, (matrix, ROWS), (result, ROWS))?,
        Reduce::Column => agree(cx, (matrix, COLUMNS), (result, COLUMNS))?,
        Reduce(3) => {}
        Reduce(4) => {
            let is_halved = |side| {
                size(cx, matrix, side)
                    .zip(size(cx, result, side))
                    .is_none_or(|(from, to)| from % 2 == 0 && from / 2 == to)
            };
            ensure!(
                is_halved(ROWS) && is_halved(COLUMNS),
                "a 2x2 reduction halves the rows and the columns"
            );
        }
        _ => return broken!("a reduction is by Row, Column, both, or 2x2"),
    }

    ensure!(
        signature(cx, it.id(2))? == [result.component.0; 3],
        "the combining function must take two components and give one"
    );
    Ok(())
}

fn per_element(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let types = signature(cx, it.id(1))?;
    let component = it.result.component.0;
    let &[returned, row, column, element, ref rest @ ..] = types else {
        return broken!("the function must take a row, a column and an element");
    };
    for &index in &[row, column] {
        it.expect_type(cx.ty(Id(index)), I32, "an index of the function")?;
    }
    ensure!(
        returned == component && element == component,
        "the function must take and give the matrix's component type"
    );
    ensure!(
        rest.len() == it.len() - 2,
        "the function must have a parameter for each further operand"
    );
    for (id, &parameter) in it.ids(2).zip(rest) {
        let ty = cx.type_of(id);
        let matches = if ty.shape == Shape::Cooperative {
            ty.id == it.result.id && parameter == component
        } else {
            parameter == ty.id.0
        };
        ensure!(matches, "the operand {id} does not match the function's parameter");
    }
    Ok(())
}

fn change_use(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let from = it.ty(0);
    let to = it.result;
    let keeps_type = from.component == to.component
        || (from.width == to.width && from.traits.any(Traits::INT) && to.traits.any(Traits::INT));
    ensure!(keeps_type, "{} must keep the component type", it.op);
    let is_accumulator =
        |ty| use_of(cx, ty).map(|it| it == CooperativeMatrixUse::MatrixAccumulatorKHR);
    let is_same = cx.argument(from.id, USE) == cx.argument(to.id, USE);
    ensure!(
        !is_same && is_accumulator(from).zip(is_accumulator(to)).is_none_or(|(a, b)| a != b),
        "{} converts between an accumulator and a factor",
        it.op
    );
    let gives_a = use_of(cx, to) == Some(CooperativeMatrixUse::MatrixAKHR);
    ensure!(it.op != Op::CooperativeMatrixTransposeNV || !gives_a, "{} gives the factor B", it.op);
    converted(cx, it)
}

/// Checks the shapes of the operand and the result of a conversion.
pub fn converted(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let from = it.ty(0);
    let to = it.result;
    let transposes = it.op == Op::CooperativeMatrixTransposeNV
        || cx.is_decorated(it.result_id(), Decoration::CooperativeMatrixTransposeEXT);
    let (rows, columns) = if transposes { (COLUMNS, ROWS) } else { (ROWS, COLUMNS) };
    for &(a, b) in &[(SCOPE, SCOPE), (ROWS, rows), (COLUMNS, columns)] {
        agree(cx, (from, a), (to, b))?;
    }

    let accumulator = CooperativeMatrixUse::MatrixAccumulatorKHR;
    let makes_factor =
        use_of(cx, from).is_none_or(|it| it == accumulator) && use_of(cx, to) != Some(accumulator);
    ensure!(!transposes || makes_factor, "a transposition makes a factor from an accumulator");
    let may_change_use = cx.has(Capability::CooperativeMatrixConversionsEXT)
        || (makes_factor && cx.has(Capability::CooperativeMatrixConversionsNV));
    if may_change_use { Ok(()) } else { agree(cx, (from, USE), (to, USE)) }
}

fn vector_product(it: &Site<'_>, m: usize) -> Check {
    let is_word_or_half =
        it.result.width == 32 || it.result.width == 16 && !it.result.traits.any(Traits::INT);
    ensure!(is_word_or_half, "the result must be of 32-bit integers, or of 16- or 32-bit floats");
    ensure!(
        it.value(m).is_none_or(|m| it.result.may_count(m as usize)),
        "the result must have M components"
    );

    let is_packed = it
        .value(1)
        .is_none_or(|value| is!(ComponentType(value as u32), ComponentType: SignedInt8PackedNV | UnsignedInt8PackedNV));
    ensure!(
        is_packed || it.value(m + 1).is_none_or(|k| it.ty(0).may_count(k as usize)),
        "the input must have K components"
    );
    Ok(())
}

fn bitcast_array(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let bits = |ty: &Type| u64::from(ty.count) * u64::from(cx.element(ty).width);
    let from = bits(it.ty(0));
    let to = bits(it.result);
    ensure!(from == to || from == 0 || to == 0, "{} must keep the number of bits", it.op);
    Ok(())
}

fn sub_array(_: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(it.result.element == it.ty(0).element, "{} must keep the element type", it.op);
    Ok(())
}

/// Checks an array that holds one invocation's row or column of a matrix.
fn slice(cx: &Context<'_>, it: &Site<'_>, matrix: &Type, array: &Type) -> Check {
    let Some(role) = use_of(cx, matrix) else { return Ok(()) };
    let is_accumulator = role == CooperativeMatrixUse::MatrixAccumulatorKHR;
    let component = cx.element(matrix);
    let element = cx.element(array);
    let integers: &Want = if is_accumulator { &I32 } else { const { &INT.bits(8) } };
    it.expect_type(
        component,
        either(integers, const { &F32.or_bits(16) }),
        "the matrix's component",
    )?;
    ensure!(
        element.id == component.id || U32.admits(element),
        "the array must hold the matrix's components or 32-bit unsigned integers"
    );

    let Some(length) =
        size(cx, matrix, if role == CooperativeMatrixUse::MatrixBKHR { ROWS } else { COLUMNS })
    else {
        return Ok(());
    };
    let bits = length.saturating_mul(component.width.into());
    ensure!(is_accumulator || bits == 256, "a slice of a factor must have 256 bits");
    ensure!(
        array.count == 0 || u64::from(array.count) * u64::from(element.width) == bits,
        "the array must have the {bits} bits of a slice"
    );
    Ok(())
}
