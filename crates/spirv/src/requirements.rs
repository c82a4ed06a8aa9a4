//! Works out the `OpCapability` and `OpExtension` lines of a module from what it uses.
//!
//! Where the grammar offers several capabilities or extensions, the choice waits until the end, so that one which
//! is needed anyway serves. Otherwise the first is taken.

use spirant_grammar::Availability;

use crate::{Capability, Enumerant, Grammar, KindId, Op, Section, Version};

/// What a module under construction needs.
#[derive(Clone)]
pub struct Requirements {
    target: Version,
    capabilities: Vec<Capability>,
    extensions: Vec<&'static str>,
    /// What was used, by kind (`None` for opcodes) and number.
    used: Vec<((Option<KindId>, u32), Availability<'static>)>,
}

impl Requirements {
    pub fn new(target: Version) -> Requirements {
        Requirements { target, capabilities: Vec::new(), extensions: Vec::new(), used: Vec::new() }
    }

    /// Declares a capability.
    #[inline]
    pub fn capability(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    /// Declares an extension, whatever the target version. It wins where the grammar offers several.
    pub fn extension(&mut self, name: &'static str) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
    }

    /// Notes the use of an instruction.
    #[inline]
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
    fn note(&mut self, key: (Option<KindId>, u32), availability: Availability<'static>) {
        let is_free = availability.capabilities().is_empty() && availability.version() <= self.target;
        if !is_free && !self.used.iter().any(|(used, _)| *used == key) {
            self.used.push((key, availability));
        }
    }

    /// Whether this capability was declared by name.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// The capabilities to declare, in order of value.
    pub fn capabilities(&self) -> Vec<Capability> {
        let mut declared = self.capabilities.clone();
        let mut choices: Vec<&[u32]> = self.used.iter().map(|(_, needs)| needs.capabilities()).collect();
        choices.retain(|choice| !choice.is_empty());
        choices.sort_by_key(|choice| choice.len());
        for choice in choices {
            if !choice.iter().any(|&wanted| declared.iter().any(|have| implies(have.0, wanted))) {
                declared.push(Capability(choice[0]));
            }
        }
        declared.sort_unstable();
        declared
    }

    /// The extensions to declare, in order of name.
    pub fn extensions(&self) -> Vec<&'static str> {
        let mut declared = self.extensions.clone();
        let mut choices: Vec<_> = self.beyond_target().map(Availability::extensions).collect();
        choices.sort_by_key(ExactSizeIterator::len);
        for mut choice in choices {
            if !choice.clone().any(|name| declared.contains(&name)) {
                declared.extend(choice.next());
            }
        }
        declared.sort_unstable();
        declared
    }

    /// The target, or a later version if something was used that no extension brings to the target.
    pub fn minimum_version(&self) -> Version {
        // An instruction that lists no extension comes with that of its capability.
        let has_extension = |needs: Availability<'_>| needs.extensions().len() > 0;
        let inherits = |needs: Availability<'_>| {
            needs.capabilities().iter().filter_map(|&value| availability(value)).any(has_extension)
        };
        let core_only = self.beyond_target().filter(|&needs| !has_extension(needs) && !inherits(needs));
        core_only.map(Availability::version).filter(|&it| it != Version::NEVER).max().unwrap_or(self.target)
    }

    /// Appends the `OpCapability` lines, then the `OpExtension` lines.
    pub fn write(&self, section: &mut Section) {
        self.capabilities().into_iter().for_each(|capability| section.capability(capability));
        self.extensions().into_iter().for_each(|name| section.extension(name));
    }

    fn beyond_target(&self) -> impl Iterator<Item = Availability<'static>> {
        let capabilities = self.capabilities().into_iter().filter_map(|capability| availability(capability.0));
        capabilities.chain(self.used.iter().map(|&(_, needs)| needs)).filter(|needs| needs.version() > self.target)
    }
}

fn availability(capability: u32) -> Option<Availability<'static>> {
    Grammar::builtin().kind(KindId::Capability).enumerant(capability).map(|enumerant| enumerant.availability())
}

/// Whether declaring `declared` also declares `wanted`.
fn implies(declared: u32, wanted: u32) -> bool {
    declared == wanted
        || availability(declared).is_some_and(|it| it.capabilities().iter().any(|&implied| implies(implied, wanted)))
}
