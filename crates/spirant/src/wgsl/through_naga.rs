//! The calls of naga.

use std::error::Error;
use std::fmt;

use naga::back::wgsl::{WriterFlags, write_string};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// What naga calls the core of WebGPU and its optional features.
const WEBGPU: Capabilities = Capabilities::MULTISAMPLED_SHADING
    .union(Capabilities::CUBE_ARRAY_TEXTURES)
    .union(Capabilities::LINEAR_INTERPOLATION)
    .union(Capabilities::IMMEDIATES)
    .union(Capabilities::SHADER_FLOAT16)
    .union(Capabilities::SUBGROUP)
    .union(Capabilities::CLIP_DISTANCES)
    .union(Capabilities::DUAL_SOURCE_BLENDING)
    .union(Capabilities::PRIMITIVE_INDEX);

/// GLSL leaves a derivative in divergent code undefined. A browser would refuse the shader.
const ALLOW_DERIVATIVES: &str = "diagnostic(off, derivative_uniformity);\n\n";

/// Why naga gave no WGSL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WgslError(String);

impl fmt::Display for WgslError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "naga cannot {}", self.0)
    }
}

impl Error for WgslError {}

fn failure(step: &str, error: &dyn Error) -> WgslError {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    WgslError(causes.fold(step.into(), |text, cause| format!("{text}: {cause}")))
}

/// The WGSL of a module that was compiled for WebGPU. For any other, naga may write WGSL with
/// another layout or meaning.
///
/// # Errors
///
/// naga cannot read the module, finds it invalid, or does not accept its own WGSL.
pub fn translate(words: &[u32]) -> Result<String, WgslError> {
    let outcome = std::panic::catch_unwind(|| write(words));
    outcome.unwrap_or_else(|_| Err(WgslError("read the module: it has panicked".into())))
}

fn write(words: &[u32]) -> Result<String, WgslError> {
    // As wgpu reads SPIR-V, so that both forms of a shader do the same.
    let options =
        naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
    let module = naga::front::spv::Frontend::new(words.iter().copied(), &options).parse();
    let mut module = module.map_err(|error| failure("read the module", &error))?;
    super::depth::limit(&mut module);
    let info = validate(&module, "validate the module")?;
    let mut text = write_string(&module, &info, WriterFlags::empty())
        .map_err(|error| failure("write the module as WGSL", &error))?;
    if module.entry_points.iter().any(|entry| entry.stage == naga::ShaderStage::Fragment) {
        text.insert_str(0, ALLOW_DERIVATIVES);
    }

    let again = naga::front::wgsl::parse_str(&text);
    validate(
        &again.map_err(|error| failure("read its own WGSL", &error))?,
        "validate its own WGSL",
    )?;
    Ok(text)
}

fn validate(module: &naga::Module, step: &str) -> Result<ModuleInfo, WgslError> {
    let verdict = Validator::new(ValidationFlags::all(), WEBGPU).validate(module);
    verdict.map_err(|error| failure(step, error.as_inner()))
}
