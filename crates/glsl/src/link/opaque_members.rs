//! Under the relaxed rules, the samplers and images in a uniform structure become uniforms of their
//! own.

use rustc_hash::FxHashMap;
use spirant_syntax::{Code, Session, Span};

use super::report;
use crate::Options;
use crate::ir::*;

/// Whether a type is, or is an array of, a structure with something opaque in it.
fn is_mixed(types: &Types, ty: Type) -> bool {
    types.holds(ty, Contents::OPAQUE) && types.base(ty).as_struct().is_some()
}

/// The name of an access, such as `lights[1].map`, if all its indices are constant.
fn spelling(session: &Session, program: &Program, id: ExprId) -> Option<String> {
    let step = |id: ExprId| match program[id].kind {
        ExprKind::Variable(variable) => {
            Some(session.names.text(program[variable].name?).to_owned())
        }
        ExprKind::Index(_, index) if program[index].is_constant() => {
            Some(format!("[{}]", program.integer(index)?))
        }
        _ => Some(format!(".{}", session.names.text(program.member(id)?.name))),
    };
    program.path(id).collect::<Vec<_>>().into_iter().rev().map(step).collect()
}

pub(super) fn split(session: &mut Session, program: &mut Program, options: &Options) {
    let mut made: FxHashMap<String, VarId> = FxHashMap::default();
    let is_passed = |variable: &&Variable| {
        let is_counter = program.types.holds(variable.ty, Contents::COUNTER);
        variable.scope == Scope::Parameter && (is_counter || is_mixed(&program.types, variable.ty))
    };
    if let Some(parameter) = program.variables.iter().find(is_passed) {
        let message = "under the relaxed rules, neither a counter nor a structure with a sampler \
                       in it can be a parameter";
        return report(session, Code::NotInTarget, parameter.span, message.into());
    }

    // Each access that ends at an opaque member becomes the name of a new uniform.
    for id in (0..program.exprs.len() as u32).map(ExprId) {
        let is_opaque = |member: &&Member| {
            program.types.holds(member.ty, Contents::OPAQUE) && !is_mixed(&program.types, member.ty)
        };
        let Some(Member { ty, qualifiers, .. }) = program.member(id).filter(is_opaque).cloned()
        else {
            continue;
        };
        let Some(root) =
            program.root(id).filter(|&root| program.block_of(&program[root]).is_none())
        else {
            continue;
        };
        let span = program[root].span;
        let Some(name) = spelling(session, program, id).filter(|_| options.auto_bindings) else {
            let message = "under the relaxed rules, a sampler in a structure needs constant \
                           indices and automatic bindings";
            return report(session, Code::NotInTarget, span, message.into());
        };
        let variable = *made.entry(name).or_insert_with_key(|name| {
            let name = session.names.intern(name);
            let qualifiers = Qualifiers { storage: Storage::Uniform, ..qualifiers };
            let variable = Variable {
                is_used: true,
                ..Variable::new(Some(name), ty, qualifiers, Scope::Global, span)
            };
            let is_later = |&other: &VarId| {
                program[other].span.start > span.start && program[other].span != Span::NONE
            };
            let position =
                program.globals.iter().position(is_later).unwrap_or(program.globals.len());
            let (id, _) = program.add_global_at(position, variable);
            id
        });
        program.exprs[id.0 as usize].kind = ExprKind::Variable(variable);
    }

    // An integer keeps each one's place, as it does in glslang.
    for id in (0..program.types.structs.len() as u32).map(StructId) {
        for index in 0..program.types[id].members.len() {
            let Member { ty, name, .. } = program.types[id].members[index];
            if program.types[id].block.is_none()
                && program.types.holds(ty, Contents::OPAQUE)
                && program.types.base(ty).as_struct().is_none()
            {
                let name = format!("/*{}*/", session.names.text(name));
                let member = &mut program.types[id].members[index];
                member.ty = Type::INT;
                member.name = session.names.intern(&name);
            }
        }
    }
    program.types.forget_opaque_members();
}
