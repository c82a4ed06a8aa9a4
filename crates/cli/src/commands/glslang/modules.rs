//! Writes the modules of a run of glslang, and their depfile.

use std::path::{Path, PathBuf};

use spirant::glsl::{Report, StageModule};
use spirant::spirv::bytes_from_words;

use super::arguments::Arguments;
use super::messages;
use crate::error::Result;
use crate::files::{self, Output};
use crate::paths::is_standard_stream;
use crate::{depfile, glsl_flags, terminal, word_list};

pub fn write(args: &Arguments, modules: &[StageModule], sources: &[PathBuf]) -> Result<()> {
    // glslang writes each stage over the one before, so the last is what remains.
    let written = match modules {
        [_, .., last] if args.output.is_some() => {
            let text = format!("`-o` names one file, so only the {} stage is written", last.stage);
            terminal::eprint(&messages::render(args, vec![Report::warning(text)], None));
            std::slice::from_ref(last)
        }
        _ => modules,
    };
    let output = |module: &StageModule| {
        let default = || format!("{}.spv", module.stage.extension()).into();
        let path = args.output.clone().unwrap_or_else(default);
        Output { path, bytes: encode(args, &module.words) }
    };
    let mut outputs: Vec<Output> = written.iter().map(output).collect();

    // The depfile comes first, so that the old modules stay if it cannot be written.
    let mut inputs: Vec<&Path> = sources.iter().map(PathBuf::as_path).collect();
    inputs.extend(args.includer.files());
    if let Some(path) = &args.depfile {
        let bytes = rule(&outputs, &inputs)?;
        outputs.insert(0, Output { path: path.clone(), bytes });
    }

    if args.disassembles {
        for module in modules {
            files::print_text(&glsl_flags::assembly_text(&module.words)?)?;
        }
    }

    // The files of limits are not in the rule, but must not be overwritten either.
    inputs.extend(args.limit_files.iter().map(PathBuf::as_path));
    files::write_together(&outputs, &inputs)
}

/// The rule that all the outputs depend on the inputs that are files.
fn rule(outputs: &[Output], inputs: &[&Path]) -> Result<Vec<u8>> {
    let targets = outputs.iter().map(|output| depfile::escape(&output.path));
    let targets = targets.collect::<Result<Vec<_>>>()?;
    let files: Vec<&Path> =
        inputs.iter().copied().filter(|path| !is_standard_stream(path)).collect();
    depfile::rule(&targets.join(" "), &files)
}

/// A module as a C header for `--vn`, as numbers for `-x`, or else as it is.
fn encode(args: &Arguments, words: &[u32]) -> Vec<u8> {
    let text = |before: &str, after: &str| {
        let version = env!("CARGO_PKG_VERSION");
        let numbers = word_list::hexadecimal(words, 8, "\t");
        format!("\t// spirant {version}\n{before}{numbers}\n{after}").into_bytes()
    };
    match &args.variable_name {
        Some(name) => text(&format!("\t #pragma once\nconst uint32_t {name}[] = {{\n"), "};\n"),
        None if args.as_numbers => text("", ""),
        None => bytes_from_words(words),
    }
}
