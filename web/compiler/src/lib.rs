//! The half of the npm package that a first compilation needs. `tools` has the other. Options,
//! diagnostics and what is thrown are JSON.

use spirant::glsl::{IncludeKind, IncludeRequest, Includer};
use spirant::{Diagnostics, Source};
use spirant_script::{self as script, diagnostics_json, utf8_text};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "
export interface Host {
  include(name: string, isRelative: boolean, from: string, depth: number):
    { name: string; bytes: Uint8Array } | string;
  describe(stage: string, needsOptimizer: boolean): void;
  warn(warnings: string): void;
}";

#[wasm_bindgen]
extern "C" {
    /// The JavaScript side of one compilation.
    #[wasm_bindgen(typescript_type = "Host")]
    pub type Host;

    /// A file, or a string with the reason why there is none.
    #[wasm_bindgen(method)]
    fn include(this: &Host, name: &str, is_relative: bool, from: &str, depth: usize) -> File;

    #[wasm_bindgen(method)]
    fn describe(this: &Host, stage: &str, needs_optimizer: bool);

    #[wasm_bindgen(method)]
    fn warn(this: &Host, warnings: &str);

    type File;

    #[wasm_bindgen(method, getter)]
    fn name(this: &File) -> String;

    #[wasm_bindgen(method, getter)]
    fn bytes(this: &File) -> Vec<u8>;
}

impl Includer for &Host {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Source, String> {
        let is_relative = request.kind == IncludeKind::Relative;
        let file = Host::include(self, request.name, is_relative, request.from, request.depth);
        match file.as_string() {
            Some(reason) => Err(reason),
            None => Ok(Source::new(file.name(), utf8_text(&file.bytes()))),
        }
    }
}

/// Compiles as far as the optimizer.
#[wasm_bindgen]
pub fn generate(source: &[u8], options: &str, mut host: &Host) -> Result<Vec<u32>, String> {
    let (shader, needs_optimizer) = script::generate(&utf8_text(source), options, &mut host)?;
    host.describe(shader.stage.extension(), needs_optimizer);
    warn(host, &shader.warnings);
    Ok(shader.words)
}

#[wasm_bindgen]
pub fn preprocess(source: &[u8], options: &str, mut host: &Host) -> Result<String, String> {
    let (text, warnings) = script::preprocess(&utf8_text(source), options, &mut host)?;
    warn(host, &warnings);
    Ok(text)
}

fn warn(host: &Host, warnings: &Diagnostics) {
    if !warnings.reports.is_empty() {
        host.warn(&diagnostics_json(warnings));
    }
}

#[wasm_bindgen]
pub fn disassemble(module: &[u8], options: &str) -> Result<String, String> {
    Ok(script::disassemble(module, options)?)
}

#[wasm_bindgen]
pub fn validate(module: &[u8], options: &str) -> Result<(), String> {
    Ok(script::validate(module, options)?)
}
