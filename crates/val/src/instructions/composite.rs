//! Making composites and taking them apart.

use rustc_hash::FxHashSet;

use crate::prelude::*;

const MAX_INDEXES: usize = 255;
const VECTOR: Want = ANY.vector();

rules! { Op:
    VectorExtractDynamic => gives(SCALAR, &[VECTOR.like_result(COMPONENT), INT]),
    VectorInsertDynamic => gives(VECTOR, &[RESULT, SCALAR.like_result(COMPONENT), INT]),
    VectorShuffle => gives(VECTOR, &[VECTOR.like_result(COMPONENT); 2]).and(shuffle),
    CompositeConstruct => custom(construct),
    CompositeConstructReplicateEXT => custom(replicate),
    CompositeExtract => custom(|cx, it| selected(cx, it, 0, it.result)),
    CompositeInsert => action(&[ANY, RESULT]).and(|cx, it| selected(cx, it, 1, it.ty(0))),
    CopyObject => action(&[RESULT]).and(not_void),
    CopyLogical => custom(copy_logical),
    Transpose => gives(ANY.shaped(Shape::Matrix), &[ANY.shaped(Shape::Matrix).like_result(COMPONENT)]).and(transpose),
    Undef | PoisonKHR => custom(|cx, it| not_void(cx, it).and_then(|()| computable(cx, it))),
}

pub fn not_void(_: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(it.result.is_object(), "the result of {} must not be void", it.op);
    Ok(())
}

/// Refuses a result with small numbers that the module may only store.
#[inline]
pub fn computable(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let is_limited = it.result.holds.any(cx.features.storage_only) && !it.result.is_pointer();
    ensure!(
        !is_limited,
        "{} on 8- or 16-bit numbers needs their capability: Int8, Int16 or Float16",
        it.op
    );
    Ok(())
}

fn shuffle(_: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(
        it.result.may_count(it.len() - 2),
        "OpVectorShuffle must name as many components as its result has"
    );
    let first = it.ty(0).count;
    let second = it.ty(1).count;
    let total = if first == 0 || second == 0 { u32::MAX } else { first.saturating_add(second) };
    let is_within =
        it.words[2..].iter().all(|&component| component < total || component == u32::MAX);
    ensure!(is_within, "OpVectorShuffle names a component beyond the {total} of its operands");
    Ok(())
}

fn construct(cx: &Context<'_>, it: &Site<'_>) -> Check {
    computable(cx, it)?;
    if it.result.shape != Shape::Vector {
        return constituents(cx, it);
    }
    ensure!(
        it.len() >= 2 || it.result.op == Op::TypeVectorIdEXT || cx.has(Capability::LongVectorEXT),
        "a vector needs at least two constituents"
    );

    let mut total = 0;
    let mut is_known = true;
    for id in it.ids(0) {
        let part = cx.type_of(id);
        let is_component = part.id == it.result.element
            || (part.shape == Shape::Vector && part.element == it.result.element);
        ensure!(
            is_component,
            "{id} must be a scalar or a vector of the component type {}",
            it.result.element
        );
        total += if part.shape == Shape::Vector { part.count as usize } else { 1 };
        is_known &= part.shape != Shape::Vector || part.count != 0;
    }

    ensure!(
        !is_known || it.result.may_count(total),
        "the constituents have {total} components, but the result has {}",
        it.result.count
    );
    Ok(())
}

fn is_composite(ty: &Type) -> bool {
    matches!(ty.shape, Shape::Vector | Shape::Matrix | Shape::Cooperative)
        || is!(ty.op, Op: TypeArray | TypeStruct)
}

/// Checks that there is one operand for each part of the result, with that part's type.
pub fn constituents(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let result = it.result;
    ensure!(is_composite(result), "the result of {} must be a composite", it.op);
    let count = if result.shape == Shape::Cooperative { 1 } else { result.count as usize };
    let is_open = count == 0 && result.op != Op::TypeStruct;
    let is_continued = is!(it.neighbour(1), Op: ConstantCompositeContinuedINTEL
        | SpecConstantCompositeContinuedINTEL | CompositeConstructContinuedINTEL);
    if is_continued {
        return Ok(());
    }

    ensure!(
        is_open || count == it.len(),
        "there are {} constituents, but {} needs {count}",
        it.len(),
        result.id
    );
    let members = cx.arguments(result.id);
    for (index, id) in it.ids(0).enumerate() {
        let part = if result.op == Op::TypeStruct { Id(members[index]) } else { result.element };
        ensure!(cx.type_of(id).id == part, "the constituent {id} must have the type {part}");
    }
    Ok(())
}

