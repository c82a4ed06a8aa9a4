//! Finds the operations that a `precise` value depends on, by following assignments backwards.
//!
//! An object is a variable with a path of members. An assignment matters to an object if either path starts the other.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::*;

type Path = SmallVec<[u32; 4]>;

fn object(program: &Program, id: ExprId) -> Option<(VarId, Path)> {
    let members = program
        .path(id)
        .filter_map(|part| if let ExprKind::Member(_, index) = program[part].kind { Some(index) } else { None });
    let mut path: Path = members.collect();
    path.reverse();
    Some((program.root(id)?, path))
}

fn has_precise_member(program: &Program, ty: Type) -> bool {
    let is_precise = |member: &Member| member.qualifiers.flags.has(Flags::PRECISE);
    program.types.base(ty).as_struct().is_some_and(|id| program.types[id].members.iter().any(is_precise))
}

pub fn operations(program: &Program) -> FxHashSet<ExprId> {
    // Each value that matters, with the part of it that does.
    let mut work: Vec<(ExprId, Path)> = Vec::new();
    let mut assignments = FxHashMap::<VarId, Vec<(Path, ExprId)>>::default();
    let mut assign = |variable: Option<(VarId, Path)>, ty: Type, is_precise_member: bool, value: ExprId| {
        if is_precise_member || variable.as_ref().is_some_and(|it| program[it.0].qualifiers.flags.has(Flags::PRECISE)) {
            work.push((value, Path::new()));
        } else if let Some(id) = program.types.base(ty).as_struct().filter(|_| has_precise_member(program, ty)) {
            let members =
                program.types[id].members.iter().zip(0..).filter(|it| it.0.qualifiers.flags.has(Flags::PRECISE));
            work.extend(members.map(|it| (value, Path::from_elem(it.1, 1))));
        }
        if let Some((variable, path)) = variable {
            assignments.entry(variable).or_default().push((path, value));
        }
    };
    for expr in &program.exprs {
        if let ExprKind::Assign(target, value) | ExprKind::Update { target, value, .. } = expr.kind {
            let is_precise = program
                .path(target)
                .any(|part| program.member(part).is_some_and(|it| it.qualifiers.flags.has(Flags::PRECISE)));
            assign(object(program, target), expr.ty, is_precise, value);
        }
    }
    let declared = program.statements.iter().filter_map(|it| {
        if let Statement::Declare(variable, Some(value)) = *it { Some((variable, value)) } else { None }
    });
    for (variable, value) in declared.chain(program.global_initializers.iter().copied()) {
        assign(Some((variable, Path::new())), program[variable].ty, false, value);
    }
    for body in
        program.functions.iter().filter(|it| it.qualifiers.flags.has(Flags::PRECISE)).filter_map(|it| it.body.clone())
    {
        let statements = program.statements[body.start as usize..body.end as usize].iter();
        work.extend(
            statements.filter_map(|it| {
                if let Statement::Return(Some(value)) = *it { Some((value, Path::new())) } else { None }
            }),
        );
    }

    let (mut marked, mut followed) = (FxHashSet::default(), FxHashSet::default());
    while let Some((id, part)) = work.pop() {
        let mut whole = |operands: &[ExprId]| work.extend(operands.iter().map(|&operand| (operand, Path::new())));
        if let Some((variable, mut path)) = object(program, id) {
            path.extend(part);
            if followed.insert((variable, path.clone())) {
                let matters = |it: &&(Path, ExprId)| it.0.iter().zip(&path).all(|(a, b)| a == b);
                let sources = assignments.get(&variable).into_iter().flatten().filter(matters);
                work.extend(
                    sources.map(|(written, value)| (*value, path.get(written.len()..).unwrap_or_default().into())),
                );
            }
            continue;
        }
        match program[id].kind {
            ExprKind::Construct(parts) if !part.is_empty() && program[id].ty.as_struct().is_some() => {
                work.push((program[parts][part[0] as usize], part[1..].into()))
            }
            _ if !marked.insert(id) => {}
            ExprKind::Index(a, _)
            | ExprKind::Member(a, _)
            | ExprKind::Swizzle(a, _)
            | ExprKind::Unary(_, a)
            | ExprKind::Convert(a)
            | ExprKind::Copy(a) => whole(&[a]),
            ExprKind::Binary(_, a, b) | ExprKind::Assign(a, b) | ExprKind::Update { target: a, value: b, .. } => {
                whole(&[a, b])
            }
            ExprKind::Conditional(a, b, c) => whole(&[a, b, c]),
            ExprKind::Sequence(list)
            | ExprKind::Construct(list)
            | ExprKind::Call(_, list)
            | ExprKind::Builtin(_, list) => whole(&program[list]),
            _ => {}
        }
    }
    marked
}
