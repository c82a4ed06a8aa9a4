//! What a section of the settings, or a command line, says about some shaders.

use std::path::PathBuf;

use spirant::glsl::Code;
use spirant::grammar::nearest;
use spirant::{Stage, TargetEnv};

use super::Job;

/// What is added to a job, or takes the place of its own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choices {
    /// The inner `None` is a check without a target, as a driver of OpenGL makes it.
    pub target: Option<Option<TargetEnv>>,
    /// The stage, whatever the file's name is.
    pub stage: Option<Stage>,
    /// Folders to search for includes.
    pub include: Vec<PathBuf>,
    /// Macros with their bodies.
    pub defines: Vec<(String, String)>,
    /// The lints that stay quiet.
    pub allow: Vec<Code>,
}

impl Choices {
    pub(super) fn apply(&self, job: &mut Job) {
        let mut compiler = std::mem::take(&mut job.compiler);
        if let Some(target) = self.target {
            compiler = compiler.target(target);
        }
        for (name, value) in &self.defines {
            compiler = compiler.define(name, value);
        }
        job.compiler = compiler;

        job.stage = self.stage.or(job.stage);
        for folder in &self.include {
            job.includer = std::mem::take(&mut job.includer).search(folder);
        }
        job.allowed.extend(&self.allow);
    }

    /// Reads the name of a target, or `none`.
    pub fn parse_target(text: &str) -> Result<Option<TargetEnv>, String> {
        match TargetEnv::parse(text) {
            None if text != "none" => {
                Err(format!("unknown target `{text}`; expected one such as `vulkan1.3`, or `none`"))
            }
            target => Ok(target),
        }
    }

    /// Reads the name of a lint.
    pub fn parse_lint(text: &str) -> Result<Code, String> {
        Code::lints().find(|lint| lint.name() == text).ok_or_else(|| {
            let hint = hint(text, &Code::lints().map(Code::name).collect::<Vec<_>>());
            format!("unknown lint `{text}`; {hint}")
        })
    }
}

/// What to write in place of an unknown name.
pub fn hint(name: &str, known: &[&'static str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("those here are `{}`", known.join("`, `")),
    }
}
