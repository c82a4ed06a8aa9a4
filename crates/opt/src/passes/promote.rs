//! Turns local variables into values: splits structures and arrays into slots, and builds SSA for
//! the slots.
//!
//! Phis go on the iterated dominance frontier of a slot's stores, but only below the variable's
//! home: the block that declares it, or one that stores all of it before every other access. Then
//! one walk down the dominator tree renames.

use spirant_spirv::{Decoration, Op};

use super::locals::{Locals, Pointer};
use crate::ir::{Arg, Args, Block, Cfg, Function, Id, NONE, NoteFlags, Notes, Program, id_args};

/// A value that a variable, or a part of one, holds.
struct Slot {
    ty: Id,
    /// The `RelaxedPrecision` of its phis.
    precision: Notes,
    variable: usize,
    /// Its value at this point of the walk, or `NONE` while it is undefined.
    value: Id,
}

/// The edges into new phis are paid for from `budget`: many variables times many branches would be
/// too many.
pub fn run(program: &mut Program, function: &mut Function, cfg: &Cfg, budget: &mut usize) {
    let mut locals = Locals::scan(program, function, cfg);
    super::copies::run(program, function, &locals);
    let mut slots = Vec::new();
    for (index, variable) in
        locals.variables.iter_mut().enumerate().filter(|(_, variable)| variable.is_promoted)
    {
        variable.first_slot = slots.len() as u32;
        let is_relaxed = program.has(variable.id, NoteFlags::RELAXED);
        let mut add = |program: &mut Program, ty, is_relaxed| {
            let precision = if is_relaxed { program.relaxed_precision() } else { Notes::default() };
            slots.push(Slot { ty, precision, variable: index, value: NONE });
        };
        each_leaf(program, program.pointee(variable.id), variable.is_split, is_relaxed, &mut add);
    }

    if slots.is_empty() {
        return;
    }
    let phis = place_phis(program, &mut locals, &slots, cfg, budget);
    let mut renamer =
        Renamer { program, locals: &locals, slots, undo: Vec::new(), out: Vec::new() };
    let phis_of = |block: u32| {
        &phis[phis.partition_point(|it| it.0 < block)..phis.partition_point(|it| it.0 <= block)]
    };
    let mut open: Vec<(u32, usize)> = Vec::new();

    for &position in &cfg.preorder() {
        while let Some((_, undo_start)) = open.pop_if(|(block, _)| !cfg.dominates(*block, position))
        {
            for (slot, value) in renamer.undo.drain(undo_start..).rev() {
                renamer.slots[slot as usize].value = value;
            }
        }
        open.push((position, renamer.undo.len()));

        let block = &mut function.blocks[position as usize];
        renamer.block(block, phis_of(position));
        for &successor in cfg.succs(position as usize) {
            let edge = cfg.preds(successor as usize).partition_point(|&pred| pred < position);
            for &(_, slot, phi) in phis_of(successor) {
                let value = renamer.value(slot);
                renamer.program.args_mut(phi)[2 * edge..][..2]
                    .copy_from_slice(&[value.into(), block.label.into()]);
            }
        }
    }
}

/// Whether a split variable has slots for the parts of this type.
fn is_aggregate(program: &Program, ty: Id) -> bool {
    matches!(program[ty].op, Op::TypeStruct | Op::TypeArray) && program.facts(ty).parts > 0
}

fn each_leaf(
    program: &mut Program,
    ty: Id,
    is_split: bool,
    is_relaxed: bool,
    visit: &mut impl FnMut(&mut Program, Id, bool),
) {
    if !is_split || !is_aggregate(program, ty) {
        return visit(program, ty, is_relaxed);
    }
    for part in 0..program.facts(ty).parts {
        let is_relaxed = is_relaxed
            || program.find_decoration(ty, Some(part), Decoration::RelaxedPrecision).is_some();
        each_leaf(program, program.part_type(ty, part), true, is_relaxed, visit);
    }
}

/// Where a pointer leads.
struct Place<'a> {
    slot: u32,
    /// The type of the slot, or of the slots from it on if `is_spread`.
    ty: Id,
    is_spread: bool,
    /// The indices within the slot's value.
    rest: &'a [Id],
}

