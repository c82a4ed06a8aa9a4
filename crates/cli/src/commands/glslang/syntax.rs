//! The flags of glslang.

use spirant::glsl::ResourceKind::*;
use spirant::glsl::{Backing, DebugInfo, Define, Names, Optimization, Version, Warnings};
use spirant::spirv::{self, TargetEnv};

use super::arguments::{Arguments, OPENGL, VULKAN};
use crate::error::{Error, Result};
use crate::flags::{self, Flag, Syntax, Value, Values};
use crate::glsl_flags::{self, no_hlsl, number, shift_by_set};
use crate::resource_limits;

/// glslang reads only the start of these flags, so `-g3` is `-g` and `-version` is `-v`.
pub fn respell(word: &str) -> Option<String> {
    let names = "-gVS -gV -g0 -g -Os -Od -C -E -H -R -d -h -l -q -r -s -t -v -w -x";
    let name = match word {
        "-output" => Some("-o"),
        "-entry" | "-entrypoint" | "-entry-point" => Some("-e"),
        _ => names.split(' ').find(|name| word.starts_with(name)),
    };
    name.map(String::from)
}

fn target_env(arguments: &mut Arguments, value: Value) -> Result<()> {
    let target = value.parse(
        "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6",
        |name| match name {
            "opengl" => TargetEnv::parse("opengl4.5"),
            name if name.starts_with("vulkan") => TargetEnv::parse(name),
            name => TargetEnv::parse(&format!("spv{}", name.strip_prefix("spirv")?)),
        },
    )?;
    match target.client {
        spirv::Client::Universal => arguments.spirv_version = Some(target.version),
        _ => arguments.target = Some(target),
    }
    Ok(())
}

fn variable_name(arguments: &mut Arguments, value: Value) -> Result<()> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    arguments.variable_name =
        Some(value.parse("an identifier of C", |name| is_name(name).then(|| name.into()))?);
    Ok(())
}

fn uniform_location(arguments: &mut Arguments, value: Value) -> Result<()> {
    let read = |text: &str| {
        text.split_once(':')
            .and_then(|(name, location)| Some((name.into(), location.parse().ok()?)))
    };
    arguments
        .compiler
        .options
        .placement
        .uniform_locations
        .push(value.parse("NAME:LOCATION", read)?);
    Ok(())
}

fn name_and_set(values: &mut Values<'_>) -> Result<(String, u32)> {
    Ok((values.required()?.text()?.into(), number(&values.required()?)?))
}

fn uniform_block(arguments: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    let (name, set) = name_and_set(values)?;
    arguments.compiler.options.relaxed_rules.uniform_block =
        Some((name, set, number(&values.required()?)?));
    Ok(())
}

fn block_backing(arguments: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    let name = values.required()?.text()?.into();
    let backing =
        values.required()?.parse("uniform, buffer or push_constant", |word| match word {
            "uniform" => Some(Backing::Uniform),
            "buffer" => Some(Backing::Buffer),
            word => (word == "push_constant").then_some(Backing::PushConstant),
        })?;
    arguments.compiler.options.relaxed_rules.backings.push((name, backing));
    Ok(())
}

fn refuse_dump(arguments: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    let message =
        format!("`{}` prints the insides of glslang, which spirant does not have", values.flag);
    arguments.refusal = Some(Error::new(message));
    Ok(())
}

fn refuse_hlsl_flag(arguments: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    arguments.refusal = Some(no_hlsl(&format!("`{}`", values.flag)));
    Ok(())
}

