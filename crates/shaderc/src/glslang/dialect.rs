//! What a shader is parsed for: its environment, its default version and the message flags.

use std::ffi::{c_int, c_uint};

use spirant::glsl::{Format, GlslVersion};
use spirant::spirv::{Client, Version};
use spirant::{Compiler, Diagnostics, TargetEnv};

use super::limits::Limits;
use super::log::error;

/// `EShMessages` and `glslang_messages_t`. The flags that are not named here have no effect.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Messages(c_uint);

impl Messages {
    const RELAXED_ERRORS: Self = Self(1 << 0);
    const SUPPRESS_WARNINGS: Self = Self(1 << 1);
    const SPV_RULES: Self = Self(1 << 3);
    const VULKAN_RULES: Self = Self(1 << 4);
    const READ_HLSL: Self = Self(1 << 6);
    pub const KEEP_UNCALLED: Self = Self(1 << 8);
    const HLSL_OFFSETS: Self = Self(1 << 9);
    pub const DEBUG_INFO: Self = Self(1 << 10);
    const ERROR_COLUMN: Self = Self(1 << 17);
    pub const LINK_TIME_OPTIMIZATION: Self = Self(1 << 18);
    pub const VALIDATE_CROSS_STAGE_IO: Self = Self(1 << 19);

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub fn format(self) -> Format {
        if self.has(Self::ERROR_COLUMN) { Format::GlslangColumns } else { Format::Glslang }
    }
}

const SOURCE_NONE: c_uint = 0;
const SOURCE_HLSL: c_uint = 2;
const CLIENT_NONE: c_uint = 0;
const CLIENT_VULKAN: c_uint = 1;
const CLIENT_OPENGL: c_uint = 2;
const TARGET_SPV: c_uint = 1;
const PROFILE_COMPATIBILITY: c_uint = 1 << 2;

/// The version of `GL_KHR_vulkan_glsl` and of `GL_ARB_gl_spirv`.
pub const DIALECT_VERSION: c_int = 100;

/// `spirant_glslang_dialect`
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Dialect {
    pub language: c_uint,
    /// The client whose macro is defined, and the value of that macro.
    pub input_client: c_uint,
    pub input_version: c_int,
    /// The client whose rules apply.
    pub client: c_uint,
    pub client_version: c_uint,
    pub target_language: c_uint,
    pub target_version: c_uint,
    pub default_version: c_int,
    pub default_profile: c_uint,
    pub forces_default_version: bool,
    pub messages: Messages,
}

impl Dialect {
    /// Gives a compiler these settings. `overriding_version` is zero if there is none.
    pub fn apply_to(
        &self,
        mut compiler: Compiler,
        limits: &Limits,
        overriding_version: c_int,
    ) -> Result<Compiler, Diagnostics> {
        if self.language == SOURCE_HLSL
            || self.language == SOURCE_NONE && self.messages.has(Messages::READ_HLSL)
        {
            return Err(error("spirant compiles only GLSL, not HLSL"));
        }

        // Callers whose shaders all have `#version` give any number as the default.
        let default = version(self.default_version, self.default_profile);
        compiler = compiler.default_version(default.clone().unwrap_or(GlslVersion::ES_100));
        if overriding_version != 0 {
            compiler = compiler.force_version(version(overriding_version, self.default_profile)?);
        } else if self.forces_default_version {
            compiler = compiler.force_version(default?);
        }

        limits.apply_to(&mut compiler);
        let target = self.target()?;
        Ok(self
            .define_client_macros(compiler, target)
            .target(target)
            .always_include(false)
            .relaxed_errors(self.messages.has(Messages::RELAXED_ERRORS))
            .ignore_warnings(self.messages.has(Messages::SUPPRESS_WARNINGS))
            .hlsl_offsets(self.messages.has(Messages::HLSL_OFFSETS)))
    }

    /// Either the environment or the message flags may ask for SPIR-V and for Vulkan.
    pub fn target(&self) -> Result<Option<TargetEnv>, Diagnostics> {
        let names_version = self.target_language == TARGET_SPV;
        let is_spirv = names_version || self.messages.has(Messages::SPV_RULES);
        let is_vulkan = self.client == CLIENT_VULKAN
            || self.messages.has(Messages::VULKAN_RULES)
            || is_spirv && self.client == CLIENT_NONE && self.input_client == CLIENT_VULKAN;

        let api = match (is_vulkan, is_spirv) {
            (true, _) => self.vulkan(),
            (false, true) => TargetEnv::OPENGL_4_5,
            (false, false) => return Ok(None),
        };
        let version = if names_version { Version(self.target_version) } else { Version::V1_0 };
        if !TargetEnv::ALL.iter().any(|known| known.version == version) {
            return Err(error(format!("{:#x} is no version of SPIR-V", version.0)));
        }
        Ok(Some(api.with_version(version)))
    }

    /// The latest Vulkan that is no later than the client's.
    fn vulkan(&self) -> TargetEnv {
        // The number is packed as Vulkan's own are.
        let packed = if self.client == CLIENT_VULKAN { self.client_version } else { 0 };
        let wanted = ((packed >> 22) as u8, (packed >> 12) as u8);
        let fits = |known: &&TargetEnv| match known.client {
            Client::Vulkan(major, minor) => (major, minor) <= wanted,
            _ => false,
        };
        TargetEnv::ALL.iter().rfind(fits).copied().unwrap_or(TargetEnv::VULKAN_1_0)
    }

    /// In glslang the input's dialect and the flags define these macros, and the client does not.
    /// Shaders test them, so they must be the same here.
    fn define_client_macros(&self, mut compiler: Compiler, target: Option<TargetEnv>) -> Compiler {
        let vulkan_rules = self.messages.has(Messages::VULKAN_RULES);
        let opengl_rules = self.messages.has(Messages::SPV_RULES) && !vulkan_rules;
        let is_opengl = target.map(TargetEnv::is_opengl);

        for (name, client, by_flags, by_target) in [
            ("VULKAN", CLIENT_VULKAN, vulkan_rules, is_opengl == Some(false)),
            ("GL_SPIRV", CLIENT_OPENGL, opengl_rules, is_opengl == Some(true)),
        ] {
            let wanted = if self.input_client == client {
                Some(self.input_version).filter(|&version| version > 0)
            } else {
                by_flags.then_some(DIALECT_VERSION)
            };
            if wanted != by_target.then_some(DIALECT_VERSION) {
                compiler = compiler.undefine(name);
                if let Some(version) = wanted {
                    compiler = compiler.define(name, version);
                }
            }
        }
        compiler
    }
}

/// As in glslang, the number decides where the profile does not suit it.
fn version(number: c_int, profile: c_uint) -> Result<GlslVersion, Diagnostics> {
    let profile = match number {
        300 | 310 | 320 => Some("es"),
        150.. if profile == PROFILE_COMPATIBILITY => Some("compatibility"),
        _ => None,
    };
    GlslVersion::new(number.max(0) as u64, profile).map_err(error)
}
