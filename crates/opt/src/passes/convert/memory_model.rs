//! Changes the memory model from GLSL450 to Vulkan's (SPV_KHR_vulkan_memory_model).
//!
//! That model has no `Coherent` and `Volatile` decorations. Each access says the same in its
//! operands.

use spirant_spirv::{
    AddressingModel, Capability, Decoration, ExecutionModel, GLSLstd450 as Glsl, ImageOperands,
    KindId, MemoryAccess, MemoryModel, MemorySemantics as Semantics, Op, OpTraits, Scope,
    StorageClass, Version,
};

use super::code::{Emitter, Fate, code_of_stages, redecorate, refuse, rewrite_code};
use super::masks::{add_bit, mask_at, parameter_count, position_of};
use super::sharing::Sharing;
use crate::error::Result;
use crate::ir::operands::*;
use crate::ir::{Arg, Args, ExtSet, Id, NONE, NoteFlags, Program};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Read,
    Write,
}

pub fn run(program: &mut Program) -> Result<()> {
    let is_old =
        |&inst: &Id| program.get(inst, OpMemoryModel::MEMORY_MODEL) == MemoryModel::GLSL450;
    let Some(model) = program.declared(Op::MemoryModel).find(is_old) else { return Ok(()) };
    // As with spirv-opt, the request does not cover an old module that uses addresses.
    let is_logical =
        program.get(model, OpMemoryModel::ADDRESSING_MODEL) == AddressingModel::Logical;
    if !is_logical && program.header.version < Version::V1_3 {
        return Ok(());
    }

    program.set(model, OpMemoryModel::MEMORY_MODEL, MemoryModel::Vulkan);
    program.require_capability(Capability::VulkanMemoryModel);
    program.header.version = program.header.version.max(Version::V1_3);
    if program.header.version < Version::V1_5 {
        program.require_extension("SPV_KHR_vulkan_memory_model");
    }

    order_outputs(program);
    let upgrader = Upgrader { sharing: Sharing::new(program) };
    rewrite_code(program, |code, inst| upgrader.visit(code, inst))?;

    let marked: Vec<Id> =
        program.all().filter(|&inst| program.has(inst, NoteFlags::SHARED)).collect();
    redecorate(program, &marked, |program, inst| {
        program.remove_decoration(inst, Decoration::Coherent);
        program.remove_decoration(inst, Decoration::Volatile);
    });
    program.traits.has_shared_memory = true;
    program.reindex_globals();
    Ok(())
}

/// In GLSL450, a barrier of a tessellation control shader orders its outputs without saying so
/// (SPIR-V 3.3.20, OpControlBarrier).
fn order_outputs(program: &mut Program) {
    for inst in code_of_stages(program, |stage| stage == ExecutionModel::TessellationControl) {
        let Some(semantics) = program.find(inst, OpControlBarrier::SEMANTICS) else { continue };
        let Some(bits) = program.index_value(semantics) else { continue };
        let orders = Semantics::Acquire | Semantics::Release | Semantics::SequentiallyConsistent;
        let added = Semantics::OutputMemory | Semantics::AcquireRelease;
        let semantics = program.uint_constant(bits & !orders.0 | added.0);
        program.set(inst, OpControlBarrier::SEMANTICS, semantics);

        if program.index_value(program.get(inst, OpControlBarrier::MEMORY))
            == Some(Scope::Invocation.0)
        {
            let workgroup = program.uint_constant(Scope::Workgroup.0);
            program.set(inst, OpControlBarrier::MEMORY, workgroup);
        }
    }
}

struct Upgrader {
    sharing: Sharing,
}

impl Upgrader {
    fn visit(&self, code: &mut Emitter<'_>, inst: Id) -> Result<Fate> {
        let program = &mut *code.program;
        let op = program[inst].op;
        match op {
            Op::Load
            | Op::CooperativeMatrixLoadKHR
            | Op::CooperativeMatrixLoadNV
            | Op::CooperativeMatrixLoadTensorNV
            | Op::CooperativeVectorLoadNV => self.access(program, inst, Direction::Read),
            Op::Store
            | Op::CooperativeMatrixStoreKHR
            | Op::CooperativeMatrixStoreNV
            | Op::CooperativeMatrixStoreTensorNV
            | Op::CooperativeVectorStoreNV => self.access(program, inst, Direction::Write),
            Op::CopyMemory | Op::CopyMemorySized => self.copy(code, inst),
            Op::ImageRead | Op::ImageSparseRead => self.texel(program, inst, Direction::Read),
            Op::ImageWrite => self.texel(program, inst, Direction::Write),
            Op::ExtInst => self.separate_store(code, inst),
            _ if op.has(OpTraits::SYNCHRONIZES) => self.synchronize(program, inst)?,
            _ => {}
        }
        Ok(Fate::Stays)
    }

