//! Storage classes, and the capabilities that it takes to keep a type in one.

use spirant_spirv::{Capability, StorageClass, Version};

use super::Generator;
use crate::builtins::Intrinsic;
use crate::ir::*;

impl Generator<'_> {
    pub(super) fn storage_class(&self, qualifiers: &Qualifiers, ty: Type) -> StorageClass {
        let layout = &qualifiers.layout;
        let contents = self.program.types.contents(ty);
        let is_block = self.program.types.as_block(ty).is_some();

        match qualifiers.storage {
            Storage::In => StorageClass::Input,
            Storage::Out => StorageClass::Output,
            Storage::Uniform if layout.has(Key::PushConstant) => StorageClass::PushConstant,
            Storage::Uniform if layout.has(Key::TileAttachment) => StorageClass::TileAttachmentQCOM,
            Storage::Uniform if is_block => StorageClass::Uniform,
            Storage::Uniform if contents.has(Contents::COUNTER) => StorageClass::AtomicCounter,
            Storage::Uniform | Storage::ResourceHeap | Storage::SamplerHeap => {
                StorageClass::UniformConstant
            }
            Storage::Buffer if layout.has(Key::ShaderRecord) => StorageClass::ShaderRecordBufferKHR,
            Storage::Buffer if self.has_storage_buffers() => StorageClass::StorageBuffer,
            Storage::Buffer => StorageClass::Uniform,
            Storage::Shared => StorageClass::Workgroup,
            Storage::Payload => StorageClass::RayPayloadKHR,
            Storage::PayloadIn => StorageClass::IncomingRayPayloadKHR,
            Storage::HitAttribute => StorageClass::HitAttributeKHR,
            Storage::CallableData => StorageClass::CallableDataKHR,
            Storage::CallableDataIn => StorageClass::IncomingCallableDataKHR,
            Storage::HitObjectAttributeNv => StorageClass::HitObjectAttributeNV,
            Storage::HitObjectAttributeExt => StorageClass::HitObjectAttributeEXT,
            Storage::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
            Storage::TileImage => StorageClass::TileImageEXT,
            Storage::Intrinsic => {
                let mut intrinsics = self.program.intrinsics_of(qualifiers).iter();
                let intrinsic = intrinsics.find(|own| own.kind == Some(Intrinsic::StorageClass));
                intrinsic.map_or(StorageClass::Private, |intrinsic| StorageClass(intrinsic.number))
            }
            _ => StorageClass::Private,
        }
    }

    /// Whether buffers are in the `StorageBuffer` class, which is new in SPIR-V 1.3.
    pub(super) fn has_storage_buffers(&self) -> bool {
        self.module.version >= Version::V1_3 || self.program.pragmas.storage_buffer
    }

    /// Declares what it takes to keep a variable's type in its storage class.
    pub(super) fn require_storage(&mut self, storage: StorageClass, variable: &Variable) {
        self.module.needs.enumerant(storage);
        for intrinsic in self.program.intrinsics_of(&variable.qualifiers) {
            if intrinsic.kind == Some(Intrinsic::StorageClass) {
                self.intrinsic_operands(intrinsic);
            }
        }

        if variable.is_runtime_sized {
            self.module.needs.capability(Capability::RuntimeDescriptorArray);
        }
        let is_explicit =
            storage == StorageClass::Workgroup && self.program.block_of(variable).is_some();
        if is_explicit {
            self.module.needs.capability(Capability::WorkgroupMemoryExplicitLayoutKHR);
        }
        self.require_narrow_storage(
            storage,
            variable.qualifiers.storage == Storage::Buffer || is_explicit,
            variable.ty,
        );
    }

    /// SPV_KHR_8bit_storage and SPV_KHR_16bit_storage: each class has a capability for each width.
    pub(super) fn require_narrow_storage(
        &mut self,
        storage: StorageClass,
        is_buffer: bool,
        ty: Type,
    ) {
        use Capability as C;
        let contents = self.program.types.contents(ty);
        let capabilities = match storage {
            StorageClass::Input | StorageClass::Output => [C::Int8, C::StorageInputOutput16],
            StorageClass::PushConstant => [C::StoragePushConstant8, C::StoragePushConstant16],
            StorageClass::Workgroup if is_buffer => [
                C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
                C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
            ],
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
                [C::StorageBuffer8BitAccess, C::StorageBuffer16BitAccess]
            }
            StorageClass::Uniform if is_buffer => {
                [C::UniformAndStorageBuffer8BitAccess, C::StorageBuffer16BitAccess]
            }
            StorageClass::Uniform => {
                [C::UniformAndStorageBuffer8BitAccess, C::UniformAndStorageBuffer16BitAccess]
            }
            _ => return self.note_arithmetic(ty),
        };

        let widths = [Contents::INT8, Contents::INT16 | Contents::FLOAT16];
        for (width, capability) in widths.into_iter().zip(capabilities) {
            if contents.has(width) {
                self.module.needs.capability(capability);
                self.declared.stored |= width;
            }
        }
    }
}
