//! What a command line of glslang asks for.

use std::path::PathBuf;

use spirant::glsl::{GlslVersion, Names, ReflectionOptions};
use spirant::spirv::Version;
use spirant::{Compiler, FileIncluder, Stage, TargetEnv};

use crate::error::Error;
use crate::flags::Configure;

#[derive(Default)]
pub struct Arguments {
    pub compiler: Compiler,
    pub includer: FileIncluder,
    pub stage: Option<Stage>,
    pub reads_stdin: bool,
    pub limit_files: Vec<PathBuf>,

    // These depend on each other, so the compiler learns of them only in `settle`.
    pub target: Option<TargetEnv>,
    pub spirv_version: Option<Version>,
    pub asks_to_link: bool,
    pub skips_validation: bool,
    pub queries: bool,
    pub reflection: ReflectionOptions,

    // What is written.
    pub output: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
    pub preprocesses: bool,
    pub as_numbers: bool,
    pub variable_name: Option<String>,
    pub disassembles: bool,

    // What is said.
    pub is_quiet: bool,
    pub is_silent: bool,
    pub shows_columns: bool,
    pub shows_absolute_paths: bool,
    pub shows_version: bool,
    /// Why a flag cannot be honoured, which matters only if there is something to compile.
    pub refusal: Option<Error>,
}

impl Configure for Arguments {
    fn compiler_mut(&mut self) -> &mut Compiler {
        &mut self.compiler
    }
}

impl Arguments {
    /// The defaults of glslang, where they differ from the library's.
    pub fn new() -> Self {
        let compiler = Compiler::new()
            .names(Names::All)
            .always_include(false)
            .default_version(GlslVersion::ES_100);
        let includer = FileIncluder::new().look_beside_outer_files();
        Self { compiler, includer, ..Self::default() }
    }

    /// Of Vulkan and OpenGL the last counts. A version that `--target-env` gave the same API stays.
    pub fn set_api(&mut self, target: TargetEnv) {
        if self.target.is_none_or(|earlier| earlier.is_opengl() != target.is_opengl()) {
            self.target = Some(target);
        }
    }

    /// Whether the files are one program. Generating code implies it.
    pub fn links(&self) -> bool {
        self.asks_to_link || self.target.is_some()
    }

    /// The first of the flags' contradictions, if they have any.
    pub fn contradiction(&self) -> Option<&'static str> {
        if self.target.is_none() && self.spirv_version.is_some() {
            Some("a version of SPIR-V needs `-V` or `-G` too")
        } else if self.target.is_none() && self.output.is_some() {
            Some("`-o` needs `-V` or `-G`, without which there is no output")
        } else if self.preprocesses && self.asks_to_link {
            Some("`-E` cannot be used with `-l`")
        } else if self.reads_stdin && self.stage.is_none() {
            Some("`--stdin` needs `-S` to give the stage")
        } else if self.queries && !self.links() {
            Some("`-q` needs `-l`, `-V` or `-G`")
        } else {
            None
        }
    }

    /// Tells the compiler what is known only after the last flag.
    pub fn settle(&mut self) {
        let with_version =
            |target: TargetEnv| target.with_version(self.spirv_version.unwrap_or(target.version));
        let mut compiler = std::mem::take(&mut self.compiler);
        compiler = compiler.target(self.target.map(with_version)).link(self.links());
        if self.skips_validation {
            compiler = compiler.skip_validation();
        }
        if self.queries {
            compiler = compiler.reflection(self.reflection);
        }
        self.compiler = compiler;
    }
}
