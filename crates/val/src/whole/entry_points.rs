//! Entry points: their functions, their execution modes and what they call.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::ExecutionMode as Mode;

use crate::instructions::mode;
use crate::prelude::*;

/// Modes of which an entry point of these stages has at most one, and whether it needs one.
const CHOICES: &[(Stages, bool, &[Mode])] = &[
    (Stages::FRAGMENT, true, &[Mode::OriginUpperLeft, Mode::OriginLowerLeft]),
    (Stages::FRAGMENT, false, &[Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged]),
    (Stages::FRAGMENT, false, Context::INTERLOCK_MODES),
    (
        Stages::FRAGMENT,
        false,
        &[
            Mode::StencilRefUnchangedFrontAMD,
            Mode::StencilRefLessFrontAMD,
            Mode::StencilRefGreaterFrontAMD,
        ],
    ),
    (
        Stages::FRAGMENT,
        false,
        &[
            Mode::StencilRefUnchangedBackAMD,
            Mode::StencilRefLessBackAMD,
            Mode::StencilRefGreaterBackAMD,
        ],
    ),
    (
        Stages::TESSELLATION,
        false,
        &[Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd],
    ),
    (Stages::TESSELLATION, false, &[Mode::Triangles, Mode::Quads, Mode::Isolines]),
    (Stages::TESSELLATION, false, &[Mode::VertexOrderCw, Mode::VertexOrderCcw]),
    (
        Stages::GEOMETRY,
        true,
        &[
            Mode::InputPoints,
            Mode::InputLines,
            Mode::InputLinesAdjacency,
            Mode::Triangles,
            Mode::InputTrianglesAdjacency,
        ],
    ),
    (
        Stages::GEOMETRY,
        true,
        &[Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip],
    ),
    (Stages::MESH_EXT, true, &[Mode::OutputPoints, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT]),
    (Stages::MESH_EXT, true, &[Mode::OutputVertices]),
    (Stages::MESH_EXT, true, &[Mode::OutputPrimitivesEXT]),
];

pub fn check(cx: &Context<'_>) -> Check {
    let is_library = cx.has_any(&[Capability::Linkage, Capability::GraphARM]);
    ensure!(
        is_library || !cx.entry_points.is_empty(),
        "a module needs an entry point, unless it has the capability Linkage"
    );
    let all = cx.entry_points.iter().fold(Stages::NONE, |all, entry| all | entry.stage);
    let is_mixed =
        all.any(Stages::TASK_NV | Stages::MESH_NV) && all.any(Stages::TASK_EXT | Stages::MESH_EXT);
    vulkan!(
        cx,
        "MeshEXT-07102",
        !is_mixed,
        "a module must not mix the EXT and NV mesh execution models"
    );

    let is_size = |applied: &&Applied<'_>| {
        applied.kind == Decoration::BuiltIn && applied.value() == BuiltIn::WorkgroupSize.0
    };
    let size = cx.decorations.iter().find(is_size).map(|applied| applied.target);
    let called: FxHashSet<Id> = cx.callees.iter().copied().collect();
    let mut names = FxHashSet::default();
    let mut stages = FxHashMap::<Id, Stages>::default();

    for entry in &cx.entry_points {
        entry_point(cx, entry, size).at(entry.instruction)?;
        let is_new =
            names.insert((entry.stage.0, entry.name)) || entry.instruction.op() != Op::EntryPoint;
        ensure_at!(
            entry.instruction,
            is_new,
            "two entry points have the same name and execution model"
        );
        ensure_at!(
            entry.instruction,
            !called.contains(&entry.function),
            "an entry point must not be called"
        );
        *stages.entry(entry.function).or_default() |= entry.stage;
    }

    let mut seen = FxHashSet::default();
    for &it in &cx.modes {
        let mode = Mode(it.word(2));
        let Some(&stages) = stages.get(&it.id(1)) else {
            return broken!("{} must be an entry point", it.id(1)).at(it);
        };
        ensure_at!(
            it,
            !stages.outside(mode::stages(mode)),
            "the mode {mode} is only for {}",
            mode::stages(mode)
        );

        let is_per_type = (Mode::DenormPreserve..=Mode::RoundingModeRTZ).contains(&mode)
            || (Mode::RoundingModeRTPINTEL..=Mode::FloatingPointModeIEEEINTEL).contains(&mode)
            || mode == Mode::FPFastMathDefault;
        ensure_at!(
            it,
            seen.insert((it.id(1), mode, is_per_type.then(|| it.word(3)))),
            "the mode {mode} is declared twice"
        );
    }

    if cx.opcodes.get(Op::SetMeshOutputsEXT).is_some() {
        mesh_outputs(cx);
    }
    if cx.is_vulkan { recursion(cx) } else { Ok(()) }
}

