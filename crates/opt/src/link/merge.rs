//! Makes one of what several modules declare alike.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, Op, StorageClass};

use super::Origins;
use crate::ir::{Arg, Id, Notes, Program};

pub fn preambles(program: &mut Program) {
    let mut firsts = FxHashMap::default();
    program.retain(
        |it| &mut it.preamble,
        |program, inst| {
            let op = program[inst].op;
            let is_once = matches!(
                op,
                Op::Capability | Op::Extension | Op::ExtInstImport | Op::MemoryModel | Op::SamplerImageAddressingModeNV
            );
            let first = if is_once { *firsts.entry((op, program.args(inst).to_vec())).or_insert(inst) } else { inst };
            program.replace(inst, first);
            first == inst
        },
    );
}

/// What a list of notes says, whatever its order.
fn statements(program: &Program, notes: Notes) -> Vec<(Op, Vec<u32>)> {
    let word = |arg: &Arg| match *arg {
        Arg::Id(id) => program.resolve(id).0,
        Arg::Word(word) => word,
    };
    let statements = program.notes(notes).iter().map(|&note| program.statement(note));
    let mut list: Vec<_> = statements.map(|(op, args)| (op, args.iter().map(word).collect())).collect();
    list.sort();
    list
}

pub fn sorted_decorations(program: &Program, inst: Id) -> Vec<(Op, Vec<u32>)> {
    statements(program, program[inst].decorations)
}

/// Merges equal types and constants, and the variables through which modules see the same resource or interface.
pub fn globals(program: &mut Program, origins: &Origins) {
    let mut firsts = FxHashMap::default();
    program.retain(
        |it| &mut it.globals,
        |program, inst| {
            if program[inst].op == Op::TypeForwardPointer || program.is_replaced(inst) {
                return !program.is_replaced(inst);
            }
            program.resolve_args(inst);
            program[inst].ty = program.resolve(program[inst].ty);
            let (row, is_block) = (program[inst], program.decoration(inst, Decoration::Block).is_some());
            if !can_merge(program, inst) {
                return true;
            }
            // Applications find a block by its name.
            let names = if is_block { statements(program, row.names) } else { Vec::new() };
            let key = (row.op, row.ty, program.args(inst).to_vec(), sorted_decorations(program, inst), names);
            let first = *firsts.entry(key).or_insert(inst);
            let stays = first == inst || row.op == Op::Variable && origins.module_of(first) == origins.module_of(inst);
            if !stays {
                program.replace(inst, first);
            }
            stays
        },
    );
    let is_used = |program: &Program, inst: Id| !matches!(*program.args(inst), [Arg::Id(pointer), _] if program.is_replaced(pointer));
    program.retain(
        |it| &mut it.globals,
        |program, inst| program[inst].op != Op::TypeForwardPointer || is_used(program, inst),
    );
    order_variables(program);
    simplify_copies(program);
}

/// `OpCopyLogical` must change the type, which it no longer does if both have become one.
fn simplify_copies(program: &mut Program) {
    let type_of = |inst: Id| program.resolve(program[inst].ty);
    let is_plain = |&inst: &Id| program[inst].op == Op::CopyLogical && type_of(inst) == type_of(program.id(inst, 0));
    let copies: Vec<Id> = program.all().filter(is_plain).collect();
    copies.into_iter().for_each(|copy| program[copy].op = Op::CopyObject);
}

fn can_merge(program: &Program, inst: Id) -> bool {
    let has = |id, decoration| program.decoration(id, decoration).is_some();
    match program[inst].op {
        Op::Variable => match StorageClass(program.word(inst, 0)) {
            StorageClass::PushConstant => true,
            StorageClass::Input | StorageClass::Output if has(program.pointee(inst), Decoration::Block) => true,
            _ => [Decoration::Binding, Decoration::Location, Decoration::BuiltIn].into_iter().any(|it| has(inst, it)),
        },
        op if op.name().is_some_and(|name| name.starts_with("OpType") && !name.contains("Continued")) => true,
        Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => has(inst, Decoration::SpecId),
        Op::Undef | Op::SpecConstantComposite | Op::SpecConstantOp => true,
        _ => program.is_constant(inst),
    }
}

/// An import may have become a variable that is declared after a global that uses it. Then the variables, and all that
/// depends on them, go last, each after its operands.
fn order_variables(program: &mut Program) {
    let is_early = |&inst: &Id| program.ids(inst).any(|id| id > inst && program[id].op == Op::Variable);
    if !program.globals.iter().any(is_early) {
        return;
    }
    let mut waiting = FxHashSet::default();
    let (late, mut ordered): (Vec<Id>, Vec<Id>) = program.globals.iter().partition(|&&inst| {
        let is_late = |id: Id| program[id].op == Op::Variable || waiting.contains(&id);
        (is_late(inst) || program.ids(inst).any(is_late)) && waiting.insert(inst)
    });
    let mut stack: Vec<(Id, bool)> = late.into_iter().rev().map(|inst| (inst, false)).collect();
    while let Some((inst, is_done)) = stack.pop() {
        if is_done {
            ordered.push(inst);
        } else if waiting.remove(&inst) {
            stack.push((inst, true));
            stack.extend(program.ids(inst).map(|operand| (operand, false)));
        }
    }
    program.globals = ordered;
}
