//! What the modules must agree on before anything is merged.

use rustc_hash::FxHashSet;
use spirant_spirv::{AddressingModel, MemoryModel, Op, OpTraits, StorageClass};

use super::files::Files;
use crate::error::{Error, Result};
use crate::ir::operands::{OpEntryPoint, OpMemoryModel};
use crate::ir::{Id, NoteFlags, Program};

/// Refuses two memory models that cannot be made one, and two entry points of one name.
pub fn check(program: &mut Program, files: &Files) -> Result<()> {
    let models: Vec<Id> = program.declared(Op::MemoryModel).collect();
    let &first =
        models.first().ok_or_else(|| Error::Invalid("there is no OpMemoryModel".into()))?;
    widen_addressing(program, &models);
    widen_memory_model(program, files, &models);
    if let Some(&other) = models.iter().find(|&&other| program.args(other) != program.args(first)) {
        let [own, wanted] = [other, first].map(|inst| {
            let addressing = program.get(inst, OpMemoryModel::ADDRESSING_MODEL);
            format!("{addressing} {}", program.get(inst, OpMemoryModel::MEMORY_MODEL))
        });
        let name = &files.of(first).name;
        let message = format!("its memory model is {own}, but that of {name} is {wanted}");
        return Err(files.error(other, message));
    }

    // SPIR-V 3.3.5, OpEntryPoint: no two may have the same execution model and the same name.
    let mut seen = FxHashSet::default();
    for entry_point in program.declared(Op::EntryPoint) {
        let model = program.get(entry_point, OpEntryPoint::EXECUTION_MODEL);
        let name = program.text(entry_point, OpEntryPoint::NAME);
        if !seen.insert((model, name.clone())) {
            let message = format!("the {model} entry point `{name}` is defined a second time");
            return Err(files.error(entry_point, message));
        }
    }
    Ok(())
}

/// Logical code means the same beside buffer references, so it takes their model if any module has
/// it.
fn widen_addressing(program: &mut Program, models: &[Id]) {
    const WIDER: AddressingModel = AddressingModel::PhysicalStorageBuffer64;
    if !models.iter().any(|&model| program.get(model, OpMemoryModel::ADDRESSING_MODEL) == WIDER) {
        return;
    }
    for &model in models {
        if program.get(model, OpMemoryModel::ADDRESSING_MODEL) == AddressingModel::Logical {
            program.set(model, OpMemoryModel::ADDRESSING_MODEL, WIDER);
        }
    }
}

/// A module that synchronizes nothing takes the Vulkan memory model if any other has it.
fn widen_memory_model(program: &mut Program, files: &Files, models: &[Id]) {
    let is_glsl =
        |&model: &Id| program.get(model, OpMemoryModel::MEMORY_MODEL) == MemoryModel::GLSL450;
    if !program.has_vulkan_memory_model() || !models.iter().any(is_glsl) {
        return;
    }
    let synchronizing = program.all().filter(|&inst| synchronizes(program, inst));
    let synchronizing: FxHashSet<usize> = synchronizing.map(|inst| files.index_of(inst)).collect();

    for &model in models {
        if program.get(model, OpMemoryModel::MEMORY_MODEL) == MemoryModel::GLSL450
            && !synchronizing.contains(&files.index_of(model))
        {
            program.set(model, OpMemoryModel::MEMORY_MODEL, MemoryModel::Vulkan);
        }
    }
}

/// Whether an instruction is about memory that other invocations see, which the Vulkan model states
/// differently.
fn synchronizes(program: &Program, inst: Id) -> bool {
    program.has(inst, NoteFlags::SHARED)
        || program.storage(inst) == Some(StorageClass::Workgroup)
        || program[inst].op.has(OpTraits::SYNCHRONIZES)
}
