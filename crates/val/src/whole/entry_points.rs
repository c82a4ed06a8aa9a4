//! Entry points: their functions, their execution modes and what they call (SPIR-V 2.16.1, Entry
//! Point, and 3.3.5).

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::ExecutionMode as Mode;

use super::mode_choices;
use crate::instructions::mode;
use crate::prelude::*;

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
    let size = cx.decorations.all().iter().find(is_size).map(|applied| applied.target);
    let called: FxHashSet<Id> = cx.callees.iter().copied().collect();
    let mut names = FxHashSet::default();
    let mut stages = FxHashMap::<Id, Stages>::default();
    for entry in &cx.entry_points {
        entry_point(cx, entry, size).at(entry.instruction)?;

        // Conditional entry points may share a name, since only one of them remains.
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

    modes(cx, &stages)?;
    if cx.opcodes.contains(Op::SetMeshOutputsEXT) {
        mesh_outputs(cx);
    }
    if cx.is_vulkan && !cx.callees.is_empty() { recursion(cx) } else { Ok(()) }
}

/// Checks each execution mode. `stages` has those of each function that is an entry point.
fn modes(cx: &Context<'_>, stages: &FxHashMap<Id, Stages>) -> Check {
    let mut seen = FxHashSet::default();
    for &instruction in &cx.modes {
        let function = instruction.id(1);
        let mode = Mode(instruction.word(2));
        let Some(&stages) = stages.get(&function) else {
            return broken!("{function} must be an entry point").at(instruction);
        };
        let allowed = mode::stages(mode);
        ensure_at!(instruction, !stages.outside(allowed), "the mode {mode} is only for {allowed}");

        // A mode for floats is declared once for each width or type, which is its first
        // operand.
        let is_for_floats = is!(mode, Mode: DenormPreserve | DenormFlushToZero
            | SignedZeroInfNanPreserve | RoundingModeRTE | RoundingModeRTZ | RoundingModeRTPINTEL
            | RoundingModeRTNINTEL | FloatingPointModeALTINTEL | FloatingPointModeIEEEINTEL
            | FPFastMathDefault);
        let target = is_for_floats.then(|| instruction.word(3));
        ensure_at!(
            instruction,
            seen.insert((function, mode, target)),
            "the mode {mode} is declared twice"
        );
    }
    Ok(())
}

/// `size` is the constant that is the built-in `WorkgroupSize`, if there is one.
fn entry_point(cx: &Context<'_>, entry: &EntryPoint<'_>, size: Option<Id>) -> Check {
    let function = entry.function;
    let stage = entry.stage;
    ensure!(cx.op(function) == Op::Function, "the entry point {function} must be a function");

    let signature = cx.declaration(cx.ty(cx.argument_id(function, 1)));
    let takes_nothing = stage == Stages::KERNEL
        || matches!(signature, Declaration::Function { parameters: [], .. });
    numbered!(
        "None-04633",
        takes_nothing && !cx.type_of(function).is_object(),
        "an entry point must return void, and only a kernel has parameters"
    );
    // SPIR-V 2.16.1, Decoration rules.
    ensure!(
        !cx.decorations.has(function, Decoration::LinkageAttributes),
        "an entry point must have no linkage"
    );

    if cx.is_shader {
        mode_choices::check(cx, entry)?;
    }
    if cx.is_vulkan {
        vulkan_modes(cx, entry, size.is_some())?;
    }
    for sides in fixed_sizes(cx, function, size).into_iter().flatten() {
        workgroup_size(cx, function, sides)?;
    }
    Ok(())
}

fn vulkan_modes(cx: &Context<'_>, entry: &EntryPoint<'_>, has_built_in_size: bool) -> Check {
    let EntryPoint { function, stage, .. } = *entry;
    let has = |mode| cx.has_mode(function, mode);
    let has_size = has(Mode::LocalSize) || has(Mode::LocalSizeId);
    let has_rate = has(Mode::TileShadingRateQCOM);
    let needs_size = stage.any(Stages::WORKGROUP);
    numbered!(
        "None-10685",
        !needs_size || has_size || has_rate || has_built_in_size,
        "a {stage} entry point needs a workgroup size"
    );

    // SPV_QCOM_tile_shading.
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

    if stage == Stages::MESH_EXT {
        let counts =
            [(Mode::OutputVertices, "MeshEXT-07330"), (Mode::OutputPrimitivesEXT, "MeshEXT-07331")];
        for (mode, vuid) in counts {
            let count = cx.mode(function, mode).map(|declared| declared.word(3));
            numbered!(vuid, count != Some(0), "{mode} must be greater than 0");
        }
    }
    Ok(())
}

/// The sizes of an entry point's workgroup that cannot be specialized. It may declare two.
fn fixed_sizes(cx: &Context<'_>, function: Id, built_in: Option<Id>) -> [Option<[u64; 3]>; 2] {
    let values = |ids: &[u32]| {
        let [x, y, z] = ids.first_chunk()?.map(|id| cx.value(Id(id)));
        Some([x?, y?, z?])
    };

    // A constant that is the built-in overrides the modes.
    if let Some(size) = built_in {
        let is_fixed = cx.op(size) == Op::ConstantComposite;
        return [if is_fixed { values(cx.arguments(size)) } else { None }, None];
    }
    let by_literals = cx.mode(function, Mode::LocalSize);
    let by_ids = cx.mode(function, Mode::LocalSizeId);
    [
        by_literals.map(|mode| [3, 4, 5].map(|word| mode.word(word).into())),
        by_ids.and_then(|mode| values(&mode.words()[3..])),
    ]
}

fn workgroup_size(cx: &Context<'_>, function: Id, sides: [u64; 3]) -> Check {
    ensure!(!sides.contains(&0), "no side of a workgroup may be 0");

    // SPV_KHR_compute_shader_derivatives.
    let has_quads = sides.iter().take(2).all(|side| side % 2 == 0);
    numbered!(
        "DerivativeGroupQuadsKHR-10151",
        has_quads || !cx.has_mode(function, Mode::DerivativeGroupQuadsKHR),
        "DerivativeGroupQuadsKHR needs an even width and height"
    );
    // Counting the factors of two avoids a product that could overflow.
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
        for instruction in
            cx.body(function).filter(|instruction| instruction.op() == Op::SetMeshOutputsEXT)
        {
            for (word, mode) in [(1, Mode::OutputVertices), (2, Mode::OutputPrimitivesEXT)] {
                if let Some(count) = cx.value(instruction.id(word))
                    && let Some(most) = cx.mode(function.id, mode)
                    && count > most.word(3).into()
                {
                    cx.defer(
                        broken!("the mesh has more outputs than its mode {mode} allows")
                            .at(instruction),
                    );
                }
            }
        }
    }
}

/// Vulkan has no recursion. This takes away functions that nothing left calls. Any that remain are
/// in a cycle, or are called from one.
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
            if callers[callee] == 0 {
                uncalled.push(callee);
            }
        }
    }
    let Some(function) = callers.iter().position(|&count| count != 0) else { return Ok(()) };
    let message = format_args!("an entry point must not reach a recursive call");
    Err(Fault::new("None-04634", message)).at(cx.functions[function].id)
}
