//! Loads and stores, with the copies that turn a value of one layout into another.

use super::place::Place;
use spirant_spirv::{
    Capability, Id, Literal, LoopControl, MemoryAccess, Op, Scope, StorageClass, Version, With,
};

use super::types::stored;
use super::{Generator, Ids};
use crate::ir::{Contents, Flags, Size, Swizzle, Type, has_scope};

/// A longer array is copied between layouts, or compared, by a loop.
const MAX_UNROLLED: u32 = 32;

/// What the memory model asks of one access.
#[derive(Default)]
pub struct Coherence {
    pub scope: Option<Id>,
    pub is_nonprivate: bool,
    pub is_volatile: bool,
}

impl Generator<'_> {
    pub(super) fn scope(&mut self, scope: Scope) -> Id {
        if scope == Scope::Device && self.program.pragmas.vulkan_memory_model {
            self.module.needs.capability(Capability::VulkanMemoryModelDeviceScope);
        }
        self.uint(scope.0)
    }

    /// GL_KHR_memory_scope_semantics: what the memory qualifiers ask under the Vulkan memory model.
    pub(super) fn coherence(&mut self, flags: Flags) -> Coherence {
        if !self.program.pragmas.vulkan_memory_model {
            return Coherence::default();
        }
        // A stage that lacks a scope gets a wider one.
        let stage = self.program.stage;
        let if_available = |scope| if has_scope(stage, scope) { scope } else { Scope::QueueFamily };
        let scopes = [
            (Flags::COHERENT.with(Flags::VOLATILE), Scope::QueueFamily),
            (Flags::DEVICE_COHERENT, Scope::Device),
            (Flags::QUEUE_FAMILY_COHERENT, Scope::QueueFamily),
            (Flags::WORKGROUP_COHERENT, Scope::Workgroup),
            (Flags::SUBGROUP_COHERENT, Scope::Subgroup),
            (Flags::SHADER_CALL_COHERENT, Scope::ShaderCallKHR),
        ];
        let widest = scopes.into_iter().find(|&(flag, _)| flags.has(flag));
        let scope = widest.map(|(_, scope)| self.scope(if_available(scope)));
        Coherence {
            scope,
            is_nonprivate: scope.is_some() || flags.has(Flags::NONPRIVATE),
            is_volatile: flags.has(Flags::VOLATILE),
        }
    }

    #[inline]
    pub(super) fn memory_access(
        &mut self,
        place: &Place,
        is_store: bool,
    ) -> Option<With<MemoryAccess>> {
        let is_plain = !place.flags.has(Flags::MEMORY) && place.alignment == 0;
        if is_plain { None } else { self.qualified_access(place, is_store).non_empty() }
    }

    #[inline(never)]
    fn qualified_access(&mut self, place: &Place, is_store: bool) -> With<MemoryAccess> {
        let mut access = With::from(MemoryAccess::None);
        // SPV_KHR_physical_storage_buffer: each access through a reference states its alignment.
        if place.alignment != 0 {
            let least = if self.program.types.holds(place.ty, Contents::REFERENCE) { 8 } else { 1 };
            access |=
                MemoryAccess::aligned(Literal((1 << place.alignment.trailing_zeros()).max(least)));
        }

        let is_shared = matches!(
            place.storage,
            StorageClass::Uniform
                | StorageClass::Workgroup
                | StorageClass::StorageBuffer
                | StorageClass::PhysicalStorageBuffer
        );

        // In these cases the qualifiers are about what an image or a reference stands for.
        if matches!(place.storage, StorageClass::Function | StorageClass::Private)
            || self.program.types.holds(place.ty, Contents::OPAQUE)
        {
            return access;
        }

        let Coherence { scope, is_nonprivate, is_volatile } = self.coherence(place.flags);
        let is_volatile = is_volatile || place.flags.without(place.decorated).has(Flags::VOLATILE);
        if let Some(scope) = scope.filter(|_| is_shared) {
            access |= if is_store {
                MemoryAccess::make_pointer_available(scope)
            } else {
                MemoryAccess::make_pointer_visible(scope)
            };
        }

        let bits = [
            (is_nonprivate && is_shared, MemoryAccess::NonPrivatePointer),
            (is_volatile, MemoryAccess::Volatile),
            (place.flags.has(Flags::NONTEMPORAL), MemoryAccess::Nontemporal),
        ];
        for (applies, bit) in bits {
            if applies {
                access |= bit;
            }
        }
        access
    }

    /// `OpCopyLogical` is new in SPIR-V 1.4, and cannot turn an integer into a Boolean.
    fn is_copied_in_parts(&self, place: &Place) -> bool {
        let has_booleans = || self.program.types.holds(place.ty, Contents::BOOL);
        place.arrangement.is_some()
            && place.ty.is_aggregate()
            && (self.module.version < Version::V1_4 || has_booleans())
    }

    pub(super) fn load(&mut self, place: &mut Place) -> Id {
        if self.is_copied_in_parts(place) {
            return self.plain(|this| this.load_parts(place));
        }
        self.note_moved(place.ty);

        let pointer = self.address(place);
        let ty = self.laid_out(place.ty, place.arrangement);
        let access = self.memory_access(place, false);
        let mut id = self.module.id();
        self.function.body.load(ty, id, pointer, access);
        if place.precision.is_relaxed() {
            self.module.mark_relaxed(id);
        }
        if place.is_nonuniform || place.flags.has(Flags::NONUNIFORM) {
            self.module.mark_nonuniform(id);
        }

        if place.arrangement.is_some() {
            id = self.plain(|this| this.change_layout(id, place, false));
        }
        place.swizzle.map_or(id, |swizzle| self.plain(|this| this.swizzled(id, place.ty, swizzle)))
    }

    /// The capabilities for storing 8- and 16-bit numbers do not cover whole arrays and structures.
    #[inline]
    fn note_moved(&mut self, ty: Type) {
        if ty.is_aggregate() {
            self.note_arithmetic(ty);
        }
    }

    /// From the form that a value has in a block, or to it.
    #[inline]
    fn change_layout(&mut self, value: Id, place: &Place, is_store: bool) -> Id {
        let ty = place.ty;
        if ty.is_aggregate() {
            let result = self.laid_out(ty, place.arrangement.filter(|_| is_store));
            return self.emit(Op::CopyLogical, result, &[value]);
        }
        if is_store {
            self.convert(value, ty, stored(ty))
        } else {
            self.convert(value, stored(ty), ty)
        }
    }

    pub(super) fn store(&mut self, place: &mut Place, mut value: Id) {
        if place.swizzle.is_some() || self.is_copied_in_parts(place) {
            return self.plain(|this| this.store_parts(place, value));
        }
        if place.arrangement.is_some() {
            value = self.plain(|this| this.change_layout(value, place, true));
        }
        self.note_moved(place.ty);
        let pointer = self.address(place);
        let access = self.memory_access(place, true);
        self.function.body.store(pointer, value, access);
    }

    fn part_place(&mut self, place: &Place, index: u32) -> Place {
        let mut part = place.clone();
        if place.swizzle.is_some() {
            self.step_to_components(&mut part, Swizzle::single(index as u8));
        } else if place.ty.is_array() {
            let id = self.int(index);
            self.step_to_element(&mut part, id, Some(index.into()));
        } else {
            self.step_to_member(&mut part, index);
        }
        part
    }

    /// The size of an array that is copied by a loop.
    pub(super) fn looped_size(&self, ty: Type) -> Option<Size> {
        let (_, size) = self.program.types.as_array(ty)?;
        (!matches!(size, Size::Literal(..=MAX_UNROLLED))).then_some(size)
    }

    #[inline(never)]
    fn load_parts(&mut self, place: &mut Place) -> Id {
        // The access chain is written once, for all parts.
        self.address(place);
        if let Some(size) = self.looped_size(place.ty) {
            let mut copy = self.temporary(place.ty);
            self.copy_elements(&copy, place, size);
            return self.load(&mut copy);
        }

        let mut parts = Ids::new();
        for index in 0..self.program.types.parts(place.ty) {
            if self.module.is_too_large() {
                break;
            }
            let mut part = self.part_place(place, index);
            parts.push(self.load(&mut part));
        }
        self.composite(place.ty, &parts)
    }

    /// The components of a swizzle are stored one by one, because another invocation may be writing
    /// the others.
    #[inline(never)]
    fn store_parts(&mut self, place: &mut Place, value: Id) {
        if let Some(size) = self.looped_size(place.ty) {
            let copy = self.spill(value, place.ty);
            return self.copy_elements(place, &copy, size);
        }

        let count = place
            .swizzle
            .map_or_else(|| self.program.types.parts(place.ty), |swizzle| swizzle.len.into());
        for index in 0..count {
            if self.module.is_too_large() {
                break;
            }
            let mut part = self.part_place(place, index);
            let component = self.extract(value, part.ty, &[index]);
            self.store(&mut part, component);
        }
    }

    fn copy_elements(&mut self, to: &Place, from: &Place, size: Size) {
        self.count_up(size, |this, index| {
            let [mut to, mut from] = [to.clone(), from.clone()];
            this.step_to_element(&mut from, index, None);
            let element = this.load(&mut from);
            this.step_to_element(&mut to, index, None);
            this.store(&mut to, element);
        });
    }

    /// All zeros. SPIR-V has no null constant of a buffer reference, so what holds one is made
    /// while the shader runs.
    pub(super) fn zero(&mut self, ty: Type) -> Id {
        let types = &self.program.types;
        if !types.holds(ty, Contents::REFERENCE) {
            let type_id = self.ty(ty);
            return self.module.null(type_id);
        }
        if ty.is_reference() {
            let pair = Type::vector(spirant_fold::ScalarType::U32, 2);
            let address = self.zero(pair);
            return self.convert(address, pair, ty);
        }

        if let Some(size) = self.looped_size(ty) {
            let element = self.zero(types.element(ty));
            let mut array = self.temporary(ty);
            self.count_up(size, |this, index| {
                let mut place = array.clone();
                this.step_to_element(&mut place, index, None);
                this.store(&mut place, element);
            });
            return self.load(&mut array);
        }

        let mut parts = Ids::new();
        for index in 0..types.parts(ty) {
            if self.module.is_too_large() {
                break;
            }
            parts.push(self.zero(types.part(ty, index)));
        }
        self.composite(ty, &parts)
    }

    /// A loop whose body gets each index below a size.
    pub(super) fn count_up(&mut self, size: Size, body: impl FnOnce(&mut Self, Id)) {
        let [zero, one] = [0, 1].map(|value| self.uint(value));
        let mut count = self.size(size);
        if let Size::Specialized(expr, _) = size
            && self.program[expr].ty.scalar().bits() != 32
        {
            count = self.convert(count, self.program[expr].ty, Type::UINT);
        }

        let uint = self.ty(Type::UINT);
        let boolean = self.ty(Type::BOOL);
        let mut counter = self.spill(zero, Type::UINT);
        self.function.begin_loop(&mut self.module, LoopControl::None.into());
        let index = self.load(&mut counter);
        let is_within = self.emit(Op::ULessThan, boolean, &[index, count]);
        self.function.loop_test(&mut self.module, is_within);
        body(self, index);
        self.function.begin_continuing();
        let next = self.emit(Op::IAdd, uint, &[index, one]);
        self.store(&mut counter, next);
        self.function.end_loop(None);
    }
}
