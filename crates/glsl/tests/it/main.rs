mod errors;
mod shaders;

use spirant_glsl::{Options, Outcome, Unit, compile};
use spirant_spirv::TargetEnv;
use spirant_syntax::{Client, NoIncludes, Source, Stage};

/// Compiles files for a target such as `vulkan1.2` or `opengl4.5`, or only checks them for `check` and `link`.
/// Every module is validated.
fn run(files: &[(Stage, &str)], target: &str) -> Outcome {
    let environment = TargetEnv::parse(target);
    let client = environment.map_or(Client::None, |it| if it.is_vulkan() { Client::Vulkan } else { Client::OpenGl });
    let spirv_version = environment.map_or(Options::default().spirv_version, |it| it.version);
    let options = Options { client, spirv_version, link: target != "check", ..Options::default() };
    let unit = |(number, &(stage, text)): (usize, &(Stage, &str))| Unit {
        source: Source::new(number.to_string(), text),
        stage: Some(stage),
        default_stage: None,
    };
    let outcome = compile(files.iter().enumerate().map(unit).collect(), &options, &mut NoIncludes);
    for (module, environment) in outcome.modules.iter().zip(environment.into_iter().cycle()) {
        let verdict =
            spirant_val::validate(&module.words, &spirant_val::Options::new(environment).with_optional_features());
        verdict.unwrap_or_else(|error| panic!("an invalid module: {error}"));
    }
    outcome
}
