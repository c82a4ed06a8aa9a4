//! Removes the members of structures that nothing uses. The others keep their offsets.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Capability, Decoration, Op, OpTraits, StorageClass};

use crate::ir::operands::*;
use crate::ir::{Arg, Args, Id, IdSet, Notes, Program};

pub fn run(program: &mut Program) {
    // A kernel's structures have no offsets, so their layout follows from all their members.
    if program.has_capability(Capability::Kernel) {
        return;
    }
    let all: Vec<Id> = program.all().collect();
    let mut usage = Usage::default();
    for &inst in &all {
        usage.note(program, inst);
    }

    let mut shrunk = FxHashMap::default();
    for &ty in &program.globals {
        let members = 0..program.member_count(ty);
        let mut kept: Vec<u32> =
            members.filter(|&member| usage.used.contains(&(ty, member))).collect();
        // An empty structure is valid, but drivers and other languages refuse it.
        if kept.is_empty() {
            kept.push(0);
        }
        if kept.len() < program.member_count(ty) as usize && !usage.whole.contains(ty) {
            shrunk.insert(ty, kept);
        }
    }
    if shrunk.is_empty() {
        return;
    }

    // Indices are followed through the old types, so those change last.
    for &inst in &all {
        renumber_indices(program, inst, &shrunk);
    }
    for inst in all {
        if is_construction(program[inst].op)
            && let Some(kept) = shrunk.get(&program[inst].ty)
        {
            keep_operands(program, inst, kept);
        } else if let Some(kept) = shrunk.get(&inst) {
            keep_members(program, inst, kept);
        }
    }
    program.reindex_globals();
}

#[derive(Default)]
struct Usage {
    /// Each structure with a member that an index names.
    used: FxHashSet<(Id, u32)>,
    /// The types that must stay as they are, with all in them.
    whole: IdSet,
}

impl Usage {
    fn note(&mut self, program: &Program, inst: Id) {
        // The first is for other modules, and the second only for what holds descriptors.
        let fixing = [Decoration::LinkageAttributes, Decoration::ArrayStrideIdEXT];
        if fixing.into_iter().any(|decoration| program.is_decorated(inst, decoration)) {
            return self.keep_all(program, inst);
        }
        if let Some((mut ty, first)) = indexed(program, inst) {
            for position in first..program.arg_count(inst) {
                let index = index_at(program, inst, position);
                if program[ty].op == Op::TypeStruct {
                    self.used.insert((ty, index));
                }
                ty = program.part_type(ty, index);
            }
            return;
        }

        match program[inst].op {
            Op::TypePointer if !can_shrink(program, inst) => self.keep(program, inst),
            // These pass a value on within its type, and so work whatever members that has.
            Op::Variable
            | Op::Load
            | Op::Store
            | Op::CopyMemory
            | Op::CopyObject
            | Op::Phi
            | Op::Select
            | Op::Undef
            | Op::ConstantNull
            | Op::EntryPoint
            | Op::Function
            | Op::FunctionParameter
            | Op::FunctionCall
            | Op::ReturnValue => {}
            op if is_construction(op) || op.has(OpTraits::TYPE) => {}
            _ => self.keep_all(program, inst),
        }
    }

    /// Keeps every type that an instruction has to do with.
    fn keep_all(&mut self, program: &Program, inst: Id) {
        self.keep(program, program[inst].ty);
        for operand in program.ids(inst) {
            let is_type = program[operand].op.has(OpTraits::TYPE);
            self.keep(program, if is_type { operand } else { program[operand].ty });
        }
    }

    #[inline]
    fn keep(&mut self, program: &Program, ty: Id) {
        if self.whole.contains(ty) {
            return;
        }
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            if self.whole.insert(ty) {
                pending.extend(program.ids(ty).filter(|&id| program[id].op.has(OpTraits::TYPE)));
            }
        }
    }
}

