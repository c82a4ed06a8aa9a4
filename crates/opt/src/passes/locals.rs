//! Finds how a function uses its variables, and which of them can become values.
//!
//! Each variable, and each access chain into one, is marked with its index in [`Locals::pointers`].

use spirant_spirv::{NonSemanticShaderDebugInfo as Debug, Op};

use crate::ir::{Cfg, Function, Id, Memory, NONE, NoteFlags, Program};

/// A variable is split only if its parts, times its accesses to more than one part, stay below
/// this.
const MAX_SPLIT_COST: u32 = 1 << 14;
const MAX_SPLIT_PARTS: u32 = 1 << 12;
const MAX_SPLIT_DEPTH: u32 = 32;
const MAX_PATH: usize = 64;

#[derive(Default)]
pub struct Variable {
    pub id: Id,
    /// Its `DebugDeclare`, or `NONE`.
    pub declare: Id,
    /// A block that dominates every access, and in which the variable is stored or undefined before
    /// it is read.
    pub home: u32,
    /// Its first use, if that stores all of it and dominates the others.
    pub first_store: Option<(Id, u32)>,
    pub store_count: u32,
    pub is_read: bool,
    /// Whether a pointer into it is used for anything but loads, stores and access chains.
    pub escapes: bool,
    /// Whether it is indexed in a way that values cannot be.
    pub is_indexed: bool,
    has_chain: bool,
    has_partial_store: bool,
    aggregate_accesses: u32,
    pub is_promoted: bool,
    pub is_split: bool,
    pub first_slot: u32,
}

pub struct Pointer {
    pub inst: Id,
    pub variable: u32,
    /// The indices from the variable on, in [`Locals::indices`].
    path: (u32, u32),
}

#[derive(Default)]
pub struct Locals {
    pub variables: Vec<Variable>,
    pub pointers: Vec<Pointer>,
    indices: Vec<Id>,
    /// The pointer and the block of each store.
    pub stores: Vec<(u32, u32)>,
}

impl Locals {
    pub fn scan(program: &mut Program, function: &Function, cfg: &Cfg) -> Locals {
        let mut locals = Locals::default();
        program.clear_marks();
        for (position, block) in (0..).zip(&function.blocks) {
            for inst in block.code() {
                locals.visit(program, cfg, inst, position);
            }
        }
        if locals.variables.is_empty() {
            return locals;
        }

        // A phi may use a pointer that is made after it.
        for &phi in function.blocks.iter().flat_map(|block| block.phis(program)) {
            for operand in program.ids(phi) {
                locals.escape(program, operand);
            }
        }
        for variable in &mut locals.variables {
            variable.decide(program);
        }
        locals
    }

    pub fn path(&self, pointer: &Pointer) -> &[Id] {
        &self.indices[pointer.path.0 as usize..pointer.path.1 as usize]
    }

    /// What a value points to, if that is in a variable which becomes values.
    #[inline]
    pub fn promoted(&self, program: &Program, value: Id) -> Option<&Pointer> {
        let pointer = &self.pointers[program.mark(value)? as usize];
        self.variables[pointer.variable as usize].is_promoted.then_some(pointer)
    }

    #[inline]
    pub fn variable_of(&mut self, program: &Program, value: Id) -> Option<&mut Variable> {
        Some(&mut self.variables[self.pointers[program.mark(value)? as usize].variable as usize])
    }

    #[inline]
    fn escape(&mut self, program: &Program, value: Id) {
        if let Some(variable) = self.variable_of(program, value) {
            variable.escapes = true;
        }
    }

    fn add_pointer(&mut self, program: &mut Program, inst: Id, variable: u32, path_start: usize) {
        program.set_mark(inst, self.pointers.len() as u32);
        self.pointers.push(Pointer {
            inst,
            variable,
            path: (path_start as u32, self.indices.len() as u32),
        });
    }

