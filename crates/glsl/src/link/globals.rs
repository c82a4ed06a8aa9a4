//! The globals that one stage cannot have together.

use spirant_spirv::Version;
use spirant_syntax::{Client, Code, Diagnostic, Session, Span, Stage};

use super::report;
use crate::Options;
use crate::builtins::{Extension, Limit};
use crate::ir::*;

fn globals(program: &Program, storage: Storage) -> impl Iterator<Item = &Variable> + Clone {
    program.globals_in(storage).map(|(_, variable)| variable)
}

pub fn check_globals(session: &mut Session, program: &Program, options: &Options, end: Span) {
    check_single_variables(session, program, options);

    // GL_EXT_shared_memory_block.
    let is_block = |variable: &Variable| program.block_of(variable).is_some();
    let mut shared = globals(program, Storage::Shared);
    if shared.clone().any(is_block)
        && let Some(plain) = shared.find(|variable| !is_block(variable))
    {
        report(
            session,
            Code::Storage,
            plain.span,
            "`shared` variables must all be in blocks, or none".into(),
        );
    }

    if program.stage == Stage::Fragment {
        check_fragment_outputs(session, program, options, end);
    }
    for block in &program.types.structs {
        if block.members.first().is_some_and(|member| member.built_in.is_some()) {
            check_distances(session, program, options, block, end);
        }
    }
}

/// GL_EXT_ray_tracing and GL_EXT_mesh_shader: a stage is given one of each of these.
fn check_single_variables(session: &mut Session, program: &Program, options: &Options) {
    // GL_NV_ray_tracing allows several, which SPIR-V 1.4 cannot list.
    let is_limited = !program.extensions.has(Extension::NV_ray_tracing)
        || options.spirv_version >= Version::V1_4;
    for storage in
        [Storage::PayloadIn, Storage::CallableDataIn, Storage::HitAttribute, Storage::TaskPayload]
    {
        let counts = |variable: &&Variable| {
            storage == Storage::TaskPayload || is_limited && variable.is_used
        };
        if let Some(second) = globals(program, storage).filter(counts).nth(1) {
            report(
                session,
                Code::Overlap,
                second.span,
                format!("a stage can have only one `{}` variable", storage.word()),
            );
        }
    }

    let is_record = |variable: &&Variable| variable.qualifiers.layout.has(Key::ShaderRecord);
    if let Some(second) = globals(program, Storage::Buffer).filter(is_record).nth(1) {
        report(
            session,
            Code::Overlap,
            second.span,
            "a stage can have only one shader record block".into(),
        );
    }
}

/// GLSL §7.1.7: the outputs of the compatibility profile exclude each other and a shader's own. In
/// a module, even an output that is only declared takes a location.
pub fn mixed_outputs(program: &Program, is_generated: bool, end: Span) -> Option<Diagnostic> {
    let is_legacy = |output: &&Variable| {
        let is_old = output
            .built_in
            .is_some_and(|row| matches!(row.name.get(), "gl_FragColor" | "gl_FragData"));
        is_old && (output.is_written || output.is_used && is_generated)
    };

    let legacy = globals(program, Storage::Out).filter(is_legacy).count();
    let mut own = globals(program, Storage::Out).filter(|output| output.built_in.is_none());
    let has_own = own.any(|output| output.is_written || is_generated);
    let message =
        "a shader can write only one of `gl_FragColor`, `gl_FragData` and its own outputs";
    (legacy + usize::from(has_own) > 1).then(|| Diagnostic::error(Code::Overlap, end, message))
}

/// ESSL §4.4.2.
fn check_fragment_outputs(session: &mut Session, program: &Program, options: &Options, end: Span) {
    session.diagnostics.extend(mixed_outputs(program, options.client != Client::None, end));

    let own = globals(program, Storage::Out).filter(|output| output.built_in.is_none());
    if program.version.is_es()
        && !options.auto_locations
        && let Some(output) =
            own.clone().find(|output| !output.qualifiers.layout.has(Key::Location))
        && own.count() > 1
    {
        report(
            session,
            Code::MissingLayout,
            output.span,
            "in ESSL, each of several fragment outputs needs a `location`".into(),
        );
    }
}

/// GLSL §7.1: the clip and cull distances of a built-in block share one limit.
fn check_distances(
    session: &mut Session,
    program: &Program,
    options: &Options,
    block: &Struct,
    end: Span,
) {
    let used = |name: &str| {
        let is_named = |member: &Member| member.built_in.is_some_and(|row| row.name.get() == name);
        block.members.iter().find(|member| member.is_used && is_named(member))
    };
    let size =
        |name| used(name).map_or(0, |member| program.types.parts(member.ty).max(member.extent));
    let distances = i64::from(size("gl_ClipDistance")) + i64::from(size("gl_CullDistance"));

    if distances > 0 && used("gl_ClipVertex").is_some() {
        report(
            session,
            Code::Overlap,
            end,
            "a shader cannot use both `gl_ClipVertex` and clip or cull distances".into(),
        );
    } else if distances > options.limit(Limit::MaxCombinedClipAndCullDistances).into() {
        report(
            session,
            Code::Limit,
            Span::NONE,
            "there are more clip and cull distances than gl_MaxCombinedClipAndCullDistances".into(),
        );
    }
}
