//! Calls of a shader's own functions. Inputs are passed by value, and outputs through a variable
//! that is copied back.

use spirant_spirv::{Encode, Id, Literal, Op};

use super::functions::Handles;
use super::places::Place;
use super::{Generator, Ids};
use crate::ir::*;

impl Generator<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, id: ExprId, function: FuncId, arguments: &[ExprId]) -> Id {
        if let Some(instruction) = self.program.instruction_of(function) {
            return self.intrinsic_call(id, function, instruction, arguments);
        }
        let mut operands = Ids::from_elem(Id(0), 1);
        let mut handles = Handles::new();
        let mut outputs = Vec::new();
        for (parameter, &argument) in self.program[function].parameters().zip(arguments) {
            let Variable { ty, ref qualifiers, .. } = self.program[parameter];
            if self.is_dropped(ty) {
                continue;
            }
            if self.is_handle(ty) {
                let route = self.handle_argument(argument);
                operands.extend(route.values);
                handles.push(route.handle);
                continue;
            }

            operands.push(match qualifiers.storage {
                Storage::Out => self.output_argument(argument, ty, false, &mut outputs),
                Storage::InOut => self.output_argument(argument, ty, true, &mut outputs),
                _ => self.value(argument),
            });
        }

        operands[0] = self.function_id(function, handles);
        self.begin_operation(id);
        let result = self.typed(Op::FunctionCall, self.program[id].ty, &operands);
        self.style = super::Style::default();
        for (place, copy, ty) in &mut outputs {
            let value = self.load(copy);
            let value = self.convert(value, copy.ty, *ty);
            self.store(place, value);
        }
        result
    }

    #[inline(never)]
    fn output_argument(
        &mut self,
        argument: ExprId,
        ty: Type,
        is_read: bool,
        outputs: &mut Vec<(Place, Place, Type)>,
    ) -> Id {
        let mut place = self.place(argument);
        let mut copy = self.temporary(ty);
        let own = self.program[argument].ty;
        if is_read {
            let value = self.load(&mut place);
            let value = self.convert(value, own, ty);
            self.store(&mut copy, value);
        }
        let pointer = copy.base;
        outputs.push((place, copy, own));
        pointer
    }

    #[inline(never)]
    fn intrinsic_call(
        &mut self,
        id: ExprId,
        function: FuncId,
        instruction: &IntrinsicUse,
        arguments: &[ExprId],
    ) -> Id {
        let mut words = Vec::new();
        self.intrinsic_operands(instruction);
        for (parameter, &argument) in self.program[function].parameters().zip(arguments) {
            let flags = self.program[parameter].qualifiers.flags;
            if flags.has(Flags::LITERAL) {
                self.literal(argument).encode(&mut words);
            } else if flags.has(Flags::BY_REFERENCE) {
                let mut place = self.place(argument);
                words.push(self.address(&mut place).0);
            } else {
                words.push(self.value(argument).0);
            }
        }

        let words: Vec<Literal> = words.into_iter().map(Literal).collect();
        let ty = self.program[id].ty;
        let op = Op(instruction.number as u16);
        let type_id = self.ty(ty);
        self.begin_operation(id);
        if let Some(set) = instruction.set {
            let set = self.import(self.text(set));
            return self.emit_with(
                Op::ExtInst,
                type_id,
                &[set],
                &[&[Literal(instruction.number)], &words[..]].concat(),
            );
        } else if ty != Type::VOID {
            return self.emit_with(op, type_id, &[], &words);
        }

        self.body.begin(op).put(&words[..]);
        if instruction.ends_block() {
            let label = self.id();
            self.open(label);
        }
        Id(0)
    }
}
