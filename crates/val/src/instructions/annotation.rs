//! Debug instructions and decorations as they are written. `whole::decorations` checks what they are applied to.

use rustc_hash::FxHashSet;

use crate::prelude::*;

rules! { Op:
    SourceContinued => custom(continued),
    MemberName => custom(|cx, it| member(cx, it.id(0), it.word(1))),
    Line => custom(line),
    Decorate | DecorateId | DecorateString | MemberDecorate | MemberDecorateIdEXT | MemberDecorateString => custom(decorate),
    GroupDecorate | GroupMemberDecorate => custom(group),
}

fn continued(_: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(is!(it.neighbour(-1), Op: Source | SourceContinued), "OpSourceContinued must follow OpSource or another of its kind");
    Ok(())
}

fn member(cx: &Context<'_>, structure: Id, index: u32) -> Check {
    let ty = cx.ty(structure);
    ensure!(ty.op == Op::TypeStruct, "{structure} must be a structure type");
    ensure!(index < ty.count, "the index {index} is beyond the {} members of {structure}", ty.count);
    Ok(())
}

fn line(cx: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(cx.op(it.id(0)) == Op::String, "the file of OpLine must be an OpString");
    Ok(())
}

fn group(cx: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(cx.op(it.id(0)) == Op::DecorationGroup, "{} must be a decoration group", it.id(0));
    if it.op == Op::GroupMemberDecorate {
        return it.words[1..].as_chunks().0.iter().try_for_each(|&[structure, index]| member(cx, Id(structure), index));
    }
    let mut seen = FxHashSet::default();
    for target in it.ids(1) {
        ensure!(cx.op(target) != Op::DecorationGroup, "a group must not be applied to the group {target}");
        ensure!(seen.insert(target), "the target {target} is listed twice");
    }
    Ok(())
}

fn decorate(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let Some(applied) = Applied::stated_by(it.instruction) else { return Ok(()) };
    let (kind, target) = (applied.kind, applied.target);
    let parameters = cx.module.grammar().kind(KindId::Decoration).enumerant(kind.0).map_or(&[][..], |it| it.parameters());
    let takes_ids = parameters.iter().any(|parameter| parameter.class == OperandClass::IdRef);
    let has_ids = is!(it.op, Op: DecorateId | MemberDecorateIdEXT);
    ensure!(takes_ids == has_ids, "a decoration is written with OpDecorateId or OpMemberDecorateIdEXT if, and only if, it takes ids");
    if has_ids {
        ensure!(cx.op(target) != Op::DecorationGroup, "a group must not have a decoration that takes ids");
        let is_early = |&id: &u32| cx.defs[Id(id)].position < cx.defs[target].position;
        ensure!(applied.parameters.iter().all(is_early), "the ids of a decoration must be defined before its target");
    }
    vulkan!(cx, "GLSLShared-04669", !is!(kind, Decoration: GLSLShared | GLSLPacked), "Vulkan has no decoration {kind}");
    if kind == Decoration::UniformId {
        it.expect(2, EXECUTION_SCOPE)?;
    }
    if kind == Decoration::FPRoundingMode && cx.is_vulkan {
        ensure!(cx.features.stores_16_bits(), "in Vulkan, FPRoundingMode needs a capability for 16-bit storage");
    }
    match applied.member {
        Some(index) => member(cx, target, index),
        None => Ok(()),
    }
}
