//! The text of reflection and of bindings.

use std::error::Error;

use spirant::bindings::{BindingsOptions, HostLanguage, generate};
use spirant::reflect::Pipeline;

use crate::TextView;

/// What names start with in C, and the namespace in C++.
pub(crate) const NAME: &str = "shader";

/// `words` are those of a module that was compiled for reflection, with its names.
pub fn write(view: TextView, words: &[u32]) -> Result<String, Box<dyn Error>> {
    let reflection = spirant::reflect(words)?;
    let language = match view {
        TextView::Reflection => return Ok(reflection.to_string()),
        TextView::Rust => HostLanguage::Rust,
        TextView::C => HostLanguage::C,
        TextView::Cpp => HostLanguage::Cpp,
        TextView::Wgsl => return Err("WGSL comes from the package `spirant/wgsl`".into()),
    };
    let pipeline = Pipeline::new([(NAME, reflection)])?;
    Ok(generate(&pipeline, &BindingsOptions::new(language).name(NAME))?)
}
