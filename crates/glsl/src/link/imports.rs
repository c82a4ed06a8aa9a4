//! The opaque arguments of the functions that a library imports.
//!
//! A function is written once for each way in which its opaque arguments reach it. The library that
//! has the body exports only one of these: the one that gets a pointer of the parameter's own type.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_syntax::{Code, Session};

use super::{is_flattened, report};
use crate::Options;
use crate::ir::*;

#[cold]
pub fn check_imports(session: &mut Session, program: &Program, options: &Options) {
    let irregular = irregular_parameters(program, options);
    for function in program.functions.iter().filter(|function| function.body.is_none()) {
        if function.parameters().any(|parameter| irregular.contains(&parameter)) {
            let name = session.names.text(function.name);
            report(
                session,
                Code::NotInTarget,
                function.span,
                format!(
                    "`{name}` has no body here, so its opaque arguments must be plain variables \
                     without a format"
                ),
            );
        }
    }
}

/// The opaque parameters that some chain of calls gives anything but such a pointer.
fn irregular_parameters(program: &Program, options: &Options) -> FxHashSet<VarId> {
    let mut work = Vec::new();
    let mut passed_on: FxHashMap<VarId, Vec<VarId>> = FxHashMap::default();
    for expr in &program.exprs {
        let ExprKind::Call(function, arguments) = expr.kind else { continue };
        if program.instruction_of(function).is_some() {
            continue;
        }

        for (parameter, &argument) in program[function].parameters().zip(&program[arguments]) {
            let ty = program[parameter].ty;
            let is_removed = options.combine_samplers && program.types.base(ty).is_sampler();
            if is_removed || !program.types.holds(ty, Contents::OPAQUE) {
                continue;
            }
            match plain_root(program, options, argument, ty) {
                Some(root) => passed_on.entry(root).or_default().push(parameter),
                None => work.push(parameter),
            }
        }
    }

    let mut irregular = FxHashSet::default();
    while let Some(parameter) = work.pop() {
        if irregular.insert(parameter) {
            work.extend(passed_on.get(&parameter).into_iter().flatten());
        }
    }
    irregular
}

/// The variable that an argument is a part of, if a plain pointer to `ty` can stand for the
/// argument.
fn plain_root(program: &Program, options: &Options, argument: ExprId, ty: Type) -> Option<VarId> {
    let root = std::iter::successors(Some(argument), |&id| program.whole_or_marked(id)).last()?;
    let ExprKind::Variable(id) = program[root].kind else { return None };
    let variable = &program[id];

    // SPIR-V §2.16.1: only in `UniformConstant` can a pointer to a part of a variable be passed.
    let needs_whole = program.types.holds(variable.ty, Contents::STATEFUL | Contents::COUNTER);
    let is_elsewhere = variable.is_in_heap()
        || variable.qualifiers.layout.has(Key::TileAttachment)
        || !matches!(
            variable.qualifiers.storage,
            Storage::Uniform | Storage::None | Storage::Const | Storage::Out | Storage::InOut
        )
        || is_flattened(program, options, variable);
    let has_other_type = program[argument].ty != ty || variable.holds_depths;

    let is_plain =
        !is_elsewhere && !has_other_type && (!needs_whole || root == program.unmarked(argument));
    is_plain.then_some(id)
}
