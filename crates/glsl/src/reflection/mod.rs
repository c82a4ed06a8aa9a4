//! What OpenGL's queries would say of a linked program, in the text of glslang's `-q`.

mod active;
mod codes;
mod listing;

pub use listing::reflect;

/// What the listing holds beyond its default.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReflectionOptions {
    /// Every member of an active block.
    pub all_members: bool,
    /// Storage blocks and their members in lists of their own.
    pub separate_buffers: bool,
    /// `[0]` after the name of an array.
    pub array_suffix: bool,
    /// The inputs of the first stage and the outputs of the last, whatever those stages are.
    pub any_stages: bool,
    /// The members of input and output blocks in place of the blocks.
    pub unwrap_blocks: bool,
    /// The inputs and outputs that nothing uses.
    pub all_inputs_and_outputs: bool,
    /// Every uniform block whose layout is `shared` or `std140`, with all its members.
    pub fixed_uniform_blocks: bool,
    /// The same for storage blocks.
    pub fixed_storage_blocks: bool,
}

impl ReflectionOptions {
    spirant_spirv::setters! {
        all_members: bool,
        separate_buffers: bool,
        array_suffix: bool,
        any_stages: bool,
        unwrap_blocks: bool,
        all_inputs_and_outputs: bool,
        fixed_uniform_blocks: bool,
        fixed_storage_blocks: bool,
    }
}
