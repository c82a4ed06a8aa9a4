//! Finds the inputs that a stage reads, and removes the stores to other outputs from the stage
//! before it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use spirant_spirv::{
    BuiltIn, Decoration, ExecutionMode, ExecutionModel as Stage, Module, Op, StorageClass,
};

use super::{is_arrayed, variables_of};
use crate::error::Result;
use crate::ir::operands::*;
use crate::ir::{Id, Program, SideTable};
use crate::link::sizes::Sizes;
use crate::passes::convert::code::{Fate, all_code, only_stage, refuse, rewrite_code};

/// The built-ins that a stage need not write if the next one does not read them.
const OPTIONAL: [BuiltIn; 3] = [BuiltIn::PointSize, BuiltIn::ClipDistance, BuiltIn::CullDistance];
/// No device has as many locations.
const MAX_LOCATIONS: u32 = 1 << 20;

/// The inputs that a stage reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LiveInputs {
    /// The locations of which it reads any component.
    pub locations: BTreeSet<u32>,
    /// Which of `PointSize`, `ClipDistance` and `CullDistance` it reads. For a fragment shader,
    /// that is all of them, since rasterization does.
    pub built_ins: BTreeSet<BuiltIn>,
}

/// The inputs that a tessellation, geometry or fragment shader reads.
pub fn live_inputs(module: &Module<'_>) -> Result<LiveInputs> {
    let program = Program::from_module(module)?;
    let stages = [
        Stage::TessellationControl,
        Stage::TessellationEvaluation,
        Stage::Geometry,
        Stage::Fragment,
    ];
    let Some(stage) = only_stage(&program).filter(|stage| stages.contains(stage)) else {
        return refuse(
            "only the inputs of a tessellation, geometry or fragment shader can be analysed",
        );
    };

    let mut live = LiveInputs::default();
    if stage == Stage::Fragment {
        live.built_ins.extend(OPTIONAL);
    }
    Places::new(&program, StorageClass::Input, stage).add_reads(&program, &mut live)?;
    Ok(live)
}

pub fn remove_stores(program: &mut Program, live: &LiveInputs) -> Result<()> {
    let stages =
        [Stage::Vertex, Stage::TessellationControl, Stage::TessellationEvaluation, Stage::Geometry];
    let Some(stage) = only_stage(program).filter(|stage| stages.contains(stage)) else {
        return refuse(
            "only a vertex, tessellation or geometry shader can lose its unread outputs",
        );
    };
    // Transform feedback reads outputs too.
    if program
        .execution_modes()
        .any(|mode| program.get(mode, AnyExecutionMode::MODE) == ExecutionMode::Xfb)
    {
        return Ok(());
    }

    // So may the shader itself.
    let places = Places::new(program, StorageClass::Output, stage);
    let mut live = live.clone();
    places.add_reads(program, &mut live)?;
    rewrite_code(program, |code, inst| {
        let pointer = code.program.find(inst, OpStore::POINTER);
        let is_dead = match pointer
            .and_then(|pointer| places.pointers.get(pointer))
            .map(|place| place.slot)
        {
            Some(Slot::Locations(start, end)) => live.locations.range(start..end).next().is_none(),
            Some(Slot::BuiltIn(built_in)) => {
                OPTIONAL.contains(&built_in) && !live.built_ins.contains(&built_in)
            }
            _ => false,
        };
        Ok(if is_dead { Fate::Goes } else { Fate::Stays })
    })
}

/// A part of the interface.
#[derive(Clone, Copy, Default)]
enum Slot {
    /// From the first up to the second.
    Locations(u32, u32),
    BuiltIn(BuiltIn),
    /// A block of built-ins.
    #[default]
    Several,
}

/// What a pointer may point to.
#[derive(Clone, Copy, Default)]
struct Place {
    slot: Slot,
    /// Whether the next index chooses a vertex.
    is_arrayed: bool,
    /// Whether an index was not constant, so that further ones tell nothing.
    is_blurred: bool,
}

struct Places {
    pointers: SideTable<Place>,
    sizes: Sizes,
    /// By a structure and a member, its built-in or its locations. These count from the start of
    /// the structure, unless the flag says that they are absolute.
    members: FxHashMap<(Id, u32), (Slot, bool)>,
}

