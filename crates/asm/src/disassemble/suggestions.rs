//! The name that an instruction suggests for an id: from `OpName`, a built-in, a type or a
//! constant. The spellings are those of spirv-dis.

use spirant_analysis::Type;
use spirant_spirv::{
    BuiltIn, Decoration, Id, Instruction, KindId, Module, NumberKind, NumberType, Op,
    OperandContext, append_string,
};

use super::names::Names;
use crate::float::FloatFormat;
use crate::literal::{self, print_word};

/// Whether an instruction decorates an id as a built-in.
#[inline]
pub fn is_built_in(instruction: Instruction<'_>) -> bool {
    instruction.op() == Op::Decorate && instruction.word(2) == Decoration::BuiltIn.0
}

/// A name in the making. Its methods append to it, and can be chained.
pub struct Suggestion<'s> {
    pub module: &'s Module<'s>,
    /// The names so far. That of a type holds those of its parts.
    pub names: &'s Names,
    pub name: &'s mut Vec<u8>,
    /// Receives the literal of a constant.
    pub literal: &'s mut Vec<u8>,
}

impl<'s> Suggestion<'s> {
    /// Leaves the name empty if the instruction suggests none.
    #[inline]
    pub fn make(&mut self, instruction: Instruction<'_>) {
        match instruction.op() {
            Op::Name => self.push_string(instruction.words().get(2..).unwrap_or_default()),
            Op::Decorate if is_built_in(instruction) => {
                self.push_built_in(BuiltIn(instruction.word(3)))
            }
            Op::ConstantTrue => self.push("true"),
            Op::ConstantFalse => self.push("false"),
            Op::Constant => self.push_constant(instruction),
            _ => self.push_type(instruction.id(1), Type::declared_by(instruction)),
        };
    }

    #[inline]
    fn push_type(&mut self, id: Id, ty: Type<'_>) -> &mut Self {
        match ty {
            Type::Void => self.push("void"),
            Type::Bool => self.push("bool"),
            Type::Number(number) => self.push_number_type(number),
            Type::Vector { component, count } => {
                self.push("v").push_number(count).push_id(component)
            }
            Type::Matrix { column, count } => self.push("mat").push_number(count).push_id(column),
            Type::Array { element, length } => {
                self.push("_arr_").push_id(element).push("_").push_id(length)
            }
            Type::RuntimeArray { element } => self.push("_runtimearr_").push_id(element),
            Type::NodePayloadArray { element } => self.push("_payloadarr_").push_id(element),
            Type::Struct { .. } => self.push("_struct_").push_number(id.0),
            Type::Pointer { class, pointee } => self
                .push("_ptr_")
                .push_enumerant(KindId::StorageClass, class.0)
                .push("_")
                .push_id(pointee),
            Type::UntypedPointer { class } => {
                self.push("_ptr_").push_enumerant(KindId::StorageClass, class.0)
            }

            // The opaque types of OpenCL.
            Type::Opaque { name } => self.push("Opaque_").push_string(name),
            Type::Pipe { access } => {
                self.push("Pipe").push_enumerant(KindId::AccessQualifier, access.0)
            }
            Type::Other(Op::TypeEvent) => self.push("Event"),
            Type::Other(Op::TypeDeviceEvent) => self.push("DeviceEvent"),
            Type::Other(Op::TypeReserveId) => self.push("ReserveId"),
            Type::Other(Op::TypeQueue) => self.push("Queue"),
            Type::Other(Op::TypePipeStorage) => self.push("PipeStorage"),
            Type::Other(Op::TypeNamedBarrier) => self.push("NamedBarrier"),
            _ => self,
        }
    }

    fn push_number_type(&mut self, NumberType { kind, width }: NumberType) -> &mut Self {
        let sign = if kind == NumberKind::Unsigned { "u" } else { "" };
        match (kind, width) {
            (NumberKind::Float(encoding), _) => match FloatFormat::find(encoding, width) {
                Some(format) => self.push(format.name),
                None => self.push("fp").push_number(width),
            },
            (_, 8) => self.push(sign).push("char"),
            (_, 16) => self.push(sign).push("short"),
            (_, 32) => self.push(sign).push("int"),
            (_, 64) => self.push(sign).push("long"),
            _ => self.push(if sign.is_empty() { "i" } else { sign }).push_number(width),
        }
    }

    /// Such as `float_1` or `int_n5`.
    fn push_constant(&mut self, instruction: Instruction<'_>) -> &mut Self {
        if let Some(ty) = self.module.number_type(instruction.id(1)) {
            self.push_id(instruction.id(1)).push("_");
            literal::print(instruction.arguments(), ty, self.literal);
            self.name
                .extend(self.literal.iter().map(|&byte| if byte == b'-' { b'n' } else { byte }));
        }
        self
    }

    /// The built-ins of SPIR-V 1.0 go by their GLSL or OpenCL names, and so do a few later ones.
    fn push_built_in(&mut self, built_in: BuiltIn) -> &mut Self {
        use BuiltIn as B;
        let name = self.enumerant(KindId::BuiltIn, built_in.0);
        match built_in {
            _ if name.is_empty() => self,
            B::WorkDim
            | B::GlobalSize
            | B::EnqueuedWorkgroupSize
            | B::GlobalOffset
            | B::GlobalLinearId
            | B::SubgroupSize
            | B::SubgroupMaxSize
            | B::NumSubgroups
            | B::NumEnqueuedSubgroups
            | B::SubgroupId
            | B::SubgroupLocalInvocationId => self.push(name),
            B::SubgroupEqMask
            | B::SubgroupGeMask
            | B::SubgroupGtMask
            | B::SubgroupLeMask
            | B::SubgroupLtMask => self.push(name.trim_end_matches("KHR")).push("KHR"),
            // `InstanceIndex` is the last built-in of SPIR-V 1.0.
            _ if built_in <= B::InstanceIndex || built_in == B::BaseInstance => {
                self.push("gl_").push(&name.replace("Workgroup", "WorkGroup").replace("Id", "ID"))
            }
            _ => self,
        }
    }

    fn push(&mut self, text: &str) -> &mut Self {
        self.name.extend_from_slice(text.as_bytes());
        self
    }

    #[inline(always)]
    fn push_id(&mut self, id: Id) -> &mut Self {
        self.names.write(id, self.name);
        self
    }

    fn push_number(&mut self, number: u32) -> &mut Self {
        print_word(number, self.name);
        self
    }

    fn push_enumerant(&mut self, kind: KindId, value: u32) -> &mut Self {
        self.push(self.enumerant(kind, value))
    }

    fn push_string(&mut self, words: &[u32]) -> &mut Self {
        append_string(words, self.name);
        if self.name.is_empty() { self.push("_") } else { self }
    }

    /// The name of an enumerant, which is empty if the grammar lacks it.
    fn enumerant(&self, kind: KindId, value: u32) -> &'s str {
        self.module.grammar().kind(kind).enumerant(value).map_or("", |enumerant| enumerant.name())
    }
}
