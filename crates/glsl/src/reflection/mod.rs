//! What OpenGL's queries would say of a linked program.

mod codes;
mod listing;
mod members;
mod resources;

pub use listing::reflect;
pub use resources::{ActiveResource, ActiveResources, ResourceList};
use rustc_hash::FxHashMap;

/// A type can stand for more variables than could ever be listed.
const MAX_VISITS: usize = 1 << 20;

/// What the listing holds beyond its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// `s.a` for an access to `s[2].a` in a block, with the offset of `s[0].a`. This is the default
    /// of glslang's library.
    pub drop_indices: bool,
    /// Only the first element of each array that is a direct member of a storage block.
    pub first_elements_of_buffers: bool,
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
        drop_indices: bool,
        first_elements_of_buffers: bool,
    }
}

/// The lists while they are being filled.
#[derive(Default)]
struct Lists {
    options: ReflectionOptions,
    found: ActiveResources,
    positions: FxHashMap<(ResourceList, String), usize>,
    /// The position of each block that the stage at hand has used.
    blocks: FxHashMap<crate::ir::VarId, Option<usize>>,
    visits: usize,
}

impl Lists {
    /// Adds an entry, or widens the one of that name, and gives its position.
    fn add(&mut self, list: ResourceList, entry: ActiveResource) -> usize {
        self.visits += 1;
        let entries = &mut self.found.lists[list as usize];
        let position = *self.positions.entry((list, entry.name.clone())).or_insert(entries.len());
        match entries.get_mut(position) {
            Some(known) => {
                // Zero is for an array that has no size, whatever elements are used.
                let has_size = known.size != 0 && entry.size != 0;
                known.size = if has_size { known.size.max(entry.size) } else { 0 };
                known.stages |= entry.stages;
            }
            None => entries.push(entry),
        }
        position
    }
}
