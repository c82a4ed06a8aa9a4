//! The comments that allow a lint: `// spirant: allow(NAME, …)` and `// spirant: allow-file(…)`.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spirant_syntax::{Code, FileId, Location, SourceMap, Span};

const MARKER: &str = "spirant:";

/// The comments of the files that have been asked about.
pub struct Comments<'a> {
    sources: &'a SourceMap,
    /// For each file and lint, the stretches of bytes where it is allowed. Their ends are in order.
    by_file: FxHashMap<FileId, FxHashMap<&'a str, Vec<Range<usize>>>>,
}

impl<'a> Comments<'a> {
    pub fn new(sources: &'a SourceMap) -> Self {
        Self { sources, by_file: FxHashMap::default() }
    }

    /// A finding in a macro can be allowed in the macro's body, or where that is called.
    pub fn allow(&mut self, code: Code, span: Span) -> bool {
        let start = span.first_token();
        let places = [self.sources.location(start), self.sources.outermost_location(start)];
        places.into_iter().flatten().any(|place| self.allow_at(code, &place))
    }

    fn allow_at(&mut self, code: Code, place: &Location) -> bool {
        let by_lint =
            self.by_file.entry(place.file).or_insert_with(|| allowed_in(self.sources, place.file));
        let stretches = by_lint.get(code.name()).map_or(&[][..], Vec::as_slice);
        let later = stretches.partition_point(|stretch| stretch.end <= place.bytes.start);
        stretches.get(later).is_some_and(|stretch| stretch.start <= place.bytes.start)
    }
}

fn allowed_in(sources: &SourceMap, file: FileId) -> FxHashMap<&str, Vec<Range<usize>>> {
    let text = sources.source(file).text.as_str();
    let mut by_lint: FxHashMap<&str, Vec<Range<usize>>> = FxHashMap::default();
    if !text.contains(MARKER) {
        return by_lint;
    }

    let mut lines = 0..0;
    for comment in sources.comments(file) {
        let Some((word, names)) = request(&text[comment.bytes.clone()]) else { continue };
        // Comments on one long line share the search for its ends.
        if comment.bytes.end > lines.end || starts_line(text, comment.bytes.start) {
            lines = lines_for(text, comment.bytes.clone());
        }

        for name in names.split(',').map(str::trim) {
            let stretches = by_lint.entry(name).or_default();
            match word {
                _ if stretches.first() == Some(&(0..text.len())) => {}
                "allow" => stretches.push(lines.clone()),
                "allow-file" => *stretches = std::iter::once(0..text.len()).collect(),
                _ => {}
            }
        }
    }
    by_lint
}

/// The word after the marker, and what its parentheses hold.
fn request(comment: &str) -> Option<(&str, &str)> {
    let (word, rest) = comment.split_once(MARKER)?.1.split_once('(')?;
    Some((word.trim(), rest.split_once(')')?.0))
}

fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

/// The line of a comment. One that stands alone also holds for the next line that has text.
fn lines_for(text: &str, comment: Range<usize>) -> Range<usize> {
    let start = text[..comment.start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let mut rest = &text[comment.end..];
    if starts_line(text, comment.start) {
        rest = rest.trim_start();
    }
    start..text.len() - rest.len() + rest.find(['\n', '\r']).unwrap_or(rest.len())
}
