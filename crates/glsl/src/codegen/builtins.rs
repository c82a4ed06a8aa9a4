//! Calls of built-in functions: their arguments, and the choice of the code that writes them.

use super::handles::Sources;
use super::place::Place;
use smallvec::SmallVec;
use spirant_spirv::Id;

use super::{Generator, Ids, Style};
use crate::builtins::{Base, FunctionRow, Hook, Mode, Role};
use crate::gather::Gather;
use crate::ir::*;

/// A call whose arguments have been evaluated.
pub struct Call<'a> {
    pub id: ExprId,
    pub ty: Type,
    pub row: &'static FunctionRow,
    pub arguments: &'a [ExprId],
    /// One for each argument. It is `None` for one that is absent or is a place.
    pub values: SmallVec<[Option<Id>; 8]>,
    /// The arguments that are passed as pointers, each after its position.
    pub places: Vec<(usize, Place)>,
}

impl Call<'_> {
    pub fn place(&mut self, index: usize) -> &mut Place {
        let found = self.places.iter_mut().find(|(position, _)| *position == index);
        &mut found.expect("the row passes this argument as a place").1
    }

    /// The value of an argument that the row requires.
    #[inline]
    pub fn operand(&self, index: usize) -> Id {
        self.given(index).expect("the row passes this argument as a value")
    }

    /// The values of all arguments that have one.
    pub fn operands(&self) -> Ids {
        self.values.iter().flatten().copied().gather()
    }

    /// The position of the argument that has a role, if it was given.
    pub fn find(&self, role: Role) -> Option<usize> {
        self.row.position(role).filter(|&index| self.arguments[index] != ExprId::NONE)
    }

    pub fn value(&self, role: Role) -> Option<Id> {
        self.given(self.find(role)?)
    }

    #[inline]
    pub fn given(&self, index: usize) -> Option<Id> {
        *self.values.get(index)?
    }
}

impl Generator<'_> {
    /// Gives the result, unless the function is `void`.
    #[inline(never)]
    pub(super) fn built_in(
        &mut self,
        id: ExprId,
        row: &'static FunctionRow,
        arguments: &[ExprId],
    ) -> Option<Id> {
        let mut call = Call {
            id,
            ty: self.program[id].ty,
            row,
            arguments,
            values: SmallVec::new(),
            places: Vec::new(),
        };
        let mut textures = SmallVec::<[(usize, Sources); 1]>::new();

        for (index, &argument) in arguments.iter().enumerate() {
            let parameter = row.parameters.get().get(index);
            let mode = parameter.map_or(Mode::In, |parameter| parameter.mode);
            let is_offsets =
                parameter.is_some_and(|parameter| parameter.ty.base == Base::Role(Role::Offsets));
            let image = self.program[argument].ty.as_image();

            let mut value = None;
            match (mode, image) {
                // The format of `abortEXT` is no value: it becomes the first bytes of the message.
                _ if argument == ExprId::NONE || row.hook == Hook::Abort && index == 0 => {}
                (_, Some(image)) if image.kind != ImageKind::Storage => {
                    let mut sources = Sources::new();
                    self.find_sources(argument, &mut sources);
                    textures.push((index, sources));
                }
                (Mode::In, None) if row.hook == Hook::Tensor && index == 0 => {
                    call.places.push((0, self.place(argument)))
                }
                (Mode::In, None) if !is_offsets => value = Some(self.value(argument)),
                (Mode::In | Mode::Const, None) => value = Some(self.constant_operand(argument)),
                _ => call.places.push((index, self.place(argument))),
            }
            call.values.push(value);
        }

        // Textures are loaded last, since another argument may have left the block.
        for (index, sources) in &mut textures {
            if row.hook == Hook::ImageProcessing {
                self.decorate_processed(row, *index, sources);
            }
            call.values[*index] =
                Some(self.load_sources(arguments[*index], &mut sources.iter_mut()));
        }
        self.lower(&mut call)
    }

    pub(super) fn argument_type(&self, call: &Call<'_>, index: usize) -> Type {
        call.arguments.get(index).map_or(Type::VOID, |&argument| self.program[argument].ty)
    }

    #[inline(never)]
    fn lower(&mut self, call: &mut Call<'_>) -> Option<Id> {
        let row = call.row;
        let ty = call.ty;
        self.require(row.needs.get());
        if !matches!(row.hook, Hook::Atomic | Hook::Printf) {
            self.note_arithmetic(ty);
            for (&argument, value) in call.arguments.iter().zip(&call.values) {
                if value.is_some() {
                    self.note_arithmetic(self.program[argument].ty);
                }
            }
        }

        self.begin_operation(call.id);
        match row.hook {
            Hook::None | Hook::CheckOnly | Hook::ImageProcessing => return self.templated(call),
            Hook::Sample
            | Hook::Fetch
            | Hook::Gather
            | Hook::Footprint
            | Hook::Read
            | Hook::Write => {
                return self.image_operation(call);
            }
            Hook::Atomic => return self.atomic(call),
            Hook::Componentwise => {
                let operands = [(call.operand(0), ty), (call.operand(1), ty)];
                return Some(self.componentwise(row.op(ty.scalar()), ty, &operands));
            }
            Hook::Dot => return Some(self.dot(call)),
            Hook::FindBit => return Some(self.find_bit(call)),
            Hook::IntegerDot => return Some(self.integer_dot(call)),
            Hook::Pair => return Some(self.pair(call)),
            Hook::Ballot => return Some(self.ballot(call)),
            Hook::Query | Hook::FragmentFetch => return Some(self.image_query(call)),
            Hook::MatrixMulAdd => return Some(self.matrix_mul_add(call)),

            // The rest have no result.
            Hook::SaturatedConvert => self.saturated_convert(call),
            Hook::EmitMeshTasks => self.emit_mesh_tasks(call),
            Hook::Printf => self.printf(call),
            Hook::Abort => self.abort(call),
            Hook::Barrier | Hook::MemoryBarrier | Hook::ScopedBarrier => self.barrier(call),
            Hook::MatrixTranspose => self.matrix_transpose(call),
            Hook::TensorAddressing => self.tensor_addressing(call),
            Hook::Tensor => self.tensor(call),
        }
        None
    }

    /// Stores a value of type `ty` to an output argument.
    pub(super) fn store_result(&mut self, call: &mut Call<'_>, index: usize, value: Id, ty: Type) {
        self.function.style = Style::default();
        let value = self.convert(value, ty, self.argument_type(call, index));
        self.store(call.place(index), value);
    }

    /// The address of an element, given the positions of an array and an index among the arguments.
    pub(super) fn element_address(
        &mut self,
        call: &mut Call<'_>,
        array: usize,
        index: usize,
    ) -> Id {
        // The shader must pick an element that is as aligned as the array.
        let index = call.operand(index);
        self.step_to_element(call.place(array), index, Some(0));
        self.address(call.place(array))
    }
}
