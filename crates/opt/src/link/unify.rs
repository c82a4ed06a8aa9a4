//! Finds out whether two types or constants are alike, through any cycle of pointers, and makes
//! them one.

use rustc_hash::FxHashSet;
use spirant_spirv::{Decoration, Op};

use super::merge::{Statement, statements};
use crate::ir::{Arg, Id, NONE, Program};

/// By whose rules two types are alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// The same instructions and decorations.
    Spirv,
    /// The names of structures and members count too, where both have them. Precision does not
    /// (GLSL 4.60 §4.2).
    Glsl,
}

/// If the two are alike, they and their parts become one. Otherwise nothing changes.
pub fn unify(program: &mut Program, a: Id, b: Id, rules: Rules) -> bool {
    let mut assumed = FxHashSet::default();
    let mut pairs = Vec::new();
    let mut completed = Vec::new();
    let mut pending = vec![(a, b)];
    while let Some((a, b)) = pending.pop() {
        let a = program.resolve(a);
        let b = program.resolve(b);
        if a == b || !assumed.insert((a, b)) {
            continue;
        }
        if rules == Rules::Glsl && (completes(program, a, b) || completes(program, b, a)) {
            completed.push(if program.arg_count(a) == 0 { (a, b) } else { (b, a) });
            continue;
        }

        let head =
            |id: Id| (program[id].op, program.arg_count(id), decorations(program, id, rules));
        if a == NONE
            || b == NONE
            || head(a) != head(b)
            || rules == Rules::Glsl && !have_same_names(program, a, b)
        {
            return false;
        }

        pairs.push((a, b));
        pending.push((program[a].ty, program[b].ty));
        for pair in program.args(a).iter().zip(program.args(b)) {
            match pair {
                (&Arg::Id(a), &Arg::Id(b)) => pending.push((a, b)),
                (a, b) if a == b => {}
                _ => return false,
            }
        }
    }

    for (a, b) in pairs {
        let a = program.resolve(a);
        let b = program.resolve(b);
        program.replace(a.max(b), a.min(b));
    }
    for (incomplete, complete) in completed {
        program.replace(program.resolve(incomplete), complete);
    }
    true
}

/// Whether a block defines a buffer reference that another file only declares, which leaves it
/// without members.
fn completes(program: &Program, complete: Id, incomplete: Id) -> bool {
    let is_block = |ty: Id| {
        program[ty].op == Op::TypeStruct && program.decoration(ty, Decoration::Block).is_some()
    };
    is_block(incomplete)
        && program.arg_count(incomplete) == 0
        && is_block(complete)
        && program.arg_count(complete) > 0
        && program.name_of(complete).zip(program.name_of(incomplete)).is_none_or(|(a, b)| a == b)
}

fn decorations(program: &Program, inst: Id, rules: Rules) -> Vec<Statement> {
    statements(program, program[inst].decorations, |note| {
        rules == Rules::Spirv || program.decoration_of(note).1 != Decoration::RelaxedPrecision
    })
}

/// Whether nothing shows that two structures have other names or members.
pub fn have_same_names(program: &Program, a: Id, b: Id) -> bool {
    if program[a].op != Op::TypeStruct {
        return true;
    }
    let [a, b] = [a, b].map(|ty| statements(program, program[ty].names, |_| true));
    a.is_empty() || b.is_empty() || a == b
}
