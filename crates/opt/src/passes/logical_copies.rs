//! Writes out the `OpCopyLogical`s that simplifying has left, since naga and older SPIRV-Cross
//! cannot read them.

use rustc_hash::FxHashSet;
use spirant_spirv::{Op, StorageClass, Version};

use crate::ir::operands::{OpCopyLogical, OpStore};
use crate::ir::{Arg, Args, Function, Id, NoteFlags, Program};

/// A copy of more values than this would take too many instructions.
const MAX_LEAVES: u32 = 256;
/// Nor is one written out whose structures and arrays nest deeper than this.
const MAX_DEPTH: u32 = 16;

/// Replaces each copy by extracting the parts and building them up again. Gives whether there was
/// any.
pub fn expand(program: &mut Program, function: &mut Function) -> bool {
    // Earlier versions do not have the instruction.
    if program.header.version < Version::V1_4
        || !function.code().any(|inst| program[inst].op == Op::CopyLogical)
    {
        return false;
    }

    let mut wanted = FxHashSet::default();
    for user in function.code() {
        let copies = program.ids(user).filter(|&operand| can_expand(program, operand));
        wanted.extend(copies.filter(|&copy| !is_between_buffers(program, copy, user)));
    }

    for block in &mut function.blocks {
        for inst in std::mem::take(&mut block.insts) {
            if wanted.contains(&inst) {
                let source = program.get(inst, OpCopyLogical::OPERAND);
                let parts = copy_parts(program, inst, source, program[inst].ty, &mut block.insts);
                program.rewrite(inst, Op::CompositeConstruct, &parts);
            }
            block.insts.push(inst);
        }
    }
    if !wanted.is_empty() {
        program.verify_function("writing out logical copies", function);
    }
    !wanted.is_empty()
}

fn can_expand(program: &Program, inst: Id) -> bool {
    if program[inst].op != Op::CopyLogical || program.has(inst, NoteFlags::SEMANTIC) {
        return false;
    }
    is_small(program, program[inst].ty)
}

/// A value of type `ty` with the parts of `source`, whose type differs only in its layout. The
/// instructions that make it go to `out`, and have the debug location of `model`.
pub fn convert(program: &mut Program, model: Id, source: Id, ty: Id, out: &mut Vec<Id>) -> Id {
    let copy = if is_small(program, ty) {
        let parts = copy_parts(program, model, source, ty, out);
        program.add_at(model, Op::CompositeConstruct, ty, &parts)
    } else {
        program.add_at(model, Op::CopyLogical, ty, &[source.into()])
    };
    out.push(copy);
    copy
}

fn is_small(program: &Program, ty: Id) -> bool {
    let facts = program.facts(ty);
    facts.is_plain && facts.parts > 0 && facts.leaves <= MAX_LEAVES && facts.depth <= MAX_DEPTH
}

/// Whether a copy goes straight from memory into a buffer. One instruction is best for that, and
/// spirv-opt keeps it too.
fn is_between_buffers(program: &Program, copy: Id, user: Id) -> bool {
    let target = program.find(user, OpStore::POINTER).and_then(|pointer| program.storage(pointer));
    program[program.get(copy, OpCopyLogical::OPERAND)].op == Op::Load
        && matches!(target, Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer))
}

/// The parts of `source`, each with the type that it has in `ty`. The instructions that make them
/// go to `out`.
fn copy_parts(program: &mut Program, model: Id, source: Id, ty: Id, out: &mut Vec<Id>) -> Args {
    let mut parts = Args::new();
    for index in 0..program.facts(ty).parts {
        let own_type = program.part_type(program[source].ty, index);
        let wanted_type = program.part_type(ty, index);
        let args = [source.into(), Arg::Word(index)];
        let mut part = program.add_at(model, Op::CompositeExtract, own_type, &args);
        out.push(part);

        if own_type != wanted_type {
            part = convert(program, model, part, wanted_type, out);
        }
        parts.push(part.into());
    }
    parts
}
