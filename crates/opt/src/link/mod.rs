//! Merges modules into one, and resolves each import to the export of its name.
//!
//! GLSL files that were compiled on their own also state [facts](spirant_spirv::file_facts). From
//! those, the linker makes of the files of a stage what the compiler would have made of them in one
//! command.

mod arrays;
mod built_in_blocks;
mod declarations;
mod declared_modes;
mod entry_points;
mod feedback;
mod files;
mod linkage;
mod locations;
pub mod merge;
mod modes;
mod options;
pub mod order;
mod preambles;
mod retype;
mod shaders;
pub mod sizes;
mod slots;
mod stage_arrays;
mod symbols;
mod unify;
mod variables;
mod versions;
mod workgroups;

use spirant_spirv::{Capability, Header, Module, Op, TargetEnv};

use crate::error::{Error, Result};
use crate::ir::{Numbering, Program};
use crate::passes::{capabilities, interfaces};
use crate::validate;
use files::Files;
pub use options::LinkOptions;

/// Links valid modules, which were parsed with the same grammar.
pub fn link(modules: &[Module<'_>], options: &LinkOptions) -> Result<Vec<u32>> {
    link_named(modules, &[], options)
}

/// Like [`link`]. Where a module conflicts with another, the message calls that one by its name.
pub fn link_named(
    modules: &[Module<'_>],
    names: &[String],
    options: &LinkOptions,
) -> Result<Vec<u32>> {
    let first =
        modules.first().ok_or_else(|| Error::Link("there are no modules to link".into()))?;
    let mut program = Program::new(Header { generator: 0, schema: 0, ..first.header() });
    let files = Files::read(&mut program, modules, names)?;
    versions::raise(&mut program, &files, options)?;
    versions::convert_buffer_blocks(&mut program, &files);
    preambles::check(&mut program, &files)?;

    // The files of each shader agree on its modes and its globals, and then all symbols are
    // matched.
    let mut shaders = shaders::find(&program, &files)?;
    modes::merge(&mut program, &files, &mut shaders, options)?;
    workgroups::settle(&mut program, &files, &mut shaders)?;
    variables::merge(&mut program, &files, &mut shaders)?;
    let missing = symbols::resolve(&mut program, &files, options)?;

    // Merging compares a global after its parts, and may itself upset their order.
    order::sort_globals(&mut program);
    merge::preambles(&mut program);
    merge::globals(&mut program, Some(&files));
    order::sort_globals(&mut program);

    entry_points::complete(&mut program, &files, &shaders, options)?;
    interfaces::complete(&mut program);
    slots::check(&mut program, &files, &shaders)?;

    // A whole GLSL shader is pruned as the compiler prunes it. Any other result keeps everything.
    let is_pruned = !options.create_library
        && files.has_facts()
        && program.declared(Op::EntryPoint).next().is_some();
    if options.create_library {
        variables::restate(&mut program, &shaders);
    } else {
        symbols::drop_exports(&mut program, &files);
    }
    if is_pruned {
        entry_points::drop_unused(&mut program, &shaders);
    }
    symbols::finish(&mut program, &files, &missing, options)?;

    let mut words = program.write(first.grammar(), &Numbering::default(), u32::MAX)?;
    if is_pruned {
        words = capabilities::trim(words, first.grammar())?;
    }
    if let Some(rules) = options.validation {
        check_result(&words, program.has_capability(Capability::Linkage), modules, &files, rules)?;
    }
    Ok(words)
}

/// Validates the result, and finds out who is at fault if that fails.
fn check_result(
    words: &[u32],
    is_library: bool,
    modules: &[Module<'_>],
    files: &Files,
    mut rules: spirant_val::Options,
) -> Result<()> {
    // Files that were compiled for Vulkan get its rules, unless the caller chose an environment.
    if rules.target_env == TargetEnv::default() && files.are_all_for_vulkan() {
        rules.target_env =
            TargetEnv::ALL.iter().copied().rfind(|env| env.is_vulkan()).unwrap_or_default();
    }

    // Only OpenCL takes a module that has imports or exports.
    let rules_for = |is_library: bool| match rules.target_env {
        env if is_library && !env.is_opencl() => {
            spirant_val::Options { target_env: TargetEnv::universal(env.version), ..rules }
        }
        _ => rules,
    };

    let Some(fault) = validate::fault_of(words, &modules[0], &rules_for(is_library))? else {
        return Ok(());
    };
    for (index, (module, file)) in modules.iter().zip(&files.list).enumerate() {
        validate::check_input(module, &rules_for(file.is_library))
            .map_err(|error| Error::Input(index, Box::new(error)))?;
    }

    let highest =
        modules.iter().map(|module| module.header().version).max().unwrap_or(files.list[0].version);
    let cause = match files.list.iter().find(|file| file.version < highest) {
        Some(file) => format!(
            "the inputs are valid, but not once {} is raised to SPIR-V {highest}",
            file.name
        ),
        None => {
            "each input is valid, but they contradict one another or the linker is at fault".into()
        }
    };
    Err(Error::InvalidOutput(cause, fault))
}
