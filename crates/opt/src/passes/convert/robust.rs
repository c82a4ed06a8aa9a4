//! Clamps each index of each access chain to the bounds of what it indexes.

use spirant_analysis::Type;
use spirant_spirv::{AddressingModel, GLSLstd450 as Glsl, Op, StorageClass};

use super::code::{Emitter, Fate, refuse, rewrite_code, width_of};
use crate::error::Result;
use crate::ir::operands::*;
use crate::ir::{Arg, Id, Ids, Program, SideTable};

/// Where a runtime array is: the length of one is asked of its structure.
#[derive(Clone, Copy, Default)]
struct Owner {
    /// An access chain, and the position of its index into the structure.
    chain: Id,
    position: usize,
    structure: Id,
    member: u32,
}

#[derive(Default)]
struct Clamper {
    /// For each pointer to a runtime array.
    owners: SideTable<Owner>,
    /// The import of GLSL.std.450, once it is needed.
    glsl: Option<Id>,
}

pub fn run(program: &mut Program) -> Result<()> {
    if !program.traits.is_shader {
        return cannot("it is a kernel");
    }
    let mut models = program.declared(Op::MemoryModel);
    if models
        .any(|inst| program.get(inst, OpMemoryModel::ADDRESSING_MODEL) != AddressingModel::Logical)
    {
        return cannot("it uses addresses, which have no bounds");
    }
    drop(models);

    let mut clamper = Clamper::default();
    rewrite_code(program, |code, inst| {
        match code.program[inst].op {
            Op::AccessChain | Op::InBoundsAccessChain => {
                let base = code.program.get(inst, AnyAccessChain::BASE);
                let ty = code.program.pointee(base);
                clamper.clamp_chain(code, inst, ty, AnyAccessChain::INDEXES.index())?;
            }
            // A heap of descriptors has no length, and is no buffer.
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR
                if code.program.storage(inst) != Some(StorageClass::UniformConstant) =>
            {
                let ty = code.program.get(inst, AnyUntypedAccessChain::BASE_TYPE);
                clamper.clamp_chain(code, inst, ty, AnyUntypedAccessChain::INDEXES.index())?;
            }
            Op::CopyObject => {
                let source = code.program.get(inst, OpCopyObject::OPERAND);
                if let Some(owner) = clamper.owners.get(source) {
                    clamper.owners.set(inst, owner);
                }
            }
            op @ (Op::PtrAccessChain
            | Op::InBoundsPtrAccessChain
            | Op::RawAccessChainNV
            | Op::UntypedPtrAccessChainKHR
            | Op::UntypedInBoundsPtrAccessChainKHR) => {
                return cannot(&format!("the bounds of an {op} are not known"));
            }
            _ => {}
        }
        Ok(Fate::Stays)
    })
}

fn cannot<T>(reason: &str) -> Result<T> {
    refuse(format!("the indices of the module cannot be clamped, since {reason}"))
}

impl Clamper {
    /// The indices start at the position `first`, and go into the type `ty`.
    fn clamp_chain(
        &mut self,
        code: &mut Emitter<'_>,
        chain: Id,
        mut ty: Id,
        first: usize,
    ) -> Result<()> {
        // An untyped pointer may be taken for any type, so the length that it has does not count.
        let base = code.program.find(chain, AnyAccessChain::BASE);
        let mut owner = base.and_then(|base| self.owners.get(base));

        for position in first..code.program.arg_count(chain) {
            let Some(index) = code.program.id_at(chain, position) else { break };
            let member = code.program.index_value(index).unwrap_or(0);
            if code.program[ty].op == Op::TypeStruct {
                owner = Some(Owner { chain, position, structure: ty, member });
            } else {
                let clamped = self.clamp(code, index, ty, owner.take())?;
                code.program.pass_non_uniform(index, clamped);
                code.program.set_id_at(chain, position, clamped);
            }
            ty = code.program.part_type(ty, member);
        }

        if let Some(owner) = owner.filter(|_| code.program[ty].op == Op::TypeRuntimeArray) {
            self.owners.set(chain, owner);
        }
        Ok(())
    }

