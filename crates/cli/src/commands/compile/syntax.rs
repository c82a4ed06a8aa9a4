//! The flags of glslc.

use spirant::TargetEnv;
use spirant::glsl::ResourceKind::{Image, Sampler, StorageBlock, Texture, UniformBlock};
use spirant::glsl::{Code, DebugInfo, Optimization, name_from_path};
use spirant::spirv::Client;

use super::arguments::{Arguments, Encoding, Language, Product};
use crate::error::Result;
use crate::flags::{self, Configure, Flag, Syntax, Value};
use crate::glsl_flags::{self, shift};
use crate::resource_limits::{self, UnknownName};

/// The first line is what scripts search for the version of shaderc.
const VERSION: &str = concat!(
    "shaderc v2026.3 compatible\nspirant ",
    env!("CARGO_PKG_VERSION"),
    "\n\nTarget: SPIR-V 1.0\n"
);

#[rustfmt::skip]
pub static SYNTAX: Syntax<Arguments> = Syntax {
    usage: "compile [OPTIONS] FILE...",
    example: "compile -O --target-env=vulkan1.3 -DSAMPLES=4 blur.frag -o blur.spv",
    about: "Compiles GLSL to SPIR-V, with the arguments of glslc. `-` is standard input, and a \
        .spvasm file is assembled.",
    flags: &[
        Flag::value("-D NAME[=VALUE]", "Define a macro",
            glsl_flags::define),
        Flag::path("-I DIR", "Search this folder for includes",
            |args, folder| args.includer = std::mem::take(&mut args.includer).search(folder)),
        Flag::path("-o FILE", "Write here, `-` for standard output [default: a.spv]",
            |args, path| args.output = Some(path)),
        Flag::value("-fshader-stage=STAGE",
            "The stage of the files that follow, such as frag or compute",
            stage),
        Flag::value("--target-env=ENV", "vulkan1.0 [default] to vulkan1.4, opengl or webgpu",
            target_env),
        Flag::value("--target-spv=VERSION", "spv1.0 to spv1.6 [default: the environment's]",
            target_spirv),
        Flag::setting("-O", "Optimize for speed",
            |compiler| compiler.optimize(Optimization::Performance)),
        Flag::setting("-Os", "Optimize for size",
            |compiler| compiler.optimize(Optimization::Size)),
        Flag::setting("-O0", "Do not optimize [default]",
            |compiler| compiler.optimize(Optimization::None)),
        Flag::switch("--keep-names", "Keep the names of the interface when optimizing",
            |args| args.keeps_names = true),
        Flag::setting("--skip-validation", "Do not validate the modules",
            |compiler| compiler.skip_validation()),
        Flag::switch("-c", "Write NAME.spv for each file",
            |args| args.ask_for(Product::Module)),
        Flag::switch("-S", "Write assembly text, to NAME.spvasm",
            |args| args.ask_for(Product::Assembly)),
        Flag::switch("--wgsl", "Compile for webgpu and write WGSL, to NAME.wgsl",
            |args| {
                args.encoding = Some(Encoding::Wgsl);
                args.ask_for(Product::Module);
            }),
        Flag::switch("-E", "Print the preprocessed source",
            |args| args.ask_for(Product::Preprocessed)),
        Flag::setting("-g", "Add the source and its lines",
            |compiler| compiler.debug_info(DebugInfo::Lines)),
        Flag::setting("-gV", "Add functions, scopes, variables and lines for a debugger",
            |compiler| compiler.debug_info(DebugInfo::Variables)),
        Flag::setting("-gVS", "The same with the source",
            |compiler| compiler.debug_info(DebugInfo::VariablesAndSource)),
        Flag::value("-std=VERSION", "Override #version, such as 450 or 310es",
            glsl_flags::force_version),

        // Messages, dependencies and the form of the output.
        Flag::setting("-w", "Print no warnings",
            |compiler| compiler.ignore_warnings(true)),
        Flag::setting("-Werror", "Make warnings errors",
            |compiler| compiler.deny_warnings(true)),
        Flag::setting("--lint", "Also give the warnings of `spirant check`",
            |compiler| compiler.lints(Code::lints())),
        Flag::value("--diagnostics=FORM",
            "human, short (one line each) or json (one object a line)",
            diagnostics),
        Flag::switch("-M, -MM", "Print a Make rule, and do not compile",
            |args| args.ask_for(Product::Dependencies)),
        Flag::switch("-MD", "Compile, and write a Make rule to OUTPUT.d",
            |args| args.writes_depfile = true),
        Flag::path("-MF FILE", "Write the rule here",
            |args, path| args.depfile = Some(path)),
        Flag::value("-MT TARGET", "The target of the rule, written as it is",
            depfile_target),
        Flag::value("-mfmt=FORMAT",
            "bin [default], c (an initializer list) or num (numbers with commas)",
            encoding),
        Flag::value("-x LANGUAGE", "The files that follow are glsl, whatever their names",
            language),
        Flag::value("-fentry-point=NAME", "Ignored for GLSL, as in glslc",
            |_, _| Ok(())),

        // Where resources go.
        Flag::setting("-fauto-bind-uniforms", "Give a binding to each resource without one",
            |compiler| compiler.auto_bindings(true)),
        Flag::setting("-fauto-map-locations", "Give a location to each variable without one",
            |compiler| compiler.auto_locations(true)),
        Flag::setting("-fpreserve-bindings", "Keep unused resources when optimizing",
            |compiler| compiler.preserve_bindings(true)),
        Flag::setting("-fauto-combined-image-sampler",
            "Remove samplers, and make textures combined ones",
            |compiler| compiler.combine_samplers(true)),
        Flag::values("-fimage-binding-base [STAGE] BASE", "Shift the bindings of images",
            |args, values| shift(args, values, Some(Image))),
        Flag::values("-fsampler-binding-base [STAGE] BASE", "Shift the bindings of samplers",
            |args, values| shift(args, values, Some(Sampler))),
        Flag::values("-ftexture-binding-base [STAGE] BASE", "Shift the bindings of textures",
            |args, values| shift(args, values, Some(Texture))),
        Flag::values("-fubo-binding-base, -fcbuffer-binding-base [STAGE] BASE",
            "Shift the bindings of uniform blocks",
            |args, values| shift(args, values, Some(UniformBlock))),
        Flag::values("-fssbo-binding-base [STAGE] BASE", "Shift the bindings of storage blocks",
            |args, values| shift(args, values, Some(StorageBlock))),
        Flag::values("-fuav-binding-base [STAGE] BASE", "",
            |args, values| shift(args, values, None)),
        Flag::values("-fresource-set-binding", "",
            glsl_flags::resource_sets),
        Flag::setting("-fhlsl-offsets", "Pack vectors in blocks as HLSL does",
            |compiler| compiler.hlsl_offsets(true)),

        // The device.
        Flag::setting("-finvert-y", "Negate gl_Position.y",
            |compiler| compiler.invert_y(true)),
        Flag::setting("-fnan-clamp", "Make min, max and clamp prefer numbers to NaN",
            |compiler| compiler.nan_clamp(true)),
        Flag::value("-flimit=SETTINGS", "Set resource limits: \"NAME VALUE ...\"",
            |args, value| resource_limits::read_text(&mut args.compiler, value.text()?)),
        Flag::value("-flimit-file FILE", "Set resource limits from a file",
            limit_file),
        Flag::values("--show-limits", "Print the resource limits",
            |args, _| flags::finish_with(&args.compiler.limits_text())),

        // Many files at once, which glslc does not have.
        Flag::path("--jobs-file FILE",
            "Run each line of FILE as a command line, after the other flags",
            |args, path| args.jobs_file = Some(path)),
        Flag::value("-j, --jobs COUNT",
            "Compile this many files at once [default: one for each core]",
            threads),
        Flag::switch("--watch", "Keep running, and compile again what a change touches",
            |args| args.watch = true),

        Flag::values("--version", "Print the version",
            |_, _| flags::finish_with(VERSION)),
        // The optimizer never runs out of ids before the limit of SPIR-V.
        Flag::value("-fmax-id-bound=BOUND", "",
            |_, value| glsl_flags::c_number(&value).and(Ok(()))),
        // These have no effect on GLSL in glslc either.
        Flag::switch("-fhlsl-16bit-types, -fhlsl_functionality1, -fhlsl-functionality1", "",
            |_| {}),
        Flag::switch("-fhlsl-iomap", "",
            |args| args.asks_for_hlsl = Some("`-fhlsl-iomap`".into())),
    ],
};

