//! What the command lines of glslc and glslang have in common.

use std::path::Path;

use spirant::asm::{DisassembleOptions, disassemble};
use spirant::glsl::{BindingShift, Define, ResourceKind, name_from_path};
use spirant::spirv::{Grammar, Module};
use spirant::{Compiler, Source, Stage};

use crate::error::{Error, Result};
use crate::files;
use crate::flags::{Value, Values};

/// Reads `NAME` or `NAME=VALUE`. Both tools give a lone name an empty body.
pub fn define(compiler: &mut Compiler, value: &Value) -> Result<()> {
    let text = value.text()?;
    let (name, body) = text.split_once('=').unwrap_or((text, ""));
    compiler.options.defines.push(Define { name: name.into(), value: Some(body.into()) });
    Ok(())
}

pub fn stage(value: &Value) -> Result<Stage> {
    Stage::from_name(value.text()?).ok_or_else(|| {
        value.invalid(&format!(
            "one of {}",
            Stage::all().map(Stage::extension).collect::<Vec<_>>().join(", ")
        ))
    })
}

pub fn read_source(path: &Path) -> Result<Source> {
    let name = if files::is_standard_stream(path) {
        files::input_name(path).into()
    } else {
        name_from_path(path)
    };
    Ok(Source::from_bytes(name, &files::read(path)?))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub fn assembly_text(words: &[u32]) -> Result<Vec<u8>> {
    let options = DisassembleOptions::default();
    Module::parse(words, Grammar::builtin())
        .and_then(|module| disassemble(&module, &options))
        .map_err(Error::new)
}

pub fn no_hlsl(what: &str) -> Error {
    Error::new(format!("{what} is for HLSL, and spirant compiles only GLSL"))
}

pub fn number(value: &Value) -> Result<u32> {
    value.parse("a number", |text| text.parse().ok())
}

/// Reads a number as glslc does, which is as C does: `0x10`, `020` and `16` are the same.
pub fn c_number(value: &Value) -> Result<u32> {
    value.parse("a number", |text| match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&text[2..], 16).ok(),
        [b'0', ..] => u32::from_str_radix(text, 8).ok(),
        _ => text.parse().ok(),
    })
}

/// Reads glslc's `[STAGE] BASE`. A `kind` of `None` is HLSL's alone.
pub fn shift(
    compiler: &mut Compiler,
    values: &mut Values<'_>,
    kind: Option<ResourceKind>,
) -> Result<()> {
    let stage = values.optional(Stage::from_name);
    let base = c_number(&values.required()?)?;
    compiler.options.placement.shifts.extend(kind.map(|kind| BindingShift {
        kind,
        stage,
        set: None,
        base,
    }));
    Ok(())
}

/// Reads glslang's `[STAGE] BASE`, or `[STAGE] BASE SET [BASE SET]...`.
pub fn shift_by_set(
    compiler: &mut Compiler,
    values: &mut Values<'_>,
    kind: Option<ResourceKind>,
) -> Result<()> {
    let stage = values.optional(Stage::from_name);
    let mut base = number(&values.required()?)?;
    loop {
        let set = values.optional(|text| text.parse().ok());
        compiler.options.placement.shifts.extend(kind.map(|kind| BindingShift {
            kind,
            stage,
            set,
            base,
        }));
        match set.and_then(|_| values.optional(|text| text.parse().ok())) {
            Some(next) => base = next,
            None => return Ok(()),
        }
    }
}

/// Reads `[STAGE] SET`, or `[STAGE] REGISTER SET BINDING...`, which is about HLSL and has no
/// effect.
pub fn resource_sets(compiler: &mut Compiler, values: &mut Values<'_>) -> Result<()> {
    let stage = values.optional(Stage::from_name);
    if let Some(set) = values.optional(|text| text.parse().ok()) {
        compiler.options.placement.default_sets.push((stage, set));
        return Ok(());
    }
    let mut register = Some(values.required().map(drop)?);
    while register.is_some() {
        number(&values.required()?).and_then(|_| number(&values.required()?))?;
        register = values
            .optional(|text| (!text.starts_with('-') && !Path::new(text).exists()).then_some(()));
    }
    Ok(())
}
