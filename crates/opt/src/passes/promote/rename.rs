//! Walks down the dominator tree with the present value of each slot, and puts that in the place of
//! each load.

use spirant_spirv::Op;

use super::locals::{Locals, Pointer, stored_value};
use super::phis::Phi;
use super::slots::{Place, Slot, is_aggregate, locate};
use super::variable::Promotion;
use crate::ir::operands::AnyAccess;
use crate::ir::{Arg, Args, Block, Cfg, Function, Id, NONE, Program, id_args};

/// `phis` are in order of block.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    locals: &Locals<'_>,
    promotion: Promotion,
    slots: Vec<Slot>,
    phis: &[Phi],
) {
    // Where the phis of each block start, and where those of the last one end.
    let mut starts = vec![0; cfg.block_count() + 1];
    for phi in phis {
        starts[phi.block as usize + 1] += 1;
    }
    for block in 1..starts.len() {
        starts[block] += starts[block - 1];
    }
    let phis_of = |block: u32| &phis[starts[block as usize]..starts[block as usize + 1]];

    let mut renamer = Renamer {
        program,
        locals,
        promotion,
        slots,
        undo: Vec::new(),
        out: Vec::new(),
        new_cells: Vec::new(),
    };
    // The blocks above the present one, each with how long `undo` was when it was entered.
    let mut path: Vec<(u32, usize)> = Vec::new();

    for position in cfg.preorder() {
        // What was stored in a block holds only in those that it dominates.
        while let Some((_, length)) = path.pop_if(|(above, _)| !cfg.dominates(*above, position)) {
            renamer.undo_to(length);
        }
        path.push((position, renamer.undo.len()));

        let block = &mut function.blocks[position as usize];
        renamer.block(block, phis_of(position));
        for &successor in cfg.succs(position as usize) {
            if phis_of(successor).is_empty() {
                continue;
            }
            let edge = cfg.preds(successor as usize).partition_point(|&pred| pred < position);
            for phi in phis_of(successor) {
                let value = renamer.value(phi.slot);
                renamer.program.set_edge(phi.inst, edge, value, block.label);
            }
        }
    }
    if !renamer.new_cells.is_empty() {
        function.blocks[0].insts.splice(..0, renamer.new_cells);
    }
}

struct Renamer<'a> {
    program: &'a mut Program,
    locals: &'a Locals<'a>,
    promotion: Promotion,
    slots: Vec<Slot>,
    /// The earlier value of each slot that was set on the way down.
    undo: Vec<(u32, Id)>,
    /// The new instructions of the present block.
    out: Vec<Id>,
    /// The variables that were made for slots.
    new_cells: Vec<Id>,
}

