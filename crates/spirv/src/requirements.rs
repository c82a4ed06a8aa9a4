//! Works out the `OpCapability` and `OpExtension` lines of a module from what it uses.
//!
//! Where the grammar offers several capabilities or extensions, the choice waits until the end, so
//! that one which is needed anyway serves. Otherwise the first is taken.

use spirant_grammar::Availability;

use crate::{Capability, Enumerant, Grammar, KindId, Op, Version};

/// Extensions that build on a later version than 1.0, which the grammar does not say.
const EXTENSION_VERSIONS: &[(&str, Version)] = &[
    ("SPV_KHR_vulkan_memory_model", Version::V1_3),
    ("SPV_QCOM_cooperative_matrix_conversion", Version::V1_3),
    ("SPV_KHR_workgroup_memory_explicit_layout", Version::V1_4),
    ("SPV_KHR_opacity_micromap", Version::V1_4),
    ("SPV_EXT_mesh_shader", Version::V1_4),
    ("SPV_EXT_shader_invocation_reorder", Version::V1_4),
    ("SPV_NV_shader_invocation_reorder", Version::V1_4),
    ("SPV_NV_cluster_acceleration_structure", Version::V1_4),
    ("SPV_NV_linear_swept_spheres", Version::V1_4),
    ("SPV_QCOM_image_processing", Version::V1_4),
    ("SPV_QCOM_image_processing2", Version::V1_4),
];

/// The earliest version of SPIR-V that may declare an extension.
pub fn extension_version(name: &str) -> Version {
    let row = EXTENSION_VERSIONS.iter().find(|&&(listed, _)| listed == name);
    row.map_or(Version::V1_0, |&(_, version)| version)
}

/// The kind of an enumerant, or `None` for an opcode, and its number.
type Key = (Option<KindId>, u32);

/// What a module under construction needs.
#[derive(Clone)]
pub struct Requirements {
    target: Version,
    /// These two are sorted.
    capabilities: Vec<Capability>,
    extensions: Vec<&'static str>,
    /// Each instruction and enumerant in use that the target does not simply have.
    used: Vec<(Key, Availability<'static>)>,
}

/// What the head of a module says about its [`Requirements`].
#[derive(Clone, Debug)]
pub struct Declarations {
    /// In order of value.
    pub capabilities: Vec<Capability>,
    /// In order of name.
    pub extensions: Vec<&'static str>,
    /// What was used that needs the latest version, if that is past the target and no extension
    /// makes up for it.
    pub shortfall: Option<(Version, &'static str)>,
}

impl Requirements {
    /// For a module of this version, which needs nothing yet.
    pub fn new(target: Version) -> Requirements {
        Requirements {
            target,
            capabilities: Vec::with_capacity(16),
            extensions: Vec::new(),
            used: Vec::new(),
        }
    }

    /// Declares a capability.
    pub fn capability(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            insert_sorted(&mut self.capabilities, capability, |&capability| capability);
        }
    }

    /// Declares an extension, whatever the target version. It wins where the grammar offers
    /// several.
    pub fn extension(&mut self, name: &'static str) {
        if !self.extensions.contains(&name) {
            insert_sorted(&mut self.extensions, name, |&name| name);
        }
    }

    /// Notes the use of an instruction.
    pub fn op(&mut self, op: Op) {
        if let Some(instruction) = Grammar::builtin().instruction(op.0) {
            self.note((None, u32::from(op.0)), instruction.availability());
        }
    }

    /// Notes the use of an enumerant, or of each bit of a mask.
    pub fn enumerant<K: Enumerant>(&mut self, value: K) {
        self.operand(K::KIND, value.word());
    }

    /// Like [`enumerant`](Self::enumerant), for a kind that is only known at run time.
    pub fn operand(&mut self, kind: KindId, word: u32) {
        if kind == KindId::Capability {
            return self.capability(Capability(word));
        }
        let table = Grammar::builtin().kind(kind);
        for enumerant in table.values_in(word).filter_map(|value| table.enumerant(value)) {
            self.note((Some(kind), enumerant.value()), enumerant.availability());
        }
    }

    #[inline]
    fn note(&mut self, key: Key, availability: Availability<'static>) {
        // Capabilities are only ever added, so one that serves now will serve at the end.
        let choices = availability.capabilities();
        let is_served = choices.is_empty()
            || choices.iter().any(|&choice| self.has_capability(Capability(choice)));
        let is_free = is_served && availability.version() <= self.target;
        if !is_free && !self.used.iter().any(|(used, _)| *used == key) {
            self.used.push((key, availability));
        }
    }

