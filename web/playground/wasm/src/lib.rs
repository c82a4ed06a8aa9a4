//! What the playground needs beside the npm package: an editor's answers, the text of reflection
//! and bindings, and which lines of an output belong to which lines of the shader.
//!
//! This file is the border to JavaScript. An offset counts UTF-16 units, and lines count from 1.

mod document;
mod links;
mod reports;
mod shapes;
#[cfg(test)]
mod tests;
mod text;

use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use document::Document;
use shapes::*;

/// The one shader that the page shows.
#[wasm_bindgen]
#[derive(Default)]
pub struct Editor(Document);

#[wasm_bindgen]
impl Editor {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Editor {
        Editor::default()
    }

    /// Sets the shader that the other calls are about.
    pub fn open(&mut self, source: String, stage: &str, target: &str) -> Result<(), JsError> {
        self.0.open(source, stage, target).map_err(|message| JsError::new(&message))
    }

    pub fn check(&mut self) -> Result<Ts<Checked>, JsError> {
        Ok(self.0.check().into_ts()?)
    }

    pub fn hover(&mut self, offset: usize) -> Result<Option<Ts<Hover>>, JsError> {
        Ok(self.0.hover(offset).map(|hover| hover.into_ts()).transpose()?)
    }

    pub fn complete(&mut self, offset: usize) -> Result<Ts<Completions>, JsError> {
        Ok(self.0.complete(offset).into_ts()?)
    }

    /// For each line of a module's listing, the first and the last line of the shader that it
    /// comes from, or two zeros. `debug` is the same shader compiled with lines and names.
    #[wasm_bindgen(js_name = linkListing)]
    pub fn link_listing(&mut self, listing: &str, words: &[u32], debug: &[u32]) -> Vec<u32> {
        links::of_listing(&self.0.outline(), listing, words, debug).into_flattened()
    }

    /// The same for the text of another view.
    #[wasm_bindgen(js_name = linkText)]
    pub fn link_text(&mut self, view: Ts<TextView>, text: &str) -> Result<Vec<u32>, JsError> {
        Ok(links::of_text(&self.0.outline(), view.to_rust()?, text).into_flattened())
    }
}

/// What `spirant reflect` or `spirant bindings` prints for a module.
#[wasm_bindgen]
pub fn report(view: Ts<TextView>, words: &[u32]) -> Result<String, JsError> {
    reports::write(view.to_rust()?, words).map_err(|error| JsError::new(&error.to_string()))
}
