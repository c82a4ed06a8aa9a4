//! What a command line of glslang asks for.

use std::path::PathBuf;

use spirant::glsl::{Client, Names, ReflectionOptions, Version};
use spirant::spirv::{self, TargetEnv};
use spirant::{Compiler, FileIncluder, Stage};

use super::syntax::{SYNTAX, respell};
use crate::error::{Error, Result};
use crate::glsl_flags::{self, no_hlsl};
use crate::resource_limits::{self, UnknownName};

#[derive(Default)]
pub struct Arguments {
    pub compiler: Compiler,
    pub includer: FileIncluder,
    pub stage: Option<Stage>,
    pub output: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
    pub reads_stdin: bool,
    pub preprocesses: bool,
    pub as_numbers: bool,
    pub variable_name: Option<String>,
    pub disassembles: bool,
    pub is_quiet: bool,
    pub is_silent: bool,
    pub shows_columns: bool,
    pub shows_absolute_paths: bool,
    pub shows_version: bool,
    pub links: bool,
    pub queries: bool,
    pub reflection: ReflectionOptions,
    pub defaults_to_desktop: bool,
    pub target: Option<TargetEnv>,
    pub spirv_version: Option<spirv::Version>,
    pub limit_files: Vec<PathBuf>,
    /// Why a flag cannot be honoured, which matters only if there is something to compile.
    pub refusal: Option<Error>,
}

pub const VULKAN: spirv::Client = spirv::Client::Vulkan(1, 0);
pub const OPENGL: spirv::Client = spirv::Client::OpenGl(4, 5);

/// The lines before the last are glslang's, which scripts search for its version.
pub const VERSION: &str = concat!(
    "Glslang Version: 11:16.6.0\n\
    ESSL Version: OpenGL ES GLSL 3.20 glslang Khronos. 16.6.0\n\
    GLSL Version: 4.60 glslang Khronos. 16.6.0\n\
    SPIR-V Version 0x00010600, Revision 1\n\
    GLSL.std.450 Version 100, Revision 1\n\
    Khronos Tool ID 0\n\
    SPIR-V Generator Version 0\n\
    GL_KHR_vulkan_glsl version 100\n\
    ARB_GL_gl_spirv version 100\n\
    This is spirant ",
    env!("CARGO_PKG_VERSION"),
    ", which is compatible with the versions above\n"
);

impl Arguments {
    /// Gives the arguments and the paths of the sources.
    pub fn parse(command_line: lexopt::Parser) -> Result<(Self, Vec<PathBuf>)> {
        let mut this =
            Self { includer: FileIncluder::new().look_beside_outer_files(), ..Self::default() };
        this.compiler.names = Names::All;
        let mut paths = Vec::new();
        SYNTAX.parse_in_order(command_line, &mut this, respell, |_, path| paths.push(path))?;

        // Builds ask whether a flag is known by putting `--version` beside it.
        if this.shows_version && paths.is_empty() && (!this.reads_stdin || this.stage.is_none()) {
            return Ok((this, paths));
        }
        if let Some(refusal) = this.refusal {
            return Err(refusal);
        }

        for path in paths.extract_if(.., |path| glsl_flags::has_extension(path, "conf")) {
            resource_limits::read_file(&mut this.compiler, &path, UnknownName::Warning)?;
            this.limit_files.push(path);
        }
        if let Some(path) = paths.iter().find(|path| glsl_flags::has_extension(path, "hlsl")) {
            return Err(no_hlsl(&format!("the name {}", path.display())));
        }
        this.settle_options().map_err(|fault| SYNTAX.error(fault))?;
        if this.reads_stdin {
            paths = vec!["-".into()];
        }
        Ok((this, paths))
    }

    /// Of Vulkan and OpenGL the last counts. A version that `--target-env` gave the same API stays.
    pub fn set_client(&mut self, client: spirv::Client) {
        let target = TargetEnv { client, version: spirv::Version::V1_0 };
        if self.target.is_none_or(|earlier| earlier.is_opengl() != target.is_opengl()) {
            self.target = Some(target);
        }
    }

    pub fn generates_code(&self) -> bool {
        self.compiler.options.client != Client::None && !self.preprocesses
    }

    fn settle_options(&mut self) -> std::result::Result<(), &'static str> {
        match self.target {
            Some(target) => {
                self.compiler.set_target(TargetEnv {
                    version: self.spirv_version.unwrap_or(target.version),
                    ..target
                });
            }
            None if self.spirv_version.is_some() => {
                return Err("a version of SPIR-V needs `-V` or `-G` too");
            }
            None if self.output.is_some() => {
                return Err("`-o` needs `-V` or `-G`, without which there is no output");
            }
            None => self.compiler.options.client = Client::None,
        }

        if self.preprocesses && self.links {
            return Err("`-E` cannot be used with `-l`");
        }
        if self.reads_stdin && self.stage.is_none() {
            return Err("`--stdin` needs `-S` to give the stage");
        }

        let options = &mut self.compiler.options;
        options.link = self.links || options.client != Client::None;
        if self.queries && !options.link {
            return Err("`-q` needs `-l`, `-V` or `-G`");
        }
        options.reflection = self.queries.then_some(self.reflection);
        options.always_include = false;
        options.default_version =
            if self.defaults_to_desktop { Version::DESKTOP_110 } else { Version::ES_100 };
        Ok(())
    }
}
