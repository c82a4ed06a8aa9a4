//! Puts several global variables in the place of one.

use spirant_spirv::{NonSemanticShaderDebugInfo as Debug, Op, StorageClass};

use super::code::{described, refuse};
use crate::error::Result;
use crate::ir::operands::AnyExtInst;
use crate::ir::{Arg, Id, IdSet, Ids, NONE, Program};
use crate::passes::interfaces;

/// The limit of SPIR-V 2.17 on the variables of a module.
pub const MAX_VARIABLES: usize = 65_535;
/// No compiler writes a longer name. Without a limit, each part would copy a huge one.
const MAX_NAME_BYTES: usize = 1024;

/// A variable that holds the type `held`, with the decorations of `whole`, and with its name and a
/// suffix. It is in no list yet.
pub fn part_of(program: &mut Program, whole: Id, held: Id, suffix: &str) -> Id {
    let class = program.storage(whole).unwrap_or(StorageClass::Private);
    let ty = program.pointer_type(class, held);
    let part = program.add_at(whole, Op::Variable, ty, &[Arg::Word(class.0)]);
    program[part].is_global = true;
    program[part].decorations = program[whole].decorations;
    if let Some(name) =
        program.name_of(whole).filter(|name| name.len() + suffix.len() < MAX_NAME_BYTES)
    {
        program.set_name(part, &(name + suffix));
    }
    part
}

/// Removes variables that no code uses any more. An entry point that lists one gets its `parts`,
/// and a debugger is told that it is gone.
pub fn retire(
    program: &mut Program,
    variables: &[Id],
    mut parts: impl FnMut(&mut Program, Id) -> Result<Vec<Id>>,
) -> Result<()> {
    let mut old = IdSet::default();
    for &variable in variables {
        old.insert(variable);
        if program.arg_count(variable) > 1 {
            return cannot_split(program, variable, "it has an initializer");
        }
    }
    for &inst in program.globals.iter().chain(&program.epilogue) {
        let notes = program.decorations(inst).iter();
        if let Some(variable) =
            notes.flat_map(|&note| program.ids(note).skip(1)).find(|&id| old.contains(id))
        {
            return cannot_split(program, variable, "a decoration names it");
        }
        if let Some(variable) = program.ids(inst).find(|&id| old.contains(id))
            && program.debug_op(inst) != Some(Debug::DebugGlobalVariable)
        {
            return cannot_split(program, variable, &format!("an {} uses it", program[inst].op));
        }
    }

    for entry_point in program.declared(Op::EntryPoint).collect::<Vec<_>>() {
        let mut added = Vec::new();
        for variable in program.ids(entry_point).filter(|&id| old.contains(id)).collect::<Ids>() {
            added.extend(parts(program, variable)?);
        }
        interfaces::retain(program, entry_point, |id| !old.contains(id));
        interfaces::extend(program, entry_point, &added);
    }

    let mut nothing = NONE;
    for inst in std::mem::take(&mut program.globals) {
        let named = program.ids(inst).find(|&id| old.contains(id));
        if let Some(variable) = named {
            if nothing == NONE {
                let set = program.get(inst, AnyExtInst::SET);
                let args = [set.into(), Arg::Word(Debug::DebugInfoNone.0)];
                nothing = program.add_global(Op::ExtInst, program[inst].ty, &args);
            }
            program.substitute(inst, variable, nothing);
        }
        if !old.contains(inst) {
            program.globals.push(inst);
        }
    }
    Ok(())
}

fn cannot_split(program: &Program, variable: Id, reason: &str) -> Result<()> {
    refuse(format!("{} cannot be split, since {reason}", described(program, variable)))
}
