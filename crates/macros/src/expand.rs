//! What each macro expands to.

use std::path::{Path, PathBuf};

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use spirant::bindings::{BindingsOptions, HostLanguage, generate};
use spirant::glsl::{Names, Optimization};
use spirant::reflect::Pipeline;
use spirant::{Diagnostics, Shader, Source, TargetEnv};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, Token};

use crate::arguments::{Arguments, Input};

pub fn words(input: TokenStream, root: &Path) -> syn::Result<TokenStream> {
    let arguments = (|input: ParseStream<'_>| Arguments::parse(input, root)).parse2(input)?;
    let extra = arguments.inputs.get(1).map(|input| input.text.span);
    if let Some(span) = extra.or(arguments.bytemuck.as_ref().map(|option| option.span)) {
        return Err(Error::new(span, "only `glsl_module!` takes this"));
    }

    let Build { compiled, effects, .. } = Build::run(arguments, root)?;
    let words = slice(&compiled[0].shader.words)?;
    Ok(quote!({
        #effects
        const WORDS: &[u32] = #words;
        WORDS
    }))
}

pub fn module(input: TokenStream, root: &Path) -> syn::Result<TokenStream> {
    let parse = |input: ParseStream<'_>| {
        // Attributes and a visibility come before `mod`, and are rustc's to check.
        let mut before = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![mod]) {
            before.extend([input.parse::<proc_macro2::TokenTree>()?]);
        }
        input.parse::<Token![mod]>()?;
        let name: Ident = input.parse()?;
        input.parse::<Token![,]>()?;
        Ok((before, name, Arguments::parse(input, root)?))
    };
    let (before, name, arguments) = parse.parse2(input)?;
    let mut build = Build::run(arguments, root)?;
    let bindings = build.bindings(name.span())?;

    let mut stages = TokenStream::new();
    for (position, Compiled { shader, .. }) in build.compiled.iter().enumerate() {
        let stage = shader.stage.extension().to_uppercase();
        let earlier = build.compiled[..position].iter();
        let constant = match earlier.filter(|other| other.shader.stage == shader.stage).count() {
            0 => format_ident!("{stage}"),
            count => format_ident!("{stage}_{}", count + 1),
        };
        let words = slice(&shader.words)?;
        stages.extend(
            quote!(#[doc = "The SPIR-V of a stage."] pub const #constant: &[u32] = #words;),
        );
        if build.compiled.len() == 1 {
            stages.extend(quote!(#[doc = "The SPIR-V."] pub const WORDS: &[u32] = #constant;));
        }
    }

    let effects = build.effects;
    Ok(quote!(#[allow(dead_code)] #before mod #name { #effects #stages #bindings }))
}

/// `&[…]`. The macro itself is not optimized in a debug build, so rustc's lexer makes the tokens.
fn slice(words: &[u32]) -> syn::Result<TokenStream> {
    Ok(format!("&{words:?}").parse()?)
}

struct Compiled {
    source: Source,
    /// What errors call it.
    name: String,
    shader: Shader,
}

struct Build {
    arguments: Arguments,
    compiled: Vec<Compiled>,
    /// Items that give the warnings, and tell Cargo what the build depends on.
    effects: TokenStream,
}

impl Build {
    fn run(mut arguments: Arguments, root: &Path) -> syn::Result<Build> {
        let mut compiled = Vec::new();
        let mut effects = TokenStream::new();
        let mut files: Vec<PathBuf> = Vec::new();

        for (position, Input { text, is_inline }) in arguments.inputs.iter().enumerate() {
            // Inline source has a path too, beside which it looks for includes.
            let name =
                if *is_inline { format!("source {}", position + 1) } else { text.value.clone() };
            let path = root.join(&name);
            let bytes = if *is_inline {
                text.value.clone().into_bytes()
            } else {
                files.push(path.clone());
                std::fs::read(&path).map_err(|error| {
                    Error::new(text.span, format!("cannot read {}: {error}", path.display()))
                })?
            };

            let source = Source::from_bytes(path.to_string_lossy(), &bytes);
            let includer = &mut arguments.includer;
            let shader = arguments.compiler.compile_with(source.clone(), arguments.stage, includer);
            let shader = shader.map_err(|errors| Error::new(text.span, message(&errors)))?;
            if !shader.warnings.reports.is_empty() {
                effects.extend(warning(text.span, &message(&shader.warnings)));
            }
            compiled.push(Compiled { source, name, shader });
        }

        // Cargo watches each file that `include_bytes!` names, and each variable of `env!`.
        let files = files.iter().map(PathBuf::as_path).chain(arguments.includer.files());
        let files = files.map(Path::to_string_lossy);
        let variables = &arguments.variables;
        effects.extend(quote! {
            #(const _: &[u8] = ::core::include_bytes!(#files);)*
            #(const _: &str = ::core::env!(#variables);)*
        });
        Ok(Build { arguments, compiled, effects })
    }

    fn bindings(&mut self, span: Span) -> syn::Result<TokenStream> {
        let Arguments { compiler, includer, drops_names, bytemuck, .. } = &mut self.arguments;
        let is_plain = compiler.get_optimization() == Optimization::None
            && !*drops_names
            && compiler.get_target() != Some(TargetEnv::WEBGPU);
        let plain =
            compiler.clone().optimize(Optimization::None).names(Names::All).for_reflection(true);

        // The optimizer drops names and unused resources, and the types must not depend on that.
        let mut modules = Vec::new();
        for Compiled { source, name, shader } in &self.compiled {
            let reflection = if is_plain {
                spirant::reflect(&shader.words)
            } else {
                let again = plain.compile_with(source.clone(), Some(shader.stage), includer);
                spirant::reflect(&again.map_err(|errors| Error::new(span, message(&errors)))?.words)
            };
            modules.push((name, reflection.map_err(|error| Error::new(span, error))?));
        }

        let pipeline = Pipeline::new(modules).map_err(|error| Error::new(span, error))?;
        let derives = bytemuck.as_ref().is_some_and(|option| option.value);
        let options = BindingsOptions::new(HostLanguage::Rust).bytemuck(derives);
        Ok(generate(&pipeline, &options).map_err(|error| Error::new(span, error))?.parse()?)
    }
}

fn message(diagnostics: &Diagnostics) -> String {
    format!("in the shader\n{diagnostics}")
}

/// A deprecation is the only warning that a macro can give on stable Rust.
fn warning(span: Span, note: &str) -> TokenStream {
    quote_spanned! {span=>
        const _: () = {
            #[deprecated(note = #note)]
            const SHADER_WARNING: () = ();
            SHADER_WARNING
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expansion(
        expand: fn(TokenStream, &Path) -> syn::Result<TokenStream>,
        input: TokenStream,
    ) -> String {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/shaders");
        expand(input, &root).unwrap_or_else(Error::into_compile_error).to_string()
    }

    #[test]
    fn the_shader_its_includes_and_variables_are_watched() {
        let code =
            expansion(words, quote!("tint.frag", define = "GAIN=1.0", include = env!("PATH"),));
        assert_eq!(code.matches("include_bytes").count(), 2);
        assert!(code.contains("tint.glsl") && code.contains("tint.frag"));
        assert!(code.contains("env ! (\"PATH\")") && !code.contains("deprecated"));
    }

    #[test]
    fn messages_go_through_rustc() {
        let cases = [
            (quote!("tint.frag"), "tint.glsl:1:"),
            (quote!(source = "#version 450\nx", stage = "vert"), "source 1:2:"),
            (quote!("none.frag"), "cannot read"),
            (quote!(), "expected the path"),
            (quote!(PATH), "expected a string"),
            (quote!(env!("SPIRANT_NO_SUCH_VARIABLE")), "SPIRANT_NO_SUCH_VARIABLE: "),
            (quote!("a.vert", "a.frag"), "only `glsl_module!`"),
            (quote!("a.vert", "a.frag", stage = "vert"), "for a lone shader"),
            (quote!("tint.frag", stage = "pixel"), "expected a stage"),
            (quote!("tint.frag", debug = "some"), "expected one of"),
            (quote!("tint.frag", speed = "high"), "expected `stage`"),
        ];
        for (input, part) in cases {
            let error = expansion(words, input);
            assert!(error.contains("compile_error") && error.contains(part), "{error}");
        }
        let warning = expansion(words, quote!("tint.frag", define = "GAIN=1.0", define = "WARN"));
        assert!(warning.contains("deprecated"));
    }

    #[test]
    fn stages_that_disagree_are_an_error() {
        let vertex = "#version 450\n#pragma shader_stage(vertex)
            layout(location = 0) out int v; void main() {}";
        let fragment = "#version 450\n#pragma shader_stage(fragment)
            layout(location = 0) in float v; void main() {}";
        let error = expansion(module, quote!(mod a, source = #vertex, source = #fragment));
        assert!(error.contains("source 1 has the output `int v`"), "{error}");
    }
}
