//! An input that is a module, assembly text or GLSL, for the commands that look at modules.

use std::path::{Path, PathBuf};

use lexopt::Parser;
use spirant::asm::{AssembleOptions, assemble, bytes_from_hex_stream};
use spirant::glsl::{DebugInfo, Format};
use spirant::spirv::{Grammar, MAGIC, Module, words_from_bytes};
use spirant::{Diagnostics, Source, Stage};

use crate::commands::compile::{self, Arguments, Input};
use crate::error::{Error, Result};
use crate::flags::{Configure, Syntax, Values};
use crate::paths::{has_extension, input_name};
use crate::{files, terminal};

/// A command's own flags, followed by those of `spirant compile` that change a module. Its options
/// keep an [`Inputs`] in a field `inputs`.
macro_rules! with_source_flags {
    (@rows [$($own:expr,)*] $($usage:literal $help:literal,)*) => {
        &[$($own,)* $(Flag::values($usage, $help, |options, flag| options.inputs.apply(flag)),)*]
    };
    ($($own:expr),* $(,)?) => {
        with_source_flags!(@rows [$($own,)*]
            "-D NAME[=VALUE]" "Define a macro for GLSL",
            "-I DIR" "Search this folder for includes",
            "-fshader-stage=STAGE" "The stage of the GLSL files that follow, such as frag",
            "--target-env=ENV" "What GLSL is compiled for [default: vulkan1.0]",
            "-O" "Optimize GLSL. Other flags of `spirant compile` that change a module work too",
            "-Os, -O0, --keep-names, --skip-validation, --target-spv, -std, -g, -gV, -gVS" "",
            "-w, -Werror, -flimit, -flimit-file, -finvert-y, -fnan-clamp, -fhlsl-offsets" "",
            "-fauto-bind-uniforms, -fauto-map-locations, -fauto-combined-image-sampler" "",
            "-fimage-binding-base, -fsampler-binding-base, -ftexture-binding-base" "",
            "-fubo-binding-base, -fssbo-binding-base, -fpreserve-bindings" "",
        )
    };
}
pub(crate) use with_source_flags;

/// The inputs of a command, and how those that are GLSL are compiled.
pub struct Inputs {
    pub arguments: Arguments,
}

impl Default for Inputs {
    fn default() -> Self {
        Self { arguments: Arguments::new(Format::Colored) }
    }
}

/// An input as a module.
pub struct Loaded<'g> {
    pub path: PathBuf,
    pub module: Module<'g>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Form {
    Module,
    Assembly,
    Glsl,
}

impl<O> Syntax<O> {
    /// Like [`parse`](Self::parse), for a table made by [`with_source_flags`]. The paths go to the
    /// [`Inputs`] that `inputs` finds in the options. Without any, standard input is the input.
    pub fn parse_inputs(
        &self,
        arguments: Parser,
        options: &mut O,
        inputs: fn(&mut O) -> &mut Inputs,
    ) -> Result<()> {
        let add = |options: &mut O, path| inputs(options).arguments.add_input(path);
        self.parse_in_order(arguments, options, |_| None, add)?;
        if inputs(options).arguments.inputs.is_empty() {
            add(options, "-".into());
        }
        inputs(options).arguments.settle();
        Ok(())
    }
}

impl Inputs {
    /// Does what a flag does in `spirant compile`.
    pub fn apply(&mut self, flag: &mut Values<'_>) -> Result<()> {
        compile::SYNTAX.forward(flag, &mut self.arguments)
    }

