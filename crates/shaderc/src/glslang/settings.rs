//! What the setters of a shader have said, and the compiler that follows from it.

use std::ffi::{c_int, c_uint};

use spirant::glsl::{Backing, BindingShift, DebugInfo, DebugNotes, ResourceKind};
use spirant::{Compiler, Diagnostics};

use super::dialect::{Dialect, Messages};
use super::limits::Limits;

/// A setter may be called at any time, even after linking.
#[derive(Default)]
pub struct Settings {
    /// It has the settings that need no translation.
    compiler: Compiler,
    /// These two count only once the program's inputs and outputs are mapped.
    shifts: Vec<BindingShift>,
    default_set: Option<u32>,
    /// These two are empty unless they were given.
    pub entry_point: String,
    pub source_entry_point: String,
    pub overriding_version: c_int,
    pub notes: DebugNotes,
}

/// What `parse` was given.
pub struct Parsing {
    pub dialect: Dialect,
    pub limits: Limits,
    pub preamble: String,
}

/// Whether and how a program's inputs, outputs and resources are mapped.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mapping {
    #[default]
    None,
    EachStage,
    AcrossStages,
}

/// What the calls after `parse` are given.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Later {
    pub link_messages: Messages,
    pub mapping: Mapping,
    pub is_generating: bool,
    pub debug_info: DebugInfo,
    pub is_library: bool,
    pub compiler_name: Option<String>,
    pub arguments: Option<String>,
}

impl Later {
    /// What most callers go on to ask for. With a right guess, nothing is done twice.
    pub fn guess(link_messages: Messages) -> Self {
        Self { link_messages, mapping: Mapping::EachStage, ..Self::default() }
    }
}

/// By `TResourceType`. Only HLSL has the sixth, and tensors are not shifted.
const RESOURCE_KINDS: [Option<ResourceKind>; 8] = [
    Some(ResourceKind::Sampler),
    Some(ResourceKind::Texture),
    Some(ResourceKind::Image),
    Some(ResourceKind::UniformBlock),
    Some(ResourceKind::StorageBlock),
    None,
    Some(ResourceKind::CombinedSampler),
    Some(ResourceKind::AccelerationStructure),
];

/// By `TBlockStorageClass`.
const BACKINGS: [Backing; 3] = [Backing::Uniform, Backing::Buffer, Backing::PushConstant];

/// The `TResourceType` of a kind.
pub fn resource_type(kind: ResourceKind) -> Option<usize> {
    RESOURCE_KINDS.iter().position(|&known| known == Some(kind))
}

impl Settings {
    /// Applies the compiler's builder methods in place.
    pub fn configure(&mut self, change: impl FnOnce(Compiler) -> Compiler) {
        self.compiler = change(std::mem::take(&mut self.compiler));
    }

    pub fn shift_bindings(&mut self, resource_type: c_uint, base: u32, set: Option<u32>) {
        // As in glslang, a zero for one set leaves it the shift of all sets.
        if let Some(&Some(kind)) = RESOURCE_KINDS.get(resource_type as usize)
            && (base != 0 || set.is_none())
        {
            self.shifts.push(BindingShift::new(kind, base).set(set));
        }
    }

    /// One word is the set of all resources. Triples of a name, a set and a binding are for HLSL.
    pub fn set_resource_sets(&mut self, words: &[String]) {
        self.default_set = match words {
            [set] => set.parse().ok(),
            _ => None,
        };
    }

    pub fn set_backing(&mut self, block: String, storage_class: c_uint) {
        if let Some(&backing) = BACKINGS.get(storage_class as usize) {
            self.configure(|compiler| compiler.block_backing(block, backing));
        }
    }

    pub fn add_source_text(&mut self, text: &str) {
        self.notes.text.get_or_insert_default().push_str(text);
    }

    /// The same without what has no effect under these settings, so that it equals a right guess.
    pub fn effect_of(&self, dialect: &Dialect, mut later: Later) -> Later {
        let has_nothing_to_map = self.shifts.is_empty() && self.default_set.is_none();
        if has_nothing_to_map && later.mapping == Mapping::None {
            later.mapping = Mapping::EachStage;
        }
        later.is_generating &= matches!(dialect.target(), Ok(None));
        later
    }

    pub fn compiler(&self, parsing: &Parsing, later: &Later) -> Result<Compiler, Diagnostics> {
        let Parsing { dialect, limits, preamble } = parsing;
        let mut compiler =
            dialect.apply_to(self.compiler.clone(), limits, self.overriding_version)?;
        if !preamble.is_empty() {
            compiler = compiler.preamble(preamble);
        }

        // As in glslang, a new name counts only if the function that gets it is named too.
        let function = &self.source_entry_point;
        if !function.is_empty() {
            let name = if self.entry_point.is_empty() { function } else { &self.entry_point };
            compiler = compiler.source_entry_point(function).entry_point(name);
        }

        if later.mapping != Mapping::None {
            compiler = self.shifts.iter().copied().fold(compiler, Compiler::shift_bindings);
            if let Some(set) = self.default_set {
                compiler = compiler.default_set(None, set);
            }
        }
        if later.is_generating && compiler.get_target().is_none() {
            compiler = compiler.for_translation();
        }
        if later.is_library {
            compiler = compiler.library(true);
        }
        if later.debug_info != DebugInfo::None {
            let notes = self.debug_notes(dialect.messages, later);
            compiler = compiler.debug_info(later.debug_info).debug_notes(notes);
        }

        let messages = later.link_messages;
        Ok(compiler
            .map_across_stages(later.mapping == Mapping::AcrossStages)
            .keep_uncalled(messages.has(Messages::KEEP_UNCALLED))
            .hide_unread_outputs(messages.has(Messages::LINK_TIME_OPTIMIZATION))
            .match_inputs(messages.has(Messages::VALIDATE_CROSS_STAGE_IO)))
    }

    fn debug_notes(&self, parse_messages: Messages, later: &Later) -> DebugNotes {
        let mut notes = self.notes.clone();
        notes.compiler = later.compiler_name.clone();
        notes.arguments = later.arguments.clone();

        // Lines alone must not give the source away.
        if parse_messages.has(Messages::DEBUG_INFO) {
            notes.text = None;
        } else if later.debug_info != DebugInfo::VariablesAndSource {
            notes.text.get_or_insert_default();
        }
        notes
    }
}
