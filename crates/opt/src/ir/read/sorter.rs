//! Puts each instruction of a module into the list that it belongs to (SPIR-V 2.4).

use spirant_spirv::{FunctionControl, Id, NonSemanticShaderDebugInfo as Debug, Op, OpTraits};

use super::groups::{Annotations, Stated};
use crate::ir::function::{Block, Construct, Function, Header};
use crate::ir::inst::NONE;
use crate::ir::operands::{AnyMerge, OpExtInstImport, OpFunction, OpLoopMerge};
use crate::ir::origin::{Origin, OriginIndex};
use crate::ir::program::Program;
use crate::ir::write::preamble_rank;

/// The error ends a sentence about the instruction.
type Sorted = Result<(), &'static str>;

/// Where the next instruction stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Module,
    /// In a function, and in none of its blocks.
    Function,
    Block,
}

pub struct Sorter<'p> {
    program: &'p mut Program,
    /// Rows of earlier modules have lower ids than this.
    first_row: Id,
    annotations: Annotations,
    /// The debug location that is in force.
    location: Origin,
    /// The same, as a row holds it.
    location_index: OriginIndex,
    place: Place,
    /// The block that has not ended yet. Its list is made at its end, when the length is known.
    label: Id,
    phis: Vec<Id>,
    code: Vec<Id>,
    header: Option<Header>,
}

impl<'p> Sorter<'p> {
    pub fn new(program: &'p mut Program, first_row: Id) -> Sorter<'p> {
        Sorter {
            program,
            first_row,
            annotations: Annotations::default(),
            location: Origin::default(),
            location_index: OriginIndex::default(),
            place: Place::Module,
            label: NONE,
            phis: Vec::new(),
            code: Vec::new(),
            header: None,
        }
    }

    /// Takes the next instruction.
    #[inline]
    pub fn sort(&mut self, inst: Id) -> Sorted {
        let row = &mut self.program[inst];
        let op = row.op;
        row.origin = self.location_index;
        row.is_global = self.place == Place::Module;

        // A line or a scope goes into no list. The instructions that it applies to name it.
        if let Some(location) = self.location_after(inst, op) {
            self.location = location;
            self.location_index = self.program.index_origin(location);
            self.program[inst].is_global = true;
            return Ok(());
        }
        match self.place {
            Place::Module => self.sort_global(inst),
            Place::Function => self.sort_between_blocks(inst),
            Place::Block => self.sort_code(inst, op),
        }
    }

    /// The new debug location, if an instruction starts or ends a line or a scope.
    #[inline]
    fn location_after(&self, inst: Id, op: Op) -> Option<Origin> {
        let location = self.location;
        Some(match (op, self.program.debug_op(inst)) {
            (Op::Line, _) | (_, Some(Debug::DebugLine)) => Origin { line: inst, ..location },
            (Op::NoLine, _) | (_, Some(Debug::DebugNoLine)) => Origin { line: NONE, ..location },
            (_, Some(Debug::DebugScope)) => Origin { scope: inst, ..location },
            (_, Some(Debug::DebugNoScope)) => Origin { scope: NONE, ..location },
            _ => return None,
        })
    }

    /// Gives the names and decorations, which are in no list yet.
    pub fn finish(self) -> Result<Annotations, &'static str> {
        if self.place != Place::Module {
            return Err("the last function has no end");
        }
        Ok(self.annotations)
    }

    fn sort_global(&mut self, inst: Id) -> Sorted {
        let program = &mut *self.program;
        match program[inst].op {
            Op::Name
            | Op::MemberName
            | Op::Decorate
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorate
            | Op::MemberDecorateIdEXT
            | Op::MemberDecorateString => {
                let target = program.ids(inst).next().ok_or("has no target")?;
                self.annotations.stated.push(Stated { target, note: inst });
            }
            Op::GroupDecorate | Op::GroupMemberDecorate => self.annotations.group_uses.push(inst),

            Op::Function => {
                let control = program.get(inst, OpFunction::FUNCTION_CONTROL);
                let is_frozen = control.contains(FunctionControl::OptNoneEXT);
                program.functions.push(Function { id: inst, is_frozen, ..Function::default() });
                self.place = Place::Function;
            }
            Op::ExtInstImport => {
                program.note_import(inst, &program.text(inst, OpExtInstImport::NAME));
                program.preamble.push(inst);
            }

            Op::Label | Op::FunctionParameter | Op::FunctionEnd => {
                return Err("is outside a function");
            }
            op if preamble_rank(op).is_some() => program.preamble.push(inst),
            op if is_in_epilogue(program, op, self.first_row) => program.epilogue.push(inst),
            _ => program.globals.push(inst),
        }
        Ok(())
    }