    /// The inputs, and each other file that has been read for them. No output may replace these.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let named = self.arguments.inputs.iter().map(|input| input.path.as_path());
        named.chain(self.arguments.setting_files()).chain(self.arguments.includer.files())
    }

    /// Reads each input in order. The compiler's messages are printed.
    pub fn load<'g>(&mut self, grammar: &'g Grammar) -> Result<Vec<Loaded<'g>>> {
        let inputs = self.arguments.inputs.clone();
        inputs.into_iter().map(|input| self.load_one(input, grammar)).collect()
    }

    pub fn load_one<'g>(&mut self, input: Input, grammar: &'g Grammar) -> Result<Loaded<'g>> {
        let words = match files::read_usual_module(&input.path) {
            Some(words) => words,
            None => self.words(&input, files::read(&input.path)?, grammar)?,
        };
        let path = input.path;
        let module = Module::parse(words, grammar).map_err(|error| Error::in_file(&path, error))?;
        Ok(Loaded { path, module })
    }

    /// The module that the bytes of an input stand for.
    pub fn words(&mut self, input: &Input, bytes: Vec<u8>, grammar: &Grammar) -> Result<Vec<u32>> {
        let path = &input.path;
        let bytes = files::without_byte_order_mark(bytes);
        match form(path, &bytes, input.stage) {
            Form::Module => {
                let bytes = bytes_from_hex_stream(&bytes).unwrap_or(bytes);
                words_from_bytes(&bytes).map_err(|error| Error::in_file(path, error))
            }
            Form::Assembly => self.assemble(path, &bytes, grammar),
            Form::Glsl => self.compile(files::source(path, &bytes), input.stage),
        }
    }

    /// Has GLSL compiled with its source and lines, unless a flag has asked for more.
    pub fn keep_lines(&mut self) {
        if self.arguments.compiler.get_debug_info() == DebugInfo::None {
            self.arguments.configure(|compiler| compiler.debug_info(DebugInfo::Lines));
        }
    }

    fn assemble(&self, path: &Path, text: &[u8], grammar: &Grammar) -> Result<Vec<u32>> {
        // Ids that are numbers stay, so that what a command prints can be found in the text.
        let mut options = AssembleOptions::default();
        options.preserve_numeric_ids = true;
        assemble(text, grammar, &options).map_err(|error| {
            terminal::eprint(&error.render(&input_name(path)));
            Error::Exit(std::process::ExitCode::FAILURE)
        })
    }

    fn compile(&mut self, source: Source, stage: Option<Stage>) -> Result<Vec<u32>> {
        let Arguments { compiler, includer, format, .. } = &mut self.arguments;
        let print = |messages: &Diagnostics| terminal::eprint_styled(&messages.render(*format));
        match compiler.compile_with(source, stage, includer) {
            Ok(shader) => {
                print(&shader.warnings);
                Ok(shader.words)
            }
            Err(errors) => {
                print(&errors);
                Err(Error::Exit(std::process::ExitCode::FAILURE))
            }
        }
    }
}

pub fn is_glsl(input: &Input, bytes: &[u8]) -> bool {
    let bytes = files::without_byte_order_mark(bytes.into());
    form(&input.path, &bytes, input.stage) == Form::Glsl
}

/// The magic number decides, then the name, then how the text starts. What is none of the three
/// counts as a module, and gets that reader's error.
fn form(path: &Path, bytes: &[u8], stage: Option<Stage>) -> Form {
    let has_magic =
        |bytes: &[u8]| files::is_module(bytes) || bytes.starts_with(&MAGIC.to_be_bytes());
    if has_magic(bytes) || bytes_from_hex_stream(bytes).is_some_and(|bytes| has_magic(&bytes)) {
        return Form::Module;
    }
    if has_extension(path, "spv") {
        return Form::Module;
    }
    if has_extension(path, "spvasm") {
        return Form::Assembly;
    }

    let is_stage = |stage: Stage| has_extension(path, stage.extension());
    if stage.is_some() || has_extension(path, "glsl") || Stage::all().any(is_stage) {
        return Form::Glsl;
    }
    match bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii_start() {
        [b';' | b'%', ..] | [b'O', b'p', ..] => Form::Assembly,
        [b'#' | b'/', ..] => Form::Glsl,
        _ => Form::Module,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_form_follows_from_the_bytes_and_the_name() {
        let cases: [(&str, &[u8], Form); 9] = [
            ("a.frag", &MAGIC.to_le_bytes(), Form::Module),
            ("a.frag", &MAGIC.to_be_bytes(), Form::Module),
            ("a.txt", b"0x07230203, 0x00010000", Form::Module),
            ("a.SPV", b"#version 450", Form::Module),
            ("a.SPVASM", b"", Form::Assembly),
            ("a.FRAG", b"void main() {}", Form::Glsl),
            ("-", b"\n ; SPIR-V", Form::Assembly),
            ("-", b"\xEF\xBB\xBF#version 450", Form::Glsl),
            ("-", b"junk", Form::Module),
        ];
        for (name, bytes, expected) in cases {
            assert_eq!(form(Path::new(name), bytes, None), expected, "{name}");
        }
    }
}
