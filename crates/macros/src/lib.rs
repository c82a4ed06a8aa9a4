//! Macros that compile GLSL to SPIR-V while Rust is compiled. [`include_glsl!`] gives the words of
//! a module, and [`glsl_module!`] also the host's types for it.

#![deny(missing_docs)]

mod arguments;
mod expand;
mod text;

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;

/// Compiles a shader, and gives its module as a `&'static [u32]`.
///
/// Paths start at the folder of `Cargo.toml`. The shader's errors and warnings are rustc's, and a
/// change to the shader or to a file that it includes rebuilds the crate.
///
/// ```
/// use spirant_macros::include_glsl;
///
/// const FILE: &[u32] = include_glsl!("tests/it/shaders/tint.frag", define = "GAIN=2.0");
/// const INLINE: &[u32] = include_glsl!(source = "#version 450\nvoid main() {}", stage = "vert");
/// assert_eq!([FILE[0], INLINE[0]], [0x0723_0203; 2]);
/// ```
///
/// A path, and the value of an option, is a string or a `concat!` or `env!` of some.
///
/// | Option | Value | Default |
/// | --- | --- | --- |
/// | `source` | The shader itself, in place of a path | |
/// | `stage` | `"frag"`, `"compute"` and so on | `#pragma shader_stage`, or else the extension |
/// | `target` | `"vulkan1.0"` to `"vulkan1.4"`, `"opengl4.5"` or `"webgpu"` | `"vulkan1.0"` |
/// | `optimize` | `"none"`, `"performance"` or `"size"` | `"none"` |
/// | `debug` | `"none"`, `"lines"`, `"variables"` or `"variables-and-source"` | `"none"` |
/// | `names` | `"all"`, `"interface"` or `"none"` | All, unless optimized without `debug` |
/// | `define` | `"NAME"` or `"NAME=VALUE"`, any number of times | |
/// | `include` | A folder to search, any number of times | |
#[proc_macro]
pub fn include_glsl(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    run(expand::words, input)
}

/// Compiles the stages of a pipeline, and declares a module with their words and the host's types.
///
/// ```
/// spirant_macros::glsl_module!(
///     mod fade,
///     source = "#version 450
///         layout(binding = 2) uniform Fade { float amount; vec3 colour; };
///         layout(location = 0) out vec4 result;
///         void main() { result = vec4(colour, amount); }",
///     stage = "frag",
///     optimize = "size",
/// );
///
/// let fade = fade::Fade { amount: 0.5, colour: [1.0; 3], ..Default::default() };
/// assert_eq!((size_of_val(&fade), fade::FADE_BINDING), (32, 2));
/// assert_eq!(fade::WORDS, fade::FRAG);
/// ```
///
/// It takes any number of paths and sources, the options of [`include_glsl!`], and
/// `bytemuck = true`, which derives `Pod` and `Zeroable`. Stages that disagree are an error.
///
/// The words of each stage have its name, such as `VERT`, and those of a lone stage are also
/// `WORDS`. The rest is what `spirant bindings` writes for the unoptimized stages, so the types are
/// the same at every level.
#[proc_macro]
pub fn glsl_module(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    run(expand::module, input)
}

fn run(
    expand: fn(TokenStream, &Path) -> syn::Result<TokenStream>,
    input: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    // `include_bytes!` would take a relative path from the calling file, so the root is absolute.
    let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
    let root = std::path::absolute(&root).unwrap_or(root);
    expand(input.into(), &root).unwrap_or_else(syn::Error::into_compile_error).into()
}
