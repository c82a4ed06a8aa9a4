//! Which lines of the shader each line of an output comes from. A line whose origin is in doubt
//! gets none.

mod bindings;
mod listing;
mod outline;
mod tables;
mod wgsl;

pub use listing::of_listing;
pub use outline::Outline;

use crate::TextView;

/// The first and the last of some lines of the shader.
pub type Lines = [u32; 2];

/// Stands for an output that has no place in the shader.
pub const NOWHERE: Lines = [0, 0];

/// The origin of each line of a text, by the names in it.
pub fn of_text(outline: &Outline, view: TextView, text: &str) -> Vec<Lines> {
    match view {
        TextView::Reflection => tables::link(outline, text),
        TextView::Rust | TextView::C | TextView::Cpp => bindings::link(outline, text),
        TextView::Wgsl => wgsl::link(outline, text),
    }
}

/// The names and numbers in a line.
fn words(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    let parts = line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    parts.filter(|word| !word.is_empty())
}

/// A name without the `_` or `_2` that keeps it apart from another.
fn without_number(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix('_').unwrap_or(name)
}

/// The name of the combined sampler that a texture or a sampler for WebGPU is a half of.
fn without_half(name: &str) -> &str {
    name.strip_suffix("_image").or(name.strip_suffix("_sampler")).unwrap_or(name)
}
