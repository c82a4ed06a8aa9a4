//! The arena of instructions, and the lists that give them their order.

use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use spirant_spirv::{Header as ModuleHeader, Id, Op};

use super::function::Function;
use super::inst::{Arg, ExtSet, Inst, NO_BLOCK, NONE};
use super::note_table::NoteTable;
use super::origin::Origin;
use super::types::FactTable;

/// What the whole module allows a pass to assume.
#[derive(Clone, Copy, Debug, Default)]
pub struct ModuleTraits {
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

/// A module that can be changed. An instruction is part of it while it is in one of the lists.
pub struct Program {
    pub header: ModuleHeader,
    pub traits: ModuleTraits,
    /// Whether the verifier runs after each step. The input must then be valid.
    pub is_verified: bool,
    /// Whether a module has imported a set of instructions for a debugger.
    pub has_debug_info: bool,
    /// What precedes the types, apart from names and decorations.
    pub preamble: Vec<Id>,
    /// Types, constants, variables and the like, each after what it uses.
    pub globals: Vec<Id>,
    pub functions: Vec<Function>,
    /// What follows the first function and is in none.
    pub epilogue: Vec<Id>,
    pub(super) insts: Vec<Inst>,
    pub(super) pool: Vec<Arg>,
    /// Each `OpExtInstImport`, in order of id.
    pub(super) ext_sets: Vec<(Id, ExtSet)>,
    pub(super) note_table: NoteTable,
    pub(super) origins: Vec<Origin>,
    pub(super) types: FactTable,
    /// The globals that are told apart by their operands alone, each with its hash.
    pub(super) interned: HashTable<(u64, Id)>,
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

#[inline]
fn follow_aliases(rows: &[Inst], mut id: Id) -> Id {
    while rows[id.0 as usize].alias != NONE {
        id = rows[id.0 as usize].alias;
    }
    id
}

impl Program {
    pub fn new(header: ModuleHeader) -> Program {
        Program {
            header,
            traits: ModuleTraits::default(),
            is_verified: false,
            has_debug_info: false,
            preamble: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            epilogue: Vec::new(),
            insts: vec![Inst { is_global: true, block: NO_BLOCK, ..Inst::default() }],
            pool: Vec::new(),
            ext_sets: Vec::new(),
            note_table: NoteTable::default(),
            origins: vec![Origin::default()],
            types: FactTable::default(),
            interned: HashTable::new(),
        }
    }

    /// The id that the next instruction gets.
    pub fn next_id(&self) -> Id {
        Id(self.insts.len() as u32)
    }