impl Renamer<'_> {
    fn value(&mut self, slot: u32) -> Id {
        let Slot { ty, value, .. } = self.slots[slot as usize];
        if value == NONE { self.program.undef(ty) } else { value }
    }

    fn set(&mut self, slot: u32, value: Id) {
        let earlier = std::mem::replace(&mut self.slots[slot as usize].value, value);
        self.undo.push((slot, earlier));
    }

    /// The variable that holds a slot which stays in memory.
    fn cell(&mut self, slot: u32) -> Id {
        let Slot { ty, precision, variable, cell, .. } = &mut self.slots[slot as usize];
        let variable = &self.locals.variables[*variable];
        if !variable.is_split {
            return variable.id;
        }
        if *cell == NONE {
            *cell = self.program.local_variable(*ty);
            self.program[*cell].decorations = *precision;
            self.new_cells.push(*cell);
        }
        *cell
    }

    /// The value of a slot, for the access `model`.
    #[inline]
    fn read(&mut self, model: Id, slot: u32) -> Id {
        if !self.promotion.keeps_memory() {
            return self.value(slot);
        }
        let Slot { ty, precision, .. } = self.slots[slot as usize];
        let cell = self.cell(slot);
        let load = self.emit(model, Op::Load, ty, &[cell.into()]);
        self.program[load].decorations = precision;
        load
    }

    /// Gives a slot a value, for the access `model`.
    #[inline]
    fn write(&mut self, model: Id, slot: u32, value: Id) {
        if !self.promotion.keeps_memory() {
            return self.set(slot, value);
        }
        let operands = id_args([self.cell(slot), value]);
        self.out.push(self.program.add_at(model, Op::Store, NONE, &operands));
    }

    /// Leads a load or a store of a part of a split variable to the cell of that part. Gives
    /// whether it is within one cell.
    fn redirect(&mut self, access: Id, pointer: &Pointer) -> bool {
        let Place { slot, is_spread, rest, .. } = locate(self.program, self.locals, pointer);
        if is_spread || self.program.find(access, AnyAccess::POINTER).is_none() {
            return false;
        }
        let mut target = self.cell(slot);
        if !rest.is_empty() {
            let operands = id_args([target].into_iter().chain(rest.iter().copied()));
            let ty = self.program[pointer.inst].ty;
            target = self.emit(access, Op::AccessChain, ty, &operands);
            self.program.inherit_hints(target, pointer.inst);
        }
        self.program.set(access, AnyAccess::POINTER, target);
        true
    }

    fn undo_to(&mut self, length: usize) {
        for (slot, value) in self.undo.drain(length..).rev() {
            self.slots[slot as usize].value = value;
        }
    }

    /// Appends an instruction that does part of the work of the access `model`.
    fn emit(&mut self, model: Id, op: Op, ty: Id, args: &[Arg]) -> Id {
        let inst = self.program.add_at(model, op, ty, args);
        self.program.inherit_hints(inst, model);
        self.out.push(inst);
        inst
    }

    fn block(&mut self, block: &mut Block, phis: &[Phi]) {
        for phi in phis {
            self.out.push(phi.inst);
            self.set(phi.slot, phi.inst);
        }

        for &inst in &block.insts {
            let op = self.program[inst].op;
            let subject = match op {
                Op::Load | Op::Store => self.program.get(inst, AnyAccess::POINTER),
                Op::ExtInst => self.program.declared_variable(inst).unwrap_or(inst),
                _ => inst,
            };
            let Some(pointer) = self.locals.promoted(subject) else {
                self.out.push(inst);
                continue;
            };

            let stays = match self.promotion {
                Promotion::AccessChains => self.program[subject].op == Op::Variable,
                Promotion::Parts(_) => self.redirect(inst, pointer),
                _ => false,
            };

            // Otherwise the variable itself goes, with its access chains and its `DebugDeclare`.
            if stays {
                self.out.push(inst);
            } else if op == Op::Load {
                self.load(inst, pointer);
            } else if let Some(value) = stored_value(self.program, inst) {
                self.store(inst, pointer, value);
            }
        }
        block.insts.clear();
        block.insts.append(&mut self.out);
    }

    /// The constant indices of a path as literals, and its last index if that is not constant. Such
    /// an index can only be into a vector.
    fn literals(&self, path: &[Id]) -> (Args, Option<Id>) {
        let literal = |&index: &Id| self.program.index_value(index).map(Arg::Word);
        let literals: Args = path.iter().map_while(literal).collect();
        let dynamic = path.get(literals.len()).copied();
        (literals, dynamic)
    }

    /// The part of a value that some literal indices lead to.
    fn extract(&mut self, model: Id, whole: Id, mut indices: Args) -> Id {
        if indices.is_empty() {
            return whole;
        }
        let path = indices.iter().map(|&index| index.into());
        let ty = self.program.type_at(self.program[whole].ty, path);
        indices.insert(0, whole.into());
        self.emit(model, Op::CompositeExtract, ty, &indices)
    }

    fn load(&mut self, load: Id, pointer: &Pointer) {
        let Place { mut slot, ty, is_spread, rest } = locate(self.program, self.locals, pointer);
        let mut value =
            if is_spread { self.gather(load, ty, &mut slot) } else { self.read(load, slot) };
        if !rest.is_empty() {
            let (literals, dynamic) = self.literals(rest);
            value = self.extract(load, value, literals);
            if let Some(index) = dynamic {
                let ty = self.program[load].ty;
                value = self.emit(load, Op::VectorExtractDynamic, ty, &id_args([value, index]));
            }
        }
        self.program.replace(load, value);
    }

    /// Builds a value from the slots that start at `slot`, and moves that past them.
    fn gather(&mut self, load: Id, ty: Id, slot: &mut u32) -> Id {
        if !is_aggregate(self.program, ty) {
            *slot += 1;
            return self.read(load, *slot - 1);
        }
        let mut parts = Args::new();
        for index in 0..self.program.facts(ty).parts {
            parts.push(self.gather(load, self.program.part_type(ty, index), slot).into());
        }
        self.emit(load, Op::CompositeConstruct, ty, &parts)
    }

    fn store(&mut self, store: Id, pointer: &Pointer, stored: Id) {
        let Place { mut slot, ty, is_spread, rest } = locate(self.program, self.locals, pointer);
        let value = if rest.is_empty() { stored } else { self.patch(store, slot, rest, stored) };
        if is_spread {
            self.scatter(store, ty, value, &mut slot);
        } else {
            self.write(store, slot, value);
        }

        // A debugger can no longer look in memory, so it is told of each new value.
        let declare = self.locals.variables[pointer.variable as usize].declare;
        if declare != NONE && !self.promotion.keeps_memory() {
            let path = self.locals.path(pointer);
            let to_slot = &path[..path.len() - rest.len()];
            let inst = self.program.add_debug_value(declare, value, to_slot);
            self.program.set_line(inst, self.program.origin(store).line);
            self.out.push(inst);
        }
    }

    /// The value of a slot with one part replaced.
    fn patch(&mut self, store: Id, slot: u32, path: &[Id], mut part: Id) -> Id {
        let whole = self.read(store, slot);
        let (mut literals, dynamic) = self.literals(path);
        if let Some(index) = dynamic {
            let vector = self.extract(store, whole, literals.clone());
            let ty = self.program[vector].ty;
            part = self.emit(store, Op::VectorInsertDynamic, ty, &id_args([vector, part, index]));
        }
        if !literals.is_empty() {
            literals.insert_many(0, [part.into(), whole.into()]);
            part = self.emit(store, Op::CompositeInsert, self.program[whole].ty, &literals);
        }

        self.program[part].decorations = self.slots[slot as usize].precision;
        part
    }

    /// Hands the parts of a value to the slots that start at `slot`, and moves that past them.
    fn scatter(&mut self, store: Id, ty: Id, value: Id, slot: &mut u32) {
        if !is_aggregate(self.program, ty) {
            *slot += 1;
            return self.write(store, *slot - 1, value);
        }

        // A value that lists its parts need not be taken apart again.
        let lists_parts =
            matches!(self.program[value].op, Op::CompositeConstruct | Op::ConstantComposite);
        for index in 0..self.program.facts(ty).parts {
            let part = match self.program.id_at(value, index as usize) {
                Some(part) if lists_parts => part,
                _ => self.extract(store, value, Args::from_slice(&[Arg::Word(index)])),
            };
            self.scatter(store, self.program.part_type(ty, index), part, slot);
        }
    }
}
