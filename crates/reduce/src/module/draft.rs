//! A module that can be edited.
//!
//! The optimizer's form would tidy a module as it reads and writes it, and so could lose the fault
//! before the first edit. This one gives back the very words that it was read from.

use smallvec::SmallVec;
use spirant_spirv::{HEADER_WORDS, Id, Instruction, Module, Op, ParseError, Version};

pub use super::parts::{Arg, Block, Function, Inst, Key};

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

// The places of words in the header.
const VERSION: usize = 1;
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

    pub fn version(&self) -> Version {
        Version(self.header[VERSION])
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