fn locate<'a>(program: &Program, locals: &'a Locals, pointer: &Pointer) -> Place<'a> {
    let variable = &locals.variables[pointer.variable as usize];
    let mut slot = variable.first_slot;
    let mut ty = program.pointee(variable.id);
    let mut rest = locals.path(pointer);
    while let ([index, after @ ..], true) = (rest, variable.is_split && is_aggregate(program, ty)) {
        let index = program.index_value(*index).unwrap_or(0);
        let leaves = |part| program.facts(program.part_type(ty, part)).leaves.max(1);
        slot += if program[ty].op == Op::TypeArray {
            index * leaves(0)
        } else {
            (0..index).map(leaves).sum()
        };
        ty = program.part_type(ty, index);
        rest = after;
    }
    Place { slot, ty, is_spread: variable.is_split && is_aggregate(program, ty), rest }
}

/// Each slot with each block away from its home that stores to it, in order.
fn distant_stores(program: &Program, locals: &Locals) -> Vec<(u32, u32)> {
    let mut stores = Vec::new();
    for &(pointer, block) in &locals.stores {
        let pointer = &locals.pointers[pointer as usize];
        let variable = &locals.variables[pointer.variable as usize];
        if variable.is_promoted && variable.is_read && block != variable.home {
            let Place { slot, ty, is_spread, .. } = locate(program, locals, pointer);
            let count = if is_spread { program.facts(ty).leaves } else { 1 };
            stores.extend((slot..slot + count).map(|slot| (slot, block)));
        }
    }
    stores.sort_unstable();
    stores.dedup();
    stores
}

/// The block, slot and phi of each new phi, in order of block. A variable that the budget does not
/// cover stays one.
fn place_phis(
    program: &mut Program,
    locals: &mut Locals,
    slots: &[Slot],
    cfg: &Cfg,
    budget: &mut usize,
) -> Vec<(u32, u32, Id)> {
    let stores = distant_stores(program, locals);
    let block_count = cfg.nests.len();
    if stores.is_empty() {
        return Vec::new();
    }
    let frontiers = cfg.frontiers();
    let mut phis = Vec::new();
    let mut pending = Vec::new();
    let mut last_slot = vec![u32::MAX; block_count];
    for stores in stores.chunk_by(|a, b| a.0 == b.0) {
        let slot = stores[0].0;
        let Slot { ty, precision, variable, .. } = slots[slot as usize];
        let home = locals.variables[variable].home;
        locals.variables[variable].is_promoted &= *budget > 0;
        pending.extend(stores.iter().map(|&(_, block)| block).filter(|_| *budget > 0));
        while let Some(block) = pending.pop() {
            for &join in frontiers.edges(block) {
                let is_below_home = join != home && cfg.dominates(home, join);
                if is_below_home && std::mem::replace(&mut last_slot[join as usize], slot) != slot {
                    let edges = cfg.preds(join as usize).len();
                    let phi = program.add(Op::Phi, ty, &Args::from_elem(Arg::Id(NONE), 2 * edges));
                    program[phi].decorations = precision;
                    *budget = budget.saturating_sub(edges);
                    phis.push((join, slot, phi));
                    pending.push(join);
                }
            }
        }
    }
    phis.retain(|&(_, slot, _)| locals.variables[slots[slot as usize].variable].is_promoted);
    phis.sort_unstable();
    phis
}

struct Renamer<'a> {
    program: &'a mut Program,
    locals: &'a Locals,
    slots: Vec<Slot>,
    /// The earlier value of each slot that was set on the way down.
    undo: Vec<(u32, Id)>,
    out: Vec<Id>,
}

