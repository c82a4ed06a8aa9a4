//! The command line of glslc.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use spirant::glsl::ResourceKind::{Image, Sampler, StorageBlock, Texture, UniformBlock};
use spirant::glsl::{DebugInfo, Format, Optimization, Version, Warnings};
use spirant::spirv::{self, TargetEnv};
use spirant::{Compiler, FileIncluder, Stage};

use crate::error::{Error, Result};
use crate::flags::{self, Flag, Syntax, Value};
use crate::glsl_flags::{self, no_hlsl, refuse_hlsl_flag, shift};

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
    /// For the inputs that follow.
    stage: Option<Stage>,
    says_glsl: bool,
    spirv_version: Option<spirv::Version>,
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
            stage: None,
            says_glsl: false,
            spirv_version: None,
        }
    }

    /// Applies a command line on top of what is there.
    pub fn parse(&mut self, arguments: lexopt::Parser) -> Result<()> {
        let mut hlsl = None;
        SYNTAX.parse_in_order(arguments, self, |this, path| {
            if !this.says_glsl && glsl_flags::has_extension(&path, "hlsl") {
                hlsl = Some(no_hlsl(&format!("the name {}", path.display())));
            }
            this.inputs.push(Input { path, stage: this.stage });
        })?;
        if let Some(version) = self.spirv_version {
            self.compiler.set_target(TargetEnv { version, ..self.compiler.target });
        }
        hlsl.map_or(Ok(()), Err)
    }

    /// Refuses flags that contradict each other or the number of inputs.
    pub fn check(&self) -> Result<()> {
        let (several, names_rule) = (self.inputs.len() > 1, self.depfile.is_some() || self.depfile_target.is_some());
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
        } else if self.depfile.as_ref().is_some_and(|depfile| Some(depfile) == self.output.as_ref()) {
            "the depfile cannot also be the output"
        } else if self.encoding.is_some() && self.product > Product::Module {
            "`-mfmt` cannot be used with `-S`, `-E` or `-M`"
        } else {
            return Ok(());
        };
        Err(SYNTAX.error(fault))
    }

    fn ask_for(&mut self, product: Product) {
        self.product = self.product.max(product);
    }
}

/// The first line is what scripts search for the version of shaderc.
const VERSION: &str =
    concat!("shaderc v2026.3 compatible\nspirant ", env!("CARGO_PKG_VERSION"), "\n\nTarget: SPIR-V 1.0\n");

fn target_env(arguments: &mut Arguments, value: Value) -> Result<()> {
    let target = value.parse("vulkan, vulkan1.0 to vulkan1.4, opengl or opengl4.5", |name| match name {
        "vulkan" => TargetEnv::parse("vulkan1.0"),
        "opengl" | "opengl4.5" => TargetEnv::parse("opengl4.5"),
        name => TargetEnv::parse(name).filter(|target| target.is_vulkan()),
    })?;
    arguments.compiler.set_target(target);
    Ok(())
}

