//! Writes a program as words. Ids are numbered from 1 as they are first mentioned, unless numbers
//! are given.

use spirant_spirv::{Grammar, InstructionTooLong, MAGIC, NonSemanticShaderDebugInfo as Debug, Op};

use super::{Arg, Block, Construct, Function, Id, NONE, Notes, Program};
use crate::error::{Error, Result};

/// Where the ids of the output come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    Compact,
    /// The marks, which are all below this bound.
    Marks(u32),
}

/// The order of what precedes the types. Names go before `OpModuleProcessed`.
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
    pub fn write(
        &self,
        grammar: &Grammar,
        numbering: Numbering,
        max_bound: u32,
    ) -> Result<Vec<u32>> {
        let mut writer = Writer {
            program: self,
            grammar,
            numbering,
            numbers: vec![0; self.insts.len()],
            bound: if let Numbering::Marks(bound) = numbering { bound } else { 1 },
            undefined: 0,
            noted: Vec::new(),
            line: NONE,
            scope: NONE,
            too_long: None,
            out: vec![MAGIC, self.header.version.0, self.header.generator, 0, self.header.schema],
        };
        writer.module();
        if writer.undefined != 0 {
            return Err(Error::Invalid("an id is used where its definition does not reach".into()));
        }

        if writer.bound > max_bound {
            return Err(Error::TooLarge(format!(
                "the id bound would be {}, over the limit of {max_bound}",
                writer.bound
            )));
        }
        writer.out[3] = writer.bound;
        writer.too_long.map_or(Ok(writer.out), |op| Err(InstructionTooLong(op).into()))
    }
}

struct Writer<'p> {
    program: &'p Program,
    grammar: &'p Grammar,
    numbering: Numbering,
    /// The id in the output of each row, or 0.
    numbers: Vec<u32>,
    bound: u32,
    /// How many ids were mentioned and not yet defined.
    undefined: i64,
    /// What was written that has names or decorations.
    noted: Vec<Id>,
    line: Id,
    scope: Id,
    too_long: Option<Op>,
    out: Vec<u32>,
}

impl Writer<'_> {
    fn module(&mut self) {
        let program = self.program;
        let mut preamble = program.preamble.clone();
        preamble.sort_by_key(|&inst| preamble_rank(program[inst].op));
        let (early, late) = preamble.split_at(preamble.partition_point(|&it| {
            preamble_rank(program[it].op) < preamble_rank(Op::ModuleProcessed)
        }));
        for &inst in early {
            self.inst(inst);
        }

        // Notes precede their targets, but only those of what is written are wanted.
        let start = std::mem::take(&mut self.out);
        for &inst in &program.globals {
            self.located(inst);
        }
        for has_body in [false, true] {
            for it in
                program.functions.iter().filter(|function| function.blocks.is_empty() != has_body)
            {
                self.function(it);
            }
        }

        for &inst in &program.epilogue {
            self.located(inst);
        }
        let body = std::mem::replace(&mut self.out, start);

        let noted = std::mem::take(&mut self.noted);
        for &target in &noted {
            self.notes(target, program[target].names);
        }
        for &inst in late {
            self.inst(inst);
        }
        for &target in &noted {
            self.notes(target, program[target].decorations);
        }
        self.out.extend_from_slice(&body);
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
            self.located(inst);
        }
        self.location(block.exit);
        if let Some(header) = block.header {
            let is_loop = header.kind == Construct::Loop;
            let start = self.begin(if is_loop { Op::LoopMerge } else { Op::SelectionMerge });
            self.id(header.merge);
            if is_loop {
                self.id(header.continue_target);
            }
            self.finish(
                start,
                if header.control == NONE {
                    &[Arg::Word(0)]
                } else {
                    self.program.args(header.control)
                },
            );
        }
        self.inst(block.exit);
        self.line = NONE;
        self.scope = NONE;
    }

    #[inline]
    fn located(&mut self, inst: Id) {
        self.location(inst);
        self.inst(inst);
    }

    #[inline]
    fn location(&mut self, inst: Id) {
        if (self.program[inst].line, self.program[inst].scope) != (self.line, self.scope) {
            self.change_location(inst);
        }
    }

    fn change_location(&mut self, inst: Id) {
        let program = self.program;
        let super::Inst { op, line, scope, is_global, .. } = program[inst];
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

    /// Writes a line or a scope, or else what ends the one that is in force.
    fn marker(&mut self, new: Id, old: Id, end: Debug) {
        let model = if new == NONE { old } else { new };
        let program = self.program;
        let is_extended = self.program[model].op == Op::ExtInst;
        let start =
            self.begin(if new == NONE && !is_extended { Op::NoLine } else { program[model].op });
        if is_extended {
            self.id(program[model].ty);
            self.out.push(self.bound);
            self.bound += 1;
        }
        let ending = [program.id(old, 0).into(), Arg::Word(end.0)];
        self.finish(start, if new == NONE && is_extended { &ending } else { program.args(new) });
    }

    #[inline]
    fn inst(&mut self, inst: Id) {
        let row = &self.program[inst];
        let start = self.begin(row.op);
        if row.ty != NONE {
            self.id(row.ty);
        }
        if row.ty != NONE
            || self
                .grammar
                .instruction(row.op.0)
                .is_some_and(|instruction| instruction.has_result())
        {
            self.id(inst);
            self.undefined -= 1;
            if (row.names, row.decorations) != Default::default() {
                self.noted.push(inst);
            }
        }
        self.finish(start, self.program.args(inst));
    }

    #[inline]
    fn begin(&mut self, op: Op) -> usize {
        self.out.push(op.0.into());
        self.out.len() - 1
    }

    #[inline]
    fn id(&mut self, id: Id) {
        let id = self.program.resolve(id);
        let number = &mut self.numbers[id.0 as usize];
        if *number == 0 {
            let given = self.program.mark(id).filter(|_| self.numbering != Numbering::Compact);
            *number = given.unwrap_or(self.bound);
            self.bound += u32::from(given.is_none());
            self.undefined += 1;
        }
        self.out.push(*number);
    }

    #[inline]
    fn finish(&mut self, start: usize, args: &[Arg]) {
        for &arg in args {
            match arg {
                Arg::Id(id) => self.id(id),
                Arg::Word(word) => self.out.push(word),
            }
        }
        match u16::try_from(self.out.len() - start) {
            Ok(count) => self.out[start] |= u32::from(count) << 16,
            Err(_) => self.too_long = Some(Op(self.out[start] as u16)),
        }
    }
}