impl Renamer<'_> {
    fn value(&mut self, slot: u32) -> Id {
        let Slot { ty, value, .. } = self.slots[slot as usize];
        if value == NONE { self.program.undef(ty) } else { value }
    }

    fn set(&mut self, slot: u32, value: Id) {
        self.undo.push((slot, std::mem::replace(&mut self.slots[slot as usize].value, value)));
    }

    fn emit(&mut self, model: Id, op: Op, ty: Id, args: &[Arg]) -> Id {
        let inst = self.program.add_at(model, op, ty, args);
        self.program.inherit_hints(inst, model);
        self.out.push(inst);
        inst
    }

    fn block(&mut self, block: &mut Block, phis: &[(u32, u32, Id)]) {
        for &(_, slot, phi) in phis {
            self.out.push(phi);
            self.set(slot, phi);
        }
        for &inst in &block.insts {
            let op = self.program[inst].op;
            let subject = match op {
                Op::Load | Op::Store => self.program.id(inst, 0),
                Op::ExtInst if self.program.debug_op(inst).is_some() => {
                    self.program.debugged_value(inst)
                }
                _ => inst,
            };
            match (op, self.locals.promoted(self.program, subject)) {
                (_, None) => self.out.push(inst),
                (Op::Load, Some(pointer)) => self.load(inst, pointer),
                (Op::Store, Some(pointer)) => self.store(inst, pointer, self.program.id(inst, 1)),
                (Op::Variable, Some(pointer)) if self.program.arg_count(inst) > 1 => {
                    self.store(inst, pointer, self.program.id(inst, 1));
                }
                _ => {}
            }
        }
        std::mem::swap(&mut block.insts, &mut self.out);
        self.out.clear();
    }

    /// The constant indices of a path as literals, and its last index if that is not constant.
    fn literals(&self, path: &[Id]) -> (Args, Option<Id>) {
        let literals: Args = path
            .iter()
            .map_while(|&index| self.program.index_value(index).map(Arg::Word))
            .collect();
        let dynamic = path.get(literals.len()).copied();
        (literals, dynamic)
    }

    fn extract(&mut self, model: Id, whole: Id, mut indices: Args) -> Id {
        let part = |ty, index: &Arg| {
            if let Arg::Word(index) = *index { self.program.part_type(ty, index) } else { ty }
        };
        let ty = indices.iter().fold(self.program[whole].ty, part);
        indices.insert(0, whole.into());
        if indices.len() == 1 {
            whole
        } else {
            self.emit(model, Op::CompositeExtract, ty, &indices)
        }
    }

    fn load(&mut self, load: Id, pointer: &Pointer) {
        let Place { mut slot, ty, is_spread, rest } = locate(self.program, self.locals, pointer);
        let mut value = if is_spread { self.gather(load, ty, &mut slot) } else { self.value(slot) };
        if !rest.is_empty() {
            let (literals, dynamic) = self.literals(rest);
            value = self.extract(load, value, literals);
            if let Some(index) = dynamic {
                value = self.emit(
                    load,
                    Op::VectorExtractDynamic,
                    self.program[load].ty,
                    &[value.into(), index.into()],
                );
            }
        }
        self.program.replace(load, value);
    }

    fn gather(&mut self, load: Id, ty: Id, slot: &mut u32) -> Id {
        if !is_aggregate(self.program, ty) {
            *slot += 1;
            return self.value(*slot - 1);
        }
        let parts = 0..self.program.facts(ty).parts;
        let parts =
            id_args(parts.map(|part| self.gather(load, self.program.part_type(ty, part), slot)));
        self.emit(load, Op::CompositeConstruct, ty, &parts)
    }

    fn store(&mut self, store: Id, pointer: &Pointer, stored: Id) {
        let Place { mut slot, ty, is_spread, rest } = locate(self.program, self.locals, pointer);
        let value = if rest.is_empty() { stored } else { self.patch(store, slot, rest, stored) };
        if is_spread {
            self.scatter(store, ty, value, &mut slot);
        } else {
            self.set(slot, value);
        }

        let declare = self.locals.variables[pointer.variable as usize].declare;
        let path = self.locals.path(pointer);
        if declare != NONE {
            let inst =
                self.program.add_debug_value(declare, value, &path[..path.len() - rest.len()]);
            self.program[inst].line = self.program[store].line;
            self.out.push(inst);
        }
    }

    /// The value of a slot with one part replaced.
    fn patch(&mut self, store: Id, slot: u32, path: &[Id], mut part: Id) -> Id {
        let whole = self.value(slot);
        let (mut literals, dynamic) = self.literals(path);
        if let Some(index) = dynamic {
            let vector = self.extract(store, whole, literals.clone());
            part = self.emit(
                store,
                Op::VectorInsertDynamic,
                self.program[vector].ty,
                &id_args([vector, part, index]),
            );
        }

        if !literals.is_empty() {
            literals.insert_many(0, [part.into(), whole.into()]);
            part = self.emit(store, Op::CompositeInsert, self.program[whole].ty, &literals);
        }
        self.program[part].decorations = self.slots[slot as usize].precision;
        part
    }

    fn scatter(&mut self, store: Id, ty: Id, value: Id, slot: &mut u32) {
        if !is_aggregate(self.program, ty) {
            *slot += 1;
            return self.set(*slot - 1, value);
        }
        for index in 0..self.program.facts(ty).parts {
            let part = match self.program[value].op {
                Op::CompositeConstruct | Op::ConstantComposite => {
                    self.program.id(value, index as usize)
                }
                _ => self.extract(store, value, Args::from_slice(&[Arg::Word(index)])),
            };
            self.scatter(store, self.program.part_type(ty, index), part, slot);
        }
    }
}
