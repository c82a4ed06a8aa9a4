//! Types. One type of the source has an id for each way that it is laid out in memory.

use spirant_fold::ScalarType;
use spirant_spirv::{Capability, Decoration, FPEncoding, Id, Literal, Op, StorageClass, Version};

use super::{Generator, Ids};
use crate::gather::Gather;
use crate::ir::*;
use crate::table;

#[inline]
fn type_key(ty: Type, arrangement: Option<Arrangement>) -> table::Key {
    let bytes = arrangement.map_or([0; 4], |Arrangement { packing, row_major, is_coherent }| {
        [1, packing as u8, row_major.into(), is_coherent.into()]
    });
    (ty.word(), u32::from_le_bytes(bytes).into())
}

impl Generator<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Id {
        self.laid_out(ty, None)
    }

    /// What a type is in a block. Booleans have no layout, so there they are integers.
    #[inline]
    pub(super) fn laid_out(&mut self, mut ty: Type, mut arrangement: Option<Arrangement>) -> Id {
        if let Some(inner) = &mut arrangement {
            if !ty.is_aggregate() {
                ty = stored(ty);
                arrangement = None;
            } else if !self.program.types.holds(ty, Contents::MATRIX) {
                // Without matrices the order means nothing, so both orders share one type.
                inner.row_major = false;
            }
        }
        self.defined(ty, arrangement)
    }

    /// For a buffer reference, the arrangement is that of its block if that is not the declared
    /// one.
    #[inline]
    pub(super) fn defined(&mut self, ty: Type, arrangement: Option<Arrangement>) -> Id {
        match self.declared.types.get(type_key(ty, arrangement)) {
            Some(id) => Id(id),
            None => self.define(ty, arrangement),
        }
    }

    #[inline(never)]
    fn define(&mut self, ty: Type, arrangement: Option<Arrangement>) -> Id {
        self.declared.type_depth += 1;
        let id = match ty.kind() {
            Kind::Numeric => self.numeric_type(ty),
            Kind::Parametric(_) => self.parametric_type(ty),
            Kind::Image(image) => self.image_type(ty.scalar(), image),
            Kind::Simple(simple) => self.simple_type(simple),
            Kind::Array => self.array_type(ty, arrangement),
            Kind::Struct(id) => self.struct_type(id, arrangement),
            Kind::Reference(block) => {
                let arrangement = arrangement.or(self.block_arrangement(block));
                let id = self.module.id();
                self.require_addresses();
                self.module.globals.type_forward_pointer(id, StorageClass::PhysicalStorageBuffer);
                self.declared.forward.push((id, block, arrangement));
                id
            }
            Kind::Intrinsic(index) => self.intrinsic_type(&self.program.intrinsics[index as usize]),
        };
        self.declared.types.set(type_key(ty, arrangement), id.0);

        // Blocks may refer to each other in a cycle or in a long chain, so they are written from
        // the outermost call.
        while self.declared.type_depth == 1
            && let Some((pointer, block, arrangement)) = self.declared.forward.pop()
        {
            let class = StorageClass::PhysicalStorageBuffer;
            self.require_narrow_storage(class, true, Type::structure(block));
            let pointee = self.laid_out(Type::structure(block), arrangement);
            self.module.complete_forward_pointer(pointer, pointee);
        }
        self.declared.type_depth -= 1;
        id
    }

    pub(super) fn require_addresses(&mut self) {
        self.module.needs.capability(Capability::PhysicalStorageBufferAddresses);
        if self.module.version < Version::V1_5 {
            self.module.needs.extension("SPV_KHR_physical_storage_buffer");
        }
    }

    pub(super) fn block_arrangement(&self, block: StructId) -> Option<Arrangement> {
        self.program.types[block].block.as_ref().and_then(Arrangement::of_block)
    }

    /// Records that the module computes with a type, rather than only storing it.
    #[inline]
    pub(super) fn note_arithmetic(&mut self, ty: Type) {
        self.declared.arithmetic |= self.program.types.contents(ty).0 & Contents::SCALARS;
    }

    fn numeric_type(&mut self, ty: Type) -> Id {
        let scalar = ty.scalar();
        if ty.is_matrix() {
            let column = self.ty(ty.column());
            return self.module.intern(Op::TypeMatrix, None, (column, Literal(ty.columns())));
        } else if ty.is_vector() {
            let component = self.ty(ty.component());
            if !(2..=4).contains(&ty.rows()) {
                self.module.needs.capability(Capability::LongVectorEXT);
            }
            return self.module.intern(Op::TypeVector, None, (component, Literal(ty.rows())));
        }

        self.declared.scalar_types |= Contents::of(&[scalar]);
        let (capability, encoding) = match scalar {
            ScalarType::Bool => return self.module.intern(Op::TypeBool, None, None::<Id>),
            ScalarType::I64 | ScalarType::U64 => (Capability::Int64, None),
            ScalarType::F64 => (Capability::Float64, None),
            ScalarType::BF16 => (Capability::BFloat16TypeKHR, Some(FPEncoding::BFloat16KHR)),
            ScalarType::E4M3 => (Capability::Float8EXT, Some(FPEncoding::Float8E4M3EXT)),
            ScalarType::E5M2 => (Capability::Float8EXT, Some(FPEncoding::Float8E5M2EXT)),
            ScalarType::E2M1 => (Capability::Float4EXT, Some(FPEncoding::Float4E2M1EXT)),
            ScalarType::E2M3 => (Capability::Float6EXT, Some(FPEncoding::Float6E2M3EXT)),
            ScalarType::E3M2 => (Capability::Float6EXT, Some(FPEncoding::Float6E3M2EXT)),
            ScalarType::UE8M0 => {
                (Capability::Float8UnsignedE8M0EXT, Some(FPEncoding::Float8UnsignedE8M0EXT))
            }
            ScalarType::MXINT8 => (Capability::MXInt8EXT, Some(FPEncoding::MXInt8EXT)),
            _ => (Capability::Shader, None),
        };
        self.module.needs.capability(capability);

        // The capabilities for 8 and 16 bits depend on how the type is used, and are declared last.
        if scalar.is_float() {
            self.module.intern(Op::TypeFloat, None, (Literal(scalar.bits()), encoding))
        } else {
            self.module.intern(
                Op::TypeInt,
                None,
                (Literal(scalar.bits()), Literal(scalar.is_signed().into())),
            )
        }
    }

    pub(super) fn size(&mut self, size: Size) -> Id {
        match size {
            Size::Specialized(expr, _) => self.specialized(expr),
            _ => self.uint(size.default_value()),
        }
    }

    #[inline(never)]
    fn array_type(&mut self, ty: Type, arrangement: Option<Arrangement>) -> Id {
        let Some((element, size)) = self.program.types.as_array(ty) else {
            return self.ty(Type::VOID);
        };
        let holds_blocks = self.program.types.as_block(ty).is_some();
        let element = self.laid_out(element, arrangement);
        let length = (size != Size::Unsized).then(|| self.size(size));
        let op = if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };

        // SPIR-V §2.16.2: an array in a block has a stride, and an array of blocks has none.
        let Some(arrangement) = arrangement.filter(|_| !holds_blocks) else {
            return self.module.intern(op, None, (element, length));
        };
        let id = self.module.id();
        self.module.globals.begin(op).id(id).id(element).put(length);
        let stride = self.program.measures.extent(&self.program.types, ty, arrangement).stride;
        self.module.decorations.decorate(id, Decoration::array_stride(Literal(stride as u32)));
        id
    }

    #[inline(never)]
    fn struct_type(&mut self, source: StructId, arrangement: Option<Arrangement>) -> Id {
        let definition = &self.program.types[source];
        let members: Ids = definition
            .members
            .iter()
            .map(|member| {
                self.laid_out(member.ty, arrangement.map(|outer| outer.of_member(member)))
            })
            .gather();
        let id = self.module.id();
        self.module.globals.type_struct(id, &members);
        self.decorate_struct(id, source, arrangement);
        id
    }

    /// The structure that an instruction with several results gives.
    pub(super) fn tuple(&mut self, parts: &[Type]) -> Id {
        let members: Ids = parts.iter().map(|&part| self.ty(part)).gather();
        self.module.intern(Op::TypeStruct, None, &members[..])
    }

    #[inline(never)]
    fn intrinsic_type(&mut self, intrinsic: &IntrinsicUse) -> Id {
        let operands = self.intrinsic_operands(intrinsic);
        self.module.intern(Op(intrinsic.number as u16), None, &operands[..])
    }
}

/// The type that stands for a scalar or vector in a block.
pub fn stored(ty: Type) -> Type {
    let is_boolean = ty.is_numeric() && ty.scalar().is_bool();
    if is_boolean { ty.with_scalar(ScalarType::U32) } else { ty }
}
