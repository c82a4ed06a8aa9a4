//! Each tool as one call with its defaults. The tool's own module has the options.

#[allow(unused_imports)]
use crate::spirv::{Grammar, Module, ParseError, TargetEnv};

/// Assembles the text of a module.
///
/// ```
/// let words = spirant::assemble("OpCapability Shader")?;
/// assert_eq!(words[5..], [0x0002_0011, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
#[cfg(feature = "asm")]
pub fn disassemble(words: &[u32]) -> Result<String, ParseError> {
    let text =
        crate::asm::disassemble(&Module::parse(words, Grammar::builtin())?, &Default::default())?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Checks a module, and gives the first rule that it breaks.
///
/// ```
/// use spirant::spirv::TargetEnv;
///
/// let words = spirant::assemble("OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450")?;
/// assert!(spirant::validate(&words, TargetEnv::default()).is_ok());
/// assert!(spirant::validate(&words, TargetEnv::parse("vulkan1.3").unwrap()).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "val")]
pub fn validate(words: &[u32], target: TargetEnv) -> Result<(), crate::val::Error> {
    crate::val::validate(words, &crate::val::Options::new(target))
}

/// Optimizes a valid module, as `spirv-opt -O` or `-Os` does, and validates the result.
///
/// ```
/// let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450  %unused = OpTypeBool";
/// let words = spirant::assemble(text)?;
/// assert!(spirant::optimize(&words, spirant::opt::Level::Size)?.len() < words.len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "opt")]
pub fn optimize(words: &[u32], level: crate::opt::Level) -> crate::opt::Result<Vec<u32>> {
    crate::opt::optimize(words, &crate::opt::Options::level(level, crate::opt::DebugInfo::All))
}

/// Joins valid modules into one, resolves their imports, and validates the result.
///
/// ```
/// let compile = |name| spirant::Compiler::new().compile(name, "#version 450\nvoid main() {}");
/// let both = spirant::link(&[&compile("a.vert")?.words, &compile("a.frag")?.words])?;
/// assert_eq!(spirant::disassemble(&both)?.matches("OpEntryPoint").count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "opt")]
pub fn link(modules: &[&[u32]]) -> crate::opt::Result<Vec<u32>> {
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
#[cfg(feature = "reflect")]
pub fn reflect(words: &[u32]) -> Result<crate::reflect::Reflection, crate::reflect::Error> {
    crate::reflect::reflect(words)
}
