//! Finds how a function uses its variables, and which of them can become values. This is an
//! analysis: it changes nothing.

use spirant_spirv::Op;

use super::variable::{Promotion, Variable};
use crate::ir::operands::{AnyAccessChain, OpLoad, OpStore, OpVariable};
use crate::ir::{Block, Cfg, Function, Id, NoteFlags, Program, SideTable};

/// An access chain whose base is further than this from its variable is not followed.
const MAX_PATH: u32 = 64;

/// A variable, or an access chain into one.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub inst: Id,
    /// Its place in [`Locals::variables`].
    pub variable: u32,
    /// Where the indices from the variable on are in [`Locals::indices`].
    path_start: u32,
    path_end: u32,
}

/// A place in [`Locals::pointers`].
#[derive(Clone, Copy, Default)]
pub struct PointerIndex(u32);

pub struct Locals<'t> {
    pub variables: Vec<Variable>,
    pub pointers: Vec<Pointer>,
    by_id: &'t mut SideTable<PointerIndex>,
    indices: Vec<Id>,
    /// The pointer and the block of each store.
    pub stores: Vec<(PointerIndex, u32)>,
}

/// What a store, or the initializer of a variable, puts in memory.
#[inline]
pub fn stored_value(program: &Program, inst: Id) -> Option<Id> {
    program.find(inst, OpStore::OBJECT).or_else(|| program.find(inst, OpVariable::INITIALIZER))
}

impl<'t> Locals<'t> {
    /// `by_id` is room to work in.
    pub fn scan(
        program: &Program,
        function: &Function,
        cfg: &Cfg,
        promotion: Promotion,
        by_id: &'t mut SideTable<PointerIndex>,
    ) -> Locals<'t> {
        by_id.clear_for(program);
        let mut locals = Locals {
            variables: Vec::new(),
            pointers: Vec::new(),
            by_id,
            indices: Vec::new(),
            stores: Vec::new(),
        };
        // A variable comes before its uses, and after the first round there is often none.
        let has_no_variable = |(_, block): &(u32, &Block)| {
            block.insts.iter().all(|&inst| program[inst].op != Op::Variable)
        };
        for (position, block) in (0..).zip(&function.blocks).skip_while(has_no_variable) {
            block.visit_code(|inst| locals.visit(program, cfg, inst, position));
        }
        if locals.variables.is_empty() {
            return locals;
        }

