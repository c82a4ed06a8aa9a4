//! Cuts the unused end off the arrays and structures among the inputs or the outputs.

use spirant_spirv::{ExecutionModel as Stage, Op, StorageClass};

use super::{is_arrayed, per_vertex_type, variables_of};
use crate::ir::operands::AnyAccessChain;
use crate::ir::{Id, Program, SideTable};
use crate::link::order::sort_globals;
use crate::passes::convert::code::{all_code, only_stage};
use crate::passes::convert::members::keep_members;

/// Whose unused components are removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Components {
    /// The inputs of a vertex shader, which need not match any other stage.
    VertexInputs,
    /// The inputs of any stage. The stage before must then lose the same outputs.
    Inputs,
    /// The outputs. The next stage must have lost the same inputs.
    Outputs,
}

#[derive(Clone, Copy, Default)]
struct Need {
    /// Which index of an access chain selects a component.
    position: usize,
    /// How many components are needed.
    count: u32,
}

pub fn shorten(program: &mut Program, which: Components) {
    let Some(stage) = only_stage(program) else { return };
    // An array between two stages must have one length in both.
    let (class, shortens_arrays) = match which {
        Components::VertexInputs if stage != Stage::Vertex => return,
        Components::Outputs => (StorageClass::Output, stage == Stage::Fragment),
        _ => (StorageClass::Input, stage == Stage::Vertex),
    };
    let mut variables = variables_of(program, class);
    variables.retain(|&variable| {
        let op = program[per_vertex_type(program, variable, stage)].op;
        let is_plain = program.built_in(variable).is_none() && program.arg_count(variable) == 1;
        is_plain && (op == Op::TypeStruct || op == Op::TypeArray && shortens_arrays)
    });
    if variables.is_empty() {
        return;
    }

    // A type cannot have no parts.
    let mut needs = SideTable::default();
    for &variable in &variables {
        needs.set(
            variable,
            Need { position: is_arrayed(program, variable, stage).into(), count: 1 },
        );
    }
    for inst in all_code(program).into_iter().filter(|&inst| program.debug_op(inst).is_none()) {
        for variable in program.ids(inst) {
            if let Some(need) = needs.get(variable) {
                let last = constant_index(program, inst, need.position).unwrap_or(u32::MAX);
                needs.set(variable, Need { count: last.saturating_add(1).max(need.count), ..need });
            }
        }
    }

    for variable in variables {
        let Need { position, count } = needs.get(variable).unwrap_or_default();
        let old = per_vertex_type(program, variable, stage);
        if count < program.facts(old).parts {
            let mut new = shortened(program, old, count);
            if position > 0 {
                new = program.array_type(new, program.array_length(program.pointee(variable)));
            }
            program[variable].ty = program.pointer_type(class, new);
        }
    }
    sort_globals(program);
    program.reindex_globals();
}

/// One index of an access chain, if it is constant.
fn constant_index(program: &Program, inst: Id, position: usize) -> Option<u32> {
    program.find(inst, AnyAccessChain::BASE)?;
    program.index_value(program.item(inst, AnyAccessChain::INDEXES, position)?)
}

fn shortened(program: &mut Program, ty: Id, count: u32) -> Id {
    if let Some(element) = program.element_type(ty) {
        let length = program.uint_constant(count);
        return program.array_type(element, Some(length));
    }
    // Something else may need the structure as it is.
    let copy = program.duplicate(ty);
    program.globals.push(copy);
    keep_members(program, copy, &(0..count).collect::<Vec<_>>());
    copy
}
