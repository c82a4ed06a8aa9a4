//! The host's side of a shader's interface, as Rust, C or C++.
//!
//! `model` turns a pipeline into structures, constants and tables that know no language. `names`
//! makes each name a distinct identifier, and `write` prints the result. A module's own text
//! reaches the output only as such an identifier.

#![deny(missing_docs)]

mod model;
mod names;
mod write;

use std::fmt;

use spirant_reflect::Pipeline;

/// A language that bindings are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HostLanguage {
    /// Items for a module of their own, or for `include!`. They need only `core`.
    Rust,
    /// A header for C11, which C++ can also include.
    C,
    /// A header for C++11.
    Cpp,
}

/// How bindings are written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BindingsOptions {
    language: HostLanguage,
    name: String,
    derives_bytemuck: bool,
}

impl BindingsOptions {
    /// Bindings in this language, under the name `shader`.
    pub fn new(language: HostLanguage) -> Self {
        Self { language, name: "shader".into(), derives_bytemuck: false }
    }

    /// Sets these bindings apart from those of other shaders. In C it starts each name, and in C++
    /// it names a namespace within `shaders`. In Rust the caller's module does that.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Makes the structures of Rust derive `bytemuck::Pod` and `bytemuck::Zeroable`.
    #[must_use]
    pub fn bytemuck(mut self, on: bool) -> Self {
        self.derives_bytemuck = on;
        self
    }
}

/// Why a block has no structure on the host.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindingsError {
    /// The name of the module that declares it.
    pub module: String,
    /// The block, the path to the member, and the cause.
    pub message: String,
}

impl fmt::Display for BindingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.module, self.message)
    }
}

impl std::error::Error for BindingsError {}

/// The source of a structure for each block, of constants for sets, bindings, locations, workgroup
/// sizes and specialization constants, and of the pipeline's layout as data.
///
/// # Errors
///
/// A block lacks offsets or strides, its members overlap, or it is past a limit.
pub fn generate(pipeline: &Pipeline, options: &BindingsOptions) -> Result<String, BindingsError> {
    let mut model = model::build(pipeline)?;
    let scope = names::assign(&mut model, options.language, &options.name);
    Ok(match options.language {
        HostLanguage::Rust => write::Rust::new(&model, options.derives_bytemuck).to_string(),
        HostLanguage::C => write::Header::c(&model, &scope).to_string(),
        HostLanguage::Cpp => write::Header::cpp(&model, &scope).to_string(),
    })
}
