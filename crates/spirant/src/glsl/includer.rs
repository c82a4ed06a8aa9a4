use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{
    IncludeKind, IncludeRequest, Includer, Source, file_identity, name_from_path, name_to_path,
};

/// A larger file is refused before it is read.
const MAX_FILE_BYTES: u64 = 1 << 26;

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

    /// Each file that has been included, once, in the order of first use. A build depends on these.
    pub fn files(&self) -> Vec<&Path> {
        let mut seen = std::collections::BTreeSet::new();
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

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(root) = &self.root {
            let root = fs::canonicalize(root)?;
            if !fs::canonicalize(path).is_ok_and(|path| path.starts_with(root)) {
                return Err(ErrorKind::NotFound.into());
            }
        }
        match fs::metadata(path)? {
            entry if entry.is_dir() => Err(ErrorKind::NotFound.into()),
            // A pipe or a device may never end.
            entry if !entry.is_file() => Err(io::Error::other("it is not a regular file")),
            entry if entry.len() > MAX_FILE_BYTES => {
                Err(io::Error::other(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)))
            }
            _ => fs::read(path),
        }
    }
}

impl Includer for FileIncluder {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Source, String> {
        self.open.truncate(request.depth.saturating_sub(1));
        self.open.push(name_to_path(request.from).parent().unwrap_or(Path::new("")).into());
        let beside = match request.kind {
            IncludeKind::Standard => 0,
            IncludeKind::Relative if self.looks_beside_outer_files => self.open.len(),
            IncludeKind::Relative => 1,
        };
        let folders = || self.open.iter().rev().take(beside).chain(&self.folders);

        // As in glslang, a backslash separates folders on every system.
        let with_slashes = (cfg!(not(windows)) && request.name.contains('\\'))
            .then(|| request.name.replace('\\', "/"));
        let names = || [request.name].into_iter().chain(with_slashes.as_deref());
        let absolute = names().map(PathBuf::from).filter(|path| path.is_absolute());
        for path in
            absolute.chain(folders().flat_map(|folder| names().map(|name| folder.join(name))))
        {
            match self.read(&path) {
                Ok(bytes) => {
                    let source = Source::from_bytes(name_from_path(&path), &bytes);
                    self.files.push(path);
                    return Ok(source);
                }
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
                {
                    self.missing.push(path);
                }
                Err(error) => return Err(format!("{}: {error}", path.display())),
            }
        }

        let name = |folder: &PathBuf| {
            if folder.as_os_str().is_empty() { ".".into() } else { folder.display().to_string() }
        };
        match folders().map(name).collect::<Vec<_>>().join("`, `") {
            folders if folders.is_empty() => {
                Err("there is no folder to search; give one with `-I`".into())
            }
            folders => Err(format!("no such file in `{folders}`")),
        }
    }

    fn identity(&self, name: &str) -> String {
        file_identity(&name_to_path(name)).unwrap_or_else(|| name.into())
    }
}
