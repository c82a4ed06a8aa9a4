//! One input, from its file to its outputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirant::asm::{AssembleOptions, assemble};
use spirant::glsl::{Report, Severity};
use spirant::spirv::{Grammar, bytes_from_words};
use spirant::{Diagnostics, FileIncluder, Stage};

use super::arguments::{Arguments, Encoding, Input, Product};
use crate::error::{Error, Result};
use crate::glsl_flags::{assembly_text, has_extension, read_source};
use crate::{depfile, files, word_list};

pub struct Job {
    pub arguments: Arc<Arguments>,
    pub input: Input,
}

/// What a job leaves for its caller, who prints in the order of the inputs.
pub struct Finished {
    pub diagnostics: Diagnostics,
    /// What goes to standard output, or for `-E` and `-M` to the one file that all inputs share.
    pub output: Vec<u8>,
    pub includer: FileIncluder,
}

impl Finished {
    pub fn has_failed(&self) -> bool {
        self.diagnostics.count(Severity::Error) > 0
    }
}

impl Job {
    pub fn run(&self) -> Finished {
        let includer = self.arguments.includer.clone();
        let mut finished = Finished { diagnostics: Diagnostics::default(), output: Vec::new(), includer };
        if let Err(Error::Message(message)) = self.try_run(&mut finished) {
            finished.diagnostics.reports.push(Report::error(message));
        }
        finished
    }

    /// The file that this job alone writes its product to, unless the caller is to write it.
    pub fn output_file(&self) -> Option<PathBuf> {
        let path = match (&self.arguments.output, self.arguments.product) {
            (_, Product::Preprocessed | Product::Dependencies) => return None,
            (Some(path), _) => path.clone(),
            (None, Product::Program) => "a.spv".into(),
            (None, _) => self.derived_name(),
        };
        Some(path).filter(|path| !files::is_standard_stream(path))
    }

    /// `a.frag.spv` for `dir/a.frag`, and `a.spv` for `dir/a.glsl`. glslc also drops the extensions of later stages.
    fn derived_name(&self) -> PathBuf {
        let name = Path::new(self.input.path.file_name().unwrap_or_default());
        let extension = if self.arguments.product == Product::Assembly { "spvasm" } else { "spv" };
        match name.extension().and_then(|old| Stage::from_extension(old.to_str()?)) {
            Some(stage) if stage <= Stage::Compute => name.with_added_extension(extension),
            _ => name.with_extension(extension),
        }
    }

    fn try_run(&self, finished: &mut Finished) -> Result<()> {
        let arguments = &*self.arguments;
        let Some(product) = self.product(finished)? else { return Ok(()) };
        let inputs: Vec<&Path> = [self.input.path.as_path()].into_iter().chain(finished.includer.files()).collect();
        let lists_only = arguments.product == Product::Dependencies;
        let target = || arguments.output.clone().filter(|_| !lists_only).unwrap_or_else(|| self.derived_name());
        let rule = (arguments.writes_depfile || lists_only).then(|| self.rule(&target(), &inputs)).transpose()?;
        match self.output_file() {
            Some(path) => files::write(&path, &product, &inputs)?,
            None if lists_only => {}
            None => finished.output = product,
        }
        let default_depfile = || if lists_only { "-".into() } else { target().with_added_extension("d") };
        if let Some(rule) = rule {
            match arguments.depfile.clone().unwrap_or_else(default_depfile) {
                path if files::is_standard_stream(&path) => finished.output.extend(rule.bytes()),
                path => files::write(&path, rule.as_bytes(), &inputs)?,
            }
        }
        Ok(())
    }

    fn rule(&self, target: &Path, inputs: &[&Path]) -> Result<String> {
        let from_pipe = files::is_standard_stream(&self.input.path);
        if from_pipe && files::is_standard_stream(target) && self.arguments.depfile_target.is_none() {
            // vulkano runs this form, and takes the names in the one line as they are.
            let names: Vec<_> = inputs.iter().map(|path| files::input_name(path)).collect();
            return Ok(format!("-: {}\n", names.join(" ")));
        }
        let target = self.arguments.depfile_target.clone().map_or_else(|| depfile::escape(target), Ok)?;
        depfile::rule(&target, &inputs[usize::from(from_pipe)..])
    }

    /// The bytes that the input turns into, or `None` after an error in the source.
    fn product(&self, finished: &mut Finished) -> Result<Option<Vec<u8>>> {
        let Arguments { compiler, product, encoding, .. } = &*self.arguments;
        let Input { path, stage } = &self.input;
        let words = if has_extension(path, "spvasm") {
            if *product > Product::Module {
                return Ok(None);
            }
            let options = AssembleOptions { version: Some(compiler.target.version), ..Default::default() };
            let words = assemble(&files::read(path)?, Grammar::builtin(), &options);
            words.map_err(|error| Error::in_file(path, error))?
        } else if *product >= Product::Preprocessed {
            let result = compiler.preprocess(read_source(path)?, *stage, &mut finished.includer);
            let text;
            (text, finished.diagnostics) = result.map_or_else(|errors| (None, errors), |(it, rest)| (Some(it), rest));
            if *product == Product::Dependencies {
                finished.diagnostics.reports.retain(|report| report.severity == Severity::Error);
            }
            return Ok(text.map(String::into_bytes));
        } else {
            match compiler.compile_with(read_source(path)?, *stage, &mut finished.includer) {
                Ok(shader) => {
                    finished.diagnostics = shader.warnings;
                    shader.words
                }
                Err(errors) => {
                    finished.diagnostics = errors;
                    return Ok(None);
                }
            }
        };
        Ok(Some(match encoding {
            _ if *product == Product::Assembly => assembly_text(&words)?,
            None | Some(Encoding::Binary) => bytes_from_words(&words),
            Some(Encoding::Initializer) => format!("{{{}}}\n", word_list::hexadecimal(&words, 4, "")).into(),
            Some(Encoding::Numbers) => (word_list::hexadecimal(&words, 4, "") + "\n").into(),
        }))
    }
}