    /// The scope within which accesses through a pointer are coherent, if any, and whether they
    /// are volatile.
    fn demands(&self, program: &Program, pointer: Id) -> (Option<Scope>, bool) {
        let marks = self.sharing.of(program, pointer);
        match program.storage(pointer) {
            // GLSL 4.3.8: shared variables are coherent without a qualifier.
            Some(StorageClass::Workgroup) => (Some(Scope::Workgroup), marks.is_volatile),
            Some(
                StorageClass::Uniform
                | StorageClass::StorageBuffer
                | StorageClass::PhysicalStorageBuffer
                | StorageClass::Image,
            ) => (marks.is_coherent.then_some(Scope::QueueFamily), marks.is_volatile),
            // The marks of an image are about its texels, and not about its descriptor.
            Some(StorageClass::UniformConstant) => (None, false),
            _ => (None, marks.is_volatile),
        }
    }

    /// Upgrades an instruction whose first operand is its pointer.
    fn access(&self, program: &mut Program, inst: Id, direction: Direction) {
        let pointer = program.id_at(inst, 0).unwrap_or(NONE);
        if self.demands(program, pointer) == (None, false) {
            return;
        }
        let Some(position) = position_of(program[inst].op, KindId::MemoryAccess) else { return };
        // A cooperative matrix may leave out its stride, which comes before the mask.
        if program.arg_count(inst) + 1 == position {
            let mut args = Args::from_slice(program.args(inst));
            args.push(program.uint_constant(0).into());
            program.rewrite(inst, program[inst].op, &args);
        }
        self.mark(program, inst, position, pointer, direction);
    }

    fn mark(
        &self,
        program: &mut Program,
        inst: Id,
        position: usize,
        pointer: Id,
        direction: Direction,
    ) {
        let (scope, is_volatile) = self.demands(program, pointer);
        if is_volatile {
            add_bit(program, inst, position, MemoryAccess::Volatile, None);
        }
        if let Some(scope) = scope {
            let scope = program.uint_constant(scope.0);
            let bit = match direction {
                Direction::Read => MemoryAccess::MakePointerVisible,
                Direction::Write => MemoryAccess::MakePointerAvailable,
            };
            add_bit(program, inst, position, bit, Some(scope));
            add_bit(program, inst, position, MemoryAccess::NonPrivatePointer, None);
        }
    }

    fn copy(&self, code: &mut Emitter<'_>, inst: Id) {
        let program = &mut *code.program;
        let [target, source] = [0, 1].map(|index| program.id_at(inst, index).unwrap_or(NONE));
        let Some(first) = position_of(program[inst].op, KindId::MemoryAccess) else { return };
        if [target, source].iter().all(|&pointer| self.demands(program, pointer) == (None, false)) {
            return;
        }
        // Before SPIR-V 1.4 one mask is for both pointers, whose memory may differ.
        if program.header.version < Version::V1_4 {
            if program[inst].op == Op::CopyMemorySized {
                self.mark(program, inst, first, source, Direction::Read);
                return self.mark(program, inst, first, target, Direction::Write);
            }
            // One of the two may be untyped.
            let ty = program.pointee(source).max(program.pointee(target));
            let mask = program.args(inst)[first..].to_vec();
            let load = code.emit_args(Op::Load, ty, &[&[source.into()], &mask[..]].concat());
            let operands = [&[target.into(), load.into()], &mask[..]].concat();
            code.program.rewrite(inst, Op::Store, &operands);
            self.access(code.program, load, Direction::Read);
            return self.access(code.program, inst, Direction::Write);
        }

        // From SPIR-V 1.4 the source has a mask of its own. Where it is left out, it is the first.
        let mut args = Args::from_slice(program.args(inst));
        if args.len() == first {
            args.push(Arg::Word(0));
        }
        let second =
            first + 1 + parameter_count(KindId::MemoryAccess, mask_at(program, inst, first));
        if args.len() == second {
            args.extend(Args::from_slice(&args[first..]));
        }
        program.rewrite(inst, program[inst].op, &args);
        self.mark(program, inst, second, source, Direction::Read);
        self.mark(program, inst, first, target, Direction::Write);
    }

