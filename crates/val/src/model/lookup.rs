//! Questions about ids, types, constants and functions. None can fail.

use spirant_analysis::{Constant, CooperativeMatrix, Image, Type as Declaration};
use spirant_spirv::{ExecutionMode, FPEncoding, Id, Instruction, Op};

use super::context::Context;
use super::definitions::Marks;
use super::functions::Function;
use super::types::{Traits, Type};

impl<'a> Context<'a> {
    /// The opcode that defines an id, or `OpNop`.
    #[inline]
    pub fn op(&self, id: Id) -> Op {
        self.defs[id].op
    }

    /// The words after the result id of the instruction that defines an id.
    #[inline]
    pub fn arguments(&self, id: Id) -> &'a [u32] {
        self.module.def(id).map_or(&[], Instruction::arguments)
    }

    /// One of the [`arguments`](Self::arguments), or 0.
    #[inline]
    pub fn argument(&self, id: Id, index: usize) -> u32 {
        self.arguments(id).get(index).copied().unwrap_or(0)
    }

    /// One of the [`arguments`](Self::arguments), as an id.
    #[inline]
    pub fn argument_id(&self, id: Id, index: usize) -> Id {
        Id(self.argument(id, index))
    }

    /// The type that an id declares.
    #[inline]
    pub fn ty(&self, id: Id) -> &Type {
        let def = &self.defs[id];
        &self.types[if def.marks.any(Marks::TYPE) { def.ty as usize } else { 0 }]
    }

    /// The type of a value.
    #[inline]
    pub fn type_of(&self, id: Id) -> &Type {
        let def = &self.defs[id];
        &self.types[if def.marks.any(Marks::TYPE) { 0 } else { def.ty as usize }]
    }

    /// The operands that a type is declared with, for what its summary leaves out.
    #[inline(always)]
    pub fn declaration(&self, ty: &Type) -> Declaration<'a> {
        Declaration::decode(ty.op, self.arguments(ty.id))
    }

    /// The operands of an image type.
    pub fn image(&self, ty: &Type) -> Option<Image> {
        self.declaration(ty).image()
    }

    /// The operands of a cooperative matrix type.
    pub fn cooperative_matrix(&self, ty: &Type) -> Option<CooperativeMatrix> {
        match self.declaration(ty) {
            Declaration::CooperativeMatrix(matrix) => Some(matrix),
            _ => None,
        }
    }

    /// The number of dimensions of a tensor layout or view, if it is fixed.
    pub fn tensor_dimensions(&self, ty: &Type) -> Option<u64> {
        match self.declaration(ty) {
            Declaration::TensorAddressing { dimensions } => self.value(dimensions),
            _ => None,
        }
    }

    /// The component, column, element or pointee.
    #[inline]
    pub fn element(&self, ty: &Type) -> &Type {
        self.ty(ty.element)
    }

    /// The type without any arrays around it.
    pub fn innermost(&self, ty: &Type) -> &Type {
        self.ty(ty.innermost)
    }

    /// The type without its outermost array, if it has one.
    pub fn unarrayed<'t>(&'t self, ty: &'t Type) -> &'t Type {
        if ty.is_array() { self.element(ty) } else { ty }
    }

    /// The members of a structure. Other types have none.
    pub fn members(
        &self,
        ty: &Type,
    ) -> impl ExactSizeIterator<Item = &Type> + DoubleEndedIterator + Clone {
        self.member_ids(ty).iter().map(|&id| self.ty(Id(id)))
    }

    pub fn member(&self, ty: &Type, index: usize) -> &Type {
        self.ty(Id(self.member_ids(ty).get(index).copied().unwrap_or(0)))
    }

    #[inline]
    fn member_ids(&self, ty: &Type) -> &'a [u32] {
        if ty.op == Op::TypeStruct { self.declaration(ty).members() } else { &[] }
    }

    /// Whether a type is a structure decorated with `Block` or `BufferBlock`.
    pub fn is_block(&self, ty: &Type) -> bool {
        self.decorations.is_block(ty.id)
    }

    /// Whether a type's numbers have an encoding of SPV_EXT_ocp_microscaling_types.
    pub fn is_microscaling(&self, ty: &Type) -> bool {
        let encoding = || self.declaration(self.ty(ty.component)).float_encoding();
        ty.traits.any(Traits::TINY_FLOAT)
            && !matches!(encoding(), Some(FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT))
    }

    /// What a variable holds, if that is stated.
    pub fn data_type(&self, variable: Id) -> &Type {
        match self.op(variable) {
            Op::UntypedVariableKHR => self.ty(self.argument_id(variable, 1)),
            _ => self.element(self.type_of(variable)),
        }
    }

    pub fn is_variable(&self, id: Id) -> bool {
        is!(self.op(id), Op: Variable | UntypedVariableKHR)
    }

    /// The pointer from which another is derived by access chains and copies.
    pub fn root_pointer(&self, id: Id) -> Id {
        self.roots.get(&id).copied().unwrap_or(id)
    }

    /// Whether an id is a constant or a specialization constant.
    #[inline]
    pub fn is_constant(&self, id: Id) -> bool {
        self.defs[id].marks.any(Marks::CONSTANT)
    }

    pub fn is_spec_constant(&self, id: Id) -> bool {
        self.is_constant(id) && self.op(id).name().is_some_and(|name| name.starts_with("OpSpec"))
    }

    /// The constant that an id names.
    #[inline(always)]
    pub fn constant(&self, id: Id) -> Option<Constant<'a>> {
        Constant::decode(self.op(id), self.arguments(id))
    }

    /// The bits of an integer constant that cannot be specialized.
    #[inline]
    pub fn value(&self, id: Id) -> Option<u64> {
        let is_known =
            is!(self.op(id), Op: Constant | ConstantNull) && self.type_of(id).is_int_scalar();
        if is_known { self.constant(id)?.bits() } else { None }
    }

    /// Whether an integer constant that cannot be specialized is below zero.
    pub fn is_negative(&self, id: Id) -> bool {
        let has_sign = self.op(id) == Op::Constant && self.type_of(id).traits.any(Traits::SIGNED);
        // The sign of a literal is extended to the top of its last word (SPIR-V 2.2.1).
        has_sign && self.arguments(id).last().is_some_and(|word| word >> 31 != 0)
    }

    /// Whether two constants can be equal, which they can if either is yet to be specialized.
    pub fn may_equal(&self, a: Id, b: Id) -> bool {
        self.value(a).zip(self.value(b)).is_none_or(|(a, b)| a == b)
    }

    /// The instruction that declares an execution mode for an entry point.
    pub fn mode(&self, function: Id, mode: ExecutionMode) -> Option<Instruction<'a>> {
        let key = |declared: &Instruction<'_>| (declared.id(1), declared.word(2));
        let index = self.modes.binary_search_by_key(&(function, mode.0), key).ok()?;
        Some(self.modes[index])
    }

    pub fn has_mode(&self, function: Id, mode: ExecutionMode) -> bool {
        self.mode(function, mode).is_some()
    }

    /// The position among [`functions`](Self::functions) of the one that an id names.
    pub fn function_index(&self, id: Id) -> Option<usize> {
        let position = self.defs[id].position;
        self.functions.binary_search_by_key(&position, |function| function.start + 1).ok()
    }

    /// The function that a block lies in.
    #[inline]
    pub fn function_of(&self, block: u32) -> Option<&Function> {
        if block == 0 {
            return None;
        }
        self.functions.get(self.blocks.get(block as usize)?.function as usize)
    }

    /// The positions of the functions that the one at this position calls.
    pub fn calls(&self, function: usize) -> impl Iterator<Item = usize> {
        let callees = &self.callees[self.functions[function].callees.clone()];
        callees.iter().filter_map(|&id| self.function_index(id))
    }

    /// The `OpFunctionParameter` instructions of a function.
    pub fn parameters(&self, function: Id) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        let module = self.module;
        let after = self.defs[function].position as usize..module.instruction_count();
        after
            .map(|index| module.instruction(index))
            .take_while(|next| !is!(next.op(), Op: Label | FunctionEnd))
            .filter(|next| next.op() == Op::FunctionParameter)
    }

    /// The instructions of a function after its `OpFunction`, up to its last terminator.
    pub fn body(&self, function: &Function) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        let module = self.module;
        let last_block = function.blocks.clone().next_back();
        let end = last_block.map_or(0, |last| self.blocks[last as usize].terminator);
        (function.start + 1..=end).map(move |index| module.instruction(index as usize))
    }
}
