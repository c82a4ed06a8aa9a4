//! What two variables of a shader cannot share: locations, automatic bindings, and a place of which
//! there is only one.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, Op, StorageClass};

use super::files::{File, Files};
use super::shaders::Shader;
use super::sizes::Sizes;
use super::{feedback, locations};
use crate::error::Result;
use crate::ir::{Id, Program};
use crate::passes::interfaces::Uses;

/// The storage classes of which a shader has one variable, with what a message calls that, and
/// whether one that the shader does not use counts.
const SINGLE: [(StorageClass, &str, bool); 6] = [
    (StorageClass::PushConstant, "push constant block", true),
    (StorageClass::ShaderRecordBufferKHR, "shader record block", true),
    (StorageClass::TaskPayloadWorkgroupEXT, "task payload", true),
    (StorageClass::IncomingRayPayloadKHR, "incoming ray payload", false),
    (StorageClass::IncomingCallableDataKHR, "variable of incoming callable data", false),
    (StorageClass::HitAttributeKHR, "hit attribute", false),
];

/// Checks each shader that was compiled to be linked, and moves what was placed automatically.
pub fn check(program: &mut Program, files: &Files, shaders: &[Shader]) -> Result<()> {
    let shaders: Vec<&Shader> = shaders.iter().filter(|shader| shader.is_open(files)).collect();
    if shaders.is_empty() {
        return Ok(());
    }

    let maps_bindings = files.list.iter().any(File::maps_bindings);
    let uses = Uses::new(program, |id| {
        SINGLE.iter().any(|&(storage, ..)| program.storage(id) == Some(storage))
            || maps_bindings && program.is_decorated(id, Decoration::Binding)
    });
    let sizes = Sizes::new(program);

    for shader in shaders {
        let used = uses.of(shader.function(program));
        let listed = program.ids(shader.entry_point).filter(|&id| program[id].op == Op::Variable);
        let mut variables: Vec<Id> =
            listed.chain(shader.kept_variables(program)).chain(used.iter().copied()).collect();
        variables.sort_unstable();
        variables.dedup();

        check_single(program, files, &variables, &used)?;
        locations::check(program, files, shader, &sizes, &variables)?;
        feedback::settle(program, files, shader, &sizes, &variables)?;
        if maps_bindings {
            separate_bindings(program, files, shader, &used);
        }
    }
    Ok(())
}

fn check_single(program: &Program, files: &Files, variables: &[Id], used: &[Id]) -> Result<()> {
    for (storage, name, counts_unused) in SINGLE {
        let candidates = if counts_unused { variables } else { used };
        // With SPV_NV_push_constant_bank, a shader may have a block in each bank.
        let has_bank = |id: Id| program.is_decorated(id, Decoration::BankNV);
        let is_counted = |&&id: &&Id| {
            program.storage(id) == Some(storage) && !has_bank(id) && !has_bank(program.pointee(id))
        };

        // Two variables of one file have been checked by its compiler.
        let mut found = candidates.iter().filter(is_counted);
        if let Some(&first) = found.next()
            && let Some(&second) =
                found.find(|&&other| files.index_of(other) != files.index_of(first))
        {
            let claim = format!("be the shader's one {name}");
            return Err(files.clash(program, [first, second], &claim));
        }
    }
    Ok(())
}

/// Each file has given its resources the first bindings that are free in it. Those of later files
/// move on.
fn separate_bindings(program: &mut Program, files: &Files, shader: &Shader, used: &[Id]) {
    let slot = |program: &Program, variable: Id| {
        let binding = program.decoration(variable, Decoration::Binding)?;
        Some((program.decoration(variable, Decoration::DescriptorSet), binding))
    };

    // The declared bindings are taken first.
    let mut taken = FxHashSet::default();
    let mut automatic = Vec::new();
    for (variable, declaration) in &shader.variables {
        let variable = program.resolve(*variable);
        if declaration.has_binding {
            taken.extend(slot(program, variable));
        } else if used.binary_search(&variable).is_ok() && files.of(variable).maps_bindings() {
            automatic.push(variable);
        }
    }

    // Where the search that started from a slot has got to. That keeps many searches linear.
    let mut reached = FxHashMap::default();
    for variable in automatic {
        let Some((set, wanted)) = slot(program, variable) else { continue };
        let mut binding = wanted;
        while taken.contains(&(set, binding)) && binding < u32::MAX {
            binding = (binding + 1).max(reached.get(&(set, binding)).copied().unwrap_or(0));
        }
        taken.insert((set, binding));
        reached.insert((set, wanted), binding);
        program.set_decoration(variable, Decoration::Binding, &[binding]);
    }
}
