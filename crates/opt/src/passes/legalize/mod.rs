//! Makes valid SPIR-V of what an HLSL compiler writes.
//!
//! Such a module keeps images, samplers and pointers in local variables and structures, and passes
//! pointers of one storage class for another. Inlining and promoting remove most of that. The files
//! here mend the rest.

pub mod arguments;
pub mod forward_references;
mod interlock;
pub mod interpolation;
pub mod pointers;

use super::job::Job;
use super::steps::Steps;
use super::{dead_globals, functions, interfaces};
use crate::error::Result;

pub fn run(job: &mut Job) -> Result<()> {
    functions::run(&mut job.program, &Steps::LEGALIZING);
    super::Conversion::FlattenDescriptorArrays.run(job)?;

    let program = &mut job.program;
    interlock::place_once(program);
    dead_globals::run(program, job.preserve);
    if !job.preserve.interface {
        interfaces::trim(program);
    }
    forward_references::run(program);
    Ok(())
}
