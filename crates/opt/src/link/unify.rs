//! Finds out whether two types or constants are alike, through any cycle of pointers, and makes
//! them one.

use rustc_hash::FxHashSet;
use spirant_spirv::{Decoration, Op};

use super::merge::{Statement, statements};
use crate::ir::{Arg, Id, NONE, Program};

/// What sets two declarations apart. It ends the sentence "… has another".
pub type Difference = &'static str;

/// By whose rules two types are alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// The same instructions and decorations.
    Spirv,
    /// The names of structures and members count too, where both have them. Precision does not
    /// (GLSL 4.2).
    Glsl,
}

/// If the two are alike, they and their parts become one. Otherwise nothing changes.
pub fn unify(program: &mut Program, a: Id, b: Id, rules: Rules) -> bool {
    // A pair that is met again is taken to be alike, which ends the walk round a cycle.
    let mut assumed = FxHashSet::default();
    let mut pairs = Vec::new();
    // Each block that is only declared, with the one that defines it.
    let mut completed = Vec::new();

    let mut pending = vec![(a, b)];
    while let Some((a, b)) = pending.pop() {
        let a = program.resolve(a);
        let b = program.resolve(b);
        if a == b || !assumed.insert((a, b)) {
            continue;
        }
        if rules == Rules::Glsl && (completes(program, a, b) || completes(program, b, a)) {
            completed.push(if program.member_count(a) == 0 { (a, b) } else { (b, a) });
            continue;
        }
        if !have_same_head(program, a, b, rules) {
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

    // The earlier one stays, since it is declared before every use of either.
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

/// Whether two instructions are alike, their operands aside.
fn have_same_head(program: &Program, a: Id, b: Id, rules: Rules) -> bool {
    let head = |id: Id| (program[id].op, program.arg_count(id), decorations(program, id, rules));
    a != NONE
        && b != NONE
        && head(a) == head(b)
        && (rules == Rules::Spirv || have_same_names(program, a, b))
}

/// Whether a block defines a buffer reference that another file only declares, which leaves it
/// without members.
fn completes(program: &Program, complete: Id, incomplete: Id) -> bool {
    let is_block =
        |ty: Id| program[ty].op == Op::TypeStruct && program.is_decorated(ty, Decoration::Block);
    is_block(incomplete)
        && program.member_count(incomplete) == 0
        && is_block(complete)
        && program.member_count(complete) > 0
        && program.name_of(complete).zip(program.name_of(incomplete)).is_none_or(|(a, b)| a == b)
}

/// The decorations that count by some rules.
fn decorations(program: &Program, inst: Id, rules: Rules) -> Vec<Statement> {
    statements(program, program[inst].decorations, |note| {
        let (_, decoration) = program.decoration_of(note);
        rules == Rules::Spirv || decoration != Decoration::RelaxedPrecision
    })
}

/// Whether nothing shows that two structures have other names or members.
pub fn have_same_names(program: &Program, a: Id, b: Id) -> bool {
    if program[a].op != Op::TypeStruct {
        return true;
    }
    let [a, b] = [a, b].map(|ty| statements(program, program.names(ty), |_| true));
    a.is_empty() || b.is_empty() || a == b
}
