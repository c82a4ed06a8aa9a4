//! The shaders and options of one use of a macro.

use std::path::Path;

use spirant::glsl::{DebugInfo, Names, Optimization};
use spirant::{Compiler, FileIncluder, Stage, TargetEnv};
use syn::parse::ParseStream;
use syn::{Error, Ident, LitBool, Token};

use crate::text::Text;

const LEVELS: [(&str, Optimization); 3] = [
    ("none", Optimization::None),
    ("performance", Optimization::Performance),
    ("size", Optimization::Size),
];
const DEBUG: [(&str, DebugInfo); 4] = [
    ("none", DebugInfo::None),
    ("lines", DebugInfo::Lines),
    ("variables", DebugInfo::Variables),
    ("variables-and-source", DebugInfo::VariablesAndSource),
];
const NAMES: [(&str, Names); 3] =
    [("all", Names::All), ("interface", Names::Interface), ("none", Names::None)];

/// A shader's path, or its source.
pub struct Input {
    pub text: Text,
    pub is_inline: bool,
}

#[derive(Default)]
pub struct Arguments {
    /// There is at least one.
    pub inputs: Vec<Input>,
    pub stage: Option<Stage>,
    pub compiler: Compiler,
    pub includer: FileIncluder,
    /// Whether `names` takes away some that the compiler generates.
    pub drops_names: bool,
    pub bytemuck: Option<LitBool>,
    /// The environment variables that have been read.
    pub variables: Vec<String>,
}

impl Arguments {
    pub fn parse(input: ParseStream<'_>, root: &Path) -> syn::Result<Self> {
        let mut arguments = Self::default();
        while !input.is_empty() {
            if input.peek(Ident) && input.peek2(Token![=]) {
                arguments = arguments.with_option(input, root)?;
            } else {
                let text = Text::parse(input, &mut arguments.variables)?;
                arguments.inputs.push(Input { text, is_inline: false });
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }

        match &arguments.inputs[..] {
            [] => Err(input.error("expected the path of a shader, or `source = \"…\"`")),
            [_, second, ..] if arguments.stage.is_some() => {
                let message = "`stage` is for a lone shader; use `#pragma shader_stage` in each";
                Err(Error::new(second.text.span, message))
            }
            _ => Ok(arguments),
        }
    }

    fn with_option(mut self, input: ParseStream<'_>, root: &Path) -> syn::Result<Self> {
        let name: Ident = input.parse()?;
        input.parse::<Token![=]>()?;
        if name == "bytemuck" {
            self.bytemuck = Some(input.parse()?);
            return Ok(self);
        }

        let text = Text::parse(input, &mut self.variables)?;
        match name.to_string().as_str() {
            "source" => self.inputs.push(Input { text, is_inline: true }),
            "stage" => {
                let stage = Stage::from_name(&text.value);
                self.stage = Some(stage.ok_or_else(|| text.expected("a stage such as \"frag\""))?);
            }
            "target" => {
                let target = TargetEnv::parse(&text.value)
                    .filter(|target| target.is_vulkan() || target.is_opengl() || target.is_webgpu())
                    .ok_or_else(|| text.expected("a target such as \"vulkan1.2\""))?;
                self.compiler = self.compiler.target(target);
            }
            "optimize" => self.compiler = self.compiler.optimize(text.choice(&LEVELS)?),
            "debug" => self.compiler = self.compiler.debug_info(text.choice(&DEBUG)?),
            "names" => {
                let names = text.choice(&NAMES)?;
                self.drops_names = names != Names::All;
                self.compiler = self.compiler.names(names);
            }
            "define" => {
                let (name, body) = text.value.split_once('=').unwrap_or((&text.value, ""));
                self.compiler = self.compiler.define(name, body);
            }
            "include" => self.includer = self.includer.search(root.join(text.value)),
            _ => {
                let message = "expected `stage`, `target`, `optimize`, `debug`, `names`, \
                    `define`, `include` or `source`";
                return Err(Error::new(name.span(), message));
            }
        }
        Ok(self)
    }
}
