//! Makes one text of a shader and the files that it includes.

use std::collections::{BTreeMap, VecDeque};

use spirant_syntax::{FileId, Include};

/// The first file with the text of each included one in place of its directive.
///
/// `includes` has a directive once for each time that the preprocessor obeyed it. So what a guard
/// has skipped is not copied again, and the text is no longer than all that was read.
pub fn inline_includes(files: &[&str], includes: &[Include]) -> String {
    // The files that each directive has yet to bring, by its file and the bytes of its name.
    let mut directives: BTreeMap<(u32, usize, usize), VecDeque<FileId>> = BTreeMap::new();
    for Include { location, file, .. } in includes {
        let key = (location.file.0, location.bytes.start, location.bytes.end);
        // A name that a macro gave is not where its location says.
        let name = files.get(key.0 as usize).and_then(|text| text.get(location.bytes.clone()));
        if let Some(file) = file.filter(|_| name.is_some_and(|name| name.starts_with(['"', '<']))) {
            directives.entry(key).or_default().push_back(file);
        }
    }

    let mut text = String::new();
    // The files that are being read, each with the offset up to which it has been copied.
    let mut open = vec![(0, 0)];
    while let Some((file, copied)) = open.pop() {
        let own = files.get(file as usize).copied().unwrap_or("");
        let mut later = directives.range_mut((file, copied, 0)..(file + 1, 0, 0));
        let Some((&key, brought)) = later.next() else {
            text += &own[copied..];
            text += if open.is_empty() { "" } else { "\n" };
            continue;
        };

        let (_, start, end) = key;
        let before = &own[copied..start];
        text += &before[..before.rfind('#').unwrap_or(before.len())];
        open.push((file, end));
        open.extend(brought.pop_front().map(|included| (included.0, 0)));
        if brought.is_empty() {
            directives.remove(&key);
        }
    }
    text
}
