//! One stage as a whole: its calls, the layouts that it must declare, and the sizes that its arrays
//! end up with.

use std::ops::Range;

use rustc_hash::FxHashSet;
use spirant_spirv::{ExecutionMode, Version};
use spirant_syntax::{Session, Span, Stage};

use super::sizes::size_arrays;
use super::{check_feedback, report};
use crate::Options;
use crate::builtins::{Extension, Limit};
use crate::ir::*;

pub fn link_stage(session: &mut Session, program: &mut Program, options: &Options, end: Span) {
    if program.entry_point.is_none() && !options.library {
        report(
            session,
            end,
            format!("the {} stage has no `{}` function", program.stage, options.source_entry_point),
        );
    }
    match reachable(program, options, |name| session.names.text(name).into()) {
        Ok(functions) => meet_demands(session, program, &functions),
        Err((span, message)) => report(session, span, message),
    }

    let has_size = Key::LOCAL_SIZE.iter().any(|&key| program.modes.has(key));
    let is_generated = options.client != spirant_syntax::Client::None
        && (!options.library || program.entry_point.is_some());
    if let Some(fault) = derivative_group_fault(&program.modes).filter(|_| is_generated || has_size)
    {
        report(session, end, fault.into());
    }
    if program.stage == Stage::Geometry
        && program.extensions.has(Extension::NV_geometry_shader_passthrough)
    {
        pass_primitive_through(&mut program.modes);
    }

    let required: &[(Key, &str)] = match program.stage {
        _ if options.library => &[],
        Stage::TessControl => &[(Key::MaxVertices, "`layout(vertices = …) out;`")],
        Stage::TessEvaluation => &[(Key::InputPrimitive, "its input primitive")],
        Stage::Geometry => &[
            (Key::InputPrimitive, "its input primitive"),
            (Key::OutputPrimitive, "its output primitive"),
            (Key::MaxVertices, "`max_vertices`"),
        ],
        Stage::Mesh => &[
            (Key::OutputPrimitive, "its output primitive"),
            (Key::MaxVertices, "`max_vertices`"),
            (Key::MaxPrimitives, "`max_primitives`"),
        ],
        _ => &[],
    };
    for (_, what) in required.iter().filter(|it| !program.modes.has(it.0)) {
        report(session, end, format!("a {} shader must declare {what}", program.stage));
    }

    let has_mode = |mode: ExecutionMode| {
        program.modes.0.iter().any(|item| item.key == Key::Mode && item.value == mode.0)
    };
    if has_mode(ExecutionMode::PostDepthCoverage) && !has_mode(ExecutionMode::EarlyFragmentTests) {
        if program.extensions.has(Extension::ARB_post_depth_coverage) {
            program.modes.set(Key::Mode, ExecutionMode::EarlyFragmentTests.0);
        } else if !options.library {
            report(session, end, "`post_depth_coverage` needs `early_fragment_tests`".into());
        }
    }

    if options.library {
        program.as_declared = AsDeclared::of(program);
    }
    check_globals(session, program, options, end);
    size_arrays(session, program, options);
    check_feedback(session, program, options, end);
}

/// Acts on the demands of the code that the module holds.
fn meet_demands(session: &mut Session, program: &mut Program, functions: &[FuncId]) {
    if program.demands.is_empty() {
        return;
    }
    let held: FxHashSet<FuncId> = functions.iter().copied().collect();
    for (function, demand) in std::mem::take(&mut program.demands) {
        match demand {
            _ if function.is_some_and(|function| !held.contains(&function)) => {}
            Demand::Impossible(span, message) => report(session, span, message),
            Demand::MeshOutputs(span, key, count) => {
                if program.modes.get(key).is_some_and(|most| count > most.into()) {
                    report(
                        session,
                        span,
                        "this is more than `max_vertices` or `max_primitives` allows".into(),
                    );
                }
            }
            Demand::MemoryModel => program.pragmas.vulkan_memory_model = true,
        }
    }
}

/// GL_NV_compute_shader_derivatives: the workgroup must divide into groups of four invocations.
pub fn derivative_group_fault(modes: &Layout) -> Option<&'static str> {
    let mode = modes
        .get(Key::Derivatives)
        .filter(|_| !Key::LOCAL_SIZE_ID.iter().any(|&key| modes.has(key)))?;
    let [x, y, z] = Key::LOCAL_SIZE.map(|key| modes.get(key).unwrap_or(1) % 4);
    if mode == ExecutionMode::DerivativeGroupQuadsKHR.0 {
        (x % 2 != 0 || y % 2 != 0)
            .then_some("derivatives in quads need an even `local_size_x` and `local_size_y`")
    } else {
        (x * y * z % 4 != 0)
            .then_some("linear derivatives need a workgroup whose size is a multiple of four")
    }
}

/// A geometry shader that passes its input through need not declare its output.
fn pass_primitive_through(modes: &mut Layout) {
    let (primitive, vertices) = match modes.get(Key::InputPrimitive).map(ExecutionMode) {
        Some(ExecutionMode::InputPoints) => (ExecutionMode::OutputPoints, 1),
        Some(ExecutionMode::InputLines) => (ExecutionMode::OutputLineStrip, 2),
        Some(ExecutionMode::Triangles) => (ExecutionMode::OutputTriangleStrip, 3),
        _ => return,
    };
    for (key, value) in [(Key::OutputPrimitive, primitive.0), (Key::MaxVertices, vertices)] {
        modes.set(key, modes.get(key).unwrap_or(value));
    }
}

