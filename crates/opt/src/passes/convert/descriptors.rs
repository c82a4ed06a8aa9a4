//! Replaces arrays and structures of resources with a variable for each resource.

use rustc_hash::FxHashMap;
use spirant_analysis::Type;
use spirant_spirv::{Decoration, Op};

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

#[derive(Default)]
struct Splitter {
    /// The types that are taken apart.
    dissolved: IdSet,
    /// How many bindings a type takes, if that is not one.
    sizes: SideTable<u64>,
    /// By a structure and a member, how many bindings come before that.
    offsets: FxHashMap<(Id, u32), u64>,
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
                // A specialization constant leaves the number of resources open.
                let Some(length) = program.index_value(length) else { return };
                self.sizes.set(ty, self.size(element).saturating_mul(length.into()));
                which != Aggregates::Structures || self.dissolved.contains(element)
            }
            Type::Struct { .. } if !is_buffer(program, ty) => {
                let mut size = 0_u64;
                for (index, member) in (0..).zip(program.ids(ty)) {
                    self.offsets.insert((ty, index), size);
                    size = size.saturating_add(self.size(member));
                }
                self.sizes.set(ty, size);
                which != Aggregates::Arrays
            }
            _ => false,
        };
        if is_split {
            self.dissolved.insert(ty);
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
        let is_member = program[outer].op == Op::TypeStruct;
        let suffix = match is_member.then(|| member_name(program, outer, index)) {
            Some(member) => format!(".{member}"),
            None => format!("[{index}]"),
        };
        let part = variables::part_of(program, whole, inner, &suffix);
        if !self.dissolved.contains(inner) {
            program.globals.push(part);
        }
        if is_member {
            inherit_member_decorations(program, part, outer, index);
        }

        let first = program.decoration(whole, Decoration::Binding).unwrap_or(0);
        let in_array = self.size(inner).saturating_mul(index.into());
        let offset = self.offsets.get(&(outer, index)).copied().unwrap_or(in_array);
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

/// The name of a member, or else its number.
fn member_name(program: &Program, structure: Id, index: u32) -> String {
    let mut names = program.notes(program[structure].names).iter();
    match names.find(|&&note| program.find(note, OpMemberName::MEMBER) == Some(index)) {
        Some(&note) => program.text(note, OpMemberName::NAME),
        None => index.to_string(),
    }
}

fn inherit_member_decorations(program: &mut Program, variable: Id, structure: Id, index: u32) {
    for note in Ids::from_slice(program.decorations(structure)) {
        let (member, decoration) = program.decoration_of(note);
        if member == Some(index) && program[note].op == Op::MemberDecorate {
            let parameters: Vec<u32> =
                program.literals(note, OpMemberDecorate::PARAMETERS).collect();
            program.set_decoration(variable, decoration, &parameters);
        }
    }
}
