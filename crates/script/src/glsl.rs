//! Compiling and preprocessing. The defaults are those of `spirant compile`.

use serde_json::Value;
use spirant::glsl::{
    BindingShift, Code, DebugInfo, GlslVersion, Includer, Names, Optimization, ResourceKind, Unit,
};
use spirant::spirv::{Version, words_from_bytes};
use spirant::{Compiler, Diagnostics, Shader, Source, Stage, TargetEnv};

use crate::options::{self, Setting};
use crate::{Failure, Result};

type Switch = fn(Compiler, bool) -> Compiler;

/// The options that are on or off.
const SWITCHES: &[(&str, Switch)] = &[
    ("auto_bindings", Compiler::auto_bindings),
    ("auto_locations", Compiler::auto_locations),
    ("combine_samplers", Compiler::combine_samplers),
    ("deny_warnings", Compiler::deny_warnings),
    ("for_reflection", Compiler::for_reflection),
    ("hlsl_offsets", Compiler::hlsl_offsets),
    ("ignore_warnings", Compiler::ignore_warnings),
    ("invert_y", Compiler::invert_y),
    ("library", Compiler::library),
    ("lint", |compiler, on| compiler.lints(Code::lints().filter(|_| on))),
    ("nan_clamp", Compiler::nan_clamp),
    ("preserve_bindings", Compiler::preserve_bindings),
    ("relaxed_rules", Compiler::relaxed_rules),
];

const LEVELS: &[(&str, Optimization)] = &[
    ("none", Optimization::None),
    ("performance", Optimization::Performance),
    ("size", Optimization::Size),
];

const DEBUG_LEVELS: &[(&str, DebugInfo)] = &[
    ("none", DebugInfo::None),
    ("lines", DebugInfo::Lines),
    ("variables", DebugInfo::Variables),
    ("variables-and-source", DebugInfo::VariablesAndSource),
];

const NAMES: &[(&str, Names)] =
    &[("all", Names::All), ("interface", Names::Interface), ("none", Names::None)];

const RESOURCE_KINDS: &[(&str, ResourceKind)] = &[
    ("sampler", ResourceKind::Sampler),
    ("texture", ResourceKind::Texture),
    ("combined", ResourceKind::CombinedSampler),
    ("image", ResourceKind::Image),
    ("uniform", ResourceKind::UniformBlock),
    ("buffer", ResourceKind::StorageBlock),
    ("acceleration", ResourceKind::AccelerationStructure),
];

/// Compiles the text of a file.
pub fn compile(source: &str, options: &str, includer: &mut dyn Includer) -> Result<Shader> {
    let Job { compiler, name, stage } = Job::read(options)?;
    Ok(compiler.compile_with(Source::new(name, source), stage, includer)?)
}

/// The first half of [`compile`], which links no optimizer. It also says whether the module still
/// needs the second.
pub fn generate(
    source: &str,
    options: &str,
    includer: &mut dyn Includer,
) -> Result<(Shader, bool)> {
    let Job { compiler, name, stage } = Job::read(options)?;
    let unit = Unit::new(Source::new(name, source)).stage(stage);
    Ok((compiler.compile_unfinished(unit, includer)?, compiler.needs_finishing()))
}

/// The second half of [`compile`], with the same options. It links no front end.
pub fn finish(module: &[u8], options: &str) -> Result<Vec<u32>> {
    let mut words = words_from_bytes(module)?;
    let outcome = Job::read(options)?.compiler.finish(&mut words);
    outcome.map_err(|error| Diagnostics::from(*error))?;
    Ok(words)
}

/// The text of a file after preprocessing, and any warnings.
pub fn preprocess(
    source: &str,
    options: &str,
    includer: &mut dyn Includer,
) -> Result<(String, Diagnostics)> {
    let Job { compiler, name, stage } = Job::read(options)?;
    Ok(compiler.preprocess(Source::new(name, source), stage, includer)?)
}

/// What the options ask for.
struct Job {
    compiler: Compiler,
    name: String,
    stage: Option<Stage>,
}

impl Job {
    fn read(options: &str) -> Result<Job> {
        let mut compiler = Compiler::with_shaderc_limits();
        let mut name = "shader".to_owned();
        let mut stage = None;
        let mut target = TargetEnv::VULKAN_1_0;
        let mut version = None;

        for option in options::read(options)? {
            match &*option.key() {
                "name" => name = option.text()?.into(),
                "stage" => stage = Some(option.parsed("a stage such as frag", Stage::from_name)?),
                "target" => {
                    target = option.parsed(TargetEnv::NAMES_FOR_GLSL, TargetEnv::parse_for_glsl)?
                }
                "spirv_version" => version = Some(option.parsed("1.0 to 1.6", spirv_version)?),
                key => compiler = configure(compiler, key, &option)?,
            }
        }

        let target = target.with_version(version.unwrap_or(target.version));
        Ok(Job { compiler: compiler.target(target), name, stage })
    }
}

fn spirv_version(number: &str) -> Option<Version> {
    TargetEnv::parse(&format!("spv{number}")).map(|target| target.version)
}

/// Applies an option that depends on no other.
fn configure(mut compiler: Compiler, key: &str, option: &Setting) -> Result<Compiler> {
    if let Some((_, set)) = SWITCHES.iter().find(|(name, _)| *name == key) {
        return Ok(set(compiler, option.switch()?));
    }

    match key {
        "optimize" => compiler = compiler.optimize(option.choice(LEVELS)?),
        "debug" => compiler = compiler.debug_info(option.choice(DEBUG_LEVELS)?),
        "names" => compiler = compiler.names(option.choice(NAMES)?),
        "entry_point" => compiler = compiler.entry_point(option.text()?),
        "glsl_version" => {
            let parse = |text: &str| GlslVersion::parse(text).ok();
            compiler = compiler.force_version(option.parsed("one such as 450 or 310es", parse)?);
        }
        "defines" => {
            for (name, body) in option.pairs()? {
                compiler = define(compiler, name.text()?, &body)?;
            }
        }
        "binding_bases" => {
            for (kind, base) in option.pairs()? {
                let shift = BindingShift::new(kind.choice(RESOURCE_KINDS)?, base.number()?);
                compiler = compiler.shift_bindings(shift);
            }
        }
        "limits" => {
            for (name, value) in option.pairs()? {
                let outcome = compiler.set_limit(name.text()?, value.number()?);
                outcome.map_err(|unknown| Failure::Option(unknown.to_string()))?;
            }
        }
        _ => return Err(option.unknown()),
    }
    Ok(compiler)
}

/// A boolean is 1 or 0, as in `spirant.toml`, so that `#if` can test it.
fn define(compiler: Compiler, name: &str, body: &Setting) -> Result<Compiler> {
    Ok(match body.value() {
        Value::String(text) => compiler.define(name, text),
        &Value::Bool(is_on) => compiler.define(name, u8::from(is_on)),
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            Some(float) => compiler.define(name, float),
            None => compiler.define(name, number),
        },
        _ => return Err(body.invalid("a string, a finite number or a boolean")),
    })
}
