//! Gives each instruction its names and decorations, with what decoration groups hold written out.

use rustc_hash::FxHashSet;
use spirant_spirv::{Id, Op};

use crate::ir::inst::{Arg, Args, NONE};
use crate::ir::operands::{
    AnyGroupDecorate, OpGroupDecorate, OpGroupMemberDecorate, OpMemberDecorate,
};
use crate::ir::program::Program;

/// An instruction that names or decorates, and what it is about.
#[derive(Clone, Copy)]
pub struct Stated {
    pub target: Id,
    pub note: Id,
}

/// The annotations of one module.
#[derive(Default)]
pub struct Annotations {
    pub stated: Vec<Stated>,
    /// Each `OpGroupDecorate` and `OpGroupMemberDecorate`.
    pub group_uses: Vec<Id>,
}

pub fn attach_notes(program: &mut Program, Annotations { mut stated, group_uses }: Annotations) {
    // The sorts are stable, so the notes of one target keep their order.
    stated.sort_by_key(|entry| entry.target);
    if !group_uses.is_empty() {
        let mut applied = Vec::new();
        for group_use in group_uses {
            apply_group(program, group_use, &stated, &mut applied);
        }
        stated.append(&mut applied);
        stated.sort_by_key(|entry| entry.target);
    }

    let mut names = Vec::new();
    let mut decorations = Vec::new();
    for entries in stated.chunk_by(|a, b| a.target == b.target) {
        names.clear();
        decorations.clear();
        for &Stated { note, .. } in entries {
            let list = if program.is_name(note) { &mut names } else { &mut decorations };
            list.push(note);
        }

        let target = entries[0].target;
        let names = program.add_notes(&names);
        program.set_names(target, names);
        if !decorations.is_empty() {
            program[target].decorations = program.intern_notes(&decorations);
        }
    }
}

/// Adds to `applied` each decoration of a group, for each target that one instruction gives it.
fn apply_group(program: &mut Program, group_use: Id, stated: &[Stated], applied: &mut Vec<Stated>) {
    let group = program.get(group_use, AnyGroupDecorate::DECORATION_GROUP);
    let start = stated.partition_point(|entry| entry.target < group);
    let end = stated.partition_point(|entry| entry.target <= group);

    for &Stated { note, .. } in &stated[start..end] {
        // A name is that of the group itself.
        if program.is_name(note) {
            continue;
        }
        if program[group_use].op == Op::GroupDecorate {
            let targets = program.list(group_use, OpGroupDecorate::TARGETS);
            applied.extend(targets.map(|target| Stated { target, note }));
            continue;
        }

        let pairs = Args::from_slice(program.list_args(group_use, OpGroupMemberDecorate::TARGETS));
        for pair in pairs.chunks(2) {
            if let [Arg::Id(target), Arg::Word(member)] = *pair {
                applied.push(Stated { target, note: for_member(program, note, member) });
            }
        }
    }
}

/// A note that says of a member what another says of a whole.
fn for_member(program: &mut Program, note: Id, member: u32) -> Id {
    let op = match program[note].op {
        Op::DecorateString => Op::MemberDecorateString,
        _ => Op::MemberDecorate,
    };
    let mut args = Args::from_slice(program.args(note));
    args.insert(OpMemberDecorate::MEMBER.index(), Arg::Word(member));
    program.add(op, NONE, &args)
}

/// What groups held has been written out, so only one that a non-semantic instruction refers to
/// stays.
pub fn drop_unused(program: &mut Program) {
    if program.declared(Op::DecorationGroup).next().is_none() {
        return;
    }
    let used: FxHashSet<Id> = program.all().flat_map(|inst| program.ids(inst)).collect();
    program.retain_preamble(|program, inst| {
        if program[inst].op != Op::DecorationGroup {
            return true;
        }
        program.retain_decorations(inst, |_| false);
        used.contains(&inst)
    });
}
