//! What a library leaves to the other files of its stage.

use rustc_hash::FxHashMap;
use spirant_spirv::file_facts::Declaration;

use super::{Key, Program, VarId};

/// The state of a program before linking gives it sizes, locations, bindings and strides of its own
/// choice.
#[derive(Default)]
pub struct AsDeclared {
    /// Only with the fields that tell what is declared and what is not.
    pub globals: FxHashMap<VarId, Declaration>,
    pub feedback_strides: Vec<(u32, u32)>,
}

impl AsDeclared {
    #[cold]
    pub fn of(program: &Program) -> Self {
        let mut globals = FxHashMap::default();
        for &id in &program.globals {
            let variable = &program[id];
            let layout = &variable.qualifiers.layout;
            let members = program.members_of(variable);
            let unsized_members =
                (0..).zip(members).filter(|(_, member)| program.types.is_unsized(member.ty));
            let declaration = Declaration {
                has_location: layout.has(Key::Location),
                has_binding: layout.has(Key::Binding),
                has_set: layout.has(Key::Set),
                is_unsized: program.types.is_unsized(variable.ty),
                unsized_members: unsized_members.map(|(index, _)| index).collect(),
                ..Declaration::default()
            };
            globals.insert(id, declaration);
        }
        Self { globals, feedback_strides: program.feedback_strides.clone() }
    }
}
