//! Walks a module once, notes its declarations, functions and blocks, and checks that each
//! instruction stands where it may (SPIR-V 2.4, Logical Layout of a Module).

use spirant_analysis::{Applied, Decorations};
use spirant_spirv::*;

use super::availability;
use super::define::{define, set_apart};
use crate::category::RuleCategory;
use crate::fault::{Check, Locate};
use crate::model::{Context, EntryPoint, Marks, Placement, Role, Set, usual_count};

/// The steps that one copy of a group's decoration counts for. It takes memory as well as time.
const STEPS_PER_COPY: usize = 64;

/// Where the reader is, once past the sections that hold only declarations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Module,
    Parameters,
    /// In a first block, where variables may still come.
    Variables,
    /// In another block, where `OpPhi` may still come.
    Phis,
    Block,
    BetweenBlocks,
    Graph,
}

pub(super) struct Reader<'c, 'a> {
    pub cx: &'c mut Context<'a>,
    /// The latest section of the module that has begun.
    pub section: Role,
    pub scope: Scope,
    /// The role whose plain instructions may stand here.
    expected: Role,
    pub bound: u32,
    /// The index of the current block, or 0.
    pub block: u32,
    pub local_variables: u32,
    /// The decorations so far. They are indexed when their section ends.
    pub decorations: Vec<Applied<'a>>,
}

#[inline(never)]
pub fn read(cx: &mut Context<'_>) -> Check {
    let module = cx.module;
    let mut reader = Reader {
        cx,
        section: Role::Capability,
        scope: Scope::Module,
        expected: Role::Function,
        bound: module.header().bound,
        block: 0,
        decorations: Vec::with_capacity(usual_count(module)),
        local_variables: 0,
    };
    for instruction in module.instructions() {
        // Most instructions follow one of their own kind, and change nothing about the place.
        let role = reader.expected;
        if reader.cx.opcodes.is_plain(instruction.op(), role) {
            reader.define(instruction, role, Marks(0)).at(instruction)?;
        } else {
            reader.instruction(instruction.index()).at(instruction)?;
        }
    }

    ensure!(reader.section >= Role::MemoryModel, "a module must have an OpMemoryModel");
    ensure!(reader.scope == Scope::Module, "the module ends inside a function or a graph");
    // The decorations are indexed when their section ends, and a module may end with it.
    reader.enter(Role::Graph, Op::Nop)
}

