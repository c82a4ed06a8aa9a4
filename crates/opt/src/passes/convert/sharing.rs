//! Finds the pointers and images that lead to `Coherent` or `Volatile` memory. This is an
//! analysis: it changes nothing.

use std::ops::BitOr;

use rustc_hash::FxHashMap;
use spirant_spirv::{Decoration, Op, StorageClass};

use super::code::is_handle;
use crate::ir::operands::*;
use crate::ir::{Function, Id, NoteFlags, Program, SideTable};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Marks {
    pub is_coherent: bool,
    pub is_volatile: bool,
}

impl BitOr for Marks {
    type Output = Marks;

    fn bitor(self, other: Marks) -> Marks {
        Marks {
            is_coherent: self.is_coherent || other.is_coherent,
            is_volatile: self.is_volatile || other.is_volatile,
        }
    }
}

#[derive(Default)]
pub struct Sharing {
    /// For a pointer or an image, the marks on the way to it. For a type, those within it.
    marks: SideTable<Marks>,
    members: FxHashMap<(Id, u32), Marks>,
}

impl Sharing {
    pub fn new(program: &Program) -> Sharing {
        let mut sharing = Sharing::default();
        if !program.traits.has_shared_memory {
            return sharing;
        }

        let mut marked = Vec::new();
        for inst in program.all() {
            let marks = sharing.own_marks(program, inst);
            if marks != Marks::default() {
                sharing.marks.set(inst, marks);
                marked.push(inst);
            }
        }

        // The marks of each value can grow only twice, so this is linear.
        let mut flows = flows(program);
        flows.sort_unstable();
        while let Some(source) = marked.pop() {
            let first = flows.partition_point(|&(from, _)| from < source);
            for &(_, target) in flows[first..].iter().take_while(|&&(from, _)| from == source) {
                let joined = sharing.at(target) | sharing.at(source);
                if joined != sharing.at(target) {
                    sharing.marks.set(target, joined);
                    marked.push(target);
                }
            }
        }
        sharing
    }

    /// What holds for an access to all that a pointer or an image leads to.
    pub fn of(&self, program: &Program, pointer: Id) -> Marks {
        self.at(pointer) | self.at(program.pointee(pointer))
    }

    fn at(&self, inst: Id) -> Marks {
        self.marks.get(inst).unwrap_or_default()
    }

    /// The marks that an instruction has whatever flows into it. Types come before their uses.
    fn own_marks(&mut self, program: &Program, inst: Id) -> Marks {
        let mut marks = Marks::default();
        if program.has(inst, NoteFlags::SHARED) {
            for &note in program.decorations(inst) {
                let (member, decoration) = program.decoration_of(note);
                let stated = Marks {
                    is_coherent: decoration == Decoration::Coherent,
                    is_volatile: decoration == Decoration::Volatile,
                };
                marks = marks | stated;
                if let Some(member) = member {
                    let known = self.members.entry((inst, member)).or_default();
                    *known = *known | stated;
                }
            }
        }

        let (mut ty, skipped) = match program[inst].op {
            Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray => {
                return program.ids(inst).fold(marks, |marks, part| marks | self.at(part));
            }
            Op::AccessChain | Op::InBoundsAccessChain => {
                (program.pointee(program.get(inst, AnyAccessChain::BASE)), 1)
            }
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                (program.pointee(program.get(inst, AnyPtrAccessChain::BASE)), 2)
            }
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
                (program.get(inst, AnyUntypedAccessChain::BASE_TYPE), 2)
            }
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {
                (program.get(inst, AnyUntypedPtrAccessChain::BASE_TYPE), 3)
            }
            _ => return marks,
        };
        for index in program.ids(inst).skip(skipped) {
            let index = program.index_value(index).unwrap_or(0);
            marks = marks | self.members.get(&(ty, index)).copied().unwrap_or_default();
            ty = program.part_type(ty, index);
        }
        marks
    }
}

/// Each way in which one pointer or image can come from another, as the source and the target.
fn flows(program: &Program) -> Vec<(Id, Id)> {
    let is_reference =
        |&id: &Id| program.storage(id).is_some() || is_handle(program, program[id].ty);
    let by_id: FxHashMap<Id, &Function> =
        program.functions.iter().map(|function| (function.id, function)).collect();

    let mut flows = Vec::new();
    for function in &program.functions {
        for inst in function.code() {
            let sources = program.ids(inst).filter(is_reference);
            match program[inst].op {
                Op::FunctionCall => {
                    let callee = program.get(inst, OpFunctionCall::FUNCTION);
                    let parameters =
                        by_id.get(&callee).into_iter().flat_map(|callee| &callee.parameters);
                    let parameters =
                        parameters.filter(|&&id| program[id].op == Op::FunctionParameter);
                    let passed =
                        program.list(inst, OpFunctionCall::OPERANDS).zip(parameters.copied());
                    flows.extend(passed.filter(|(argument, _)| is_reference(argument)));
                    flows.push((callee, inst));
                }
                Op::ReturnValue => flows.extend(sources.map(|value| (value, function.id))),
                // What a variable holds is taken to be the same wherever it is read.
                Op::Store => {
                    let holder = program.root(program.get(inst, OpStore::POINTER));
                    let held = sources.skip(1).filter(|&value| !is_address(program, value));
                    flows.extend(held.map(|value| (value, holder)));
                }
                // The marks of a buffer do not hold for the memory that an address in it leads to.
                Op::Load if is_address(program, inst) => {}
                _ if is_reference(&inst) => flows.extend(sources.map(|source| (source, inst))),
                _ => {}
            }
        }
    }
    flows
}

fn is_address(program: &Program, value: Id) -> bool {
    program.storage(value) == Some(StorageClass::PhysicalStorageBuffer)
}
