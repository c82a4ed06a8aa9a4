//! The built-in functions that are one instruction, whose operands their row lists.

use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_spirv::{
    AMD_gcn_shader, AMD_shader_ballot, AMD_shader_explicit_vertex_parameter,
    AMD_shader_trinary_minmax, Capability, Encode, GLSLstd450, Id, Literal, Op, OpTraits,
};

use super::builtins::Call;
use super::{Generator, Ids};
use crate::builtins::{Extension, FunctionRow, Mode, Operand, Set};
use crate::gather::Gather;
use crate::ir::*;

/// Operand words, which a row's template mixes from ids and immediates.
type Words = SmallVec<[Literal; 16]>;

impl Generator<'_> {
    /// Writes a row's instruction for operands of this scalar, with a result of type `ty`.
    pub(super) fn instruction(
        &mut self,
        row: &FunctionRow,
        scalar: ScalarType,
        ty: Id,
        words: &[Literal],
    ) -> Id {
        let set = match row.set {
            Set::Core => {
                let op = self.core_op(row, scalar);
                return self.emit_with(op, ty, &[], words);
            }
            Set::Glsl => GLSLstd450::IMPORT_NAME,
            Set::Trinary => AMD_shader_trinary_minmax::IMPORT_NAME,
            Set::Gcn => AMD_gcn_shader::IMPORT_NAME,
            Set::Ballot => AMD_shader_ballot::IMPORT_NAME,
            Set::Vertex => AMD_shader_explicit_vertex_parameter::IMPORT_NAME,
        };
        if row.set == Set::Vertex {
            self.module.needs.extension(set);
        }

        let set = self.module.import(set);
        let id = self.module.id();
        let code = u32::from(row.code(scalar));
        let code = if row.set == Set::Glsl { self.standard_instruction(code) } else { code };
        self.function.body.begin(Op::ExtInst).id(ty).id(id).id(set).literal(code).put(words);
        self.apply_style(id, Op::ExtInst);
        id
    }

    /// A row's opcode, whose capabilities are declared.
    #[inline]
    fn core_op(&mut self, row: &FunctionRow, scalar: ScalarType) -> Op {
        let op = row.op(scalar);
        self.module.needs.op(op);
        op
    }

    fn instruction_without_result(
        &mut self,
        row: &FunctionRow,
        scalar: ScalarType,
        words: &[Literal],
    ) {
        let op = self.core_op(row, scalar);
        let emits_vertex = matches!(op, Op::EmitVertex | Op::EmitStreamVertex);
        if emits_vertex {
            self.invert_y();
        }
        self.function.body.begin(op).put(words);
        // Many shaders count on the position staying as it was.
        if emits_vertex {
            self.invert_y();
        }
    }

    pub(super) fn templated(&mut self, call: &mut Call<'_>) -> Option<Id> {
        let row = call.row;
        let scalar = self.argument_type(call, 0).scalar();
        let output = row.operands.get().iter().find_map(|operand| match *operand {
            Operand::Result(index) => Some(usize::from(index)),
            _ => None,
        });
        let ty = output.map_or(call.ty, |index| self.argument_type(call, index));

        if row.has(FunctionRow::SPLAT_SCALARS) && !ty.is_scalar() {
            self.splat_scalars(call, ty);
        }
        // The layouts after row-major and column-major are ARM's.
        if row.has(FunctionRow::MATRIX_LAYOUT)
            && self.program.integer(call.arguments[4]).is_some_and(|layout| layout > 1)
        {
            self.module.needs.capability(Capability::CooperativeMatrixLayoutsARM);
        }

        let is_derivative = row.set == Set::Core && row.op(scalar).has(OpTraits::DERIVATIVE);
        let is_interpolation =
            row.parameters.get().first().is_some_and(|first| first.mode == Mode::Interpolant);
        let is_amd_half = scalar == ScalarType::F16
            && self.program.extensions.has(Extension::AMD_gpu_shader_half_float);
        if is_amd_half && (is_derivative || is_interpolation) {
            self.module.needs.extension("SPV_AMD_gpu_shader_half_float");
        } else if is_derivative && scalar != ScalarType::F32 {
            return Some(self.derivative_in_32_bits(call));
        }

        if row.has(FunctionRow::PER_COMPONENT) && ty.is_vector() {
            return Some(self.for_each_component(call, ty));
        }

        // Only a whole input or one of its components can be interpolated, so a swizzle is applied
        // afterwards.
        let swizzle = if is_interpolation { call.place(0).swizzle.take() } else { None };
        let computed = if swizzle.is_some() { call.place(0).ty } else { ty };
        let words = self.plain(|this| this.operand_words(call));
        if ty == Type::VOID {
            self.instruction_without_result(row, scalar, &words);
            return None;
        }

        let result_type = self.ty(computed);
        let result = self.instruction(row, scalar, result_type, &words);
        if let Some(index) = output {
            self.store_result(call, index, result, ty);
            return None;
        }
        Some(swizzle.map_or(result, |swizzle| self.swizzled(result, computed, swizzle)))
    }

    /// GLSL's `min(vector, scalar)` and its like are for two vectors in SPIR-V.
    fn splat_scalars(&mut self, call: &mut Call<'_>, ty: Type) {
        for index in 0..call.values.len() {
            if self.argument_type(call, index).is_scalar() {
                call.values[index] = Some(self.splat(call.operand(index), ty));
            }
        }
    }

    /// SPIR-V's derivatives take only 32-bit floats.
    fn derivative_in_32_bits(&mut self, call: &Call<'_>) -> Id {
        let single = call.ty.with_scalar(ScalarType::F32);
        let value = self.convert(call.operand(0), call.ty, single);
        let type_id = self.ty(single);
        let result = self.instruction(call.row, ScalarType::F32, type_id, &[Literal(value.0)]);
        self.convert(result, single, call.ty)
    }

    /// Applies an instruction that takes only scalars to each component of the first argument.
    fn for_each_component(&mut self, call: &mut Call<'_>, ty: Type) -> Id {
        let whole = call.operand(0);
        let scalar = self.argument_type(call, 0).scalar();
        let component = self.ty(ty.component());
        let mut parts = Ids::new();
        for index in 0..ty.rows() {
            call.values[0] = Some(self.extract(whole, ty.component(), &[index]));
            let words = self.operand_words(call);
            parts.push(self.instruction(call.row, scalar, component, &words));
        }
        self.composite(ty, &parts)
    }

    #[inline]
    fn operand_words(&mut self, call: &mut Call<'_>) -> Words {
        let template = match call.row.operands.get() {
            [] => &[Operand::Values(0, u8::MAX)],
            listed => listed,
        };

        let mut words = SmallVec::<[u32; 16]>::new();
        for &operand in template {
            let integer =
                |index: u8| self.program.integer(call.arguments[usize::from(index)]).unwrap_or(0);
            match operand {
                Operand::Values(first, last) => {
                    let end = if last == u8::MAX { usize::MAX } else { usize::from(last) + 1 };
                    for index in usize::from(first)..end.min(call.values.len()) {
                        self.argument_id(call, index).encode(&mut words);
                    }
                }
                Operand::Element(array, index) => {
                    self.element_address(call, array.into(), index.into()).encode(&mut words)
                }
                Operand::Located(index, storage) => {
                    if let Some(variable) = self.program.located(storage, integer(index)) {
                        self.variable_place(variable).base.encode(&mut words);
                    }
                }
                Operand::Literal(value) => words.push(value),
                Operand::LiteralOf(index) => words.push(integer(index) as u32),
                Operand::Constant(value) => self.uint(value).encode(&mut words),
                Operand::Flag(index) => {
                    self.flag(call.arguments[usize::from(index)]).encode(&mut words)
                }
                Operand::LoadAccess(index) | Operand::StoreAccess(index) => {
                    let is_store = matches!(operand, Operand::StoreAccess(_));
                    let access = self.memory_access(call.place(index.into()), is_store);
                    access.unwrap_or_default().encode(&mut words);
                }
                Operand::Signs => self.vector_signs(call).encode(&mut words),
                Operand::Result(_) => {}
            }
        }
        words.iter().map(|&word| Literal(word)).gather()
    }

    /// The value of an argument, or its address if it is a place, unless it is absent.
    #[inline]
    fn argument_id(&mut self, call: &mut Call<'_>, index: usize) -> Option<Id> {
        call.arguments[index].present()?;
        Some(call.given(index).unwrap_or_else(|| self.address(call.place(index))))
    }

    /// A constant Boolean as a constant integer.
    fn flag(&mut self, id: ExprId) -> Id {
        if let Some(value) = self.program.fixed_integer(id) {
            return self.int(value as u32);
        }
        let operands = [self.specialized(id), self.int(1), self.int(0)];
        let int = self.ty(Type::INT);
        self.module.intern(
            Op::SpecConstantOp,
            Some(int),
            (Literal(Op::Select.0.into()), &operands[..]),
        )
    }
}
