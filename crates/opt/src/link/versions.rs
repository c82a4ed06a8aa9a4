//! Raises each module to the highest version of SPIR-V among them.

use rustc_hash::FxHashMap;
use spirant_spirv::{BuiltIn, Decoration, Op, StorageClass, Version};

use super::files::{File, Files};
use super::options::LinkOptions;
use super::retype;
use crate::error::{Error, Result};
use crate::ir::operands::OpVariable;
use crate::ir::{Id, Program};

/// Gives the program the highest version, if the modules differ and the options allow that.
///
/// The lists of entry points are completed later. What has no conversion here is refused by the
/// validation of the result.
pub fn raise(program: &mut Program, files: &Files, options: &LinkOptions) -> Result<()> {
    let first = &files.list[0];
    let Some(index) = files.list.iter().position(|file| file.version != first.version) else {
        return Ok(());
    };
    if !options.use_highest_version {
        let message = format!(
            "it is SPIR-V {}, but {} is {}",
            files.list[index].version, first.name, first.version
        );
        return Err(Error::Input(index, Box::new(Error::Link(message))));
    }

    let highest = files.list.iter().map(|file| file.version).fold(first.version, Version::max);
    program.header.version = highest;

    // From 1.6, an invocation can become a helper as it runs, so that built-in must be `Volatile`.
    // The Vulkan memory model does not have the decoration.
    if highest >= Version::V1_6 && !program.has_vulkan_memory_model() {
        for inst in program.globals.clone() {
            let is_raised = files.of(inst).version < highest;
            if is_raised && program.built_in(inst) == Some(BuiltIn::HelperInvocation) {
                program.set_decoration(inst, Decoration::Volatile, &[]);
            }
        }
    }
    Ok(())
}

/// Moves buffers from `Uniform` to `StorageBuffer`, so that files which share one agree on its
/// storage class.
///
/// `BufferBlock` ends with SPIR-V 1.3, which is also the first to have that class. Before, an
/// extension brings it.
pub fn convert_buffer_blocks(program: &mut Program, files: &Files) {
    let version = program.header.version;
    let is_in_class = |&inst: &Id| program.storage(inst) == Some(StorageClass::StorageBuffer);
    let has_class = program.globals.iter().any(is_in_class);
    let converts = |file: &File| {
        file.version < version && version >= Version::V1_3 || has_class && file.has_facts()
    };
    let globals: Vec<Id> =
        program.globals.iter().copied().filter(|&inst| converts(files.of(inst))).collect();

    let mut moved = FxHashMap::default();
    for &variable in &globals {
        let pointee = program.pointee(variable);
        let is_uniform = program[variable].op == Op::Variable
            && program.storage(variable) == Some(StorageClass::Uniform);
        if is_uniform
            && program.is_decorated(program.without_arrays(pointee), Decoration::BufferBlock)
        {
            program[variable].ty = program.pointer_type(StorageClass::StorageBuffer, pointee);
            program.set(variable, OpVariable::STORAGE_CLASS, StorageClass::StorageBuffer);
            moved.insert(variable, pointee);
        }
    }

    for block in globals {
        if program.is_decorated(block, Decoration::BufferBlock) {
            program.remove_decoration(block, Decoration::BufferBlock);
            program.set_decoration(block, Decoration::Block, &[]);
        }
    }
    retype::follow(program, moved);
}
