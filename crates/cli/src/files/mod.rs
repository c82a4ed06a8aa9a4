//! Reads inputs and writes outputs. The path `-` is standard input or output.

mod input;
mod output;
pub mod streams;

pub use input::{
    holds_module, is_module, read, read_module, read_source, read_up_to_sources, read_usual_module,
    read_words, source,
};
pub use output::{
    Output, Place, is_also_input, print, print_text, write, write_in_pieces, write_together,
};