#[rustfmt::skip]
pub const SYNTAX: Syntax<Arguments> = Syntax {
    usage: "compile [OPTIONS] FILE...",
    about: "Compiles GLSL to SPIR-V, with the arguments of glslc. `-` is standard input, and a .spvasm file is assembled.",
    flags: &[
        Flag::value("-D NAME[=VALUE]", "Define a macro", |it, value| glsl_flags::define(&mut it.compiler, &value)),
        Flag::value("-I DIR", "Search this folder for includes", |it, value| {
            it.includer = std::mem::take(&mut it.includer).search(value.path());
            Ok(())
        }),
        Flag::value("-o FILE", "Write here, `-` for standard output [default: a.spv]", |it, value| {
            it.output = Some(value.path());
            Ok(())
        }),
        Flag::value("-fshader-stage=STAGE", "The stage of the files that follow, such as frag or compute", |it, value| {
            glsl_flags::stage(&value).map(|stage| it.stage = Some(stage))
        }),
        Flag::value("--target-env=ENV", "vulkan1.0 [default] to vulkan1.4, or opengl", target_env),
        Flag::value("--target-spv=VERSION", "spv1.0 to spv1.6 [default: the environment's]", |it, value| {
            let read = |name: &str| TargetEnv::parse(name).filter(|env| env.client == spirv::Client::Universal);
            value.parse("spv1.0 to spv1.6", read).map(|env| it.spirv_version = Some(env.version))
        }),
        Flag::switch("-O", "Optimize for speed", |it| it.compiler.optimization = Optimization::Performance),
        Flag::switch("-Os", "Optimize for size", |it| it.compiler.optimization = Optimization::Size),
        Flag::switch("-O0", "Do not optimize [default]", |it| it.compiler.optimization = Optimization::None),
        Flag::switch("-c", "Write NAME.spv for each file", |it| it.ask_for(Product::Module)),
        Flag::switch("-S", "Write assembly text, to NAME.spvasm", |it| it.ask_for(Product::Assembly)),
        Flag::switch("-E", "Print the preprocessed source", |it| it.ask_for(Product::Preprocessed)),
        Flag::switch("-g", "Add the source and its lines", |it| it.compiler.options.debug_info = DebugInfo::Lines),
        Flag::switch("-gV", "Add functions, scopes, variables and lines for a debugger", |it| {
            it.compiler.options.debug_info = DebugInfo::Variables;
        }),
        Flag::switch("-gVS", "The same with the source", |it| {
            it.compiler.options.debug_info = DebugInfo::VariablesAndSource;
        }),
        Flag::value("-std=VERSION", "Override #version, such as 450 or 310es", |it, value| {
            Version::parse(value.text()?).map(|it_is| it.compiler.options.forced_version = Some(it_is)).map_err(Error::new)
        }),
        Flag::switch("-w", "Print no warnings", |it| it.compiler.warnings = Warnings::Ignore),
        Flag::switch("-Werror", "Make warnings errors", |it| it.compiler.deny_warnings()),
        Flag::value("--diagnostics=FORM", "human, short (one line each) or json (one object a line)", |it, value| {
            let read = |name: &str| match name {
                "human" => Some(Format::Colored),
                "short" => Some(Format::Short),
                name => (name == "json").then_some(Format::Json),
            };
            value.parse("human, short or json", read).map(|format| it.format = format)
        }),
        Flag::switch("-M, -MM", "Print a Make rule, and do not compile", |it| it.ask_for(Product::Dependencies)),
        Flag::switch("-MD", "Compile, and write a Make rule to OUTPUT.d", |it| it.writes_depfile = true),
        Flag::value("-MF FILE", "Write the rule here", |it, value| {
            it.depfile = Some(value.path());
            Ok(())
        }),
        Flag::value("-MT TARGET", "The target of the rule, written as it is", |it, value| {
            let read = |target: &str| (!target.contains(char::is_control)).then(|| target.to_owned());
            value.parse("no control characters", read).map(|target| it.depfile_target = Some(target))
        }),
        Flag::value("-mfmt=FORMAT", "bin [default], c (an initializer list) or num (numbers with commas)", |it, value| {
            let read = |name: &str| match name {
                "bin" => Some(Encoding::Binary),
                "c" => Some(Encoding::Initializer),
                name => (name == "num").then_some(Encoding::Numbers),
            };
            value.parse("bin, c or num", read).map(|encoding| it.encoding = Some(encoding))
        }),
        Flag::value("-x LANGUAGE", "The files that follow are glsl, whatever their names", |it, value| {
            if value.raw == "hlsl" {
                return Err(no_hlsl("`-x hlsl`"));
            }
            value.parse("glsl", |name| (name == "glsl").then_some(())).map(|()| it.says_glsl = true)
        }),
        Flag::value("-fentry-point=NAME", "Ignored for GLSL, as in glslc", |_, _| Ok(())),
        Flag::switch("-fauto-bind-uniforms", "Give a binding to each resource without one", |it| {
            it.compiler.options.auto_bindings = true;
        }),
        Flag::switch("-fauto-map-locations", "Give a location to each variable without one", |it| {
            it.compiler.options.auto_locations = true;
        }),
        Flag::switch("-fpreserve-bindings", "Keep unused resources when optimizing", |it| {
            it.compiler.preserve_bindings = true;
        }),
        Flag::switch("-fauto-combined-image-sampler", "Remove samplers, and make textures combined ones", |it| {
            it.compiler.options.combine_samplers = true;
        }),
        Flag::values("-fimage-binding-base [STAGE] BASE", "Shift the bindings of images", |it, values| {
            shift(&mut it.compiler, values, Some(Image), false)
        }),
        Flag::values("-fsampler-binding-base [STAGE] BASE", "Shift the bindings of samplers", |it, values| {
            shift(&mut it.compiler, values, Some(Sampler), false)
        }),
        Flag::values("-ftexture-binding-base [STAGE] BASE", "Shift the bindings of textures", |it, values| {
            shift(&mut it.compiler, values, Some(Texture), false)
        }),
        Flag::values("-fubo-binding-base, -fcbuffer-binding-base [STAGE] BASE", "Shift the bindings of uniform blocks", |it, values| {
            shift(&mut it.compiler, values, Some(UniformBlock), false)
        }),
        Flag::values("-fssbo-binding-base [STAGE] BASE", "Shift the bindings of storage blocks", |it, values| {
            shift(&mut it.compiler, values, Some(StorageBlock), false)
        }),
        Flag::values("-fuav-binding-base [STAGE] BASE", "", |it, values| {
            shift(&mut it.compiler, values, None, false)
        }),
        Flag::values("-fresource-set-binding", "", |it, values| glsl_flags::resource_sets(&mut it.compiler, values)),
        Flag::switch("-fhlsl-offsets", "Pack vectors in blocks as HLSL does", |it| {
            it.compiler.options.hlsl_offsets = true;
        }),
        Flag::switch("-finvert-y", "Negate gl_Position.y", |it| it.compiler.options.invert_y = true),
        Flag::switch("-fnan-clamp", "Make min, max and clamp prefer numbers to NaN", |it| {
            it.compiler.options.nan_clamp = true;
        }),
        Flag::value("-flimit=SETTINGS", "Set resource limits: \"NAME VALUE ...\"", |it, value| {
            glsl_flags::set_limits(&mut it.compiler, value.text()?).map_err(Error::new)
        }),
        Flag::value("-flimit-file FILE", "Set resource limits from a file", |it, value| {
            glsl_flags::read_limits(&mut it.compiler, &value.path())
        }),
        Flag::values("--show-limits", "Print the resource limits", |it, _| {
            flags::finish_with(&glsl_flags::limits_text(&it.compiler))
        }),
        Flag::value("--jobs-file FILE", "Run each line of FILE as a command line, after the other flags", |it, value| {
            it.jobs_file = Some(value.path());
            Ok(())
        }),
        Flag::value("-j, --jobs COUNT", "Compile this many files at once [default: one for each core]", |it, value| {
            value.parse("a positive number", |count| count.parse().ok()).map(|count| it.threads = Some(count))
        }),
        Flag::switch("--watch", "Keep running, and compile again what a change touches", |it| it.watch = true),
        Flag::values("--version", "Print the version", |_, _| flags::finish_with(VERSION)),
        Flag::values("-fhlsl-16bit-types, -fhlsl_functionality1, -fhlsl-functionality1, -fhlsl-iomap", "", refuse_hlsl_flag),
    ],
};
