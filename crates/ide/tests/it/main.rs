//! The tests of the `ide` layer. `$0` in a text marks the cursor.

mod completion;
mod diagnostics;
mod format;
mod hover;
mod rename;
mod typing;

use std::path::PathBuf;

use spirant_ide::{FileRange, Workspace, real_path};

/// A workspace on disk. The file with the cursor, or else the first, is open.
struct Fixture {
    workspace: Workspace,
    root: PathBuf,
    path: PathBuf,
    offset: usize,
    _folder: tempfile::TempDir,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Fixture {
        let folder = tempfile::tempdir().unwrap();
        let root = real_path(folder.path());
        for (name, text) in files {
            std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            std::fs::write(root.join(name), text.replace("$0", "")).unwrap();
        }

        let (name, text) = files.iter().find(|(_, text)| text.contains("$0")).unwrap_or(&files[0]);
        let path = root.join(name);
        let mut workspace = Workspace::new(std::slice::from_ref(&root), None);
        workspace.set_buffer(&path, text.replace("$0", ""));
        Fixture { workspace, root, path, offset: text.find("$0").unwrap_or(0), _folder: folder }
    }

    /// One fragment shader of GLSL 450.
    fn shader(text: &str) -> Fixture {
        Fixture::new(&[("a.frag", &format!("#version 450\n{text}"))])
    }

    /// Each range as its file and its line, such as `a.frag:3`.
    fn places(&self, ranges: &[FileRange]) -> String {
        let place = |range: &FileRange| {
            let text = self.workspace.text(&range.path).unwrap();
            let name = range.path.strip_prefix(&self.root).unwrap().display().to_string();
            let name = name.replace('\\', "/");
            format!("{name}:{}", 1 + text[..range.bytes.start].matches('\n').count())
        };
        ranges.iter().map(place).collect::<Vec<_>>().join(" ")
    }
}
