//! The open buffers, and the job that each is seen in.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirant::glsl::{Detail, Format, real_path};

use crate::project::{self, Buffers, Index, Job, JobsReader, Project, SETTINGS_FILE};
use crate::view::View;

/// No more jobs are tried in the search for one that really includes a header.
const MAX_TRIED_JOBS: usize = 64;

/// The files that an editor works on.
#[derive(Default)]
pub struct Workspace {
    pub(crate) buffers: Buffers,
    pub(crate) project: Project,
    /// For each file that has been asked about.
    contexts: FxHashMap<PathBuf, Context>,
    /// It is as old as the last save.
    index: Option<Rc<Index>>,
}

/// How a file is seen.
struct Context {
    /// Its own, or for a header that of a shader which includes it.
    job: Rc<Job>,
    /// The `#version` that the file had when the job was chosen.
    version: Option<String>,
    /// The files that the job has included.
    included: Vec<PathBuf>,
    /// Made when it is first needed after a change.
    view: Option<Rc<View>>,
}

impl Workspace {
    /// `roots` are the folders in which shaders are looked for.
    pub fn new(roots: &[PathBuf], jobs_reader: Option<JobsReader>) -> Workspace {
        let mut workspace = Workspace::default();
        workspace.project.roots = roots.iter().map(|root| real_path(root)).collect();
        workspace.project.jobs_reader = jobs_reader;
        workspace
    }

    /// Opens a file or changes it. The text counts in place of what is saved.
    pub fn set_buffer(&mut self, path: &Path, text: String) {
        // Spaces keep every offset as it is.
        let text = text.strip_prefix('\u{FEFF}').map_or(text.clone(), |rest| format!("   {rest}"));
        let is_other =
            |context: &Context| context.version.as_deref() != project::version_line(&text);
        if self.contexts.get(path).is_some_and(is_other) {
            self.contexts.remove(path);
        }
        Arc::make_mut(&mut self.buffers).insert(path.into(), text);

        if path.ends_with(SETTINGS_FILE) {
            self.files_have_changed();
        }
        for context in self.contexts.values_mut() {
            context.view = None;
        }
    }

    /// Makes what is saved count again.
    pub fn close_buffer(&mut self, path: &Path) {
        Arc::make_mut(&mut self.buffers).remove(path);
        self.files_have_changed();
    }

    /// Forgets all that was read from disk.
    pub fn files_have_changed(&mut self) {
        self.project.forget();
        self.contexts.clear();
        self.index = None;
    }

    /// The text of a file: that of its buffer, or else what is saved.
    pub fn text(&self, path: &Path) -> Option<String> {
        project::read(&self.buffers, path)
    }

    /// Whether a change to `other` may change what is known of a file.
    pub fn depends_on(&self, path: &Path, other: &Path) -> bool {
        let reads = |context: &Context| {
            context.job.path == other || context.included.iter().any(|file| file == other)
        };
        path == other || self.contexts.get(path).is_none_or(reads)
    }

    /// The SPIR-V assembly of a shader, or for a header that of a shader which includes it. The
    /// error is the compiler's messages.
    pub fn spirv(&mut self, path: &Path) -> Result<String, String> {
        let shader = self.job(path).compile(&self.buffers);
        let shader = shader.map_err(|errors| errors.render(Format::Short))?;
        spirant::disassemble(&shader.words).map_err(|error| error.to_string())
    }

    pub(crate) fn job(&mut self, path: &Path) -> Rc<Job> {
        self.context(path).job.clone()
    }

    pub(crate) fn view(&mut self, path: &Path) -> Rc<View> {
        let buffers = self.buffers.clone();
        let Context { job, view, .. } = self.context(path);
        view.get_or_insert_with(|| Rc::new(View::new(job, &buffers))).clone()
    }

    pub(crate) fn note_included(&mut self, path: &Path, included: Vec<PathBuf>) {
        self.context(path).included = included;
    }

    /// The index of the workspace and of the folders of the open files, as they are now.
    pub(crate) fn fresh_index(&mut self, path: &Path) -> Rc<Index> {
        let open = self.buffers.keys().map(PathBuf::as_path).chain([path]);
        let mut folders: Vec<PathBuf> = open.filter_map(Path::parent).map(Into::into).collect();
        folders.dedup();
        self.index.insert(Rc::new(self.project.index(&self.buffers, &folders))).clone()
    }

    fn context(&mut self, path: &Path) -> &mut Context {
        let context = self.contexts.remove(path).unwrap_or_else(|| self.new_context(path));
        self.contexts.entry(path.into()).or_insert(context)
    }

    fn new_context(&mut self, path: &Path) -> Context {
        let text = self.text(path).unwrap_or_default();
        let is_shader = self.project.is_shader(&self.buffers, path, &text);
        let including = if is_shader { None } else { self.including_job(path) };
        let job =
            including.unwrap_or_else(|| self.project.jobs(&self.buffers, path).swap_remove(0));
        let version = project::version_line(&text).map(Into::into);
        Context { job, version, included: Vec::new(), view: None }
    }

    /// A job that includes a header. That of an open shader is the one that the user thinks of.
    fn including_job(&mut self, header: &Path) -> Option<Rc<Job>> {
        let known = self.index.clone().filter(|index| !index.readers(header).is_empty());
        let index = known.unwrap_or_else(|| self.fresh_index(header));
        let mut shaders = index.readers(header).to_vec();
        shaders.sort_by_key(|shader| !self.buffers.contains_key(&**shader));

        let Workspace { project, buffers, .. } = self;
        let jobs = shaders.iter().flat_map(|shader| project.jobs(buffers, shader));
        jobs.take(MAX_TRIED_JOBS).find(|job| {
            let (_, included) = job.analyze(buffers, Detail::Tables);
            included.iter().any(|file| file == header)
        })
    }
}