/// The functions that a module holds, each after those that it calls.
pub fn reachable(
    program: &Program,
    options: &Options,
    text: impl Fn(spirant_syntax::Symbol) -> String,
) -> Result<Vec<FuncId>, (Span, String)> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        New,
        Open,
        Done,
    }
    let mut visits = vec![Visit::New; program.functions.len()];
    let mut order = Vec::new();
    let defined =
        (0..program.functions.len() as u32).map(FuncId).filter(|&id| program[id].body.is_some());
    let used =
        program.global_calls.iter().copied().chain(program.entry_point.map(|id| (id, Span::NONE)));

    // Recursion is an error in functions that nothing calls, too.
    let roots = used
        .map(|(id, span)| (id, span, true))
        .chain(defined.map(|id| (id, Span::NONE, options.library || options.keep_uncalled)));
    let mut stack: Vec<(FuncId, Range<u32>)> = Vec::new();
    for (root, span, is_kept) in roots {
        let mut next = Some((root, span));
        while next.is_some() || !stack.is_empty() {
            if let Some((id, span)) = next.take() {
                match visits[id.0 as usize] {
                    Visit::Open => {
                        return Err((
                            span,
                            format!(
                                "`{}` calls itself, which a shader cannot do",
                                text(program[id].name)
                            ),
                        ));
                    }
                    Visit::New if program[id].body.is_none() && is_kept && !options.library => {
                        return Err((
                            span,
                            format!("`{}` is called but has no body", text(program[id].name)),
                        ));
                    }
                    Visit::New => {
                        visits[id.0 as usize] = Visit::Open;
                        stack.push((id, program[id].calls.clone()));
                    }
                    Visit::Done => {}
                }
            }

            let Some((id, calls)) = stack.last_mut() else { break };
            next = calls.next().map(|call| program.calls[call as usize]);
            if next.is_none() {
                visits[id.0 as usize] = Visit::Done;
                order.extend(is_kept.then_some(*id));
                stack.pop();
            }
        }
    }
    Ok(order)
}

fn check_globals(session: &mut Session, program: &Program, options: &Options, end: Span) {
    let all = |storage| {
        program
            .globals
            .iter()
            .map(|&id| &program[id])
            .filter(move |it| it.qualifiers.storage == storage)
    };

    for storage in
        [Storage::PayloadIn, Storage::CallableDataIn, Storage::HitAttribute, Storage::TaskPayload]
    {
        // GL_NV_ray_tracing allows several, which SPIR-V 1.4 cannot list.
        let is_limited = !program.extensions.has(Extension::NV_ray_tracing)
            || options.spirv_version >= Version::V1_4;
        let mut counted = all(storage)
            .filter(|variable| storage == Storage::TaskPayload || is_limited && variable.is_used);
        if let Some(second) = counted.nth(1) {
            report(
                session,
                second.span,
                format!("a stage can have only one `{}` variable", storage.word()),
            );
        }
    }

    if let Some(second) =
        all(Storage::Buffer).filter(|it| it.qualifiers.layout.has(Key::ShaderRecord)).nth(1)
    {
        report(session, second.span, "a stage can have only one shader record block".into());
    }
    if let Some(plain) = all(Storage::Shared)
        .find(|it| program.block_of(it).is_none())
        .filter(|_| all(Storage::Shared).any(|it| program.block_of(it).is_some()))
    {
        report(session, plain.span, "`shared` variables must all be in blocks, or none".into());
    }

    if program.stage == Stage::Fragment {
        // In a module, even an output that is only declared takes a location.
        let is_generated = options.client != spirant_syntax::Client::None;
        let is_legacy = |it: &&Variable| {
            (it.is_written || it.is_used && is_generated)
                && it
                    .built_in
                    .is_some_and(|row| matches!(row.name.get(), "gl_FragColor" | "gl_FragData"))
        };

        let legacy = all(Storage::Out).filter(is_legacy).count();
        let own = all(Storage::Out).filter(|it| it.built_in.is_none());
        if legacy + usize::from(own.clone().any(|it| it.is_written || is_generated)) > 1 {
            report(
                session,
                end,
                "a shader can write only one of `gl_FragColor`, `gl_FragData` and its own outputs"
                    .into(),
            );
        }

        let unplaced = own.clone().find(|it| !it.qualifiers.layout.has(Key::Location));
        if let Some(output) = unplaced
            .filter(|_| program.version.is_es() && own.count() > 1 && !options.auto_locations)
        {
            report(
                session,
                output.span,
                "in ESSL, each of several fragment outputs needs a `location`".into(),
            );
        }
    }

    for block in program.types.structs.iter().filter(|structure| {
        structure.members.first().is_some_and(|member| member.built_in.is_some())
    }) {
        let member = |name: &str| {
            block.members.iter().find(|member| {
                member.is_used && member.built_in.is_some_and(|row| row.name.get() == name)
            })
        };

        let size = |name| {
            member(name).map_or(0, |it| i64::from(program.types.parts(it.ty).max(it.extent)))
        };
        if member("gl_ClipVertex").is_some()
            && size("gl_ClipDistance") + size("gl_CullDistance") > 0
        {
            report(
                session,
                end,
                "a shader cannot use both `gl_ClipVertex` and clip or cull distances".into(),
            );
        } else if size("gl_ClipDistance") + size("gl_CullDistance")
            > options.limit(Limit::MaxCombinedClipAndCullDistances).into()
        {
            report(
                session,
                Span::NONE,
                "there are more clip and cull distances than gl_MaxCombinedClipAndCullDistances"
                    .into(),
            );
        }
    }
}
