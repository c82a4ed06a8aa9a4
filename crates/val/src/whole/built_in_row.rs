//! The shape of a row in the table of built-ins.

use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Row {
    /// The stages in which it is an input.
    pub inputs: Stages,
    /// The stages in which it is an output.
    pub outputs: Stages,
    pub want: Want,
    /// Whether a variable may be an array of it, with an element for each vertex or primitive.
    pub may_be_arrayed: bool,
    pub may_be_member: bool,
    pub vuids: Vuids,
    pub mesh: Option<Mesh>,
}

/// The numbers of the VUIDs that are reported. The number 0 stands for none.
#[derive(Clone, Copy)]
pub struct Vuids {
    /// For a stage that never has it.
    pub stage: u16,
    /// For a storage class that it never has.
    pub class: u16,
    /// For an input or an output in the wrong stage.
    pub input: u16,
    pub output: u16,
    pub ty: u16,
}

/// The rules for an output that a mesh shader has for each primitive.
#[derive(Clone, Copy)]
pub struct Mesh {
    /// The kind of primitive that it needs, for indices.
    pub topology: Option<ExecutionMode>,
    /// For the topology, or else for the decoration `PerPrimitiveEXT`.
    pub declared: u16,
    pub ty: u16,
    /// For the length of an array of it, and of an array of blocks with it.
    pub lengths: [u16; 2],
}

/// A row with the numbers of all its [`Vuids`].
pub const fn both(
    inputs: Stages,
    outputs: Stages,
    want: Want,
    [stage, class, input, output, ty]: [u16; 5],
) -> Row {
    Row {
        inputs,
        outputs,
        want,
        may_be_arrayed: false,
        may_be_member: true,
        vuids: Vuids { stage, class, input, output, ty },
        mesh: None,
    }
}

/// The VUIDs for stage, storage class and type are `first` and the two after it.
pub const fn input(stages: Stages, want: Want, first: u16) -> Row {
    both(stages, Stages::NONE, want, [first, first + 1, 0, 0, first + 2])
}

pub const fn output(stages: Stages, want: Want, first: u16) -> Row {
    both(Stages::NONE, stages, want, [first, first + 1, 0, 0, first + 2])
}

/// An input of every stage, which so has no VUID for the stage. `first` is that for the class.
pub const fn anywhere(want: Want, first: u16) -> Row {
    input(Stages::ALL, want, first - 1)
}

/// The indices of a mesh shader's primitives.
pub const fn indices(want: Want, first: u16, topology: ExecutionMode) -> Row {
    let row = both(Stages::NONE, Stages::MESH_EXT, want, [first, first + 2, 0, 0, first + 3]);
    Row {
        mesh: Some(Mesh {
            topology: Some(topology),
            declared: first + 1,
            ty: first + 3,
            lengths: [first + 5; 2],
        }),
        ..row
    }
}

impl Row {
    pub const fn arrayed(self) -> Row {
        Row { may_be_arrayed: true, ..self }
    }

    /// It must not be a member of a block.
    pub const fn alone(self) -> Row {
        Row { may_be_member: false, ..self }
    }

    pub const fn per_primitive(self, declared: u16, ty: u16, lengths: [u16; 2]) -> Row {
        Row { mesh: Some(Mesh { topology: None, declared, ty, lengths }), ..self.arrayed() }
    }
}