#[rustfmt::skip]
pub const SYNTAX: Syntax<Arguments> = Syntax {
    usage: "glslang [OPTIONS] FILE...",
    about: "Compiles, checks or links GLSL, with the arguments of glslang. Without -V or -G the files are only checked.\n\
        A name such as a.frag or a.frag.glsl gives the stage, and a .conf file sets resource limits.",
    flags: &[
        Flag::switch("-V, -V100", "Compile for Vulkan, to STAGE.spv", |it| it.set_client(VULKAN)),
        Flag::switch("-G, -G100", "Compile for OpenGL, to STAGE.spv", |it| it.set_client(OPENGL)),
        Flag::value("-o FILE", "Write the module here", |it, value| {
            it.output = Some(value.path());
            Ok(())
        }),
        Flag::value("-S STAGE", "The stage of all files, such as frag", |it, value| {
            glsl_flags::stage(&value).map(|stage| it.stage = Some(stage))
        }),
        Flag::values("-D, --D, --define-macro NAME[=VALUE]", "Define a macro; -DNAME takes no space", |it, values| {
            if values.flag == "-D" && values.attached.is_none() {
                it.refusal = Some(no_hlsl("`-D` without a name"));
                return Ok(());
            }
            glsl_flags::define(&mut it.compiler, &values.required()?)
        }),
        Flag::value("-U, --U, --undef-macro NAME", "Undefine a macro", |it, value| {
            value.text().map(|name| it.compiler.options.defines.push(Define { name: name.into(), value: None }))
        }),
        Flag::value("-I DIR", "Search this folder for includes", |it, value| {
            it.includer = std::mem::take(&mut it.includer).search(value.path());
            Ok(())
        }),
        Flag::value("-P, --P, --preamble-text TEXT", "Read this text after #version", |it, value| {
            value.text().map(|text| it.compiler.options.preamble.extend([text, "\n"]))
        }),
        Flag::value("--target-env ENV", "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6", target_env),
        Flag::value("--client CLIENT", "vulkan100 for -V, or opengl100 for -G", |it, value| {
            let read = |name: &str| [("vulkan100", VULKAN), ("opengl100", OPENGL)].into_iter().find(|row| row.0 == name);
            value.parse("vulkan100 or opengl100", read).map(|row| it.set_client(row.1))
        }),
        Flag::switch("-l", "Check the files as one program", |it| it.links = true),
        Flag::switch("--no-link", "Export what is defined and import the rest", |it| it.compiler.options.library = true),
        Flag::switch("-d", "Take a file without #version as 110, not 100 es", |it| it.defaults_to_desktop = true),
        Flag::value("--glsl-version VERSION", "Override #version, such as 450 or 310es", |it, value| {
            Version::parse(value.text()?).map(|it_is| it.compiler.options.forced_version = Some(it_is)).map_err(Error::new)
        }),
        Flag::switch("-E", "Print the preprocessed source", |it| it.preprocesses = true),
        Flag::switch("-O", "Optimize for speed", |it| it.compiler.optimization = Optimization::Performance),
        Flag::switch("-Os", "Optimize for size", |it| it.compiler.optimization = Optimization::Size),
        Flag::switch("-Od", "Do not optimize [default]", |it| it.compiler.optimization = Optimization::None),
        Flag::switch("-g0", "Leave out all names", |it| it.compiler.names = Names::None),
        Flag::value("-e, --entry-point NAME", "The name of the entry point in the module", |it, value| {
            value.text().map(|name| it.compiler.options.entry_point = name.into())
        }),
        Flag::value("--sep, --source-entrypoint NAME", "The function that is the entry point", |it, value| {
            value.text().map(|name| it.compiler.options.source_entry_point = name.into())
        }),
        Flag::switch("--amb, --auto-map-binding, --auto-map-bindings", "Give a binding to each resource without one", |it| {
            it.compiler.options.auto_bindings = true;
        }),
        Flag::switch("--aml, --auto-map-locations", "Give a location to each variable without one", |it| {
            it.compiler.options.auto_locations = true;
        }),
        Flag::switch("-g", "Add the source and its lines", |it| {
            it.compiler.options.debug_info = it.compiler.options.debug_info.max(DebugInfo::Lines);
        }),
        Flag::switch("-gV", "Add functions, scopes, variables and lines for a debugger", |it| {
            it.compiler.options.debug_info = DebugInfo::Variables;
        }),
        Flag::switch("-gVS", "The same with the source", |it| {
            it.compiler.options.debug_info = DebugInfo::VariablesAndSource;
        }),
        Flag::switch("-R", "Allow plain uniforms, atomic counters and gl_VertexID for Vulkan", |it| {
            it.compiler.options.relaxed_rules.enabled = true;
        }),
        Flag::values("--sdub, --set-default-uniform-block NAME SET BINDING", "With -R, the block of plain uniforms", uniform_block),
        Flag::values("--sacb, --set-atomic-counter-block NAME SET", "With -R, the blocks of counters", |it, values| {
            name_and_set(values).map(|blocks| it.compiler.options.relaxed_rules.counter_blocks = Some(blocks))
        }),
        Flag::values(
            "--sbs, --set-block-storage, --set-block-backing NAME KIND",
            "With -R, make a block uniform, buffer or push_constant",
            block_backing,
        ),
        Flag::values(
            "--sib, --shift-image-binding, --shift-image-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of images",
            |it, values| shift_by_set(&mut it.compiler, values, Some(Image)),
        ),
        Flag::values(
            "--ssb, --shift-sampler-binding, --shift-sampler-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of samplers",
            |it, values| shift_by_set(&mut it.compiler, values, Some(Sampler)),
        ),
        Flag::values(
            "--stb, --shift-texture-binding, --shift-texture-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of textures",
            |it, values| shift_by_set(&mut it.compiler, values, Some(Texture)),
        ),
        Flag::values(
            "--scsb, --shift-combined-sampler-binding, --shift-combined-sampler-bindings [STAGE] \
             BASE [SET]...",
            "Shift the bindings of combined samplers",
            |it, values| shift_by_set(&mut it.compiler, values, Some(CombinedSampler)),
        ),
        Flag::values(
            "--sub, --scb, --shift-ubo-binding, --shift-ubo-bindings, \
            --shift-cbuffer-binding, --shift-cbuffer-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of uniform blocks",
            |it, values| shift_by_set(&mut it.compiler, values, Some(UniformBlock)),
        ),
        Flag::values(
            "--sbb, --shift-ssbo-binding, --shift-ssbo-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of storage blocks",
            |it, values| shift_by_set(&mut it.compiler, values, Some(StorageBlock)),
        ),
        Flag::values(
            "--sab, --shift-as-binding, --shift-as-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of acceleration structures",
            |it, values| shift_by_set(&mut it.compiler, values, Some(AccelerationStructure)),
        ),
        Flag::values(
            "--suavb, --shift-uav-binding, --shift-uav-bindings [STAGE] BASE [SET]...",
            "",
            |it, values| shift_by_set(&mut it.compiler, values, None),
        ),
        Flag::values(
            "--rsb, --resource-set-binding, --resource-set-bindings [STAGE] SET",
            "The set of the resources that name none",
            |it, values| glsl_flags::resource_sets(&mut it.compiler, values),
        ),
        Flag::switch("--bindings-per-resource-type", "Count automatic bindings apart for each kind", |it| {
            it.compiler.options.placement.per_kind = true;
        }),
        Flag::value("--uniform-base LOCATION", "The first automatic location of a plain uniform", |it, value| {
            number(&value).map(|base| it.compiler.options.placement.uniform_base = base)
        }),
        Flag::value("-u NAME:LOCATION", "With --aml, the location of a plain uniform", uniform_location),
        Flag::switch("--auto-sampled-textures", "Remove samplers, and make textures combined ones", |it| {
            it.compiler.options.combine_samplers = true;
        }),
        Flag::switch("--hlsl-offsets", "Pack vectors in blocks as HLSL does", |it| {
            it.compiler.options.hlsl_offsets = true;
        }),
        Flag::switch("--iy, --invert-y", "Negate gl_Position.y", |it| it.compiler.options.invert_y = true),
        Flag::switch("-r, --relaxed-errors", "Make warnings of some errors, such as a missing #extension", |it| {
            it.compiler.options.relaxed_errors = true;
        }),
        Flag::switch("--nan-clamp", "Make min, max and clamp prefer numbers to NaN", |it| {
            it.compiler.options.nan_clamp = true;
        }),
        Flag::switch("--discard-is-terminate", "From SPIR-V 1.6 on, make discard end the invocation", |it| {
            it.compiler.options.discard_terminates = true;
        }),
        Flag::switch("--ku, --keep-uncalled", "Keep the functions that nothing calls", |it| {
            it.compiler.options.keep_uncalled = true;
        }),
        Flag::switch("--validate-io", "Require an output for each input that is used", |it| {
            it.compiler.options.match_inputs = true;
        }),
        Flag::switch("--lto", "Drop the outputs that the next stage does not declare", |it| {
            it.compiler.options.hide_unread_outputs = true;
        }),
        Flag::switch("-q", "Print the active uniforms, blocks, inputs and outputs", |it| it.queries = true),
        Flag::switch("--reflect-all-block-variables", "With -q, every member of a block", |it| {
            it.reflection.all_members = true;
        }),
        Flag::switch("--reflect-separate-buffers", "With -q, storage blocks apart", |it| {
            it.reflection.separate_buffers = true;
        }),
        Flag::switch("--reflect-basic-array-suffix", "With -q, [0] after arrays", |it| {
            it.reflection.array_suffix = true;
        }),
        Flag::switch("--reflect-intermediate-io", "With -q, the inputs and outputs of any stages", |it| {
            it.reflection.any_stages = true;
        }),
        Flag::switch("--reflect-unwrap-io-blocks", "With -q, the members of input and output blocks", |it| {
            it.reflection.unwrap_blocks = true;
        }),
        Flag::switch("--reflect-all-io-variables", "With -q, unused inputs and outputs too", |it| {
            it.reflection.all_inputs_and_outputs = true;
        }),
        Flag::switch("--reflect-shared-std140-ubo", "With -q, all of each shared or std140 uniform block", |it| {
            it.reflection.fixed_uniform_blocks = true;
        }),
        Flag::switch("--reflect-shared-std140-ssbo", "With -q, all of each shared or std140 storage block", |it| {
            it.reflection.fixed_storage_blocks = true;
        }),
        Flag::switch("-x", "Write the module as hexadecimal numbers", |it| it.as_numbers = true),
        Flag::value("--vn, --variable-name NAME", "Write the module as a C header with this array", variable_name),
        Flag::value("--depfile FILE", "Write a Make rule here", |it, value| {
            it.depfile = Some(value.path());
            Ok(())
        }),
        Flag::switch("--stdin", "Read standard input; needs -S", |it| it.reads_stdin = true),
        Flag::switch("--spirv-dis", "Print the module as assembly text", |it| it.disassembles = true),
        Flag::switch("-H", "The same, and -V unless -G is given", |it| {
            it.disassembles = true;
            it.target.get_or_insert(TargetEnv { client: VULKAN, version: spirv::Version::V1_0 });
        }),
        Flag::switch("--spirv-val", "Validate the modules [default]", |it| it.compiler.options.validate = true),
        Flag::switch("--skip-validation", "Do not validate the modules", |it| it.compiler.options.validate = false),
        Flag::switch("-w, --suppress-warnings", "Print no warnings", |it| it.compiler.warnings = Warnings::Ignore),
        Flag::switch("-s", "Print no errors or warnings", |it| it.is_silent = true),
        Flag::switch("--quiet", "Do not print the names of the files", |it| it.is_quiet = true),
        Flag::switch("--error-column", "Give the column of each message", |it| it.shows_columns = true),
        Flag::switch("--absolute-path", "Give absolute paths in messages", |it| it.shows_absolute_paths = true),
        Flag::values("-c", "Print the resource limits, as a .conf file has them", |it, _| {
            flags::finish_with(&resource_limits::text(&it.compiler))
        }),
        Flag::switch("-v, --version", "Print the version", |it| it.shows_version = true),
        Flag::values("-dumpversion, -dumpfullversion", "Print the version of glslang that this matches", |_, _| {
            flags::finish_with("11:16.6.0\n")
        }),
        // What these ask for is always so, or concerns only HLSL, or relaxes errors that spirant
        // keeps.
        Flag::switch(
            "-C, -t, --enhanced-msgs, --relax-set-binding-limits, --reflect-strict-array-suffix, --nsf, \
            --no-storage-format, -fhlsl_functionality1, --hlsl-dx-position-w, --hlsl-dx9-compatible, \
            --hlsl-enable-16bit-types",
            "",
            |_| {},
        ),
        Flag::values("-i, -m, --dump-builtin-symbols", "", refuse_dump),
        Flag::values(
            "--hlsl-iomap, --hlsl-iomapper, --hlsl-iomapping, --fua, --flatten-uniform-array, \
             --flatten-uniform-arrays",
            "",
            refuse_hlsl_flag,
        ),
    ],
};
