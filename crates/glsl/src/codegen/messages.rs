//! `debugPrintfEXT` and `abortEXT`.

use spirant_fold::ScalarType;
use spirant_spirv::{Capability, Decoration, Literal, NonSemanticDebugPrintf, Op};

use super::builtins::Call;
use super::types::stored;
use super::{Generator, Ids};
use crate::ir::*;

impl Generator<'_> {
    #[cold]
    pub(super) fn printf(&mut self, call: &Call<'_>) {
        let set = self.module.import(NonSemanticDebugPrintf::IMPORT_NAME);
        let void = self.ty(Type::VOID);
        let id = self.module.id();
        for &argument in call.arguments {
            self.note_arithmetic(self.program[argument].ty);
        }
        self.function.body.ext_inst(
            void,
            id,
            set,
            NonSemanticDebugPrintf::DebugPrintf,
            &call.operands(),
        );
    }

    /// The message is a structure of the format's bytes and then the values, in the scalar layout.
    #[cold]
    pub(super) fn abort(&mut self, call: &Call<'_>) {
        let text = match self.program[call.arguments[0]].kind {
            ExprKind::String(text) => self.text(text),
            _ => "",
        };
        let byte = Type::of(ScalarType::I8);
        let size = (text.len() as u32 + 1).next_multiple_of(4);
        self.note_arithmetic(byte);
        self.module.needs.capability(Capability::ConstantDataKHR);

        // A constant cannot have a type with a layout, so each type is declared twice.
        let byte = self.ty(byte);
        let length = self.uint(size);
        let [plain, laid_out] = [(); 2].map(|()| {
            let id = self.module.id();
            self.module.globals.type_array(id, byte, length);
            self.module.decorations.decorate(id, Decoration::UTFEncodedKHR);
            id
        });
        self.module.decorations.decorate(laid_out, Decoration::array_stride(Literal(1)));

        let data = self.module.intern(Op::ConstantDataKHR, Some(plain), text);

        let [mut values, mut value_types, mut message_types] =
            [data, plain, laid_out].map(|first| Ids::from_elem(first, 1));
        let message = self.module.id();
        let mut offset = u64::from(size);
        self.module.decorations.member_decorate(
            message,
            Literal(0),
            Decoration::offset(Literal(0)),
        );
        for index in 1..call.values.len() {
            let value = call.operand(index);
            let own = self.argument_type(call, index);
            let extent = self.program.measures.extent(&self.program.types, own, FEEDBACK);
            offset = round_up(offset, extent.align);
            self.module.decorations.member_decorate(
                message,
                Literal(index as u32),
                Decoration::offset(Literal(offset as u32)),
            );
            offset += extent.size;
            values.push(self.convert(value, own, stored(own)));
            value_types.push(self.ty(stored(own)));
            message_types.push(self.ty(stored(own)));
        }

        self.module.globals.type_struct(message, &message_types);
        let value_type = self.module.intern(Op::TypeStruct, None, &value_types[..]);
        let value = self.emit(Op::CompositeConstruct, value_type, &values);
        self.function.terminate_expression(&mut self.module, Op::AbortKHR, &[message, value]);
    }
}
