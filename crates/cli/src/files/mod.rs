//! Reads inputs and writes outputs. The path `-` is standard input or output.

mod input;
mod output;
mod plain_file;
pub mod streams;

pub use input::{
    holds_module, is_module, read, read_module, read_source, read_text, read_up_to_sources,
    read_usual_module, read_words, source, without_byte_order_mark,
};
pub use output::{
    Output, is_also_input, print, print_text, write, write_in_pieces, write_or_renew,
    write_together,
};
pub use plain_file::Place;
