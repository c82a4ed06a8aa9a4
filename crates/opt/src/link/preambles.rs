//! What the modules must agree on before anything is merged.

use rustc_hash::FxHashSet;
use spirant_spirv::{AddressingModel, ExecutionModel, MemoryModel, Op, StorageClass};

use super::files::Files;
use crate::error::{Error, Result};
use crate::ir::{Arg, Id, NoteFlags, Program};

pub fn check(program: &mut Program, files: &Files) -> Result<()> {
    let models: Vec<Id> = program.declared(Op::MemoryModel).collect();
    let &first =
        models.first().ok_or_else(|| Error::Invalid("there is no OpMemoryModel".into()))?;
    widen_models(program, files, &models);
    if let Some(&other) = models.iter().find(|&&other| program.args(other) != program.args(first)) {
        let describe = |inst| {
            format!(
                "{} {}",
                AddressingModel(program.word(inst, 0)),
                MemoryModel(program.word(inst, 1))
            )
        };
        let message = format!(
            "its memory model is {}, but that of {} is {}",
            describe(other),
            files.of(first).name,
            describe(first)
        );
        return Err(files.error(other, message));
    }

    let mut seen = FxHashSet::default();
    for entry_point in program.declared(Op::EntryPoint) {
        let model = ExecutionModel(program.word(entry_point, 0));
        let name = program.string(entry_point, 2);
        if !seen.insert((model, name.clone())) {
            return Err(files.error(
                entry_point,
                format!("the {model} entry point `{name}` is defined a second time"),
            ));
        }
    }
    Ok(())
}

/// Gives a module the model of another where its code means the same in both.
fn widen_models(program: &mut Program, files: &Files, models: &[Id]) {
    let has =
        |index: usize, value: u32| models.iter().any(|&model| program.word(model, index) == value);
    let has_addresses = has(0, AddressingModel::PhysicalStorageBuffer64.0);
    let has_vulkan = has(1, MemoryModel::Vulkan.0);
    let mut synchronizing = FxHashSet::default();
    if has_vulkan {
        synchronizing.extend(
            program
                .all()
                .filter(|&inst| synchronizes(program, inst))
                .map(|inst| files.index_of(inst)),
        );
    }

    for &model in models {
        if has_addresses && program.word(model, 0) == AddressingModel::Logical.0 {
            program.args_mut(model)[0] = Arg::Word(AddressingModel::PhysicalStorageBuffer64.0);
        }
        let is_neutral = program.word(model, 1) == MemoryModel::GLSL450.0
            && !synchronizing.contains(&files.index_of(model));
        if has_vulkan && is_neutral {
            program.args_mut(model)[1] = Arg::Word(MemoryModel::Vulkan.0);
        }
    }
}

/// Whether an instruction is about memory that other invocations see, which the Vulkan model states
/// differently.
fn synchronizes(program: &Program, inst: Id) -> bool {
    program.has(inst, NoteFlags::SHARED)
        || program.storage(inst) == Some(StorageClass::Workgroup)
        || program[inst]
            .op
            .name()
            .is_some_and(|name| name.contains("Atomic") || name.contains("Barrier"))
}
