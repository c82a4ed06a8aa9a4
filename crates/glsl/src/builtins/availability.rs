//! Where a row applies: versions, extensions, stages and targets.

use std::cell::Cell;

use spirant_syntax::{Client, GlslVersion, Profile, Stage};

use super::{Extension, Pooled, Run};

/// The arrays hold the number for GLSL, then that for ESSL.
pub struct Availability {
    pub from: [u16; 2],
    /// The version that removes it, except from the compatibility profile.
    pub until: [u16; 2],
    /// The first version in which an extension can add it.
    pub extended: [u16; 2],
    pub stages: u16,
    pub conditions: u8,
    pub extensions: Run<Extension>,
}

impl Availability {
    pub const VULKAN: u8 = 1;
    pub const NOVULKAN: u8 = 2;
    pub const SPIRV: u8 = 4;
    pub const NOSPIRV: u8 = 8;
    /// It takes implicit derivatives.
    pub const DERIVATIVES: u8 = 16;
}

#[derive(Clone, Copy)]
pub struct Gate(pub u16);

impl Gate {
    #[inline]
    pub fn get(self) -> &'static Availability {
        &Availability::all()[usize::from(self.0)]
    }
}

#[derive(Clone, Copy, Default)]
pub struct ExtensionSet([u64; Extension::COUNT.div_ceil(64)]);

impl ExtensionSet {
    #[inline]
    pub fn has(&self, extension: Extension) -> bool {
        self.0[usize::from(extension.0 / 64)] >> (extension.0 % 64) & 1 != 0
    }

    pub fn set(&mut self, extension: Extension, on: bool) {
        let word = &mut self.0[usize::from(extension.0 / 64)];
        *word = *word & !(1 << (extension.0 % 64)) | u64::from(on) << (extension.0 % 64);
    }

    pub fn iter(&self) -> impl Iterator<Item = Extension> {
        Extension::every().filter(|&extension| self.has(extension))
    }
}

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Core,
    Extended(Extension),
    /// The version is too early or too late, and no extension makes up for it.
    Disabled,
    WrongStage,
    WrongTarget,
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
    pub extensions: ExtensionSet,
}

/// The verdicts that a dialect has given, for as long as its extensions stay the same.
pub struct Verdicts([Cell<Option<Verdict>>; Gate::COUNT]);

impl Default for Verdicts {
    fn default() -> Self {
        Self([const { Cell::new(None) }; Gate::COUNT])
    }
}

impl Verdicts {
    #[inline]
    pub fn get(&self, dialect: &Dialect, gate: Gate) -> Verdict {
        let known = &self.0[usize::from(gate.0)];
        known.get().unwrap_or_else(|| {
            let verdict = dialect.verdict(gate);
            known.set(Some(verdict));
            verdict
        })
    }
}

impl Dialect {
    #[inline]
    pub fn allows(&self, gate: Gate) -> bool {
        self.verdict(gate).is_open()
    }

    #[inline(never)]
    pub fn verdict(&self, gate: Gate) -> Verdict {
        let availability = gate.get();
        let excluded = match self.client {
            Client::None => Availability::VULKAN | Availability::SPIRV,
            Client::Vulkan if self.is_relaxed => Availability::NOSPIRV,
            Client::Vulkan => Availability::NOVULKAN | Availability::NOSPIRV,
            Client::OpenGl => Availability::VULKAN | Availability::NOSPIRV,
        };
        if availability.conditions & excluded != 0 {
            return Verdict::WrongTarget;
        }

        let has_derivatives =
            matches!(self.stage, Stage::Fragment | Stage::Compute | Stage::Task | Stage::Mesh);
        if availability.stages >> self.stage as u16 & 1 == 0
            || availability.conditions & Availability::DERIVATIVES != 0 && !has_derivatives
        {
            return Verdict::WrongStage;
        }

        let number = self.version.number;
        let profile = usize::from(self.version.is_es());
        if number >= availability.until[profile] && self.version.profile != Profile::Compatibility {
            return Verdict::Disabled;
        }
        if number >= availability.from[profile] {
            return Verdict::Core;
        }

        let enabled =
            availability.extensions.get().iter().find(|&&extension| self.extensions.has(extension));
        enabled
            .filter(|_| number >= availability.extended[profile])
            .map_or(Verdict::Disabled, |&enabled| Verdict::Extended(enabled))
    }

    /// An extension that would open a closed gate.
    #[cold]
    pub fn opener(&self, gate: Gate) -> Option<Extension> {
        gate.get().extensions.get().iter().copied().find(|&extension| {
            let mut dialect = *self;
            dialect.extensions.set(extension, true);
            dialect.allows(gate)
        })
    }

    /// Why a gate is closed, as the end of a sentence about what it guards.
    #[cold]
    pub fn explain(&self, gate: Gate) -> String {
        let availability = gate.get();
        let profile = usize::from(self.version.is_es());
        let language = ["GLSL", "ESSL"][profile];
        match self.verdict(gate) {
            Verdict::WrongStage => return format!("is not available in the {} stage", self.stage),
            Verdict::WrongTarget => {
                return match self.client {
                    Client::Vulkan => "is not available for Vulkan".into(),
                    _ if availability.conditions & Availability::VULKAN != 0 => {
                        "is only available for Vulkan".into()
                    }
                    Client::OpenGl => "is not available when generating SPIR-V".into(),
                    Client::None => "is only available when generating SPIR-V".into(),
                };
            }
            _ if self.version.number >= availability.until[profile] => {
                return format!("was removed in {language} {}", availability.until[profile]);
            }
            _ => {}
        }

        let from = availability.from[profile];
        let extended = availability.extended[profile];
        let mut ways: Vec<String> =
            Vec::from_iter((from != u16::MAX).then(|| format!("{language} {from}")));
        if extended != u16::MAX {
            let all = availability.extensions.get();
            let native =
                |extension: &&Extension| extension.row().gate.get().from[profile] != u16::MAX;
            let has_native = all.iter().any(|extension| native(&extension));
            let with = if self.version.number < extended {
                format!(" in {language} {extended}")
            } else {
                String::new()
            };
            let offered =
                all.iter().filter(|extension| native(extension) || !has_native && from == u16::MAX);
            ways.extend(offered.map(|extension| format!("{}{with}", extension.name())));
        }

        if ways.is_empty() {
            format!("is not available in {language}")
        } else {
            format!("needs {}", ways.join(" or "))
        }
    }
}
