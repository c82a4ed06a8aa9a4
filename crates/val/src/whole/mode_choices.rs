//! Execution modes that exclude each other (SPIR-V 2.16.2, Entry point and execution model, and the
//! extensions that add such modes).

use spirant_spirv::ExecutionMode as Mode;

use crate::model::INTERLOCK_MODES;
use crate::prelude::*;

/// Modes of which an entry point of these stages has at most one.
struct Choice {
    stages: Stages,
    modes: &'static [Mode],
    is_needed: bool,
}

const fn at_most_one(stages: Stages, modes: &'static [Mode]) -> Choice {
    Choice { stages, modes, is_needed: false }
}

const fn exactly_one(stages: Stages, modes: &'static [Mode]) -> Choice {
    Choice { stages, modes, is_needed: true }
}

const CHOICES: &[Choice] = &[
    exactly_one(Stages::FRAGMENT, &[Mode::OriginUpperLeft, Mode::OriginLowerLeft]),
    at_most_one(Stages::FRAGMENT, &[Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged]),
    at_most_one(Stages::FRAGMENT, INTERLOCK_MODES),
    at_most_one(
        Stages::FRAGMENT,
        &[
            Mode::StencilRefUnchangedFrontAMD,
            Mode::StencilRefLessFrontAMD,
            Mode::StencilRefGreaterFrontAMD,
        ],
    ),
    at_most_one(
        Stages::FRAGMENT,
        &[
            Mode::StencilRefUnchangedBackAMD,
            Mode::StencilRefLessBackAMD,
            Mode::StencilRefGreaterBackAMD,
        ],
    ),
    at_most_one(
        Stages::TESSELLATION,
        &[Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd],
    ),
    at_most_one(Stages::TESSELLATION, &[Mode::Triangles, Mode::Quads, Mode::Isolines]),
    at_most_one(Stages::TESSELLATION, &[Mode::VertexOrderCw, Mode::VertexOrderCcw]),
    exactly_one(
        Stages::GEOMETRY,
        &[
            Mode::InputPoints,
            Mode::InputLines,
            Mode::InputLinesAdjacency,
            Mode::Triangles,
            Mode::InputTrianglesAdjacency,
        ],
    ),
    exactly_one(
        Stages::GEOMETRY,
        &[Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip],
    ),
    exactly_one(
        Stages::MESH_EXT,
        &[Mode::OutputPoints, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT],
    ),
    exactly_one(Stages::MESH_EXT, &[Mode::OutputVertices]),
    exactly_one(Stages::MESH_EXT, &[Mode::OutputPrimitivesEXT]),
];

pub fn check(cx: &Context<'_>, entry: &EntryPoint<'_>) -> Check {
    let stage = entry.stage;
    for &Choice { modes, is_needed, .. } in CHOICES.iter().filter(|choice| stage.any(choice.stages))
    {
        let count = modes.iter().filter(|&&mode| cx.has_mode(entry.function, mode)).count();
        ensure!(
            count <= 1,
            "a {stage} entry point has no more than one of the modes {}",
            one_of(modes)
        );
        ensure!(count == 1 || !is_needed, "a {stage} entry point needs the mode {}", one_of(modes));
    }
    Ok(())
}
