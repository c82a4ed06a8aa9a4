//! What the command lines of glslc and glslang have in common.

use std::path::Path;

use spirant::Stage;
use spirant::asm::{DisassembleOptions, disassemble};
use spirant::glsl::{BindingShift, Format, GlslVersion, ResourceKind};
use spirant::spirv::{Grammar, Module};

use crate::error::{Error, Result};
use crate::flags::{Configure, Value, Values};

/// Reads `NAME` or `NAME=VALUE`. Both tools give a lone name an empty body.
pub fn definition(text: &str) -> (&str, &str) {
    text.split_once('=').unwrap_or((text, ""))
}

pub fn define(options: &mut impl Configure, value: Value) -> Result<()> {
    let (name, body) = definition(value.text()?);
    options.configure(|compiler| compiler.define(name, body));
    Ok(())
}

/// Reads a version such as `450` or `310es`.
pub fn force_version(options: &mut impl Configure, value: Value) -> Result<()> {
    let version = GlslVersion::parse(value.text()?).map_err(Error::new)?;
    options.configure(|compiler| compiler.force_version(version));
    Ok(())
}

pub fn message_format(value: &Value) -> Result<Format> {
    let forms = [("human", Format::Colored), ("short", Format::Short), ("json", Format::Json)];
    value.choice("human, short or json", &forms)
}

pub fn stage(value: &Value) -> Result<Stage> {
    Stage::from_name(value.text()?).ok_or_else(|| {
        let names: Vec<&str> = Stage::all().map(Stage::extension).collect();
        value.invalid(&format!("one of {}", names.join(", ")))
    })
}

/// The text of a module. Unlike a `String`, it keeps the bytes of the module's strings.
pub fn assembly_text(words: &[u32]) -> Result<Vec<u8>> {
    let module = Module::parse(words, Grammar::builtin()).map_err(Error::new)?;
    disassemble(&module, &DisassembleOptions::default()).map_err(Error::new)
}

pub fn no_hlsl(what: &str) -> Error {
    Error::new(format!("{what} is for HLSL, and spirant compiles only GLSL"))
}

/// Reads a number as glslc does, which is as C does: `0x10`, `020` and `16` are the same.
pub fn c_number(value: &Value) -> Result<u32> {
    value.parse("a number", |text| match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&text[2..], 16).ok(),
        [b'0', ..] => u32::from_str_radix(text, 8).ok(),
        _ => text.parse().ok(),
    })
}

fn optional_number(values: &mut Values<'_>) -> Option<u32> {
    values.optional(|text| text.parse().ok())
}

/// Reads glslc's `[STAGE] BASE`. A `kind` of `None` is one that only HLSL has.
pub fn shift(
    options: &mut impl Configure,
    values: &mut Values<'_>,
    kind: Option<ResourceKind>,
) -> Result<()> {
    let stage = values.optional(Stage::from_name);
    let base = c_number(&values.required()?)?;
    if let Some(kind) = kind {
        let shift = BindingShift::new(kind, base).stage(stage);
        options.configure(|compiler| compiler.shift_bindings(shift));
    }
    Ok(())
}

/// Like [`shift`], for glslang's `[STAGE] BASE`, or `[STAGE] BASE SET [BASE SET]...`.
pub fn shift_by_set(
    options: &mut impl Configure,
    values: &mut Values<'_>,
    kind: Option<ResourceKind>,
) -> Result<()> {
    let stage = values.optional(Stage::from_name);
    let mut next_base = Some(values.required()?.number()?);
    while let Some(base) = next_base {
        let set = optional_number(values);
        if let Some(kind) = kind {
            let shift = BindingShift::new(kind, base).stage(stage).set(set);
            options.configure(|compiler| compiler.shift_bindings(shift));
        }
        next_base = if set.is_some() { optional_number(values) } else { None };
    }
    Ok(())
}

/// Reads `[STAGE] SET`, or `[STAGE] REGISTER SET BINDING...`, which is about HLSL and has no
/// effect.
pub fn resource_sets(options: &mut impl Configure, values: &mut Values<'_>) -> Result<()> {
    let stage = values.optional(Stage::from_name);
    if let Some(set) = optional_number(values) {
        options.configure(|compiler| compiler.default_set(stage, set));
        return Ok(());
    }

    // The triples end at the next flag or input file.
    let is_register = |text: &str| !text.starts_with('-') && !Path::new(text).exists();
    let _register = values.required()?;
    loop {
        let _set = values.required()?.number()?;
        let _binding = values.required()?.number()?;
        if values.optional(|text| is_register(text).then_some(())).is_none() {
            return Ok(());
        }
    }
}
