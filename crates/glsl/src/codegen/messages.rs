//! `debugPrintfEXT` and `abortEXT`.

use spirant_fold::ScalarType;
use spirant_spirv::{Capability, Decoration, Id, Literal, NonSemanticDebugPrintf, Op};

use super::builtins::Call;
use super::types::stored;
use super::{Generator, Ids};
use crate::ir::*;

impl Generator<'_> {
    pub(super) fn printf(&mut self, call: &Call<'_>) -> Id {
        let set = self.import(NonSemanticDebugPrintf::IMPORT_NAME);
        let void = self.ty(Type::VOID);
        let id = self.id();
        for &argument in call.arguments {
            self.note_arithmetic(self.program[argument].ty);
        }
        self.body.ext_inst(void, id, set, NonSemanticDebugPrintf::DebugPrintf, &call.values);
        id
    }

    /// The message is a structure of the format's bytes and then the values, in the scalar layout.
    pub(super) fn abort(&mut self, call: &Call<'_>) -> Id {
        let text = if let ExprKind::String(text) = self.program[call.arguments[0]].kind {
            self.text(text)
        } else {
            ""
        };
        let byte = Type::of(ScalarType::I8);
        let size = (text.len() as u32 + 1).next_multiple_of(4);
        self.note_arithmetic(byte);
        self.needs.capability(Capability::ConstantDataKHR);

        let byte = self.ty(byte);
        let length = self.uint(size);
        let [plain, laid_out] = [(); 2].map(|()| {
            let id = self.id();
            self.out.globals.type_array(id, byte, length);
            self.out.decorations.decorate(id, Decoration::UTFEncodedKHR);
            id
        });
        self.out.decorations.decorate(laid_out, Decoration::array_stride(Literal(1)));

        let data = self.intern(Op::ConstantDataKHR, Some(plain), text);

        let [mut values, mut value_types, mut message_types] =
            [data, plain, laid_out].map(|first| Ids::from_elem(first, 1));
        let message = self.id();
        let mut offset = u64::from(size);
        self.out.decorations.member_decorate(message, Literal(0), Decoration::offset(Literal(0)));
        for (index, &value) in call.values.iter().enumerate().skip(1) {
            let own = self.argument_type(call, index);
            if !own.is_scalar() && !own.is_vector() || stored(own).scalar().bits() < 8 {
                self.fail(
                    self.span,
                    "`abortEXT` can only report scalars and vectors of 8 bits or more".into(),
                );
                continue;
            }

            let extent = self.program.measures.extent(&self.program.types, own, FEEDBACK);
            offset = round_up(offset, extent.align);
            self.out.decorations.member_decorate(
                message,
                Literal(index as u32),
                Decoration::offset(Literal(offset as u32)),
            );
            offset += extent.size;
            values.push(self.convert(value, own, stored(own)));
            value_types.push(self.ty(stored(own)));
            message_types.push(self.ty(stored(own)));
        }

        self.out.globals.type_struct(message, &message_types);
        let value_type = self.intern(Op::TypeStruct, None, &value_types[..]);
        let value = self.emit(Op::CompositeConstruct, value_type, &values);
        self.terminate_expression(Op::AbortKHR, &[message, value]);
        Id(0)
    }
}
