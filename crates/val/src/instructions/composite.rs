//! Making composites and taking them apart (SPIR-V 3.3.12, Composite Instructions).

use rustc_hash::FxHashSet;

use super::small_numbers::computable;
use crate::prelude::*;

/// SPIR-V 2.17, Universal Limits.
const MAX_INDEXES: usize = 255;
const VECTOR: Want = ANY.vector();

rules! { Op:
    VectorExtractDynamic => gives(SCALAR, &[VECTOR.like_result(COMPONENT), INT]),
    VectorInsertDynamic => gives(VECTOR, &[RESULT, SCALAR.like_result(COMPONENT), INT]),
    VectorShuffle => gives(VECTOR, &[VECTOR.like_result(COMPONENT); 2]).and(shuffle),
    CompositeConstruct => custom(construct),
    CompositeConstructReplicateEXT => custom(replicate),
    CompositeExtract => custom(|cx, site| selected(cx, site, 0, site.result)),
    CompositeInsert => action(&[ANY, RESULT]).and(|cx, site| selected(cx, site, 1, site.ty(0))),
    CopyObject => action(&[RESULT]).and(not_void),
    CopyLogical => custom(copy_logical),
    Transpose
        => gives(ANY.shaped(Shape::Matrix), &[ANY.shaped(Shape::Matrix).like_result(COMPONENT)])
        .and(transpose),
    Undef | PoisonKHR => custom(undefined),
}

pub fn not_void(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(site.result.is_object(), "the result of {} must not be void", site.op);
    Ok(())
}

fn undefined(cx: &Context<'_>, site: &Site<'_>) -> Check {
    not_void(cx, site)?;
    computable(cx, site)
}

fn shuffle(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        site.result.may_count(site.len() - 2),
        "OpVectorShuffle must name as many components as its result has"
    );

    // A count of 0 is yet to be specialized, so then any component may exist.
    let first = site.ty(0).count;
    let second = site.ty(1).count;
    let total = if first == 0 || second == 0 { u32::MAX } else { first.saturating_add(second) };
    // The component 0xFFFFFFFF stands for an undefined one.
    let is_within =
        site.words[2..].iter().all(|&component| component < total || component == u32::MAX);
    ensure!(is_within, "OpVectorShuffle names a component beyond the {total} of its operands");
    Ok(())
}

fn construct(cx: &Context<'_>, site: &Site<'_>) -> Check {
    computable(cx, site)?;
    if site.result.shape != Shape::Vector {
        return constituents(cx, site);
    }

    // A vector is made from scalars and shorter vectors, whose components add up.
    ensure!(
        site.len() >= 2
            || site.result.op == Op::TypeVectorIdEXT
            || cx.has(Capability::LongVectorEXT),
        "a vector needs at least two constituents"
    );

    let mut total = 0;
    let mut is_known = true;
    for id in site.ids(0) {
        let part = cx.type_of(id);
        let is_component = part.id == site.result.element
            || (part.shape == Shape::Vector && part.element == site.result.element);
        ensure!(
            is_component,
            "{id} must be a scalar or a vector of the component type {}",
            site.result.element
        );
        total += if part.shape == Shape::Vector { part.count as usize } else { 1 };
        is_known &= part.shape != Shape::Vector || part.count != 0;
    }

    ensure!(
        !is_known || site.result.may_count(total),
        "the constituents have {total} components, but the result has {}",
        site.result.count
    );
    Ok(())
}

fn is_composite(ty: &Type) -> bool {
    matches!(ty.shape, Shape::Vector | Shape::Matrix | Shape::Cooperative)
        || is!(ty.op, Op: TypeArray | TypeStruct)
}

