//! The flags of glslc.

use spirant::glsl::ResourceKind::{Image, Sampler, StorageBlock, Texture, UniformBlock};
use spirant::glsl::{DebugInfo, Format, Optimization, Version, Warnings, name_from_path};
use spirant::spirv::{self, TargetEnv};

use super::arguments::{Arguments, Encoding, Language, Product};
use crate::error::{Error, Result};
use crate::flags::{self, Flag, Syntax, Value};
use crate::glsl_flags::{self, shift};
use crate::resource_limits::{self, UnknownName};

/// The first line is what scripts search for the version of shaderc.
const VERSION: &str = concat!(
    "shaderc v2026.3 compatible\nspirant ",
    env!("CARGO_PKG_VERSION"),
    "\n\nTarget: SPIR-V 1.0\n"
);

fn target_env(arguments: &mut Arguments, value: Value) -> Result<()> {
    let target =
        value.parse("vulkan, vulkan1.0 to vulkan1.4, opengl or opengl4.5", |name| match name {
            "vulkan" => TargetEnv::parse("vulkan1.0"),
            "opengl" | "opengl4.5" => TargetEnv::parse("opengl4.5"),
            name => TargetEnv::parse(name).filter(|target| target.is_vulkan()),
        })?;
    arguments.compiler.set_target(target);
    Ok(())
}

/// glslc also takes the file of `-flimit-file` with nothing before it.
pub fn respell(word: &str) -> Option<String> {
    word.strip_prefix("-flimit-file").map(|path| format!("-flimit-file={path}"))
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
        Flag::switch("--keep-names", "Keep the names of the interface when optimizing", |it| it.keeps_names = true),
        Flag::switch("--skip-validation", "Do not validate the modules", |it| it.compiler.options.validate = false),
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
            let target = name_from_path(value.raw.as_ref());
            if target.contains(char::is_control) {
                return Err(value.invalid("no control characters"));
            }
            it.depfile_target = Some(target);
            Ok(())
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
            let read = |name: &str| match name {
                "glsl" => Some(Language::Glsl),
                name => (name == "hlsl").then_some(Language::Hlsl),
            };
            value.parse("glsl", read).map(|language| it.language = Some(language))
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
            shift(&mut it.compiler, values, Some(Image))
        }),
        Flag::values("-fsampler-binding-base [STAGE] BASE", "Shift the bindings of samplers", |it, values| {
            shift(&mut it.compiler, values, Some(Sampler))
        }),
        Flag::values("-ftexture-binding-base [STAGE] BASE", "Shift the bindings of textures", |it, values| {
            shift(&mut it.compiler, values, Some(Texture))
        }),
        Flag::values("-fubo-binding-base, -fcbuffer-binding-base [STAGE] BASE", "Shift the bindings of uniform blocks", |it, values| {
            shift(&mut it.compiler, values, Some(UniformBlock))
        }),
        Flag::values("-fssbo-binding-base [STAGE] BASE", "Shift the bindings of storage blocks", |it, values| {
            shift(&mut it.compiler, values, Some(StorageBlock))
        }),
        Flag::values("-fuav-binding-base [STAGE] BASE", "", |it, values| {
            shift(&mut it.compiler, values, None)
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
            resource_limits::read_text(&mut it.compiler, value.text()?)
        }),
        Flag::value("-flimit-file FILE", "Set resource limits from a file", |it, value| {
            let path = value.path();
            resource_limits::read_file(&mut it.compiler, &path, UnknownName::Error).map(|()| it.limit_files.push(path))
        }),
        Flag::values("--show-limits", "Print the resource limits", |it, _| {
            flags::finish_with(&resource_limits::text(&it.compiler))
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
        // The optimizer never runs out of ids before the limit of SPIR-V.
        Flag::value("-fmax-id-bound=BOUND", "", |_, value| glsl_flags::c_number(&value).map(drop)),
        // These have no effect on GLSL in glslc either.
        Flag::switch("-fhlsl-16bit-types, -fhlsl_functionality1, -fhlsl-functionality1", "", |_| {}),
        Flag::switch("-fhlsl-iomap", "", |it| it.asks_for_hlsl = Some("`-fhlsl-iomap`".into())),
    ],
};
