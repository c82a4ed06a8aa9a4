//! What a file is compiled with where nothing says so.

use std::path::{Path, PathBuf};

use spirant::glsl::{Detail, GlslVersion, Severity, name_from_path};
use spirant::{FileIncluder, Stage};

use super::{Buffers, Job, read};

/// A name that only one stage has, for a file whose own name gives none. The first that is found
/// decides.
const MARKS_OF_STAGES: [(&str, Stage); 8] = [
    ("SetMeshOutputsEXT", Stage::Mesh),
    ("EmitMeshTasksEXT", Stage::Task),
    ("local_size_x", Stage::Compute),
    ("gl_GlobalInvocationID", Stage::Compute),
    ("EmitVertex", Stage::Geometry),
    ("gl_TessCoord", Stage::TessEvaluation),
    ("gl_TessLevelOuter", Stage::TessControl),
    ("gl_Position", Stage::Vertex),
];

/// What follows `#version` on the first line that has it.
pub fn version_line(text: &str) -> Option<&str> {
    let mut lines = text.split(['\n', '\r']).map(str::trim_start);
    lines.find_map(|line| line.strip_prefix('#')?.trim_start().strip_prefix("version"))
}

/// Searches each folder from that of a file up to the root of its workspace, and each `include` in
/// those.
pub fn includer(path: &Path, roots: &[PathBuf]) -> FileIncluder {
    let mut includer = FileIncluder::new().look_beside_outer_files();
    for (level, folder) in path.ancestors().skip(1).enumerate() {
        if level > 0 && !roots.iter().any(|root| folder.starts_with(root)) {
            break;
        }
        includer = includer.search(folder);
        if folder.join("include").is_dir() {
            includer = includer.search(folder.join("include"));
        }
    }
    includer
}

/// Gives a job the stage, the version and the target that it lacks.
pub fn complete(mut job: Job, has_target: bool, buffers: &Buffers) -> Job {
    let text = read(buffers, &job.path).unwrap_or_default();
    let has_stage = job.stage.is_some()
        || Stage::from_file_name(&name_from_path(&job.path)).is_some()
        || text.contains("shader_stage");
    if !has_stage {
        let marked = MARKS_OF_STAGES.into_iter().find(|(mark, _)| text.contains(mark));
        job.stage = Some(marked.map_or(Stage::Fragment, |(_, stage)| stage));
    }

    // A header that no shader includes has no version and no `main`.
    let version = version_line(&text);
    if !has_stage && !text.contains("main") {
        job.compiler = job.compiler.library(true).link(false);
        if let (None, Ok(latest)) = (version, GlslVersion::parse("460")) {
            job.compiler = job.compiler.default_version(latest);
        }
    }
    if has_target { job } else { with_better_target(job, version, buffers) }
}

/// The job itself, which is for Vulkan, or the same for OpenGL if that gives fewer errors.
fn with_better_target(vulkan: Job, version: Option<&str>, buffers: &Buffers) -> Job {
    let errors = |job: &Job| {
        let (analysis, _) = job.analyze(buffers, Detail::Reports);
        analysis.reports.iter().filter(|report| report.severity == Severity::Error).count()
    };
    let mut opengl = vulkan.clone();
    opengl.compiler = opengl.compiler.target(None);

    // Hardly anybody writes an older version for Vulkan.
    let is_recent = |line: &str| {
        let number = line.split_whitespace().next().and_then(|word| word.parse::<u32>().ok());
        number.is_none_or(|number| number >= 450 || matches!(number, 310 | 320))
    };
    let (likely, other) =
        if version.is_none_or(is_recent) { (vulkan, opengl) } else { (opengl, vulkan) };
    let count = errors(&likely);
    if count > 0 && errors(&other) < count { other } else { likely }
}
