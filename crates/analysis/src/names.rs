//! The debug names of ids and members (SPIR-V 3.3.2, `OpName` and `OpMemberName`).

use rustc_hash::FxHashMap;
use spirant_spirv::{Id, Module, Op, string_from_words};

/// What `OpName` and `OpMemberName` say. Of two names for one thing, the later counts.
#[derive(Default)]
pub struct DebugNames<'a> {
    /// The words of each name, by id and member.
    words: FxHashMap<(Id, Option<u32>), &'a [u32]>,
}

impl<'a> DebugNames<'a> {
    /// Reads the names that come before a module's first function.
    pub fn read(module: &'a Module<'_>) -> DebugNames<'a> {
        let mut words = FxHashMap::default();
        for instruction in module.declarations() {
            let (target, name) = match (instruction.op(), instruction.arguments()) {
                (Op::Name, [id, name @ ..]) => ((Id(*id), None), name),
                (Op::MemberName, [id, member, name @ ..]) => ((Id(*id), Some(*member)), name),
                _ => continue,
            };
            words.insert(target, name);
        }
        DebugNames { words }
    }

    /// The name of an id, or an empty string.
    pub fn of(&self, id: Id) -> String {
        self.text(id, None)
    }

    /// The name of a structure's member, or an empty string.
    pub fn of_member(&self, structure: Id, member: u32) -> String {
        self.text(structure, Some(member))
    }

    fn text(&self, id: Id, member: Option<u32>) -> String {
        self.words.get(&(id, member)).map_or_else(String::new, |words| string_from_words(words))
    }
}
