//! Makes one text of a shader and the files that it includes.

use rustc_hash::FxHashMap;
use spirant_syntax::{FileId, Include, pieces};

use super::tokens::directive;

/// As for the compiler. Past this, files stay where they are.
const MAX_BYTES: usize = 64 << 20;

/// The first file with the text of each included one in place of its directive. `includes` are
/// those that the preprocessor has met, in order.
pub fn inline_includes(files: &[&str], includes: &[Include]) -> String {
    let text_of = |file: FileId| files.get(file.0 as usize).copied().unwrap_or("");
    let mut text = String::new();
    // The files that are being read, each with the offset up to which it has been copied.
    let mut open = vec![(FileId(0), 0)];
    // For each file that has been copied, whether it has `#pragma once`.
    let mut is_once = FxHashMap::default();

    for include in includes {
        let Some(included) = include.file.filter(|_| text.len() < MAX_BYTES) else { continue };
        let name = &include.location.bytes;
        let holds_it = |&(file, copied): &(FileId, usize)| {
            file == include.location.file && copied <= name.start
        };
        let Some(depth) = open.iter().rposition(holds_it) else { continue };
        for (file, copied) in open.drain(depth + 1..).rev() {
            text.extend([&text_of(file)[copied..], "\n"]);
        }

        let (file, copied) = &mut open[depth];
        let Some(before) = text_of(*file).get(*copied..name.start) else { continue };
        text += &before[..before.rfind('#').unwrap_or(before.len())];
        *copied = name.end;

        let was_read = is_once.contains_key(&included);
        let is_once =
            *is_once.entry(included).or_insert_with(|| has_pragma_once(text_of(included)));
        if !(was_read && is_once) {
            open.push((included, 0));
        }
    }

    while let Some((file, copied)) = open.pop() {
        text += &text_of(file)[copied..];
        if !open.is_empty() {
            text.push('\n');
        }
    }
    text
}

fn has_pragma_once(text: &str) -> bool {
    let mut directives = pieces(text).into_iter().filter_map(directive);
    directives.any(|(name, rest)| name == "pragma" && rest.trim() == "once")
}