    /// An index into a value of the type `ty`, within its bounds.
    fn clamp(
        &mut self,
        code: &mut Emitter<'_>,
        index: Id,
        ty: Id,
        owner: Option<Owner>,
    ) -> Result<Id> {
        let program = &mut *code.program;
        // No index is lower, even if a runtime array is empty.
        if program.scalar_value(index) == Some(0) {
            return Ok(index);
        }

        let length = match program.decode_type(ty) {
            Type::Vector { count, .. } | Type::Matrix { count, .. } => {
                return Ok(self.clamp_to_count(code, index, count.into()));
            }
            Type::Array { length, .. } | Type::VectorId { count: length, .. } => {
                program.resolve(length)
            }
            Type::RuntimeArray { .. } => match owner {
                Some(owner) => runtime_length(code, owner),
                None => return cannot("it indexes an array whose length cannot be asked for"),
            },
            Type::CooperativeMatrix(_) => {
                let is_nv = program[ty].op == Op::TypeCooperativeMatrixNV;
                let op = if is_nv {
                    Op::CooperativeMatrixLengthNV
                } else {
                    Op::CooperativeMatrixLengthKHR
                };
                let uint = program.unsigned_type(32);
                code.emit(op, uint, &[ty])
            }
            _ => return cannot(&format!("the bounds of an {} are not known", program[ty].op)),
        };
        Ok(match code.program.scalar_value(length) {
            Some(count) => self.clamp_to_count(code, index, count),
            None => self.clamp_to_length(code, index, length),
        })
    }

    fn clamp_to_count(&mut self, code: &mut Emitter<'_>, index: Id, count: u64) -> Id {
        let program = &mut *code.program;
        let highest = signed_max(width_of(program, index));
        let last = count.saturating_sub(1).min(highest);
        if let Some(value) = program.scalar_value(index) {
            let is_negative = value > highest;
            let clamped = if is_negative { 0 } else { value.min(last) };
            return program.constant(program[index].ty, &[clamped]);
        }

        // A narrow integer may be one that the module can only convert.
        let index = code.resized(index, width_of(code.program, index).max(32), Op::SConvert);
        let last = code.program.constant(code.program[index].ty, &[last]);
        self.between_zero_and(code, index, last)
    }

    /// Like `clamp_to_count`, for a length that is known only later.
    fn clamp_to_length(&mut self, code: &mut Emitter<'_>, index: Id, length: Id) -> Id {
        let width = width_of(code.program, index).max(width_of(code.program, length)).max(32);
        let index = code.resized(index, width, Op::SConvert);
        let length = code.resized(length, width, Op::UConvert);
        let ty = code.program[index].ty;
        let one = code.program.constant(ty, &[1]);
        let highest = code.program.constant(ty, &[signed_max(width)]);

        // Without the first step, an empty array would allow every index.
        let length = self.glsl(code, Glsl::UMax, ty, &[length, one]);
        let last = code.emit(Op::ISub, ty, &[length, one]);
        let last = self.glsl(code, Glsl::UMin, ty, &[last, highest]);
        self.between_zero_and(code, index, last)
    }

    /// An index counts as signed whatever its type (SPIR-V 3.3.8, OpAccessChain).
    fn between_zero_and(&mut self, code: &mut Emitter<'_>, index: Id, last: Id) -> Id {
        let ty = code.program[index].ty;
        let zero = code.program.constant(ty, &[0]);
        self.glsl(code, Glsl::SClamp, ty, &[index, zero, last])
    }

    fn glsl(&mut self, code: &mut Emitter<'_>, op: Glsl, ty: Id, operands: &[Id]) -> Id {
        let set = *self.glsl.get_or_insert_with(|| code.program.import("GLSL.std.450"));
        code.glsl(set, op, ty, operands)
    }
}

fn signed_max(width: u32) -> u64 {
    u64::MAX >> (65 - width.clamp(2, 64))
}

/// The indices that lead to the structure have been clamped already.
fn runtime_length(code: &mut Emitter<'_>, owner: Owner) -> Id {
    let program = &mut *code.program;
    let operands: Ids = program.ids(owner.chain).take(owner.position).collect();
    let is_typed = program.is_access_chain(owner.chain);
    let pointer = match operands[..] {
        [base] => base,
        [_, base] if !is_typed => base,
        _ => {
            let class = program.storage(owner.chain).unwrap_or(StorageClass::StorageBuffer);
            let ty = if is_typed {
                program.pointer_type(class, owner.structure)
            } else {
                program[owner.chain].ty
            };
            let op = program[owner.chain].op;
            let pointer = code.emit(op, ty, &operands);
            for source in operands.into_iter().chain([owner.chain]) {
                code.program.pass_non_uniform(source, pointer);
            }
            pointer
        }
    };

    let uint = code.program.unsigned_type(32);
    let args = [owner.structure.into(), pointer.into(), Arg::Word(owner.member)];
    if is_typed {
        code.emit_args(Op::ArrayLength, uint, &args[1..])
    } else {
        code.emit_args(Op::UntypedArrayLengthKHR, uint, &args)
    }
}
