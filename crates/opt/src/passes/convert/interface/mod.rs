//! The conversions of the inputs and outputs between stages.

mod components;
mod liveness;
mod scalars;

use spirant_spirv::{Decoration, ExecutionModel as Stage, Op, StorageClass};

use crate::ir::{Id, Program};
pub use components::{Components, shorten};
pub use liveness::{LiveInputs, live_inputs, remove_stores};
pub use scalars::split;

/// The variables of a storage class.
fn variables_of(program: &Program, class: StorageClass) -> Vec<Id> {
    let is_meant =
        |&inst: &Id| program[inst].op == Op::Variable && program.storage(inst) == Some(class);
    program.globals.iter().copied().filter(is_meant).collect()
}

/// Whether a variable is an array with an element for each vertex or primitive, which all have the
/// same locations (Vulkan, Interface Matching).
fn is_arrayed(program: &Program, variable: Id, stage: Stage) -> bool {
    let held = program.pointee(variable);
    let block = program.without_arrays(held);
    let has = |decoration| {
        program.is_decorated(variable, decoration)
            || program.find_decoration(block, Some(0), decoration).is_some()
    };

    let is_input = program.storage(variable) == Some(StorageClass::Input);
    let has_vertices = match stage {
        Stage::TessellationControl => !has(Decoration::Patch),
        Stage::TessellationEvaluation | Stage::Geometry => is_input && !has(Decoration::Patch),
        Stage::MeshEXT | Stage::MeshNV => !is_input && !has(Decoration::PerTaskNV),
        Stage::Fragment => has(Decoration::PerVertexKHR),
        _ => false,
    };
    has_vertices && held != block
}

/// What a variable holds for one vertex.
fn per_vertex_type(program: &Program, variable: Id, stage: Stage) -> Id {
    let held = program.pointee(variable);
    if is_arrayed(program, variable, stage) { program.part_type(held, 0) } else { held }
}