    fn texel(&self, program: &mut Program, inst: Id, direction: Direction) {
        let marks = self.sharing.of(program, program.id_at(inst, 0).unwrap_or(NONE));
        let Some(position) = position_of(program[inst].op, KindId::ImageOperands) else { return };
        if marks.is_volatile {
            add_bit(program, inst, position, ImageOperands::VolatileTexel, None);
        }
        if marks.is_coherent {
            let scope = program.uint_constant(Scope::QueueFamily.0);
            let bit = match direction {
                Direction::Read => ImageOperands::MakeTexelVisible,
                Direction::Write => ImageOperands::MakeTexelAvailable,
            };
            add_bit(program, inst, position, bit, Some(scope));
            add_bit(program, inst, position, ImageOperands::NonPrivateTexel, None);
        }
    }

    /// `Modf` and `Frexp` write through a pointer, and have no memory operands. Where those are
    /// needed, the instruction gives a structure, and a store of its own does the writing.
    fn separate_store(&self, code: &mut Emitter<'_>, inst: Id) {
        let program = &mut *code.program;
        let pure = match program.extended(inst) {
            Some((ExtSet::Glsl, number)) if Glsl(number) == Glsl::Modf => Glsl::ModfStruct,
            Some((ExtSet::Glsl, number)) if Glsl(number) == Glsl::Frexp => Glsl::FrexpStruct,
            _ => return,
        };
        let &[set, value, pointer] = &program.ids(inst).collect::<Vec<_>>()[..] else { return };
        if self.demands(program, pointer) == (None, false) {
            return;
        }

        let members = [program[inst].ty.into(), program.pointee(pointer).into()];
        let ty = program.intern(Op::TypeStruct, NONE, &members);
        let pair = code.glsl(set, pure, ty, &[value]);
        let second = code.extract(pair, 1);
        let store = code.emit(Op::Store, NONE, &[pointer, second]);
        self.access(code.program, store, Direction::Write);
        code.program.rewrite(inst, Op::CompositeExtract, &[pair.into(), Arg::Word(0)]);
    }

    /// Upgrades the scope and the semantics of an atomic or a barrier.
    fn synchronize(&self, program: &mut Program, inst: Id) -> Result<()> {
        let op = program[inst].op;
        let Some(first) = position_of(op, KindId::IdMemorySemantics) else { return Ok(()) };
        let Some(scope) = first.checked_sub(1).and_then(|index| program.id_at(inst, index)) else {
            return Ok(());
        };
        match program.index_value(scope).map(Scope) {
            // What GLSL450 calls the device, this model calls the queue family.
            Some(Scope::Device) => {
                let family = program.uint_constant(Scope::QueueFamily.0);
                program.set_id_at(inst, first - 1, family);
            }
            Some(_) => {}
            None => program.require_capability(Capability::VulkanMemoryModelDeviceScope),
        }

        let pointer = program.id_at(inst, 0).filter(|&id| program.storage(id).is_some());
        let is_volatile = pointer.is_some_and(|id| self.sharing.of(program, id).is_volatile);
        let has_two = matches!(op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak);
        for position in first..=first + usize::from(has_two) {
            let old = program.id_at(inst, position).and_then(|id| program.index_value(id));
            let Some(old) = old else {
                if is_volatile {
                    return refuse(format!("a volatile {op} has semantics that are not constant"));
                }
                continue;
            };

            let mut new = if is_volatile { old | Semantics::Volatile.0 } else { old };
            if Semantics(old).contains(Semantics::SequentiallyConsistent) {
                let order = strongest_order(op, position > first);
                new = new & !Semantics::SequentiallyConsistent.0 | order.0;
            }
            if new != old {
                let semantics = program.uint_constant(new);
                program.set_id_at(inst, position, semantics);
            }
        }
        Ok(())
    }
}

/// What stands for `SequentiallyConsistent`, which Vulkan has always treated so.
fn strongest_order(op: Op, is_unequal: bool) -> Semantics {
    match op {
        _ if is_unequal => Semantics::Acquire,
        Op::AtomicLoad | Op::ControlBarrierWaitEXT => Semantics::Acquire,
        Op::AtomicStore | Op::AtomicFlagClear | Op::ControlBarrierArriveEXT => Semantics::Release,
        _ => Semantics::AcquireRelease,
    }
}
