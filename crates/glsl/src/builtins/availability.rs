//! Where a row applies: versions, extensions, stages and targets.

use spirant_fold::ScalarType;
use spirant_syntax::{Client, GlslVersion, Profile, Stage};

use super::{Extension, Feature, Pooled, Run};

/// In place of a version, for a language that has none with the row.
pub const NEVER: u16 = u16::MAX;

/// What an `@` line of the definitions says. The arrays hold the version for GLSL, then ESSL.
pub struct Availability {
    /// The first version that has it without an extension.
    pub from: [u16; 2],
    /// The version that removes it, except from the compatibility profile.
    pub until: [u16; 2],
    /// The first version in which an extension can add it.
    pub extended: [u16; 2],
    /// A bit for each [`Stage`].
    pub stages: u16,
    /// A union of the constants below.
    pub conditions: u8,
    /// Any one of these adds it.
    pub extensions: Run<Extension>,
}

impl Availability {
    pub const VULKAN: u8 = 1;
    pub const NOVULKAN: u8 = 2;
    pub const SPIRV: u8 = 4;
    pub const NOSPIRV: u8 = 8;
    /// It takes implicit derivatives.
    pub const DERIVATIVES: u8 = 16;
    /// In spite of `NOSPIRV`, a module that is for translation has it.
    pub const TRANSLATED: u8 = 32;

    #[inline]
    pub fn has_stage(&self, stage: Stage) -> bool {
        self.stages >> stage as u16 & 1 != 0
    }
}

/// The number of an [`Availability`]. Many rows share one, so its verdict is worth keeping.
#[derive(Clone, Copy)]
pub struct Gate(pub u16);

impl Gate {
    #[inline]
    pub fn get(self) -> &'static Availability {
        &Availability::all()[usize::from(self.0)]
    }
}

/// A bit for each extension.
#[derive(Clone, Copy, Default)]
pub struct ExtensionSet([u64; Extension::COUNT.div_ceil(64)]);

impl ExtensionSet {
    #[inline]
    pub fn has(&self, extension: Extension) -> bool {
        self.0[usize::from(extension.0 / 64)] >> (extension.0 % 64) & 1 != 0
    }

    pub fn set(&mut self, extension: Extension, on: bool) {
        let word = &mut self.0[usize::from(extension.0 / 64)];
        let bit = extension.0 % 64;
        *word = *word & !(1 << bit) | u64::from(on) << bit;
    }

    pub fn iter(&self) -> impl Iterator<Item = Extension> {
        let mut rest = *self;
        std::iter::from_fn(move || {
            let index = rest.0.iter().position(|&word| word != 0)?;
            let first = Extension(index as u8 * 64 + rest.0[index].trailing_zeros() as u8);
            rest.set(first, false);
            Some(first)
        })
    }
}

/// Whether a dialect has a row, or why not. They sort from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Core,
    Extended(Extension),
    /// The version is too early or too late, and no extension makes up for it.
    Disabled,
    WrongTarget,
    WrongStage,
}

impl Verdict {
    #[inline]
    pub fn is_open(self) -> bool {
        matches!(self, Self::Core | Self::Extended(_))
    }
}

/// The language in force at one place of a shader.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub version: GlslVersion,
    pub stage: Stage,
    pub client: Client,
    /// Whether Vulkan has what it otherwise leaves to OpenGL.
    pub is_relaxed: bool,
    pub is_for_translation: bool,
    pub extensions: ExtensionSet,
}

impl Dialect {
    #[inline]
    pub fn allows(&self, gate: Gate) -> bool {
        self.verdict(gate).is_open()
    }

    #[inline(never)]
    pub fn verdict(&self, gate: Gate) -> Verdict {
        let availability = gate.get();
        let has_derivatives =
            matches!(self.stage, Stage::Fragment | Stage::Compute | Stage::Task | Stage::Mesh);
        if !availability.has_stage(self.stage)
            || availability.conditions & Availability::DERIVATIVES != 0 && !has_derivatives
        {
            return Verdict::WrongStage;
        }

        let excluded = match self.client {
            Client::None => Availability::VULKAN | Availability::SPIRV,
            Client::Vulkan if self.is_relaxed => Availability::NOSPIRV,
            Client::Vulkan => Availability::NOVULKAN | Availability::NOSPIRV,
            Client::OpenGl => Availability::VULKAN | Availability::NOSPIRV,
        };
        if availability.conditions & excluded != 0
            && !(self.is_for_translation && availability.conditions & Availability::TRANSLATED != 0)
        {
            return Verdict::WrongTarget;
        }

        let number = self.version.number;
        let language = usize::from(self.version.is_es());
        if self.is_past(gate) && !self.keeps_removed() {
            return Verdict::Disabled;
        }
        if number >= availability.from[language] {
            return Verdict::Core;
        }

        let extensions = availability.extensions.get();
        match extensions.iter().find(|&&extension| self.extensions.has(extension)) {
            Some(&enabled) if number >= availability.extended[language] => {
                Verdict::Extended(enabled)
            }
            _ => Verdict::Disabled,
        }
    }