impl Places {
    fn new(program: &Program, class: StorageClass, stage: Stage) -> Places {
        let sizes = Sizes::new(program);
        let mut places =
            Places { pointers: SideTable::default(), sizes, members: FxHashMap::default() };
        for &ty in program.globals.iter().filter(|&&ty| program[ty].op == Op::TypeStruct) {
            places.lay_out(program, ty);
        }
        for variable in variables_of(program, class) {
            let is_arrayed = is_arrayed(program, variable, stage);
            let held = program.pointee(variable);
            let ty = if is_arrayed { program.part_type(held, 0) } else { held };
            let slot = places.slot_of(program, variable, ty);
            // In an array of blocks whose members have locations, elements are not told apart.
            let is_blurred = program.element_type(ty).is_some()
                && !program.is_decorated(variable, Decoration::Location);
            places.pointers.set(variable, Place { slot, is_arrayed, is_blurred });
        }

        for inst in all_code(program).into_iter().filter(|&inst| is_derived(program, inst)) {
            let mut operands = program.ids(inst);
            let Some(base) = operands.next() else { continue };
            let Some(mut place) = places.pointers.get(base) else { continue };
            let mut ty = program.pointee(base);
            for index in operands.map(|index| program.index_value(index)) {
                place = places.narrowed(program, place, ty, index);
                ty = program.part_type(ty, index.unwrap_or(0));
            }
            places.pointers.set(inst, place);
        }
        places
    }

    fn lay_out(&mut self, program: &Program, structure: Id) {
        let decorations = program.member_decorations(structure);
        let mut next = 0;
        let mut is_absolute = false;
        for (index, member) in (0..).zip(program.ids(structure)) {
            let stated = decorations.get(&(index, Decoration::Location)).copied();
            is_absolute |= stated.is_some();
            let start = stated.unwrap_or(next);
            next = start.saturating_add(self.sizes.of(member).locations);
            let built_in = decorations.get(&(index, Decoration::BuiltIn));
            let slot = built_in
                .map_or(Slot::Locations(start, next), |&value| Slot::BuiltIn(BuiltIn(value)));
            self.members.insert((structure, index), (slot, is_absolute));
        }
    }

    /// All that a variable takes. `ty` is what it holds for one vertex.
    fn slot_of(&self, program: &Program, variable: Id, ty: Id) -> Slot {
        if let Some(built_in) = program.built_in(variable) {
            return Slot::BuiltIn(built_in);
        }
        let size = self.sizes.of(ty).locations;
        let own = program.decoration(variable, Decoration::Location);
        let block = program.without_arrays(ty);
        let members = (0..program.member_count(block)).filter_map(|index| {
            match self.members.get(&(block, index)) {
                Some(&(Slot::Locations(start, end), true)) => Some((start, end)),
                _ => None,
            }
        });
        let ranges =
            own.map(|start| (start, start.saturating_add(size))).into_iter().chain(members);
        match ranges.reduce(|(a, b), (c, d)| (a.min(c), b.max(d))) {
            Some((start, end)) if block != ty && own.is_none() => {
                Slot::Locations(start, end.saturating_add(size))
            }
            Some((start, end)) => Slot::Locations(start, end),
            None => Slot::Several,
        }
    }

    /// The place after one more index, which goes into the type `ty`.
    fn narrowed(&self, program: &Program, place: Place, ty: Id, index: Option<u32>) -> Place {
        if place.is_arrayed || place.is_blurred {
            return Place { is_arrayed: false, ..place };
        }
        let is_in_vector = program[ty].op == Op::TypeVector;
        let Some(index) = index.filter(|_| !is_in_vector) else {
            return Place { is_blurred: true, ..place };
        };

        let size = self.sizes.of(program.part_type(ty, index)).locations;
        let slot = match (place.slot, self.members.get(&(ty, index))) {
            (_, Some(&(slot @ Slot::BuiltIn(_), _) | &(slot, true))) => slot,
            (Slot::Locations(first, _), member) => {
                let offset = match member {
                    Some(&(Slot::Locations(offset, _), _)) => offset,
                    _ => size.saturating_mul(index),
                };
                let start = first.saturating_add(offset);
                Slot::Locations(start, start.saturating_add(size))
            }
            (slot, _) => slot,
        };
        Place { slot, ..place }
    }

    /// Adds what the code does more with than store to.
    fn add_reads(&self, program: &Program, live: &mut LiveInputs) -> Result<()> {
        let mut ranges = Vec::new();
        for inst in all_code(program) {
            if is_derived(program, inst) || program.debug_op(inst).is_some() {
                continue;
            }
            let read = program.ids(inst).skip((program[inst].op == Op::Store).into());
            for place in read.filter_map(|id| self.pointers.get(id)) {
                match place.slot {
                    Slot::Locations(start, end) => ranges.push((start, end)),
                    Slot::BuiltIn(built_in) => {
                        live.built_ins.extend(OPTIONAL.iter().find(|&&known| known == built_in))
                    }
                    Slot::Several => live.built_ins.extend(OPTIONAL),
                }
            }
        }

        ranges.sort_unstable();
        let mut done = 0;
        for (start, end) in ranges {
            if end > MAX_LOCATIONS {
                return refuse(format!("the shader reads a location past {MAX_LOCATIONS}"));
            }
            live.locations.extend(start.max(done)..end);
            done = done.max(end);
        }
        Ok(())
    }
}

/// Whether an instruction makes a pointer of its first operand.
fn is_derived(program: &Program, inst: Id) -> bool {
    program.is_access_chain(inst) || program[inst].op == Op::CopyObject
}
