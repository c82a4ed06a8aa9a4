//! A module that can be edited.
//!
//! The optimizer's form would tidy a module as it reads and writes it, and so could lose the fault
//! before the first edit. This one gives back the very words that it was read from.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirant_spirv::{HEADER_WORDS, Id, Instruction, Module, Op, OpTraits, ParseError};

/// Names an instruction for as long as it lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u32);

/// A word after an instruction's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arg {
    Id(Id),
    Word(u32),
}

impl From<Arg> for u32 {
    fn from(arg: Arg) -> u32 {
        match arg {
            Arg::Id(Id(word)) | Arg::Word(word) => word,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub key: Key,
    pub op: Op,
    pub ty: Option<Id>,
    pub id: Option<Id>,
    pub args: SmallVec<[Arg; 4]>,
}

impl Inst {
    /// An argument as a number, or 0 past the end.
    pub fn word(&self, index: usize) -> u32 {
        self.args.get(index).map_or(0, |&arg| arg.into())
    }

    /// An argument as an id.
    pub fn operand(&self, index: usize) -> Id {
        Id(self.word(index))
    }

    /// The ids among its arguments.
    pub fn operands(&self) -> impl Iterator<Item = Id> {
        self.args.iter().filter_map(|arg| if let Arg::Id(id) = *arg { Some(id) } else { None })
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        self.args.iter_mut().filter_map(|arg| if let Arg::Id(id) = arg { Some(id) } else { None })
    }

    /// Its type and its operands.
    pub fn uses(&self) -> impl Iterator<Item = Id> {
        self.ty.into_iter().chain(self.operands())
    }

    /// Makes it another operation on ids.
    pub fn rewrite(&mut self, op: Op, operands: &[Id]) {
        self.op = op;
        self.args = operands.iter().copied().map(Arg::Id).collect();
    }

    pub fn is_merge(&self) -> bool {
        matches!(self.op, Op::SelectionMerge | Op::LoopMerge)
    }

    /// Whether it is a part of the control flow, and not of what a block does.
    pub fn is_control(&self) -> bool {
        self.is_merge() || self.op.has(OpTraits::TERMINATOR)
    }

    fn len(&self) -> usize {
        1 + usize::from(self.ty.is_some()) + usize::from(self.id.is_some()) + self.args.len()
    }

    fn write(&self, words: &mut Vec<u32>) {
        words.push((self.len() as u32) << 16 | u32::from(self.op.0));
        words.extend(self.ty.iter().chain(&self.id).map(|id| id.0));
        words.extend(self.args.iter().map(|&arg| u32::from(arg)));
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Id,
    /// All that follows the label.
    pub code: Vec<Inst>,
}

impl Block {
    /// Line markers may follow it.
    pub fn terminator(&self) -> Option<&Inst> {
        self.code.iter().rfind(|inst| inst.op.has(OpTraits::TERMINATOR))
    }

    pub fn terminator_mut(&mut self) -> Option<&mut Inst> {
        self.code.iter_mut().rfind(|inst| inst.op.has(OpTraits::TERMINATOR))
    }

    pub fn merge(&self) -> Option<&Inst> {
        let mut last =
            self.code.iter().rev().filter(|inst| !matches!(inst.op, Op::Line | Op::NoLine));
        last.nth(1).filter(|inst| inst.is_merge())
    }

    /// The labels that its terminator names.
    pub fn targets(&self) -> impl Iterator<Item = Id> {
        self.terminator().into_iter().flat_map(|branch| {
            let conditions = match branch.op {
                Op::Branch => 0,
                Op::BranchConditional | Op::Switch => 1,
                _ => branch.args.len(),
            };
            branch.operands().skip(conditions)
        })
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub definition: Inst,
    /// Its parameters, and line markers.
    pub head: Vec<Inst>,
    pub blocks: Vec<Block>,
    /// What stands between its end and the next function.
    pub tail: Vec<Inst>,
    /// Whether it may be changed.
    pub is_open: bool,
}

impl Function {
    pub fn id(&self) -> Id {
        self.definition.id.unwrap_or_default()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Inst> {
        self.head.iter().filter(|inst| inst.op == Op::FunctionParameter)
    }

    /// The instructions of its blocks.
    pub fn code(&self) -> impl DoubleEndedIterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.code)
    }

    pub fn code_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.iter_mut().flat_map(|block| &mut block.code)
    }

    /// All but its labels and its end.
    pub fn instructions(&self) -> impl Iterator<Item = &Inst> {
        [&self.definition].into_iter().chain(&self.head).chain(self.code()).chain(&self.tail)
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&Inst) -> bool) {
        self.head.retain(&mut keeps);
        for block in &mut self.blocks {
            block.code.retain(&mut keeps);
        }
        self.tail.retain(&mut keeps);
    }

    /// Makes its code use other ids. A replacement may be replaced in turn.
    pub fn replace_uses(&mut self, replacements: &FxHashMap<Id, Id>) {
        // A longer chain, or a cycle, leaves an id without a definition, which is then repaired.
        const MAX_CHAIN: usize = 64;
        for id in self.code_mut().flat_map(Inst::operands_mut) {
            let chain = std::iter::successors(Some(*id), |id| replacements.get(id).copied());
            *id = chain.take(MAX_CHAIN).last().unwrap_or(*id);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Draft {
    header: [u32; HEADER_WORDS],
    /// All that comes before the first function.
    pub globals: Vec<Inst>,
    pub functions: Vec<Function>,
    /// Whether what is outside functions may be changed.
    pub is_open: bool,
    next_key: u32,
}

const BOUND: usize = 3;

impl Draft {
    /// Reads a valid module. With a `target`, only that function is open.
    pub fn read(module: &Module<'_>, target: Option<Id>) -> Result<Draft, ParseError> {
        let mut draft = Draft {
            header: std::array::from_fn(|index| module.words()[index]),
            globals: Vec::new(),
            functions: Vec::new(),
            is_open: target.is_none(),
            next_key: module.instruction_count() as u32,
        };

        let mut has_ended = false;
        for instruction in module.instructions() {
            let inst = read_instruction(module, instruction)?;
            match (inst.op, draft.functions.last_mut()) {
                (Op::Function, _) => {
                    has_ended = false;
                    draft.functions.push(Function {
                        is_open: target.is_none() || target == inst.id,
                        definition: inst,
                        head: Vec::new(),
                        blocks: Vec::new(),
                        tail: Vec::new(),
                    });
                }
                (_, None) => draft.globals.push(inst),
                (_, Some(function)) if has_ended => function.tail.push(inst),
                (Op::FunctionEnd, _) => has_ended = true,
                (Op::Label, Some(function)) => {
                    function.blocks.push(Block { label: instruction.id(1), code: Vec::new() });
                }
                (_, Some(function)) => match function.blocks.last_mut() {
                    Some(block) => block.code.push(inst),
                    None => function.head.push(inst),
                },
            }
        }
        Ok(draft)
    }

    pub fn words(&self) -> Vec<u32> {
        let mut words = self.header.to_vec();
        let write = |insts: &[Inst], words: &mut Vec<u32>| {
            for inst in insts {
                inst.write(words);
            }
        };
        write(&self.globals, &mut words);
        for function in &self.functions {
            function.definition.write(&mut words);
            write(&function.head, &mut words);
            for block in &function.blocks {
                words.extend([2 << 16 | u32::from(Op::Label.0), block.label.0]);
                write(&block.code, &mut words);
            }
            words.push(1 << 16 | u32::from(Op::FunctionEnd.0));
            write(&function.tail, &mut words);
        }
        words
    }

    /// The words of the functions, the members of the structures, and the words of the rest. Each
    /// step must lower this, so the search ends.
    pub fn size(&self) -> (usize, usize, usize) {
        let function_words = |function: &Function| {
            1 + 2 * function.blocks.len() + function.instructions().map(Inst::len).sum::<usize>()
        };
        let structures = self.globals.iter().filter(|inst| inst.op == Op::TypeStruct);
        (
            self.functions.iter().map(function_words).sum(),
            structures.map(|structure| structure.args.len()).sum(),
            self.globals.iter().map(Inst::len).sum(),
        )
    }

    pub fn bound(&self) -> u32 {
        self.header[BOUND]
    }

    pub fn fresh_id(&mut self) -> Id {
        self.header[BOUND] += 1;
        Id(self.header[BOUND] - 1)
    }

    /// The id of a declaration, which is added at the end unless there is one.
    pub fn declare(&mut self, op: Op, ty: Option<Id>, args: &[Arg]) -> Id {
        let is_it = |inst: &&Inst| inst.op == op && inst.ty == ty && inst.args[..] == *args;
        if let Some(id) = self.globals.iter().find(is_it).and_then(|inst| inst.id) {
            return id;
        }
        let id = self.fresh_id();
        self.globals.push(Inst {
            key: Key(self.next_key),
            op,
            ty,
            id: Some(id),
            args: args.into(),
        });
        self.next_key += 1;
        id
    }

    /// The declarations, if they may be changed.
    pub fn open_globals(&self) -> &[Inst] {
        if self.is_open { &self.globals } else { &[] }
    }

    pub fn open_functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| function.is_open)
    }

    /// The code that may be changed.
    pub fn open_code(&self) -> impl Iterator<Item = &Inst> {
        self.open_functions().flat_map(Function::code)
    }

    pub fn open_blocks(&self) -> impl Iterator<Item = &Block> {
        self.open_functions().flat_map(|function| &function.blocks)
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Inst> {
        self.globals.iter().chain(self.functions.iter().flat_map(Function::instructions))
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&Inst) -> bool) {
        self.globals.retain(&mut keeps);
        for function in &mut self.functions {
            function.retain(&mut keeps);
        }
    }
}

fn read_instruction(module: &Module<'_>, instruction: Instruction<'_>) -> Result<Inst, ParseError> {
    let mut args: SmallVec<_> = instruction.arguments().iter().copied().map(Arg::Word).collect();
    let first = instruction.words().len() - args.len();
    module.for_each_id(instruction, |index, id| args[index - first] = Arg::Id(id))?;
    Ok(Inst {
        key: Key(instruction.index() as u32),
        op: instruction.op(),
        ty: instruction.result_type(),
        id: instruction.result_id(),
        args,
    })
}
