//! Calls of built-in functions: the operand lists of their rows, and the hooks that are not in a
//! file of their own.

use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_spirv::{
    AMD_gcn_shader, AMD_shader_ballot, AMD_shader_explicit_vertex_parameter,
    AMD_shader_trinary_minmax, Capability, Decoration, Encode, GLSLstd450, Id, Literal, Op,
};

use super::handles::Sources;
use super::places::Place;
use super::{Generator, Ids, Style};
use crate::builtins::{Base, Extension, FunctionRow, Hook, Mode, Operand, Role, Set};
use crate::gather::Gather;
use crate::ir::*;

/// Operand words, which a row's template mixes from ids and immediates.
type Words = SmallVec<[Literal; 16]>;

/// A call whose arguments have been evaluated.
pub struct Call<'a> {
    pub id: ExprId,
    pub ty: Type,
    pub row: &'static FunctionRow,
    pub arguments: &'a [ExprId],
    /// Zero for an argument that is absent or is a place.
    pub values: Ids,
    pub places: Vec<(usize, Place)>,
}

impl Call<'_> {
    pub fn place(&mut self, index: usize) -> &mut Place {
        let position = self.places.iter().position(|place| place.0 == index).unwrap_or(0);
        &mut self.places[position].1
    }

    /// The position of the argument that has a role, if it was given.
    pub fn find(&self, role: Role) -> Option<usize> {
        self.row.position(role).filter(|&index| self.arguments[index] != ExprId::NONE)
    }

    pub fn value(&self, role: Role) -> Option<Id> {
        self.find(role).map(|index| self.values[index])
    }

    pub fn given(&self, index: usize) -> Option<Id> {
        self.values.get(index).copied().filter(|&id| id != Id(0))
    }
}