        // A phi of a loop may use a pointer that is made after it.
        let loops = (0..function.blocks.len()).filter(|&block| cfg.has_back_edge(block));
        for &phi in loops.flat_map(|block| function.blocks[block].phis(program)) {
            for operand in program.ids(phi) {
                locals.escape(operand);
            }
        }
        for variable in &mut locals.variables {
            variable.decide(program, promotion);
        }
        locals
    }

    #[inline]
    pub fn pointer(&self, PointerIndex(index): PointerIndex) -> &Pointer {
        &self.pointers[index as usize]
    }

    /// The indices that lead from its variable to a pointer.
    pub fn path(&self, pointer: &Pointer) -> &[Id] {
        &self.indices[pointer.path_start as usize..pointer.path_end as usize]
    }

    /// What a value points to, if that is in a local variable.
    #[inline]
    pub fn find(&self, value: Id) -> Option<&Pointer> {
        Some(self.pointer(self.by_id.get(value)?))
    }

    /// What a value points to, if that is in a variable which is promoted.
    #[inline]
    pub fn promoted(&self, value: Id) -> Option<&Pointer> {
        self.find(value).filter(|pointer| self.variables[pointer.variable as usize].is_promoted)
    }

    /// The variable that a value points into, if any.
    #[inline]
    fn variable_of(&mut self, value: Id) -> Option<&mut Variable> {
        let index = self.pointer(self.by_id.get(value)?).variable;
        Some(&mut self.variables[index as usize])
    }

    #[inline]
    fn escape(&mut self, value: Id) {
        if let Some(variable) = self.variable_of(value) {
            variable.escapes = true;
        }
    }

    /// Its path is what has been added to `indices` from `path_start` on.
    fn add_pointer(&mut self, inst: Id, variable: u32, path_start: usize) {
        self.by_id.set(inst, PointerIndex(self.pointers.len() as u32));
        let path_end = self.indices.len() as u32;
        self.pointers.push(Pointer { inst, variable, path_start: path_start as u32, path_end });
    }

    #[inline(always)]
    fn visit(&mut self, program: &Program, cfg: &Cfg, inst: Id, position: u32) {
        if program.takes_only_numbers(inst) {
            return;
        }
        match program[inst].op {
            Op::Variable => {
                self.add_pointer(inst, self.variables.len() as u32, self.indices.len());
                let escapes = program.has(inst, NoteFlags::SHARED);
                self.variables.push(Variable {
                    id: inst,
                    ty: program.pointee(inst),
                    home: position,
                    escapes,
                    ..Variable::default()
                });
                if program.find(inst, OpVariable::INITIALIZER).is_some() {
                    self.access(program, cfg, inst, inst, position);
                }
            }

            Op::AccessChain | Op::InBoundsAccessChain => self.chain(program, cfg, inst, position),
            Op::Load => {
                self.access(program, cfg, inst, program.get(inst, OpLoad::POINTER), position)
            }
            Op::Store => {
                self.escape(program.get(inst, OpStore::OBJECT));
                self.access(program, cfg, inst, program.get(inst, OpStore::POINTER), position);
            }
            Op::ExtInst if let Some(declared) = program.declared_variable(inst) => {
                if let Some(variable) = self.variable_of(declared) {
                    variable.declare = inst;
                }
            }

            _ => {
                for operand in program.ids(inst) {
                    self.escape(operand);
                }
            }
        }
    }

    fn chain(&mut self, program: &Program, cfg: &Cfg, chain: Id, position: u32) {
        let base = program.get(chain, AnyAccessChain::BASE);
        let Some(index) = self.by_id.get(base) else { return };
        let Pointer { variable: variable_index, path_start, path_end, .. } = *self.pointer(index);
        let variable = &mut self.variables[variable_index as usize];
        let steps = program.list(chain, AnyAccessChain::INDEXES);

        // A value can be indexed by a constant that is in range, and a vector by anything else too
        // (SPIR-V 3.3.12, OpVectorExtractDynamic).
        let mut ty = program.pointee(base);
        for step in steps.clone() {
            let constant = program.index_value(step);
            variable.is_indexed |= match constant {
                Some(constant) => constant >= program.facts(ty).parts,
                None => program[ty].op != Op::TypeVector || program.is_constant(step),
            };
            variable.has_computed_lane |= constant.is_none();
            ty = program.part_type(ty, constant.unwrap_or(0));
        }

        variable.has_chain = true;
        variable.note_use(cfg, position);
        variable.escapes |= program.has(chain, NoteFlags::SHARED) || ty != program.pointee(chain);
        variable.is_indexed |= path_end - path_start > MAX_PATH;

        let start = self.indices.len();
        if !variable.is_indexed {
            self.indices.extend_from_within(path_start as usize..path_end as usize);
            self.indices.extend(steps);
        }
        self.add_pointer(chain, variable_index, start);
    }

    /// Notes a load, a store, or a variable with an initializer.
    fn access(&mut self, program: &Program, cfg: &Cfg, inst: Id, pointer: Id, position: u32) {
        let Some(index) = self.by_id.get(pointer) else { return };
        let variable_index = self.pointer(index).variable;
        let variable = &mut self.variables[variable_index as usize];
        let is_store = program[inst].op != Op::Load;
        let is_whole = pointer == variable.id;
        let is_first_use = variable.store_count == 0 && !variable.is_read && !variable.has_chain;
        if is_store && is_whole && is_first_use {
            variable.first_store = Some((inst, position));
        }

        variable.note_use(cfg, position);
        variable.store_count += u32::from(is_store);
        variable.is_read |= !is_store;
        variable.has_partial_store |= is_store && !is_whole;
        let ty = if is_whole { variable.ty } else { program.pointee(pointer) };
        if matches!(program[ty].op, Op::TypeStruct | Op::TypeArray) {
            variable.aggregate_accesses += 1;
        }

        // An access that is `Volatile`, or has operands of the memory model, must stay one.
        variable.escapes |=
            program.memory_operands(inst).is_some() && program.is_shared_access(inst);
        // Only an invalid module reads a variable where its declaration does not reach.
        variable.escapes |= !cfg.dominates(variable.home, position);
        if is_store {
            self.stores.push((index, position));
        }
    }
}