pub fn replicate(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let result = it.result;
    let value = it.ty(0).id;
    ensure!(
        is_composite(result) || result.op == Op::TypeTensorARM,
        "the result of {} must be a composite",
        it.op
    );
    cx.spend(cx.members(result).len())?;

    let fits = match result.op {
        Op::TypeStruct => cx.members(result).all(|member| member.id == value),
        Op::TypeTensorARM => result.element == value || result.element == it.ty(0).element,
        _ => result.element == value,
    };
    ensure!(fits, "the value of {} must have the type of each part of its result", it.op);
    computable(cx, it)
}

/// Follows the literal indexes after the composite, and compares the type that they reach.
fn selected(cx: &Context<'_>, it: &Site<'_>, composite: usize, expected: &Type) -> Check {
    let indexes = it.words.get(composite + 1..).unwrap_or_default();
    ensure!(
        (1..=MAX_INDEXES).contains(&indexes.len()),
        "{} must have from 1 to {MAX_INDEXES} indexes",
        it.op
    );
    let mut ty = it.ty(composite);

    for &index in indexes {
        ensure!(
            is_composite(ty) || ty.op == Op::TypeRuntimeArray,
            "there are indexes left at {}, which is no composite",
            ty.id
        );
        let is_open = ty.count == 0 && ty.op != Op::TypeStruct;
        ensure!(
            index < ty.count || is_open,
            "the index {index} is beyond the {} parts of {}",
            ty.count,
            ty.id
        );
        ty = if ty.op == Op::TypeStruct { cx.member(ty, index as usize) } else { cx.element(ty) };
    }
    ensure!(ty.id == expected.id, "the indexes reach the type {}, and not {}", ty.id, expected.id);
    Ok(())
}

fn transpose(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let from = it.ty(0);
    let to = it.result;
    let is_swapped = from.count == cx.element(to).count && to.count == cx.element(from).count;
    ensure!(
        is_swapped,
        "the result of OpTranspose must have the operand's rows as columns and its columns as rows"
    );
    Ok(())
}

fn copy_logical(cx: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(it.result.id != it.ty(0).id, "OpCopyLogical must change the type");
    // A mismatch ends the validation, so the pairs that an earlier copy has seen do match.
    let seen = &mut cx.copied_types.borrow_mut();
    ensure!(
        match_unseen(cx, [it.result, it.ty(0)], &|_, _| true, seen)?,
        "the types of OpCopyLogical must match logically"
    );
    Ok(())
}

/// Whether two types have the same arrays and structures over the same leaves, and each pair of
/// those `agree`.
pub fn match_logically(
    cx: &Context<'_>,
    a: &Type,
    b: &Type,
    agree: &dyn Fn(&Type, &Type) -> bool,
) -> Check<bool> {
    match_unseen(cx, [a, b], agree, &mut FxHashSet::default())
}

fn match_unseen(
    cx: &Context<'_>,
    [a, b]: [&Type; 2],
    agree: &dyn Fn(&Type, &Type) -> bool,
    seen: &mut FxHashSet<(Id, Id)>,
) -> Check<bool> {
    let mut pending = vec![(a, b)];
    while let Some((a, b)) = pending.pop() {
        if a.id == b.id || !seen.insert((a.id, b.id)) {
            continue;
        }
        cx.spend(8 * (1 + cx.members(a).len() + cx.decorations_of(b.id).len()))?;
        match (a.op, b.op) {
            _ if !agree(a, b) => return Ok(false),
            (Op::TypeArray, Op::TypeArray) if cx.argument(a.id, 1) == cx.argument(b.id, 1) => {
                pending.push((cx.element(a), cx.element(b)))
            }
            (Op::TypeStruct, Op::TypeStruct) if a.count == b.count => {
                pending.extend(cx.members(a).zip(cx.members(b)))
            }
            _ => return Ok(false),
        }
    }
    Ok(true)
}
