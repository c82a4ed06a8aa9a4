//! One input, from its file to its outputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirant::asm::{AssembleOptions, assemble};
use spirant::glsl::{Report, Severity, name_from_path, name_to_bytes};
use spirant::spirv::{Grammar, bytes_from_words};
use spirant::{Diagnostics, FileIncluder, Stage};

use super::arguments::{Arguments, Encoding, Input, Product};
use crate::error::{Error, Result};
use crate::files::Output;
use crate::glsl_flags::{assembly_text, has_extension, read_source};
use crate::{depfile, files, word_list};

pub struct Job {
    pub arguments: Arc<Arguments>,
    pub input: Input,
    /// Its line of the jobs file, if there is one.
    pub line: Arc<str>,
}

/// What a job leaves for its caller, who writes and prints in the order of the inputs.
pub struct Finished {
    pub diagnostics: Diagnostics,
    /// The depfile comes first, so that the old module stays if it cannot be written.
    pub files: Vec<Output>,
    /// What goes to standard output, or to the [shared output](Job::shared_output).
    pub printed: Vec<u8>,
    pub includer: FileIncluder,
}

impl Job {
    pub fn run(&self) -> Finished {
        let includer = self.arguments.includer.clone();
        let mut finished = Finished {
            diagnostics: Diagnostics::default(),
            files: Vec::new(),
            printed: Vec::new(),
            includer,
        };
        if let Err(Error::Message(message)) = self.try_run(&mut finished) {
            finished.diagnostics.reports.push(Report::error(message));
        }
        finished
    }

    /// The files that its arguments tell it to read.
    pub fn named_inputs(&self) -> impl Iterator<Item = &Path> {
        self.arguments.setting_files().chain([self.input.path.as_path()])
    }

    /// The file that holds this job's product alone.
    pub fn output_file(&self) -> Option<PathBuf> {
        let path = match (&self.arguments.output, self.arguments.product) {
            (_, Product::Preprocessed | Product::Dependencies) => return None,
            (Some(path), _) => path.clone(),
            (None, Product::Program) => "a.spv".into(),
            (None, _) => self.derived_name(),
        };
        Some(path).filter(|path| !files::is_standard_stream(path))
    }

    /// The file that gathers the text of `-E` or `-M` from all jobs that name it.
    pub fn shared_output(&self) -> Option<&Path> {
        let path = self.arguments.output.as_deref().filter(|path| !files::is_standard_stream(path));
        path.filter(|_| self.arguments.product >= Product::Preprocessed)
    }

    /// The file for its rule of dependencies, unless that is printed or not asked for.
    pub fn depfile(&self) -> Option<PathBuf> {
        let default =
            || self.arguments.writes_depfile.then(|| self.rule_target().with_added_extension("d"));
        self.arguments
            .depfile
            .clone()
            .or_else(default)
            .filter(|path| !files::is_standard_stream(path))
    }

    fn rule_target(&self) -> PathBuf {
        let output = self
            .arguments
            .output
            .clone()
            .filter(|_| self.arguments.product != Product::Dependencies);
        output.unwrap_or_else(|| self.derived_name())
    }

    /// `a.frag.spv` for `dir/a.frag`, and `a.spv` for `dir/a.glsl`. glslc also drops the extensions
    /// of later stages.
    fn derived_name(&self) -> PathBuf {
        let name = Path::new(self.input.path.file_name().unwrap_or_default());
        let extension = if self.arguments.product == Product::Assembly { "spvasm" } else { "spv" };
        match name.extension().and_then(|old| Stage::from_extension(old.to_str()?)) {
            Some(stage) if stage <= Stage::Compute => name.with_added_extension(extension),
            _ => name.with_extension(extension),
        }
    }

    fn try_run(&self, finished: &mut Finished) -> Result<()> {
        let Some(product) = self.product(finished)? else { return Ok(()) };
        let lists_only = self.arguments.product == Product::Dependencies;
        let rule = (self.arguments.writes_depfile || lists_only)
            .then(|| self.rule(&finished.includer))
            .transpose()?;

        match self.output_file() {
            Some(path) => finished.files.push(Output { path, bytes: product }),
            None if lists_only => {}
            None => finished.printed = product,
        }
        if let Some(rule) = rule {
            match self.depfile() {
                Some(path) => finished.files.insert(0, Output { path, bytes: rule }),
                None => finished.printed.extend(rule),
            }
        }
        Ok(())
    }

    fn rule(&self, includer: &FileIncluder) -> Result<Vec<u8>> {
        let target = self.rule_target();
        let mut inputs = includer.files();
        if !files::is_standard_stream(&self.input.path) {
            inputs.insert(0, &self.input.path);
        } else if files::is_standard_stream(&target) && self.arguments.depfile_target.is_none() {
            // vulkano runs this form, and takes the names in the one line as they are.
            let names: String =
                inputs.iter().map(|path| format!(" {}", name_from_path(path))).collect();
            return Ok(name_to_bytes(&format!("-: <stdin>{names}\n")).into());
        }
        let target =
            self.arguments.depfile_target.clone().map_or_else(|| depfile::escape(&target), Ok)?;
        depfile::rule(&target, &inputs)
    }

    /// The bytes that the input turns into, or `None` after an error in the source.
    fn product(&self, finished: &mut Finished) -> Result<Option<Vec<u8>>> {
        let Arguments { compiler, product, encoding, .. } = &*self.arguments;
        let Input { path, stage } = &self.input;
        let words = if has_extension(path, "spvasm") {
            if *product > Product::Module {
                return Ok(None);
            }
            let options =
                AssembleOptions { version: Some(compiler.target.version), ..Default::default() };
            let words = assemble(&files::read(path)?, Grammar::builtin(), &options);
            words.map_err(|error| Error::in_file(path, error))?
        } else if *product >= Product::Preprocessed {
            let result = compiler.preprocess(read_source(path)?, *stage, &mut finished.includer);
            let text;
            (text, finished.diagnostics) =
                result.map_or_else(|errors| (None, errors), |(it, rest)| (Some(it), rest));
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
                Err(mut errors) => {
                    // In a batch, nothing else would tell whose error it is.
                    for report in errors.reports.iter_mut().filter(|report| report.place.is_none())
                    {
                        report.message = format!("{}: {}", files::input_name(path), report.message);
                    }
                    finished.diagnostics = errors;
                    return Ok(None);
                }
            }
        };
        Ok(Some(match encoding {
            _ if *product == Product::Assembly => assembly_text(&words)?,
            None | Some(Encoding::Binary) => bytes_from_words(&words),
            Some(Encoding::Initializer) => {
                format!("{{{}}}\n", word_list::hexadecimal(&words, 4, "")).into()
            }
            Some(Encoding::Numbers) => (word_list::hexadecimal(&words, 4, "") + "\n").into(),
        }))
    }
}
