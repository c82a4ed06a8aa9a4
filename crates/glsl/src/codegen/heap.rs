//! `GL_EXT_descriptor_heap`: resources that are found in a heap rather than bound one by one.
//!
//! The size of a descriptor is known only to the driver, so offsets and strides in a heap are
//! specialization constants.

use super::declared::{Room, Stride};
use super::place::{Descriptor, Place};
use spirant_fold::ScalarType;
use spirant_spirv::{BuiltIn, Capability, Decoration, Id, Literal, Op, StorageClass, Version};

use super::builder::Target;
use super::{Generator, Ids};
use crate::ir::*;

impl Generator<'_> {
    fn untyped_pointer(&mut self, storage: StorageClass) -> Id {
        self.module.intern(Op::TypeUntypedPointerKHR, None, storage)
    }

    /// The variable of one of the two heaps.
    fn heap(&mut self, holds_samplers: bool) -> Id {
        if let Some(heap) = self.declared.heaps.variables[usize::from(holds_samplers)] {
            return heap;
        }

        self.module.needs.capability(Capability::DescriptorHeapEXT);
        self.module.needs.capability(Capability::UntypedPointersKHR);
        let pointer = self.untyped_pointer(StorageClass::UniformConstant);
        let id = self.module.id();
        self.module.globals.untyped_variable_khr(
            pointer,
            id,
            StorageClass::UniformConstant,
            None,
            None,
        );

        let (name, built_in) = if holds_samplers {
            ("sampler_heap", BuiltIn::SamplerHeapEXT)
        } else {
            ("resource_heap", BuiltIn::ResourceHeapEXT)
        };
        self.module.names.name(id, name);
        self.module.decorations.decorate(id, Decoration::built_in(built_in));
        if self.module.version >= Version::V1_4 {
            self.module.interface.push(id);
        }
        self.declared.heaps.variables[usize::from(holds_samplers)] = Some(id);
        id
    }

    #[cold]
    pub(super) fn heap_place(&mut self, variable: &Variable) -> Place {
        let qualifiers = &variable.qualifiers;
        let ty = variable.ty;
        let is_sampler = self.program.types.base(ty).is_sampler();
        let mut base = self.heap(is_sampler || qualifiers.storage == Storage::SamplerHeap);

        // `heap_offset` counts bytes, so it is an index into the heap as an array of them.
        if let Some(offset) = qualifiers.layout.get(Key::HeapOffset) {
            let offset = self.value(self.program.heap_values[offset as usize]);
            let byte = Type::of(ScalarType::U8);
            self.note_arithmetic(byte);
            let byte = self.ty(byte);
            let pointer = self.untyped_pointer(StorageClass::UniformConstant);
            let bytes = self.strided_array(byte, None, Stride::Literal(1));
            base = self.emit(Op::UntypedAccessChainKHR, pointer, &[bytes, base, offset]);
        }

        let arrangement =
            Arrangement::of_block(qualifiers).filter(|_| qualifiers.storage.is_heap());
        let (start, _) = self.heap_type(ty, arrangement, &qualifiers.layout);
        Place {
            arrangement,
            flags: qualifiers.flags,
            heap: Some(Descriptor(start)),
            ..Place::new(base, StorageClass::UniformConstant, ty)
        }
    }

    fn strided_array(&mut self, element: Id, length: Option<Id>, stride: Stride) -> Id {
        if let Some(&known) = self.declared.heaps.arrays.get(&(element, length, stride)) {
            return known;
        }

        let id = self.module.id();
        self.module
            .globals
            .begin(if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray })
            .id(id)
            .id(element)
            .put(length);
        match stride {
            Stride::Constant(stride) => {
                self.module.needs.op(Op::DecorateId);
                self.module.decorations.decorate_id(id, Decoration::array_stride_id_ext(stride));
            }
            Stride::Literal(stride) => {
                self.module.decorations.decorate(id, Decoration::array_stride(Literal(stride)))
            }
        }
        self.declared.heaps.arrays.insert((element, length, stride), id);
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
        self.program.types.holds(ty, Contents::OPAQUE | Contents::BUFFER)
    }

    /// An operation on unsigned specialization constants.
    fn compute(&mut self, op: Op, operands: &[Id]) -> Id {
        let ty = self.ty(if op == Op::UGreaterThan { Type::BOOL } else { Type::UINT });
        self.module.intern(Op::SpecConstantOp, Some(ty), (Literal(op.0.into()), operands))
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
        // Plain data has the layout of a block, which is known now.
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
            return (
                self.strided_array(inner, length, Stride::Constant(stride)),
                Room { size, ..room },
            );
        }

        // A descriptor is aligned to its size.
        let id = match (self.described_block(ty).map(|block| block.storage), ty.as_struct()) {
            (Some(Storage::Buffer), _) => {
                self.module.needs.enumerant(StorageClass::StorageBuffer);
                self.module.intern(Op::TypeBufferEXT, None, StorageClass::StorageBuffer)
            }
            (Some(_), _) => self.module.intern(Op::TypeBufferEXT, None, StorageClass::Uniform),
            (None, Some(id)) => return self.heap_struct(id, arrangement),
            (None, None) => self.ty(ty),
        };
        let uint = self.ty(Type::UINT);
        let size = layout
            .get(Key::DescriptorSize)
            .map(|size| self.uint(size))
            .unwrap_or_else(|| self.module.intern(Op::ConstantSizeOfEXT, Some(uint), id));
        (id, Room { size, align: size })
    }

    fn heap_struct(&mut self, source: StructId, arrangement: Option<Arrangement>) -> (Id, Room) {
        if let Some(&known) = self.declared.heaps.structures.get(&source) {
            return known;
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
        let id = self.module.id();
        self.module.globals.type_struct(id, &members);
        self.module.names.name(id, definition.name.map_or("", |name| self.text(name)));
        self.mark_members(id, &definition.members);
        if definition.block.is_some() && definition.summary.contents.has(Contents::UNSIZED) {
            self.module.decorations.decorate(id, Decoration::Block);
        }

        for ((member, offset), index) in definition.members.iter().zip(offsets).zip(0..) {
            self.module.names.member_name(id, Literal(index), self.text(member.name));
            self.module
                .decorations
                .begin(Op::MemberDecorateIdEXT)
                .id(id)
                .literal(index)
                .enumerant(Decoration::OffsetIdEXT)
                .id(offset);
            self.decorate_matrix(Target::member(id, index), member, arrangement);
        }

        self.declared.heaps.structures.insert(source, (id, whole));
        (id, whole)
    }

    #[cold]
    pub(super) fn heap_address(&mut self, place: &mut Place) -> Id {
        let Some(Descriptor(start)) = place.heap else { return place.base };
        let pointer = self.untyped_pointer(StorageClass::UniformConstant);
        let id = self.module.id();
        self.function.body.untyped_access_chain_khr(pointer, id, start, place.base, &place.indices);
        if place.is_nonuniform {
            self.module.mark_nonuniform(id);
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
        self.module.needs.enumerant(storage);
        self.require_narrow_storage(storage, is_buffer, place.ty);
        let descriptor = self.heap_address(place);
        let pointee = self.laid_out(place.ty, arrangement);
        let pointer = self.module.pointer(storage, pointee);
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
