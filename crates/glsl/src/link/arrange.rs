//! What the options do to a linked program before its code is generated.

use spirant_syntax::{Client, Code, Session};

use super::mapping::{kind_of, map_locations};
use super::{report, takes_binding};
use crate::Options;
use crate::ir::*;

/// Gives the places that the options name. It comes before all automatic ones.
pub fn place(session: &mut Session, program: &mut Program, options: &Options) {
    if options.maps_locations() {
        place_named_uniforms(session, program, options);
    }
    if !options.placement.shifts.is_empty() || !options.placement.default_sets.is_empty() {
        shift_bindings(session, program, options);
    }
}

/// Gives the locations that are still missing, and combines samplers.
pub fn arrange(program: &mut Program, options: &Options) {
    if options.maps_locations() {
        map_locations(program, &[], options);
    }
    if options.combine_samplers {
        combine_samplers(program);
    }
}

#[cold]
fn place_named_uniforms(session: &Session, program: &mut Program, options: &Options) {
    // Of two locations for one name, the later holds.
    for (name, location) in options.placement.uniform_locations.iter().rev() {
        for &id in &program.globals {
            let Variable { name: own, qualifiers, .. } = &mut program.variables[id.0 as usize];
            let is_named = own.is_some_and(|own| session.names.text(own) == name);
            if is_named
                && qualifiers.storage == Storage::Uniform
                && !qualifiers.layout.has(Key::Location)
                && options.client == Client::OpenGl
            {
                qualifiers.layout.set(Key::Location, *location);
            }
        }
    }
}

/// Gives resources their default set, and adds its base to each explicit binding.
#[cold]
fn shift_bindings(session: &mut Session, program: &mut Program, options: &Options) {
    let placement = &options.placement;
    let stage = program.stage;
    let default_set = placement
        .default_sets
        .iter()
        .rfind(|(own, _)| own.is_none_or(|own| own == stage))
        .map_or(0, |&(_, set)| set);

    for id in program.globals.clone() {
        if !takes_binding(program, &program[id]) {
            continue;
        }
        let kind = kind_of(program, &program[id]);
        let span = program[id].span;
        let layout = &mut program[id].qualifiers.layout;
        let set = layout.get(Key::Set).unwrap_or(default_set);
        if set != 0 {
            layout.set(Key::Set, set);
        }

        let Some(binding) = layout.get(Key::Binding) else { continue };
        match binding.checked_add(placement.base(kind, stage, set)) {
            Some(shifted) => layout.set(Key::Binding, shifted),
            None => report(
                session,
                Code::Limit,
                span,
                "this binding is too large once it is shifted".into(),
            ),
        }
    }
}

/// Makes each texture a combined one. The code generator leaves the samplers out.
#[cold]
fn combine_samplers(program: &mut Program) {
    let Program { types, variables, exprs, .. } = program;
    for ty in variables
        .iter_mut()
        .map(|variable| &mut variable.ty)
        .chain(exprs.iter_mut().map(|expr| &mut expr.ty))
    {
        let base = types.base(*ty);
        if let Some(image) = base.as_image().filter(|image| image.kind == ImageKind::Texture) {
            *ty = types.with_base(
                *ty,
                Type::image(base.scalar(), Image { kind: ImageKind::Combined, ..image }),
            );
        }
    }
}
