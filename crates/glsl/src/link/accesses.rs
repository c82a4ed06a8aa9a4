//! The globals that a stage really uses.

use rustc_hash::FxHashSet;

use super::held_functions;
use crate::Options;
use crate::ir::*;

/// Each use of a global in code that can be reached, with the members and elements that it picks.
pub fn accesses(program: &Program, options: &Options) -> Vec<(VarId, Vec<Option<u32>>)> {
    let functions = held_functions(program, options);
    let statements =
        functions.iter().rev().flat_map(|&id| program[id].body.clone().unwrap_or_default());

    // A stack of the expressions to visit, the first of the source on top.
    let mut open: Vec<ExprId> =
        program.global_initializers.iter().map(|&(_, value)| value).collect();
    open.extend(statements.filter_map(|index| program.statements[index as usize].operand()));
    open.reverse();

    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some(id) = open.pop() {
        if !seen.insert(id) {
            continue;
        }
        let Some(root) = program.root(id).filter(|&root| program[root].scope == Scope::Global)
        else {
            open.extend(program.operands(id).into_iter().rev());
            continue;
        };
        let step = |id: ExprId| match program[id].kind {
            ExprKind::Member(_, index) => Some(Some(index)),
            ExprKind::Index(_, index) => {
                open.push(index);
                Some(program.integer(index).map(|index| index as u32))
            }
            _ => None,
        };
        let mut path: Vec<_> = program.path(id).filter_map(step).collect();
        path.reverse();
        found.push((root, path));
    }
    found
}
