//! One stage as a whole: its calls, the layouts that it must declare, and the sizes that its arrays end up with.

use std::ops::Range;

use spirant_spirv::ExecutionMode;
use spirant_syntax::{Session, Span, Stage};

use super::report;
use crate::Options;
use crate::builtins::{Extension, Limit};
use crate::ir::*;

pub fn link_stage(session: &mut Session, program: &mut Program, options: &Options, end: Span) {
    if program.entry_point.is_none() && !options.library {
        report(session, end, format!("the {} stage has no `{}` function", program.stage, options.source_entry_point));
    }
    if let Err((span, message)) = reachable(program, options, |name| session.names.text(name).into()) {
        report(session, span, message);
    }
    if program.stage == Stage::Geometry && program.extensions.has(Extension::NV_geometry_shader_passthrough) {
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
    let has_mode =
        |mode: ExecutionMode| program.modes.0.iter().any(|item| item.key == Key::Mode && item.value == mode.0);
    if has_mode(ExecutionMode::PostDepthCoverage) && !has_mode(ExecutionMode::EarlyFragmentTests) {
        if program.extensions.has(Extension::ARB_post_depth_coverage) {
            program.modes.set(Key::Mode, ExecutionMode::EarlyFragmentTests.0);
        } else {
            report(session, end, "`post_depth_coverage` needs `early_fragment_tests`".into());
        }
    }
    check_globals(session, program, options, end);
    check_feedback(session, program, options, end);
    size_arrays(program);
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
    let (mut visits, mut order) = (vec![Visit::New; program.functions.len()], Vec::new());
    let defined = (0..program.functions.len() as u32).map(FuncId).filter(|&id| program[id].body.is_some());
    let used = program.global_calls.iter().copied().chain(program.entry_point.map(|id| (id, Span::NONE)));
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
                            format!("`{}` calls itself, which a shader cannot do", text(program[id].name)),
                        ));
                    }
                    Visit::New if program[id].body.is_none() && is_kept && !options.library => {
                        return Err((span, format!("`{}` is called but has no body", text(program[id].name))));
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
    let all =
        |storage| program.globals.iter().map(|&id| &program[id]).filter(move |it| it.qualifiers.storage == storage);
    for storage in [Storage::PayloadIn, Storage::CallableDataIn, Storage::HitAttribute, Storage::TaskPayload] {
        if let Some(second) = all(storage).nth(1).filter(|_| {
            storage == Storage::TaskPayload
                || !program.extensions.has(Extension::NV_ray_tracing)
                    && all(storage).filter(|it| it.is_used).count() > 1
        }) {
            report(session, second.span, format!("a stage can have only one `{}` variable", storage.word()));
        }
    }
    if let Some(second) = all(Storage::Buffer).filter(|it| it.qualifiers.layout.has(Key::ShaderRecord)).nth(1) {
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
                && it.built_in.is_some_and(|row| matches!(row.name.get(), "gl_FragColor" | "gl_FragData"))
        };
        let (legacy, own) =
            (all(Storage::Out).filter(is_legacy).count(), all(Storage::Out).filter(|it| it.built_in.is_none()));
        if legacy + usize::from(own.clone().any(|it| it.is_written || is_generated)) > 1 {
            report(
                session,
                end,
                "a shader can write only one of `gl_FragColor`, `gl_FragData` and its own outputs".into(),
            );
        }
        let unplaced = own.clone().find(|it| !it.qualifiers.layout.has(Key::Location));
        if let Some(output) = unplaced.filter(|_| program.version.is_es() && own.count() > 1 && !options.auto_locations)
        {
            report(session, output.span, "in ESSL, each of several fragment outputs needs a `location`".into());
        }
    }
    for block in
        program.types.structs.iter().filter(|it| it.members.first().is_some_and(|member| member.built_in.is_some()))
    {
        let member = |name: &str| {
            block.members.iter().find(|it| it.is_used && it.built_in.is_some_and(|row| row.name.get() == name))
        };
        let size = |name| member(name).map_or(0, |it| i64::from(program.types.parts(it.ty).max(it.extent)));
        if member("gl_ClipVertex").is_some() && size("gl_ClipDistance") + size("gl_CullDistance") > 0 {
            report(session, end, "a shader cannot use both `gl_ClipVertex` and clip or cull distances".into());
        } else if size("gl_ClipDistance") + size("gl_CullDistance")
            > options.limit(Limit::MaxCombinedClipAndCullDistances).into()
        {
            report(
                session,
                Span::NONE,
                "there are more clip and cull distances than gl_MaxCombinedClipAndCullDistances".into(),
            );
        }
    }
}

