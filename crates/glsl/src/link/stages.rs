//! The stages of one program: what they share, and what each passes to the next.

use spirant_syntax::{Client, Diagnostic, Session, Stage, Symbol};

use super::{difference, same_type};
use crate::Options;
use crate::ir::*;

/// The name that other stages know a global by, and whether that is the name of a block.
fn interface_name(program: &Program, variable: &Variable) -> Option<(Symbol, bool)> {
    match program.block_of(variable) {
        Some(block)
            if program.types[block]
                .members
                .first()
                .is_some_and(|member| member.built_in.is_some()) =>
        {
            None
        }
        Some(block) => Some((program.types[block].name?, true)),
        None => variable.name.filter(|_| variable.built_in.is_none()).map(|name| (name, false)),
    }
}

fn globals(
    program: &Program,
    storage: Storage,
) -> impl Iterator<Item = (&Variable, (Symbol, bool))> {
    let variables = program
        .globals
        .iter()
        .map(|&id| &program[id])
        .filter(move |it| it.qualifiers.storage == storage);
    variables.filter_map(|variable| Some((variable, interface_name(program, variable)?)))
}

/// `programs` are in the order of the pipeline.
pub fn link_stages(session: &mut Session, programs: &[&Program], options: &Options) {
    for (index, &later) in programs.iter().enumerate() {
        for &earlier in &programs[..index] {
            check_shared(session, earlier, later);
        }
    }
    let mut pipeline: Vec<&Program> = programs
        .iter()
        .copied()
        .filter(|program| program.stage <= Stage::Fragment || program.stage == Stage::Mesh)
        .collect();
    pipeline.sort_by_key(|program| program.stage == Stage::Fragment);
    for pair in pipeline.windows(2) {
        check_passed(session, pair[0], pair[1], options);
    }
}

fn check_shared(session: &mut Session, earlier: &Program, later: &Program) {
    for storage in [Storage::Uniform, Storage::Buffer] {
        for (variable, name) in globals(later, storage) {
            let Some((other, _)) = globals(earlier, storage).find(|it| it.1 == name) else {
                continue;
            };
            if let Some(difference) = difference((earlier, other), (later, variable), false) {
                let message = format!(
                    "`{}` has another {difference} in the {} stage",
                    session.names.text(name.0),
                    earlier.stage
                );
                session.diagnostics.push(
                    Diagnostic::error(variable.span, message).label(other.span, "declared here"),
                );
            }
        }
    }
}

fn check_passed(session: &mut Session, producer: &Program, consumer: &Program, options: &Options) {
    let own_type = |program: &Program, it: &Variable| {
        if it.is_per_vertex(program.stage) { program.types.element(it.ty) } else { it.ty }
    };
    let place = |it: &Variable| {
        it.qualifiers
            .layout
            .get(Key::Location)
            .map(|location| (location, it.qualifiers.layout.get(Key::Component).unwrap_or(0)))
    };

    for (input, name) in globals(consumer, Storage::In) {
        let by_place = globals(producer, Storage::Out)
            .find(|it| place(input).is_some() && place(it.0) == place(input));
        let text = session.names.text(name.0);
        let Some((output, _)) =
            by_place.or_else(|| globals(producer, Storage::Out).find(|it| it.1 == name))
        else {
            if input.is_used && (place(input).is_none() || options.match_inputs) {
                let message = format!("the {} stage has no output `{text}`", producer.stage);
                session.diagnostics.push(Diagnostic::error(input.span, message));
            }
            continue;
        };
        let from = own_type(producer, output);
        let to = own_type(consumer, input);

        // Vulkan lets a stage read fewer components than the one before it wrote.
        let is_narrower = options.client == Client::Vulkan
            && from.is_vector()
            && to.is_numeric()
            && !to.is_matrix()
            && from.scalar() == to.scalar()
            && to.rows() < from.rows();
        let must_match = if consumer.version.at_least(440, u16::MAX) {
            Flags::PATCH
        } else {
            Flags::PATCH.with(Flags::FLAT).with(Flags::NO_PERSPECTIVE)
        };
        let difference =
            if !same_type((&producer.types, from), (&consumer.types, to), false) && !is_narrower {
                "type"
            } else if place(input).zip(place(output)).is_some_and(|(a, b)| a != b) {
                "location"
            } else if input.qualifiers.flags.only(must_match)
                != output.qualifiers.flags.only(must_match)
                && options.client != Client::Vulkan
            {
                "interpolation"
            } else {
                continue;
            };
        let message = format!(
            "the input `{text}` has another {difference} than the output of the {} stage",
            producer.stage
        );
        session
            .diagnostics
            .push(Diagnostic::error(input.span, message).label(output.span, "the output"));
    }
}
