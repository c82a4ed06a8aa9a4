//! The capabilities and extensions that a module declares.

use rustc_hash::FxHashSet;
use spirant_spirv::grammar::Availability;
use spirant_spirv::{Capability, KindId, Module, Op};

use super::Holds;

#[derive(Default)]
pub struct Features {
    /// With those that are declared implicitly.
    capabilities: FxHashSet<u32>,
    extensions: FxHashSet<String>,
    /// The small numbers on which the module may not compute.
    pub storage_only: Holds,
}

impl Features {
    pub fn read(module: &Module<'_>) -> Features {
        let mut features = Features::default();
        let mut pending = Vec::new();
        for it in module.instructions() {
            match it.op() {
                Op::Capability => pending.push(it.word(1)),
                Op::ConditionalCapabilityINTEL => pending.push(it.word(2)),
                Op::Extension => _ = features.extensions.insert(it.string(1)),
                Op::ConditionalExtensionINTEL => _ = features.extensions.insert(it.string(2)),
                _ => break,
            }
        }

        let known = module.grammar().kind(KindId::Capability);
        while let Some(capability) = pending.pop() {
            if features.capabilities.insert(capability) {
                pending.extend(
                    known
                        .enumerant(capability)
                        .map_or(&[][..], |enumerant| enumerant.availability().capabilities()),
                );
            }
        }

        let lacks = |capability| features.has(Capability::Shader) && !features.has(capability);
        features.storage_only = Holds::INT8.when(lacks(Capability::Int8))
            | Holds::INT16.when(lacks(Capability::Int16))
            | Holds::FLOAT16.when(lacks(Capability::Float16));
        features
    }

    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability.0)
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    /// Whether one of the extensions that provide something is declared.
    pub fn extension_provides(&self, needs: Availability<'_>) -> bool {
        needs.extensions().any(|name| self.has_extension(name))
    }

    /// Whether 16-bit numbers may be in some storage.
    pub fn stores_16_bits(&self) -> bool {
        self.has(Capability::StorageBuffer16BitAccess)
            || self.has(Capability::StoragePushConstant16)
            || self.has(Capability::StorageInputOutput16)
            || self.has(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR)
    }
}
