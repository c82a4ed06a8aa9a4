//! From a module to its [`Reflection`].

mod constants;
mod entry_points;
mod types;
mod variables;

use spirant_analysis::{DebugNames, Decorations};
use spirant_spirv::{Grammar, Module};

use crate::error::ReflectError;
use crate::interface::Reflection;

/// Reflects a module's words, in either byte order.
pub fn reflect(words: &[u32]) -> Result<Reflection, ReflectError> {
    reflect_module(&Module::parse(words, Grammar::builtin())?)
}

/// Like [`reflect`], for a module that is already parsed, perhaps with another grammar.
pub fn reflect_module(module: &Module<'_>) -> Result<Reflection, ReflectError> {
    let names = DebugNames::read(module);
    let decorations = Decorations::read(module).map_err(|_| ReflectError::TooManyDecorations)?;
    let mut types = types::Types::new(module, &names, &decorations);
    types.read()?;

    let (entry_points, mut users) = entry_points::read(module, &decorations, &types)?;
    let variables = variables::read(module, &names, &decorations, &types, &mut users)?;
    Ok(Reflection {
        version: module.header().version.0,
        entry_points,
        variables,
        specialization_constants: types.specialization_constants(),
        structures: types.structures,
    })
}