    /// Whether this version or an earlier one removed the rows of a gate.
    pub fn is_past(&self, gate: Gate) -> bool {
        self.version.number >= gate.get().until[usize::from(self.version.is_es())]
    }

    /// GLSL 1.40 has no profiles, and keeps what it removed in GL_ARB_compatibility.
    fn keeps_removed(&self) -> bool {
        self.version.profile == Profile::Compatibility
            || self.version.number == 140 && self.extensions.has(Extension::ARB_compatibility)
    }

    /// Whether there is arithmetic on a scalar type, and not only storage of it.
    #[inline]
    pub fn has_arithmetic(&self, scalar: ScalarType) -> bool {
        Feature::for_arithmetic(scalar).is_none_or(|feature| self.allows(feature.row().gate))
    }

    /// The extensions that would each open a closed gate.
    #[cold]
    pub fn openers(&self, gate: Gate) -> impl Iterator<Item = Extension> {
        gate.get().extensions.get().iter().copied().filter(move |&extension| {
            let mut dialect = *self;
            dialect.extensions.set(extension, true);
            extension.exists_for(self.client) && dialect.allows(gate)
        })
    }

    /// Why a gate is closed, as the end of a sentence about what it guards.
    #[cold]
    pub fn explain(&self, gate: Gate) -> String {
        let availability = gate.get();
        let language = usize::from(self.version.is_es());
        let until = availability.until[language];
        match self.verdict(gate) {
            Verdict::WrongStage => format!("is not available in the {} stage", self.stage),
            Verdict::WrongTarget => self.explain_target(availability).into(),
            _ if self.version.number >= until => {
                format!("was removed in {} {until}", self.language_name())
            }
            _ => match self.ways_to_open(availability).as_slice() {
                [] => format!("is not available in {}", self.language_name()),
                ways => format!("needs {}", ways.join(" or ")),
            },
        }
    }

    /// What gives a shader the rows of a gate, such as `GLSL 400 or GL_ARB_gpu_shader5`. It is
    /// empty for what the language has always had.
    #[cold]
    pub fn requirements(&self, gate: Gate) -> String {
        let availability = gate.get();
        if !self.allows(gate) {
            return self.explain(gate);
        }
        if availability.from[usize::from(self.version.is_es())] <= 110 {
            return String::new();
        }
        format!("needs {}", self.ways_to_open(availability).join(" or "))
    }

    fn language_name(&self) -> &'static str {
        if self.version.is_es() { "ESSL" } else { "GLSL" }
    }

    fn explain_target(&self, availability: &Availability) -> &'static str {
        match self.client {
            Client::Vulkan => "is not available for Vulkan",
            _ if availability.conditions & Availability::VULKAN != 0 => {
                "is only available for Vulkan"
            }
            Client::OpenGl => "is not available when generating SPIR-V",
            Client::None => "is only available when generating SPIR-V",
        }
    }

    /// The version and the extensions that would give this language a row.
    fn ways_to_open(&self, availability: &Availability) -> Vec<String> {
        let language = usize::from(self.version.is_es());
        let name = self.language_name();
        let from = availability.from[language];
        let extended = availability.extended[language];

        let mut ways = Vec::new();
        if from != NEVER {
            ways.push(format!("{name} {from}"));
        }
        if extended == NEVER {
            return ways;
        }

        // An extension of the other language is offered only where there is no other way.
        let extensions = availability.extensions.get();
        let is_native = |extension: &Extension| extension.row().gate.get().from[language] != NEVER;
        let offers_all = from == NEVER && !extensions.iter().any(is_native);
        let suffix = if self.version.number < extended {
            format!(" in {name} {extended}")
        } else {
            String::new()
        };
        let existing = extensions.iter().filter(|extension| extension.exists_for(self.client));
        for extension in existing.filter(|extension| offers_all || is_native(extension)) {
            ways.push(format!("{}{suffix}", extension.name()));
        }
        ways
    }
}
