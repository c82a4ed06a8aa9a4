//! The files that debug information names, and their text.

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

impl File<'_> {
    /// The text after a heading, in pieces that fit in instructions. There is none if `#line` has
    /// led beyond its end.
    pub fn pieces(&self, heading: &str) -> Vec<String> {
        let text = self.text.filter(|text| text.split('\n').count() >= self.last_line as usize);
        let text = text.map(|text| [heading, text].concat()).unwrap_or_default();
        let mut rest = text.as_str();
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE));
            pieces.push(piece.replace('\0', " "));
        }
        pieces
    }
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
        let mut files =
            Self { session, all: Vec::new(), by_name: FxHashMap::default(), shows_text };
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
        let position = self.session.sources.position(span)?;
        let file = self.find(position.name, position.file, ids);
        let line = position.line.max(1);
        self.all[file].last_line = self.all[file].last_line.max(line);
        Some(Place { file, line })
    }

    pub fn write_names(&self, strings: &mut Section) {
        for file in &self.all {
            strings.string(file.name_id, &file.name.replace('\0', " "));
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
            let pieces = file.pieces(if index == 0 { heading } else { "" });
            strings.source(
                language,
                version,
                Some(file.name_id),
                pieces.first().map(String::as_str),
            );
            for piece in pieces.iter().skip(1) {
                strings.source_continued(piece);
            }
        }
    }
}