/// Checks that there is one operand for each part of the result, with that part's type.
pub fn constituents(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let result = site.result;
    ensure!(is_composite(result), "the result of {} must be a composite", site.op);
    // SPV_INTEL_long_composites: the rest of the constituents are in the next instruction.
    let is_continued = is!(site.neighbour(1), Op: ConstantCompositeContinuedINTEL
        | SpecConstantCompositeContinuedINTEL | CompositeConstructContinuedINTEL);
    if is_continued {
        return Ok(());
    }

    // A cooperative matrix is filled with one value.
    let count = if result.shape == Shape::Cooperative { 1 } else { result.count as usize };
    let is_open = count == 0 && result.op != Op::TypeStruct;
    ensure!(
        is_open || count == site.len(),
        "there are {} constituents, but {} needs {count}",
        site.len(),
        result.id
    );
    let declaration = cx.declaration(result);
    for (index, id) in (0..).zip(site.ids(0)) {
        let part = declaration.part(index).unwrap_or_default();
        ensure!(cx.type_of(id).id == part, "the constituent {id} must have the type {part}");
    }
    Ok(())
}

/// SPV_EXT_replicated_composites.
pub fn replicate(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let result = site.result;
    let value = site.ty(0).id;
    ensure!(
        is_composite(result) || result.op == Op::TypeTensorARM,
        "the result of {} must be a composite",
        site.op
    );
    cx.spend(cx.members(result).len())?;

    let fits = match result.op {
        Op::TypeStruct => cx.members(result).all(|member| member.id == value),
        Op::TypeTensorARM => result.element == value || result.element == site.ty(0).element,
        _ => result.element == value,
    };
    ensure!(fits, "the value of {} must have the type of each part of its result", site.op);
    computable(cx, site)
}

/// Follows the literal indexes after the composite, and compares the type that they reach.
fn selected(cx: &Context<'_>, site: &Site<'_>, composite: usize, expected: &Type) -> Check {
    let indexes = site.words.get(composite + 1..).unwrap_or_default();
    ensure!(
        (1..=MAX_INDEXES).contains(&indexes.len()),
        "{} must have from 1 to {MAX_INDEXES} indexes",
        site.op
    );

    let mut ty = site.ty(composite);
    for &index in indexes {
        ensure!(
            is_composite(ty) || ty.op == Op::TypeRuntimeArray,
            "there are indexes left at {}, which is no composite",
            ty.id
        );
        // A length that is not known allows any index.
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

fn transpose(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let from = site.ty(0);
    let to = site.result;
    let is_swapped = from.count == cx.element(to).count && to.count == cx.element(from).count;
    ensure!(
        is_swapped,
        "the result of OpTranspose must have the operand's rows as columns and its columns as rows"
    );
    Ok(())
}

fn copy_logical(cx: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(site.result.id != site.ty(0).id, "OpCopyLogical must change the type");

    // A mismatch ends the validation, so the pairs that an earlier copy has seen do match.
    let seen = &mut cx.copied_types.borrow_mut();
    ensure!(
        match_unseen(cx, [site.result, site.ty(0)], &|_, _| true, seen)?,
        "the types of OpCopyLogical must match logically"
    );
    Ok(())
}

/// Whether two types have the same arrays and structures over the same leaves (SPIR-V 3.3.12,
/// OpCopyLogical). Each pair of those arrays and structures must also `agree`.
pub fn match_logically(
    cx: &Context<'_>,
    a: &Type,
    b: &Type,
    agree: &dyn Fn(&Type, &Type) -> bool,
) -> Check<bool> {
    match_unseen(cx, [a, b], agree, &mut FxHashSet::default())
}

/// Like [`match_logically`], but takes the pairs that are already `seen` to match.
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
        cx.spend(8 * (1 + cx.members(a).len() + cx.decorations.of(b.id).len()))?;
        if !agree(a, b) {
            return Ok(false);
        }

        match (cx.declaration(a), cx.declaration(b)) {
            (Declaration::Array { length, .. }, Declaration::Array { length: other, .. })
                if length == other =>
            {
                pending.push((cx.element(a), cx.element(b)))
            }
            (Declaration::Struct { .. }, Declaration::Struct { .. }) if a.count == b.count => {
                pending.extend(cx.members(a).zip(cx.members(b)))
            }
            _ => return Ok(false),
        }
    }
    Ok(true)
}
