//! The lists of a program's active resources, as data and as text.

use std::fmt;

use crate::ResourceKind;

/// The active variables and blocks of a linked program. It displays as glslang's `-q` prints it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ActiveResources {
    /// Indexed by [`ResourceList`].
    pub(super) lists: [Vec<ActiveResource>; 6],
    /// The size of a workgroup, if the program has a compute stage.
    pub local_size: Option<[u32; 3]>,
    /// That stage's `shading_rate_xQCOM` and the like, or zeros.
    pub tile_shading_rate: [u32; 3],
}

/// One of OpenGL's program interfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceList {
    /// Plain uniforms, and the members of blocks.
    Uniforms,
    /// Uniform blocks, and storage blocks unless those are listed apart.
    UniformBlocks,
    /// The members of storage blocks that are listed apart.
    BufferVariables,
    /// Those blocks.
    BufferBlocks,
    /// The inputs of the first stage.
    Inputs,
    /// The outputs of the last stage.
    Outputs,
}

impl ResourceList {
    /// Every list, in order.
    pub const ALL: [Self; 6] = [
        Self::Uniforms,
        Self::UniformBlocks,
        Self::BufferVariables,
        Self::BufferBlocks,
        Self::Inputs,
        Self::Outputs,
    ];

    fn title(self) -> &'static str {
        match self {
            Self::Uniforms => "Uniform",
            Self::UniformBlocks => "Uniform block",
            Self::BufferVariables => "Buffer variable",
            Self::BufferBlocks => "Buffer block",
            Self::Inputs => "Pipeline input",
            Self::Outputs => "Pipeline output",
        }
    }
}

/// A variable, a member or a block.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ActiveResource {
    /// Such as `Lights.spots[2].color`.
    pub name: String,
    /// Its offset in its block.
    pub offset: Option<u64>,
    /// OpenGL's number for the type, such as `GL_FLOAT_VEC2`. It is all ones for a block.
    pub gl_type: u32,
    /// The bytes of a block, or the elements of an array up to the last that is used.
    pub size: u64,
    /// The position of its block in the list of blocks.
    pub block: Option<usize>,
    /// The stages that use it, each as the bit of its place in [`Stage`](spirant_syntax::Stage).
    pub stages: u32,
    /// How many variables a block holds.
    pub members: u64,
    /// The stride of an array.
    pub stride: u64,
    /// The stride of the outermost array that it is in.
    pub top_stride: u64,
    /// For a member of a block, the length of the block's own member that it is in. That is 1 for
    /// what is no array, and 0 for an array without a size.
    pub top_size: Option<u32>,
    /// A member of a block has none.
    pub binding: Option<u32>,
    /// Its descriptor set.
    pub set: Option<u32>,
    /// Its location.
    pub location: Option<u32>,
    /// What is bound to it.
    pub kind: Option<ResourceKind>,
    /// Whether it is `readonly`.
    pub is_read_only: bool,
    /// Whether it is `writeonly`.
    pub is_write_only: bool,
    /// Whether it is the block of push constants.
    pub is_push_constant: bool,
}

impl ActiveResources {
    /// The entries of a list, in the order of their first use.
    pub fn list(&self, list: ResourceList) -> &[ActiveResource] {
        &self.lists[list as usize]
    }
}

impl fmt::Display for ActiveResources {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for list in ResourceList::ALL {
            writeln!(out, "{} reflection:", list.title())?;
            for entry in self.list(list) {
                writeln!(out, "{entry}")?;
            }
            writeln!(out)?;
        }

        let Some(local_size) = self.local_size.filter(|&sizes| sizes != [1; 3]) else {
            return Ok(());
        };
        for (size, axis) in local_size.into_iter().zip(["X", "Y", "Z"]) {
            if size > 1 {
                writeln!(out, "Local size {axis}: {size}")?;
            }
        }
        writeln!(out)
    }
}

impl fmt::Display for ActiveResource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, gl_type, size, stages, .. } = self;
        let or_minus_one = |number: Option<u64>| number.map_or(-1, i128::from);
        let offset = or_minus_one(self.offset);
        let index = or_minus_one(self.block.map(|index| index as u64));
        let binding = or_minus_one(self.binding.map(u64::from));
        write!(out, "{name}: offset {offset}, type {gl_type:x}, size {size}, index {index}, ")?;
        write!(out, "binding {binding}, stages {stages}")?;

        let optional = [
            ("numMembers", self.members),
            ("arrayStride", self.stride),
            ("topLevelArrayStride", self.top_stride),
        ];
        for (label, value) in optional {
            if value != 0 {
                write!(out, ", {label} {value}")?;
            }
        }
        Ok(())
    }
}
