//! What a command line of glslc asks for.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use spirant::glsl::{DebugInfo, Format, Names, Optimization};
use spirant::spirv::Version;
use spirant::{Compiler, FileIncluder, Stage, TargetEnv};

use crate::flags::Configure;
use crate::paths::has_extension;

/// What is made of each input. Of several that are asked for, the last in this order wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Product {
    /// The one module `a.spv`.
    Program,
    /// `-c`
    Module,
    /// `-S`
    Assembly,
    /// `-E`
    Preprocessed,
    /// `-M`
    Dependencies,
}

/// How a module is written, by `-mfmt`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Binary,
    Initializer,
    Numbers,
    /// `--wgsl`
    Wgsl,
}

/// The value of `-x`.
#[derive(Clone, Copy)]
pub enum Language {
    Glsl,
    Hlsl,
}

#[derive(Clone)]
pub struct Input {
    pub path: PathBuf,
    pub stage: Option<Stage>,
}

#[derive(Clone)]
pub struct Arguments {
    pub compiler: Compiler,
    pub includer: FileIncluder,
    pub inputs: Vec<Input>,

    // What is written.
    pub product: Product,
    pub encoding: Option<Encoding>,
    pub output: Option<PathBuf>,
    pub writes_depfile: bool,
    pub depfile: Option<PathBuf>,
    pub depfile_target: Option<String>,
    pub format: Format,

    // How the jobs are run.
    pub jobs_file: Option<PathBuf>,
    pub threads: Option<NonZeroUsize>,
    pub watch: bool,

    // What `settle` and the later inputs need to know.
    pub limit_files: Vec<PathBuf>,
    pub keeps_names: bool,
    /// The stage of the inputs that follow.
    pub stage: Option<Stage>,
    /// The language of the inputs that follow.
    pub language: Option<Language>,
    /// The flag or file, if any, that only a compiler of HLSL could honour.
    pub asks_for_hlsl: Option<String>,
    pub spirv_version: Option<Version>,
}

impl Configure for Arguments {
    fn compiler_mut(&mut self) -> &mut Compiler {
        &mut self.compiler
    }
}

impl Arguments {
    pub fn new(format: Format) -> Self {
        Self {
            compiler: Compiler::with_shaderc_limits(),
            includer: FileIncluder::new(),
            inputs: Vec::new(),
            product: Product::Program,
            encoding: None,
            output: None,
            writes_depfile: false,
            depfile: None,
            depfile_target: None,
            format,
            jobs_file: None,
            threads: None,
            watch: false,
            limit_files: Vec::new(),
            keeps_names: false,
            stage: None,
            language: None,
            asks_for_hlsl: None,
            spirv_version: None,
        }
    }

    /// Tells the compiler what depends on several flags, in whatever order they came.
    pub fn settle(&mut self) {
        let mut target = self.compiler.get_target();
        if self.encoding == Some(Encoding::Wgsl) {
            target = Some(TargetEnv::WEBGPU);
        }
        if let (Some(target), Some(version)) = (&mut target, self.spirv_version) {
            target.version = version;
        }

        // `--keep-names` must not take names away from a module that would keep them all.
        let loses_names = self.compiler.get_optimization() != Optimization::None
            && self.compiler.get_debug_info() == DebugInfo::None;
        let names =
            if self.keeps_names && loses_names { Names::Interface } else { Names::UnlessOptimized };
        self.configure(|compiler| compiler.target(target).names(names));
    }

    pub fn add_input(&mut self, path: PathBuf) {
        match self.language {
            Some(Language::Hlsl) => self.asks_for_hlsl = Some("`-x hlsl`".into()),
            None if has_extension(&path, "hlsl") => {
                self.asks_for_hlsl = Some(format!("the name {}", path.display()))
            }
            _ => {}
        }
        self.inputs.push(Input { path, stage: self.stage });
    }

    /// The files that the flags have been read from.
    pub fn setting_files(&self) -> impl Iterator<Item = &Path> {
        self.jobs_file.iter().chain(&self.limit_files).map(PathBuf::as_path)
    }

    /// How the flags contradict each other or the number of inputs, if they do.
    pub fn contradiction(&self) -> Option<&'static str> {
        let several = self.inputs.len() > 1;
        let names_rule = self.depfile.is_some() || self.depfile_target.is_some();
        let lists_dependencies = self.product == Product::Dependencies;

        if self.inputs.is_empty() {
            Some("no input files")
        } else if several && self.product == Product::Program {
            Some("several files need `-c`, or `spirant glslang` to link them")
        } else if several && self.output.is_some() && self.product < Product::Preprocessed {
            Some("`-o` cannot name the outputs of several files")
        } else if several && names_rule {
            Some("`-MF` and `-MT` cannot be used with several files")
        } else if names_rule && !self.writes_depfile && !lists_dependencies {
            Some("`-MF` and `-MT` need `-M` or `-MD`")
        } else if self.writes_depfile && lists_dependencies {
            Some("`-M` and `-MD` cannot be used together")
        } else if self.depfile.is_some() && self.depfile == self.output {
            Some("the depfile cannot also be the output")
        } else if self.encoding == Some(Encoding::Wgsl) && !cfg!(feature = "wgsl") {
            Some("`--wgsl` needs a spirant that was built with `--features wgsl`")
        } else if self.encoding.is_some() && self.product > Product::Module {
            Some("`-mfmt` and `--wgsl` cannot be used with `-S`, `-E` or `-M`")
        } else {
            None
        }
    }

    pub fn ask_for(&mut self, product: Product) {
        self.product = self.product.max(product);
    }
}
