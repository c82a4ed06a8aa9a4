//! Replaces arrays and structures of resources with a variable for each resource.

use rustc_hash::FxHashMap;
use spirant_analysis::Type;
use spirant_spirv::Decoration;

use super::bindings::{binding_of, set_binding};
use super::code::{Emitter, refuse};
use super::paths::{self, Path, Shape};
use super::variables::{self, MAX_VARIABLES};
use crate::error::Result;
use crate::ir::operands::*;
use crate::ir::{Id, IdSet, Ids, Program, SideTable};

/// Which variables are split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aggregates {
    /// Arrays of resources.
    Arrays,
    /// Structures of resources, and the arrays of those.
    Structures,
    /// Both.
    All,
}

#[derive(Clone, Default)]
struct Member {
    /// How many bindings come before it.
    offset: u64,
    /// Its name and its decorations.
    notes: Ids,
}

#[derive(Default)]
struct Splitter {
    /// The types that are taken apart.
    dissolved: IdSet,
    /// How many bindings a type takes, if that is not one.
    sizes: SideTable<u64>,
    /// By a structure and an index.
    members: FxHashMap<(Id, u32), Member>,
    /// The variable for each part of another. One that is split in turn is in no list.
    parts: FxHashMap<(Id, u32), Id>,
}

/// With `keeps_unused`, a resource that nothing uses gets a variable too.
pub fn run(program: &mut Program, which: Aggregates, keeps_unused: bool) -> Result<()> {
    let mut splitter = Splitter::default();
    let mut variables = Vec::new();
    for &inst in &program.globals {
        splitter.learn(program, inst, which);
        let held = program.pointee(inst);
        if splitter.dissolved.contains(held) && binding_of(program, inst).is_some() {
            variables.push((inst, held));
        }
    }
    if variables.is_empty() {
        return Ok(());
    }
    paths::follow(program, &variables, &mut splitter)?;

    let old: Vec<Id> = variables.iter().map(|&(variable, _)| variable).collect();
    if keeps_unused {
        for &variable in &old {
            splitter.leaves(program, variable)?;
        }
    }
    variables::retire(program, &old, |program, variable| splitter.leaves(program, variable))
}

impl Splitter {
    /// Takes note of a global if it is an array or a structure of resources.
    fn learn(&mut self, program: &Program, ty: Id, which: Aggregates) {
        let is_split = match program.decode_type(ty) {
            Type::Array { element, length } => {
                let count = program.default_word(length).unwrap_or(1);
                self.sizes.set(ty, self.size(element).saturating_mul(count.into()));
                // A specialization constant leaves the number of resources open.
                program.facts(ty).parts > 0
                    && (which != Aggregates::Structures || self.dissolved.contains(element))
            }
            Type::Struct { .. } if !is_buffer(program, ty) => {
                self.learn_members(program, ty);
                which != Aggregates::Arrays
            }
            _ => false,
        };
        if is_split {
            self.dissolved.insert(ty);
        }
    }

    fn learn_members(&mut self, program: &Program, structure: Id) {
        let mut offset = 0_u64;
        for (index, member) in (0..).zip(program.ids(structure)) {
            self.members.insert((structure, index), Member { offset, notes: Ids::new() });
            offset = offset.saturating_add(self.size(member));
        }
        self.sizes.set(structure, offset);

        let names = program.notes(program.names(structure));
        for &note in names.iter().chain(program.decorations(structure)) {
            let index = program
                .find(note, OpMemberName::MEMBER)
                .or(program.find(note, OpMemberDecorate::MEMBER));
            if let Some(member) = index.and_then(|index| self.members.get_mut(&(structure, index)))
            {
                member.notes.push(note);
            }
        }
    }

    fn size(&self, ty: Id) -> u64 {
        self.sizes.get(ty).unwrap_or(1)
    }

    /// The variable for one element or member of another.
    fn part(&mut self, program: &mut Program, whole: Id, index: u32) -> Result<Id> {
        if let Some(&known) = self.parts.get(&(whole, index)) {
            return Ok(known);
        }
        if self.parts.len() == MAX_VARIABLES {
            return refuse(format!("the resources would need over {MAX_VARIABLES} variables"));
        }

        let outer = program.pointee(whole);
        let inner = program.part_type(outer, index);
        let member = self.members.get(&(outer, index));
        let notes = member.map_or(&[][..], |member| &member.notes);
        let suffix = match notes.iter().find(|&&note| program.is_name(note)) {
            Some(&name) => format!(".{}", program.text(name, OpMemberName::NAME)),
            None if member.is_some() => format!(".{index}"),
            None => format!("[{index}]"),
        };
        let part = variables::part_of(program, whole, inner, &suffix);
        if !self.dissolved.contains(inner) {
            program.globals.push(part);
        }
        for &note in notes {
            if let Some(decoration) = program.find(note, OpMemberDecorate::DECORATION) {
                let parameters: Vec<u32> =
                    program.literals(note, OpMemberDecorate::PARAMETERS).collect();
                program.set_decoration(part, decoration, &parameters);
            }
        }

        let first = program.decoration(whole, Decoration::Binding).unwrap_or(0);
        let in_array = self.size(inner).saturating_mul(index.into());
        let offset = member.map_or(in_array, |member| member.offset);
        set_binding(program, part, offset.saturating_add(first.into()))?;
        self.parts.insert((whole, index), part);
        Ok(part)
    }

    /// The variables of all resources in one that is split, in order of binding.
    fn leaves(&mut self, program: &mut Program, variable: Id) -> Result<Vec<Id>> {
        let mut leaves = Vec::new();
        let mut pending = vec![variable];
        while let Some(whole) = pending.pop() {
            let ty = program.pointee(whole);
            if !self.dissolved.contains(ty) {
                leaves.push(whole);
                continue;
            }
            let first = pending.len();
            for index in 0..program.facts(ty).parts {
                pending.push(self.part(program, whole, index)?);
            }
            pending[first..].reverse();
        }
        Ok(leaves)
    }
}

impl Shape for Splitter {
    const VERB: &str = "split";

    fn dissolves(&self, _: &Program, ty: Id) -> bool {
        self.dissolved.contains(ty)
    }

    fn locate(&mut self, code: &mut Emitter<'_>, path: &Path) -> Result<(Id, Option<Id>)> {
        let program = &mut *code.program;
        let mut variable = path.variable;
        for &step in &path.steps {
            let index = path.fixed_index::<Self>(program, step)?;
            variable = self.part(program, variable, index)?;
        }
        Ok((variable, None))
    }
}

/// Whether a structure is the content of one resource, and not a group of several.
fn is_buffer(program: &Program, structure: Id) -> bool {
    program.decorations(structure).iter().any(|&note| {
        let (_, decoration) = program.decoration_of(note);
        matches!(decoration, Decoration::Offset | Decoration::Block | Decoration::BufferBlock)
    })
}
