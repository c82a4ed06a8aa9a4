//! The stages of one program: what they share, and what each passes to the next.

use spirant_syntax::{Client, Code, Diagnostic, Stage};

use super::compare::{Side, difference, same_type};
use crate::Options;
use crate::ir::*;
use crate::sort::sort_by_number;

/// Errors, each with the stage that it lies in. Its label lies in another.
type Faults = Vec<(Stage, Diagnostic)>;

fn globals<'a>(
    side: Side<'a>,
    storage: Storage,
) -> impl Iterator<Item = (&'a Variable, (&'a str, bool))> {
    let variables = side.program.globals_in(storage);
    variables.filter_map(move |(_, variable)| Some((variable, side.interface_name(variable)?)))
}

/// The positions of the stages that pass values on, each before the one that gets them.
pub(super) fn pipeline(stages: &[Stage]) -> Vec<usize> {
    let passes = |&index: &usize| stages[index] <= Stage::Fragment || stages[index] == Stage::Mesh;
    let mut pipeline: Vec<usize> = (0..stages.len()).filter(passes).collect();
    // The mesh stage comes before the fragment stage, unlike in the order of `Stage`.
    sort_by_number(&mut pipeline, |&index| (stages[index] == Stage::Fragment).into());
    pipeline
}

/// `sides` are in the order of their stages.
pub fn link_stages(sides: &[Side<'_>], options: &Options) -> Faults {
    let mut faults = Vec::new();
    if sides.len() < 2 {
        return faults;
    }

    for (index, &later) in sides.iter().enumerate() {
        for &earlier in &sides[..index] {
            check_shared(&mut faults, earlier, later);
        }
    }

    let stages: Vec<Stage> = sides.iter().map(|side| side.program.stage).collect();
    for pair in pipeline(&stages).windows(2) {
        check_passed(&mut faults, sides[pair[0]], sides[pair[1]], options);
    }
    faults
}

/// GLSL §4.3.5 and §4.3.9: the stages share their uniforms and buffers, which must be declared
/// alike.
#[cold]
fn check_shared(faults: &mut Faults, earlier: Side<'_>, later: Side<'_>) {
    for storage in [Storage::Uniform, Storage::Buffer] {
        for (variable, name @ (text, _)) in globals(later, storage) {
            let Some((other, _)) = globals(earlier, storage).find(|&(_, own)| own == name) else {
                continue;
            };
            if let Some(difference) = difference((earlier, other), (later, variable), false) {
                let stage = earlier.program.stage;
                let message = format!("`{text}` has another {difference} in the {stage} stage");
                let error = Diagnostic::error(Code::LinkMismatch, variable.span, message);
                faults.push((later.program.stage, error.label(other.span, "declared here")));
            }
        }
    }
}

/// GLSL §4.3.4: an input matches the output at its location, or else the one of its name.
#[cold]
fn check_passed(faults: &mut Faults, earlier: Side<'_>, later: Side<'_>, options: &Options) {
    let producer = earlier.program;
    let consumer = later.program;
    let place = |variable: &Variable| {
        let layout = &variable.qualifiers.layout;
        Some((layout.get(Key::Location)?, layout.get(Key::Component).unwrap_or(0)))
    };

    for (input, name @ (text, _)) in globals(later, Storage::In) {
        let outputs = || globals(earlier, Storage::Out);
        let by_place =
            outputs().find(|&(output, _)| place(input).is_some() && place(output) == place(input));
        let Some((output, _)) = by_place.or_else(|| outputs().find(|&(_, own)| own == name)) else {
            if input.is_used && (place(input).is_none() || options.match_inputs) {
                let message = format!("the {} stage has no output `{text}`", producer.stage);
                let error = Diagnostic::error(Code::LinkMismatch, input.span, message);
                faults.push((consumer.stage, error));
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
        let difference = if !same_type((earlier, from), (later, to), false) && !is_narrower {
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
        let error = Diagnostic::error(Code::LinkMismatch, input.span, message);
        faults.push((consumer.stage, error.label(output.span, "the output")));
    }
}
