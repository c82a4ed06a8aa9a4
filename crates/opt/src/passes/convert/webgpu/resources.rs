//! The changes that a host has to know of.

use spirant_spirv::{BuiltIn, Decoration, ExecutionMode, Op, WEBGPU_SAMPLER_OFFSET};

use super::super::bindings::{binding_of, set_binding};
use super::super::split_samplers;
use crate::error::Result;
use crate::ir::operands::OpExecutionMode;
use crate::ir::{Arg, Args, Id, Program};
use crate::passes::specialize;

/// The texture keeps the binding, and the sampler is a fixed distance above it. So every stage
/// comes to the same bindings, whatever it uses.
pub fn split_samplers(program: &mut Program) -> Result<()> {
    let first_new = program.next_id();
    split_samplers::run(program)?;
    for sampler in program.globals.clone().into_iter().filter(|&inst| inst >= first_new) {
        if let Some((_, binding)) = binding_of(program, sampler) {
            set_binding(program, sampler, u64::from(binding) + u64::from(WEBGPU_SAMPLER_OFFSET))?;
        }
    }
    Ok(())
}

/// The built-in beats the execution mode, but naga reads only the mode.
pub fn state_workgroup_size(program: &mut Program) {
    specialize::fold(program);
    let is_workgroup_size = |&inst: &Id| program.built_in(inst) == Some(BuiltIn::WorkgroupSize);
    let size = program.globals.iter().copied().find(is_workgroup_size);
    let Some((size, sides)) = size.and_then(|size| Some((size, program.lanes(size)?))) else {
        return;
    };
    program.remove_decoration(size, Decoration::BuiltIn);
    for mode in program.declared(Op::ExecutionMode).collect::<Vec<Id>>() {
        if program.get(mode, OpExecutionMode::MODE) == ExecutionMode::LocalSize {
            let mut args = Args::from_slice(&program.args(mode)[..2]);
            args.extend(sides.iter().map(|&side| Arg::Word(side as u32)));
            program.rewrite(mode, Op::ExecutionMode, &args);
        }
    }
}
