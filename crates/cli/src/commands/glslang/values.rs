//! Reads the values of glslang's flags.

use spirant::glsl::Backing;
use spirant::spirv::Client;
use spirant::{Compiler, TargetEnv};

use super::arguments::Arguments;
use crate::error::{Error, Result};
use crate::flags::{Configure, Value, Values};
use crate::glsl_flags::{self, no_hlsl};

/// Hands a value that may be any text to a method of the compiler.
pub fn text(
    args: &mut Arguments,
    value: &Value,
    set: fn(Compiler, &str) -> Compiler,
) -> Result<()> {
    let text = value.text()?;
    args.configure(|compiler| set(compiler, text));
    Ok(())
}

pub fn stage(args: &mut Arguments, value: Value) -> Result<()> {
    args.stage = Some(glsl_flags::stage(&value)?);
    Ok(())
}

pub fn define(args: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    // To glslang, `-D` alone says that the input is HLSL.
    if values.flag == "-D" && values.attached.is_none() {
        args.refusal = Some(no_hlsl("`-D` without a name"));
        return Ok(());
    }
    glsl_flags::define(args, values.required()?)
}

/// The flag gives either the API or the version of SPIR-V, and may be repeated to give both.
pub fn target_env(args: &mut Arguments, value: Value) -> Result<()> {
    let read = |name: &str| match name {
        "opengl" => Some(TargetEnv::OPENGL_4_5),
        name if name.starts_with("vulkan") => TargetEnv::parse(name),
        name => TargetEnv::parse(&format!("spv{}", name.strip_prefix("spirv")?)),
    };
    let target = value.parse("vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6", read)?;
    match target.client {
        Client::Universal => args.spirv_version = Some(target.version),
        _ => args.target = Some(target),
    }
    Ok(())
}

pub fn client(args: &mut Arguments, value: Value) -> Result<()> {
    let clients = [("vulkan100", TargetEnv::VULKAN_1_0), ("opengl100", TargetEnv::OPENGL_4_5)];
    args.set_api(value.choice("vulkan100 or opengl100", &clients)?);
    Ok(())
}

pub fn variable_name(args: &mut Arguments, value: Value) -> Result<()> {
    let read = |name: &str| {
        let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_identifier.then(|| name.into())
    };
    args.variable_name = Some(value.parse("an identifier of C", read)?);
    Ok(())
}

pub fn uniform_base(args: &mut Arguments, value: Value) -> Result<()> {
    let location = value.number()?;
    args.configure(|compiler| compiler.uniform_base(location));
    Ok(())
}

pub fn uniform_location(args: &mut Arguments, value: Value) -> Result<()> {
    let (name, location) = value.parse("NAME:LOCATION", |text| {
        let (name, location) = text.split_once(':')?;
        Some((name.to_owned(), location.parse().ok()?))
    })?;
    args.configure(|compiler| compiler.uniform_location(name, location));
    Ok(())
}

pub fn uniform_block(args: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    let name = values.required()?.text()?.to_owned();
    let set = values.required()?.number()?;
    let binding = values.required()?.number()?;
    args.configure(|compiler| compiler.uniform_block(name, set, binding));
    Ok(())
}

pub fn counter_blocks(args: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    let prefix = values.required()?.text()?.to_owned();
    let set = values.required()?.number()?;
    args.configure(|compiler| compiler.counter_blocks(prefix, set));
    Ok(())
}

pub fn block_backing(args: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    let backings = [
        ("uniform", Backing::Uniform),
        ("buffer", Backing::Buffer),
        ("push_constant", Backing::PushConstant),
    ];
    let block = values.required()?.text()?.to_owned();
    let backing = values.required()?.choice("uniform, buffer or push_constant", &backings)?;
    args.configure(|compiler| compiler.block_backing(block, backing));
    Ok(())
}

pub fn refuse_dump(args: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    let message =
        format!("`{}` prints the insides of glslang, which spirant does not have", values.flag);
    args.refusal = Some(Error::new(message));
    Ok(())
}

pub fn refuse_hlsl_flag(args: &mut Arguments, values: &mut Values<'_>) -> Result<()> {
    args.refusal = Some(no_hlsl(&format!("`{}`", values.flag)));
    Ok(())
}