impl<'a> Reader<'_, 'a> {
    /// Reads any instruction, and notes what may follow it without a change of place.
    #[inline(never)]
    fn instruction(&mut self, index: usize) -> Check {
        let instruction = self.cx.module.instruction(index);
        let op = instruction.op();
        let role = match self.cx.opcodes.role(op) {
            Some(role) => role,
            None => self.first_use(op)?,
        };
        let marks = self.place(instruction, role)?;
        if op == Op::FunctionCall {
            self.call(instruction.id(3));
        }

        self.expected = match (self.scope, self.section) {
            (Scope::Block, _) => Role::Body,
            (_, Role::Type) => Role::Constant,
            (_, Role::Name) => Role::Name,
            _ => Role::Function,
        };
        self.define(instruction, role, marks)?;
        if let Some(id) = instruction.result_id() {
            set_apart(self.cx, id, op);
        }
        Ok(())
    }

    #[inline(always)]
    fn define(&mut self, instruction: Instruction<'a>, role: Role, marks: Marks) -> Check {
        let Some(id) = instruction.result_id() else { return Ok(()) };
        let bound = self.bound;
        ensure_about!(
            Encoding,
            id.0 != 0 && id.0 < bound,
            "the id {} must lie between 0 and the bound {bound}",
            id.0
        );
        define(self.cx, id, instruction, role, marks, self.block).about(RuleCategory::Id)
    }

    #[inline(never)]
    fn first_use(&mut self, op: Op) -> Check<Role> {
        let Some(spec) = self.cx.module.grammar().instruction(op.0) else {
            return broken!("unknown opcode {}", op.0).about(RuleCategory::Encoding);
        };
        availability::opcode(self.cx, op, spec)?;
        Ok(self.cx.opcodes.add(op, spec))
    }

    /// Checks that an instruction may stand here, and gives the marks that its place earns it.
    #[inline]
    fn place(&mut self, instruction: Instruction<'a>, role: Role) -> Check<Marks> {
        let op = instruction.op();
        match role {
            Role::Extended => return self.extended(instruction),
            Role::Function => self.function_part(instruction)?,
            Role::Graph => self.graph_part(instruction)?,
            Role::Line if self.section >= Role::Type => {}
            Role::GlobalOrLocal if self.scope != Scope::Module => self.in_block(op)?,
            Role::Body => self.in_block(op)?,
            Role::Global if self.section < Role::Type => self.enter(Role::Annotation, op)?,
            Role::Merge | Role::Terminator => {
                ensure!(self.scope != Scope::Graph, "a graph has no control flow");
                self.in_block(op)?;
                if role == Role::Terminator {
                    self.cx.blocks[self.block as usize].terminator = instruction.index() as u32;
                    self.scope = Scope::BetweenBlocks;
                    self.block = 0;
                }
            }
            _ => {
                // Constants, variables and `OpLine` share the section of the types.
                self.enter(role.min(Role::Type), op)?;
                return self.declaration(instruction, role);
            }
        }
        Ok(Marks(0))
    }

    /// Moves on to a section, unless the module is past it.
    pub(super) fn enter(&mut self, section: Role, op: Op) -> Check {
        let has_model = self.section >= Role::MemoryModel;
        ensure!(has_model || section <= Role::MemoryModel, "{op} must come after OpMemoryModel");
        ensure!(
            self.section <= section,
            "{op} comes too late: its section of the module has ended"
        );

        let is_single = matches!(section, Role::MemoryModel | Role::SamplerAddressing);
        ensure!(!is_single || self.section != section, "a module must have no more than one {op}");
        if self.section < Role::Type && section >= Role::Type {
            self.index_decorations()?;
        }
        self.section = section;
        Ok(())
    }

    /// The summaries of types need the decorations, so this comes before the first type.
    fn index_decorations(&mut self) -> Check {
        let cx = &mut *self.cx;
        let mut decorations = Decorations::new(cx.module, std::mem::take(&mut self.decorations));
        if cx.opcodes.contains(Op::DecorationGroup) {
            decorations =
                decorations.expand_groups(cx.module, |copies| cx.spend(copies * STEPS_PER_COPY))?;
        }
        cx.decorations = decorations;
        Ok(())
    }

    /// Notes an instruction outside functions in its table.
    fn declaration(&mut self, instruction: Instruction<'a>, role: Role) -> Check<Marks> {
        let cx = &mut *self.cx;
        match (role, instruction.op()) {
            (Role::Import, _) => {
                cx.sets.insert(instruction.id(1), Set::named(&instruction.string(2)));
            }
            (Role::MemoryModel, _) => {
                cx.addressing = AddressingModel(instruction.word(1));
                cx.memory_model = MemoryModel(instruction.word(2));
            }
            (Role::EntryPoint, _) => cx.entry_points.push(EntryPoint::declared_by(instruction)),
            (Role::Mode, _) => cx.modes.push(instruction),
            (Role::Annotation, _) => self.decorations.extend(Applied::stated_by(instruction)),

            (_, Op::TypeForwardPointer) => {
                let pointer = instruction.id(1);
                let is_pointer =
                    spirant_analysis::Type::named(cx.module, pointer).storage_class().is_some();
                ensure!(is_pointer, "{pointer} must be declared as a pointer type");
                cx.forward_pointers.insert(pointer);
            }
            (_, Op::Variable | Op::UntypedVariableKHR) => {
                cx.globals.push(instruction);
                // SPIR-V 2.17, Universal Limits.
                let limit = cx.options.limits.global_variables;
                ensure!(
                    cx.globals.len() <= limit as usize,
                    "there are more global variables than the limit of {limit}"
                );
                return Ok(Marks::TRACKED);
            }
            _ => {}
        }
        Ok(Marks(0))
    }

    /// Checks the place of an extended instruction, which depends on its set.
    fn extended(&mut self, instruction: Instruction<'a>) -> Check<Marks> {
        let Some(&set) = self.cx.sets.get(&instruction.id(3)) else {
            return broken!("{} must be an OpExtInstImport", instruction.id(3));
        };
        let is_outside = self.scope == Scope::Module;

        match set.placement(instruction.word(4)) {
            Placement::Declarations => {
                let is_placed = self.section == Role::Type;
                ensure!(
                    is_placed,
                    "this debug instruction must stand among the types and constants"
                );
            }
            Placement::Function => {
                ensure!(!is_outside, "this debug instruction must be in a function");
                // The older sets may come between variables, and between OpPhi instructions.
                if set.is_non_semantic() && matches!(self.scope, Scope::Variables | Scope::Phis) {
                    self.scope = Scope::Block;
                }
            }
            Placement::Anywhere if is_outside => {
                ensure!(
                    self.section >= Role::Type,
                    "a non-semantic instruction must come after the types begin"
                )
            }
            _ if self.scope == Scope::Graph => {}
            Placement::Anywhere | Placement::Block => self.in_block(instruction.op())?,
        }
        Ok(Marks::NON_SEMANTIC.when(set.is_non_semantic()))
    }
}
