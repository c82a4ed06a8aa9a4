//! Runs the `spirant` executable as a user does. Each command has a module.

mod assembly;
mod compile;
mod dispatch;
mod files;
mod glsl_options;
mod glslang;
mod grammar;
mod optimize;
mod optimized_shaders;
mod reflect;
mod sandbox;
mod shaders;
mod shims;
mod validate;
