//! The source files and the entry points of a module.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_analysis::sources::{TooMuchSource, embedded_sources};
use spirant_spirv::{Module, Op};

/// File systems allow 255 bytes, and a number may have to be added.
const MAX_FILE_NAME: usize = 200;

/// Windows takes these for devices, in any folder and with any extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];

/// A source file that a module names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// The name in the module, which may be any path, or `unnamed-0.hlsl` and so on.
    pub name: String,
    /// A name that is safe to join to a folder on any system. It is the last part of
    /// [`name`](Self::name), with a number if an earlier file has that.
    pub file_name: String,
    /// The contents, or nothing if the module has only the name.
    pub text: Vec<u8>,
}

/// The source files of a module repeat its strings more often than its size justifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcesTooLarge;

impl fmt::Display for SourcesTooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        TooMuchSource.fmt(f)
    }
}

impl std::error::Error for SourcesTooLarge {}

/// The files of `OpSource` and `DebugSource`, in the order of the module. A file that is stated
/// twice is listed once, unless its texts differ.
pub fn sources(module: &Module<'_>) -> Result<Vec<SourceFile>, SourcesTooLarge> {
    let embedded = embedded_sources(module).map_err(|_| SourcesTooLarge)?;
    let with_text = embedded.iter().filter(|source| !source.text.is_empty());
    let names_with_text: FxHashSet<&[u8]> = with_text.map(|source| &source.name[..]).collect();

    // A text is hashed only if its name comes up twice.
    let mut counts: FxHashMap<&[u8], usize> = FxHashMap::default();
    for source in &embedded {
        *counts.entry(&source.name).or_default() += 1;
    }
    let mut seen = FxHashSet::default();
    let is_listed: Vec<bool> = embedded
        .iter()
        .map(|source| {
            let adds_nothing = source.text.is_empty() && names_with_text.contains(&source.name[..]);
            source.name.is_empty()
                || counts[&source.name[..]] == 1
                || !adds_nothing && seen.insert((&source.name, &source.text))
        })
        .collect();

    let mut files = Vec::new();
    let mut file_names = FileNames::default();
    let mut unnamed = 0;
    for (source, _) in embedded.into_iter().zip(is_listed).filter(|&(_, is_listed)| is_listed) {
        let mut name = String::from_utf8_lossy(&source.name).into_owned();
        if name.is_empty() {
            // This is spirv-objdump's name for it, whatever the language.
            name = format!("unnamed-{unnamed}.hlsl");
            unnamed += 1;
        }
        files.push(SourceFile { file_name: file_names.claim(&name), name, text: source.text });
    }
    Ok(files)
}

/// The names of the entry points, in order.
pub fn entry_point_names(module: &Module<'_>) -> Vec<String> {
    let entry_points = module.declarations().filter(|entry| entry.op() == Op::EntryPoint);
    entry_points.map(|entry| entry.string(3)).collect()
}

/// What `OpModuleProcessed` records of how the module was made, in order.
pub fn processes(module: &Module<'_>) -> Vec<String> {
    let processes = module.declarations().filter(|process| process.op() == Op::ModuleProcessed);
    processes.map(|process| process.string(1)).collect()
}

/// The names in use, in lower case since some file systems ignore the case. Each has the last
/// number that was added to it.
#[derive(Default)]
struct FileNames(FxHashMap<String, u32>);

impl FileNames {
    fn claim(&mut self, path: &str) -> String {
        let wanted = safe_name(path);
        let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
        let mut name = wanted.clone();
        while self.0.contains_key(&name.to_lowercase()) {
            let number = self.0.entry(wanted.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{stem}-{number}{extension}");
        }
        self.0.insert(name.to_lowercase(), 1);
        name
    }
}

/// The last part of a path, without what a system would read as more than the name of a file.
fn safe_name(path: &str) -> String {
    let last = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let last = &last[last.ceil_char_boundary(last.len().saturating_sub(MAX_FILE_NAME))..];
    let is_special = |c: char| c.is_control() || "<>:\"|?*".contains(c);
    // Windows drops dots and spaces at the end. Without them, `..` is empty too.
    let name = last.trim_end_matches(['.', ' ']).replace(is_special, "_");

    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = ["com", "lpt"].iter().any(|port| {
        stem.strip_prefix(port).is_some_and(|number| number.chars().count() == 1)
            && stem.ends_with(char::is_numeric)
    });
    // A hidden file may be one that a program obeys, such as `.profile`.
    let is_hidden = name.is_empty() || name.starts_with('.');
    if is_hidden || is_port || DEVICES.contains(&stem.as_str()) { format!("_{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_one_harmless_part() {
        for (path, expected) in [
            ("shaders/a.frag", "a.frag"),
            ("/etc/passwd", "passwd"),
            ("../../up.h", "up.h"),
            ("..\\..\\up.h", "up.h"),
            ("C:up.h", "C_up.h"),
            ("a/..", "_"),
            ("folder/", "_"),
            (".profile", "_.profile"),
            ("NUL.txt", "_NUL.txt"),
            ("com1", "_com1"),
            ("comb", "comb"),
            ("a\n\x1b.h. ", "a__.h"),
        ] {
            assert_eq!(safe_name(path), expected, "{path}");
        }
        assert_eq!(safe_name(&"é".repeat(500)), "é".repeat(100));
    }

    #[test]
    fn no_two_files_get_one_name() {
        let mut names = FileNames::default();
        let claimed = ["x/a.h", "a-2.h", "y/A.h", "a.h", "a-3.h"].map(|path| names.claim(path));
        assert_eq!(claimed, ["a.h", "a-2.h", "A-3.h", "a-4.h", "a-3-2.h"]);
    }
}
