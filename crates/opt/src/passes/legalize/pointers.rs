//! Gives each pointer the storage class and the type of what it is made from.

use spirant_spirv::Op;

use crate::ir::operands::{AnyAccess, AnyPtrAccessChain, OpStore};
use crate::ir::{Function, Id, NONE, Program};
use crate::passes::logical_copies;

pub fn run(program: &mut Program, function: &mut Function) {
    // A pointer comes before its uses, so one walk passes each change on.
    for block in &mut function.blocks {
        for inst in std::mem::take(&mut block.insts) {
            match program[inst].op {
                Op::Load | Op::Store => convert_access(program, inst, &mut block.insts),
                _ => {
                    retype(program, inst);
                    block.insts.push(inst);
                }
            }
        }
    }
}

fn retype(program: &mut Program, inst: Id) {
    let own_pointee = program.pointee(inst);
    if own_pointee == NONE {
        return;
    }
    let is_source = |&id: &Id| program.pointee(id) != NONE && program[id].op != Op::Undef;
    let Some(source) = program.ids(inst).find(is_source) else { return };
    let pointee = match program[inst].op {
        Op::AccessChain | Op::InBoundsAccessChain => program.type_reached_by(inst),
        Op::CopyObject | Op::Select | Op::Phi => program.pointee(source),
        _ if program.find(inst, AnyPtrAccessChain::BASE).is_some() => own_pointee,
        _ => return,
    };

    let pointee = if pointee == NONE { own_pointee } else { pointee };
    if let Some(storage) = program.storage(source)
        && (program.storage(inst), own_pointee) != (Some(storage), pointee)
    {
        program[inst].ty = program.pointer_type(storage, pointee);
    }
}

/// Appends a load or a store to `out`, with a conversion if memory has its value in another layout.
fn convert_access(program: &mut Program, access: Id, out: &mut Vec<Id>) {
    let pointee = program.pointee(program.get(access, AnyAccess::POINTER));
    let stored = program.find(access, OpStore::OBJECT);
    let ty = program[stored.unwrap_or(access)].ty;
    let is_alike = matches!(program[ty].op, Op::TypeStruct | Op::TypeArray)
        && program[ty].op == program[pointee].op
        && program.facts(ty).parts == program.facts(pointee).parts;
    if ty == pointee || !is_alike {
        return out.push(access);
    }

    if let Some(value) = stored {
        let converted = logical_copies::convert(program, access, value, pointee, out);
        program.set(access, OpStore::OBJECT, converted);
        out.push(access);
    } else {
        let load = program.duplicate(access);
        program[load].ty = pointee;
        out.push(load);
        let converted = logical_copies::convert(program, access, load, ty, out);
        program.replace(access, converted);
    }
}
