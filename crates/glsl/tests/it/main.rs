mod analysis;
mod arguments;
mod combinations;
mod errors;
mod files;
mod lints;
mod mistakes;
mod opengl;
mod qualifiers;
mod relaxed;
mod repeats;
mod shaders;

use spirant_asm::{DisassembleOptions, disassemble};
use spirant_glsl::{Options, Outcome, Unit, compile};
use spirant_spirv::{Grammar, Module, TargetEnv};
use spirant_syntax::{Format, NoIncludes, Source, Stage};

/// Compiles files for a target such as `vulkan1.2` or `opengl4.5`, or only checks them for `check`
/// and `link`. The ending `-library` asks for a library.
fn run(files: &[(Stage, &str)], target: &str) -> Outcome {
    let (target, variant) = target.split_once('-').unwrap_or((target, ""));
    let library = variant == "library";
    let mut options = Options { link: target != "check", library, ..Options::default() };
    options.set_target(TargetEnv::parse(target));
    options.relaxed_rules.enabled = variant == "relaxed";

    let unit = |(number, &(stage, text)): (usize, &(Stage, &str))| {
        Unit::new(Source::new(number.to_string(), text)).stage(stage)
    };
    compile(files.iter().enumerate().map(unit).collect(), &options, &mut NoIncludes)
}

/// The text of the module of files that compile without a message.
fn disassembly(files: &[(Stage, &str)], target: &str) -> String {
    let outcome = run(files, target);
    let messages: String =
        outcome.reports.iter().map(|report| report.render(Format::Short)).collect();
    assert_eq!(messages, "");
    let module = Module::parse(&outcome.modules[0].words[..], Grammar::builtin()).unwrap();
    let text =
        String::from_utf8(disassemble(&module, &DisassembleOptions::default()).unwrap()).unwrap();
    text.lines().map(|line| format!("{}\n", line.trim_start())).collect()
}

/// A source of GLSL 460 that requires extensions, which are named without `GL_` and apart by
/// spaces.
fn source(extensions: &str, text: &str) -> String {
    let directives =
        extensions.split_whitespace().map(|name| format!("#extension GL_{name} : require\n"));
    format!("#version 460\n{}{text}", directives.collect::<String>())
}

/// The text of the module of one such source, for Vulkan 1.2.
fn module_of(stage: Stage, extensions: &str, text: &str) -> String {
    disassembly(&[(stage, &source(extensions, text))], "vulkan1.2")
}

/// The lines of a module's text that hold all of the pieces.
fn lines_with<'t>(text: &'t str, pieces: &[&str]) -> Vec<&'t str> {
    text.lines().filter(|line| pieces.iter().all(|piece| line.contains(piece))).collect()
}
