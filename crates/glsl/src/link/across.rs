//! Automatic bindings and locations that agree among the stages of a program, as the linker of an
//! OpenGL driver gives them.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_syntax::{Interner, Stage};

use super::compare::Side;
use super::mapping::{map_bindings, map_locations};
use super::{accesses, stages};
use crate::Options;
use crate::ir::*;

/// A stage that is being mapped.
pub struct Mapped<'a> {
    pub program: &'a mut Program,
    pub names: &'a Interner,
    pub options: &'a Options,
}

/// The declarations of one thing, each with the position of its stage.
type Group = Vec<(usize, VarId)>;

/// Maps one stage after another, and hands each number on to the stages that share the name.
#[cold]
pub fn map_across_stages(stages: &mut [Mapped<'_>]) {
    let groups = groups(stages);
    for index in 0..stages.len() {
        share(stages, &groups);

        let (before, rest) = stages.split_at_mut(index);
        let Some((Mapped { program, options, .. }, after)) = rest.split_first_mut() else { return };
        let others: Vec<&Program> =
            before.iter().chain(&*after).map(|stage| &*stage.program).collect();
        if options.maps_locations() {
            map_locations(program, &others, options);
        }
        if options.auto_bindings {
            let live: FxHashSet<VarId> =
                accesses(program, options).into_iter().map(|(id, _)| id).collect();
            for (id, binding) in map_bindings(program, &others, options, |id| live.contains(&id)) {
                program[id].qualifiers.layout.set(Key::Binding, binding);
            }
        }
    }
    share(stages, &groups);
}

/// The uniforms and buffers of one name, and each output with the input of its name.
fn groups(stages: &[Mapped<'_>]) -> Vec<Group> {
    let kinds: Vec<Stage> = stages.iter().map(|stage| stage.program.stage).collect();
    let pipeline = stages::pipeline(&kinds);

    let mut groups: FxHashMap<_, Group> = FxHashMap::default();
    for (index, stage) in stages.iter().enumerate() {
        let side = Side { program: stage.program, names: stage.names };
        let step = pipeline.iter().position(|&own| own == index);
        for &id in &side.program.globals {
            let variable = &side.program[id];
            // Which stage of the pipeline receives it. All stages see a resource.
            let receiver = match (variable.qualifiers.storage, step) {
                (Storage::Uniform | Storage::Buffer, _) => None,
                (Storage::In, Some(step)) => Some(step),
                (Storage::Out, Some(step)) => Some(step + 1),
                _ => continue,
            };
            if let Some(name) = side.interface_name(variable) {
                groups.entry((name, receiver)).or_default().push((index, id));
            }
        }
    }
    // No variable is in two groups, so their order has no effect.
    groups.into_values().collect()
}

/// Gives each declaration the numbers that it lacks and another of its group has.
fn share(stages: &mut [Mapped<'_>], groups: &[Group]) {
    for group in groups {
        for key in [Key::Set, Key::Binding, Key::Location] {
            let given = |&(index, id): &(usize, VarId)| {
                stages[index].program[id].qualifiers.layout.get(key)
            };
            let Some(number) = group.iter().find_map(given) else { continue };
            for &(index, id) in group {
                let layout = &mut stages[index].program[id].qualifiers.layout;
                if !layout.has(key) {
                    layout.set(key, number);
                }
            }
        }
    }
}
