//! The stages of one program: what they share, and what each passes to the next.

use spirant_syntax::{Client, Code, Diagnostic, Session, Stage, Symbol};

use super::compare::{difference, same_type};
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
    let variables = program.globals_in(storage);
    variables.filter_map(|(_, variable)| Some((variable, interface_name(program, variable)?)))
}

/// `programs` are in the order of the pipeline.
pub fn link_stages(session: &mut Session, programs: &[&Program], options: &Options) {
    for (index, &later) in programs.iter().enumerate() {
        for &earlier in &programs[..index] {
            check_shared(session, earlier, later);
        }
    }

    // The mesh stage comes before the fragment stage, unlike in the order of `Stage`.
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

/// GLSL §4.3.5 and §4.3.9: the stages share their uniforms and buffers, which must be declared
/// alike.
fn check_shared(session: &mut Session, earlier: &Program, later: &Program) {
    for storage in [Storage::Uniform, Storage::Buffer] {
        for (variable, name @ (symbol, _)) in globals(later, storage) {
            let Some((other, _)) = globals(earlier, storage).find(|&(_, own)| own == name) else {
                continue;
            };
            if let Some(difference) = difference((earlier, other), (later, variable), false) {
                let message = format!(
                    "`{}` has another {difference} in the {} stage",
                    session.names.text(symbol),
                    earlier.stage
                );
                session.diagnostics.push(
                    Diagnostic::error(Code::LinkMismatch, variable.span, message)
                        .label(other.span, "declared here"),
                );
            }
        }
    }
}

/// GLSL §4.3.4: an input matches the output at its location, or else the one of its name.
fn check_passed(session: &mut Session, producer: &Program, consumer: &Program, options: &Options) {
    let place = |variable: &Variable| {
        let layout = &variable.qualifiers.layout;
        Some((layout.get(Key::Location)?, layout.get(Key::Component).unwrap_or(0)))
    };

    for (input, name @ (symbol, _)) in globals(consumer, Storage::In) {
        let outputs = || globals(producer, Storage::Out);
        let by_place =
            outputs().find(|&(output, _)| place(input).is_some() && place(output) == place(input));
        let text = session.names.text(symbol);
        let Some((output, _)) = by_place.or_else(|| outputs().find(|&(_, own)| own == name)) else {
            if input.is_used && (place(input).is_none() || options.match_inputs) {
                let message = format!("the {} stage has no output `{text}`", producer.stage);
                session.diagnostics.push(Diagnostic::error(
                    Code::LinkMismatch,
                    input.span,
                    message,
                ));
            }
            continue;
        };
        let from = producer.type_per_vertex(output);
        let to = consumer.type_per_vertex(input);

        // Vulkan lets a stage read fewer components than the one before it wrote.
        let is_narrower = options.client == Client::Vulkan
            && from.is_vector()
            && to.is_numeric()
            && !to.is_matrix()
            && from.scalar() == to.scalar()
            && to.rows() < from.rows();

        // From GLSL 440 on, the interpolation is the input's alone.
        let must_match = if consumer.version.is_desktop_from(440) {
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
        session.diagnostics.push(
            Diagnostic::error(Code::LinkMismatch, input.span, message)
                .label(output.span, "the output"),
        );
    }
}
