//! The options that a debugger needs to compile the source again, in the words that glslang records
//! them with.

use spirant_spirv::Version;
use spirant_syntax::Client;

use super::files::PIECE;
use crate::{DebugNotes, Options, ResourceKind};

/// One option, named as glslang's flag is without its dashes.
struct Setting {
    name: &'static str,
    values: Vec<String>,
}

pub struct Settings<'a> {
    list: Vec<Setting>,
    notes: &'a DebugNotes,
}

impl<'a> Settings<'a> {
    /// Leaves out paths, which would make the module differ from one machine to the next.
    pub fn new(options: &'a Options) -> Self {
        let mut settings = Self { list: Vec::new(), notes: &options.debug_notes };
        for define in &options.defines {
            match define.value.as_deref() {
                None => settings.add("undef-macro", [define.name.clone()]),
                Some("") => settings.add("define-macro", [define.name.clone()]),
                Some(body) => settings.add("define-macro", [format!("{}={body}", define.name)]),
            }
        }

        if !options.preamble.is_empty() {
            settings.add("preamble-text", [options.preamble.trim_end().into()]);
        }
        settings.add_placement(options);
        settings.add_target(options);
        settings.add("entry-point", [options.entry_point.clone()]);
        if options.source_entry_point != "main" {
            settings.add("source-entrypoint", [options.source_entry_point.clone()]);
        }

        let switches = [
            ("auto-map-bindings", options.auto_bindings),
            ("auto-map-locations", options.auto_locations),
            ("auto-sampled-textures", options.combine_samplers),
            ("discard-is-terminate", options.discard_terminates),
            ("hlsl-offsets", options.hlsl_offsets),
            ("invert-y", options.invert_y),
            ("keep-uncalled", options.keep_uncalled),
            ("nan-clamp", options.nan_clamp),
            ("relaxed-errors", options.relaxed_errors),
        ];
        for (name, is_set) in switches {
            if is_set {
                settings.add(name, []);
            }
        }
        settings
    }

    fn add(&mut self, name: &'static str, values: impl IntoIterator<Item = String>) {
        self.list.push(Setting { name, values: values.into_iter().collect() });
    }

    fn add_placement(&mut self, options: &Options) {
        for shift in &options.placement.shifts {
            let name = match shift.kind {
                ResourceKind::Sampler => "shift-sampler-binding",
                ResourceKind::Texture => "shift-texture-binding",
                ResourceKind::CombinedSampler => "shift-combined-sampler-binding",
                ResourceKind::Image => "shift-image-binding",
                ResourceKind::UniformBlock => "shift-UBO-binding",
                ResourceKind::StorageBlock => "shift-ssbo-binding",
                ResourceKind::AccelerationStructure => "shift-as-binding",
            };
            let stage = shift.stage.map(|stage| stage.extension().into());
            let numbers =
                [shift.base].into_iter().chain(shift.set).map(|number| number.to_string());
            self.add(name, stage.into_iter().chain(numbers));
        }

        for (stage, set) in &options.placement.default_sets {
            let stage = stage.map(|stage| stage.extension().into());
            self.add("resource-set-binding", stage.into_iter().chain([set.to_string()]));
        }
    }

    fn add_target(&mut self, options: &Options) {
        let (major, minor) = options.vulkan_version;
        let (client, api) = match options.client {
            Client::OpenGl => ("opengl100", "opengl".into()),
            _ => ("vulkan100", format!("vulkan{major}.{minor}")),
        };
        self.add("client", [client.into()]);
        if options.spirv_version > Version::V1_0 {
            self.add("target-env", [format!("spirv{}", options.spirv_version)]);
        }
        self.add("target-env", [api]);
    }

    /// The text of each `OpModuleProcessed`, such as `define-macro WIDTH=24`.
    pub fn processes(&self) -> impl Iterator<Item = String> {
        let own = self.list.iter().map(|setting| setting.text(str::to_owned));
        self.notes.processes.iter().cloned().chain(own).filter_map(as_operand)
    }

    /// The same as comments to go before the source, since SPIR-V 1.0 lacks that instruction.
    pub fn comments(&self) -> String {
        let comment = |process: String| {
            format!("// OpModuleProcessed {}\n", process.replace(['\n', '\r'], " "))
        };
        self.processes().map(comment).collect::<String>() + "#line 1\n"
    }

    /// The arguments of glslang, quoted for a POSIX shell.
    pub fn command_line(&self) -> String {
        let own = || self.list.iter().map(Setting::flag).collect::<Vec<_>>().join(" ");
        as_operand(self.notes.arguments.clone().unwrap_or_else(own)).unwrap_or_default()
    }

    pub fn compiler(&self) -> String {
        self.notes.compiler.clone().and_then(as_operand).unwrap_or_else(|| "spirant".into())
    }
}

impl Setting {
    fn text(&self, quote: fn(&str) -> String) -> String {
        let mut text = self.name.to_owned();
        for value in &self.values {
            text.extend([" ", &quote(value)]);
        }
        text
    }

    fn flag(&self) -> String {
        match (self.name, &self.values[..]) {
            ("define-macro", [definition]) => quoted(&format!("-D{definition}")),
            ("undef-macro", [name]) => quoted(&format!("-U{name}")),
            _ => format!("--{}", self.text(quoted)),
        }
    }
}

fn quoted(word: &str) -> String {
    let is_plain =
        word.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-+=.,".contains(letter));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}

/// `None` for text that no instruction can hold, since a part of it would mislead.
fn as_operand(text: String) -> Option<String> {
    (text.len() <= PIECE).then(|| text.replace('\0', " "))
}
