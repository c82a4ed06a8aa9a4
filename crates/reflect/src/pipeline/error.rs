//! Why modules do not make a pipeline.

use std::fmt;

use super::{PipelineModule, Seen, StageFlags};
use crate::table::plain;

/// The most entry points that a pipeline may have.
pub const MAX_STAGES: usize = 1024;

/// Why modules do not make a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PipelineError {
    /// The names of the two modules that disagree, or of the one that is at fault.
    pub modules: Vec<String>,
    /// A sentence that names them and says what each declares. Names in it are escaped.
    pub message: String,
}

impl PipelineError {
    pub(super) fn alone(module: &PipelineModule, cause: &str) -> PipelineError {
        let message = format!("{}: {cause}", module.label());
        PipelineError { modules: vec![module.name.clone()], message }
    }

    pub(super) fn same_stage(modules: [&PipelineModule; 2], stage: StageFlags) -> PipelineError {
        let [first, second] = modules.map(PipelineModule::label);
        PipelineError {
            modules: modules.map(|module| module.name.clone()).into(),
            message: format!("{first} and {second} are both the {stage} stage of the pipeline"),
        }
    }

    /// `subject` is such as `location 1`, and each side says what its module has there.
    pub(super) fn disagreement(
        subject: &str,
        sides: [(&PipelineModule, String); 2],
    ) -> PipelineError {
        let modules = sides.iter().map(|(module, _)| module.name.clone()).collect();
        let [first, second] = sides.map(|(module, has)| format!("{} has {has}", module.label()));
        let message = format!("the stages disagree on {subject}: {first}, and {second}");
        PipelineError { modules, message }
    }
}

impl PipelineModule {
    /// Its name without what could control a terminal. The backslashes of a path stay single.
    pub(super) fn label(&self) -> String {
        self.name.split('\\').map(plain).collect::<Vec<_>>().join("\\")
    }
}

impl Seen<'_> {
    /// Such as `` `vec3 normal` ``.
    pub(super) fn quoted(&self) -> String {
        quoted(&self.module.reflection.type_name(&self.variable.ty), &self.variable.name)
    }
}

/// A type and a name as a message shows them. The name may be empty.
pub(super) fn quoted(type_name: &str, name: &str) -> String {
    format!("`{}`", format!("{type_name} {}", plain(name)).trim_end())
}

impl fmt::Display for PipelineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for PipelineError {}
