//! The decorations of each id and member, with groups expanded.

use spirant_spirv::{BuiltIn, Decoration, Id, Instruction, Op};

use super::{Context, Marks, Type};
use crate::fault::Check;

/// One decoration of an id or of a structure's member.
#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub target: Id,
    pub member: Option<u32>,
    pub kind: Decoration,
    pub parameters: &'a [u32],
}

impl<'a> Applied<'a> {
    /// What an instruction of the `OpDecorate` or `OpMemberDecorate` families states.
    pub fn stated_by(it: Instruction<'a>) -> Option<Applied<'a>> {
        let (member, start) = match it.op() {
            Op::Decorate | Op::DecorateId | Op::DecorateString => (None, 2),
            Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString => {
                (Some(it.word(2)), 3)
            }
            _ => return None,
        };
        let (&kind, parameters) = it.words().get(start..)?.split_first()?;
        Some(Applied { target: it.id(1), member, kind: Decoration(kind), parameters })
    }

    /// The first parameter.
    pub fn value(&self) -> u32 {
        self.parameters.first().copied().unwrap_or(0)
    }

    pub fn key(&self) -> (Id, Option<u32>, Decoration) {
        (self.target, self.member, self.kind)
    }
}

/// The member under which a decoration of an id or of any of its members is also filed.
const ANYWHERE: Option<u32> = Some(u32::MAX);

pub fn index(cx: &mut Context<'_>) -> Check {
    cx.decorations.sort_by_key(Applied::key);
    if cx.opcodes.get(Op::DecorationGroup).is_some() {
        expand_groups(cx)?;
    }
    cx.decoration_values =
        cx.decorations.iter().map(|applied| (applied.key(), applied.value())).collect();
    for applied in &cx.decorations {
        cx.defs[applied.target].marks |= Marks::DECORATED;
        cx.decoration_values.insert((applied.target, ANYWHERE, applied.kind), 0);
    }
    Ok(())
}

fn expand_groups(cx: &mut Context<'_>) -> Check {
    let is_group = |applied: &Applied<'_>| cx.op(applied.target) == Op::DecorationGroup;
    let (grouped, mut all): (Vec<_>, Vec<_>) = cx.decorations.iter().copied().partition(is_group);

    for it in cx
        .module
        .instructions()
        .filter(|instruction| is!(instruction.op(), Op: GroupDecorate | GroupMemberDecorate))
    {
        let stride = if it.op() == Op::GroupDecorate { 1 } else { 2 };
        for target in it.words().get(2..).unwrap_or_default().chunks(stride) {
            let retarget = |applied: &_| Applied {
                target: Id(target[0]),
                member: target.get(1).copied(),
                ..*applied
            };
            let members = of_target(&grouped, it.id(1));
            // Each copy takes memory as well as time.
            cx.spend(members.len() * 64)?;
            all.extend(members.iter().map(retarget));
        }
    }
    all.sort_by_key(Applied::key);
    cx.decorations = all;
    Ok(())
}

fn of_target<'s, 'a>(sorted: &'s [Applied<'a>], id: Id) -> &'s [Applied<'a>] {
    let rest = &sorted[sorted.partition_point(|applied| applied.target < id)..];
    &rest[..rest.partition_point(|applied| applied.target == id)]
}

impl<'a> Context<'a> {
    /// The decorations of an id, then those of its members.
    #[inline]
    pub fn decorations_of(&self, id: Id) -> &[Applied<'a>] {
        if self.defs[id].marks.any(Marks::DECORATED) {
            of_target(&self.decorations, id)
        } else {
            &[]
        }
    }

    /// The first parameter of a decoration, or 0 if it has none.
    #[inline]
    pub fn decoration_at(&self, id: Id, member: Option<u32>, kind: Decoration) -> Option<u32> {
        if !self.defs[id].marks.any(Marks::DECORATED) {
            return None;
        }
        self.decoration_values.get(&(id, member, kind)).copied()
    }

    #[inline]
    pub fn decoration(&self, id: Id, kind: Decoration) -> Option<u32> {
        self.decoration_at(id, None, kind)
    }

    #[inline]
    pub fn is_decorated(&self, id: Id, kind: Decoration) -> bool {
        self.decoration(id, kind).is_some()
    }

    /// Whether an id or any of its members has a decoration.
    pub fn is_decorated_anywhere(&self, id: Id, kind: Decoration) -> bool {
        self.decoration_at(id, ANYWHERE, kind).is_some()
    }

    pub fn built_in(&self, id: Id) -> Option<BuiltIn> {
        self.decoration(id, Decoration::BuiltIn).map(BuiltIn)
    }

    /// Whether a type is a structure decorated with `Block` or `BufferBlock`.
    pub fn is_block(&self, ty: &Type) -> bool {
        self.is_decorated(ty.id, Decoration::Block)
            || self.is_decorated(ty.id, Decoration::BufferBlock)
    }
}
