//! The text of one file, and the form of it that the lexer reads.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::name_to_bytes;

/// A file to compile or include.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// What messages call it, and what its includes are relative to.
    pub name: String,
    /// Without a byte-order mark.
    pub text: String,
    /// The source strings after the first, if the text is made of several.
    later_strings: Vec<SourceString>,
}

/// One of the strings that a shader is given as: GLSL 3.2.
#[derive(Clone, Debug, PartialEq, Eq)]
struct SourceString {
    /// Where it starts in the text.
    offset: usize,
    /// Its number, unless it was given a name.
    name: String,
}

impl Source {
    /// Takes text as it is. For the contents of a file, use [`from_bytes`](Self::from_bytes).
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), later_strings: Vec::new() }
    }

    /// Decodes a file: as UTF-16 if its byte-order mark says so, and otherwise as UTF-8.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, encoding_rs::UTF_8.decode(bytes).0)
    }

    /// Joins source strings, as `glShaderSource` does. Each counts its own lines, and one without
    /// a name is called by its number.
    pub fn from_strings<'a>(strings: impl IntoIterator<Item = (Option<String>, &'a [u8])>) -> Self {
        let mut strings = strings.into_iter().enumerate().map(|(number, (name, bytes))| {
            Self::from_bytes(name.unwrap_or_else(|| number.to_string()), bytes)
        });
        let mut joined = strings.next().unwrap_or_else(|| Self::new("0", ""));
        for Self { name, text, .. } in strings {
            joined.later_strings.push(SourceString { offset: joined.text.len(), name });
            joined.text += &text;
        }
        joined
    }

    /// The text of the source string that has this name. A plain file is one string.
    pub fn string_named(&self, name: &str) -> Option<&str> {
        let later = self.later_strings.iter().map(|string| (string.offset, &string.name));
        let mut starts = std::iter::once((0, &self.name)).chain(later);
        let (start, _) = starts.find(|&(_, own)| own == name)?;
        self.text.get(start..starts.next().map_or(self.text.len(), |(end, _)| end))
    }
}

/// A [`Source`] that is ready to be lexed. Any number of compilations can read it without a copy.
#[derive(Clone)]
pub struct SharedSource(pub(crate) Arc<File>);

impl SharedSource {
    /// Its text, and its name as messages show it.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// The source that it was made from.
    pub fn to_source(&self) -> Source {
        Source { name: self.0.exact_name().into(), ..self.source().clone() }
    }
}

impl From<Source> for SharedSource {
    fn from(source: Source) -> Self {
        Self(Arc::new(File::new(source)))
    }
}

impl std::fmt::Debug for SharedSource {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.source().fmt(out)
    }
}

/// The effect of a `#line` on all that follows it in one reading.
#[derive(Clone)]
pub(crate) struct LineChange {
    pub(crate) location: u32,
    /// What is added to the real number of a line.
    pub(crate) shift: i64,
    /// A file name, or the number of a source string.
    pub(crate) name: Option<Arc<str>>,
    pub(crate) name_is_number: bool,
}

/// A line continuation that has been removed.
#[derive(Clone, Copy)]
pub(crate) struct Splice {
    /// The offset after it in the joined text.
    pub(crate) joined: u32,
    /// The offset after it in the original text.
    pub(crate) original: u32,
}

/// A source with its continued lines joined and each lone CR made an LF, so that the lexer needs to
/// know neither.
pub(crate) struct File {
    /// Its name is fit to show.
    pub(crate) source: Source,
    /// The name as the includer knows it, where that stands for bytes that are not UTF-8.
    exact_name: Option<String>,
    /// `None` if the source needs no change, as most do not.
    joined: Option<String>,
    pub(crate) splices: Vec<Splice>,
    /// Counted when a line is first asked for.
    line_starts: OnceLock<Vec<u32>>,
}

