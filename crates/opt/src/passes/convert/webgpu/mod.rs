//! Makes of a shader for Vulkan one that means the same in WGSL, in the part of SPIR-V that naga
//! reads faithfully. The compiler has already refused what has no equivalent there.

mod arithmetic;
mod blocks;
mod constants;
mod interface;
mod layout;
mod resources;
mod scopes;
mod signs;
mod switches;
mod variables;
mod words;

use spirant_spirv::{Capability, Op};

use crate::error::Result;
use crate::ir::{Arg, Id, NONE, Program};
use crate::link::order::sort_globals;
use crate::passes::{dead_globals, strip};
use crate::settings::Preserve;

/// The steps from the compiler's module to one for WebGPU, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WebGpuStep {
    /// What the host sees: splits combined image samplers, and fixes the specialization constants
    /// that give a size.
    Resources,
    /// Rewrites blocks, inputs and outputs. It comes before the optimizer.
    Structure,
    /// Rewrites instructions and switches. It comes after the optimizer, which would undo it.
    Code,
}

pub fn run(program: &mut Program, step: WebGpuStep) -> Result<()> {
    match step {
        WebGpuStep::Resources => {
            strip::non_semantic(program);
            drop_lines(program);
            resources::split_samplers(program)?;
            resources::state_workgroup_size(program);
        }
        WebGpuStep::Structure => {
            blocks::run(program)?;
            interface::run(program)?;
        }
        WebGpuStep::Code => {
            constants::compute_in_code(program)?;
            arithmetic::run(program)?;
            signs::run(program)?;
            constants::hide_from_evaluation(program)?;
            scopes::return_where_unreachable(program);
            scopes::run(program)?;
            switches::run(program)?;
            program.remove_capability(Capability::CullDistance);
        }
    }
    sort_globals(program);
    if step == WebGpuStep::Code {
        let declarations = Preserve::default().bindings(true).spec_constants(true);
        dead_globals::run(program, declarations);
    }
    program.reindex_globals();
    if step == WebGpuStep::Code {
        declare_coordinates(program);
    }
    Ok(())
}

/// naga has no use for `OpLine`, and refuses it among the declarations.
fn drop_lines(program: &mut Program) {
    for inst in program.all().collect::<Vec<Id>>() {
        program.set_line(inst, NONE);
    }
}

/// naga takes the layer off a coordinate, and panics unless the module has the type of the rest.
fn declare_coordinates(program: &mut Program) {
    let has_layers = |&ty: &Id| program.decode_type(ty).image().is_some_and(|own| own.arrayed == 1);
    if program.globals.iter().any(has_layers) {
        let int = integers(program, true, NONE);
        program.vector_type(int, 2);
    }
}

/// The scalar type, or the vector of it that is as long as `like`.
fn shaped(program: &mut Program, scalar: Id, like: Id) -> Id {
    match program.facts(like).lanes {
        lanes @ 2.. => program.vector_type(scalar, lanes),
        _ => scalar,
    }
}

/// The type of 32-bit integers that has the shape of `like`.
fn integers(program: &mut Program, is_signed: bool, like: Id) -> Id {
    let scalar = program.intern(Op::TypeInt, NONE, &[Arg::Word(32), Arg::Word(is_signed.into())]);
    shaped(program, scalar, like)
}

fn booleans(program: &mut Program, like: Id) -> Id {
    let scalar = program.bool_type();
    shaped(program, scalar, like)
}

/// The type itself, or that of a vector's components.
fn scalar_of(program: &Program, ty: Id) -> Id {
    if program[ty].op == Op::TypeVector { program.part_type(ty, 0) } else { ty }
}

/// The constant with these bits in every lane.
fn splat(program: &mut Program, ty: Id, bits: u32) -> Id {
    program.splat(ty, bits.into()).unwrap_or_else(|| program.undef(ty))
}

/// Puts code at the start of a function, after its variables.
fn prepend(program: &Program, function: &mut crate::ir::Function, code: Vec<Id>) {
    let Some(entry) = function.blocks.first_mut() else { return };
    let is_variable = |inst: &Id| program[*inst].op == Op::Variable;
    let (mut all, old): (Vec<Id>, Vec<Id>) = entry.insts.iter().copied().partition(is_variable);
    let (variables, new): (Vec<Id>, Vec<Id>) = code.into_iter().partition(is_variable);
    all.extend([variables, new, old].concat());
    entry.insts = all;
}