    /// What stands for an instruction now.
    #[inline]
    pub fn resolve(&self, id: Id) -> Id {
        follow_aliases(&self.insts, id)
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

    #[inline]
    pub fn is_replaced(&self, id: Id) -> bool {
        self[id].alias != NONE
    }

    /// The operands as they are stored, whose ids may have aliases.
    #[inline]
    pub fn args(&self, inst: Id) -> &[Arg] {
        let Inst { start, len, .. } = self[inst];
        &self.pool[start as usize..start as usize + len as usize]
    }

    #[inline]
    pub(super) fn args_mut(&mut self, inst: Id) -> &mut [Arg] {
        let Inst { start, len, .. } = self[inst];
        &mut self.pool[start as usize..start as usize + len as usize]
    }

    /// How many words the operands take.
    #[inline]
    pub fn arg_count(&self, inst: Id) -> usize {
        self[inst].len as usize
    }

    /// What an operand names now, if it is an id.
    #[inline]
    pub fn id_of(&self, arg: Arg) -> Option<Id> {
        match arg {
            Arg::Id(id) => Some(self.resolve(id)),
            Arg::Word(_) => None,
        }
    }

    /// Every operand that is an id.
    #[inline]
    pub fn ids(&self, inst: Id) -> impl DoubleEndedIterator<Item = Id> + Clone {
        self.args(inst).iter().filter_map(|&arg| self.id_of(arg))
    }

    /// The operands, if there are just `N` and all are ids. This is for rules that hold for many
    /// opcodes.
    #[inline]
    pub fn exact_ids<const N: usize>(&self, inst: Id) -> Option<[Id; N]> {
        let args: &[Arg; N] = self.args(inst).try_into().ok()?;
        let mut ids = [NONE; N];
        for (id, &arg) in ids.iter_mut().zip(args) {
            *id = self.id_of(arg)?;
        }
        Some(ids)
    }

    /// The id at an index, for a loop over all operands. One that is known goes by its name.
    #[inline]
    pub fn id_at(&self, inst: Id, index: usize) -> Option<Id> {
        self.id_of(*self.args(inst).get(index)?)
    }

    /// Changes an id that [`id_at`](Self::id_at) has found.
    #[inline]
    pub fn set_id_at(&mut self, inst: Id, index: usize, id: Id) {
        let arg = &mut self.args_mut(inst)[index];
        debug_assert!(matches!(arg, Arg::Id(_)), "operand {index} of {inst} is not an id");
        *arg = Arg::Id(id);
    }

    /// Writes what its aliases lead to into the operands of an instruction.
    #[inline]
    pub fn resolve_args(&mut self, inst: Id) {
        let Inst { start, len, .. } = self[inst];
        for arg in &mut self.pool[start as usize..start as usize + len as usize] {
            if let Arg::Id(id) = arg {
                *id = follow_aliases(&self.insts, *id);
            }
        }
    }

    /// Puts `new` wherever an instruction has the operand `old`.
    pub fn substitute(&mut self, inst: Id, old: Id, new: Id) {
        self.resolve_args(inst);
        for arg in self.args_mut(inst) {
            if *arg == Arg::Id(old) {
                *arg = Arg::Id(new);
            }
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
    pub(super) fn push(&mut self, inst: Inst) -> Id {
        self.insts.push(inst);
        Id(self.insts.len() as u32 - 1)
    }

    /// A new instruction with the debug location of `model`.
    #[inline]
    pub fn add_at(&mut self, model: Id, op: Op, ty: Id, args: &[Arg]) -> Id {
        let id = self.add(op, ty, args);
        if self.has_origin(model) {
            self.copy_location(id, model);
        }
        id
    }

    /// Changes what an instruction does, and keeps its id, type and notes.
    #[inline]
    pub fn rewrite(&mut self, inst: Id, op: Op, args: &[Arg]) {
        // Operands that do not fit in the place of the old ones go to the end of the pool.
        if args.len() > self.arg_count(inst) {
            self[inst].start = self.pool.len() as u32;
            self.pool.extend_from_slice(args);
        }
        self[inst].op = op;
        self[inst].len = args.len() as u32;
        self.args_mut(inst).copy_from_slice(args);
    }

    /// The instructions of the preamble that have this opcode.
    pub fn declared(&self, op: Op) -> impl Iterator<Item = Id> + Clone {
        self.preamble.iter().copied().filter(move |&inst| self[inst].op == op)
    }

    /// Takes note of an `OpExtInstImport`, which must be the latest.
    pub(super) fn note_import(&mut self, import: Id, name: &str) {
        let set = ExtSet::named(name);
        self.has_debug_info |= set.is_debug();
        self.ext_sets.push((import, set));
    }

    /// What an instruction imports, if it is an `OpExtInstImport`.
    #[inline]
    pub fn imported_set(&self, import: Id) -> Option<ExtSet> {
        let index = self.ext_sets.binary_search_by_key(&import, |&(import, _)| import).ok()?;
        Some(self.ext_sets[index].1)
    }

    /// Drops from the preamble what `keep` turns down.
    pub fn retain_preamble(&mut self, keep: impl FnMut(&mut Program, Id) -> bool) {
        self.retain(|program| &mut program.preamble, keep);
    }

    /// Drops the globals that `keep` turns down. Those that it declares meanwhile go at the end.
    pub fn retain_globals(&mut self, keep: impl FnMut(&mut Program, Id) -> bool) {
        self.retain(|program| &mut program.globals, keep);
    }

    /// Drops from the epilogue what `keep` turns down.
    pub fn retain_epilogue(&mut self, keep: impl FnMut(&mut Program, Id) -> bool) {
        self.retain(|program| &mut program.epilogue, keep);
    }

    fn retain(
        &mut self,
        list: fn(&mut Program) -> &mut Vec<Id>,
        mut keep: impl FnMut(&mut Program, Id) -> bool,
    ) {
        let mut insts = std::mem::take(list(self));
        insts.retain(|&inst| keep(self, inst));
        insts.append(list(self));
        *list(self) = insts;
    }

    /// Lends the functions apart from the rest, so that both can be changed. Meanwhile the program
    /// itself has none.
    pub fn with_functions<T>(
        &mut self,
        change: impl FnOnce(&mut Program, &mut Vec<Function>) -> T,
    ) -> T {
        let mut functions = std::mem::take(&mut self.functions);
        let result = change(self, &mut functions);
        self.functions = functions;
        result
    }

    /// Every row, whether or not the module still holds it. This is the quickest walk.
    pub fn rows(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.next_id().0).map(Id)
    }

    /// Every instruction that the module holds.
    pub fn all(&self) -> impl Iterator<Item = Id> {
        let declarations = self.preamble.iter().chain(&self.globals).copied();
        let code = self.functions.iter().flat_map(Function::all);
        declarations.chain(code).chain(self.epilogue.iter().copied())
    }
}
