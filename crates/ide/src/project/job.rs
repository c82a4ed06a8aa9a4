//! One way to compile one file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirant::glsl::{
    Analysis, Code, Detail, Optimization, Report, Unit, name_from_path, pieces, real_path,
};
use spirant::{Compiler, Diagnostics, FileIncluder, Shader, Source, Stage, TargetEnv};

use super::{Buffers, read};

/// One way to compile one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The main file.
    pub path: PathBuf,
    /// The stage, if neither the file's name nor its text is to give it.
    pub stage: Option<Stage>,
    /// The target, the macros and so on.
    pub compiler: Compiler,
    /// Where its includes are.
    pub includer: FileIncluder,
    /// The lints that stay quiet.
    pub allowed: Vec<Code>,
    /// The bodies of the macros that any job of this shader defines.
    pub(crate) macro_bodies: Arc<BTreeSet<String>>,
}

impl Job {
    /// The job for the latest Vulkan, with no macro and no include folder.
    pub fn new(path: &Path) -> Job {
        Job {
            path: real_path(path),
            stage: None,
            compiler: Compiler::new().target(TargetEnv::VULKAN_1_4),
            includer: FileIncluder::new(),
            allowed: Vec::new(),
            macro_bodies: Arc::default(),
        }
    }

    fn inputs(&self, buffers: &Buffers) -> (Unit, FileIncluder) {
        let text = read(buffers, &self.path).unwrap_or_default();
        let unit = Unit::new(Source::new(name_from_path(&self.path), text)).stage(self.stage);
        (unit, self.includer.clone().with_buffers(buffers.clone()))
    }

    /// What the front end makes of it, and the files that it has included.
    pub(crate) fn analyze(&self, buffers: &Buffers, detail: Detail) -> (Analysis, Vec<PathBuf>) {
        let (unit, mut includer) = self.inputs(buffers);
        let analysis = self.compiler.analyze(vec![unit], &mut includer, detail);
        (analysis, includer.files().into_iter().map(real_path).collect())
    }

    /// The same job, with each lint that is not allowed.
    pub(crate) fn with_lints(&self) -> Job {
        let lints = Code::lints().filter(|lint| !self.allowed.contains(lint));
        Job { compiler: self.compiler.clone().lints(lints), ..self.clone() }
    }

    /// The errors of a whole compilation of what is saved, and the warnings of the lints.
    pub fn check(&self) -> Vec<Report> {
        let (unit, mut includer) = self.inputs(&Buffers::default());
        let compiler = self.with_lints().compiler.optimize(Optimization::None);
        let mut reports = compiler.compile_program(vec![unit], &mut includer).reports;
        reports.retain(|report| self.holds_for_all(report));
        reports
    }

    /// A name is not unused if another job picks it, as with `-DOPERATION=add`.
    pub(crate) fn holds_for_all(&self, report: &Report) -> bool {
        let is_unused = matches!(report.code, Code::UnusedFunction | Code::UnusedVariable);
        let has_name =
            |body: &String| pieces(body).into_iter().any(|piece| body[piece.bytes] == report.token);
        !is_unused || !self.macro_bodies.iter().any(has_name)
    }

    pub(crate) fn compile(&self, buffers: &Buffers) -> Result<Shader, Diagnostics> {
        let (unit, mut includer) = self.inputs(buffers);
        let mut compiler = self.compiler.clone();
        // A shader for OpenGL's own compiler leaves these numbers to the driver.
        if compiler.get_target().is_none() {
            compiler =
                compiler.target(TargetEnv::OPENGL_4_5).auto_bindings(true).auto_locations(true);
        }
        compiler.compile_unit(unit, &mut includer)
    }
}
