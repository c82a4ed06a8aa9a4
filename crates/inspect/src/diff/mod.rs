//! The difference between two modules, whatever numbers their ids have.
//!
//! First each id of the new module is matched with at most one of the old: the `declarations`,
//! then the `functions`, then the ids in their `code`. All of that is guesswork. Then `compare`
//! lists the instructions that are not exactly equal under this matching. So a poor guess makes a
//! longer list, and never hides a difference.

mod align;
mod code;
mod compare;
mod declarations;
mod functions;
mod matching;
mod print;
mod side;

use std::fmt;

use spirant_spirv::{Id, Module, ParseError};

use compare::Listing;
use matching::Matching;
use side::Side;

/// How ids are matched, and how the difference is printed. The default is spirv-diff's.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Does not match variables by their descriptor set and binding.
    pub ignore_set_binding: bool,
    /// Does not match variables by their location.
    pub ignore_location: bool,
    /// Leaves out the header, and so ignores the generator. A difference in the version is still
    /// shown.
    pub no_header: bool,
    /// Does not align the opcodes.
    pub no_indent: bool,
    /// Starts with a table of the ids that were matched.
    pub with_id_map: bool,
    /// Prints only this many unchanged lines around each change, and not both modules in full.
    pub context: Option<usize>,
    /// Adds a terminal's escape sequences for colour.
    pub color: bool,
    /// Replaces control characters in strings, for text that goes to a terminal.
    pub escape_controls: bool,
}

impl DiffOptions {
    spirant_spirv::setters! {
        ignore_set_binding: bool,
        ignore_location: bool,
        no_header: bool,
        no_indent: bool,
        with_id_map: bool,
        context: Option<usize>,
        color: bool,
        escape_controls: bool,
    }
}

/// A module whose ids cannot be told from its other words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiffError {
    /// The fault is in the old module.
    Old(ParseError),
    /// The fault is in the new module.
    New(ParseError),
}

impl fmt::Display for DiffError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DiffError::Old(error) => write!(f, "the old module: {error}"),
            DiffError::New(error) => write!(f, "the new module: {error}"),
        }
    }
}

impl std::error::Error for DiffError {}

/// An instruction in the listing of a difference, by its position in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffLine {
    /// Both modules have it.
    Same {
        /// Its position in the old module.
        old: u32,
        /// Its position in the new module.
        new: u32,
    },
    /// Only the old module has it.
    Removed(u32),
    /// Only the new module has it.
    Added(u32),
}

/// How two modules differ.
pub struct Diff<'m> {
    old: Side<'m>,
    new: Side<'m>,
    matching: Matching,
    listing: Listing,
    options: DiffOptions,
}

/// Compares two modules. They need not be valid.
pub fn diff<'m>(
    old: &'m Module<'m>,
    new: &'m Module<'m>,
    options: &DiffOptions,
) -> Result<Diff<'m>, DiffError> {
    let old = Side::read(old).map_err(DiffError::Old)?;
    let new = Side::read(new).map_err(DiffError::New)?;

    // A module that was only renumbered needs no guess, however alike its parts are.
    if let Some(matching) = Matching::by_position(&old, &new) {
        let listing = Listing::new(&old, &new, &matching);
        if listing.is_same() {
            return Ok(Diff { old, new, matching, listing, options: *options });
        }
    }

    let mut matching = Matching::new(&old, &new);
    let old_traits = declarations::Traits::read(&old, options);
    let new_traits = declarations::Traits::read(&new, options);
    declarations::match_by_traits(&old_traits, &new_traits, &mut matching);
    code::match_by_use(&old_traits, &new_traits, &mut matching);
    declarations::match_rest(&old, &new, &mut matching);

    let listing = Listing::new(&old, &new, &matching);
    Ok(Diff { old, new, matching, listing, options: *options })
}

impl Diff<'_> {
    /// Whether the modules are the same, apart from the numbers of their ids and the order among
    /// their capabilities, extensions, names and decorations.
    pub fn is_same(&self) -> bool {
        self.listing.is_same() && self.header_lines().iter().all(|(old, new)| old == new)
    }

    /// Each instruction of both modules, in the order of the old one.
    pub fn lines(&self) -> &[DiffLine] {
        &self.listing.lines
    }

    /// The id of the new module that stands for one of the old.
    pub fn new_id(&self, old: Id) -> Option<Id> {
        let slot = self.old.module.def_index(old)?;
        self.new.id(self.matching.new_of(slot as u32)?)
    }
}

impl fmt::Debug for Diff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Diff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut |piece| text.extend_from_slice(piece));
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