impl Generator<'_> {
    #[inline(never)]
    pub(super) fn built_in(
        &mut self,
        id: ExprId,
        row: &'static FunctionRow,
        arguments: &[ExprId],
    ) -> Id {
        let mut call = Call {
            id,
            ty: self.program[id].ty,
            row,
            arguments,
            values: Ids::new(),
            places: Vec::new(),
        };
        let mut textures = SmallVec::<[(usize, Sources); 1]>::new();

        for (index, &argument) in arguments.iter().enumerate() {
            let parameter = row.parameters.get().get(index);
            let mode = parameter.map_or(Mode::In, |parameter| parameter.mode);
            let is_offsets =
                parameter.is_some_and(|parameter| parameter.ty.base == Base::Role(Role::Offsets));
            let image = self.program[argument].ty.as_image();

            let mut value = Id(0);
            match (mode, image) {
                _ if argument == ExprId::NONE || row.hook == Hook::Abort && index == 0 => {}
                (_, Some(image)) if image.kind != ImageKind::Storage => {
                    let mut sources = Sources::new();
                    self.find_sources(argument, &mut sources);
                    textures.push((index, sources));
                }
                (Mode::In, None) if row.hook == Hook::Tensor && index == 0 => {
                    call.places.push((0, self.place(argument)))
                }
                (Mode::In, None) if !is_offsets => value = self.value(argument),
                (Mode::In | Mode::Const, None) => value = self.constant_operand(argument),
                _ => call.places.push((index, self.place(argument))),
            }
            call.values.push(value);
        }

        for (index, sources) in &mut textures {
            if row.hook == Hook::ImageProcessing {
                self.decorate_processed(row, *index, sources);
            }
            call.values[*index] = self.load_sources(arguments[*index], &mut sources.iter_mut());
        }
        self.lower(&mut call)
    }

    pub(super) fn argument_type(&self, call: &Call<'_>, index: usize) -> Type {
        call.arguments.get(index).map_or(Type::VOID, |&argument| self.program[argument].ty)
    }

    #[inline(never)]
    fn lower(&mut self, call: &mut Call<'_>) -> Id {
        let row = call.row;
        let ty = call.ty;
        let first = self.argument_type(call, 0);
        self.require(row.needs.get());
        if !matches!(row.hook, Hook::Atomic | Hook::Printf) {
            self.note_arithmetic(ty);
            for it in call.arguments.iter().zip(&call.values).filter(|it| *it.1 != Id(0)) {
                self.note_arithmetic(self.program[*it.0].ty);
            }
        }

        self.begin_operation(call.id);
        match row.hook {
            Hook::None | Hook::CheckOnly | Hook::ImageProcessing => self.templated(call),
            Hook::Dot => {
                if first == Type::of(ScalarType::BF16) {
                    let [a, b] =
                        [0, 1].map(|index| self.convert(call.values[index], first, Type::FLOAT));
                    let product = self.typed(Op::FMul, Type::FLOAT, &[a, b]);
                    return self.convert(product, Type::FLOAT, first);
                } else if first.scalar() == ScalarType::BF16 {
                    self.needs.capability(Capability::BFloat16DotProductKHR);
                }
                self.typed(if first.is_scalar() { Op::FMul } else { Op::Dot }, ty, &call.values)
            }
            Hook::Componentwise => self.componentwise(
                row.op(ty.scalar()),
                ty,
                &[(call.values[0], ty), (call.values[1], ty)],
            ),
            Hook::FindBit => self.find_bit(call),
            Hook::IntegerDot => self.integer_dot(call),
            Hook::Pair => self.pair(call),
            Hook::Ballot => {
                self.needs.op(Op::SubgroupBallotKHR);
                let ballot = self.typed(
                    Op::SubgroupBallotKHR,
                    Type::vector(ScalarType::U32, 4),
                    &call.values,
                );
                self.mask_of_ballot(ballot)
            }
            Hook::SaturatedConvert => {
                let value = self.convert(call.values[1], self.argument_type(call, 1), first);
                if value != call.values[1] {
                    self.out
                        .decorations
                        .decorate(value, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
                }
                self.store_result(call, 0, value, first)
            }
            Hook::EmitMeshTasks => {
                let payload = self
                    .program
                    .globals
                    .iter()
                    .find(|&&it| self.program[it].qualifiers.storage == Storage::TaskPayload);
                call.values.extend(payload.map(|&payload| self.variable_place(payload).base));
                self.terminate_expression(Op::EmitMeshTasksEXT, &call.values);
                Id(0)
            }
            Hook::Printf => self.printf(call),
            Hook::Abort => self.abort(call),
            Hook::Sample
            | Hook::Fetch
            | Hook::Gather
            | Hook::Footprint
            | Hook::Read
            | Hook::Write => self.image_operation(call),
            Hook::Query | Hook::FragmentFetch => self.image_query(call),
            Hook::Atomic => self.atomic(call),
            Hook::Barrier | Hook::MemoryBarrier | Hook::ScopedBarrier => self.barrier(call),
            Hook::MatrixMulAdd => self.matrix_mul_add(call),
            Hook::MatrixTranspose => self.matrix_transpose(call),
            Hook::TensorAddressing => self.tensor_addressing(call),
            Hook::Tensor => self.tensor(call),
        }
    }

    /// Stores a value of type `ty` to an output argument.
    pub(super) fn store_result(
        &mut self,
        call: &mut Call<'_>,
        index: usize,
        value: Id,
        ty: Type,
    ) -> Id {
        self.style = Style::default();
        let value = self.convert(value, ty, self.argument_type(call, index));
        self.store(call.place(index), value);
        Id(0)
    }

    /// Writes a row's instruction, which has a result unless `ty` is `None`.
    pub(super) fn instruction(
        &mut self,
        row: &FunctionRow,
        scalar: ScalarType,
        ty: Option<Id>,
        words: &[Literal],
    ) -> Id {
        let set = match row.set {
            Set::Core => {
                let op = row.op(scalar);
                if op > Op::Bitcast {
                    self.needs.op(op);
                }
                let Some(ty) = ty else {
                    let emits = matches!(op, Op::EmitVertex | Op::EmitStreamVertex);
                    emits.then(|| self.invert_y());
                    self.body.begin(op).put(words);
                    // Many shaders count on the position staying as it was.
                    emits.then(|| self.invert_y());
                    return Id(0);
                };
                return self.emit_with(op, ty, &[], words);
            }
            Set::Glsl => GLSLstd450::IMPORT_NAME,
            Set::Trinary => AMD_shader_trinary_minmax::IMPORT_NAME,
            Set::Gcn => AMD_gcn_shader::IMPORT_NAME,
            Set::Ballot => AMD_shader_ballot::IMPORT_NAME,
            Set::Vertex => AMD_shader_explicit_vertex_parameter::IMPORT_NAME,
        };
        if row.set == Set::Vertex {
            self.needs.extension(set);
        }

        let set = self.import(set);
        let id = self.id();
        let code = u32::from(row.code(scalar));
        let code = if row.set == Set::Glsl { self.standard_instruction(code) } else { code };
        self.body.begin(Op::ExtInst).put(ty).id(id).id(set).literal(code).put(words);
        self.apply_style(id, Op::ExtInst);
        id
    }

    fn templated(&mut self, call: &mut Call<'_>) -> Id {
        let row = call.row;
        let first = self.argument_type(call, 0);
        let target = row.operands.get().iter().find_map(|operand| {
            if let Operand::Result(index) = *operand { Some(usize::from(index)) } else { None }
        });
        let ty = target.map_or(call.ty, |index| self.argument_type(call, index));
        if row.has(FunctionRow::SPLAT) && !ty.is_scalar() {
            for index in (0..call.values.len())
                .filter(|&index| self.program[call.arguments[index]].ty.is_scalar())
            {
                call.values[index] = self.splat(call.values[index], ty);
            }
        }

        if row.has(FunctionRow::COOPERATIVE)
            && self.program.integer(call.arguments[4]).is_some_and(|layout| layout > 1)
        {
            self.needs.capability(Capability::CooperativeMatrixLayoutsARM);
        }

        let is_derivative =
            row.set == Set::Core && (Op::DPdx..=Op::FwidthCoarse).contains(&row.op(first.scalar()));
        let is_amd_half = first.scalar() == ScalarType::F16
            && self.program.extensions.has(Extension::AMD_gpu_shader_half_float);
        if is_amd_half && (is_derivative || row.parameters.get()[0].mode == Mode::Interpolant) {
            self.needs.extension("SPV_AMD_gpu_shader_half_float");
        } else if first.scalar() != ScalarType::F32
            && row.set == Set::Glsl
            && row.parameters.get()[0].mode == Mode::Interpolant
        {
            self.fail(
                self.span,
                "only 32-bit floats can be interpolated, and 16-bit ones with GL_AMD_gpu_shader_half_float".into(),
            );
        } else if is_derivative && first.scalar() != ScalarType::F32 {
            let single = ty.with_scalar(ScalarType::F32);
            let value = self.convert(call.values[0], ty, single);
            let type_id = self.ty(single);
            let result = self.instruction(row, ScalarType::F32, Some(type_id), &[Literal(value.0)]);
            return self.convert(result, single, ty);
        }

        if row.has(FunctionRow::SCALARS) && ty.is_vector() {
            let whole = call.values[0];
            let component = self.ty(ty.component());
            let mut parts = Ids::new();
            for index in 0..ty.rows() {
                call.values[0] = self.extract(whole, ty.component(), &[index]);
                let words = self.operands(call);
                parts.push(self.instruction(row, first.scalar(), Some(component), &words));
            }
            return self.composite(ty, &parts);
        }

        // Only a whole input or one of its components can be interpolated, so a swizzle is applied
        // afterwards.
        let swizzle = call
            .places
            .first_mut()
            .filter(|place| place.0 == 0 && row.parameters.get()[0].mode == Mode::Interpolant)
            .and_then(|place| Some((place.1.swizzle.take()?, place.1.ty)));
        let words = self.plain(|this| this.operands(call));
        let result_type =
            (ty != Type::VOID).then(|| self.ty(swizzle.map_or(ty, |swizzle| swizzle.1)));
        let result = self.instruction(row, first.scalar(), result_type, &words);
        match (target, swizzle) {
            (Some(index), _) => self.store_result(call, index, result, ty),
            (_, Some((swizzle, whole))) => self.swizzled(result, whole, swizzle),
            _ => result,
        }
    }

    #[inline]
    fn operands(&mut self, call: &mut Call<'_>) -> Words {
        let mut words = SmallVec::<[u32; 16]>::new();
        let template = if call.row.operands.get().is_empty() {
            &[Operand::Values(0, u8::MAX)]
        } else {
            call.row.operands.get()
        };
        for &operand in template {
            let integer =
                |index: u8| self.program.integer(call.arguments[usize::from(index)]).unwrap_or(0);
            match operand {
                Operand::Values(first, last) => {
                    let last = if last == u8::MAX { usize::MAX } else { last.into() };
                    for index in
                        (usize::from(first)..call.values.len()).take_while(|&index| index <= last)
                    {
                        let is_pointer =
                            call.arguments[index] != ExprId::NONE && call.values[index] == Id(0);
                        if is_pointer {
                            Some(self.address(call.place(index)))
                        } else {
                            call.given(index)
                        }
                        .encode(&mut words);
                    }
                }
                Operand::Element(array, index) => {
                    self.element_address(call, array.into(), index.into()).encode(&mut words)
                }
                Operand::Located(index, storage) => self
                    .program
                    .located(storage, integer(index))
                    .map(|located| self.variable_place(located).base)
                    .encode(&mut words),
                Operand::Literal(value) => words.push(value),
                Operand::LiteralOf(index) => words.push(integer(index) as u32),
                Operand::Constant(value) => self.uint(value).encode(&mut words),
                Operand::Flag(index) => {
                    self.flag(call.arguments[usize::from(index)]).encode(&mut words)
                }
                Operand::LoadAccess(index) | Operand::StoreAccess(index) => {
                    let access = self.memory_access(
                        call.place(index.into()),
                        matches!(operand, Operand::StoreAccess(_)),
                    );
                    access.unwrap_or_default().encode(&mut words);
                }
                Operand::Signs => self.vector_signs(call).encode(&mut words),
                Operand::Result(_) => {}
            }
        }
        words.iter().map(|&word| Literal(word)).gather()
    }

    /// A constant Boolean as a constant integer.
    fn flag(&mut self, id: ExprId) -> Id {
        if let Some(value) = self.program.fixed_integer(id) {
            return self.int(value as u32);
        }
        let operands = [self.specialized(id), self.int(1), self.int(0)];
        let int = self.ty(Type::INT);
        self.intern(Op::SpecConstantOp, Some(int), (Literal(Op::Select.0.into()), &operands[..]))
    }

    pub(super) fn element_address(
        &mut self,
        call: &mut Call<'_>,
        array: usize,
        index: usize,
    ) -> Id {
        // The shader must pick an element that is as aligned as the array.
        let index = call.values[index];
        self.step_to_element(call.place(array), index, Some(0));
        self.address(call.place(array))
    }

    /// An instruction that gives two results as a structure. Those that are not returned go to
    /// output arguments.
    fn pair(&mut self, call: &mut Call<'_>) -> Id {
        let first = self.argument_type(call, 0);
        let outputs = call.places.len();
        let is_exponent = call.row.set == Set::Glsl
            && u32::from(call.row.code(first.scalar())) == GLSLstd450::FrexpStruct.0;

        let second = if is_exponent { first.with_scalar(ScalarType::I32) } else { first };
        let tuple = self.tuple(&[first, second]);
        let inputs = call.values.len() - outputs;
        let words: Words = call.values[..inputs].iter().map(|id| Literal(id.0)).gather();
        let both =
            self.plain(|this| this.instruction(call.row, first.scalar(), Some(tuple), &words));
        let low = self.extract(both, first, &[0]);
        let high = self.extract(both, second, &[1]);
        self.store_result(call, inputs, high, second);
        if outputs == 2 {
            self.store_result(call, inputs + 1, low, first);
        }
        low
    }
}
