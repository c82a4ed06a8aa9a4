//! Each tool as one call with its defaults. The tool's own module has the options.

#[allow(unused_imports)]
use crate::spirv::{Grammar, Module, ParseError};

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
    let text = crate::asm::disassemble(&Module::parse(words, Grammar::builtin())?, &Default::default())?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
