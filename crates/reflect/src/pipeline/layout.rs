//! Merges descriptors, push constants and specialization constants.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{
    LayoutBinding, PipelineConstant, PipelineError, PipelineModule, PushConstantRange, Seen,
    SetLayout, StageFlags, blocks,
};
use crate::interface::VariableKind as Kind;
use crate::types::{Base, Length};

pub(super) fn sets(variables: &[Seen<'_>]) -> Result<Vec<SetLayout>, PipelineError> {
    let mut places: BTreeMap<(u32, u32), Vec<Seen<'_>>> = BTreeMap::new();
    for seen in variables.iter().filter(|seen| seen.variable.kind.descriptor_type().is_some()) {
        // A resource without a binding is reached through a heap, or belongs to OpenGL.
        if let Some(binding) = seen.variable.binding {
            places.entry((seen.variable.set.unwrap_or(0), binding)).or_default().push(*seen);
        }
    }

    let mut sets: Vec<SetLayout> = Vec::new();
    for ((set, binding), declared) in places {
        let subject = format!("set {set}, binding {binding}");
        let merged = merge_binding(binding, &declared, &subject)
            .or_else(|_| merge_binding(binding, &only_used(&declared), &subject))?;
        match sets.last_mut() {
            Some(last) if last.set == set => last.bindings.push(merged),
            _ => sets.push(SetLayout { set, bindings: vec![merged] }),
        }
    }
    Ok(sets)
}

/// Vulkan looks only at what is statically used. So where declarations disagree, one that nothing
/// uses gives way to one that is used.
fn only_used<'a>(declared: &[Seen<'a>]) -> Vec<Seen<'a>> {
    let used: Vec<Seen<'_>> = declared.iter().copied().filter(Seen::is_used).collect();
    if used.is_empty() { declared.into() } else { used }
}

fn merge_binding(
    binding: u32,
    declared: &[Seen<'_>],
    subject: &str,
) -> Result<LayoutBinding, PipelineError> {
    let first = &declared[0];
    let mut kind = first.variable.kind;
    for seen in declared {
        kind = common_kind(kind, seen.variable.kind, first, seen)
            .ok_or_else(|| different_descriptors(subject, first, seen))?;
    }
    for (one, other) in pairs(declared) {
        if !is_same_view(one, other) {
            return Err(different_descriptors(subject, one, other));
        }
        blocks::check(one, other, &format!("the block at {subject}"))?;
    }

    // The longest array comes first, and a runtime array is longer than any.
    let mut counted = Vec::new();
    for seen in declared {
        counted.push((descriptor_count(seen)?, seen.declaration));
    }
    counted.sort_by_key(|&(count, _)| Reverse(count.map_or(u64::MAX, u64::from)));
    Ok(LayoutBinding {
        binding,
        kind,
        count: counted[0].0,
        stages: declared.iter().map(|seen| seen.stages).collect(),
        declarations: counted.into_iter().map(|(_, declaration)| declaration).collect(),
    })
}

/// The descriptor type that serves both. A combined image sampler also serves a texture and a
/// sampler (Vulkan, Descriptor Set Interface). Only within one module do those two alone make one:
/// across stages they are far more likely a mistake.
fn common_kind(so_far: Kind, own: Kind, first: &Seen<'_>, seen: &Seen<'_>) -> Option<Kind> {
    let is_half = |kind| matches!(kind, Kind::Sampler | Kind::SampledImage);
    let is_one_module = first.declaration.module == seen.declaration.module;
    match (so_far, own) {
        _ if so_far == own => Some(own),
        (Kind::CombinedImageSampler, half) | (half, Kind::CombinedImageSampler) => {
            is_half(half).then_some(Kind::CombinedImageSampler)
        }
        _ => {
            (is_half(so_far) && is_half(own) && is_one_module).then_some(Kind::CombinedImageSampler)
        }
    }
}

/// Whether one image view can serve both variables.
fn is_same_view(one: &Seen<'_>, other: &Seen<'_>) -> bool {
    let view = |seen: &Seen<'_>| match seen.variable.ty.base {
        Base::Image(image) => {
            Some((image.scalar, image.dim, image.is_arrayed, image.is_multisampled))
        }
        _ => None,
    };
    view(one).zip(view(other)).is_none_or(|(one, other)| one == other)
}

fn different_descriptors(subject: &str, one: &Seen<'_>, other: &Seen<'_>) -> PipelineError {
    let side = |seen: &Seen<'_>| {
        format!("the {} {}", seen.variable.kind.name().replace('_', " "), seen.quoted())
    };
    PipelineError::disagreement(subject, [(one.module, side(one)), (other.module, side(other))])
}

