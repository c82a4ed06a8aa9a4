//! Writes a program as words.

use spirant_spirv::{
    Grammar, Id, InstructionTooLong, MAGIC, NonSemanticShaderDebugInfo as Debug, Op,
};

use super::function::{Block, Construct, Function, Header};
use super::inst::{Arg, Inst, NONE, Notes};
use super::numbers::{Numbering, Numbers};
use super::operands::{AnyExtInst, OpLoopMerge, OpSelectionMerge};
use super::origin::Origin;
use super::program::Program;
use crate::error::{Error, Result};

/// The place of the id bound in the header (SPIR-V 2.3).
const BOUND_WORD: usize = 3;
/// Few modules have more words for each instruction, names and decorations included.
const USUAL_WORDS: usize = 6;

/// The order of what precedes the types (SPIR-V 2.4). Names go before `OpModuleProcessed`.
pub fn preamble_rank(op: Op) -> Option<u8> {
    Some(match op {
        Op::Capability | Op::ConditionalCapabilityINTEL => 0,
        Op::Extension | Op::ConditionalExtensionINTEL => 1,
        Op::ExtInstImport => 2,
        Op::MemoryModel => 3,
        Op::SamplerImageAddressingModeNV => 4,
        Op::EntryPoint | Op::ConditionalEntryPointINTEL => 5,
        Op::ExecutionMode | Op::ExecutionModeId => 6,
        Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => 7,
        Op::ModuleProcessed => 8,
        Op::DecorationGroup => 9,
        _ => return None,
    })
}

impl Program {
    /// The words of the module. `grammar` tells which instructions have a result.
    pub fn write(
        &self,
        grammar: &Grammar,
        numbering: &Numbering,
        max_bound: u32,
    ) -> Result<Vec<u32>> {
        let mut writer = Writer {
            program: self,
            grammar,
            numbers: Numbers::new(self, numbering),
            noted: Vec::new(),
            line: NONE,
            scope: NONE,
            too_long: None,
            out: vec![MAGIC, self.header.version.0, self.header.generator, 0, self.header.schema],
        };
        writer.module();

        if writer.numbers.undefined != 0 {
            return Err(Error::Invalid("an id is used where its definition does not reach".into()));
        }
        if writer.numbers.bound > max_bound {
            return Err(Error::TooLarge(format!(
                "the id bound would be {}, over the limit of {max_bound}",
                writer.numbers.bound
            )));
        }
        if let Some(op) = writer.too_long {
            return Err(InstructionTooLong(op).into());
        }
        writer.out[BOUND_WORD] = writer.numbers.bound;
        Ok(writer.out)
    }
}

struct Writer<'p> {
    program: &'p Program,
    grammar: &'p Grammar,
    numbers: Numbers<'p>,
    /// What was written that has names or decorations.
    noted: Vec<Id>,
    /// The debug location that is in force.
    line: Id,
    scope: Id,
    /// An instruction that has more words than can be encoded.
    too_long: Option<Op>,
    out: Vec<u32>,
}

