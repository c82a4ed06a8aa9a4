//! Transform feedback (GLSL §4.4.2.1): what is captured must fit its buffers.

use spirant_syntax::{Code, Session, Span};

use super::report;
use crate::Options;
use crate::builtins::Limit;
use crate::ir::*;
use crate::sort::sort_by_number;

/// A variable or a member that is written to a buffer.
struct Capture {
    buffer: u32,
    offset: u64,
    extent: Extent,
    stream: u32,
    span: Span,
}

impl Capture {
    fn end(&self) -> u64 {
        self.offset.saturating_add(self.extent.size)
    }
}

/// Checks what is captured, and gives each buffer a stride.
pub fn check_feedback(session: &mut Session, program: &mut Program, options: &Options, end: Span) {
    let mut captures = Vec::new();
    for &id in &program.globals {
        collect(session, program, options, &program[id], &mut captures);
    }
    sort_by_number(&mut captures, |capture| capture.offset);
    sort_by_number(&mut captures, |capture| capture.buffer.into());

    // No two captures overlap, and one buffer takes one stream.
    for captures in captures.chunk_by(|a, b| a.buffer == b.buffer) {
        let Capture { buffer, stream, .. } = captures[0];
        if let Some([_, second]) =
            captures.array_windows().find(|[first, second]| first.end() > second.offset)
        {
            let offset = second.offset;
            report(
                session,
                Code::Overlap,
                second.span,
                format!("offset {offset} of transform feedback buffer {buffer} is already used"),
            );
        } else if let Some(other) = captures.iter().find(|capture| capture.stream != stream) {
            report(
                session,
                Code::Overlap,
                other.span,
                format!("transform feedback buffer {buffer} already captures stream {stream}"),
            );
        }
        fit_stride(session, program, options, captures, end);
    }
}

fn collect(
    session: &mut Session,
    program: &Program,
    options: &Options,
    variable: &Variable,
    all: &mut Vec<Capture>,
) {
    let layout = &variable.qualifiers.layout;
    let Some(first) = layout.get(Key::XfbBuffer) else { return };
    let stream = layout.get(Key::Stream).unwrap_or(0);
    let mut capture = |buffer: u32, qualifiers: &Qualifiers, ty: Type, span: Span| {
        let Some(offset) = qualifiers.layout.get(Key::XfbOffset) else { return };
        let mut extent = program.measures.extent(&program.types, ty, FEEDBACK);
        extent.size = round_up(extent.size, extent.align);
        all.push(Capture { buffer, offset: offset.into(), extent, stream, span });
    };

    let Some(block) = program.block_of(variable) else {
        return capture(first, &variable.qualifiers, variable.ty, variable.span);
    };

    // Each element of an array of blocks goes to a buffer of its own.
    let members = &program.types[block].members;
    let is_captured = members.iter().any(|member| member.qualifiers.layout.has(Key::XfbOffset));
    let ty = program.type_per_vertex(variable);
    let buffers = first..first.saturating_add(program.types.elements(ty));
    let most = options.limit(Limit::MaxTransformFeedbackBuffers);
    if is_captured && buffers.len() > 1 && i64::from(buffers.end) > most.into() {
        return report(
            session,
            Code::Limit,
            variable.span,
            format!("each element needs a transform feedback buffer below {most}"),
        );
    }

    if !is_captured {
        return;
    }
    for buffer in buffers {
        for member in members {
            capture(buffer, &member.qualifiers, member.ty, member.span);
        }
    }
}

/// The stride must hold all that is captured, and keep its largest scalar aligned.
fn fit_stride(
    session: &mut Session,
    program: &mut Program,
    options: &Options,
    captures: &[Capture],
    end: Span,
) {
    let buffer = captures[0].buffer;
    let align = captures.iter().map(|capture| capture.extent.align).max().unwrap_or(4);
    let needed = round_up(captures.iter().map(Capture::end).max().unwrap_or(0), align);
    let most = options.limit(Limit::MaxTransformFeedbackInterleavedComponents) as u64 * 4;
    let declared = program.feedback_stride(buffer);

    let stride = declared.map_or(needed, u64::from);
    if options.links() && (stride < needed || !stride.is_multiple_of(align) || stride > most) {
        report(
            session,
            Code::Layout,
            end,
            format!(
                "the stride of transform feedback buffer {buffer} must be a multiple of {align} \
                 from {needed} to {most}"
            ),
        );
    } else if declared.is_none() {
        program.feedback_strides.push((buffer, stride as u32));
    }
}