    /// Whether this capability was declared by name.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// Makes the choices that are open.
    pub fn declarations(mut self) -> Declarations {
        self.choose_capabilities();

        // The capabilities, instructions and enumerants in use that are not core in the target.
        let keyed =
            |&Capability(value)| Some(((Some(KindId::Capability), value), availability(value)?));
        let all = self.capabilities.iter().filter_map(keyed).chain(self.used.iter().copied());
        let beyond_target: Vec<_> =
            all.filter(|(_, needs)| needs.version() > self.target).collect();

        self.choose_extensions(&beyond_target);
        let shortfall = self.shortfall(&beyond_target);
        Declarations { capabilities: self.capabilities, extensions: self.extensions, shortfall }
    }

    fn choose_capabilities(&mut self) {
        // What leaves the fewest choices comes first, and may then serve for the rest.
        let mut choices = Vec::new();
        for (_, needs) in self.used.iter().filter(|(_, needs)| !needs.capabilities().is_empty()) {
            insert_sorted(&mut choices, needs.capabilities(), |choice| choice.len());
        }

        for choice in choices {
            let is_named = |&wanted: &u32| self.has_capability(Capability(wanted));
            let is_implied =
                |&wanted: &u32| self.capabilities.iter().any(|have| implies(have.0, wanted));
            if !choice.iter().any(is_named) && !choice.iter().any(is_implied) {
                self.capability(Capability(choice[0]));
            }
        }
    }

    fn choose_extensions(&mut self, beyond_target: &[(Key, Availability<'static>)]) {
        let mut choices = Vec::new();
        for (_, needs) in beyond_target {
            insert_sorted(&mut choices, needs.extensions(), ExactSizeIterator::len);
        }

        for mut choice in choices {
            let is_served = choice.clone().any(|name| self.extensions.contains(&name));
            if !is_served && let Some(first) = choice.next() {
                self.extension(first);
            }
        }
    }

    fn shortfall(
        &self,
        beyond_target: &[(Key, Availability<'static>)],
    ) -> Option<(Version, &'static str)> {
        // An instruction that lists no extension comes with that of its capability.
        let has_extension = |needs: Availability<'_>| needs.extensions().len() > 0;
        let inherits = |needs: Availability<'_>| {
            needs.capabilities().iter().filter_map(|&value| availability(value)).any(has_extension)
        };

        let core_only =
            beyond_target.iter().filter(|&&(_, needs)| !has_extension(needs) && !inherits(needs));
        let extensions = self.extensions.iter().map(|&name| (extension_version(name), name));
        let all = core_only.map(|&(key, needs)| (needs.version(), name_of(key))).chain(extensions);
        all.filter(|&(version, _)| version > self.target && version != Version::NEVER).max()
    }
}

/// Puts an item after all those whose key is no greater. The lists are short, and this takes far
/// less code than a sort.
fn insert_sorted<T, K: Ord>(list: &mut Vec<T>, item: T, key: impl Fn(&T) -> K) {
    let position = list.partition_point(|other| key(other) <= key(&item));
    list.insert(position, item);
}

fn name_of((kind, number): Key) -> &'static str {
    let grammar = Grammar::builtin();
    let name = match kind {
        Some(kind) => grammar.kind(kind).enumerant(number).map(|enumerant| enumerant.name()),
        None => grammar.core().instruction(number).map(|instruction| instruction.name()),
    };
    name.unwrap_or_default()
}

fn availability(capability: u32) -> Option<Availability<'static>> {
    let enumerant = Grammar::builtin().kind(KindId::Capability).enumerant(capability)?;
    Some(enumerant.availability())
}

/// Whether declaring `declared` also declares `wanted`.
fn implies(declared: u32, wanted: u32) -> bool {
    let dependencies = || availability(declared).map_or(&[][..], Availability::capabilities);
    declared == wanted || dependencies().iter().any(|&implied| implies(implied, wanted))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BuiltIn, MemoryModel};

    #[test]
    fn a_use_brings_its_capability_and_before_it_is_core_its_extension() {
        let with_vulkan_model = |version| {
            let mut requirements = Requirements::new(version);
            requirements.enumerant(MemoryModel::Vulkan);
            requirements.declarations()
        };
        let early = with_vulkan_model(Version::V1_3);
        assert_eq!(early.capabilities, [Capability::VulkanMemoryModel]);
        assert_eq!(early.extensions, ["SPV_KHR_vulkan_memory_model"]);
        assert_eq!(early.shortfall, None);
        assert!(with_vulkan_model(Version::V1_5).extensions.is_empty());

        let too_early = with_vulkan_model(Version::V1_0);
        assert_eq!(too_early.shortfall, Some((Version::V1_3, "SPV_KHR_vulkan_memory_model")));
    }

    #[test]
    fn a_capability_that_is_needed_anyway_serves_for_a_choice() {
        let mut requirements = Requirements::new(Version::V1_0);
        requirements.enumerant(BuiltIn::PrimitiveId);
        assert_eq!(requirements.clone().declarations().capabilities, [Capability::Geometry]);
        requirements.enumerant(BuiltIn::TessCoord);
        assert_eq!(requirements.clone().declarations().capabilities, [Capability::Tessellation]);
    }
}