impl Writer<'_> {
    fn module(&mut self) {
        let program = self.program;
        let mut preamble = program.preamble.clone();
        preamble.sort_by_key(|&inst| preamble_rank(program[inst].op));
        let follows_names = preamble_rank(Op::ModuleProcessed);
        let split =
            preamble.partition_point(|&inst| preamble_rank(program[inst].op) < follows_names);
        let (early, late) = preamble.split_at(split);
        for &inst in early {
            self.inst(inst);
        }

        // Notes precede their targets, but only those of what is written are wanted. So the rest of
        // the module is written first, and put aside.
        let code: usize = program.functions.iter().map(Function::size).sum();
        let room = Vec::with_capacity((program.globals.len() + code) * USUAL_WORDS);
        let start = std::mem::replace(&mut self.out, room);
        for &inst in &program.globals {
            self.located(inst);
        }
        // SPIR-V 2.4: the declarations of functions come before all definitions.
        for function in program.functions.iter().filter(|function| function.blocks.is_empty()) {
            self.function(function);
        }
        for function in program.functions.iter().filter(|function| !function.blocks.is_empty()) {
            self.function(function);
        }
        for &inst in &program.epilogue {
            self.located(inst);
        }
        let mut body = std::mem::replace(&mut self.out, start);

        let noted = std::mem::take(&mut self.noted);
        self.out.reserve(noted.len() * USUAL_WORDS);
        for &target in &noted {
            self.notes(target, program.names(target));
        }
        for &inst in late {
            self.inst(inst);
        }
        for &target in &noted {
            self.notes(target, program[target].decorations);
        }

        // The body is the larger part, and has room for the rest.
        let length = body.len();
        body.resize(length + self.out.len(), 0);
        body.copy_within(..length, self.out.len());
        body[..self.out.len()].copy_from_slice(&self.out);
        self.out = body;
    }

    fn notes(&mut self, target: Id, notes: Notes) {
        for &note in self.program.notes(notes) {
            let (op, args) = self.program.statement(note);
            let start = self.begin(op);
            self.id(target);
            self.finish(start, args);
        }
    }

    fn function(&mut self, function: &Function) {
        self.located(function.id);
        for &parameter in &function.parameters {
            self.inst(parameter);
        }
        for block in &function.blocks {
            self.block(block);
        }
        self.out.push(1 << 16 | u32::from(Op::FunctionEnd.0));
    }

    fn block(&mut self, block: &Block) {
        self.inst(block.label);
        for &inst in &block.insts {
            self.location(inst);
            self.inst_in_line(inst);
        }
        // Nothing may stand between a merge instruction and its branch, so the line comes first.
        self.location(block.exit);
        if let Some(header) = block.header {
            self.merge(header);
        }
        self.inst(block.exit);
        self.line = NONE;
        self.scope = NONE;
    }

    fn merge(&mut self, header: Header) {
        let is_loop = header.kind == Construct::Loop;
        let start = self.begin(if is_loop { Op::LoopMerge } else { Op::SelectionMerge });
        self.id(header.merge);
        if is_loop {
            self.id(header.continue_target);
        }

        let operands = self.program.args(header.control);
        let control = match self.program[header.control].op {
            Op::LoopMerge => &operands[OpLoopMerge::LOOP_CONTROL.index()..],
            Op::SelectionMerge => &operands[OpSelectionMerge::SELECTION_CONTROL.index()..],
            _ => &[Arg::Word(0)],
        };
        self.finish(start, control);
    }

    /// Writes an instruction after its debug location.
    #[inline]
    fn located(&mut self, inst: Id) {
        self.location(inst);
        self.inst(inst);
    }

    #[inline(always)]
    fn location(&mut self, inst: Id) {
        let Origin { line, scope, .. } = self.program.origin(inst);
        if (line, scope) != (self.line, self.scope) {
            self.change_location(inst);
        }
    }

    #[inline(never)]
    fn change_location(&mut self, inst: Id) {
        let program = self.program;
        let Inst { op, is_global, .. } = program[inst];
        let Origin { line, scope, .. } = program.origin(inst);
        // An extended instruction may not come before a phi or a variable.
        let allows_extended = !is_global && !matches!(op, Op::Phi | Op::Variable);
        let is_same =
            |a: Id, b: Id| program[a].op == program[b].op && program.args(a) == program.args(b);

        if allows_extended && !is_same(scope, self.scope) {
            self.marker(scope, self.scope, Debug::DebugNoScope);
            self.scope = scope;
        }
        if (allows_extended || program[line].op != Op::ExtInst) && !is_same(line, self.line) {
            self.marker(line, self.line, Debug::DebugNoLine);
            self.line = line;
        }
    }

    /// Writes a `new` line or scope. If that is `NONE`, it writes the instruction that ends the
    /// `old` one, which for an extended instruction is `end`.
    fn marker(&mut self, new: Id, old: Id, end: Debug) {
        let program = self.program;
        let model = if new == NONE { old } else { new };
        if program[model].op != Op::ExtInst {
            let start = self.begin(if new == NONE { Op::NoLine } else { program[new].op });
            return self.finish(start, program.args(new));
        }

        // One row may be written many times, and each time needs an id of its own.
        let start = self.begin(Op::ExtInst);
        self.id(program[model].ty);
        self.out.push(self.numbers.bound);
        self.numbers.bound += 1;
        if new == NONE {
            self.finish(start, &[program.get(old, AnyExtInst::SET).into(), Arg::Word(end.0)]);
        } else {
            self.finish(start, program.args(new));
        }
    }

    fn inst(&mut self, inst: Id) {
        self.inst_in_line(inst);
    }

    /// The loop over code is most of all writing, and makes no call.
    #[inline(always)]
    fn inst_in_line(&mut self, inst: Id) {
        let row = &self.program[inst];
        let start = self.begin(row.op);
        if row.ty != NONE {
            self.id(row.ty);
        }
        let has_result = row.ty != NONE
            || self.grammar.instruction(row.op.0).is_some_and(|spec| spec.has_result());
        if has_result {
            self.id(inst);
            self.numbers.undefined -= 1;
            if (self.program.names(inst), row.decorations) != Default::default() {
                self.noted.push(inst);
            }
        }
        self.finish(start, self.program.args(inst));
    }

    /// Starts an instruction, and gives the place of its first word for `finish`.
    #[inline]
    fn begin(&mut self, op: Op) -> usize {
        self.out.push(op.0.into());
        self.out.len() - 1
    }

    #[inline(always)]
    fn id(&mut self, id: Id) {
        self.out.push(self.numbers.of(id));
    }

    /// Writes the last operands of an instruction, and then its length.
    #[inline(always)]
    fn finish(&mut self, start: usize, args: &[Arg]) {
        for &arg in args {
            let word = match arg {
                Arg::Id(id) => self.numbers.of(id),
                Arg::Word(word) => word,
            };
            self.out.push(word);
        }
        match u16::try_from(self.out.len() - start) {
            Ok(count) => self.out[start] |= u32::from(count) << 16,
            Err(_) => self.too_long = Some(Op(self.out[start] as u16)),
        }
    }
}
