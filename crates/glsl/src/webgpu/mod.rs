//! What WebGPU cannot do, as errors on the lines of the shader that ask for it.
//!
//! The rules read the generated module, which holds only what the entry point can reach. The
//! optimizer's crate then rewrites all that has an equivalent.

mod features;
mod lookups;
mod rules;

use spirant_spirv::{Grammar, Module};
use spirant_syntax::{Code, Diagnostic, Session, Span};

use crate::analysis::StageProgram;
use crate::{DebugInfo, Options, codegen};
use rules::Finding;

#[cold]
pub fn check(
    words: &[u32],
    stage: &StageProgram,
    session: &Session,
    options: &Options,
) -> Vec<Diagnostic> {
    let Ok(module) = Module::parse(words, Grammar::builtin()) else { return Vec::new() };
    if rules::findings(&module).is_empty() {
        return Vec::new();
    }

    // Only now is it worth generating the module again, with marks.
    let with_marks = Options { debug_info: DebugInfo::Variables, ..options.clone() };
    let marked = codegen::generate(&stage.program, &session.names, &with_marks).ok();
    let marked = marked.as_ref().and_then(|generated| {
        Some((Module::parse(&generated.words[..], Grammar::builtin()).ok()?, &generated.marks))
    });
    let (module, marks) = marked.map_or((module, None), |(module, marks)| (module, Some(marks)));
    let spans = marks.map(|marks| marks.spans(&module)).unwrap_or_default();

    let diagnostic = |finding: Finding| {
        let span = marks.and_then(|marks| {
            let declared = marks.globals.iter().find(|mark| mark.subject == Some(finding.variable));
            declared
                .map(|mark| mark.span)
                .filter(|&span| span != Span::NONE)
                .or_else(|| spans.get(finding.instruction?).copied())
        });
        let span = span.filter(|&span| span != Span::NONE);
        let span = span.or_else(|| layout_span(stage, &finding)).unwrap_or(stage.end);
        Diagnostic::error(Code::NotInTarget, span, format!("WebGPU lacks {}", finding.feature))
    };
    rules::findings(&module).into_iter().map(diagnostic).collect()
}

fn layout_span(stage: &StageProgram, finding: &Finding) -> Option<Span> {
    let (keys, value) = finding.layout?;
    let mut written = stage.program.mode_spans.iter();
    written.find(|(item, _)| keys.contains(&item.key) && item.value == value).map(|&(_, span)| span)
}
