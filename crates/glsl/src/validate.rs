//! Has the validator check what a shader spells out for itself, such as the instructions of `GL_EXT_spirv_intrinsics`.

use spirant_spirv::{Grammar, Module, TargetEnv};
use spirant_syntax::{Client, Diagnostic, Session, Span};

use crate::builtins::Feature;
use crate::ir::Program;
use crate::{DebugInfo, Options, codegen, debug};

/// Most shaders need no validation, since the checker knows all their rules.
#[inline]
pub fn check(words: &[u32], program: &Program, session: &Session, options: &Options) -> Result<(), Box<Diagnostic>> {
    let extensions = Feature::Validated.row().gate.get().extensions.get();
    let is_needed = program.has_rare_scope || extensions.iter().any(|&it| program.extensions.has(it));
    match is_needed.then(|| fault(words, options)).flatten() {
        Some(error) => Err(Box::new(explain(error, program, session, options))),
        None => Ok(()),
    }
}

fn fault(words: &[u32], options: &Options) -> Option<spirant_val::Error> {
    let fits = |env: &TargetEnv| match options.client {
        _ if options.library => false,
        Client::OpenGl => env.is_opengl() && env.version == options.spirv_version,
        _ => env.is_vulkan() && env.version >= options.spirv_version,
    };
    // The latest API allows the most.
    let env = TargetEnv::ALL.into_iter().rfind(fits).unwrap_or_default();
    let error = spirant_val::validate(words, &spirant_val::Options::new(env).with_optional_features()).err();
    // Intrinsics are also for what no grammar knows yet.
    error.filter(|_| !Module::parse(words, Grammar::builtin()).is_ok_and(|module| module.outruns_grammar()))
}

#[cold]
fn explain(error: spirant_val::Error, program: &Program, session: &Session, options: &Options) -> Diagnostic {
    let marked = codegen::generate(program, session, &Options { debug_info: DebugInfo::Lines, ..options.clone() });
    let (plain, spans) = debug::take_marks(&marked.unwrap_or_default());
    let error = fault(&plain, options).unwrap_or(error);
    let span = error.instruction.as_ref().and_then(|it| spans.get(it.index).copied()).unwrap_or(Span::NONE);
    let diagnostic = Diagnostic::error(span, format!("this gives SPIR-V that is not valid: {}", error.message));
    match error.instruction {
        Some(instruction) => diagnostic.note(format!("the instruction is `{}`", instruction.text.trim())),
        None => diagnostic,
    }
}
