//! Makes one of what several modules declare alike.

use rustc_hash::FxHashMap;
use spirant_spirv::{Decoration, Op, StorageClass};

use super::files::Files;
use crate::ir::{Arg, Id, Notes, Program};

pub fn preambles(program: &mut Program) {
    let mut firsts = FxHashMap::default();
    program.retain(
        |it| &mut it.preamble,
        |program, inst| {
            let op = program[inst].op;
            let is_once = matches!(
                op,
                Op::Capability
                    | Op::Extension
                    | Op::ExtInstImport
                    | Op::MemoryModel
                    | Op::SamplerImageAddressingModeNV
            );
            let first = if is_once {
                *firsts.entry((op, program.args(inst).to_vec())).or_insert(inst)
            } else {
                inst
            };
            program.replace(inst, first);
            first == inst
        },
    );
}

/// What a note says of its target.
pub type Statement = (Op, Vec<u32>);

/// What the notes that `counts` accepts say, whatever their order.
pub fn statements(program: &Program, notes: Notes, counts: impl Fn(Id) -> bool) -> Vec<Statement> {
    let word = |arg: &Arg| match *arg {
        Arg::Id(id) => program.resolve(id).0,
        Arg::Word(word) => word,
    };
    let statements = program
        .notes(notes)
        .iter()
        .filter(|&&note| counts(note))
        .map(|&note| program.statement(note));
    let mut list: Vec<_> =
        statements.map(|(op, args)| (op, args.iter().map(word).collect())).collect();
    list.sort();
    list
}

/// Merges equal types and constants, and the variables through which modules see the same resource
/// or interface.
///
/// Without `files`, all is of one module.
pub fn globals(program: &mut Program, files: Option<&Files>) {
    let mut firsts = FxHashMap::default();
    program.retain(
        |it| &mut it.globals,
        |program, inst| {
            if program[inst].op == Op::TypeForwardPointer || program.is_replaced(inst) {
                return !program.is_replaced(inst);
            }
            program.resolve_args(inst);
            program[inst].ty = program.resolve(program[inst].ty);
            let row = program[inst];
            if !can_merge(program, inst) {
                return true;
            }

            // Applications find a block by its name. Linking keeps the names of other structures
            // too.
            let is_block = [Decoration::Block, Decoration::BufferBlock]
                .iter()
                .any(|&kind| program.decoration(inst, kind).is_some());
            let keeps_names = is_block || row.op == Op::TypeStruct && files.is_some();
            let names =
                if keeps_names { statements(program, row.names, |_| true) } else { Vec::new() };
            let decorations = statements(program, row.decorations, |_| true);
            let key = (row.op, row.ty, program.args(inst).to_vec(), decorations, names);
            let first = *firsts.entry(key).or_insert(inst);
            let stays = first == inst
                || row.op == Op::Variable
                    && files.is_none_or(|files| files.index_of(first) == files.index_of(inst));
            if !stays {
                program.replace(inst, first);
            }
            stays
        },
    );
    simplify_copies(program);
}

/// `OpCopyLogical` must change the type, which it no longer does if both have become one.
fn simplify_copies(program: &mut Program) {
    let type_of = |inst: Id| program.resolve(program[inst].ty);
    let is_plain = |&inst: &Id| {
        program[inst].op == Op::CopyLogical && type_of(inst) == type_of(program.id(inst, 0))
    };
    let copies: Vec<Id> = program.all().filter(is_plain).collect();
    for copy in copies {
        program[copy].op = Op::CopyObject;
    }
}

fn can_merge(program: &Program, inst: Id) -> bool {
    let has = |id, decoration| program.decoration(id, decoration).is_some();
    match program[inst].op {
        Op::Variable => match StorageClass(program.word(inst, 0)) {
            StorageClass::PushConstant => true,
            StorageClass::Input | StorageClass::Output
                if has(program.pointee(inst), Decoration::Block) =>
            {
                true
            }
            _ => [Decoration::Binding, Decoration::Location, Decoration::BuiltIn]
                .into_iter()
                .any(|it| has(inst, it)),
        },
        op if op
            .name()
            .is_some_and(|name| name.starts_with("OpType") && !name.contains("Continued")) =>
        {
            true
        }
        Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            has(inst, Decoration::SpecId)
        }
        Op::Undef | Op::SpecConstantComposite | Op::SpecConstantOp => true,
        _ => program.is_constant(inst),
    }
}

/// Makes the merged program fit for the optimizer's passes.
pub fn reindex(program: &mut Program) {
    for inst in program.all().collect::<Vec<_>>() {
        program[inst].ty = program.resolve(program[inst].ty);
    }
    program.reindex_globals(|_, _| {});
}