    fn sort_between_blocks(&mut self, inst: Id) -> Sorted {
        let op = self.program[inst].op;
        let function = self.function()?;
        match (op, function.blocks.last_mut()) {
            (Op::FunctionParameter, None) => function.parameters.push(inst),
            // As spirv-val does, this lets debug information stand among the parameters, and after
            // a terminator.
            (Op::ExtInst, None) => {
                function.parameters.push(inst);
                function.is_frozen = true;
            }
            (Op::ExtInst, Some(block)) => block.insts.push(inst),
            (Op::Label, _) => {
                self.label = inst;
                self.place = Place::Block;
            }
            (Op::FunctionEnd, _) => self.leave_to(Place::Module),
            _ => return Err("is in a function but outside its blocks"),
        }
        Ok(())
    }

    #[inline]
    fn sort_code(&mut self, inst: Id, op: Op) -> Sorted {
        match op {
            Op::SelectionMerge | Op::LoopMerge => self.header = header_of(self.program, inst),
            Op::Label | Op::Function | Op::FunctionParameter | Op::FunctionEnd => {
                return Err("is inside a block");
            }
            // Debug instructions may stand between phis, but here the phis come first.
            Op::Phi => self.phis.push(inst),
            _ if op.has(OpTraits::TERMINATOR) => return self.end_block(inst),
            // This hint applies to the branch after it, so the blocks must stay as they are.
            Op::LoopControlINTEL => {
                self.function()?.is_frozen = true;
                self.code.push(inst);
            }
            _ => self.code.push(inst),
        }
        Ok(())
    }

    fn function(&mut self) -> Result<&mut Function, &'static str> {
        self.program.functions.last_mut().ok_or("is outside a function")
    }

    fn end_block(&mut self, exit: Id) -> Sorted {
        let mut header = self.header.take();
        if let Some(header) = &mut header
            && header.kind == Construct::If
            && self.program[exit].op == Op::Switch
        {
            header.kind = Construct::Switch;
        }

        let insts = [&self.phis[..], &self.code[..]].concat();
        self.phis.clear();
        self.code.clear();
        let block = Block { label: self.label, insts, header, exit };
        self.function()?.blocks.push(block);
        self.leave_to(Place::Function);
        Ok(())
    }

    /// Ends a block or a function, and with it the debug location (SPIR-V 3.3.2, OpLine).
    fn leave_to(&mut self, place: Place) {
        self.place = place;
        self.location = Origin::default();
        self.location_index = OriginIndex::default();
    }
}

/// What a merge instruction says. Only the terminator tells a switch from an `if`.
#[inline]
fn header_of(program: &Program, inst: Id) -> Option<Header> {
    let merge = program.find(inst, AnyMerge::MERGE_BLOCK)?;
    let (kind, continue_target) = match program.find(inst, OpLoopMerge::CONTINUE_TARGET) {
        Some(target) => (Construct::Loop, target),
        None => (Construct::If, NONE),
    };
    Some(Header { kind, merge, continue_target, control: inst })
}

/// Whether a global belongs after the functions: it follows one, or is part of a graph
/// (SPV_ARM_graph). An `OpUndef` there moves up among the constants.
fn is_in_epilogue(program: &Program, op: Op, first_row: Id) -> bool {
    let is_of_this_module = |last: Id| last >= first_row;
    let is_late = program.functions.last().is_some_and(|last| is_of_this_module(last.id))
        || program.epilogue.last().is_some_and(|&last| is_of_this_module(last))
        || matches!(op, Op::GraphARM | Op::GraphEntryPointARM);
    is_late && op != Op::Undef
}
