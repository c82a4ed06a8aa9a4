//! Makes one of what several modules declare alike.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirant_spirv::{Decoration, Op, OpTraits, StorageClass};

use super::files::Files;
use super::order;
use crate::ir::operands::{OpCopyLogical, OpVariable};
use crate::ir::{Arg, Id, Notes, Program};

/// Merges within one module what linking merges across several.
pub fn remove_duplicates(program: &mut Program) {
    preambles(program);
    globals(program, None);
    order::sort_globals(program);
    reindex(program);
}

/// Keeps the first of each capability, extension, import and model.
pub fn preambles(program: &mut Program) {
    const STATED_ONCE: [Op; 5] = [
        Op::Capability,
        Op::Extension,
        Op::ExtInstImport,
        Op::MemoryModel,
        Op::SamplerImageAddressingModeNV,
    ];
    let mut firsts = FxHashMap::default();
    program.retain_preamble(|program, inst| {
        let op = program[inst].op;
        if !STATED_ONCE.contains(&op) {
            return true;
        }
        let first = *firsts.entry((op, program.args(inst).to_vec())).or_insert(inst);
        program.replace(inst, first);
        first == inst
    });
}

/// What a note says of its target.
pub type Statement = (Op, Vec<u32>);

/// What the notes that `counts` accepts say, whatever their order.
pub fn statements(program: &Program, notes: Notes, counts: impl Fn(Id) -> bool) -> Vec<Statement> {
    let word = |arg: &Arg| match *arg {
        Arg::Id(id) => program.resolve(id).0,
        Arg::Word(word) => word,
    };
    let statement = |&note: &Id| {
        let (op, args) = program.statement(note);
        (op, args.iter().map(word).collect())
    };

    let counted = program.notes(notes).iter().filter(|&&note| counts(note));
    let mut list: Vec<Statement> = counted.map(statement).collect();
    list.sort();
    list
}

/// Merges equal types and constants, and the variables through which modules see the same resource
/// or interface.
///
/// Without `files`, all is of one module.
pub fn globals(program: &mut Program, files: Option<&Files>) {
    let mut firsts = Firsts::with_capacity(program.globals.len());
    program.retain_globals(|program, inst| {
        if program.is_replaced(inst) {
            return false;
        }
        if program[inst].op == Op::TypeForwardPointer {
            return true;
        }
        program.resolve_args(inst);
        program[inst].ty = program.resolve(program[inst].ty);

        // Within one module, registering the globals merges the plain constants.
        let is_plain = program.is_constant(inst) && program[inst].decorations == Notes::default();
        if is_plain && files.is_none() || !can_merge(program, inst) {
            return true;
        }

        // Applications find a block by its name. Linking keeps the names of other structures too.
        let row = program[inst];
        let is_block = program.is_decorated(inst, Decoration::Block)
            || program.is_decorated(inst, Decoration::BufferBlock);
        let keeps_names = is_block || row.op == Op::TypeStruct && files.is_some();
        let names = if keeps_names { program.names(inst) } else { Notes::default() };
        let first = firsts.like(program, inst, names);

        // A module that declares two equal variables means them to be two.
        let is_of_one_module =
            files.is_none_or(|files| files.index_of(first) == files.index_of(inst));
        if first == inst || row.op == Op::Variable && is_of_one_module {
            return true;
        }
        program.replace(inst, first);
        false
    });
    simplify_copies(program);
}

/// The first of each set of globals that are alike.
struct Firsts {
    /// Each with the number of what its notes say.
    globals: HashTable<(Id, usize)>,
    /// The number of each set of decorations and names. That of none is 0.
    notes: FxHashMap<[Vec<Statement>; 2], usize>,
}

impl Firsts {
    fn with_capacity(capacity: usize) -> Firsts {
        Firsts { globals: HashTable::with_capacity(capacity), notes: FxHashMap::default() }
    }

    /// The first global with the operands and decorations of `inst`, and with these names.
    fn like(&mut self, program: &Program, inst: Id, names: Notes) -> Id {
        let lists = [program[inst].decorations, names];
        let mut number = 0;
        if lists != [Notes::default(); 2] {
            let said = lists.map(|notes| statements(program, notes, |_| true));
            if said.iter().any(|list| !list.is_empty()) {
                let next = self.notes.len() + 1;
                number = *self.notes.entry(said).or_insert(next);
            }
        }

        let key = |&(id, number): &(Id, usize)| {
            (program[id].op, program[id].ty, number, program.args(id))
        };
        let hash = |entry: &(Id, usize)| FxBuildHasher.hash_one(key(entry));
        let new = (inst, number);
        let entry = self.globals.entry(hash(&new), |known| key(known) == key(&new), hash);
        let (first, _) = *entry.or_insert(new).get();
        first
    }
}

/// `OpCopyLogical` must change the type, which it no longer does if both have become one.
fn simplify_copies(program: &mut Program) {
    let type_of = |inst: Id| program.resolve(program[inst].ty);
    let is_plain = |&inst: &Id| {
        let source = program.find(inst, OpCopyLogical::OPERAND);
        source.is_some_and(|source| type_of(source) == type_of(inst))
    };
    let copies: Vec<Id> = program.rows().filter(is_plain).collect();
    for copy in copies {
        program[copy].op = Op::CopyObject;
    }
}

/// Whether two of such a global are the same thing if they are alike.
fn can_merge(program: &Program, inst: Id) -> bool {
    let has = |id, decoration| program.is_decorated(id, decoration);
    match program[inst].op {
        // A variable needs something outside the module that both stand for.
        Op::Variable => match program.get(inst, OpVariable::STORAGE_CLASS) {
            StorageClass::PushConstant => true,
            StorageClass::Input | StorageClass::Output
                if has(program.pointee(inst), Decoration::Block) =>
            {
                true
            }
            _ => [Decoration::Binding, Decoration::Location, Decoration::BuiltIn]
                .into_iter()
                .any(|slot| has(inst, slot)),
        },
        // This is the rest of the structure before it.
        Op::TypeStructContinuedINTEL => false,
        op if op.has(OpTraits::TYPE) => true,
        Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            has(inst, Decoration::SpecId)
        }
        Op::Undef | Op::SpecConstantComposite | Op::SpecConstantOp => true,
        _ => program.is_constant(inst),
    }
}

/// Makes the merged program fit for the optimizer's passes, which do not follow the alias of a
/// type.
pub fn reindex(program: &mut Program) {
    for inst in program.all().collect::<Vec<_>>() {
        program[inst].ty = program.resolve(program[inst].ty);
    }
    program.reindex_globals();
}
