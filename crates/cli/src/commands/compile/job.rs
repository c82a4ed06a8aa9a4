//! One input, from its file to its outputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirant::asm::{AssembleOptions, assemble};
use spirant::glsl::{IncludeCache, Report, Severity, name_from_path, name_to_bytes};
use spirant::spirv::{Grammar, bytes_from_words};
use spirant::{Diagnostics, FileIncluder, Stage};

use super::arguments::{Arguments, Encoding, Input, Product};
use crate::error::{Error, Result};
use crate::files::Output;
use crate::glsl_flags::assembly_text;
use crate::paths::{has_extension, input_name, is_standard_stream};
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
    /// It knows which files were included.
    pub includer: FileIncluder,
}

impl Job {
    pub fn run(&self, cache: &IncludeCache) -> Finished {
        let includer = self.arguments.includer.clone().with_cache(cache.clone());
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
        (!is_standard_stream(&path)).then_some(path)
    }

    /// The file that gathers the text of `-E` or `-M` from all jobs that name it.
    pub fn shared_output(&self) -> Option<&Path> {
        let path = self.arguments.output.as_deref()?;
        let is_text = self.arguments.product >= Product::Preprocessed;
        (is_text && !is_standard_stream(path)).then_some(path)
    }

    /// The file for its rule of dependencies, unless that is printed or not asked for.
    pub fn depfile(&self) -> Option<PathBuf> {
        let path = match &self.arguments.depfile {
            Some(path) => path.clone(),
            None if self.arguments.writes_depfile => self.rule_target().with_added_extension("d"),
            None => return None,
        };
        (!is_standard_stream(&path)).then_some(path)
    }

    /// The file that the rule says depends on the inputs. Under `-M`, `-o` names the rule's own
    /// file, so that is not it.
    fn rule_target(&self) -> PathBuf {
        match &self.arguments.output {
            Some(path) if self.arguments.product != Product::Dependencies => path.clone(),
            _ => self.derived_name(),
        }
    }

    /// `a.frag.spv` for `dir/a.frag`, and `a.spv` for `dir/a.glsl`. As in glslc, the extensions of
    /// the task, mesh and ray stages are dropped too.
    fn derived_name(&self) -> PathBuf {
        let name = Path::new(self.input.path.file_name().unwrap_or_default());
        let extension = match (self.arguments.product, self.arguments.encoding) {
            (Product::Assembly, _) => "spvasm",
            (_, Some(Encoding::Wgsl)) => "wgsl",
            _ => "spv",
        };
        match name.extension().and_then(|old| Stage::from_extension(old.to_str()?)) {
            Some(stage) if stage <= Stage::Compute => name.with_added_extension(extension),
            _ => name.with_extension(extension),
        }
    }

    fn try_run(&self, finished: &mut Finished) -> Result<()> {
        let Some(product) = self.product(finished)? else { return Ok(()) };
        let lists_only = self.arguments.product == Product::Dependencies;
        let has_rule = self.arguments.writes_depfile || lists_only;
        let rule = if has_rule { Some(self.rule(&finished.includer)?) } else { None };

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
        if !is_standard_stream(&self.input.path) {
            inputs.insert(0, &self.input.path);
        } else if is_standard_stream(&target) && self.arguments.depfile_target.is_none() {
            // vulkano runs this form, and takes the names in the one line as they are.
            let names: String =
                inputs.iter().map(|path| format!(" {}", name_from_path(path))).collect();
            return Ok(name_to_bytes(&format!("-: <stdin>{names}\n")).into());
        }
        let target = match &self.arguments.depfile_target {
            Some(text) => text.clone(),
            None => depfile::escape(&target)?,
        };
        depfile::rule(&target, &inputs)
    }

    /// The bytes that the input turns into, or `None` if there are none or the source has errors.
    fn product(&self, finished: &mut Finished) -> Result<Option<Vec<u8>>> {
        let product = self.arguments.product;
        let words = if has_extension(&self.input.path, "spvasm") {
            // As in glslc, `-S`, `-E` and `-M` pass over assembly text.
            if product > Product::Module {
                return Ok(None);
            }
            Some(self.assemble()?)
        } else if product >= Product::Preprocessed {
            return self.preprocess(finished);
        } else {
            self.compile(finished)?
        };
        words.map(|words| self.encode(&words)).transpose()
    }

    fn assemble(&self) -> Result<Vec<u32>> {
        let path = &self.input.path;
        let version = self.arguments.compiler.get_target().map(|target| target.version);
        let options = AssembleOptions::default().version(version);
        let words = assemble(&files::read(path)?, Grammar::builtin(), &options);
        words.map_err(|error| Error::in_file(path, error))
    }

    fn preprocess(&self, finished: &mut Finished) -> Result<Option<Vec<u8>>> {
        let Input { path, stage } = &self.input;
        let source = files::read_source(path)?;
        let (text, diagnostics) =
            match self.arguments.compiler.preprocess(source, *stage, &mut finished.includer) {
                Ok((text, warnings)) => (Some(text.into_bytes()), warnings),
                Err(errors) => (None, errors),
            };
        finished.diagnostics = diagnostics;

        // A build that lists dependencies also compiles, and sees the warnings then.
        if self.arguments.product == Product::Dependencies {
            finished.diagnostics.reports.retain(|report| report.severity == Severity::Error);
        }
        Ok(text)
    }

    fn compile(&self, finished: &mut Finished) -> Result<Option<Vec<u32>>> {
        let Input { path, stage } = &self.input;
        let source = files::read_source(path)?;
        match self.arguments.compiler.compile_with(source, *stage, &mut finished.includer) {
            Ok(shader) => {
                finished.diagnostics = shader.warnings;
                Ok(Some(shader.words))
            }
            Err(mut errors) => {
                // In a batch, nothing else would tell whose error it is.
                for report in errors.reports.iter_mut().filter(|report| report.place.is_none()) {
                    report.message = format!("{}: {}", input_name(path), report.message);
                }
                finished.diagnostics = errors;
                Ok(None)
            }
        }
    }

    /// A module in the form that `-S` or `-mfmt` asks for.
    fn encode(&self, words: &[u32]) -> Result<Vec<u8>> {
        if self.arguments.product == Product::Assembly {
            return assembly_text(words);
        }
        let numbers = || word_list::hexadecimal(words, 4, "");
        Ok(match self.arguments.encoding {
            None | Some(Encoding::Binary) => bytes_from_words(words),
            Some(Encoding::Initializer) => format!("{{{}}}\n", numbers()).into(),
            Some(Encoding::Numbers) => format!("{}\n", numbers()).into(),
            #[cfg(feature = "wgsl")]
            Some(Encoding::Wgsl) => {
                let text = spirant::wgsl::translate(words);
                text.map_err(|error| Error::in_file(&self.input.path, error))?.into()
            }
            #[cfg(not(feature = "wgsl"))]
            Some(Encoding::Wgsl) => unreachable!("the flag is refused without its feature"),
        })
    }
}
