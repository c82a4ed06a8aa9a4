//! Which shaders may include which files. Every `#include` counts, whatever condition it is under.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant::Stage;
use spirant::glsl::{name_from_path, real_path};

use super::{Buffers, read};

/// A search for shaders ends after this many files and folders.
const MAX_ENTRIES: usize = 200_000;
/// What these folders hold is made or fetched, and not edited.
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];
/// The extensions of shaders whose names give no stage.
const PLAIN_EXTENSIONS: [&str; 8] = ["glsl", "vs", "fs", "gs", "cs", "vsh", "fsh", "gsh"];

/// A file itself, or in order the files below a folder whose names are those of shaders.
pub fn shaders_at(path: PathBuf) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path];
    }
    let mut files = shader_files(&[path], usize::MAX);
    files.sort();
    files
}

/// The files in some folders, and `depth` levels below them, that may be shaders.
pub fn shader_files(folders: &[PathBuf], depth: usize) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut pending: Vec<(PathBuf, usize)> =
        folders.iter().map(|folder| (folder.clone(), depth)).collect();
    let mut budget = MAX_ENTRIES;
    while let Some((folder, depth)) = pending.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten().take(budget) {
            budget -= 1;
            let path = entry.path();
            let name = name_from_path(Path::new(&entry.file_name()));
            // A link to a folder is not followed, since it could lead in a circle.
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let is_skipped = name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name);
                pending.extend((!is_skipped && depth > 0).then(|| (path, depth - 1)));
            } else if may_be_shader(&name) {
                files.push(path);
            }
        }
    }
    files
}

fn may_be_shader(name: &str) -> bool {
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    Stage::from_file_name(name).is_some()
        || PLAIN_EXTENSIONS.iter().any(|plain| plain.eq_ignore_ascii_case(extension))
}

#[derive(Default)]
pub struct Index {
    /// For each file, the shaders that are it or may include it, in order.
    readers: FxHashMap<PathBuf, Vec<Rc<Path>>>,
    /// For each shader, itself and the files that it may include.
    files: FxHashMap<Rc<Path>, Vec<PathBuf>>,
    /// The names in the `#include` directives of each file.
    names: FxHashMap<PathBuf, Rc<[String]>>,
    /// The file at each path that has been tried.
    found: FxHashMap<PathBuf, Option<PathBuf>>,
}

impl Index {
    /// Adds a shader that searches these folders.
    pub fn add(&mut self, buffers: &Buffers, shader: &Path, folders: &[PathBuf]) {
        let mut files = vec![shader.to_path_buf()];
        let mut seen: FxHashSet<PathBuf> = files.iter().cloned().collect();
        let mut next = 0;
        while let Some(file) = files.get(next).cloned() {
            next += 1;
            let names =
                self.names.entry(file.clone()).or_insert_with(|| included_names(buffers, &file));
            for name in names.clone().iter() {
                let mut places =
                    file.parent().into_iter().chain(folders.iter().map(PathBuf::as_path));
                let included = places.find_map(|folder| self.find(buffers, folder.join(name)));
                files.extend(included.filter(|included| seen.insert(included.clone())));
            }
        }

        let shader: Rc<Path> = shader.into();
        for file in &files {
            self.readers.entry(file.clone()).or_default().push(shader.clone());
        }
        self.files.insert(shader, files);
    }

    fn find(&mut self, buffers: &Buffers, path: PathBuf) -> Option<PathBuf> {
        let exists = |real: &PathBuf| buffers.contains_key(real) || real.is_file();
        self.found
            .entry(path)
            .or_insert_with_key(|path| Some(real_path(path)).filter(exists))
            .clone()
    }

    /// The shaders that are a file or may include it.
    pub fn readers(&self, file: &Path) -> &[Rc<Path>] {
        self.readers.get(file).map_or(&[], Vec::as_slice)
    }

    /// A shader, and the files that it may include.
    pub fn files(&self, shader: &Path) -> &[PathBuf] {
        self.files.get(shader).map_or(&[], Vec::as_slice)
    }
}

fn included_names(buffers: &Buffers, file: &Path) -> Rc<[String]> {
    let name_in = |line: &str| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        Some(rest.split(['"', '<', '>']).nth(1)?.replace('\\', "/"))
    };
    read(buffers, file).unwrap_or_default().split(['\n', '\r']).filter_map(name_in).collect()
}
