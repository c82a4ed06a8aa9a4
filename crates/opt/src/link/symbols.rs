//! Matches imports to exports (SPIR-V 2.13).

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Capability, Decoration, LinkageType, Op};

use super::files::Files;
use super::linkage::{Symbol, symbols};
use super::options::LinkOptions;
use super::unify::{Rules, unify};
use crate::error::Result;
use crate::ir::operands::{OpCapability, OpExtension, OpFunction, OpFunctionCall, OpVariable};
use crate::ir::{Id, Program};

/// Replaces each import by its export, and gives those that have none.
pub fn resolve(program: &mut Program, files: &Files, options: &LinkOptions) -> Result<Vec<Symbol>> {
    let mut symbols = symbols(program);
    // An export wins over a weak definition, a variable with an initializer over one without, and
    // otherwise the first.
    let is_blank = |id: Id| {
        program[id].op == Op::Variable && program.find(id, OpVariable::INITIALIZER).is_none()
    };
    symbols.sort_by_key(|&Symbol { id, linkage, .. }| {
        (linkage == LinkageType::Import, linkage != LinkageType::Export, is_blank(id), id)
    });

    let mut definitions: BTreeMap<&str, Id> = BTreeMap::new();
    let mut missing = Vec::new();
    let mut needs_casts = false;
    for symbol @ Symbol { id, name, linkage } in &symbols {
        let Some(&definition) = definitions.get(name.as_str()) else {
            if *linkage == LinkageType::Import {
                missing.push(symbol.clone());
            } else {
                definitions.insert(name, *id);
            }
            continue;
        };
        let other = &files.of(definition).name;
        if *linkage == LinkageType::Export {
            return Err(files.error(*id, format!("it exports `{name}`, which {other} exports too")));
        }

        // This is an import, or a weak definition that has lost.
        let is_glsl = files.of(*id).has_facts() && files.of(definition).has_facts();
        match compare(program, *id, definition, if is_glsl { Rules::Glsl } else { Rules::Spirv }) {
            Fit::Same => {}
            Fit::OtherPointers if options.allow_pointer_mismatch => needs_casts = true,
            _ => {
                let message = format!("its `{name}` has another type than that of {other}");
                return Err(files.error(*id, message));
            }
        }
        program.replace(*id, definition);
    }

    program.with_functions(|program, functions| {
        functions.retain(|function| !program.is_replaced(function.id));
    });
    if needs_casts {
        cast_arguments(program);
    }
    Ok(missing)
}

/// How the type of an import fits that of its export.
enum Fit {
    Same,
    /// Some parameters point to other types.
    OtherPointers,
    Different,
}

fn compare(program: &mut Program, import: Id, export: Id, rules: Rules) -> Fit {
    let wanted = signature(program, import);
    let given = signature(program, export);
    if program[import].op != program[export].op || wanted.len() != given.len() {
        return Fit::Different;
    }

    let mut fit = Fit::Same;
    for (index, (a, b)) in wanted.into_iter().zip(given).enumerate() {
        if unify(program, a, b, rules) {
            continue;
        }
        // The first type is that of the variable or of the result, which no cast can mend.
        if index == 0 || program[a].op != Op::TypePointer || program[b].op != Op::TypePointer {
            return Fit::Different;
        }
        fit = Fit::OtherPointers;
    }
    fit
}

/// Makes all that was exported the module's own.
pub fn drop_exports(program: &mut Program, files: &Files) {
    let facts = files.list.iter().flat_map(|file| &file.facts);
    let exports =
        symbols(program).into_iter().filter(|symbol| symbol.linkage != LinkageType::Import);
    let stated: Vec<Id> = facts.map(|&(id, _)| program.resolve(id)).collect();
    for id in exports.map(|symbol| symbol.id).chain(stated) {
        program.remove_decoration(id, Decoration::LinkageAttributes);
    }
}

/// Refuses the missing symbols that the program still needs, and drops `Linkage` if nothing is left
/// of it.
pub fn finish(
    program: &mut Program,
    files: &Files,
    missing: &[Symbol],
    options: &LinkOptions,
) -> Result<()> {
    let left: FxHashSet<Id> = symbols(program).into_iter().map(|symbol| symbol.id).collect();
    for Symbol { id, name, .. } in missing.iter().filter(|symbol| left.contains(&symbol.id)) {
        // The environment provides built-in variables.
        if !options.allow_partial_linkage && program.built_in(*id).is_none() {
            return Err(files.error(*id, format!("it imports `{name}`, which no module exports")));
        }
    }

    // SPIR-V 2.16.1: a module without an entry point is only valid with the capability.
    if !options.create_library
        && left.is_empty()
        && program.declared(Op::EntryPoint).next().is_some()
    {
        program.retain_preamble(|program, inst| match program[inst].op {
            Op::Capability => program.get(inst, OpCapability::CAPABILITY) != Capability::Linkage,
            Op::Extension => program.text(inst, OpExtension::NAME) != "SPV_KHR_linkonce_odr",
            _ => true,
        });
    }
    Ok(())
}

/// The type of a variable, or the types of a function's result and parameters.
fn signature(program: &Program, id: Id) -> Vec<Id> {
    match program.find(id, OpFunction::FUNCTION_TYPE) {
        Some(ty) => program.ids(ty).collect(),
        None => vec![program[id].ty],
    }
}

/// Casts each argument that does not have the type of its parameter.
fn cast_arguments(program: &mut Program) {
    let functions = program.functions.iter().map(|function| function.id);
    let signatures: FxHashMap<Id, Vec<Id>> =
        functions.map(|id| (id, signature(program, id))).collect();

    program.with_functions(|program, functions| {
        for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
            for inst in std::mem::take(&mut block.insts) {
                let callee = program.find(inst, OpFunctionCall::FUNCTION);
                if let Some([_, parameters @ ..]) =
                    callee.and_then(|id| signatures.get(&id)).map(Vec::as_slice)
                {
                    cast_for_call(program, inst, parameters, &mut block.insts);
                }
                block.insts.push(inst);
            }
        }
    });
}

/// Adds to `out` the casts that one call needs for parameters of these types.
fn cast_for_call(program: &mut Program, call: Id, parameters: &[Id], out: &mut Vec<Id>) {
    for (index, &ty) in (OpFunctionCall::OPERANDS.index()..).zip(parameters) {
        if let Some(argument) = program.id_at(call, index)
            && program.resolve(program[argument].ty) != ty
        {
            let cast = program.add_at(call, Op::Bitcast, ty, &[argument.into()]);
            program.set_id_at(call, index, cast);
            out.push(cast);
        }
    }
}
