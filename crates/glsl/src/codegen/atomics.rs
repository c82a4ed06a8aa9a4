//! Atomic operations and barriers.

use spirant_fold::ScalarType;
use spirant_spirv::{Capability, Id, MemorySemantics as Semantics, Op, Scope, StorageClass};
use spirant_syntax::Stage;

use super::builtins::Call;
use super::{Generator, Ids};
use crate::builtins::{Hook, Operand, Role};
use crate::gather::Gather;
use crate::ir::{Flags, Type};

impl Generator<'_> {
    /// The scope of an operation that names none.
    fn default_scope(&mut self) -> Id {
        let has_model = self.program.pragmas.vulkan_memory_model;
        self.scope(if has_model { Scope::QueueFamily } else { Scope::Device })
    }

    /// The checker has made sure that scopes and semantics are constants.
    fn constant_argument(&self, call: &Call<'_>, index: usize) -> u32 {
        self.program.integer(call.arguments[index]).unwrap_or(0) as u32
    }

    fn scope_argument(&mut self, call: &Call<'_>, index: usize) -> Id {
        self.scope(Scope(self.constant_argument(call, index)))
    }

    /// The storage classes at `index` and the semantics after them, as one operand.
    fn semantics_argument(&mut self, call: &Call<'_>, index: usize, extra: Semantics) -> Id {
        let storage = self.constant_argument(call, index);
        let semantics = self.constant_argument(call, index + 1);
        self.uint(storage | semantics | extra.0)
    }

    /// The pointer that an atomic operation on values of type `ty` works through.
    fn atomic_pointer(&mut self, call: &mut Call<'_>, ty: Type) -> Id {
        let pointer = self.address(call.place(0));
        let Some(coordinate) = call.value(Role::Icoord) else { return pointer };

        // An image is reached through a pointer to one of its texels.
        let sample = call.value(Role::Sample).unwrap_or_else(|| self.uint(0));
        let operands = [pointer, coordinate, sample];
        let pointee = self.ty(ty);
        let texel = if call.place(0).heap.is_some() {
            self.heap_texel_pointer(call.place(0).ty, &operands)
        } else {
            let texel_type = self.module.pointer(StorageClass::Image, pointee);
            self.plain(|this| this.emit(Op::ImageTexelPointer, texel_type, &operands))
        };
        if call.place(0).is_nonuniform {
            self.module.mark_nonuniform(texel);
        }
        texel
    }

    pub(super) fn atomic(&mut self, call: &mut Call<'_>) -> Option<Id> {
        let parameters = call.row.parameters.get();
        let is_datum =
            |index: &usize| matches!(parameters[*index].role(), None | Some(Role::Datum));
        let mut data: Ids =
            (1..parameters.len()).filter(is_datum).map(|index| call.operand(index)).gather();
        let ty = (1..parameters.len())
            .find(is_datum)
            .map_or(call.ty, |index| self.argument_type(call, index));
        let op = call.row.op(ty.scalar());
        let flags = call.place(0).flags;
        let pointer = self.atomic_pointer(call, ty);
        self.require_atomic(op, ty);

        // The Vulkan memory model has no `Volatile` decoration, so each operation says it.
        let is_volatile = self.program.pragmas.vulkan_memory_model && flags.has(Flags::VOLATILE);
        let extra = if is_volatile { Semantics::Volatile } else { Semantics::Relaxed };
        let mut operands = Ids::from_elem(pointer, 1);
        operands.push(match call.find(Role::Scope) {
            Some(index) => self.scope_argument(call, index),
            None => self.default_scope(),
        });
        // A comparison has a second set of semantics, for when it fails.
        for pair in 0..1 + usize::from(op == Op::AtomicCompareExchange) {
            operands.push(match call.find(Role::Storage) {
                Some(index) => self.semantics_argument(call, index + 2 * pair, extra),
                None => self.uint(extra.0),
            });
        }

        // SPIR-V has the new value before the one to compare with.
        data.reverse();
        operands.extend(data);
        if op == Op::AtomicStore {
            self.function.body.begin(op).ids(&operands);
            return None;
        }

        let old = self.typed(op, ty, &operands);
        if op != Op::AtomicIDecrement {
            return Some(old);
        }
        // GLSL §8.10: `atomicCounterDecrement` alone gives the value after the operation.
        let one = self.uint(1);
        Some(self.typed(Op::ISub, ty, &[old, one]))
    }

    fn require_atomic(&mut self, op: Op, ty: Type) {
        use Capability as C;
        self.note_arithmetic(ty);
        let capability = match (op, ty.scalar()) {
            _ if ty.is_vector() => C::AtomicFloat16VectorNV,
            (_, ScalarType::I64 | ScalarType::U64) => C::Int64Atomics,
            (Op::AtomicFAddEXT, ScalarType::F16) => C::AtomicFloat16AddEXT,
            (Op::AtomicFAddEXT, ScalarType::F32) => C::AtomicFloat32AddEXT,
            (Op::AtomicFAddEXT, _) => C::AtomicFloat64AddEXT,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, ScalarType::F16) => C::AtomicFloat16MinMaxEXT,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, ScalarType::F32) => C::AtomicFloat32MinMaxEXT,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => C::AtomicFloat64MinMaxEXT,
            _ => return,
        };
        self.module.needs.capability(capability);
        if capability == C::AtomicFloat16AddEXT {
            self.module.needs.extension("SPV_EXT_shader_atomic_float_add");
        }
    }

    pub(super) fn barrier(&mut self, call: &Call<'_>) {
        let mut op = call.row.op(ScalarType::F32);
        let has_model = self.program.pragmas.vulkan_memory_model;
        let mut operands = Ids::new();

        match (call.row.hook, call.row.operands.get()) {
            (Hook::MemoryBarrier, &[Operand::Constant(semantics)]) => {
                op = Op::MemoryBarrier;
                // Vulkan has no memory for counters. Under the relaxed rules they are in buffers.
                let is_for_counters =
                    semantics == (Semantics::AtomicCounterMemory | Semantics::AcquireRelease).0;
                let for_buffers = (Semantics::UniformMemory | Semantics::AcquireRelease).0;
                let semantics =
                    if is_for_counters && self.is_vulkan() { for_buffers } else { semantics };
                operands.extend([self.default_scope(), self.uint(semantics)]);
            }
            (Hook::Barrier, _) => {
                // GLSL §8.16: `barrier` also orders shared variables, or a patch's outputs.
                let (scope, semantics) = match self.program.stage {
                    Stage::TessControl if has_model => {
                        (Scope::Workgroup, Semantics::OutputMemory | Semantics::AcquireRelease)
                    }
                    Stage::TessControl => (Scope::Invocation, Semantics::Relaxed),
                    _ => (Scope::Workgroup, Semantics::WorkgroupMemory | Semantics::AcquireRelease),
                };
                operands.extend(
                    [Scope::Workgroup.0, scope.0, semantics.0].map(|value| self.uint(value)),
                );
            }
            _ => {
                // One or two scopes, and then the storage classes and the semantics.
                let scopes = call.values.len() - 2;
                operands.extend((0..scopes).map(|index| self.scope_argument(call, index)));
                operands.push(self.semantics_argument(call, scopes, Semantics::Relaxed));
            }
        }
        self.module.needs.op(op);
        self.function.body.begin(op).ids(&operands);
    }
}
