//! The flags of glslang.

use spirant::TargetEnv;
use spirant::glsl::ResourceKind::{
    AccelerationStructure, CombinedSampler, Image, Sampler, StorageBlock, Texture, UniformBlock,
};
use spirant::glsl::{DebugInfo, GlslVersion, Names, Optimization};

use super::arguments::Arguments;
use super::values;
use crate::flags::{self, Flag, Syntax};
use crate::glsl_flags::{self, shift_by_set};

/// glslang reads only the start of these flags, so `-g3` is `-g` and `-version` is `-v`.
pub fn respell(word: &str) -> Option<String> {
    // A name comes before any that is its start, as `-gVS` does before `-g`.
    let names = "-gVS -gV -g0 -g -Os -Od -C -E -H -R -d -h -l -q -r -s -t -v -w -x";
    let name = match word {
        "-output" => Some("-o"),
        "-entry" | "-entrypoint" | "-entry-point" => Some("-e"),
        _ => names.split(' ').find(|name| word.starts_with(name)),
    };
    name.map(String::from)
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Arguments> = Syntax {
    usage: "glslang [OPTIONS] FILE...",
    example: "glslang -V scene.vert scene.frag",
    about: "Compiles, checks or links GLSL, with the arguments of glslang. Without -V or -G the \
        files are only checked.\n\
        A name such as a.frag or a.frag.glsl gives the stage, and a .conf file sets resource \
        limits.",
    flags: &[
        Flag::switch("-V, -V100", "Compile for Vulkan, to STAGE.spv",
            |args| args.set_api(TargetEnv::VULKAN_1_0)),
        Flag::switch("-G, -G100", "Compile for OpenGL, to STAGE.spv",
            |args| args.set_api(TargetEnv::OPENGL_4_5)),
        Flag::path("-o FILE", "Write the module here",
            |args, path| args.output = Some(path)),
        Flag::value("-S STAGE", "The stage of all files, such as frag",
            values::stage),
        Flag::values("-D, --D, --define-macro NAME[=VALUE]",
            "Define a macro; -DNAME takes no space",
            values::define),
        Flag::value("-U, --U, --undef-macro NAME", "Undefine a macro",
            |args, value| values::text(args, &value, |compiler, name| compiler.undefine(name))),
        Flag::path("-I DIR", "Search this folder for includes",
            |args, folder| args.includer = std::mem::take(&mut args.includer).search(folder)),
        Flag::value("-P, --P, --preamble-text TEXT", "Read this text after #version",
            |args, value| values::text(args, &value, |compiler, text| compiler.preamble(text))),
        Flag::value("--target-env ENV", "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6",
            values::target_env),
        Flag::value("--client CLIENT", "vulkan100 for -V, or opengl100 for -G",
            values::client),
        Flag::switch("-l", "Check the files as one program",
            |args| args.asks_to_link = true),
        Flag::setting("--no-link", "Export what is defined and import the rest",
            |compiler| compiler.library(true)),
        Flag::setting("-d", "Take a file without #version as 110, not 100 es",
            |compiler| compiler.default_version(GlslVersion::DESKTOP_110)),
        Flag::value("--glsl-version VERSION", "Override #version, such as 450 or 310es",
            glsl_flags::force_version),
        Flag::switch("-E", "Print the preprocessed source",
            |args| args.preprocesses = true),
        Flag::setting("-O", "Optimize for speed",
            |compiler| compiler.optimize(Optimization::Performance)),
        Flag::setting("-Os", "Optimize for size",
            |compiler| compiler.optimize(Optimization::Size)),
        Flag::setting("-Od", "Do not optimize [default]",
            |compiler| compiler.optimize(Optimization::None)),
        Flag::setting("-g0", "Leave out all names",
            |compiler| compiler.names(Names::None)),
        Flag::value("-e, --entry-point NAME", "The name of the entry point in the module",
            |args, value| values::text(args, &value, |compiler, name| compiler.entry_point(name))),
        Flag::value("--sep, --source-entrypoint NAME", "The function that is the entry point",
            |args, value| {
                values::text(args, &value, |compiler, name| compiler.source_entry_point(name))
            }),
        Flag::setting("--amb, --auto-map-binding, --auto-map-bindings",
            "Give a binding to each resource without one",
            |compiler| compiler.auto_bindings(true)),
        Flag::setting("--aml, --auto-map-locations", "Give a location to each variable without one",
            |compiler| compiler.auto_locations(true)),
        // As in glslang, it takes nothing from an earlier `-gV`.
        Flag::setting("-g", "Add the source and its lines", |compiler| {
            let level = compiler.get_debug_info().max(DebugInfo::Lines);
            compiler.debug_info(level)
        }),
        Flag::setting("-gV", "Add functions, scopes, variables and lines for a debugger",
            |compiler| compiler.debug_info(DebugInfo::Variables)),
        Flag::setting("-gVS", "The same with the source",
            |compiler| compiler.debug_info(DebugInfo::VariablesAndSource)),

        // The relaxed rules of Vulkan.
        Flag::setting("-R", "Allow plain uniforms, atomic counters and gl_VertexID for Vulkan",
            |compiler| compiler.relaxed_rules(true)),
        Flag::values("--sdub, --set-default-uniform-block NAME SET BINDING",
            "With -R, the block of plain uniforms",
            values::uniform_block),
        Flag::values("--sacb, --set-atomic-counter-block NAME SET",
            "With -R, the blocks of counters",
            values::counter_blocks),
        Flag::values("--sbs, --set-block-storage, --set-block-backing NAME KIND",
            "With -R, make a block uniform, buffer or push_constant",
            values::block_backing),

        // Where resources go.
        Flag::values("--sib, --shift-image-binding, --shift-image-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of images",
            |args, values| shift_by_set(args, values, Some(Image))),
        Flag::values(
            "--ssb, --shift-sampler-binding, --shift-sampler-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of samplers",
            |args, values| shift_by_set(args, values, Some(Sampler))),
        Flag::values(
            "--stb, --shift-texture-binding, --shift-texture-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of textures",
            |args, values| shift_by_set(args, values, Some(Texture))),
        Flag::values(
            "--scsb, --shift-combined-sampler-binding, --shift-combined-sampler-bindings \
             [STAGE] BASE [SET]...",
            "Shift the bindings of combined samplers",
            |args, values| shift_by_set(args, values, Some(CombinedSampler))),
        Flag::values(
            "--sub, --scb, --shift-ubo-binding, --shift-ubo-bindings, \
             --shift-cbuffer-binding, --shift-cbuffer-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of uniform blocks",
            |args, values| shift_by_set(args, values, Some(UniformBlock))),
        Flag::values("--sbb, --shift-ssbo-binding, --shift-ssbo-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of storage blocks",
            |args, values| shift_by_set(args, values, Some(StorageBlock))),
        Flag::values("--sab, --shift-as-binding, --shift-as-bindings [STAGE] BASE [SET]...",
            "Shift the bindings of acceleration structures",
            |args, values| shift_by_set(args, values, Some(AccelerationStructure))),
        Flag::values("--suavb, --shift-uav-binding, --shift-uav-bindings [STAGE] BASE [SET]...", "",
            |args, values| shift_by_set(args, values, None)),
        Flag::values("--rsb, --resource-set-binding, --resource-set-bindings [STAGE] SET",
            "The set of the resources that name none",
            glsl_flags::resource_sets),
        Flag::setting("--bindings-per-resource-type",
            "Count automatic bindings apart for each kind",
            |compiler| compiler.bindings_per_kind(true)),
        Flag::value("--uniform-base LOCATION", "The first automatic location of a plain uniform",
            values::uniform_base),
        Flag::value("-u NAME:LOCATION", "With --aml, the location of a plain uniform",
            values::uniform_location),
        Flag::setting("--auto-sampled-textures", "Remove samplers, and make textures combined ones",
            |compiler| compiler.combine_samplers(true)),
        Flag::setting("--hlsl-offsets", "Pack vectors in blocks as HLSL does",
            |compiler| compiler.hlsl_offsets(true)),

        // Changes to the language and to linking.
        Flag::setting("--iy, --invert-y", "Negate gl_Position.y",
            |compiler| compiler.invert_y(true)),
        Flag::setting("-r, --relaxed-errors",
            "Make warnings of some errors, such as a missing #extension",
            |compiler| compiler.relaxed_errors(true)),
        Flag::setting("--nan-clamp", "Make min, max and clamp prefer numbers to NaN",
            |compiler| compiler.nan_clamp(true)),
        Flag::setting("--discard-is-terminate",
            "From SPIR-V 1.6 on, make discard end the invocation",
            |compiler| compiler.discard_terminates(true)),
        Flag::setting("--ku, --keep-uncalled", "Keep the functions that nothing calls",
            |compiler| compiler.keep_uncalled(true)),
        Flag::setting("--validate-io", "Require an output for each input that is used",
            |compiler| compiler.match_inputs(true)),
        Flag::setting("--lto", "Drop the outputs that the next stage does not declare",
            |compiler| compiler.hide_unread_outputs(true)),

        // The listing of active variables.
        Flag::switch("-q", "Print the active uniforms, blocks, inputs and outputs",
            |args| args.queries = true),
        Flag::switch("--reflect-all-block-variables", "With -q, every member of a block",
            |args| args.reflection.all_members = true),
        Flag::switch("--reflect-separate-buffers", "With -q, storage blocks apart",
            |args| args.reflection.separate_buffers = true),
        Flag::switch("--reflect-basic-array-suffix", "With -q, [0] after arrays",
            |args| args.reflection.array_suffix = true),
        Flag::switch("--reflect-intermediate-io", "With -q, the inputs and outputs of any stages",
            |args| args.reflection.any_stages = true),
        Flag::switch("--reflect-unwrap-io-blocks",
            "With -q, the members of input and output blocks",
            |args| args.reflection.unwrap_blocks = true),
        Flag::switch("--reflect-all-io-variables", "With -q, unused inputs and outputs too",
            |args| args.reflection.all_inputs_and_outputs = true),
        Flag::switch("--reflect-shared-std140-ubo",
            "With -q, all of each shared or std140 uniform block",
            |args| args.reflection.fixed_uniform_blocks = true),
        Flag::switch("--reflect-shared-std140-ssbo",
            "With -q, all of each shared or std140 storage block",
            |args| args.reflection.fixed_storage_blocks = true),

        // Input, output and messages.
        Flag::switch("-x", "Write the module as hexadecimal numbers",
            |args| args.as_numbers = true),
        Flag::value("--vn, --variable-name NAME", "Write the module as a C header with this array",
            values::variable_name),
        Flag::path("--depfile FILE", "Write a Make rule here",
            |args, path| args.depfile = Some(path)),
        Flag::switch("--stdin", "Read standard input; needs -S",
            |args| args.reads_stdin = true),
        Flag::switch("--spirv-dis", "Print the module as assembly text",
            |args| args.disassembles = true),
        Flag::switch("-H", "The same, and -V unless -G is given", |args| {
            args.disassembles = true;
            args.target.get_or_insert(TargetEnv::VULKAN_1_0);
        }),
        Flag::switch("--spirv-val", "Validate the modules [default]",
            |args| args.skips_validation = false),
        Flag::switch("--skip-validation", "Do not validate the modules",
            |args| args.skips_validation = true),
        Flag::setting("-w, --suppress-warnings", "Print no warnings",
            |compiler| compiler.ignore_warnings(true)),
        Flag::switch("-s", "Print no errors or warnings",
            |args| args.is_silent = true),
        Flag::switch("--quiet", "Do not print the names of the files",
            |args| args.is_quiet = true),
        Flag::switch("--error-column", "Give the column of each message",
            |args| args.shows_columns = true),
        Flag::switch("--absolute-path", "Give absolute paths in messages",
            |args| args.shows_absolute_paths = true),
        Flag::values("-c", "Print the resource limits, as a .conf file has them",
            |args, _| flags::finish_with(&args.compiler.limits_text())),
        Flag::switch("-v, --version", "Print the version",
            |args| args.shows_version = true),
        Flag::values("-dumpversion, -dumpfullversion",
            "Print the version of glslang that this matches",
            |_, _| flags::finish_with("11:16.6.0\n")),

        // What these ask for is always so, or concerns only HLSL, or relaxes errors that spirant
        // keeps.
        Flag::switch(
            "-C, -t, --enhanced-msgs, --relax-set-binding-limits, --reflect-strict-array-suffix, \
             --nsf, --no-storage-format, -fhlsl_functionality1, --hlsl-dx-position-w, \
             --hlsl-dx9-compatible, --hlsl-enable-16bit-types",
            "",
            |_| {}),
        Flag::values("-i, -m, --dump-builtin-symbols", "",
            values::refuse_dump),
        Flag::values(
            "--hlsl-iomap, --hlsl-iomapper, --hlsl-iomapping, --fua, --flatten-uniform-array, \
             --flatten-uniform-arrays",
            "",
            values::refuse_hlsl_flag),
    ],
};