/// Whether memory is the shader's own, or is only read and has offsets.
fn can_shrink(program: &Program, pointer_type: Id) -> bool {
    let held = program.get(pointer_type, OpTypePointer::TYPE);
    match program.get(pointer_type, OpTypePointer::STORAGE_CLASS) {
        StorageClass::Function | StorageClass::Private | StorageClass::PushConstant => true,
        StorageClass::Uniform => !program.facts(held).is_buffer_block,
        // Blocks of workgroup memory alias one another.
        StorageClass::Workgroup => {
            !program.is_decorated(program.without_arrays(held), Decoration::Block)
        }
        _ => false,
    }
}

fn is_construction(op: Op) -> bool {
    matches!(op, Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite)
}

/// The type that the indices of an instruction go into, and the position of the first.
fn indexed(program: &Program, inst: Id) -> Option<(Id, usize)> {
    Some(match program[inst].op {
        Op::AccessChain | Op::InBoundsAccessChain => {
            let base = program.get(inst, AnyAccessChain::BASE);
            (program.pointee(base), AnyAccessChain::INDEXES.index())
        }
        Op::CompositeExtract => {
            let composite = program.get(inst, OpCompositeExtract::COMPOSITE);
            (program[composite].ty, OpCompositeExtract::INDEXES.index())
        }
        Op::CompositeInsert => (program[inst].ty, OpCompositeInsert::INDEXES.index()),
        _ => return None,
    })
}

/// An index that is not constant goes into an array, where any number gives the same type.
fn index_at(program: &Program, inst: Id, position: usize) -> u32 {
    match program.args(inst)[position] {
        Arg::Word(index) => index,
        Arg::Id(id) => program.index_value(program.resolve(id)).unwrap_or(0),
    }
}

fn renumber_indices(program: &mut Program, inst: Id, shrunk: &FxHashMap<Id, Vec<u32>>) {
    let Some((mut ty, first)) = indexed(program, inst) else { return };
    let mut args = Args::from_slice(program.args(inst));
    for (position, arg) in args.iter_mut().enumerate().skip(first) {
        let old = index_at(program, inst, position);
        if let Some(Ok(new)) = shrunk.get(&ty).map(|kept| kept.binary_search(&old)) {
            *arg = match program.id_of(*arg) {
                Some(index) => program.constant(program[index].ty, &[new as u64]).into(),
                None => Arg::Word(new as u32),
            };
        }
        ty = program.part_type(ty, old);
    }
    program.rewrite(inst, program[inst].op, &args);
}

fn keep_operands(program: &mut Program, inst: Id, kept: &[u32]) {
    let old = program.args(inst);
    let args: Args = kept.iter().filter_map(|&index| old.get(index as usize).copied()).collect();
    program.rewrite(inst, program[inst].op, &args);
}

/// Leaves a structure with these members, in ascending order, and their names and decorations.
pub fn keep_members(program: &mut Program, structure: Id, kept: &[u32]) {
    keep_operands(program, structure, kept);
    let names = renumbered_notes(program, program.names(structure), kept);
    let names = program.add_notes(&names);
    program.set_names(structure, names);
    let decorations = renumbered_notes(program, program[structure].decorations, kept);
    program[structure].decorations = program.intern_notes(&decorations);
}

/// Other structures may share the notes, so one that changes is copied.
fn renumbered_notes(program: &mut Program, notes: Notes, kept: &[u32]) -> Vec<Id> {
    let mut result = Vec::new();
    for note in program.notes(notes).to_vec() {
        let member =
            if program.is_name(note) { OpMemberName::MEMBER } else { AnyMemberDecorate::MEMBER };
        match program.find(note, member).map(|old| kept.binary_search(&old)) {
            None => result.push(note),
            Some(Ok(new)) => {
                let copy = program.duplicate(note);
                program.set(copy, member, new as u32);
                result.push(copy);
            }
            Some(Err(_)) => {}
        }
    }
    result
}
