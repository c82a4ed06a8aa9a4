//! Numbers ids by what they stand for, so that similar modules share runs of words and compress
//! better together.

use std::hash::{Hash, Hasher};

use crate::ir::{Arg, Id, Numbering, Program, SideTable};

/// The range of ids is the first power of two from here on that leaves most numbers free. Modules
/// with one range share numbers.
const SMALLEST_RANGE: usize = 1 << 13;

/// FNV-1a, which gives the same on every machine.
struct Digest(u64);

impl Digest {
    const START: Digest = Digest(0xcbf2_9ce4_8422_2325);
    const PRIME: u64 = 0x100_0000_01b3;
}

impl Hasher for Digest {
    fn finish(&self) -> u64 {
        // Only the low bits choose a number, so the high ones are mixed into them.
        self.0 ^ self.0 >> 29
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u32(byte.into());
        }
    }

    fn write_u32(&mut self, word: u32) {
        self.0 = (self.0 ^ u64::from(word)).wrapping_mul(Digest::PRIME);
    }
}

/// A number for each instruction. They stay below `max_bound` if they fit.
pub fn number(program: &Program, max_bound: u32) -> Numbering {
    let insts: Vec<Id> = program.all().collect();
    let roomy = (insts.len() * 2).next_power_of_two().max(SMALLEST_RANGE);
    // Half of the ids are left for what later passes and the writer add.
    let range = roomy.min(max_bound as usize / 2).max(insts.len() + 1);

    let mut free = FreeNumbers { next: (0..range).collect() };
    let mut given = SideTable::default();
    // What tells equal instructions of code apart: their function, and the opcode before them.
    let mut last_global = 0;
    let mut last_op = 0;
    for inst in insts {
        let is_global = program[inst].is_global;
        let context = if is_global { [0, 0] } else { [last_global, last_op] };
        let number = free.take(digest(program, &given, inst, context) as usize % range) as u32;

        // No id is 0.
        given.set(inst, number + 1);
        last_op = program[inst].op.0.into();
        if is_global {
            last_global = number;
        }
    }
    Numbering { given, highest: range as u32 }
}

/// The hash of what an instruction says. Of the ids in it only globals count, so that a change in a
/// function does not move the numbers of all that follows.
fn digest(program: &Program, given: &SideTable<u32>, inst: Id, context: [u32; 2]) -> u64 {
    let word = |arg: Arg| match arg {
        Arg::Word(word) => word,
        Arg::Id(id) if program[id].is_global => given.get(program.resolve(id)).unwrap_or(0),
        Arg::Id(_) => 0,
    };
    let row = &program[inst];
    let notes = program.notes(program.names(inst)).iter().chain(program.decorations(inst));
    let noted = notes.flat_map(|&note| {
        let (_, args) = program.statement(note);
        args
    });
    let args = program.args(inst).iter().chain(noted).copied().chain([Arg::Id(row.ty)]);

    let mut digest = Digest::START;
    for word in args.map(word).chain(context).chain([row.op.0.into()]) {
        word.hash(&mut digest);
    }
    digest.finish()
}

struct FreeNumbers {
    /// For each number, itself if it is free, or else a later one to try.
    next: Vec<usize>,
}

impl FreeNumbers {
    /// Takes the first free number from `wanted` on, going round at the end.
    fn take(&mut self, wanted: usize) -> usize {
        let next = &mut self.next;
        let mut number = wanted;
        while next[number] != number {
            // Halving the path keeps long runs of taken numbers quick to pass.
            next[number] = next[next[number]];
            number = next[number];
        }
        next[number] = (number + 1) % next.len();
        number
    }
}
