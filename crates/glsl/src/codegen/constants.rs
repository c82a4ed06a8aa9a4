//! Constants and specialization constants.

use spirant_spirv::{Capability, Decoration, Id, Literal, Number, Op};

use super::{Generator, Ids};
use crate::gather::Gather;
use crate::ir::*;

/// SPIR-V §2.2.1: a signed literal of fewer than 32 bits is extended with its sign.
fn number(ty: Type, bits: u64) -> Number {
    match ty.scalar() {
        scalar if scalar.bits() == 64 => Number::Bits64(bits),
        scalar if scalar.is_signed() => Number::Bits32(scalar.sign_extend(bits) as u32),
        _ => Number::Bits32(bits as u32),
    }
}

impl Generator<'_> {
    #[inline]
    pub(super) fn uint(&mut self, value: u32) -> Id {
        self.scalar(Type::UINT, value.into())
    }

    #[inline]
    pub(super) fn int(&mut self, value: u32) -> Id {
        self.scalar(Type::INT, value.into())
    }

    #[inline]
    pub(super) fn scalar(&mut self, ty: Type, bits: u64) -> Id {
        let known = self.declared.scalars.get((ty.word(), bits));
        known.map_or_else(|| self.define_scalar(ty, bits), Id)
    }

    #[inline(never)]
    fn define_scalar(&mut self, ty: Type, bits: u64) -> Id {
        let id = self.new_scalar(ty, bits, [Op::ConstantFalse, Op::ConstantTrue, Op::Constant]);
        self.declared.scalars.set((ty.word(), bits), id.0);
        id
    }

    /// `ops` are for false, true and a number.
    fn new_scalar(&mut self, ty: Type, bits: u64, ops: [Op; 3]) -> Id {
        let type_id = self.ty(ty);
        let id = self.module.id();
        self.note_arithmetic(ty);
        if ty == Type::BOOL {
            self.module.globals.begin(ops[bits as usize & 1]).id(type_id).id(id);
        } else {
            self.module.globals.begin(ops[2]).id(type_id).id(id).number(number(ty, bits));
        }
        id
    }

    pub(super) fn literal(&self, id: ExprId) -> Number {
        number(self.program[id].ty, self.program.values[self.program[id].value as usize])
    }

    /// A scalar, or a vector with that scalar in each component.
    pub(super) fn filled(&mut self, ty: Type, bits: u64) -> Id {
        let scalar = self.scalar(ty.component(), bits);
        if ty.is_scalar() {
            return scalar;
        }
        let parts: Ids =
            std::iter::repeat_n(scalar, self.program.types.parts(ty) as usize).gather();
        self.constant_composite(ty, &parts, ty.is_parametric())
    }

    #[inline(never)]
    pub(super) fn constant(&mut self, id: ExprId) -> Id {
        let ty = self.program[id].ty;
        let values = self.program.value(id).unwrap_or_default();
        if values.len() <= 16 {
            return self.constant_of(ty, values);
        }

        // A large constant that is named many times is taken apart only once.
        let key = (ty.word(), self.program[id].value.into());
        if let Some(known) = self.declared.large_constants.get(key) {
            return Id(known);
        }
        let result = self.constant_of(ty, values);
        self.declared.large_constants.set(key, result.0);
        result
    }

    #[inline]
    fn constant_of(&mut self, ty: Type, values: &[u64]) -> Id {
        if ty.is_scalar() { self.scalar(ty, values[0]) } else { self.composite_of(ty, values) }
    }

    #[inline(never)]
    fn composite_of(&mut self, ty: Type, mut values: &[u64]) -> Id {
        let types = &self.program.types;
        let mut parts = Ids::new();
        for part in (0..types.parts(ty)).map(|index| types.part(ty, index)) {
            let (own, rest) = values.split_at(types.summary(part).components as usize);
            parts.push(self.constant_of(part, own));
            values = rest;
        }
        self.constant_composite(ty, &parts, false)
    }

    /// Whether a composite of equal parts is written with that part once.
    pub(super) fn replicates(&mut self, ty: Type, parts: &[Id]) -> bool {
        let class = self.program.types.class(ty);
        let is_wanted = self.program.pragmas.replicated_composites
            || matches!(class, Some(Class::CoopVec | Class::Vector));
        let replicates = is_wanted && parts.iter().all(|&part| part == parts[0]);
        if replicates {
            self.module.needs.capability(Capability::ReplicatedCompositesEXT);
        }
        replicates
    }

    pub(super) fn constant_composite(
        &mut self,
        ty: Type,
        parts: &[Id],
        is_specialized: bool,
    ) -> Id {
        let type_id = Some(self.ty(ty));
        match (self.replicates(ty, parts), is_specialized) {
            (true, true) => {
                self.module.intern(Op::SpecConstantCompositeReplicateEXT, type_id, parts[0])
            }
            (true, false) => {
                self.module.intern(Op::ConstantCompositeReplicateEXT, type_id, parts[0])
            }
            (false, true) => self.module.intern(Op::SpecConstantComposite, type_id, parts),
            (false, false) => self.module.intern(Op::ConstantComposite, type_id, parts),
        }
    }

    /// An expression of specialization constants, written once among the globals (SPIR-V §2.12).
    #[inline(never)]
    pub(super) fn specialized(&mut self, id: ExprId) -> Id {
        if let Some(known) = self.declared.expression(id) {
            return known;
        }
        let was_specializing = std::mem::replace(&mut self.is_specializing, true);
        let result = self.plain(|this| this.operation_value(id));
        self.is_specializing = was_specializing;
        self.declared.add_expression(id, result);
        result
    }

    pub(super) fn specialization_constant(&mut self, id: ExprId, variable: VarId) -> Id {
        let Expr { ty, value, .. } = self.program[id];
        let result = self.new_scalar(
            ty,
            self.program.values[value as usize],
            [Op::SpecConstantFalse, Op::SpecConstantTrue, Op::SpecConstant],
        );
        let constant_id =
            self.program[variable].qualifiers.layout.get(Key::ConstantId).unwrap_or(0);
        self.module.decorations.decorate(result, Decoration::spec_id(Literal(constant_id)));
        result
    }
}
