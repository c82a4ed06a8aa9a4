//! The mutable form of a module.
//!
//! Every instruction, with or without a result, is a row of one arena, and its [`Id`] is its index.
//! Operands sit in one pool. An instruction is replaced by giving it an alias, which every accessor
//! follows, so no pass keeps a list of uses. Names, decorations and debug locations belong to the
//! row, and travel with a copy of it.

mod cfg;
mod constants;
mod copy;
mod debug;
mod effects;
mod function;
mod notes;
mod order;
mod read;
mod types;
mod write;

use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use spirant_spirv::Id;
use spirant_spirv::{Capability, Header as ModuleHeader, Op, string_from_words};

pub use cfg::{Cfg, Nest};
pub use constants::Lanes;
pub use effects::{Effect, Memory};
pub use function::{Block, Construct, Function, Header};
pub use notes::{NoteFlags, Notes};
pub use order::{arrange, sort_blocks};
pub use types::TypeFacts;
pub use write::Numbering;

/// Stands for no instruction. Its row is an `OpNop` without operands, so every accessor is total.
pub const NONE: Id = Id(0);
/// The block of what is in no block.
pub const NO_BLOCK: u32 = u32::MAX;

pub type Ids = SmallVec<[Id; 8]>;
pub type Args = SmallVec<[Arg; 8]>;

/// One word of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    Id(Id),
    Word(u32),
}

impl From<Id> for Arg {
    fn from(id: Id) -> Arg {
        Arg::Id(id)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Inst {
    pub op: Op,
    /// Whether it is declared outside every function.
    pub is_global: bool,
    pub ty: Id,
    /// The operands after the result type and id, in the pool.
    start: u32,
    len: u32,
    alias: Id,
    pub decorations: Notes,
    pub names: Notes,
    /// The `OpLine` or `DebugLine` that applies.
    pub line: Id,
    /// The `DebugScope` that applies.
    pub scope: Id,
    /// The position of its block. [`arrange`] sets it for labels, and [`Program::place`] for the
    /// rest.
    pub block: u32,
    /// A pass's own number, which counts while `mark_age` is the program's.
    mark: u32,
    mark_age: u32,
}

/// What an `OpExtInstImport` imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtSet {
    Glsl,
    /// `NonSemantic.Shader.DebugInfo`, whose numbers are ids of constants.
    ShaderDebug,
    /// `OpenCL.DebugInfo.100`, whose numbers are literals.
    OpenClDebug,
    NonSemantic,
    Other,
}

/// What the whole module allows a pass to assume.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    /// Control flow must be structured.
    pub is_shader: bool,
    /// The module states how floats round or flush, so the host's arithmetic may not stand in for
    /// the device's.
    pub controls_rounding: bool,
    /// Signed zeros, denormals, infinities and NaNs must come out exactly.
    pub preserves_floats: bool,
    /// Some memory is `Volatile` or `Coherent`, or may be made so by an operand.
    pub has_shared_memory: bool,
}

pub struct Program {
    pub header: ModuleHeader,
    pub traits: Traits,
    insts: Vec<Inst>,
    pool: Vec<Arg>,
    mark_age: u32,
    /// What precedes the types, apart from names and decorations.
    pub preamble: Vec<Id>,
    /// Types, constants, variables and the like, each after what it uses.
    pub globals: Vec<Id>,
    pub functions: Vec<Function>,
    /// What follows the first function and is in none.
    pub epilogue: Vec<Id>,
    ext_sets: Vec<(Id, ExtSet)>,
    notes: notes::Table,
    types: FxHashMap<Id, TypeFacts>,
    /// The globals that are told apart by their operands alone, each with its hash.
    interned: HashTable<(u64, Id)>,
}

impl Index<Id> for Program {
    type Output = Inst;

    #[inline]
    fn index(&self, id: Id) -> &Inst {
        &self.insts[id.0 as usize]
    }
}

impl IndexMut<Id> for Program {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Inst {
        &mut self.insts[id.0 as usize]
    }
}

impl Program {
    pub fn new(header: ModuleHeader) -> Program {
        Program {
            header,
            traits: Traits::default(),
            insts: vec![Inst { is_global: true, block: NO_BLOCK, ..Inst::default() }],
            pool: Vec::new(),
            mark_age: 1,
            preamble: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            epilogue: Vec::new(),
            ext_sets: Vec::new(),
            notes: notes::Table::default(),
            types: FxHashMap::default(),
            interned: HashTable::new(),
        }
    }

    /// The id that the next instruction gets.
    pub fn next_id(&self) -> Id {
        Id(self.insts.len() as u32)
    }

    /// What stands for an instruction now.
    #[inline]
    pub fn resolve(&self, mut id: Id) -> Id {
        while self[id].alias != NONE {
            id = self[id].alias;
        }
        id
    }

    /// Makes every use of `old` a use of `new`. The caller drops `old` from its list.
    #[inline]
    pub fn replace(&mut self, old: Id, new: Id) {
        let new = self.resolve(new);
        if new != old && old != NONE {
            self[old].alias = new;
            self.pass_non_uniform(old, new);
        }
    }

    pub fn is_replaced(&self, id: Id) -> bool {
        self[id].alias != NONE
    }

    /// The operands as they are stored, whose ids may have aliases.
    #[inline]
    pub fn args(&self, inst: Id) -> &[Arg] {
        &self.pool[self[inst].start as usize..][..self[inst].len as usize]
    }

    #[inline]
    pub fn args_mut(&mut self, inst: Id) -> &mut [Arg] {
        let Inst { start, len, .. } = self[inst];
        &mut self.pool[start as usize..][..len as usize]
    }