fn entry_point(cx: &Context<'_>, entry: &EntryPoint<'_>, size: Option<Id>) -> Check {
    let function = entry.function;
    let stage = entry.stage;
    let has = |mode| cx.has_mode(function, mode);
    ensure!(cx.op(function) == Op::Function, "the entry point {function} must be a function");
    let takes_nothing =
        stage == Stages::KERNEL || cx.arguments(cx.argument_id(function, 1)).len() == 1;
    numbered!(
        "None-04633",
        takes_nothing && !cx.type_of(function).is_object(),
        "an entry point must return void, and only a kernel has parameters"
    );
    ensure!(
        !cx.is_decorated(function, Decoration::LinkageAttributes),
        "an entry point must have no linkage"
    );
    for &(_, is_needed, modes) in CHOICES.iter().filter(|row| stage.any(row.0) && cx.is_shader) {
        let count = modes.iter().filter(|&&mode| has(mode)).count();
        ensure!(
            count <= 1,
            "a {stage} entry point has no more than one of the modes {}",
            one_of(modes)
        );
        ensure!(count == 1 || !is_needed, "a {stage} entry point needs the mode {}", one_of(modes));
    }

    if cx.is_vulkan {
        let has_size = has(Mode::LocalSize) || has(Mode::LocalSizeId);
        let has_rate = has(Mode::TileShadingRateQCOM);
        let needs_size = stage.any(Stages::WORKGROUP);
        numbered!(
            "None-10685",
            !needs_size || has_size || has_rate || size.is_some(),
            "a {stage} entry point needs a workgroup size"
        );
        numbered!(
            "TileShadingRateQCOM-10692",
            !(has_rate && has_size),
            "TileShadingRateQCOM excludes LocalSize and LocalSizeId"
        );
        numbered!(
            "Execution-10687",
            stage == Stages::FRAGMENT || !has(Mode::NonCoherentTileAttachmentReadQCOM),
            "NonCoherentTileAttachmentReadQCOM is only for Fragment"
        );
        numbered!(
            "Execution-10688",
            stage == Stages::COMPUTE || !has_rate,
            "TileShadingRateQCOM is only for GLCompute"
        );

        let may_tile = stage.any(Stages::COMPUTE | Stages::FRAGMENT);
        numbered!(
            "TileShadingQCOM-10686",
            may_tile || !cx.has(Capability::TileShadingQCOM),
            "the capability TileShadingQCOM is only for GLCompute and Fragment"
        );

        for (mode, vuid) in
            [(Mode::OutputVertices, "MeshEXT-07330"), (Mode::OutputPrimitivesEXT, "MeshEXT-07331")]
        {
            numbered!(
                vuid,
                stage != Stages::MESH_EXT
                    || cx.mode(function, mode).is_none_or(|it| it.word(3) != 0),
                "{mode} must be greater than 0"
            );
        }
    }

    let by_ids = |ids: &[u32]| ids.iter().map(|&id| cx.value(Id(id))).collect::<Option<Vec<u64>>>();
    // A constant that is the built-in overrides the modes.
    let sizes = [
        cx.mode(function, Mode::LocalSize)
            .filter(|_| size.is_none())
            .map(|mode| mode.words()[3..].iter().map(|&side| side.into()).collect()),
        cx.mode(function, Mode::LocalSizeId)
            .filter(|_| size.is_none())
            .and_then(|mode| by_ids(&mode.words()[3..])),
        size.filter(|&id| cx.op(id) == Op::ConstantComposite)
            .and_then(|id| by_ids(cx.arguments(id).get(..3)?)),
    ];
    sizes.iter().flatten().try_for_each(|sides| workgroup_size(cx, function, sides))
}

fn workgroup_size(cx: &Context<'_>, function: Id, sides: &[u64]) -> Check {
    ensure!(!sides.contains(&0), "no side of a workgroup may be 0");
    let has_quads = sides.iter().take(2).all(|side| side % 2 == 0);
    numbered!(
        "DerivativeGroupQuadsKHR-10151",
        has_quads || !cx.has_mode(function, Mode::DerivativeGroupQuadsKHR),
        "DerivativeGroupQuadsKHR needs an even width and height"
    );
    let has_fours = sides.iter().map(|side| side.trailing_zeros()).sum::<u32>() >= 2;
    numbered!(
        "DerivativeGroupLinearKHR-10152",
        has_fours || !cx.has_mode(function, Mode::DerivativeGroupLinearKHR),
        "DerivativeGroupLinearKHR needs a multiple of 4 invocations"
    );
    Ok(())
}

/// Compares constant numbers of vertices and primitives with the most that the modes allow.
fn mesh_outputs(cx: &Context<'_>) {
    for function in &cx.functions {
        for it in super::body(cx, function).filter(|it| it.op() == Op::SetMeshOutputsEXT) {
            for (word, mode) in [(1, Mode::OutputVertices), (2, Mode::OutputPrimitivesEXT)] {
                if cx
                    .value(it.id(word))
                    .zip(cx.mode(function.id, mode))
                    .is_some_and(|(count, most)| count > most.word(3).into())
                {
                    cx.defer(
                        broken!("the mesh has more outputs than its mode {mode} allows").at(it),
                    );
                }
            }
        }
    }
}

/// Takes away functions that nothing left calls. Any that remain are in a cycle, or are called from
/// one.
fn recursion(cx: &Context<'_>) -> Check {
    let reached =
        (0..cx.functions.len()).filter(|&function| cx.functions[function].stages != Stages::NONE);
    let mut callers = vec![0u32; cx.functions.len()];
    for callee in reached.clone().flat_map(|function| cx.calls(function)) {
        callers[callee] += 1;
    }

    let mut uncalled: Vec<usize> = reached.filter(|&function| callers[function] == 0).collect();
    while let Some(function) = uncalled.pop() {
        for callee in cx.calls(function) {
            callers[callee] -= 1;
            uncalled.extend((callers[callee] == 0).then_some(callee));
        }
    }
    match callers.iter().position(|&count| count != 0) {
        Some(function) => Err(Fault::new(
            "None-04634",
            format_args!("an entry point must not reach a recursive call"),
        ))
        .at(cx.functions[function].id),
        None => Ok(()),
    }
}
