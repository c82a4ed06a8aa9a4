//! The includer that reads files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirant_syntax::{IncludeKind, IncludeRequest, Includer, SharedSource, Source};

use super::include_cache::IncludeCache;
use super::paths::{
    file_identity, is_device, join_include, name_from_path, name_to_path, real_path,
};

/// A larger file is refused before it is read.
const MAX_FILE_BYTES: u64 = 1 << 26;

/// The errors after which the search goes on. Windows gives the last for a name with `?` or `:`.
const NO_FILE: [ErrorKind; 3] =
    [ErrorKind::NotFound, ErrorKind::NotADirectory, ErrorKind::InvalidFilename];

/// Finds included files on disk.
///
/// `#include "name"` looks beside the file that holds it and then in the search folders, and
/// `#include <name>` only in those folders. Any file that the process can read is in reach unless
/// [`confine_to`](Self::confine_to) is used.
#[derive(Clone, Debug, Default)]
pub struct FileIncluder {
    folders: Vec<PathBuf>,
    root: Option<PathBuf>,
    looks_beside_outer_files: bool,
    /// The texts that count in place of files, by [`real_path`].
    buffers: Option<Arc<BTreeMap<PathBuf, String>>>,
    cache: Option<IncludeCache>,
    /// The folder of each file that is being read, the main file's first.
    open: Vec<PathBuf>,
    files: Vec<PathBuf>,
    missing: Vec<PathBuf>,
}

impl FileIncluder {
    /// An includer with no search folders.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a search folder, as `-I` does.
    #[must_use]
    pub fn search(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Refuses each file that is not inside `root` once `..` and symbolic links are resolved.
    ///
    /// A file outside gives the same error as one that does not exist.
    #[must_use]
    pub fn confine_to(mut self, root: impl Into<PathBuf>) -> Self {
        self.root = Some(root.into());
        self
    }

    /// Makes `#include "name"` also look beside each file that led to the directive, as glslang
    /// does.
    #[must_use]
    pub fn look_beside_outer_files(mut self) -> Self {
        self.looks_beside_outer_files = true;
        self
    }

    /// Takes these texts in place of their files, which need not exist. This is for the unsaved
    /// buffers of an editor. Each is under its [`real_path`].
    #[must_use]
    pub fn with_buffers(mut self, buffers: Arc<BTreeMap<PathBuf, String>>) -> Self {
        self.buffers = Some(buffers);
        self
    }

    /// Reads each file once for all the includers that have this cache.
    #[must_use]
    pub fn with_cache(mut self, cache: IncludeCache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// The search folders, in order.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Starts each search folder that is relative at `base`, and not at the current folder.
    #[must_use]
    pub fn relative_to(mut self, base: &Path) -> Self {
        for folder in &mut self.folders {
            *folder = base.join(&folder);
        }
        self
    }

    /// Each file that has been included, once, in the order of first use. A build depends on these.
    pub fn files(&self) -> Vec<&Path> {
        let mut seen = BTreeSet::new();
        self.files
            .iter()
            .map(PathBuf::as_path)
            .filter(|file| seen.insert(file.as_os_str()))
            .collect()
    }

    /// The paths that were tried and held no file. A new file at one of them would change the
    /// result.
    pub fn missing(&self) -> &[PathBuf] {
        &self.missing
    }

    /// A file that may be included. What is out of reach counts as not found.
    fn read(&self, path: &Path) -> io::Result<SharedSource> {
        if let Some(root) = &self.root {
            let root = fs::canonicalize(root)?;
            if !fs::canonicalize(path).is_ok_and(|path| path.starts_with(root)) {
                return Err(ErrorKind::NotFound.into());
            }
        }

        if let Some(text) = self.buffers.as_ref().and_then(|buffers| buffers.get(&real_path(path)))
        {
            return Ok(Source::from_bytes(name_from_path(path), text.as_bytes()).into());
        }
        let read =
            || Ok(Source::from_bytes(name_from_path(path), &read_regular_file(path)?).into());
        match &self.cache {
            Some(cache) => cache.get_or_read(path, read),
            None => read(),
        }
    }

    /// The folders in which a directive is looked up, in order.
    fn folders_for(&self, kind: IncludeKind) -> impl Iterator<Item = &PathBuf> {
        let beside = match kind {
            IncludeKind::Standard => 0,
            IncludeKind::Relative if self.looks_beside_outer_files => self.open.len(),
            IncludeKind::Relative => 1,
        };
        self.open.iter().rev().take(beside).chain(&self.folders)
    }

    /// The paths that a directive may mean, in order.
    fn candidates(&self, request: &IncludeRequest<'_>) -> Vec<PathBuf> {
        // As in glslang, a backslash separates folders on every system.
        let mut names = vec![PathBuf::from(request.name)];
        if cfg!(not(windows)) && request.name.contains('\\') {
            names.push(request.name.replace('\\', "/").into());
        }

        let mut paths: Vec<PathBuf> =
            names.iter().filter(|name| name.is_absolute()).cloned().collect();
        for folder in self.folders_for(request.kind) {
            paths.extend(names.iter().map(|name| join_include(folder, name)));
        }
        paths
    }

    /// Why nothing was found: the folders that were searched, or that there are none.
    fn not_found(&self, kind: IncludeKind) -> String {
        let shown = |folder: &PathBuf| {
            if folder.as_os_str().is_empty() { ".".into() } else { folder.display().to_string() }
        };
        let folders: Vec<String> = self.folders_for(kind).map(shown).collect();
        if folders.is_empty() {
            return "there is no folder to search; give one with `-I`".into();
        }
        format!("no such file in `{}`", folders.join("`, `"))
    }
}

fn read_regular_file(path: &Path) -> io::Result<Vec<u8>> {
    // A pipe or a device may never end.
    let not_regular = || Err(io::Error::other("it is not a regular file"));
    if is_device(path) {
        return not_regular();
    }
    match fs::metadata(path)? {
        entry if entry.is_dir() => Err(ErrorKind::NotFound.into()),
        entry if !entry.is_file() => not_regular(),
        entry if entry.len() > MAX_FILE_BYTES => {
            Err(io::Error::other(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)))
        }
        _ => fs::read(path),
    }
}

impl Includer for FileIncluder {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Source, String> {
        self.include_shared(request).map(|shared| shared.to_source())
    }

    fn include_shared(&mut self, request: &IncludeRequest<'_>) -> Result<SharedSource, String> {
        // Nobody says when a file ends, but the depth tells which are still open.
        self.open.truncate(request.depth.saturating_sub(1));
        self.open.push(name_to_path(request.from).parent().unwrap_or(Path::new("")).into());
        for path in self.candidates(request) {
            match self.read(&path) {
                Ok(source) => {
                    self.files.push(path);
                    return Ok(source);
                }
                Err(error) if NO_FILE.contains(&error.kind()) => self.missing.push(path),
                Err(error) => return Err(format!("{}: {error}", path.display())),
            }
        }
        Err(self.not_found(request.kind))
    }

    fn identity(&self, name: &str) -> String {
        file_identity(&name_to_path(name)).unwrap_or_else(|| name.into())
    }
}
