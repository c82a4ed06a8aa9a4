//! The capabilities and extensions that a module declares (SPIR-V 2.1 and 3.2.30).

use rustc_hash::FxHashSet;
use spirant_spirv::grammar::Availability;
use spirant_spirv::{Capability, KindId, Module, Op};

use super::types::Holds;

/// With the capabilities that are declared implicitly.
#[derive(Default)]
pub struct Features {
    /// A bit for each capability below 128, which most modules keep to.
    low_capabilities: u128,
    high_capabilities: FxHashSet<Capability>,
    extensions: FxHashSet<String>,
    /// The small numbers on which the module may not compute.
    pub storage_only: Holds,
}

impl Features {
    pub fn read(module: &Module<'_>) -> Features {
        let mut features = Features::default();
        let mut pending = Vec::new();
        // These open a module. One that stands later is refused for its place.
        for instruction in module.instructions() {
            match instruction.op() {
                Op::Capability => pending.push(instruction.word(1)),
                Op::ConditionalCapabilityINTEL => pending.push(instruction.word(2)),
                Op::Extension => features.add_extension(instruction.string(1)),
                Op::ConditionalExtensionINTEL => features.add_extension(instruction.string(2)),
                _ => break,
            }
        }

        // A capability declares those that it depends on.
        let known = module.grammar().kind(KindId::Capability);
        while let Some(capability) = pending.pop() {
            let is_new = features.add(Capability(capability));
            if is_new && let Some(enumerant) = known.enumerant(capability) {
                pending.extend(enumerant.availability().capabilities());
            }
        }

        // SPIR-V 2.16.1, Data rules: the capabilities for 8- and 16-bit storage add no arithmetic.
        let lacks = |capability| features.has(Capability::Shader) && !features.has(capability);
        features.storage_only = Holds::INT8.when(lacks(Capability::Int8))
            | Holds::INT16.when(lacks(Capability::Int16))
            | Holds::FLOAT16.when(lacks(Capability::Float16));
        features
    }

    /// Tells whether the capability is new.
    fn add(&mut self, capability: Capability) -> bool {
        let Some(bit) = 1u128.checked_shl(capability.0) else {
            return self.high_capabilities.insert(capability);
        };
        let is_new = self.low_capabilities & bit == 0;
        self.low_capabilities |= bit;
        is_new
    }

    fn add_extension(&mut self, name: String) {
        self.extensions.insert(name);
    }

    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        match 1u128.checked_shl(capability.0) {
            Some(bit) => self.low_capabilities & bit != 0,
            None => self.high_capabilities.contains(&capability),
        }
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