/// Checks that what is captured fits its buffers, and gives each buffer a stride.
pub fn check_feedback(session: &mut Session, program: &mut Program, options: &Options, end: Span) {
    let mut captured: Vec<(u32, u64, Extent, Span)> = Vec::new();
    for variable in program.globals.iter().map(|&id| &program[id]).filter(|it| it.qualifiers.layout.has(Key::XfbBuffer))
    {
        let buffer = variable.qualifiers.layout.get(Key::XfbBuffer).unwrap_or(0);
        let members = program.block_of(variable).map_or(&[][..], |block| &program.types[block].members);
        let parts = members.iter().map(|it| (&it.qualifiers, it.ty, it.span)).chain([(
            &variable.qualifiers,
            variable.ty,
            variable.span,
        )]);
        for (qualifiers, ty, span) in parts {
            let mut extent = program.measures.extent(&program.types, ty, FEEDBACK);
            extent.size = round_up(extent.size, extent.align);
            captured.extend(qualifiers.layout.get(Key::XfbOffset).map(|offset| (buffer, offset.into(), extent, span)));
        }
    }
    captured.sort_by_key(|it| (it.0, it.1));
    for parts in captured.chunk_by(|a, b| a.0 == b.0) {
        let (buffer, align) = (parts[0].0, parts.iter().map(|it| it.2.align).max().unwrap_or(4));
        if let Some(pair) = parts.windows(2).find(|pair| pair[0].1.saturating_add(pair[0].2.size) > pair[1].1) {
            report(
                session,
                pair[1].3,
                format!("offset {} of transform feedback buffer {buffer} is already used", pair[1].1),
            );
        }
        let needed = round_up(parts.iter().map(|it| it.1.saturating_add(it.2.size)).max().unwrap_or(0), align);
        let declared = program.feedback_strides.iter().find(|it| it.0 == buffer).map(|it| u64::from(it.1));
        let (stride, most) =
            (declared.unwrap_or(needed), options.limit(Limit::MaxTransformFeedbackInterleavedComponents) as u64 * 4);
        if options.links() && (stride < needed || stride % align != 0 || stride > most) {
            report(
                session,
                end,
                format!(
                    "the stride of transform feedback buffer {buffer} must be a multiple of {align} from {needed} to {most}"
                ),
            );
        } else if declared.is_none() {
            program.feedback_strides.push((buffer, stride as u32));
        }
    }
}

/// Gives each array that was declared without a size the least one that its constant indices need.
fn size_arrays(program: &mut Program) {
    fn sized(types: &mut Types, ty: Type, extent: u32) -> Type {
        let Some((element, size)) = types.as_array(ty) else { return ty };
        let element = sized(types, element, extent);
        types.array(element, if size == Size::Unsized { Size::Literal(extent.max(1)) } else { size })
    }
    let Program { types, variables, extensions, .. } = program;
    for index in 0..types.structs.len() {
        let id = StructId(index as u32);
        let Some(storage) = types[id].block.as_ref().map(|it| it.storage) else { continue };
        let is_open = storage == Storage::Buffer
            || storage.is_heap()
            || storage == Storage::Uniform && extensions.has(Extension::EXT_uniform_buffer_unsized_array);
        for position in 0..types[id].members.len().saturating_sub(is_open.into()) {
            let Member { ty, extent, .. } = types[id].members[position];
            if types.contents(ty).has(Contents::UNSIZED) {
                types[id].members[position].ty = sized(types, ty, extent);
                program.measures = Measures::default();
            }
        }
    }
    for variable in variables
        .iter_mut()
        .filter(|it| it.ty.is_array() && !it.is_runtime_sized && !it.qualifiers.layout.has(Key::DescriptorHeap))
    {
        variable.ty = sized(types, variable.ty, variable.extent);
    }
}