    #[inline]
    fn visit(&mut self, program: &mut Program, cfg: &Cfg, inst: Id, position: u32) {
        match program[inst].op {
            Op::Variable => {
                self.add_pointer(program, inst, self.variables.len() as u32, self.indices.len());
                let escapes = program.has(inst, NoteFlags::SHARED);
                self.variables.push(Variable {
                    id: inst,
                    home: position,
                    escapes,
                    ..Variable::default()
                });
                if program.arg_count(inst) > 1 {
                    self.access(program, cfg, inst, inst, position);
                }
            }
            _ if self.variables.is_empty() => {}
            Op::AccessChain | Op::InBoundsAccessChain => self.chain(program, cfg, inst, position),
            Op::Load => self.access(program, cfg, inst, program.id(inst, 0), position),
            Op::Store => {
                self.escape(program, program.id(inst, 1));
                self.access(program, cfg, inst, program.id(inst, 0), position);
            }
            Op::ExtInst if program.debug_op(inst) == Some(Debug::DebugDeclare) => {
                if let Some(it) = self.variable_of(program, program.debugged_value(inst)) {
                    it.declare = inst;
                }
            }
            _ => {
                for operand in program.ids(inst) {
                    self.escape(program, operand);
                }
            }
        }
    }

    fn chain(&mut self, program: &mut Program, cfg: &Cfg, inst: Id, position: u32) {
        let base = program.id(inst, 0);
        let Some(&Pointer { variable: index, path, .. }) =
            program.mark(base).map(|mark| &self.pointers[mark as usize])
        else {
            return;
        };
        let variable = &mut self.variables[index as usize];
        let start = self.indices.len();
        let mut ty = program.pointee(base);
        for step in program.ids(inst).skip(1) {
            let constant = program.index_value(step);
            variable.is_indexed |= match constant {
                Some(constant) => constant >= program.facts(ty).parts,
                None => program[ty].op != Op::TypeVector || program.is_constant(step),
            };
            ty = program.part_type(ty, constant.unwrap_or(0));
        }

        variable.has_chain = true;
        variable.first_store =
            variable.first_store.filter(|&(_, block)| cfg.dominates(block, position));
        variable.escapes |= program.has(inst, NoteFlags::SHARED) || ty != program.pointee(inst);
        variable.is_indexed |= (path.1 - path.0) as usize > MAX_PATH;
        if !variable.is_indexed {
            self.indices.extend_from_within(path.0 as usize..path.1 as usize);
            self.indices.extend(program.ids(inst).skip(1));
        }
        self.add_pointer(program, inst, index, start);
    }

    fn access(&mut self, program: &Program, cfg: &Cfg, inst: Id, pointer: Id, position: u32) {
        let Some(index) = program.mark(pointer) else { return };
        let variable = &mut self.variables[self.pointers[index as usize].variable as usize];
        let is_store = program[inst].op != Op::Load;
        let is_whole = pointer == variable.id;
        if is_store
            && is_whole
            && variable.store_count == 0
            && !variable.is_read
            && !variable.has_chain
        {
            variable.first_store = Some((inst, position));
        }

        variable.first_store =
            variable.first_store.filter(|&(_, block)| cfg.dominates(block, position));
        variable.store_count += u32::from(is_store);
        variable.is_read |= !is_store;
        variable.has_partial_store |= is_store && !is_whole;
        variable.aggregate_accesses += u32::from(matches!(
            program[program.pointee(pointer)].op,
            Op::TypeStruct | Op::TypeArray
        ));

        let has_operands = program.arg_count(inst) > 1 + usize::from(is_store);
        variable.escapes |= has_operands && program.accessed_memory(inst) == Memory::Shared;
        // Only an invalid module reads a variable where its declaration does not reach.
        variable.escapes |= !cfg.dominates(variable.home, position);
        if is_store {
            self.stores.push((index, position));
        }
    }
}

impl Variable {
    /// Whether it holds one value throughout.
    pub fn is_stored_once(&self) -> bool {
        self.store_count == 1 && self.first_store.is_some() && !self.escapes
    }

    fn decide(&mut self, program: &Program) {
        let ty = program.pointee(self.id);
        let facts = program.facts(ty);
        self.home = self.first_store.map_or(self.home, |(_, block)| block);
        self.is_split = self.has_chain
            && !self.is_stored_once()
            && facts.leaves <= MAX_SPLIT_PARTS
            && facts.depth <= MAX_SPLIT_DEPTH
            && facts.leaves.saturating_mul(self.aggregate_accesses + 1) <= MAX_SPLIT_COST;

        // Each insertion into a large array that stayed whole would copy it.
        let fits = self.is_split || !self.has_partial_store;
        let can_be_value = facts.is_plain || self.is_stored_once() && !facts.is_storage_only;
        self.is_promoted = ty != NONE
            && fits
            && can_be_value
            && !(self.escapes || self.is_indexed || facts.is_shared);
    }
}
