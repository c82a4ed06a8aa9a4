//! What a command line of glslc asks for.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use spirant::glsl::{DebugInfo, Format, Names, Optimization};
use spirant::spirv::{self, TargetEnv};
use spirant::{Compiler, FileIncluder, Stage};

use super::syntax::{SYNTAX, respell};
use crate::error::Result;
use crate::glsl_flags::{has_extension, no_hlsl};

/// What is made of each input. Of several that are asked for, the last in this order wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Product {
    /// The one module `a.spv`.
    Program,
    Module,
    Assembly,
    Preprocessed,
    Dependencies,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Binary,
    Initializer,
    Numbers,
}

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
    pub product: Product,
    pub encoding: Option<Encoding>,
    pub output: Option<PathBuf>,
    pub writes_depfile: bool,
    pub depfile: Option<PathBuf>,
    pub depfile_target: Option<String>,
    pub format: Format,
    pub jobs_file: Option<PathBuf>,
    pub threads: Option<NonZeroUsize>,
    pub watch: bool,
    pub limit_files: Vec<PathBuf>,
    pub keeps_names: bool,
    /// For the inputs that follow.
    pub stage: Option<Stage>,
    pub language: Option<Language>,
    /// The flag or file, if any, that only a compiler of HLSL could honour.
    pub asks_for_hlsl: Option<String>,
    pub spirv_version: Option<spirv::Version>,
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

    /// Applies a command line on top of what is there.
    pub fn parse(&mut self, arguments: lexopt::Parser) -> Result<()> {
        SYNTAX.parse_in_order(arguments, self, respell, Self::add_input)?;
        if let Some(version) = self.spirv_version {
            self.compiler.set_target(TargetEnv { version, ..self.compiler.target });
        }
        let compiler = &mut self.compiler;
        let loses_names = compiler.optimization != Optimization::None
            && compiler.options.debug_info == DebugInfo::None;
        compiler.names =
            if self.keeps_names && loses_names { Names::Interface } else { Names::UnlessOptimized };
        Ok(())
    }

    fn add_input(&mut self, path: PathBuf) {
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

    /// Refuses flags that contradict each other or the number of inputs.
    pub fn check(&self) -> Result<()> {
        if let Some(what) = &self.asks_for_hlsl {
            return Err(no_hlsl(what));
        }
        let several = self.inputs.len() > 1;
        let names_rule = self.depfile.is_some() || self.depfile_target.is_some();
        let lists_dependencies = self.product == Product::Dependencies;
        let fault = if self.inputs.is_empty() {
            "no input files"
        } else if several && self.product == Product::Program {
            "several files need `-c`, or `spirant glslang` to link them"
        } else if several && self.output.is_some() && self.product < Product::Preprocessed {
            "`-o` cannot name the outputs of several files"
        } else if several && names_rule {
            "`-MF` and `-MT` cannot be used with several files"
        } else if names_rule && !self.writes_depfile && !lists_dependencies {
            "`-MF` and `-MT` need `-M` or `-MD`"
        } else if self.writes_depfile && lists_dependencies {
            "`-M` and `-MD` cannot be used together"
        } else if self.depfile.as_ref().is_some_and(|depfile| Some(depfile) == self.output.as_ref())
        {
            "the depfile cannot also be the output"
        } else if self.encoding.is_some() && self.product > Product::Module {
            "`-mfmt` cannot be used with `-S`, `-E` or `-M`"
        } else {
            return Ok(());
        };
        Err(SYNTAX.error(fault))
    }

    pub fn ask_for(&mut self, product: Product) {
        self.product = self.product.max(product);
    }
}