/// The pairs of declarations that must agree. A stage that declares one binding twice reads it in
/// several ways on purpose, and takes no part.
fn pairs<'s, 'a>(declared: &'s [Seen<'a>]) -> impl Iterator<Item = (&'s Seen<'a>, &'s Seen<'a>)> {
    let keys = |seen: &Seen<'_>| {
        let module = seen.declaration.module;
        seen.stages.models().map(move |model| (module, model))
    };
    let mut counts: FxHashMap<_, usize> = FxHashMap::default();
    for key in declared.iter().flat_map(keys) {
        *counts.entry(key).or_default() += 1;
    }

    let lone: Vec<_> =
        declared.iter().filter(|seen| keys(seen).all(|key| counts[&key] == 1)).collect();
    let count = lone.len();
    let positions = (0..count).flat_map(|second| (0..second).map(move |first| (first, second)));
    positions.map(move |(first, second)| (lone[first], lone[second]))
}

fn descriptor_count(seen: &Seen<'_>) -> Result<Option<u32>, PipelineError> {
    if seen.variable.ty.array.contains(&Length::Unbounded) {
        return Ok(None);
    }
    let count = seen.variable.count().and_then(|count| u32::try_from(count).ok());
    count.map(Some).ok_or_else(|| {
        let cause =
            format!("the number of descriptors of {} is unknown or too large", seen.quoted());
        PipelineError::alone(seen.module, &cause)
    })
}

pub(super) fn push_constant_ranges(
    variables: &[Seen<'_>],
) -> Result<Vec<PushConstantRange>, PipelineError> {
    let check = |declared: &[Seen<'_>]| {
        pairs(declared).try_for_each(|(one, other)| blocks::check(one, other, "the push constants"))
    };
    let mut declared: Vec<Seen<'_>> =
        variables.iter().copied().filter(|seen| seen.variable.kind == Kind::PushConstant).collect();
    if check(&declared).is_err() {
        declared = only_used(&declared);
        check(&declared)?;
    }

    // A stage may be in only one range (VUID-VkPipelineLayoutCreateInfo-pPushConstantRanges-00292).
    let mut spans: BTreeMap<StageFlags, (u32, u32)> = BTreeMap::new();
    for seen in &declared {
        let Some((start, end)) = span(seen)? else { continue };
        for stage in seen.stages.models().map(StageFlags::of) {
            let all = spans.entry(stage).or_insert((start, end));
            *all = (all.0.min(start), all.1.max(end));
        }
    }
    let mut ranges: BTreeMap<(u32, u32), StageFlags> = BTreeMap::new();
    for (stage, span) in spans {
        *ranges.entry(span).or_default() |= stage;
    }

    let range = |((offset, end), stages): ((u32, u32), StageFlags)| {
        let blocks = declared.iter().filter(|seen| seen.stages.0 & stages.0 != 0);
        let declarations = blocks.map(|seen| seen.declaration).collect();
        PushConstantRange { stages, offset, size: end - offset, declarations }
    };
    Ok(ranges.into_iter().map(range).collect())
}

/// From the first member of a block to the end of its last, widened to multiples of 4.
fn span(seen: &Seen<'_>) -> Result<Option<(u32, u32)>, PipelineError> {
    let Some(block) = seen.module.reflection.structure(&seen.variable.ty) else { return Ok(None) };
    let start = block.members.iter().filter_map(|member| member.offset).min();
    let Some((start, size)) = start.zip(block.size) else { return Ok(None) };

    let end = u32::try_from(size).ok().and_then(|size| size.checked_next_multiple_of(4));
    let too_large = || PipelineError::alone(seen.module, "its push constants take 4 GiB or more");
    let span = (start / 4 * 4, end.ok_or_else(too_large)?);
    Ok(Some(span).filter(|(start, end)| start < end))
}

/// Each stage has its own `VkSpecializationInfo`, so two may use one number for different things.
pub(super) fn constants(modules: &[PipelineModule]) -> Vec<PipelineConstant> {
    let mut merged: Vec<PipelineConstant> = Vec::new();
    let mut positions = FxHashMap::default();
    for module in modules {
        let stages = module.stages();
        for constant in &module.reflection.specialization_constants {
            let default = constant.default.to_string();
            let key = (constant.constant_id, &constant.name, constant.ty, default);
            let position = *positions.entry(key).or_insert_with(|| {
                merged.push(PipelineConstant { constant: constant.clone(), stages });
                merged.len() - 1
            });
            merged[position].stages |= stages;
        }
    }
    merged.sort_by_key(|merged| merged.constant.constant_id);
    merged
}
