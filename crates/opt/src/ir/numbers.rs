//! The ids that a module is written with. They are numbered from 1 as they are first mentioned,
//! unless numbers are given.

use spirant_spirv::Id;

use super::program::Program;
use super::side_table::SideTable;

/// Where the ids of the output come from. The default gives none, so that they run from 1 without
/// gaps.
#[derive(Clone, Debug, Default)]
pub struct Numbering {
    /// The ids that some instructions are to have. The others are numbered after `highest`.
    pub given: SideTable<u32>,
    /// No given id is higher.
    pub highest: u32,
}

/// The ids of the output.
pub(super) struct Numbers<'p> {
    program: &'p Program,
    given: &'p SideTable<u32>,
    /// It is 0 for a row that has not been mentioned, and for one that has an alias.
    of_row: Vec<u32>,
    pub bound: u32,
    /// How many ids were mentioned and not yet defined.
    pub undefined: i64,
}

impl<'p> Numbers<'p> {
    pub fn new(program: &'p Program, numbering: &'p Numbering) -> Numbers<'p> {
        Numbers {
            program,
            given: &numbering.given,
            of_row: vec![0; program.insts.len()],
            bound: numbering.highest + 1,
            undefined: 0,
        }
    }

    /// The number of a row, which it gets now if this is its first mention.
    #[inline(always)]
    pub fn of(&mut self, id: Id) -> u32 {
        match self.of_row[id.0 as usize] {
            0 => self.mention(id),
            number => number,
        }
    }

    #[inline(always)]
    fn mention(&mut self, id: Id) -> u32 {
        let id = self.program.resolve(id);
        let number = &mut self.of_row[id.0 as usize];
        if *number == 0 {
            *number = self.given.get(id).unwrap_or_else(|| {
                self.bound += 1;
                self.bound - 1
            });
            self.undefined += 1;
        }
        *number
    }
}
