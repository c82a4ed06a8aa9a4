//! Each tool as one call with its defaults. The tool's own module has the options.

#[cfg(any(feature = "asm", feature = "opt"))]
use crate::spirv::{Grammar, Module};

/// Assembles the text of a module.
///
/// ```
/// let words = spirant::assemble("OpCapability Shader")?;
/// assert_eq!(words[5..], [0x0002_0011, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The first mistake in the text, with its line and column.
#[cfg(feature = "asm")]
pub fn assemble(text: &str) -> Result<Vec<u32>, crate::asm::AssembleError> {
    crate::asm::assemble(text.as_bytes(), Grammar::builtin(), &Default::default())
}

/// The text of a module, as spirv-dis prints it.
///
/// ```
/// let text = spirant::disassemble(&spirant::assemble("OpCapability Shader")?)?;
/// assert!(text.ends_with(" OpCapability Shader\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The words are not instructions of the built-in grammar. The module need not be valid.
#[cfg(feature = "asm")]
pub fn disassemble(words: &[u32]) -> Result<String, crate::spirv::ParseError> {
    let module = Module::parse(words, Grammar::builtin())?;
    let text = crate::asm::disassemble(&module, &Default::default())?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Checks a module by the rules of a target.
///
/// ```
/// use spirant::TargetEnv;
///
/// let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450";
/// let words = spirant::assemble(text)?;
/// assert!(spirant::validate(&words, TargetEnv::SPIRV_1_6).is_ok());
/// assert!(spirant::validate(&words, TargetEnv::VULKAN_1_3).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The first rule that the module breaks.
#[cfg(feature = "val")]
pub fn validate(
    words: &[u32],
    target: crate::TargetEnv,
) -> Result<(), crate::val::ValidationError> {
    crate::val::validate(words, &crate::val::Options::new(target))
}

/// Optimizes a valid module, as `spirv-opt -O` or `-Os` does, and validates the result.
///
/// ```
/// let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
///     %unused = OpTypeBool";
/// let words = spirant::assemble(text)?;
/// assert!(spirant::optimize(&words, spirant::opt::Level::Size)?.len() < words.len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The module is not valid, or the result would pass a limit of SPIR-V.
#[cfg(feature = "opt")]
pub fn optimize(
    words: &[u32],
    level: crate::opt::Level,
) -> Result<Vec<u32>, crate::opt::OptimizeError> {
    crate::opt::optimize(
        words,
        &crate::opt::OptimizeOptions::level(level, crate::opt::KeepDebug::All),
    )
}

/// Joins valid modules into one, resolves their imports, and validates the result.
///
/// ```
/// let compile = |name| spirant::Compiler::new().compile(name, "#version 450\nvoid main() {}");
/// let both = spirant::link(&[&compile("a.vert")?.words, &compile("a.frag")?.words])?;
/// assert_eq!(spirant::disassemble(&both)?.matches("OpEntryPoint").count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// A module is not valid, an import has no export, or the modules contradict each other.
#[cfg(feature = "opt")]
pub fn link(modules: &[&[u32]]) -> Result<Vec<u32>, crate::opt::OptimizeError> {
    let modules = modules.iter().map(|words| Module::parse(*words, Grammar::builtin()));
    crate::opt::link(&modules.collect::<Result<Vec<_>, _>>()?, &Default::default())
}

/// Lists a module's entry points, descriptors, block layouts, inputs, outputs and specialization
/// constants.
///
/// ```
/// let text = "OpDecorate %v Binding 3  %s = OpTypeSampler  %p = OpTypePointer UniformConstant %s
///     %v = OpVariable %p UniformConstant";
/// let reflection = spirant::reflect(&spirant::assemble(text)?)?;
/// assert_eq!(reflection.descriptors().next().unwrap().binding, Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The module's encoding is broken, or an array has too many dimensions. It need not be valid.
#[cfg(feature = "reflect")]
pub fn reflect(words: &[u32]) -> Result<crate::reflect::Reflection, crate::reflect::ReflectError> {
    crate::reflect::reflect(words)
}
