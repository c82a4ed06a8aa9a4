//! The net under the compiler: each module is validated for its target before anyone gets it.

use spirant_spirv::{Client as Api, Grammar, Module, TargetEnv};
use spirant_syntax::{Client, Diagnostic, Session, Span};

use crate::builtins::Extension;
use crate::ir::Program;
use crate::{DebugInfo, Options, codegen, debug};

/// Validates the module of a program, and blames a broken rule on the line that it comes from.
pub fn check(
    words: &[u32],
    program: &Program,
    session: &Session,
    options: &Options,
) -> Result<(), Box<Diagnostic>> {
    let validate = if program.extensions.has(Extension::EXT_spirv_intrinsics) {
        validate
    } else {
        validate_strictly
    };
    validate(words, options).map_err(|error| Box::new(explain(error, program, session, options)))
}

/// Validates a module that was compiled with these options, unless they turn validation off.
pub fn validate(words: &[u32], options: &Options) -> Result<(), spirant_val::ValidationError> {
    // Intrinsics are also for what no grammar knows yet.
    let outruns_grammar =
        || Module::parse(words, Grammar::builtin()).is_ok_and(|module| module.outruns_grammar());
    match validate_strictly(words, options) {
        Err(error) if !outruns_grammar() => Err(error),
        _ => Ok(()),
    }
}

fn validate_strictly(words: &[u32], options: &Options) -> Result<(), spirant_val::ValidationError> {
    if !options.validate {
        return Ok(());
    }
    let rules = spirant_val::Options {
        // The compiler's own limits bound the work.
        unlimited_steps: true,
        ..spirant_val::Options::new(environment(options)).with_optional_features()
    };
    spirant_val::validate(words, &rules)
}

/// The environment whose rules the module must meet.
fn environment(options: &Options) -> TargetEnv {
    let version = options.spirv_version;
    // No API takes a module that has imports or exports.
    if options.library {
        return TargetEnv::universal(version);
    }
    if options.client == Client::OpenGl {
        return TargetEnv { client: Api::OpenGl(4, 5), version };
    }

    // A later SPIR-V than the API has asks for the first API that has it.
    let fits = |env: &TargetEnv| match env.client {
        Api::Vulkan(major, minor) => {
            (major, minor) >= options.vulkan_version && env.version >= version
        }
        _ => false,
    };
    TargetEnv::ALL.iter().copied().find(fits).unwrap_or_default()
}

#[cold]
fn explain(
    error: spirant_val::ValidationError,
    program: &Program,
    session: &Session,
    options: &Options,
) -> Diagnostic {
    let with_lines = Options { debug_info: DebugInfo::Lines, ..options.clone() };
    let marked = codegen::generate(program, session, &with_lines).unwrap_or_default();
    let (plain, spans) = debug::take_marks(&marked);
    let (error, span) = match validate_strictly(&plain, options) {
        Err(error) => {
            let span = error
                .instruction
                .as_ref()
                .and_then(|instruction| spans.get(instruction.index).copied());
            (error, span.unwrap_or(Span::NONE))
        }
        // The fault is in the debug information.
        Ok(()) => (error, Span::NONE),
    };

    // With intrinsics a shader writes SPIR-V itself, so an invalid module is its own fault.
    let diagnostic = if program.extensions.has(Extension::EXT_spirv_intrinsics) {
        Diagnostic::error(span, format!("this gives SPIR-V that is not valid: {}", error.message))
    } else {
        Diagnostic::error(
            span,
            format!("internal error: the compiler generated invalid SPIR-V: {}", error.message),
        )
        .help("this is a fault in spirant; please report it with the shader")
    };
    match error.instruction {
        Some(instruction) => {
            diagnostic.note(format!("the instruction is `{}`", instruction.text.trim()))
        }
        None => diagnostic,
    }
}
