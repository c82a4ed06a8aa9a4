//! Runs the `spirant` executable as a user does. Each command has a module.

mod assembly;
mod bindings;
mod check;
mod compile;
mod debug_info;
mod dispatch;
mod files;
mod format;
mod glsl_options;
mod glslang;
mod grammar;
mod inspect;
mod lsp;
mod manual;
mod old_flags;
mod optimize;
mod optimized_shaders;
mod outputs;
mod reduce;
mod reflect;
mod sandbox;
mod shaders;
mod shims;
#[cfg(target_os = "linux")]
mod start_up;
mod validate;
mod watch;
mod webgpu;
#[cfg(windows)]
mod windows;
