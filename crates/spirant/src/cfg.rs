//! The control flow of a module in Graphviz's language.
//!
//! ```
//! use spirant::cfg::{GraphOptions, graphviz};
//! use spirant::spirv::{Grammar, Module};
//!
//! let shader = spirant::Compiler::new().compile("a.vert", "#version 450\nvoid main() {}")?;
//! let module = Module::parse(shader.words, Grammar::builtin())?;
//! let graph = graphviz(&module, &GraphOptions::default().code(true))?;
//! assert!(graph.contains("Fn main entry") && graph.contains("OpReturn"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_inspect::cfg::{GraphOptions, graphviz};
