//! `GL_EXT_descriptor_heap`: resources that are found in a heap rather than bound one by one.
//!
//! The size of a descriptor is known only to the driver, so offsets and strides in a heap are
//! specialization constants.

use spirant_fold::ScalarType;
use spirant_spirv::{BuiltIn, Capability, Decoration, Id, Literal, Op, StorageClass, Version};

use super::places::Place;
use super::{Generator, Ids};
use crate::ir::*;

/// The type that an access chain into a heap starts from.
#[derive(Clone, Copy)]
pub struct Descriptor(Id);

/// The size and alignment of a part of a heap, as constants.
#[derive(Clone, Copy)]
struct Room {
    size: Id,
    align: Id,
}

impl Generator<'_> {
    pub(super) fn is_in_heap(&self, variable: &Variable) -> bool {
        variable.qualifiers.storage.is_heap() || variable.qualifiers.layout.has(Key::DescriptorHeap)
    }

    fn untyped_pointer(&mut self, storage: StorageClass) -> Id {
        self.intern(Op::TypeUntypedPointerKHR, None, storage)
    }

    fn heap(&mut self, holds_samplers: bool) -> Id {
        if let Some(heap) = self.heaps[usize::from(holds_samplers)] {
            return heap;
        }
        self.needs.capability(Capability::DescriptorHeapEXT);
        self.needs.capability(Capability::UntypedPointersKHR);
        let pointer = self.untyped_pointer(StorageClass::UniformConstant);
        let id = self.id();
        self.out.globals.untyped_variable_khr(
            pointer,
            id,
            StorageClass::UniformConstant,
            None,
            None,
        );
        self.out.names.name(id, if holds_samplers { "sampler_heap" } else { "resource_heap" });
        self.out.decorations.decorate(
            id,
            Decoration::built_in(if holds_samplers {
                BuiltIn::SamplerHeapEXT
            } else {
                BuiltIn::ResourceHeapEXT
            }),
        );
        self.interface.extend((self.version >= Version::V1_4).then_some(id));
        *self.heaps[usize::from(holds_samplers)].insert(id)
    }

    #[cold]
    pub(super) fn heap_place(&mut self, variable: &Variable) -> Place {
        let qualifiers = &variable.qualifiers;
        let ty = variable.ty;
        let is_sampler = matches!(
            self.program.types.base(ty).kind(),
            Kind::Simple(Simple::Sampler | Simple::ShadowSampler)
        );
        let mut base = self.heap(is_sampler || qualifiers.storage == Storage::SamplerHeap);
        if let Some(offset) = qualifiers.layout.get(Key::HeapOffset) {
            let offset = self.value(self.program.heap_values[offset as usize]);
            let byte = Type::of(ScalarType::U8);
            self.note_arithmetic(byte);
            let byte = self.ty(byte);
            let pointer = self.untyped_pointer(StorageClass::UniformConstant);
            let bytes = self.strided_array(byte, None, Err(1));
            base = self.emit(Op::UntypedAccessChainKHR, pointer, &[bytes, base, offset]);
        }

        let arrangement =
            Arrangement::of_block(qualifiers).filter(|_| qualifiers.storage.is_heap());
        let start = self.heap_type(ty, arrangement, &qualifiers.layout).0;
        Place {
            arrangement,
            flags: qualifiers.flags,
            heap: Some(Descriptor(start)),
            ..Place::new(base, StorageClass::UniformConstant, ty)
        }
    }

    /// An array whose stride is a constant (`Ok`) or a literal (`Err`).
    fn strided_array(&mut self, element: Id, length: Option<Id>, stride: Result<Id, u32>) -> Id {
        let key = [
            Op::TypeRuntimeArray.0.into(),
            element.0,
            length.unwrap_or_default().0,
            stride.is_ok().into(),
            stride.map_or_else(|it| it, |it| it.0),
        ];
        if let Some(&known) = self.interned.get(&key[..]) {
            return known;
        }

        let id = self.id();
        self.out
            .globals
            .begin(if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray })
            .id(id)
            .id(element)
            .put(length);
        match stride {
            Ok(stride) => {
                self.needs.op(Op::DecorateId);
                self.out.decorations.decorate_id(id, Decoration::array_stride_id_ext(stride));
            }
            Err(stride) => {
                self.out.decorations.decorate(id, Decoration::array_stride(Literal(stride)))
            }
        }
        self.interned.insert(key[..].into(), id);
        id
    }

    /// The qualifiers of the block that a type is the descriptor of.
    fn described_block(&self, ty: Type) -> Option<&Qualifiers> {
        self.program.types[ty.as_struct()?]
            .block
            .as_ref()
            .filter(|block| block.storage.is_resource())
    }

    fn holds_descriptors(&self, ty: Type) -> bool {
        self.program.types.contents(ty).has(Contents::OPAQUE | Contents::BUFFER)
    }

    fn compute(&mut self, op: Op, operands: &[Id]) -> Id {
        let ty = self.ty(if op == Op::UGreaterThan { Type::BOOL } else { Type::UINT });
        self.intern(Op::SpecConstantOp, Some(ty), (Literal(op.0.into()), operands))
    }

    fn round_up(&mut self, value: Id, align: Id) -> Id {
        let excess = self.compute(Op::UMod, &[value, align]);
        let lack = self.compute(Op::ISub, &[align, excess]);
        let padding = self.compute(Op::UMod, &[lack, align]);
        self.compute(Op::IAdd, &[value, padding])
    }

    /// The type that stands for a part of a heap. `layout` is that of the declaration which the
    /// part belongs to.
    fn heap_type(
        &mut self,
        ty: Type,
        arrangement: Option<Arrangement>,
        layout: &Layout,
    ) -> (Id, Room) {
        if let Some(arrangement) = arrangement.filter(|_| !self.holds_descriptors(ty)) {
            let extent = self.program.measures.extent(&self.program.types, ty, arrangement);
            self.note_arithmetic(ty);
            return (
                self.laid_out(ty, Some(arrangement)),
                Room { size: self.uint(extent.size as u32), align: self.uint(extent.align as u32) },
            );
        }

        if let Some((element, size)) = self.program.types.as_array(ty) {
            let (inner, room) = self.heap_type(element, arrangement, layout);
            let stride = match layout.get(Key::DescriptorStride).filter(|_| !element.is_array()) {
                Some(stride) => self.uint(stride),
                None if room.size == room.align => room.size,
                None => self.round_up(room.size, room.align),
            };
            let length = (size != Size::Unsized).then(|| self.size(size));
            let size = length.map_or(stride, |length| self.compute(Op::IMul, &[stride, length]));
            return (self.strided_array(inner, length, Ok(stride)), Room { size, ..room });
        }

        let id = match (self.described_block(ty).map(|block| block.storage), ty.as_struct()) {
            (Some(storage), _) => self.intern(
                Op::TypeBufferEXT,
                None,
                if storage == Storage::Buffer {
                    StorageClass::StorageBuffer
                } else {
                    StorageClass::Uniform
                },
            ),
            (None, Some(id)) => return self.heap_struct(id, arrangement),
            (None, None) => self.ty(ty),
        };
        let uint = self.ty(Type::UINT);
        let size = layout
            .get(Key::DescriptorSize)
            .map(|size| self.uint(size))
            .unwrap_or_else(|| self.intern(Op::ConstantSizeOfEXT, Some(uint), id));
        (id, Room { size, align: size })
    }

    fn heap_struct(&mut self, source: StructId, arrangement: Option<Arrangement>) -> (Id, Room) {
        let key = [Op::TypeStruct.0.into(), 0, source.0];
        let known =
            |this: &Self, part: u32| this.interned.get(&[&key[..], &[part]].concat()[..]).copied();
        if let (Some(id), Some(size), Some(align)) =
            (known(self, 0), known(self, 1), known(self, 2))
        {
            return (id, Room { size, align });
        }

        let definition = &self.program.types[source];
        let mut members = Ids::new();
        let mut offsets = Ids::new();
        let mut whole = Room { size: self.uint(0), align: self.uint(1) };
        for member in &definition.members {
            let layout = &member.qualifiers.layout;
            let (id, room) =
                self.heap_type(member.ty, arrangement.map(|outer| outer.of_member(member)), layout);
            let offset = match layout.get(Key::Offset) {
                Some(offset) => self.uint(offset),
                None if members.is_empty() => whole.size,
                None => self.round_up(whole.size, room.align),
            };
            let is_stricter = self.compute(Op::UGreaterThan, &[room.align, whole.align]);
            whole = Room {
                size: self.compute(Op::IAdd, &[offset, room.size]),
                align: self.compute(Op::Select, &[is_stricter, room.align, whole.align]),
            };
            members.push(id);
            offsets.push(offset);
        }

        whole.size = self.round_up(whole.size, whole.align);
        let id = self.id();
        self.out.globals.type_struct(id, &members);
        self.out.names.name(id, definition.name.map_or("", |name| self.text(name)));
        self.mark_members(id, &definition.members);
        if definition.block.is_some() && definition.summary.contents.has(Contents::UNSIZED) {
            self.out.decorations.decorate(id, Decoration::Block);
        }

        for ((member, offset), index) in definition.members.iter().zip(offsets).zip(0..) {
            self.out.names.member_name(id, Literal(index), self.text(member.name));
            self.out
                .decorations
                .begin(Op::MemberDecorateIdEXT)
                .id(id)
                .literal(index)
                .enumerant(Decoration::OffsetIdEXT)
                .id(offset);
            self.decorate_matrix(super::decorations::Target(id, Some(index)), member, arrangement);
        }

        for (part, value) in (0..).zip([id, whole.size, whole.align]) {
            self.interned.insert([&key[..], &[part]].concat().into(), value);
        }
        (id, whole)
    }

    #[cold]
    pub(super) fn heap_address(&mut self, place: &mut Place) -> Id {
        let Some(Descriptor(start)) = place.heap else { return place.base };
        let pointer = self.untyped_pointer(StorageClass::UniformConstant);
        let id = self.id();
        self.body.untyped_access_chain_khr(pointer, id, start, place.base, &place.indices);
        if place.is_nonuniform {
            self.mark_nonuniform(id);
        }
        id
    }

    /// Once a chain reaches the descriptor of a buffer, it goes on in that buffer.
    #[inline]
    pub(super) fn leave_heap(&mut self, place: &mut Place) {
        if place.heap.is_some() {
            self.enter_buffer(place);
        }
    }

    #[cold]
    fn enter_buffer(&mut self, place: &mut Place) {
        let Some(block) = self.described_block(place.ty) else { return };
        let is_buffer = block.storage == Storage::Buffer;
        let arrangement = Arrangement::of_block(block);
        let storage = if is_buffer { StorageClass::StorageBuffer } else { StorageClass::Uniform };
        self.needs.enumerant(storage);
        self.require_narrow_storage(storage, is_buffer, place.ty);
        let descriptor = self.heap_address(place);
        let pointee = self.laid_out(place.ty, arrangement);
        let pointer = self.pointer(storage, pointee);
        let base = self.plain(|this| this.emit(Op::BufferPointerEXT, pointer, &[descriptor]));
        *place = Place {
            arrangement,
            flags: place.flags,
            is_nonuniform: place.is_nonuniform,
            ..Place::new(base, storage, place.ty)
        };
    }

    pub(super) fn heap_texel_pointer(&mut self, image: Type, operands: &[Id]) -> Id {
        let pointer = self.untyped_pointer(StorageClass::Image);
        let image = self.ty(image);
        self.plain(|this| {
            this.emit(Op::UntypedImageTexelPointerEXT, pointer, &[&[image], operands].concat())
        })
    }
}
