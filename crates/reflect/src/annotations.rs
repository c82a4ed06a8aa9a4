//! The names and decorations of ids and members.

use rustc_hash::FxHashMap;
use spirant_spirv::{Decoration, Id, Instruction, Module, Op};

/// An id, or one member of it.
pub type Target = (Id, Option<u32>);

#[derive(Default)]
pub struct Annotations<'a> {
    names: FxHashMap<Target, Instruction<'a>>,
    /// The first parameter, or 0.
    values: FxHashMap<(Target, Decoration), u32>,
    groups: FxHashMap<Target, Vec<Id>>,
}

impl<'a> Annotations<'a> {
    pub fn read(module: &'a Module<'_>) -> Annotations<'a> {
        let mut all = Annotations::default();
        for it in module.instructions().take_while(|instruction| instruction.op() != Op::Function) {
            let whole = (it.id(1), None);
            let member = (it.id(1), Some(it.word(2)));
            match it.op() {
                Op::Name => _ = all.names.insert(whole, it),
                Op::MemberName => _ = all.names.insert(member, it),
                Op::Decorate => _ = all.values.insert((whole, Decoration(it.word(2))), it.word(3)),
                Op::MemberDecorate => {
                    _ = all.values.insert((member, Decoration(it.word(3))), it.word(4))
                }
                op @ (Op::GroupDecorate | Op::GroupMemberDecorate) => {
                    for target in it
                        .words()
                        .get(2..)
                        .unwrap_or_default()
                        .chunks(if op == Op::GroupDecorate { 1 } else { 2 })
                    {
                        all.groups
                            .entry((Id(target[0]), target.get(1).copied()))
                            .or_default()
                            .push(it.id(1));
                    }
                }
                _ => {}
            }
        }
        all
    }

    pub fn name(&self, target: Target) -> String {
        self.names
            .get(&target)
            .map_or_else(String::new, |it| it.string(if target.1.is_some() { 3 } else { 2 }))
    }

    pub fn value(&self, target: Target, kind: Decoration) -> Option<u32> {
        let through_group = || {
            self.groups
                .get(&target)?
                .iter()
                .find_map(|&group| self.values.get(&((group, None), kind)))
        };
        self.values.get(&(target, kind)).or_else(through_group).copied()
    }

    pub fn has(&self, target: Target, kind: Decoration) -> bool {
        self.value(target, kind).is_some()
    }
}
