//! The net under the compiler: each module is validated for its target before anyone gets it.

use spirant_spirv::{Client as Api, Grammar, Module, TargetEnv};
use spirant_syntax::{Client, Code, Diagnostic, Session, Span};

use crate::analysis::StageProgram;
use crate::builtins::Extension;
use crate::{DebugInfo, Options, codegen};

/// Validates the module of a stage, and blames a broken rule on the line that it comes from.
pub fn check(
    words: &[u32],
    stage: &StageProgram,
    session: &Session,
    options: &Options,
) -> Result<(), Box<Diagnostic>> {
    let has_intrinsics = stage.program.extensions.has(Extension::EXT_spirv_intrinsics);
    let verdict =
        if has_intrinsics { validate(words, options) } else { validate_strictly(words, options) };
    let Err(error) = verdict else { return Ok(()) };
    let (error, span) = locate(stage, session, options).unwrap_or((error, stage.end));

    // With intrinsics a shader writes SPIR-V itself, so an invalid module is its own fault.
    let mut diagnostic = if has_intrinsics {
        let message = format!("this gives SPIR-V that is not valid: {}", error.message);
        Diagnostic::error(Code::InvalidModule, span, message)
    } else {
        let message =
            format!("internal error: the compiler generated invalid SPIR-V: {}", error.message);
        Diagnostic::error(Code::InvalidModule, span, message)
            .help("this is a fault in spirant; please report it with the shader")
    };
    if let Some(instruction) = error.instruction {
        diagnostic = diagnostic.note(format!("the instruction is `{}`", instruction.text.trim()));
    }
    Err(Box::new(diagnostic))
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
    // No API takes a module that has imports or exports, or one that is for translation.
    if options.library || options.is_for_translation {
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

/// Generates the module again, with marks, to find where its fault comes from. It is `None` if the
/// fault is in the debug information.
#[cold]
fn locate(
    stage: &StageProgram,
    session: &Session,
    options: &Options,
) -> Option<(spirant_val::ValidationError, Span)> {
    let with_lines = Options { debug_info: DebugInfo::Lines, ..options.clone() };
    let generated = codegen::generate(&stage.program, &session.names, &with_lines).ok()?;
    let error = validate_strictly(&generated.words, options).err()?;

    let module = Module::parse(&generated.words[..], Grammar::builtin()).ok();
    let blamed = module.as_ref().zip(error.instruction.as_ref());
    let span = blamed.and_then(|(module, instruction)| {
        generated.marks.spans(module).get(instruction.index).copied()
    });
    Some((error, span.filter(|&span| span != Span::NONE).unwrap_or(stage.end)))
}
