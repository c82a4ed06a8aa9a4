//! Calls of a shader's own functions. Inputs are passed by value, and outputs through a variable
//! that is copied back (GLSL §6.1.1).

use super::place::Place;
use super::routes::Handles;
use spirant_spirv::{Encode, Id, Literal, Op};

use super::{Generator, Ids};
use crate::ir::*;

/// An output argument, and the variable that stands for it during the call.
struct Output {
    argument: Place,
    argument_type: Type,
    copy: Place,
}

impl Generator<'_> {
    /// Gives the result, unless the function is an instruction that has none.
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        id: ExprId,
        function: FuncId,
        arguments: &[ExprId],
    ) -> Option<Id> {
        if let Some(instruction) = self.program.instruction_of(function) {
            return self.intrinsic_call(id, function, instruction, arguments);
        }

        let mut operands = Ids::new();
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

        // Which copy of the function is called is known only now.
        operands.insert(0, self.function_id(function, handles));
        self.begin_operation(id);
        let result = self.typed(Op::FunctionCall, self.program[id].ty, &operands);
        self.function.style = super::Style::default();

        for Output { argument, argument_type, copy } in &mut outputs {
            let value = self.load(copy);
            let value = self.convert(value, copy.ty, *argument_type);
            self.store(argument, value);
        }
        Some(result)
    }

    #[inline(never)]
    fn output_argument(
        &mut self,
        argument: ExprId,
        ty: Type,
        is_read: bool,
        outputs: &mut Vec<Output>,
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
        outputs.push(Output { argument: place, argument_type: own, copy });
        pointer
    }

    /// A call of a function that stands for a `spirv_instruction`.
    #[inline(never)]
    fn intrinsic_call(
        &mut self,
        id: ExprId,
        function: FuncId,
        instruction: &IntrinsicUse,
        arguments: &[ExprId],
    ) -> Option<Id> {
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
            let set = self.module.import(self.text(set));
            let words = [&[Literal(instruction.number)], &words[..]].concat();
            return Some(self.emit_with(Op::ExtInst, type_id, &[set], &words));
        } else if ty != Type::VOID {
            return Some(self.emit_with(op, type_id, &[], &words));
        }

        self.function.body.begin(op).put(&words[..]);
        if instruction.ends_block() {
            let label = self.module.id();
            self.function.open(label);
        }
        None
    }
}
