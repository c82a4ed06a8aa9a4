//! Raises each module to the highest version of SPIR-V among them.

use rustc_hash::FxHashMap;
use spirant_spirv::{BuiltIn, Decoration, MemoryModel, Op, StorageClass, Version};

use super::files::{File, Files};
use super::{LinkOptions, retype};
use crate::error::{Error, Result};
use crate::ir::{Arg, Id, Program};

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

    let is_raised = |inst: &Id| files.of(*inst).version < highest;
    let raised: Vec<Id> = program.globals.iter().copied().filter(is_raised).collect();
    // From 1.6, an invocation can become a helper as it runs.
    let has_decorations = program
        .declared(Op::MemoryModel)
        .all(|model| program.word(model, 1) != MemoryModel::Vulkan.0);
    for inst in raised.into_iter().filter(|_| highest >= Version::V1_6 && has_decorations) {
        if program.decoration(inst, Decoration::BuiltIn) == Some(BuiltIn::HelperInvocation.0) {
            program.set_decoration(inst, Decoration::Volatile, &[]);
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
    let has_class = program
        .globals
        .iter()
        .any(|&inst| program.storage(inst) == Some(StorageClass::StorageBuffer));
    let converts = |file: &File| {
        file.version < version && version >= Version::V1_3 || has_class && !file.facts.is_empty()
    };
    let globals: Vec<Id> =
        program.globals.iter().copied().filter(|&inst| converts(files.of(inst))).collect();

    let mut moved = FxHashMap::default();
    for &variable in &globals {
        let pointee = program.pointee(variable);
        let is_uniform = program[variable].op == Op::Variable
            && program.storage(variable) == Some(StorageClass::Uniform);
        if is_uniform
            && program
                .decoration(program.without_arrays(pointee), Decoration::BufferBlock)
                .is_some()
        {
            program[variable].ty = program.pointer_type(StorageClass::StorageBuffer, pointee);
            program.args_mut(variable)[0] = Arg::Word(StorageClass::StorageBuffer.0);
            moved.insert(variable, pointee);
        }
    }

    for block in globals {
        if program.decoration(block, Decoration::BufferBlock).is_some() {
            program.retain_decorations(block, |decoration| decoration != Decoration::BufferBlock);
            program.set_decoration(block, Decoration::Block, &[]);
        }
    }
    retype::follow(program, moved);
}
