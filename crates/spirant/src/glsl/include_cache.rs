//! Included files that several compilations share.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use spirant_spirv::MAGIC;
use spirant_syntax::SharedSource;

/// The files that some [`FileIncluder`](super::FileIncluder)s have read, so that each is read once.
///
/// It does not see a file change, so make a new one for each build. Its clones share its contents.
#[derive(Clone, Debug, Default)]
pub struct IncludeCache {
    files: Arc<RwLock<BTreeMap<OsString, SharedSource>>>,
}

impl IncludeCache {
    /// An empty cache.
    pub fn new() -> Self {
        Self::default()
    }

    /// The file at a path. `read` is called unless it has succeeded before.
    pub(super) fn get_or_read(
        &self,
        path: &Path,
        read: impl FnOnce() -> io::Result<SharedSource>,
    ) -> io::Result<SharedSource> {
        let files = self.files.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = files.get(path.as_os_str()) {
            return Ok(file.clone());
        }
        drop(files);

        let file = read()?;
        // A module is the one kind of file that the build itself may replace while it runs.
        if !file.source().text.as_bytes().starts_with(&MAGIC.to_le_bytes()) {
            let mut files = self.files.write().unwrap_or_else(PoisonError::into_inner);
            files.insert(path.into(), file.clone());
        }
        Ok(file)
    }
}
