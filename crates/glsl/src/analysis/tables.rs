//! What an editor asks of a shader: what a name stands for, and what type an expression has.

use std::sync::Arc;

use spirant_syntax::{FileId, Include, Location, Source};

/// What kind of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DefinitionKind {
    /// A variable or a constant outside all functions.
    Global,
    /// A variable or a constant in a function.
    Local,
    /// A parameter of a function.
    Parameter,
    /// A member of a structure or a block.
    Member,
    /// One overload of a function.
    Function,
    /// A structure, a buffer reference or a built-in type.
    Type,
    /// The name of an interface block.
    Block,
    /// A macro.
    Macro,
}

/// Something that has a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Definition {
    /// The name.
    pub name: String,
    /// What it is.
    pub kind: DefinitionKind,
    /// The name in its first declaration, or for a function in the one with the body. It is `None`
    /// for what is built in.
    pub location: Option<Location>,
    /// Its type as a shader spells it, and for a function that of its result. It is `None` for a
    /// macro, and where the type has an error.
    pub ty: Option<Arc<str>>,
}

/// A place where a name is written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occurrence {
    /// The name. One that a macro's body supplies is in that body.
    pub location: Location,
    /// The position of what it stands for among the [definitions](SourceTables::definitions).
    pub definition: usize,
    /// Whether the name is declared here.
    pub is_declaration: bool,
}

/// The names, types, includes and comments of the files of an [`Analysis`](super::Analysis).
///
/// Each list of places is in the order of the files and of their text. Text that is read twice, as
/// the body of a macro is, may have several entries for one place.
#[derive(Clone, Debug, Default)]
pub struct SourceTables {
    pub(super) files: Vec<Source>,
    pub(super) definitions: Vec<Definition>,
    pub(super) occurrences: Vec<Occurrence>,
    pub(super) expressions: Vec<(Location, Arc<str>)>,
    pub(super) includes: Vec<Include>,
    pub(super) inactive: Vec<Location>,
    pub(super) comments: Vec<Location>,
}

impl SourceTables {
    /// Each file that was read. The first is that of the first unit.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &Source)> {
        (0..).map(FileId).zip(&self.files)
    }

    /// The text at a location of these tables.
    pub fn text(&self, location: &Location) -> Option<&str> {
        self.files.get(location.file.0 as usize)?.text.get(location.bytes.clone())
    }

    /// All that the files declare, and the built-ins that they use.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// Each name that stands for something.
    pub fn occurrences(&self) -> &[Occurrence] {
        &self.occurrences
    }

    /// The name that holds a byte of a file.
    pub fn occurrence_at(&self, file: FileId, offset: usize) -> Option<&Occurrence> {
        // Names do not overlap, so their ends are in order too.
        let is_before = |occurrence: &Occurrence| {
            (occurrence.location.file.0, occurrence.location.bytes.end) <= (file.0, offset)
        };
        let first = self.occurrences.get(self.occurrences.partition_point(is_before))?;
        holds(&first.location, file, offset).then_some(first)
    }

    /// What the name that holds a byte of a file stands for.
    pub fn definition_at(&self, file: FileId, offset: usize) -> Option<&Definition> {
        Some(&self.definitions[self.occurrence_at(file, offset)?.definition])
    }

    /// Each expression that has no error, with its type.
    pub fn expressions(&self) -> impl Iterator<Item = (&Location, &str)> {
        self.expressions.iter().map(|(location, ty)| (location, &**ty))
    }

    /// The smallest expression that holds a byte of a file and has no error, with its type.
    pub fn expression_at(&self, file: FileId, offset: usize) -> Option<(&Location, &str)> {
        let around = self.expressions.iter().filter(|(location, _)| holds(location, file, offset));
        let (location, ty) = around.min_by_key(|(location, _)| location.bytes.len())?;
        Some((location, ty))
    }

    /// Each `#include` that was reached.
    pub fn includes(&self) -> &[Include] {
        &self.includes
    }

    /// The lines that a false condition skips, without the directives around them.
    pub fn inactive_regions(&self) -> &[Location] {
        &self.inactive
    }

    /// Each comment, with its slashes and stars.
    pub fn comments(&self) -> &[Location] {
        &self.comments
    }
}

fn holds(location: &Location, file: FileId, offset: usize) -> bool {
    location.file == file && location.bytes.contains(&offset)
}
