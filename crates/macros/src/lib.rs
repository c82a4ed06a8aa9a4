//! [`include_glsl!`], which compiles a GLSL shader to SPIR-V while Rust is compiled.

#![deny(missing_docs)]

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use spirant::glsl::{Optimization, Report};
use spirant::{Compiler, Diagnostics, FileIncluder, Shader, Source, Stage, TargetEnv};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, LitStr, Token};

/// Compiles a shader, and gives its module as a `&'static [u32]`.
///
/// Paths start at the folder of `Cargo.toml`. The shader's errors and warnings are rustc's, and a
/// change to the shader or to a file that it includes rebuilds the crate.
///
/// ```
/// use spirant_macros::include_glsl;
///
/// const SHADER: &[u32] = include_glsl!("tests/it/shaders/tint.frag", define = "GAIN=2.0");
/// assert_eq!(SHADER[0], 0x0723_0203);
/// ```
///
/// | Option | Value | Default |
/// | --- | --- | --- |
/// | `stage` | `"frag"`, `"compute"` and so on | `#pragma shader_stage`, or else the extension |
/// | `target` | `"vulkan1.0"` to `"vulkan1.4"`, or `"opengl4.5"` | `"vulkan1.0"` |
/// | `optimize` | `"none"`, `"performance"` or `"size"` | `"none"` |
/// | `define` | `"NAME"` or `"NAME=VALUE"`, any number of times | |
/// | `include` | A folder to search, any number of times | |
#[proc_macro]
pub fn include_glsl(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    // `include_bytes!` would take a relative path from the calling file, so the root is absolute.
    let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
    expand(input.into(), &std::path::absolute(&root).unwrap_or(root)).into()
}

fn expand(input: TokenStream, root: &Path) -> TokenStream {
    let call = (|input: ParseStream<'_>| Call::parse(input, root)).parse2(input);
    call.map_or_else(Error::into_compile_error, |call| call.expand(root))
}

/// The arguments of one use of the macro.
struct Call {
    path: LitStr,
    stage: Option<Stage>,
    compiler: Compiler,
    includer: FileIncluder,
}

impl Call {
    fn parse(input: ParseStream<'_>, root: &Path) -> syn::Result<Self> {
        let mut call = Self {
            path: input.parse()?,
            stage: None,
            compiler: Compiler::new(),
            includer: FileIncluder::new(),
        };

        // Each option follows a comma, and one more comma may end the list.
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let name: Ident = input.parse()?;
            let _: Token![=] = input.parse()?;
            call = call.with_option(&name, &input.parse()?, root)?;
        }
        Ok(call)
    }

    fn with_option(mut self, name: &Ident, value: &LitStr, root: &Path) -> syn::Result<Self> {
        let text = value.value();
        let expected = |what: &str| Error::new(value.span(), format!("expected {what}"));

        match name.to_string().as_str() {
            "stage" => {
                let stage = Stage::from_name(&text);
                self.stage = Some(stage.ok_or_else(|| expected("a stage such as \"frag\""))?);
            }
            "target" => {
                let target = TargetEnv::parse(&text)
                    .filter(|target| target.is_vulkan() || target.is_opengl())
                    .ok_or_else(|| expected("a target such as \"vulkan1.2\""))?;
                self.compiler = self.compiler.target(target);
            }
            "optimize" => {
                let optimization = match text.as_str() {
                    "none" => Optimization::None,
                    "performance" => Optimization::Performance,
                    "size" => Optimization::Size,
                    _ => return Err(expected("\"none\", \"performance\" or \"size\"")),
                };
                self.compiler = self.compiler.optimize(optimization);
            }
            "define" => {
                let (name, body) = text.split_once('=').unwrap_or((&text, ""));
                self.compiler = self.compiler.define(name, body);
            }
            "include" => self.includer = self.includer.search(root.join(text)),
            _ => {
                let message = "expected `stage`, `target`, `optimize`, `define` or `include`";
                return Err(Error::new(name.span(), message));
            }
        }
        Ok(self)
    }

    fn compile(&mut self, path: &Path) -> Result<Shader, Diagnostics> {
        let name = path.to_string_lossy();
        let bytes = std::fs::read(path)
            .map_err(|error| Report::error(format!("cannot read {name}: {error}")))?;
        self.compiler.compile_with(Source::from_bytes(name, &bytes), self.stage, &mut self.includer)
    }

    fn expand(mut self, root: &Path) -> TokenStream {
        let path = root.join(self.path.value());
        let span = self.path.span();
        let text = |diagnostics: Diagnostics| format!("in the shader\n{diagnostics}");
        let Shader { words, warnings, .. } = match self.compile(&path) {
            Ok(shader) => shader,
            Err(errors) => return Error::new(span, text(errors)).into_compile_error(),
        };

        // A deprecation is the only warning that a macro can give on stable Rust.
        let warning = (!warnings.reports.is_empty()).then(|| {
            let note = text(warnings);
            quote_spanned! {span=>
                #[deprecated(note = #note)]
                const SHADER_WARNING: () = ();
                let () = SHADER_WARNING;
            }
        });

        // Cargo watches each file that `include_bytes!` names.
        let files =
            self.includer.files().into_iter().chain([path.as_path()]).map(Path::to_string_lossy);
        quote!({
            #(const _: &[u8] = ::core::include_bytes!(#files);)*
            #warning
            const WORDS: &[u32] = &[#(#words),*];
            WORDS
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expansion(input: TokenStream) -> String {
        expand(input, &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/shaders")).to_string()
    }

    #[test]
    fn the_shader_and_its_includes_are_watched() {
        let code = expansion(quote!("tint.frag", define = "GAIN=1.0",));
        assert_eq!(code.matches("include_bytes").count(), 2);
        assert!(code.contains("tint.glsl") && code.contains("tint.frag"));
        assert!(!code.contains("deprecated"));
    }

    #[test]
    fn messages_go_through_rustc() {
        let error = expansion(quote!("tint.frag"));
        assert!(error.contains("compile_error") && error.contains("tint.glsl:1:"), "{error}");
        let warning = expansion(quote!("tint.frag", define = "GAIN=1.0", define = "WARN"));
        assert!(warning.contains("deprecated"));

        assert!(expansion(quote!("none.frag")).contains("cannot read"));
        assert!(expansion(quote!("tint.frag", stage = "pixel")).contains("expected a stage"));
        assert!(expansion(quote!("tint.frag", speed = "high")).contains("expected `stage`"));
    }
}
