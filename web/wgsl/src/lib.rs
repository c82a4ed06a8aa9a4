//! What `package/src/wgsl.ts` calls.

use spirant::spirv::words_from_bytes;
use wasm_bindgen::prelude::wasm_bindgen;

/// The WGSL of a module. What is thrown is the message.
#[wasm_bindgen]
pub fn translate(module: &[u8]) -> Result<String, String> {
    let words = words_from_bytes(module).map_err(|error| error.to_string())?;
    spirant::wgsl::translate(&words).map_err(|error| error.to_string())
}