/// Applies a command line on top of what `args` holds.
pub fn parse(args: &mut Arguments, command_line: lexopt::Parser) -> Result<()> {
    SYNTAX.parse_in_order(command_line, args, respell, Arguments::add_input)?;
    args.settle();
    Ok(())
}

/// glslc also takes the file of `-flimit-file` with nothing before it.
fn respell(word: &str) -> Option<String> {
    word.strip_prefix("-flimit-file").map(|path| format!("-flimit-file={path}"))
}

fn stage(args: &mut Arguments, value: Value) -> Result<()> {
    args.stage = Some(glsl_flags::stage(&value)?);
    Ok(())
}

fn target_env(args: &mut Arguments, value: Value) -> Result<()> {
    let target = value.parse(TargetEnv::NAMES_FOR_GLSL, TargetEnv::parse_for_glsl)?;
    args.configure(|compiler| compiler.target(target));
    Ok(())
}

fn target_spirv(args: &mut Arguments, value: Value) -> Result<()> {
    let read = |name: &str| TargetEnv::parse(name).filter(|env| env.client == Client::Universal);
    args.spirv_version = Some(value.parse("spv1.0 to spv1.6", read)?.version);
    Ok(())
}

fn diagnostics(args: &mut Arguments, value: Value) -> Result<()> {
    args.format = glsl_flags::message_format(&value)?;
    Ok(())
}

fn depfile_target(args: &mut Arguments, value: Value) -> Result<()> {
    // The target is not escaped, so a line break in it would start another rule.
    let target = name_from_path(value.raw.as_ref());
    if target.contains(char::is_control) {
        return Err(value.invalid("no control characters"));
    }
    args.depfile_target = Some(target);
    Ok(())
}

fn encoding(args: &mut Arguments, value: Value) -> Result<()> {
    let encodings =
        [("bin", Encoding::Binary), ("c", Encoding::Initializer), ("num", Encoding::Numbers)];
    args.encoding = Some(value.choice("bin, c or num", &encodings)?);
    Ok(())
}

fn language(args: &mut Arguments, value: Value) -> Result<()> {
    // HLSL is refused only when a file follows it.
    let languages = [("glsl", Language::Glsl), ("hlsl", Language::Hlsl)];
    args.language = Some(value.choice("glsl", &languages)?);
    Ok(())
}

fn limit_file(args: &mut Arguments, value: Value) -> Result<()> {
    let path = value.path();
    resource_limits::read_file(&mut args.compiler, &path, UnknownName::Error)?;
    args.limit_files.push(path);
    Ok(())
}

fn threads(args: &mut Arguments, value: Value) -> Result<()> {
    args.threads = Some(value.parse("a positive number", |count| count.parse().ok())?);
    Ok(())
}