/// The length of the line break at the start of `bytes`, or zero: GLSL 3.1.
fn line_break(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// Removes each `\` that ends a line, with its line break, and makes each lone CR an LF. The text
/// is `None` if it has neither.
fn join_lines(text: &str) -> (Option<String>, Vec<Splice>) {
    let bytes = text.as_bytes();
    let mut joined = String::new();
    let mut splices = Vec::new();
    // The text before this offset is in `joined`.
    let mut copied = 0;

    for at in memchr::memchr2_iter(b'\\', b'\r', bytes) {
        let continues = bytes[at] == b'\\';
        let width = line_break(&bytes[at + usize::from(continues)..]);
        // A CRLF stays, as the lexer takes its CR for a blank.
        let is_crlf = !continues && width == 2;
        if at < copied || width == 0 || is_crlf {
            continue;
        }

        joined.reserve(text.len() - copied);
        joined.push_str(&text[copied..at]);
        copied = at + usize::from(continues) + width;
        if continues {
            splices.push(Splice { joined: joined.len() as u32, original: copied as u32 });
        } else {
            joined.push('\n');
        }
    }
    ((copied > 0).then(|| joined + &text[copied..]), splices)
}

impl File {
    fn new(mut source: Source) -> Self {
        let shown_name = match name_to_bytes(&source.name) {
            Cow::Borrowed(_) => None,
            Cow::Owned(bytes) => Some(String::from_utf8_lossy(&bytes).into_owned()),
        };
        let exact_name = shown_name.map(|name| std::mem::replace(&mut source.name, name));

        let (joined, splices) = join_lines(&source.text);
        Self { source, exact_name, joined, splices, line_starts: OnceLock::new() }
    }

    pub(crate) fn exact_name(&self) -> &str {
        self.exact_name.as_ref().unwrap_or(&self.source.name)
    }

    /// The start of each later source string, as the `#line` that has its effect. `base` is the
    /// location of the file's first byte.
    pub(crate) fn string_starts(&self, base: u32) -> Vec<LineChange> {
        let change = |string: &SourceString| {
            let original = string.offset as u32;
            let before = self.splices.partition_point(|splice| splice.original <= original);
            let removed =
                self.splices[..before].last().map_or(0, |last| last.original - last.joined);
            LineChange {
                location: base + original - removed,
                shift: 1 - i64::from(self.line_of(original).0),
                name: Some(String::from_utf8_lossy(&name_to_bytes(&string.name)).into()),
                name_is_number: string.name.parse::<u32>().is_ok(),
            }
        };
        self.source.later_strings.iter().map(change).collect()
    }

    /// The text to lex. All offsets outside this file are into it.
    #[inline]
    pub(crate) fn text(&self) -> &str {
        self.joined.as_deref().unwrap_or(&self.source.text)
    }

    /// Where an offset of the joined text is in the text as it was given.
    pub(crate) fn original_offset(&self, offset: u32) -> u32 {
        let before =
            &self.splices[..self.splices.partition_point(|splice| splice.joined <= offset)];
        before.last().map_or(offset, |splice| splice.original + (offset - splice.joined))
    }

    /// The line, from 1, that holds an offset of the original text, and the offset where that line
    /// starts.
    pub(crate) fn line_of(&self, original: u32) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= original);
        (line as u32, starts[line - 1])
    }

    /// The offsets of the joined text that were on one line with this one. The end of the file has
    /// one too.
    pub(crate) fn line_around(&self, offset: u32) -> Range<u32> {
        let original = self.original_offset(offset);
        let removed = original - offset;
        let (line, start) = self.line_of(original);
        let after_file = self.source.text.len() as u32 + 1;
        let end = self.line_starts().get(line as usize).unwrap_or(&after_file) - removed;
        let later = &self.splices[self.splices.partition_point(|splice| splice.joined <= offset)..];
        start - removed..later.first().map_or(end, |splice| end.min(splice.joined))
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.source.text.as_bytes();
            // A CRLF is counted at its LF.
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| line_break(&bytes[at..]) == 1);
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }
}

#[test]
fn each_encoding_is_decoded_without_its_mark() {
    for bytes in [&b"a\xc3\xa9"[..], b"\xef\xbb\xbfa\xc3\xa9", b"\xff\xfea\0\xe9\0"] {
        assert_eq!(Source::from_bytes("a", bytes).text, "aé");
    }
    assert_eq!(Source::from_bytes("a", b"a\xe9b").text, "a\u{fffd}b");
}
