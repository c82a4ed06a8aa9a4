//! The half of the npm package that a first compilation can do without. `compiler` has the other.

use spirant_script::{self as script, utf8_text};
use wasm_bindgen::prelude::wasm_bindgen;

/// Runs the optimizer on what `generate` of the other half gave.
#[wasm_bindgen]
pub fn finish(module: &[u8], options: &str) -> Result<Vec<u32>, String> {
    Ok(script::finish(module, options)?)
}

#[wasm_bindgen]
pub fn assemble(text: &[u8], options: &str) -> Result<Vec<u32>, String> {
    Ok(script::assemble(&utf8_text(text), options)?)
}

#[wasm_bindgen]
pub fn optimize(module: &[u8], options: &str) -> Result<Vec<u32>, String> {
    Ok(script::optimize(module, options)?)
}

/// The modules stand end to end in `bytes`.
#[wasm_bindgen]
pub fn link(mut bytes: &[u8], lengths: &[usize], options: &str) -> Result<Vec<u32>, String> {
    let modules: Vec<&[u8]> =
        lengths.iter().filter_map(|&length| bytes.split_off(..length)).collect();
    Ok(script::link(&modules, options)?)
}

#[wasm_bindgen]
pub fn reflect(module: &[u8]) -> Result<String, String> {
    Ok(script::reflect(module)?)
}
