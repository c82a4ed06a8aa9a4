//! What `package/src/index.ts` calls. Options and diagnostics are JSON.

use std::borrow::Cow;

use spirant::Source;
use spirant::glsl::{IncludeKind, IncludeRequest, Includer};
use spirant_script::{self as script, Failure, diagnostics_json};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "
export interface Host {
  include(name: string, isRelative: boolean, from: string, depth: number):
    { name: string; bytes: Uint8Array } | string;
  finish(stage: string, warnings: string): void;
}";

#[wasm_bindgen]
extern "C" {
    /// The JavaScript side of one compilation.
    #[wasm_bindgen(typescript_type = "Host")]
    pub type Host;

    /// A file, or a string with the reason why there is none.
    #[wasm_bindgen(method)]
    fn include(this: &Host, name: &str, is_relative: bool, from: &str, depth: usize) -> File;

    /// Takes what a compilation gives beside its product.
    #[wasm_bindgen(method)]
    fn finish(this: &Host, stage: &str, warnings: &str);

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
            None => Ok(Source::new(file.name(), decode(&file.bytes()))),
        }
    }
}

/// Text comes as UTF-8, which JavaScript encodes faster than wasm-bindgen copies a string.
/// `Source::from_bytes` would add 130 KB of tables to the download.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

/// A bad option is thrown as its message, and bad input as its message and its diagnostics.
fn thrown(failure: Failure) -> JsValue {
    match failure {
        Failure::UnknownOption(message) | Failure::Option(message) => message.into(),
        Failure::Input { message, diagnostics } => vec![message, diagnostics].into(),
    }
}

#[wasm_bindgen]
pub fn compile(source: &[u8], options: &str, mut host: &Host) -> Result<Vec<u32>, JsValue> {
    let shader = script::compile(&decode(source), options, &mut host).map_err(thrown)?;
    host.finish(shader.stage.extension(), &diagnostics_json(&shader.warnings));
    Ok(shader.words)
}

#[wasm_bindgen]
pub fn preprocess(source: &[u8], options: &str, mut host: &Host) -> Result<String, JsValue> {
    let (text, warnings) = script::preprocess(&decode(source), options, &mut host).map_err(thrown)?;
    host.finish("", &diagnostics_json(&warnings));
    Ok(text)
}

#[wasm_bindgen]
pub fn assemble(text: &[u8], options: &str) -> Result<Vec<u32>, JsValue> {
    script::assemble(&decode(text), options).map_err(thrown)
}

#[wasm_bindgen]
pub fn disassemble(module: &[u8], options: &str) -> Result<String, JsValue> {
    script::disassemble(module, options).map_err(thrown)
}

#[wasm_bindgen]
pub fn validate(module: &[u8], options: &str) -> Result<(), JsValue> {
    script::validate(module, options).map_err(thrown)
}

#[wasm_bindgen]
pub fn optimize(module: &[u8], options: &str) -> Result<Vec<u32>, JsValue> {
    script::optimize(module, options).map_err(thrown)
}

/// The modules stand end to end in `bytes`.
#[wasm_bindgen]
pub fn link(mut bytes: &[u8], lengths: &[usize], options: &str) -> Result<Vec<u32>, JsValue> {
    let modules: Vec<&[u8]> =
        lengths.iter().filter_map(|&length| bytes.split_off(..length)).collect();
    script::link(&modules, options).map_err(thrown)
}

#[wasm_bindgen]
pub fn reflect(module: &[u8]) -> Result<String, JsValue> {
    script::reflect(module).map_err(thrown)
}
