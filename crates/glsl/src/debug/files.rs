//! The files that debug information names, and their text.

use std::borrow::Cow;
use std::ops::Index;

use rustc_hash::FxHashMap;
use spirant_spirv::{Id, Literal, Section, SourceLanguage};
use spirant_syntax::{FileId, Session, Span};

use super::Ids;
use crate::DebugNotes;

/// The bytes of text that fit in one instruction, with room for its other operands.
pub const PIECE: usize = 4 * 65_500;

pub struct File<'a> {
    pub name: &'a str,
    pub name_id: Id,
    /// The id of its `DebugSource`.
    pub source_id: Id,
    /// `None` for a name that only `#line` gives.
    text: Option<&'a str>,
    last_line: u32,
}

impl<'a> File<'a> {
    /// The text after a heading, fit for the strings of a module. There is none if `#line` has led
    /// beyond its end.
    pub fn text(&self, heading: &str) -> Cow<'a, str> {
        match self.text.filter(|text| count_lines(text) >= self.last_line as usize) {
            None => "".into(),
            Some(text) if heading.is_empty() => without_zeros(text.into()),
            Some(text) => without_zeros([heading, text].concat().into()),
        }
    }
}

fn count_lines(text: &str) -> usize {
    1 + memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// A zero would end a string early.
fn without_zeros(text: Cow<'_, str>) -> Cow<'_, str> {
    let has_zero = memchr::memchr(0, text.as_bytes()).is_some();
    if has_zero { text.replace('\0', " ").into() } else { text }
}

/// Cuts a text into pieces that fit in instructions.
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(text.floor_char_boundary(PIECE));
        (!piece.is_empty()).then_some(piece)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub file: usize,
    pub line: u32,
}

impl Place {
    /// For what the source does not declare.
    pub const START: Self = Self { file: 0, line: 1 };
}

pub struct Files<'a> {
    pub session: &'a Session,
    /// The main file is first.
    pub all: Vec<File<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    /// The last token that was placed. Several marks in a row often have the same.
    last_token: Option<(u32, Place)>,
    /// The name that was last looked up, and its file.
    last_name: Option<(&'a str, usize)>,
    /// Whether the files' own text goes into the module.
    shows_text: bool,
}

impl<'a> Index<usize> for Files<'a> {
    type Output = File<'a>;

    fn index(&self, index: usize) -> &File<'a> {
        &self.all[index]
    }
}

impl<'a> Files<'a> {
    pub fn new(session: &'a Session, main: FileId, notes: &'a DebugNotes, ids: &mut Ids) -> Self {
        let shows_text = notes.text.is_none();
        let mut files = Self {
            session,
            all: Vec::new(),
            by_name: FxHashMap::default(),
            last_token: None,
            last_name: None,
            shows_text,
        };
        files.find(&session.sources.source(main).name, main, ids);

        let main = &mut files.all[0];
        main.name = notes.file_name.as_deref().unwrap_or(main.name);
        main.text = main.text.or(notes.text.as_deref().filter(|text| !text.is_empty()));
        files
    }

    fn find(&mut self, name: &'a str, holder: FileId, ids: &mut Ids) -> usize {
        *self.by_name.entry(name).or_insert_with(|| {
            let text = self.session.sources.source(holder).string_named(name);
            self.all.push(File {
                name,
                name_id: ids.next(),
                source_id: ids.next(),
                text: text.filter(|_| self.shows_text),
                last_line: 1,
            });
            self.all.len() - 1
        })
    }

    pub fn place(&mut self, span: Span, ids: &mut Ids) -> Option<Place> {
        if let Some((_, place)) = self.last_token.filter(|&(token, _)| token == span.start) {
            return Some(place);
        }

        let position = self.session.sources.position(span)?;
        let file = match self.last_name {
            Some((name, file)) if std::ptr::eq(name, position.name) => file,
            _ => self.find(position.name, position.file, ids),
        };
        let line = position.line.max(1);
        self.all[file].last_line = self.all[file].last_line.max(line);
        self.last_name = Some((position.name, file));
        self.last_token = Some((span.start, Place { file, line }));
        Some(Place { file, line })
    }

    pub fn write_names(&self, strings: &mut Section) {
        for file in &self.all {
            strings.string(file.name_id, &without_zeros(file.name.into()));
        }
    }

    /// `heading` goes before the text of the main file.
    pub fn write_sources(
        &self,
        language: SourceLanguage,
        version: Literal,
        heading: &str,
        strings: &mut Section,
    ) {
        self.write_names(strings);
        for (index, file) in self.all.iter().enumerate() {
            let text = file.text(if index == 0 { heading } else { "" });
            let mut pieces = pieces(&text);
            strings.source(language, version, Some(file.name_id), pieces.next());
            for piece in pieces {
                strings.source_continued(piece);
            }
        }
    }
}
