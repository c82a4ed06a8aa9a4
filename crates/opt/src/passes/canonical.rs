//! Numbers ids by what they stand for, so that similar modules share runs of words and compress
//! better together.

use std::hash::{Hash, Hasher};

use crate::ir::{Arg, Id, Program};

/// The range of ids is the first of these sizes that leaves most numbers free. Modules of one size
/// share numbers.
const SMALLEST_RANGE: usize = 1 << 13;

/// FNV-1a, which gives the same on every machine.
struct Digest(u64);

impl Hasher for Digest {
    fn finish(&self) -> u64 {
        self.0 ^ self.0 >> 29
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u32(byte.into());
        }
    }

    fn write_u32(&mut self, word: u32) {
        self.0 = (self.0 ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
    }
}

/// Marks each instruction with its number, and gives the bound. The numbers stay below `max_bound`
/// if they fit.
pub fn number(program: &mut Program, max_bound: u32) -> u32 {
    let insts: Vec<Id> = program.all().collect();
    let range = (insts.len() * 2)
        .next_power_of_two()
        .max(SMALLEST_RANGE)
        .min(max_bound as usize / 2)
        .max(insts.len() + 1);

    // For each number, itself if it is free, or else a later one to try.
    let mut next: Vec<usize> = (0..range).collect();
    let mut function = 0;
    let mut previous = 0;
    program.clear_marks();
    for inst in insts {
        let mut digest = Digest(0xcbf2_9ce4_8422_2325);
        let row = program[inst];
        let notes = program.notes(row.names).iter().chain(program.notes(row.decorations));
        let args =
            program.args(inst).iter().chain(notes.flat_map(|&note| program.statement(note).1));
        let word = |arg: &Arg| match *arg {
            Arg::Word(word) => word,
            Arg::Id(id) => {
                program.mark(program.resolve(id)).filter(|_| program[id].is_global).unwrap_or(0)
            }
        };

        let context = if row.is_global { [0, 0] } else { [function, previous] };
        for word in args.chain([&Arg::Id(row.ty)]).map(word).chain(context).chain([row.op.0.into()])
        {
            word.hash(&mut digest);
        }

        let mut number = digest.finish() as usize % range;
        while next[number] != number {
            next[number] = next[next[number]];
            number = next[number];
        }
        next[number] = (number + 1) % range;
        program.set_mark(inst, number as u32 + 1);
        previous = row.op.0.into();
        if row.is_global {
            function = number as u32;
        }
    }
    range as u32 + 1
}