    #[inline]
    pub fn arg_count(&self, inst: Id) -> usize {
        self[inst].len as usize
    }

    /// The operand at an index, if that is an id.
    #[inline]
    pub fn id(&self, inst: Id, index: usize) -> Id {
        match self.args(inst).get(index) {
            Some(&Arg::Id(id)) => self.resolve(id),
            _ => NONE,
        }
    }

    /// The operand at an index, if that is a literal or an enumerant, or else 0.
    #[inline]
    pub fn word(&self, inst: Id, index: usize) -> u32 {
        match self.args(inst).get(index) {
            Some(&Arg::Word(word)) => word,
            _ => 0,
        }
    }

    /// Every operand that is an id.
    #[inline]
    pub fn ids(&self, inst: Id) -> impl DoubleEndedIterator<Item = Id> + Clone {
        self.args(inst)
            .iter()
            .filter_map(|arg| if let Arg::Id(id) = *arg { Some(self.resolve(id)) } else { None })
    }

    /// The run of literals from an index on.
    pub fn words(&self, inst: Id, from: usize) -> impl Iterator<Item = u32> + Clone {
        self.args(inst)
            .iter()
            .skip(from)
            .map_while(|arg| if let Arg::Word(word) = *arg { Some(word) } else { None })
    }

    pub fn string(&self, inst: Id, from: usize) -> String {
        string_from_words(&self.words(inst, from).collect::<Vec<_>>())
    }

    /// Writes what its aliases lead to into the operands of an instruction.
    #[inline]
    pub fn resolve_args(&mut self, inst: Id) {
        let Inst { start, len, .. } = self[inst];
        for index in start as usize..(start + len) as usize {
            if let Arg::Id(id) = self.pool[index] {
                self.pool[index] = Arg::Id(self.resolve(id));
            }
        }
    }

    #[inline]
    pub fn set_id(&mut self, inst: Id, index: usize, id: Id) {
        if let Some(arg) = self.args_mut(inst).get_mut(index) {
            *arg = Arg::Id(id);
        }
    }

    /// A new instruction that is in no list yet.
    #[inline]
    pub fn add(&mut self, op: Op, ty: Id, args: &[Arg]) -> Id {
        let start = self.pool.len() as u32;
        let len = args.len() as u32;
        self.pool.extend_from_slice(args);
        self.push(Inst { op, ty, start, len, block: NO_BLOCK, ..Inst::default() })
    }

    #[inline]
    fn push(&mut self, inst: Inst) -> Id {
        self.insts.push(inst);
        Id(self.insts.len() as u32 - 1)
    }

    /// A new instruction with the debug location of `model`.
    #[inline]
    pub fn add_at(&mut self, model: Id, op: Op, ty: Id, args: &[Arg]) -> Id {
        let id = self.add(op, ty, args);
        self[id].line = self[model].line;
        self[id].scope = self[model].scope;
        id
    }

    /// Changes what an instruction does, and keeps its id, type and notes.
    #[inline]
    pub fn rewrite(&mut self, inst: Id, op: Op, args: &[Arg]) {
        if args.len() > self.arg_count(inst) {
            self[inst].start = self.pool.len() as u32;
            self.pool.extend_from_slice(args);
        }
        self[inst].op = op;
        self[inst].len = args.len() as u32;
        self.args_mut(inst).copy_from_slice(args);
    }

    /// Forgets every mark, in constant time.
    pub fn clear_marks(&mut self) {
        self.mark_age += 1;
    }

    #[inline]
    pub fn mark(&self, id: Id) -> Option<u32> {
        (self[id].mark_age == self.mark_age).then_some(self[id].mark)
    }

    #[inline]
    pub fn set_mark(&mut self, id: Id, mark: u32) {
        self[id].mark = mark;
        self[id].mark_age = self.mark_age;
    }

    /// The instructions of the preamble that have this opcode.
    pub fn declared(&self, op: Op) -> impl Iterator<Item = Id> + Clone {
        self.preamble.iter().copied().filter(move |&inst| self[inst].op == op)
    }

    /// Whether a capability is declared by name.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.declared(Op::Capability).any(|inst| self.word(inst, 0) == capability.0)
    }

    /// The set and the number of an extended instruction.
    #[inline]
    pub fn extended(&self, inst: Id) -> Option<(ExtSet, u32)> {
        matches!(self[inst].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR).then_some(())?;
        Some((self.imported_set(self.id(inst, 0))?, self.word(inst, 1)))
    }

    #[inline]
    pub fn imported_set(&self, import: Id) -> Option<ExtSet> {
        self.ext_sets
            .binary_search_by_key(&import, |&(import, _)| import)
            .ok()
            .map(|index| self.ext_sets[index].1)
    }

    /// Drops from a list of the module what `keep` turns down.
    pub fn retain(
        &mut self,
        list: fn(&mut Program) -> &mut Vec<Id>,
        mut keep: impl FnMut(&mut Program, Id) -> bool,
    ) {
        let mut insts = std::mem::take(list(self));
        insts.retain(|&inst| keep(self, inst));
        insts.append(list(self));
        *list(self) = insts;
    }

    /// Every instruction that the module holds.
    pub fn all(&self) -> impl Iterator<Item = Id> {
        let code = self.functions.iter().flat_map(Function::all);
        self.preamble
            .iter()
            .chain(&self.globals)
            .copied()
            .chain(code)
            .chain(self.epilogue.iter().copied())
    }
}

/// Ids as operands.
pub fn id_args(ids: impl IntoIterator<Item = Id>) -> Args {
    ids.into_iter().map(Arg::Id).collect()
}
